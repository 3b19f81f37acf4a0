"""How does it work?"""

import streamlit as st

from lazypath.pages.ui.data.findings import cautions
from lazypath.pages.ui.frame import frame
from lazypath.pages.ui.learn import paths, publish, scores, worksheet
from lazypath.pages.ui.linked_tabs import linked_tab

# By their names in links.
TABS = {
    "lazy": ("1 Lazy or eager", paths.lazy_or_eager),
    "hellinger": ("2 Hellinger", scores.hellinger),
    "imbalance": ("3 Rare classes", scores.rare_class),
    "backtracking": ("4 Backtracks", paths.dead_ends),
    "many-values": ("5 Many values", scores.tickets),
    "nearest": ("6 Neighbours", paths.nearest_rows),
    "prices": ("7 Prices", scores.price),
    "pure": ("8 Pure nodes", paths.pure_ends),
    "worksheet": ("Worksheet", worksheet.draw),
    "publish": ("Publish", publish.draw),
}

view = frame()
name, place = linked_tab({name: title for name, (title, _) in TABS.items()}, key="lesson")
uses_open_table = name in ("worksheet", "publish")
if not uses_open_table and not view.present:
    st.sidebar.caption(
        "Each lesson has its own table and method. Only Worksheet and Publish follow this sidebar."
    )
with place:
    if uses_open_table:
        cautions(view)
    TABS[name][1](view)
