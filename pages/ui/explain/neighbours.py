"""The Neighbours tab: the nearest rows, and what walking on them alone changed."""

from dataclasses import replace

import streamlit as st

from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.comparison.wording import parting_sentence
from lazypath.core.report.path import verdict_figures
from lazypath.core.report.path.training_wording import neighbors_effect, neighbors_sentence
from lazypath.pages.ui import markup, player
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import chart

from .rows import listing, page_of, row_grid


def draw(view: View) -> None:
    trace = view.trace
    markup.heading("The nearest rows", neighbors_sentence(trace))
    chart(
        verdict_figures.neighbors_figure(trace), key="neighbours", alt="Each neighbour's distance, by class."
    )
    place, deciding = st.container(), set(trace.steps[-1].rows)
    near = trace.neighbors[page_of(len(trace.neighbors), key="neighbours-page")]
    extra = {
        "Distance": [round(each.distance, 4) for each in near],
        "Matches the rule": [each.row in deciding for each in near],
    }
    with place:
        rows = listing(
            view.table, [each.row for each in near], extra, first=[c.attribute for c in trace.path]
        )
        row_grid(rows, alt="The nearest rows, nearest first")
    _against_all_rows(view)


def _against_all_rows(view: View) -> None:
    trace = view.trace
    options = {**view.setup.options, "neighbors": None, "shrinkage": trace.settings["shrinkage"]}
    with st.spinner("Walking on all rows…"):
        everyone = view.explain(replace(view.setup, options=options))
    names = (f"The walk on the {counted(len(trace.neighbors), 'nearest row')}", "The walk on all rows")
    comparison = compare_traces(("the walk on the nearest rows", "the walk on all rows"), (trace, everyone))
    changed = f"{neighbors_effect(trace, everyone)} {parting_sentence(comparison)}"
    markup.heading("What they changed", changed)
    for column, name, each in zip(st.columns(2), names, (trace, everyone), strict=True):
        with column.container(horizontal_alignment="center"):
            st.caption(name, text_alignment="center")
            player.drawing(each, key=name)
