"""What kind of thing a column holds, and its cells as floats."""

import re
import sys
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from lazypath.core.errors import InputError

from .arrays import Floats
from .matching import BOUND, FLAGS, KnownValues, beyond, spelling
from .precision import is_float32, without_float32_noise
from .stored import StoredColumn, stored_columns_of
from .times import column_seconds, time_text, zone_of

Kind = Literal["nominal", "number", "date", "time", "duration"]
# By pandas' name for what a column holds.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal"), "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta"), "duration"),
    "time": "time",
}
_WANTED = {
    "number": "a number",
    "date": "a date such as 2024-03-31",
    "time": "a time of day such as 17:30",
    "duration": "a duration such as 36:00:00 or 1h 30m",
}
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC").as_unit("s")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ZONED = r"\d:\d\d[\d:.,]* ?(?:Z|[-+]\d\d(?::?\d\d)?)$"


@dataclass(frozen=True)
class Attribute:
    """A column. Its cells are numbers, seconds, or positions in `values`; NaN is missing.

    A date counts its seconds from 1970 on the clocks of `zone`, and a time of day from midnight.
    """

    name: str
    kind: Kind
    values: tuple[Any, ...] = ()
    zone: str = ""
    float32: bool = False  # A row that is taken from such a column loses its type, but keeps the noise.
    stored: StoredColumn = field(default_factory=StoredColumn, compare=False, repr=False)

    @property
    def nominal(self) -> bool:
        return self.kind == "nominal"

    @property
    def clock(self) -> str:
        """The kind, if it is a time of day or a duration."""
        return self.kind if self.kind in ("time", "duration") else ""

    def cell(self, value: Any) -> float | None:
        """The cell of a plain number or a known text; None for anything that `encode` has to look at."""
        if self.nominal:
            return self.values.index(value) if isinstance(value, str) and value in self.values else None
        plain = self.kind == "number" and not self.float32 and isinstance(value, float | int | np.integer)
        return float(value) if plain and not abs(value) > sys.float_info.max else None

    def value(self, cell: float) -> Any:
        """The cell as the user would write it; None for a missing value."""
        if np.isnan(cell):
            return None
        if self.nominal:
            return self.values[int(cell)]
        if self.kind != "number":
            return time_text(cell, self.kind)
        return int(cell) if cell == int(cell) and abs(cell) < 2**53 else float(cell)


def learn_attribute(name: str, column: pd.Series) -> tuple[Attribute, Floats]:
    """Tell a training column's kind from its type, and encode it."""
    held = pd.api.types.infer_dtype(column, skipna=True)
    if held == "complex":
        raise InputError(f"Complex data not supported: '{name}' holds complex numbers.")
    stored = stored_columns_of(column).get(name, StoredColumn())
    if kind := _KINDS.get(held):
        zone = zone_of(column) if kind == "date" else ""
        attribute, cells = encode(Attribute(name, kind, (), zone, is_float32(column), stored), column)
        if not np.isnan(cells).all():
            return attribute, cells
    attribute, cells = encode(Attribute(name, "nominal", stored=stored), column)
    return _sorted(attribute, cells)


def stored_columns(attributes: Iterable[Attribute], names: Collection[str]) -> dict[str, StoredColumn]:
    """How the named attributes stand in the user's table, for those whose cells need more than their name."""
    columns = {
        each.name: replace(
            each.stored, float32=each.float32 or each.stored.float32, cased=_is_cased(each.values)
        )
        for each in attributes
        if each.name in names
    }
    return {name: each for name, each in columns.items() if each != StoredColumn()}


def _is_cased(values: tuple[Any, ...]) -> bool:
    """Whether a database that ignores case, accents and trailing spaces would take two values for one."""
    texts = [unicodedata.normalize("NFKD", each) for each in values if isinstance(each, str)]
    return len({_ACCENTS.sub("", text).casefold().rstrip() for text in texts}) < len(texts)


def encode(attribute: Attribute, column: pd.Series) -> tuple[Attribute, Floats]:
    """A column's cells. The attribute comes back with any values that it had not seen appended."""
    if attribute.nominal:
        return _nominal_cells(attribute, column)
    cells = {"number": _number_cells, "date": _date_cells}.get(attribute.kind, _clock_cells)(
        attribute, column
    )
    infinite = np.isinf(cells)
    if infinite.any():
        raise InputError(
            f"'{attribute.name}' is infinite{_place(column, infinite)}. Use a finite number or a missing value."
        )
    return attribute, cells


