"""The three questions about a table, each with its guess filled in."""

from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.data.reading import Table
from lazypath.core.explainer.table_model import PREDICTION
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.data.profile import size_sentence
from lazypath.core.workspace import Source
from lazypath.core.workspace.newer import time_columns
from lazypath.pages.ui import state
from lazypath.pages.ui.amounts import amount_picker
from lazypath.pages.ui.navigation import script
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

from . import choices, findings
from .labels import LABELS

_UNANSWERED = "data-unanswered"


def open_upload(source: Source) -> None:
    state.open_file(source)
    st.session_state[_UNANSWERED] = state.table_key(state.case().source)


def unanswered(view: View) -> bool:
    return not view.present and st.session_state.get(_UNANSWERED) == state.table_key(view.source)


def ask_after_upload(view: View, asking: bool) -> None:
    """Over the first explanation of a new file, until the visitor agrees or opens the Data page."""
    if not asking:
        st.empty()  # so that what follows keeps its place
        return
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Is this right?** {markdown(size_sentence(view.table))}", width="stretch")
            st.page_link(script("data"), label="See how it was read", icon=":material/table_chart:")
            st.button("Looks right", type="primary", on_click=_answered)
        findings.warnings(view, most=2)
        _controls(view)


def questions(view: View) -> None:
    _answered()
    _controls(view)


def _answered() -> None:
    st.session_state.pop(_UNANSWERED, None)


def target_label(table: Table) -> str:
    return "Recorded outcome" if table.explains_model else LABELS["target"]


def target_choices(table: Table) -> list[str]:
    """A column that the user's model takes cannot be its outcome."""
    if table.model is None:
        return list(table.all_columns)
    return list(dict.fromkeys([*table.set_aside, table.target, PREDICTION]))


def target_title(table: Table, name: str) -> str:
    return "(none)" if name in (table.predictions, PREDICTION) else terminal(name)


def time_picker(view: View, place: Any, key: str, **look: Any) -> None:
    """For a table that has `time_columns`."""
    mirror(
        place.selectbox,
        LABELS["time"],
        ["", *time_columns(view.table)],
        format_func=lambda name: terminal(name) or "(none)",
        key=key,
        value=view.table.time or "",
        on_change=lambda name: choices.change(time=name),
        about=view.source.fingerprint,
        help="It is then no attribute, and a method is tested on rows that are later than those it learned from.",
        **look,
    )


def _controls(view: View) -> None:
    table = view.table
    others = [name for name in table.all_columns if name != table.target]
    book = state.read(view.source.original) if view.source.original else table
    *sheet, target, identity, ignored = st.columns([2, 2, 2, 3] if len(book.sheets) > 1 else [2, 2, 3])
    for place in sheet:
        mirror(
            place.selectbox,
            LABELS["sheet"],
            book.sheets,
            format_func=terminal,
            key="data-sheet",
            value=book.options.sheet,
            on_change=choices.set_sheet,
        )
    mirror(
        target.selectbox,
        target_label(table),
        target_choices(table),
        format_func=partial(target_title, table),
        key="data-target",
        value=table.target,
        on_change=state.set_target,
    )
    mirror(
        identity.selectbox,
        LABELS["id_column"],
        ["", *others],
        format_func=lambda name: terminal(name) or "(none)",
        key="data-id",
        value=table.id_column or "",
        on_change=choices.set_id,
        help="You can then find a row by its ID. Rows that share an ID are left out of training together.",
    )
    with_role = [name for name in table.set_aside if name in (table.id_column, table.predictions, table.time)]
    mirror(
        ignored.multiselect,
        LABELS["ignore"],
        [name for name in others if name not in with_role],
        format_func=terminal,
        key="data-ignore",
        value=[name for name in table.set_aside if name not in with_role],
        on_change=lambda names: choices.set_unused([*names, *with_role]),
        placeholder="(none)",
        disabled=table.model is not None,
    )
    if time_columns(table):
        time_picker(view, st, "data-time", width=280)
    amount_picker(view, "data-amount")
