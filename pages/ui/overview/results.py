"""The parts of a case's overview. Each is None while its job is running or stopped."""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd
import streamlit as st

from lazypath.core.explainer import Explainer
from lazypath.core.inspection.overview import (
    Focus,
    Overview,
    Predictions,
    Segmentation,
    choose_focus,
    compare_groups,
    cross_validate,
    error_segments,
    labels_to_choose,
    outcome_segments,
    own_predictions,
)
from lazypath.pages.ui import jobs
from lazypath.pages.ui.view import View

# The segments of a table with this many cells take a few tenths of a second.
_QUICK_CELLS = 150_000


def own(view: View) -> Predictions | None:
    """Those of the user's own model, if the table has one."""
    if not view.table.explains_model or not isinstance(model := view.model, Explainer):
        return None
    return view.cached("own-predictions", lambda: own_predictions(view.table, model))


def outcomes(view: View) -> pd.Series:
    predictions = own(view)
    return predictions.values if predictions else view.table.y


def labels(view: View) -> list[str]:
    return view.cached("overview-labels", lambda: labels_to_choose(outcomes(view), view.table.amount))


def focus(view: View) -> Focus:
    label = view.case.focus if view.case.focus in labels(view) else None
    return view.cached(
        ("overview-focus", label), lambda: choose_focus(outcomes(view), label, view.table.amount)
    )


def group_columns(view: View) -> list[str]:
    table = view.table
    return [
        name for name in table.all_columns if name not in (table.target, table.predictions, table.id_column)
    ]


def chosen_group_column(view: View) -> str | None:
    return view.case.group if view.case.group in group_columns(view) else None


def segments(view: View) -> Overview | None:
    table, chosen = view.table, focus(view)
    found = jobs.run(
        view,
        "segments",
        chosen,
        lambda progress: outcome_segments(table, outcomes(view), chosen, progress),
        text="Looking for segments…",
    )
    return Overview(table, chosen, found) if found else None


def quick_segments(view: View) -> Overview | None:
    """Without a job: those that Overview has found already, or those of a small table."""
    table, chosen = view.table, focus(view)
    found = jobs.finished(view, "segments", chosen)
    if found is None and table.frame.size <= _QUICK_CELLS:
        found = view.cached(("segments", chosen), lambda: outcome_segments(table, outcomes(view), chosen))
    return Overview(table, chosen, found) if found else None


def with_predictions(view: View) -> Overview | None:
    if (found := segments(view)) is None:
        return None
    table, setup = view.table, view.setup
    predictions = own(view) or jobs.run(
        view,
        "predictions",
        setup,
        lambda progress: cross_validate(setup, table, progress),
        text="Predicting each row with a model that has not seen it…",
    )
    return replace(found, predictions=predictions) if predictions else None


def with_errors(view: View) -> Overview | None:
    if (found := with_predictions(view)) is None or (predictions := found.predictions) is None:
        return None
    errors = jobs.run(
        view,
        "errors",
        view.setup,
        lambda progress: error_segments(found.table, predictions, progress),
        text="Looking for segments of errors…",
    )
    return replace(found, errors=errors) if errors else None


def with_groups(view: View, found: Overview) -> Overview:
    column, predictions = chosen_group_column(view), found.predictions
    if column is None or predictions is None:
        return found
    key = ("groups", view.setup, found.focus, column)
    return replace(
        found, groups=view.cached(key, lambda: compare_groups(found.table, column, predictions, found.focus))
    )


def opened_segment(view: View, found: Segmentation) -> int:
    """The place of the segment whose rows are shown."""
    return st.session_state.get("opened-segments", {}).get(identity(view, found), 0)


def open_segment(view: View, found: Segmentation, place: int) -> None:
    st.session_state.setdefault("opened-segments", {})[identity(view, found)] = place


def identity(view: View, found: Segmentation) -> Hashable:
    return view.source.fingerprint, *(each.conditions for each in found.segments)