def _number_cells(attribute: Attribute, column: pd.Series) -> Floats:
    if column.dtype.kind not in "iufb":
        given = _empty_as_missing(column)
        column = pd.to_numeric(given, errors="coerce").astype(float)
        if (unread := (column.isna() & given.notna()).to_numpy()).any():
            column[unread] = [_spelled_number(str(cell).strip()) for cell in given[unread]]
        _refuse_unread(attribute, given, column)
    cells = column.to_numpy(dtype=float, na_value=np.nan)
    return without_float32_noise(cells) if attribute.float32 or is_float32(column) else cells


def _spelled_number(text: str) -> float:
    if text.lower() in ("true", "false"):
        return float(FLAGS[text.lower()])
    bounded = re.fullmatch(rf"({BOUND}) ?(-?\d+(?:\.\d+)?)", text)
    return beyond(bounded[1], float(bounded[2])) if bounded else np.nan


def _date_cells(attribute: Attribute, column: pd.Series) -> Floats:
    """A time with a zone moves to the attribute's zone. One without is taken to be there already."""
    given = column if column.dtype.kind == "M" else _empty_as_missing(column).map(_start, na_action="ignore")
    dates = pd.to_datetime(given, errors="coerce", format="ISO8601", utc=True)
    _refuse_unread(attribute, given, dates)
    if given.dtype.kind == "M":
        zoned = given.notna().to_numpy() & (given.dt.tz is not None)
    else:
        zoned = given.astype("str").str.contains(_ZONED).to_numpy(bool)
    if zoned.any():
        if not attribute.zone:
            raise InputError(
                f"'{attribute.name}' has no time zone in the table, but is '{given.iloc[zoned.argmax()]}'"
                f"{_place(given, zoned)}. Give the time as the table would, without a zone."
            )
        dates = dates.mask(
            zoned, dates.dt.tz_convert(attribute.zone).dt.tz_localize(None).dt.tz_localize("UTC")
        )
    return (dates - _EPOCH).dt.total_seconds().to_numpy(dtype=float, na_value=np.nan)


def _start(value: Any) -> Any:
    return value.start_time if isinstance(value, pd.Period) else value


def _clock_cells(attribute: Attribute, column: pd.Series) -> Floats:
    seconds = column_seconds(column, attribute.kind)
    if (np.isnan(seconds) & column.notna().to_numpy()).any():
        _refuse_unread(attribute, _empty_as_missing(column), pd.Series(seconds, column.index))
    return seconds


def _empty_as_missing(column: pd.Series) -> pd.Series:
    cells = column.astype(object)
    return cells.mask(cells.isin([""]))


def _refuse_unread(attribute: Attribute, given: pd.Series, read: pd.Series) -> None:
    unread = (read.isna() & given.notna()).to_numpy()
    if unread.any():
        wanted, text = _WANTED[attribute.kind], given.iloc[unread.argmax()]
        raise InputError(f"'{attribute.name}' needs {wanted}, but is '{text}'{_place(given, unread)}.")


def _place(column: pd.Series, faults: np.ndarray) -> str:
    return f" in row {faults.argmax() + 1:,}" if len(column) > 1 else ""


def _nominal_cells(attribute: Attribute, column: pd.Series) -> tuple[Attribute, Floats]:
    if column.dtype == object:
        column = column.map(_plain, na_action="ignore")
    codes, distinct = pd.factorize(column)
    values = list(attribute.values)
    known, added = KnownValues(attribute.name, attribute.values), dict[str, int]()
    lookup = np.full(len(distinct) + 1, np.nan)
    for code, value in enumerate(map(_plain, distinct.tolist())):
        if (text := spelling(value)) == "":
            continue
        place = known.place(value) if attribute.values else None
        if place is None and (place := added.setdefault(text, len(values))) == len(values):
            values.append(value)
        lookup[code] = place
    return replace(attribute, values=tuple(values)), lookup[codes]


def _plain(value: Any) -> Any:
    """A value that JSON can hold."""
    value = value.item() if isinstance(value, np.generic) else value
    finite = isinstance(value, float) and np.isfinite(value)
    return value if finite or isinstance(value, str | int) else str(value)


def _sorted(attribute: Attribute, cells: Floats) -> tuple[Attribute, Floats]:
    values = attribute.values
    order = sorted(range(len(values)), key=lambda place: (isinstance(values[place], str), values[place]))
    lookup = np.append(np.argsort(order), np.nan)
    places = np.where(np.isnan(cells), -1, cells).astype(np.intp)
    return replace(attribute, values=tuple(values[place] for place in order)), lookup[places]
