"""Choosing what to explain: a row by its number or ID, from a list, by its values, or by its backtrack."""

import streamlit as st

from lazypath.core.inspection.backtracks import next_backtrack
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import counted
from lazypath.core.workspace import Instance
from lazypath.core.workspace.rows import row_with_id
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

from .browse import browse
from .values import enter_values

_PANELS = {"browse": ":material/table_rows: Browse rows", "values": ":material/edit: Enter values"}
_SEEKING = "seeking-backtrack"


def row_bar(view: View) -> None:
    instance, table = view.instance, view.table
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="row-bar"):
        row_number(view)
        if table.id_column:
            mirror(
                st.text_input,
                f"Find a row by {markdown(table.id_column)}",
                key="row-id",
                value="",
                on_change=_open_id,
                placeholder=table.id_column,
                label_visibility="collapsed",
                width=140,
                icon=":material/search:",
            )
        panel = st.segmented_control(
            "Other ways to choose",
            [name for name in _PANELS if name == "browse" or view.predictor.can_predict],
            format_func=_PANELS.__getitem__,
            key="row-panel" if view.predictor.can_predict else "row-panel-browse",
            label_visibility="collapsed",
            size="large",
        )
        if view.predictor.can_refit and not table.amount:
            st.button(
                "Next backtrack",
                icon=":material/undo:",
                help="Find the next row whose path meets a dead end, or avoids one.",
                on_click=st.session_state.update,
                args=({_SEEKING: view.key((view.setup, instance))},),
            )
    if st.session_state.get(_SEEKING) == view.key((view.setup, instance)):
        with st.container():
            _seek(view)
    elif panel:
        with st.container(border=True):
            (browse if panel == "browse" else enter_values)(view)
    else:
        st.empty()


def row_number(view: View) -> None:
    """All of the bar that a presentation has room for."""
    mirror(
        st.number_input,
        "Sample row" if view.table.population and not view.instance.second else "Row",
        step=1,
        key="row",
        value=None if view.instance.row is None else view.instance.row + 1,
        on_change=_open_number,
        placeholder=f"1 to {_rows(view):,}",
        width=270 if view.table.population else 220,
    )


def _rows(view: View) -> int:
    return len(view.second if view.instance.second and view.second is not None else view.table.frame)


def _open_number(number: int | None) -> None:
    if number is not None:
        state.set_instance(Instance(number - 1, second=state.case().instance.second))


def _open_id(text: str) -> None:
    if text.strip():
        view = state.view()
        state.set_instance(row_with_id(view.table, text, view.second, view.instance.second))


def _seek(view: View) -> None:
    instance, analysis, second = view.instance, view.analysis, view.second
    found = jobs.run(
        view,
        "backtrack",
        (view.setup, instance.row, instance.second),
        lambda progress: next_backtrack(
            lambda row: analysis.trace(Instance(row, second=instance.second), second),
            _rows(view),
            instance.row,
            progress,
        ),
        text="Looking for a backtrack…",
        on_stop=lambda: st.session_state.pop(_SEEKING, None),
    )
    if found is None:
        return
    del st.session_state[_SEEKING]
    if found.row is None:
        st.info(
            f"There is no backtrack in the next {counted(found.searched)}. A dead end needs a value or a bin that no "
            "training row at the node has, so try information gain, with numbers in bins.",
            icon=":material/search_off:",
        )
        return
    state.set_instance(Instance(found.row, second=instance.second))
    state.set_step(found.step)
    st.session_state[state.TAB] = None
    st.rerun()
