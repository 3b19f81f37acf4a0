"""The search for changes and its limits, which What if and the letter share."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lazypath.core.algorithms.counterfactuals import Counterfactuals
from lazypath.core.data.profile import cell_text
from lazypath.core.inspection.typed import standard_text
from lazypath.core.inspection.what_if import label_changes, one_hot_columns
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.workspace.case import directed_attributes
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

_LIMITS = {
    "locked": ("Lock what cannot change", "Nothing is locked"),
    "increase_only": ("May only rise", "None"),
    "decrease_only": ("May only fall", "None"),
}


def goal_field(view: View) -> None:
    goal = view.case.limits_in(view.table).goal
    field = partial(
        mirror,
        value=goal,
        on_change=lambda new: state.set_limits(replace(state.case().limits, goal=new)),
        about=view.source.fingerprint,
    )
    if view.table.amount:
        unit = f" ({markdown(view.table.unit)})" if view.table.unit else ""
        label = f"Goal for the estimate{unit}"
        field(
            st.number_input, label, key="what-if-goal", step=1.0, format="%.12g", placeholder="Any large move"
        )
    elif len(view.trace.classes) > 2 or goal is not None:
        classes = list(dict.fromkeys([*view.trace.classes, *([] if goal is None else [goal])]))
        field(
            st.selectbox,
            "Class to aim for",
            classes,
            key="what-if-class",
            index=None,
            format_func=terminal,
            placeholder="Any other class",
        )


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
    if directed:
        _range_fields(view, directed)


def _range_fields(view: View, directed: list[str]) -> None:
    """An attribute that is chosen starts with the table's whole range."""
    table, ranges = view.table, view.case.limits_in(view.table).within

    def choose(names: list[str]) -> None:
        limits = state.case().limits
        known = {name: table.frame[name].dropna() for name in names}
        whole = {name: (cell_text(each.min()), cell_text(each.max())) for name, each in known.items()}
        kept = {name: ends for name, ends in limits.within.items() if name in names or name not in directed}
        state.set_limits(replace(limits, within=whole | kept))

    def set_end(name: str, end: int, typed: str) -> None:
        limits = state.case().limits
        ends = list(limits.within.get(name, (None, None)))
        ends[end] = standard_text(table, name, typed).strip() or None
        state.set_limits(replace(limits, within={**limits.within, name: (ends[0], ends[1])}))

    field = partial(mirror, about=view.source.fingerprint)
    field(
        st.multiselect,
        "Must stay in a range",
        directed,
        format_func=terminal,
        placeholder="None",
        key="what-if-within",
        value=list(ranges),
        on_change=choose,
    )
    for name, ends in ranges.items():
        places = st.columns(2, gap="xsmall", vertical_alignment="bottom")
        for end, (place, word) in enumerate(zip(places, ("Lowest", "Highest"), strict=True)):
            with place:
                field(
                    st.text_input,
                    f"{word} {markdown(name)}",
                    key=f"what-if-{word.lower()}-{name}",
                    value="" if ends[end] is None else cell_text(ends[end]),
                    on_change=partial(set_end, name, end),
                    placeholder="No limit",
                )


def smallest_changes(view: View) -> Counterfactuals | None:
    """None until the search is done."""
    limits = view.case.limits_in(view.table)
    return jobs.run(
        view,
        "changes",
        (view.setup, view.instance, limits),
        partial(label_changes, view.model, view.trace, limits),
        text="Asking the model about other values…",
        button="Find the smallest changes" if view.large else None,
    )


def one_hot(view: View) -> list[list[str]]:
    return view.cached("one-hot", partial(one_hot_columns, view.table))
