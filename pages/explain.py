"""Why did this row get its label?"""

import streamlit as st

from pages.ui.explain import tabs, verdict
from pages.ui.explain.row_bar import row_bar
from pages.ui.explain.suggestions import suggestions
from pages.ui.frame import frame

view = frame()
if not view.present:
    with st.container(gap="xsmall"):
        suggestions(view)
        row_bar(view)
record = verdict.draw(view)
tabs.draw(view)
verdict.fill_in_record(view, record)
