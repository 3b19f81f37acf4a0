"""The Evidence tab: what the verdict rests on, and whether it stands."""

from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.data.export import to_csv_bytes
from lazypath.core.inspection.evidence import (
    deciding_rows,
    is_exact,
    matching_rows,
    tested,
)
from lazypath.core.inspection.stability import criteria_votes, resample
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.evidence import wording
from lazypath.core.report.evidence.figures import class_rates_figure, counts_figure
from lazypath.core.report.export.formats import export_name
from lazypath.core.report.path.step_wording import shift_sentence
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.pages.ui import jobs, rule_panel
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.markup import warn
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import chart, download

from .parts import grid, small


def draw(view: View) -> None:
    _warnings(view)
    _rule(view)
    _rows(view)
    _shifts(view)
    if view.predictor.can_refit:
        _resampling(view)
        if not needs_classes(view, "A vote of the criteria"):
            _criteria(view)


def _warnings(view: View) -> None:
    cautions = verdict(view.trace).cautions
    for caution in cautions:
        warn(caution)
    if not cautions:
        st.caption("There is no caution about this answer.")


def _rule(view: View) -> None:
    trace = view.trace
    if trace.members or not trace.conditions:
        return
    st.subheader("Which rows meet this rule?")
    rows = view.cached(("rule-rows", trace.conditions), lambda: matching_rows(trace.conditions, view.table))
    st.markdown(markdown(wording.matching_sentence(trace, rows.index)))
    rule_panel.draw(
        view, trace.conditions, trace.stored_columns, rows, export_name(view.case, "matching-rows.csv")
    )


def _shifts(view: View) -> None:
    trace = view.trace
    if trace.path:
        st.subheader(f"How did each condition change the {'range' if trace.interval else 'class rates'}?")
        if not trace.interval:
            chart(
                class_rates_figure(trace),
                key="evidence-shares",
                alt="The class rates after each condition",
            )
        sentences = filter(None, (shift_sentence(trace, i) for i in range(len(trace.steps))))
        st.markdown("\n".join(f"1. {markdown(each)}" for each in sentences))


def _rows(view: View) -> None:
    if view.trace.conditions and is_exact(view.trace):
        return
    st.subheader("Which rows is it based on?")
    key = ("deciding-rows", view.setup, view.instance)
    rows = view.cached(key, lambda: deciding_rows(view.trace, view.table))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown(wording.rows_sentence(view.trace, len(rows))), width="stretch")
        download(
            "These rows (CSV)", partial(to_csv_bytes, rows), export_name(view.case, "rows.csv"), "text/csv"
        )
    grid(rows, height="auto" if len(rows) < 8 else 290)


def _resampling(view: View) -> None:
    st.subheader("Would other rows give the same answer?")
    trace = view.trace
    stability: Any = jobs.run(
        view,
        "resampling",
        (view.setup, view.instance),
        partial(resample, view.predictor.refittable(), trace),
        text="Explaining this row again on resampled training rows…",
        button=None if small(view) else "Resample the training rows",
    )
    if stability is None:
        return
    sentence = wording.stability_sentence(trace, stability)
    if wording.steady(trace, stability):
        st.markdown(markdown(sentence))
    else:
        warn(sentence)
    if counts := wording.survival(trace, stability):
        title = f"Resamples that tested it, of {stability.times} (★ is tested in this answer)"
        chart(
            counts_figure(counts, stability.times, title, tested(trace)), key="evidence-survival", alt=title
        )


def _criteria(view: View) -> None:
    st.subheader("Would another criterion give the same answer?")
    votes = jobs.run(
        view,
        "criteria",
        (view.setup, view.instance),
        partial(criteria_votes, view.predictor.refittable(), view.trace),
        text="Walking under every criterion…",
        button=None if small(view) else "Ask every criterion",
    )
    if votes is not None:
        st.markdown(markdown(wording.votes_sentence(view.trace, votes)))
        grid(wording.votes_table(votes), height="content")
        st.caption("Each is one lazy walk on the same training rows. They are not independent opinions.")
