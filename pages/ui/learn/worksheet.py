"""A worksheet and its answer key for the open table and row."""

import streamlit as st

from lazypath.core.criteria import CRITERIA
from lazypath.core.errors import InputError
from lazypath.core.lessons.worksheet import by_hand, check_size, worksheet
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.lessons.worksheet import worksheet_html
from lazypath.core.workspace import Instance
from lazypath.pages.ui import state
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, download, mirror, showing_errors

from .parts import KEEP, ask

_SHEETS = {"Worksheet": False, "Answer key": True}
_CRITERION = "worksheet-criterion"  # the sidebar's, until one is chosen here


def draw(view: View) -> None:
    if needs_classes(view, "A worksheet"):
        return
    ask(
        "A worksheet for your class",
        "Students count, score and choose at each step, for any row of the table in the sidebar. The answer key "
        "shows every calculation. Download either one, open it and print it.",
    )
    try:
        check_size(view.table)
    except InputError as fault:
        st.info(markdown(f"{fault} Open a smaller one in the sidebar."), icon=":material/info:")
        st.button("Use the weather table", on_click=action(state.open_table, "weather"))
        return
    setup = by_hand(view.setup, st.session_state.get(_CRITERION))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mirror(
            st.number_input,
            "Row",
            step=1,
            key="sheet-row",
            value=view.instance.row + 1 if view.instance.row is not None else None,
            on_change=_set_row,
            placeholder="A new row",
            help="To type a new row, use “Enter values” in Explain.",
            width=160,
        )
        mirror(
            st.selectbox,
            "Score by",
            list(CRITERIA),
            format_func=lambda name: CRITERIA[name].title,
            key="sheet-criterion",
            value=setup.options["criterion"],
            on_change=lambda name: st.session_state.update({_CRITERION: name}),
            width=280,
        )
        title = st.text_input(
            "Title", placeholder=view.source.title, key=state.key_for_table("sheet-title"), **KEEP
        )
    if by_hand(view.setup).settings != view.setup.settings:
        st.caption("A worksheet is always the plain lazy walk, so the method's other options are left out.")
    with showing_errors():
        sheet = view.cached(
            ("worksheet", setup, view.instance),
            lambda: worksheet(view.table, view.instance, setup, view.second),
        )
        pages = {
            name: worksheet_html(sheet, title or view.source.title, key=key) for name, key in _SHEETS.items()
        }
        with st.container(horizontal=True):
            for name, page in pages.items():
                file = f"{name.lower().replace(' ', '-')}.html"
                label = f"Download the {name.lower()}"
                download(label, page, file, "text/html")
            if st.button("Open this case in Explain", icon=":material/route:"):
                state.open_in("explain", setup=setup)
        shown = st.segmented_control(
            "Preview",
            list(_SHEETS),
            default="Worksheet",
            required=True,
            key="sheet-shown",
            label_visibility="collapsed",
        )
        # The template escapes every cell, and its own policy forbids scripts and requests.
        st.container(border=True).iframe(pages[shown], height=900, alt=f"A preview of the {shown.lower()}")


def _set_row(row: int | None) -> None:
    if row is not None:
        state.set_instance(Instance(row - 1, second=state.case().instance.second))
