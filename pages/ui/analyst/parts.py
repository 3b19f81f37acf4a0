"""What the analyst's tabs draw alike."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.report.escape import markdown
from core.workspace import Source

from .. import state
from ..view import View
from ..widgets import action, uploader

# On a table with more cells than this, work that refits the model waits for a click.
_EAGER_CELLS = 150_000


def small(view: View) -> bool:
    return view.table.frame.size <= _EAGER_CELLS


def warn(text: str) -> None:
    st.warning(markdown(text), icon=":material/warning:")


def download(label: str, make: Callable[[], str | bytes], name: str, mime: str, **look: Any) -> None:
    """The file is made when it is asked for, in a thread of its own."""
    st.download_button(label, make, name, mime, on_click="ignore", icon=":material/download:", **look)


def grid(frame: pd.DataFrame, **options: Any) -> Any:
    """Dates without a time of day are shown without one."""
    days = [
        name
        for name, column in frame.select_dtypes(["datetime", "datetimetz"]).items()
        if (column.dropna() == column.dropna().dt.normalize()).all()
    ]
    formats = dict.fromkeys(days, st.column_config.DateColumn(format="YYYY-MM-DD"))
    config = formats | options.pop("column_config", {})
    return st.dataframe(frame, column_config=config, placeholder="", **{"hide_index": True, **options})


def second_file(view: View) -> None:
    """Open or close a file of rows to explain."""
    file, rows = view.case.second, view.second
    if file is None or rows is None:
        label = "A file of new rows. Its columns are matched to the table's by name."
        uploader(label, key="second-file", on_files=_open_second)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{markdown(file.name)}** is open, with {len(rows):,} row{'s' * (len(rows) != 1)}.")
        st.button("Close this file", on_click=action(state.set_second, None))
    if notes := rows.attrs.get("notes"):
        st.caption(markdown(" ".join(notes)))


def _open_second(files: dict[str, bytes]) -> None:
    (name, data), *others = files.items()
    if others:
        raise InputError("Choose one file of new rows at a time.")
    try:
        state.set_second(Source(name, data))
    except InputError as fault:
        raise InputError(f"{name} could not be opened. {fault}") from fault
