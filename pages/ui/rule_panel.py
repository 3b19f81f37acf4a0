"""A rule to take away: as SQL, as pandas code, and as the rows that meet it."""

import os
from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from lazypath.core.data.export import to_csv_bytes
from lazypath.core.data.stored import StoredColumn
from lazypath.core.database import dialect_for
from lazypath.core.errors import InputError
from lazypath.core.report.common.escape import markdown
from lazypath.core.trace import Condition
from lazypath.core.trace.pandas_code import to_pandas
from lazypath.core.trace.sql import DIALECTS, to_sql

from .analyst.parts import grid
from .view import View
from .widgets import download, mirror

_MOST_SHOWN = 1_000
_CHOSEN = "chosen-dialect"
_CHOICES = ["", *sorted(filter(None, DIALECTS), key=lambda name: DIALECTS[name].lower())]
_ABOUT = (
    "It selects the same rows in your own table, with its headers, spellings and codes for missing values."
)


def dialect(view: View) -> str:
    """The visitor's choice, or else that of whoever started the app, or else that of the table's database."""
    return st.session_state.get(_CHOSEN, dialect_for(view.table, os.environ.get("LAZYPATH_DIALECT")))


def draw(
    view: View,
    conditions: Sequence[Condition],
    columns: Mapping[str, StoredColumn],
    rows: pd.DataFrame,
    file_name: str,
) -> None:
    """`rows` come from `inspection.evidence.matching_rows`."""
    left, right = st.columns(2)
    with left.container(horizontal=True, vertical_alignment="center", height=40, border=False):
        st.caption("SQL condition, written for", help=_ABOUT, width="content")
        mirror(
            st.selectbox,
            "The database that the SQL is written for",
            _CHOICES,
            format_func=DIALECTS.get,
            key="dialect",
            value=dialect(view),
            on_change=partial(st.session_state.__setitem__, _CHOSEN),
            label_visibility="collapsed",
            width=170,
        )
    with right.container(horizontal=True, vertical_alignment="center", height=40, border=False):
        st.caption("pandas", help=_ABOUT)
    for place, language, write in (
        (left, "sql", partial(to_sql, dialect=dialect(view))),
        (right, "python", to_pandas),
    ):
        try:
            place.code(write(conditions, columns), language=language, wrap_lines=True)
        except InputError as fault:
            place.info(markdown(str(fault)))
    grid(rows.head(_MOST_SHOWN), height="auto" if len(rows) < 8 else 290)
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the matching rows (CSV)", partial(to_csv_bytes, rows), file_name, "text/csv")
        if view.table.population:
            st.caption(
                f"These are the sample's {len(rows):,} matching rows. The SQL selects those of the whole table."
            )
        elif len(rows) > _MOST_SHOWN:
            st.caption(f"The first {_MOST_SHOWN:,} rows are shown. The download has all {len(rows):,}.")
