"""Where one segment leads: to a typical row, to its SQL and to its rows. Every tab with segments shows this."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.data.reading import Table
from lazypath.core.inspection.diff.segments import Search
from lazypath.core.inspection.evidence import matching_rows
from lazypath.core.inspection.overview import Segmentation
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.export.formats import file_stem
from lazypath.pages.ui import rule_panel, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

from . import results


def look_into(
    view: View,
    found: Segmentation | Search,
    table: Table,
    *,
    kind: str,
    describe: Callable[[Any], str],
    explain: Callable[[int], None],
) -> None:
    """The segments' rows are those of `table`. `kind` is "segment", "errors" or "change"."""
    place = results.opened_segment(view, found)
    segment = found.segments[place]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**Look into segment**", width="content")
            mirror(
                st.segmented_control,
                "Look into segment",
                range(1, len(found.segments) + 1),
                key="segment",
                value=place + 1,
                on_change=lambda number: results.open_segment(view, found, number - 1),
                about=results.identity(view, found),
                required=True,
                label_visibility="collapsed",
            )
            row, noun = segment.typical_row, "mistake" if kind == "errors" else "row"
            if st.button(f"Explain a typical {noun}: row {row + 1:,}", type="primary"):
                explain(row)
        st.markdown(markdown(describe(segment)))
        rows = view.cached(
            ("matching-rows", table.fingerprint, segment.conditions),
            partial(matching_rows, segment.conditions, table),
        )
        name = f"{file_stem(view.source.name)}-{kind}-{place + 1}.csv"
        rule_panel.draw(view, segment.conditions, segment.stored_columns, rows, name)


def lists_rows(view: View) -> bool:
    """Whether the files may name typical rows and small groups. Our samples are public."""
    if view.sample and view.case.second is None:
        return True
    return st.checkbox(
        "Name typical rows, and groups of fewer than five rows",
        key=state.key_for_table("overview-rows"),
        help="Leave this off if the reader may not see single rows of your table.",
        persist_state="session",
    )


def note(sentences: Sequence[str]) -> None:
    if sentences:
        st.html(f'<p class="lp-small">{html(" ".join(sentences))}</p>')
