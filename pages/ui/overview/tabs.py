"""Segments, errors, groups, changes, and the overview's files."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lazypath.core.data.export import EXCEL_MIME
from lazypath.core.inspection.overview import Overview, Segment, Segmentation
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.export.formats import file_stem
from lazypath.core.report.overview.files import overview_workbook
from lazypath.core.report.overview.groups import groups_section
from lazypath.core.report.overview.html import STYLE, overview_html, piece
from lazypath.core.report.overview.segments import Section, counts_sentences, errors_section, segments_section
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Instance
from lazypath.pages.ui import rule_panel, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, download, leak_warnings, mirror

from . import changes, results
from .detail import lists_rows, look_into, note

_LARGER = "scored-loans"


def heading(view: View) -> None:
    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="center", key="overview-heading"):
        st.html(
            f'<div class="lp-title"><h1>The whole table at a glance</h1> <span>{html(view.source.title)}</span></div>'
        )
        target = results.target(view)
        label = "Amounts of interest" if view.table.amount else "Class of interest"
        st.markdown(label, width="content")
        mirror(
            st.selectbox,
            label,
            target.choices,
            key="focus",
            value=target.label,
            on_change=state.set_focus,
            about=view.source.fingerprint,
            label_visibility="collapsed",
            width=200,
        )
    with st.container(key="leaks"):
        leak_warnings(view.table.leaks)


def _segments(view: View) -> None:
    if found := results.segments(view):
        _list(view, found, found.segments, segments_section(found))
        if view.sample and not found.segments.segments:
            st.button(
                f"See a larger sample: {SAMPLES[_LARGER].title}", on_click=action(state.open_table, _LARGER)
            )


def _errors(view: View) -> None:
    if (found := results.with_errors(view)) and found.errors:
        _list(view, found, found.errors, errors_section(found))


def _list(view: View, overview: Overview, found: Segmentation, section: Section) -> None:
    st.html(piece("answer", section))
    if found.segments:
        st.html(piece("segments", section, results.opened_segment(view, found) + 1))
    note(section.method)
    if found.segments:
        _detail(view, overview, found)


def _detail(view: View, overview: Overview, found: Segmentation) -> None:
    errors = found is overview.errors

    def describe(segment: Segment) -> str:
        return " ".join(counts_sentences(segment, overview, errors=errors))

    def explain(row: int) -> None:
        # Without its fold, the row might get another label than the one that was counted as wrong.
        left_out = overview.predictions.left_out(row) if errors and overview.predictions else ()
        state.open_in("explain", instance=Instance(row, left_out))

    look_into(
        view, found, view.table, kind="errors" if errors else "segment", describe=describe, explain=explain
    )


def _groups(view: View) -> None:
    column = results.chosen_group_column(view)
    mirror(
        st.selectbox,
        "Compare the groups of",
        results.group_columns(view),
        key="group",
        value=column,
        on_change=state.set_group,
        about=view.source.fingerprint,
        placeholder="Choose a column",
        width=320,
    )
    if column is None:
        st.markdown(
            "Choose a column, such as a sex, an age or a region, to see what is predicted for each of its groups "
            "and how often that is wrong. It can be a column that the model does not use."
        )
    elif found := results.with_predictions(view):
        section = groups_section(results.with_groups(view, found))
        st.html(piece("answer", section))
        st.html(piece("groups", section))
        note(section.method)


def _export(view: View) -> None:
    if not (found := results.with_errors(view)):
        return
    found, stem = results.with_groups(view, found), f"{file_stem(view.source.name)}-overview"
    found = replace(found, dialect=rule_panel.dialect(view), list_rows=lists_rows(view))
    groups = (
        f"They also compare the groups of '{found.groups.column}'."
        if found.groups
        else "To add groups, choose a column on the Groups tab."
    )
    st.markdown(markdown(f"Both files hold the segments and the errors. {groups}"))
    report, workbook = st.columns(2, border=True)
    with report:
        download("Report (HTML)", partial(overview_html, found), f"{stem}.html", "text/html", type="primary")
        st.caption("One page that opens offline and prints. It lists no rows of your table.")
    with workbook:
        download("Workbook (Excel)", partial(overview_workbook, found), f"{stem}.xlsx", EXCEL_MIME)
        st.caption("A sheet for each part, and every row of your table with its prediction and its segment.")


TABS = {
    "segments": _segments,
    "errors": _errors,
    "groups": _groups,
    "changes": changes.draw,
    "export": _export,
}
