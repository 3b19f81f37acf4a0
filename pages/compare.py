"""What would another criterion do?"""

import streamlit as st

from lazypath.pages.ui import state
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.compare import all_rows, choices, this_row, whole_tree
from lazypath.pages.ui.data.findings import cautions
from lazypath.pages.ui.frame import frame
from lazypath.pages.ui.widgets import open_tab

view = frame()
if needs_classes(view, "Comparing criteria"):
    st.stop()
choices.heading(view)
if view.guessing:
    st.info("“Guess the split” is on, and this page would show the answer.", icon=":material/visibility_off:")
    st.button("Show the comparison", type="primary", on_click=state.set_guessing, args=(False,))
    st.stop()
cautions(view)
if not view.predictor.can_refit:
    st.caption("This page compares Lazypath's own methods on this table. Your model is on the Explain page.")
name, tab = open_tab({"row": "This row", "tree": "Whole tree", "all": "All rows"}, key=state.TAB)
with tab:
    {"row": this_row, "tree": whole_tree, "all": all_rows}[name].draw(view)
