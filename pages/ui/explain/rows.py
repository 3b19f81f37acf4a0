"""Rows of a table as a grid, a page at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.data.reading import Table
from core.report.tables import unused

from ..widgets import day_columns

PAGE = 100
_MOST_COLUMNS = 100


def page_of(rows: int, *, key: str, start: int = 0) -> slice:
    """Draws page buttons if there is more than one page. It opens on the page that holds `start`."""
    pages = -(-rows // PAGE)
    page = st.pagination(pages, default=start // PAGE + 1, key=f"{key}-{pages}") if pages > 1 else 1
    return slice((page - 1) * PAGE, page * PAGE)


def listing(
    table: Table,
    positions: Sequence[int] | np.ndarray,
    extra: Mapping[str, Any] | None = None,
    *,
    first: Sequence[str] = (),
    second: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Each row's number and ID, its class, the `extra` columns, then the attributes with `first` in front."""
    cells = (table.all_columns if second is None else second).iloc[list(positions)].reset_index(drop=True)
    if second is None:
        cells[table.target] = table.y.iloc[list(positions)].array
    front = [name for name in (table.id_column, table.target) if name in cells]
    names = dict.fromkeys(name for name in (*first, *table.frame) if name in cells and name not in front)
    shown = cells[[*front, *list(names)[:_MOST_COLUMNS]]]
    # A category column would take all its values along to the browser.
    shown = shown.astype(
        {name: "string" for name, kind in shown.dtypes.items() if kind in ("category", "bool")}
    )
    shown = shown.copy()  # pandas warns of inserting into a wide table that is held column by column
    for place, (name, column) in enumerate((extra or {}).items(), len(front)):
        shown.insert(place, unused(name, shown.columns), column)
    shown.insert(0, unused("Row", shown.columns), np.asarray(positions, dtype=int) + 1)
    return shown


def grid(
    frame: pd.DataFrame, *, alt: str, most: int = 8, columns: Mapping[str, Any] | None = None, **more: Any
) -> None:
    st.dataframe(
        frame,
        hide_index=True,
        row_height=28,
        height=38 + 28 * min(max(len(frame), 1), most),
        placeholder="",
        column_config={
            frame.columns[0]: st.column_config.NumberColumn(pinned=True, format="%d"),
            **day_columns(frame),
            **(columns or {}),
        },
        alt=alt,
        **more,
    )
