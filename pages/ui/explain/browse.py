"""A list of the table's rows, or of a second file's, in which a click opens a row."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lazypath.core.inspection.many_rows import rows_labelled
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.common.numbers import counted
from lazypath.core.workspace import Instance
from lazypath.pages.ui import state
from lazypath.pages.ui.held_out import held_out
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, uploader, with_buttons

from .rows import listing, page_of, row_grid

_ALL, _WRONG, _UNLABELLED, _SECOND = "all", "wrong", "unlabelled", "second"
_CLASS, _LABEL = "class:", "label:"
_BY_AMOUNT = {"highest": "Highest amounts first", "lowest": "Lowest amounts first"}


def browse(view: View) -> None:
    table, predictor, file = view.table, view.predictor, view.case.second
    choices = {_SECOND: f"Rows of {terminal(file.name)}"} if file else {}
    choices[_ALL] = "All rows"
    if not predictor.can_refit:
        choices |= {_LABEL + name: f"Predicted as {terminal(name)}" for name in view.trace.classes}
    if table.amount:
        choices |= _BY_AMOUNT
    elif table.recorded is not None:
        choices[_WRONG] = "Predicted wrongly"
        choices |= {_CLASS + name: f"Recorded as {terminal(name)}" for name in view.recorded_classes}
    if view.cached("unlabelled", lambda: table.y.isna().any()):
        choices[_UNLABELLED] = f"Rows without {view.target.noun}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        key = f"rows-shown-{bool(file)}"
        which = st.selectbox(
            "Rows to list",
            list(choices),
            format_func=choices.__getitem__,
            key=key,
            label_visibility="collapsed",
            width=230,
        )
        summary = st.empty()
        if predictor.can_predict:
            _second_file(view)
    opened: Callable[[int], Instance] = Instance
    positions: Any
    predicted, more = None, ""
    if which == _SECOND and view.second is not None:
        positions, opened = np.arange(len(view.second)), lambda row: Instance(row, second=True)
    elif not predictor.can_refit and (which == _WRONG or which.startswith(_LABEL)):
        label = None if which == _WRONG else which.removeprefix(_LABEL)
        positions = view.cached(("rows", which), lambda: rows_labelled(predictor, label))
        predicted = predictor.described.to_numpy()[positions]
    elif which == _WRONG:
        if (held := held_out(view)) is None:
            return
        positions, predicted = held.positions[~held.right], held.answers[~held.right]
        opened, more = lambda row: Instance(row, held.left_out(row)), f" ({held.description})"
    else:
        positions = view.cached(("rows", which), lambda: _filtered(table.y, which))
    summary.caption(f"{counted(len(positions))}{more}.")
    if len(positions):
        _list(view, which, positions, predicted, opened)


def _filtered(recorded: pd.Series, which: str) -> Any:
    if which == _ALL:
        return range(len(recorded))
    if which == _UNLABELLED:
        return np.flatnonzero(recorded.isna())
    if which in _BY_AMOUNT:
        return recorded.dropna().sort_values(ascending=which == "lowest", kind="stable").index.to_numpy()
    wanted = [each for each in recorded.dropna().unique() if _CLASS + str(each) == which]
    return np.flatnonzero(recorded.isin(wanted))


def _list(view: View, which: str, positions: Any, predicted: Any, opened: Callable[[int], Instance]) -> None:
    place, row = st.container(), view.instance.row or 0
    page = page_of(
        len(positions), key=f"rows-page-{which}", start=row if row in positions[row : row + 1] else 0
    )
    rows = positions[page]
    extra = {} if predicted is None else {"Predicted": predicted[page].astype(str)}
    listed = listing(view.table, rows, extra, second=view.second if which == _SECOND else None)
    # A click belongs to one list of rows, so each list has a key of its own.
    key = f"rows-{hash(view.key((which, page.start, view.setup if extra else None)))}"
    listed, button = with_buttons(
        listed, "Explain", key, lambda at: state.set_instance(opened(int(rows[at])))
    )
    with place:
        row_grid(listed, alt="Rows to choose from", most=6, columns=button)


def _second_file(view: View) -> None:
    if file := view.case.second:
        st.button(
            f"Close {markdown(file.name)}", icon=":material/close:", on_click=action(state.set_second, None)
        )
        return
    with st.popover("Rows of another file", icon=":material/note_add:"):
        uploader(
            "Rows to explain. Their columns are matched by name.",
            key="second-file",
            on_files=state.open_second,
        )
