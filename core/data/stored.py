"""How a column stands in the user's own table, before the reader's corrections. SQL is written from this."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any

import pandas as pd

_ATTRS_KEY = "stored_columns"


def _optional(default: Any) -> Any:
    return field(default=default, metadata={"optional": True})


@dataclass(frozen=True)
class StoredColumn:
    """The steps from a cell of the user's table to its value. By default, a cell is its value.

    `form` says how a cell that is not `listed` is read:

    - "number": as text, with the `replaced` parts changed, as in 70%;
    - "flag": true or false in any letter case, or 1 or 0;
    - "iso": ISO 8601 text. If all cells sort as text, `layouts` has the longest one's shape;
    - "layouts": a date or time in one of the `layouts`, such as D/M/YYYY or h:mm;
    - "interval": a duration, such as 2 days 4:00:00;
    - "listed": there is no such cell.
    """

    header: str = _optional("")  # the column's own name, if the reader changed it
    form: str = _optional("")
    trim: bool = _optional(False)  # spaces around a cell are removed first
    listed: tuple[Any, ...] = _optional(())  # (cell, value) pairs; a missing value is None
    replaced: tuple[Any, ...] = _optional(())  # (old, new) pairs
    layouts: tuple[str, ...] = _optional(())
    codes: tuple[str, ...] = _optional(())  # numbers or times that stand for a missing value
    not_finite: bool = _optional(False)  # some cells are NaN or infinite, and so count as missing
    float32: bool = _optional(False)
    loose: bool = _optional(False)  # whoever loads the file may give the column a type, or keep its text
    cased: bool = _optional(False)  # two values differ only in case, accents or trailing spaces
    blank_word: str = _optional("")  # a value that pandas reads as missing, where no other cell is
    merged_by_pandas: bool = _optional(False)  # its defaults would read different values as one
    totals: tuple[Any, ...] = _optional(
        ()
    )  # (header, cell) pairs of any column, which mark the table's totals
    obstacle: str = _optional("")  # why no condition can be written for the column

    @property
    def total_labels(self) -> dict[str, list[str]]:
        """The `totals` by their header."""
        labels: dict[str, list[str]] = {}
        for header, cell in self.totals:
            labels.setdefault(header, []).append(cell)
        return labels


def note_stored_columns(frame: pd.DataFrame, columns: Mapping[str, StoredColumn]) -> None:
    """Keep them with the frame, so that an estimator that is fitted on it writes the right SQL.

    They are one text, because pandas copies `attrs` at every step and writes them into Parquet files.
    """
    stated = {name: _stated(each) for name, each in columns.items() if each != StoredColumn()}
    if stated:
        frame.attrs[_ATTRS_KEY] = json.dumps(stated)


def stored_columns_of(data: pd.DataFrame | pd.Series) -> Mapping[str, StoredColumn]:
    """Those that `note_stored_columns` kept with the frame that `data` comes from."""
    return _parsed(data.attrs.get(_ATTRS_KEY, "{}"))


def _stated(column: StoredColumn) -> dict[str, Any]:
    return {
        each.name: value for each in fields(column) if (value := getattr(column, each.name)) != each.default
    }


@lru_cache(maxsize=8)
def _parsed(text: str) -> Mapping[str, StoredColumn]:
    return {
        name: StoredColumn(**{key: _tuples(value) for key, value in stated.items()})
        for name, stated in json.loads(text).items()
    }


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
