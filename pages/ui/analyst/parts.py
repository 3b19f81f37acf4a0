"""What the analyst's tabs draw alike."""

from typing import Any

import pandas as pd
import streamlit as st

from lazypath.core.report.common.escape import markdown
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, day_columns, uploader

# On a table with more cells than this, work that refits the model waits for a click.
_EAGER_CELLS = 150_000


def small(view: View) -> bool:
    return view.table.frame.size <= _EAGER_CELLS


def grid(frame: pd.DataFrame, **options: Any) -> Any:
    config = day_columns(frame) | options.pop("column_config", {})
    return st.dataframe(frame, column_config=config, placeholder="", **{"hide_index": True, **options})


def second_file(view: View) -> None:
    """Open or close a file of rows to explain."""
    file, rows = view.case.second, view.second
    if file is None or rows is None:
        label = "A file of new rows. Its columns are matched to the table's by name."
        uploader(label, key="second-file", on_files=state.open_second)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{markdown(file.name)}** is open, with {len(rows):,} row{'s' if len(rows) != 1 else ''}."
        )
        st.button("Close this file", on_click=action(state.set_second, None))
    if notes := rows.attrs.get("notes"):
        st.caption(markdown(" ".join(notes)))
