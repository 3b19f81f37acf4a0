"""The Ranking tab: the threshold, what each one would catch, and the rows with the highest scores."""

from typing import Any

import streamlit as st

from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.inspection.thresholds import thresholds
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.evidence import thresholds as wording
from lazypath.core.workspace import Instance
from lazypath.pages.ui import markup, state
from lazypath.pages.ui.data import choices
from lazypath.pages.ui.data.labels import LABELS
from lazypath.pages.ui.explain.rows import listing, page_of, row_grid
from lazypath.pages.ui.held_out import held_out
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, chart, mirror, with_buttons


def draw(view: View) -> None:
    predictor, label = view.predictor, view.predictor.pos_label
    if view.trace.score is None:
        st.info("Your model gives only labels, so its rows cannot be ranked, and it has no threshold.")
        return
    if not view.table.amount:
        _controls(view)
        if label is None:
            st.info("Choose the class of interest, to rank the rows by their scores for it.")
            return
    if (scores := _scores(view)) is None:
        return
    if label is not None:
        _thresholds(view, scores, label)
    _rows(view, scores, label)
    if predictor.can_refit and scores.held:
        st.caption(f"Each score comes from a model that had not seen the row: {scores.held.description}.")
    else:
        st.caption(
            "These are your model's scores. If it was fitted on these rows, it will catch fewer new ones."
        )


def _scores(view: View) -> TableScores | None:
    predictor = view.predictor
    if not predictor.has_table_scores:
        if (held := held_out(view)) is None:
            return None
        predictor.refittable().keep(held)
    return predictor.table_scores()


def _controls(view: View) -> None:
    """A user's model has its class of interest and its threshold in the sidebar."""
    predictor, given, about = view.predictor, view.source.options, view.source.identity
    label = predictor.pos_label
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if predictor.can_refit:
            mirror(
                st.selectbox,
                LABELS["pos_label"],
                view.recorded_classes,
                format_func=terminal,
                key="flagged-class",
                value=label,
                on_change=lambda name: choices.change(pos_label=name),
                about=about,
                width=220,
            )
            mirror(
                st.number_input,
                LABELS["threshold"],
                key="flagged-threshold",
                value=given.threshold,
                on_change=lambda threshold: _flag(label, threshold=threshold),
                about=about,
                step=0.05,
                format="%g",
                placeholder="None",
                help="A probability of at least this, from 0 to 1, gives the class of interest.",
                disabled=label is None,
                width=220,
            )
        mirror(
            st.number_input,
            f"{LABELS['top']} (%)",
            key="flagged-top",
            value=None if given.top is None else round(100 * given.top, 9),
            on_change=lambda share: _flag(label, top=None if share is None else f"{share!r}%"),
            about=about,
            step=1.0,
            format="%g",
            placeholder="None",
            help="This sets the threshold from the table's own scores. Rows that tie with the last are flagged too.",
            disabled=label is None,
            width=220,
        )


def _flag(label: str | None, **cut: Any) -> None:
    """The class on the screen is the one that the threshold is meant for."""
    choices.change(pos_label=label, **cut)


def _thresholds(view: View, scores: TableScores, label: str) -> None:
    risk = view.trace.risk
    threshold = risk.threshold if risk else None
    found = view.cached(("thresholds", view.setup), lambda: thresholds(view.predictor, scores, label))
    if found is None:
        st.caption(
            "The table has no recorded outcomes to compare with, so it cannot show what a threshold catches."
        )
        return
    told = ["No threshold is set." if threshold is None else wording.catch_sentence(found, threshold)]
    markup.heading("What each threshold catches", " ".join([*told, wording.cheapest_sentence(found)]).strip())
    left, right = st.columns([3, 2])
    with left:
        lines = found.listed(threshold)
        marked = [] if threshold is None else [lines.index(found.line_of(threshold))]
        markup.table(wording.thresholds_table(found, threshold), label="Thresholds", marked=marked)
        if found.cheapest:
            cheapest = float(found.frame["threshold"].iloc[found.cheapest])
            st.button("Use the cheapest threshold", on_click=action(_flag, label, threshold=cheapest))
    with right:
        chart(
            wording.thresholds_figure(found, threshold), key="thresholds", alt="Caught against false alarms"
        )


def _rows(view: View, scores: TableScores, label: str | None) -> None:
    markup.heading(
        "The highest estimates" if label is None else f"The rows with the highest scores for '{label}'"
    )
    positions, falling = view.cached(("by score", view.setup), lambda: scores.highest_first(label))
    place, page = st.container(), page_of(len(positions), key="flagged-page")
    rows, held = positions[page], scores.held

    def explain(at: int) -> None:
        row = int(rows[at])
        state.set_instance(Instance(row, held.left_out(row) if held else ()))

    listed = listing(view.table, rows, {"Estimate" if label is None else "Score": falling[page].round(4)})
    listed, button = with_buttons(
        listed, "Explain", f"flagged-{hash(view.key((page.start, view.setup)))}", explain
    )
    with place:
        row_grid(listed, alt="Rows by their scores", columns=button)
