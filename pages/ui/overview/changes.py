"""The Changes tab: what differs between two periods of the table, a newer file, or another model."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lazypath.core.data.export import EXCEL_MIME
from lazypath.core.inspection.diff import Diff, diff_row
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.diff.files import diff_workbook
from lazypath.core.report.diff.pages import diff_html, diff_parts, section_html
from lazypath.core.report.diff.row import row_section
from lazypath.core.report.diff.sections import counts_sentence
from lazypath.core.report.export.formats import file_stem
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Instance, Source
from lazypath.core.workspace.newer import (
    FILE,
    MODELS,
    PERIODS,
    compared_with,
    newer_source,
    other_predictions,
    time_columns,
)
from lazypath.core.workspace.script import diff_lines
from lazypath.pages.ui import jobs, rule_panel, state
from lazypath.pages.ui.analyst.parts import second_file
from lazypath.pages.ui.data.questions import time_picker
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, download, mirror

from . import results
from .detail import lists_rows, look_into, note

_SAMPLE = "dated-loans"
_WAYS = {PERIODS: "Two periods of this table", FILE: "A newer file", MODELS: "Another model's predictions"}


def draw(view: View) -> None:
    way = _choices(view)
    source = view.cached(
        ("newer", way, view.case.new_predictions), lambda: newer_source(view.case, view.table)
    )
    if source is None and not (way == PERIODS and view.table.time):
        _invitation(view, way)
        return
    newer = View(Case(source, view.setup), view.private).analysis if source else None
    at, label = view.case.at if way == PERIODS else None, _label(view)
    key = (view.setup, source and source.fingerprint, at)
    found = jobs.run(
        view,
        "changes",
        (key, label),
        lambda progress: view.analysis.diff(newer, at=at, label=label, progress=progress),
        text="Looking for changes…",
    )
    if found is None:
        return
    # The screen may name any category, and the files may not.
    for section in diff_parts(replace(found, list_rows=True)).values():
        st.html(section_html(section, results.opened_segment(view, found.search) + 1))
        note(section.method)
    if found.search.segments:
        explain = partial(_explain, view, source if way == FILE else None)
        describe = partial(counts_sentence, found)
        look_into(view, found.search, found.table, kind="change", describe=describe, explain=explain)
    _export(view, replace(_with_row(view, found, key), dialect=rule_panel.dialect(view)))


def _choices(view: View) -> str:
    case, table = view.case, view.table
    way, same_table = compared_with(case, table), {"about": view.source.fingerprint}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mirror(
            st.selectbox,
            "Compare",
            list(_WAYS),
            format_func=_WAYS.get,
            key="against",
            value=way,
            on_change=lambda chosen: state.set_comparison(against=chosen),
            width=260,
            **same_table,
        )
        if way == PERIODS and time_columns(table):
            time_picker(view, st, "changes-time", width=240)
        if way == PERIODS and table.time:
            mirror(
                st.text_input,
                "The new period begins at",
                key="at",
                value=case.at or "",
                on_change=lambda text: state.set_comparison(at=text.strip() or None),
                placeholder="The middle of the table",
                help="A date such as 2026-07-01, or a number if the column holds numbers.",
                width=220,
                **same_table,
            )
        if way == MODELS:
            columns = other_predictions(table)
            mirror(
                st.selectbox,
                "Column of the new model's predictions",
                columns,
                format_func=terminal,
                key="new-predictions",
                value=case.new_predictions if case.new_predictions in columns else None,
                on_change=lambda name: state.set_comparison(new_predictions=name),
                placeholder="Choose a column",
                width=300,
                **same_table,
            )
    if way == FILE:
        second_file(view)
    return way


def _invitation(view: View, way: str) -> None:
    if way == MODELS:
        st.markdown(
            "Choose the column that holds another model's labels or scores, to see whom it treats differently."
        )
    elif way == FILE:
        st.markdown("Open a later file with the same columns, to see what has changed since this table.")
    elif time_columns(view.table):
        st.markdown(
            "Choose the column that orders the rows, to compare the later rows with the earlier ones."
        )
    else:
        st.markdown("This table has no column of dates, so it cannot be cut into two periods.")
    if view.sample and view.sample.name != _SAMPLE:
        st.button(
            f"See a sample that changes: {SAMPLES[_SAMPLE].title}", on_click=action(state.open_table, _SAMPLE)
        )


def _label(view: View) -> str | None:
    return None if view.table.amount else results.target(view).label


def _explain(view: View, file: Source | None, row: int) -> None:
    if file is None:
        state.open_in("explain", instance=Instance(row))
    elif view.predictor.can_predict:
        state.open_in("explain", instance=Instance(row, second=True))
    else:  # only the newer file has a prediction for its row
        state.open_in("explain", Case(file, view.setup, Instance(row)))


def _with_row(view: View, found: Diff, key: object) -> Diff:
    number = st.number_input(
        "Compare both answers for one row",
        min_value=1,
        max_value=len(found.table.frame),
        value=None,
        placeholder="A row's number",
        key=f"changes-row-{found.table.fingerprint[:12]}",
        width=260,
    )
    if number is None:
        return found
    row = jobs.run(
        view,
        "changes-row",
        (key, number),
        lambda _: diff_row(found.old, found.new, number - 1),
        text="Explaining the row twice…",
    )
    if row:
        found = replace(found, row=row)
        section = row_section(found)
        st.html(section_html(section))
        note(section.method)
    return found


def _export(view: View, found: Diff) -> None:
    stem = f"{file_stem(view.source.name)}-changes"
    found = replace(found, list_rows=lists_rows(view))
    with st.container(horizontal=True):
        download("Report (HTML)", partial(diff_html, found), f"{stem}.html", "text/html")
        download("Workbook (Excel)", partial(diff_workbook, found), f"{stem}.xlsx", EXCEL_MIME)
        download("Python script", partial(diff_lines, view.case, view.table), f"{stem}.py", "text/x-python")
