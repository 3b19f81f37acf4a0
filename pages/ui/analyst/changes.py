"""The search for changes and its limits, which What if and the letter share."""

from functools import partial

import streamlit as st

from lazypath.core.algorithms.counterfactuals import Counterfactuals
from lazypath.core.inspection.what_if import label_changes, one_hot_columns
from lazypath.core.report.common.escape import terminal
from lazypath.core.workspace.case import directed_attributes
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

from .trial import trial

_LIMITS = {
    "locked": ("Lock what cannot change", "Nothing is locked"),
    "increase_only": ("May only rise", "None"),
    "decrease_only": ("May only fall", "None"),
}


def limit_fields(view: View) -> None:
    limits, directed = view.case.limits_in(view.table), directed_attributes(view.table)

    def change(kind: str, shown: list[str], names: list[str]) -> None:
        state.set_limits(state.case().limits.setting(kind, names, shown))

    for kind, (label, placeholder) in _LIMITS.items():
        if shown := list(view.trace.instance) if kind == "locked" else directed:
            mirror(
                st.multiselect,
                label,
                shown,
                format_func=terminal,
                placeholder=placeholder,
                key=f"what-if-{kind}",
                value=list(getattr(limits, kind)),
                on_change=partial(change, kind, shown),
                about=view.source.fingerprint,
            )


def smallest_changes(view: View) -> Counterfactuals | None:
    """None until the search is done."""
    limits, goal = view.case.limits_in(view.table), trial(view).goal
    return jobs.run(
        view,
        "changes",
        (view.setup, view.instance, limits, goal),
        partial(label_changes, view.model, view.trace, limits, goal=goal),
        text="Asking the model about other values…",
        button="Find the smallest changes" if view.large else None,
    )


def one_hot(view: View) -> list[list[str]]:
    return view.cached("one-hot", partial(one_hot_columns, view.table))
