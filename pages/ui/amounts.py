"""The choice between an amount and classes, and what a page shows in place of work that needs classes."""

import streamlit as st

from lazypath.core.data.reading.roles.amounts import OFFER, has_many_numbers
from lazypath.core.data.reading.roles.classes import USUAL_CUT
from lazypath.core.report.common.escape import markdown

from .data import choices
from .view import View
from .widgets import action, mirror

_CUT = "Cut it into classes"


def amount_picker(view: View, key: str) -> None:
    """Only for a target with many different numbers. A model decides this by what it predicts."""
    table = view.table
    many = view.cached("many-numbers", lambda: has_many_numbers(table.all_columns[table.target]))
    if table.model is not None or choices.are_open_scores(view) or not (many or table.amount):
        st.empty()  # so that what follows keeps its place
        return
    mirror(
        st.radio,
        f"How to predict {markdown(table.target)}",
        [OFFER, _CUT],
        key=key,
        value=OFFER if table.amount else _CUT,
        on_change=lambda choice: choices.change(amount=True) if choice == OFFER else cut_target(),
        horizontal=True,
        label_visibility="collapsed",
    )


def cut_target() -> None:
    choices.change(cut_target=USUAL_CUT)


def needs_classes(view: View, work: str) -> bool:
    """Whether the target is an amount. If so, this says why the `work` is not shown, and offers to cut the target."""
    if not view.table.amount:
        return False
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(markdown(f"{work} needs classes, and {view.table.target} is an amount."), width="stretch")
        if not view.table.explains_model:
            st.button(_CUT, key=f"cut-for-{work}", icon=":material/content_cut:", on_click=action(cut_target))
    return True
