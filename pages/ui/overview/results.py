"""The parts of a case's overview. Each is None while its job is running or stopped."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import streamlit as st

from lazypath.core.data.target import Target
from lazypath.core.inspection.diff.segments import Search
from lazypath.core.inspection.overview import (
    Overview,
    Segmentation,
    compare_groups,
    error_segments,
    outcome_segments,
)
from lazypath.pages.ui import jobs
from lazypath.pages.ui.view import View

# The segments of a table with this many cells take a few tenths of a second.
_QUICK_CELLS = 150_000


def target(view: View) -> Target:
    """With the class that the visitor chose, while the table has it."""
    return view.target.looking_for(view.case.focus if view.case.focus in view.target.choices else None)


def group_columns(view: View) -> list[str]:
    table = view.table
    return [
        name for name in table.all_columns if name not in (table.target, table.predictions, table.id_column)
    ]


def chosen_group_column(view: View) -> str | None:
    return view.case.group if view.case.group in group_columns(view) else None


def segments(view: View) -> Overview | None:
    work = partial(outcome_segments, view.predictor, target(view))
    return jobs.run(view, "segments", target(view), work, text="Looking for segments…")


def quick_segments(view: View) -> Overview | None:
    """Without a job: those that Overview has found already, or those of a small table."""
    found = jobs.finished(view, "segments", target(view))
    if found is None and view.table.frame.size <= _QUICK_CELLS:
        return view.cached(
            ("segments", target(view)), partial(outcome_segments, view.predictor, target(view))
        )
    return found


def with_predictions(view: View) -> Overview | None:
    if (found := segments(view)) is None:
        return None
    text = "Predicting each row with a model that has not seen it…"
    predictions = jobs.run(view, "predictions", view.setup, view.predictor.predictions, text=text)
    return replace(found, predictions=predictions) if predictions else None


def with_errors(view: View) -> Overview | None:
    if (found := with_predictions(view)) is None or (predictions := found.predictions) is None:
        return None
    errors = jobs.run(
        view,
        "errors",
        view.setup,
        partial(error_segments, view.predictor, predictions),
        text="Looking for segments of errors…",
    )
    return replace(found, errors=errors) if errors else None


def with_groups(view: View, found: Overview) -> Overview:
    column, predictions = chosen_group_column(view), found.predictions
    if column is None or predictions is None:
        return found
    key = ("groups", view.setup, found.target, column)
    return replace(
        found,
        groups=view.cached(key, lambda: compare_groups(view.predictor, column, predictions, found.target)),
    )


def opened_segment(view: View, found: Segmentation | Search) -> int:
    """The place of the segment whose rows are shown."""
    return st.session_state.get("opened-segments", {}).get(identity(view, found), 0)


def open_segment(view: View, found: Segmentation | Search, place: int) -> None:
    st.session_state.setdefault("opened-segments", {})[identity(view, found)] = place


def identity(view: View, found: Segmentation | Search) -> Hashable:
    return view.source.fingerprint, *(each.conditions for each in found.segments)
