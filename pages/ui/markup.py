"""Alerts, and small pieces of HTML that paint far sooner than a data grid. All take plain text."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from lazypath.core.errors import InputError
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.common.numbers import count, score

from .option_labels import in_app_words

# A longer table gets a data grid, which draws only the rows in sight.
_MOST_ROWS = 60


def swatch(colour: str) -> str:
    return f'<span class="lp-swatch" style="background:{colour}"></span>'


def heading(title: str, text: str = "") -> None:
    """A section's title, and the sentence that answers it."""
    st.html(f'<div class="lp-step"><h3>{html(title)}</h3><p>{html(text)}</p></div>')


def warn(message: str | InputError, place: Any = st) -> None:
    place.warning(markdown(in_app_words(message)), icon=":material/warning:")


def refuse(message: str | InputError, place: Any = st) -> None:
    """Pass the error itself, or a `Message`, so that its options are called by their labels."""
    place.error(markdown(in_app_words(message)), icon=":material/error:")


def table(
    frame: pd.DataFrame,
    *,
    label: str,
    marked: Collection[int] = (),
    number: Callable[[float], str] = score,
    colours: Mapping[str, str] | None = None,
) -> None:
    """`marked` rows (by position) stand out. Whole numbers are shown whole, and others through `number`.

    A heading that `colours` names gets its swatch.
    """
    if len(frame) > _MOST_ROWS:
        st.dataframe(frame, hide_index=True, alt=label)
        return
    heads, columns = [], []
    for name, column in frame.items():
        numeric = column.dtype.kind in "iuf"
        shown: Any = str if not numeric else count if column.dtype.kind != "f" else number
        kind = ' class="lp-number"' if numeric else ""
        colour = (colours or {}).get(str(name))
        heads.append(f'<th scope="col"{kind}>{swatch(colour) if colour else ""}{html(name)}</th>')
        columns.append([f"<td{kind}>{'' if pd.isna(cell) else html(shown(cell))}</td>" for cell in column])
    rows = (
        ('<tr class="lp-marked">' if place in marked else "<tr>") + "".join(cells) + "</tr>"
        for place, cells in enumerate(zip(*columns, strict=True))
    )
    st.html(
        f'<div class="lp-table" tabindex="0" role="region" aria-label="{html(label)}">'
        f"<table><thead><tr>{''.join(heads)}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def note(title: str, text: str, tone: str = "") -> str:
    """A sentence with a heading. `tone` is "alarm", "good" or nothing."""
    return f'<p class="lp-note lp-{tone or "plain"}"><b>{html(title)}</b> {html(text)}</p>'
