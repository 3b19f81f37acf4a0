"""Encoded rows turned back into a frame like the one that the user's own model takes.

That frame may spell a value otherwise than the rules do, as with 15%, a ? or -999. It may even have two spellings
for one cell. A real row keeps its own, and a made-up row gets the usual one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .arrays import Flags, Floats, Ints
from .attributes import Attribute
from .dataset import Rows
from .matching import FLAGS
from .writing import Writer, writer_like

_EXAMPLES = 40
_BARE = (np.dtype(float), np.dtype(np.int64))
_NUMBERS = ("integer", "floating", "mixed-integer-float")


@dataclass(frozen=True, eq=False)
class RealRows(Rows):
    """Rows that come with the model's `own` values. Those hold only for the cells `encoded`, and for no copy."""

    own: pd.DataFrame
    encoded: Floats

    @classmethod
    def of(cls, rows: Rows, own: pd.DataFrame) -> "RealRows":
        return cls(rows.attributes, rows.cells, own, rows.cells)

    def pick(self, rows: Ints | slice) -> Rows:
        picked = super().pick(rows)
        return RealRows.of(picked, self.own.iloc[rows]) if is_real(self) else picked


def is_real(rows: Rows) -> bool:
    return isinstance(rows, RealRows) and rows.cells is rows.encoded


@dataclass(frozen=True, eq=False)
class FrameDecoder:
    """`rows` are the encoded rows of `frame`. A cell that a row shares with `original` is spelled as it is there."""

    frame: pd.DataFrame
    rows: Rows
    original: RealRows | None = None
    _columns: dict[int, "_ColumnDecoder"] = field(default_factory=dict)

    def real(self, positions: Ints) -> RealRows:
        return RealRows.of(self.rows.pick(positions), self.frame.iloc[positions])

    def around(self, row: Rows) -> "FrameDecoder":
        """For rows that are made by changing this one."""
        return replace(self, original=row) if isinstance(row, RealRows) and is_real(row) else self

    def decode(self, rows: Rows) -> pd.DataFrame:
        """With the frame's columns and dtypes. A dtype is widened only for a value that it cannot hold."""
        if isinstance(rows, RealRows) and is_real(rows):
            return rows.own
        return self._frame_of([self._decoded(place, rows) for place in range(len(rows.attributes))])

    def with_own(self, rows: Rows, own: Mapping[int, pd.Series]) -> RealRows:
        """Rows from elsewhere, with their `own` values in some columns. Those stay if the frame could have them."""
        columns = [self._decoded(place, rows) for place in range(len(rows.attributes))]
        for place, values in own.items():
            decoder = self._column(place)
            kept = decoder.could_have(values, rows.cells[place])
            columns[place] = decoder.put(columns[place], kept, values.to_numpy(object)[kept])
        return RealRows.of(rows, self._frame_of(columns))

    def _frame_of(self, columns: list[pd.Series]) -> pd.DataFrame:
        # Bare numbers need no alignment, and a copy puts them in one block, which the model reads much sooner.
        bare = (each.to_numpy() if each.dtype in _BARE else each for each in columns)
        return pd.DataFrame(dict(enumerate(bare))).set_axis(self.frame.columns, axis=1)

    def _column(self, place: int) -> "_ColumnDecoder":
        if place not in self._columns:
            column, rows = self.frame.iloc[:, place], self.rows
            self._columns[place] = _ColumnDecoder(column, rows.attributes[place], rows.cells[place])
        return self._columns[place]

    def _decoded(self, place: int, rows: Rows) -> pd.Series:
        attribute, cells, decoder = rows.attributes[place], rows.cells[place], self._column(place)
        values, original = decoder.decode(attribute, cells), self.original
        if original is None or original.attributes[place] != attribute:
            return values
        cell = original.cells[place, 0]
        shared = np.isnan(cells) if np.isnan(cell) else cells == cell
        usual, own = values.iloc[shared.argmax()], original.own.iloc[0, place]
        alike = pd.isna(usual) == pd.isna(own) and (pd.isna(own) or usual == own)
        return values if alike else decoder.put(values, shared, own)


class _ColumnDecoder:
    """A column with its cells. `distinct` has those in order, and `usual` the usual spelling of each."""

    def __init__(self, column: pd.Series, attribute: Attribute, cells: Floats) -> None:
        self.column, self.attribute = column, attribute
        self.holds = _held(column)
        self.is_plain = attribute.kind == "number" and column.dtype.kind in "iuf"
        if self.is_plain:
            # Numbers need no look-up, but a missing one may have a code.
            column, cells = column[np.isnan(cells)], cells[np.isnan(cells)]
        spellings = pd.factorize(column.astype("str") if column.dtype == object else column)[0]
        weights = np.where(spellings < 0, np.inf, np.bincount(spellings + 1)[spellings + 1])
        if attribute.nominal and self.holds == "string":
            # What is typed as the rules spell it must mean that very text, if the column has it.
            weights[column.isin(attribute.values).to_numpy()] = np.inf
        order = np.argsort(-weights, kind="stable")
        self.distinct, first = np.unique(cells[order], return_index=True)
        self.usual = column.iloc[order[first]]
        self._writer: Writer | None = None

    def decode(self, attribute: Attribute, cells: Floats) -> pd.Series:
        """`attribute` is the column's, with any values that it has not seen."""
        column, distinct = self.column, self.distinct
        if self.is_plain:
            code = self.usual.iloc[0] if len(distinct) else np.nan
            return _numbers(cells if pd.isna(code) else np.where(np.isnan(cells), code, cells), column.dtype)
        # A value that the table has is copied from it, so that it is spelled as the model knows it.
        at = distinct.searchsorted(cells).clip(max=len(distinct) - 1)
        new = (distinct[at] != cells) & ~(np.isnan(cells) & np.isnan(distinct[at]))
        copied = pd.Series(self.usual.array.take(at), dtype=column.dtype)
        unseen, places = np.unique(cells[new], return_inverse=True)
        written = np.array([self._new_value(attribute, cell) for cell in unseen], dtype=object)
        return self.put(copied, new, written[places])

    def put(self, values: pd.Series, where: Flags, others: Any) -> pd.Series:
        if not where.any():
            return values
        if self.is_plain:
            numbers = values.to_numpy(float, na_value=np.nan, copy=True)
            numbers[where] = np.where(pd.isna(others), np.nan, others)
            return _numbers(numbers, self.column.dtype)
        changed = values.to_numpy(object, copy=True)
        changed[where] = others
        return _typed(pd.Series(changed, dtype=object), self.column.dtype)

    def could_have(self, values: pd.Series, cells: Floats) -> Flags:
        """Which of another file's values are written as the column writes its own."""
        holds = _held(values)
        if holds != self.holds or holds not in ("number", "string"):
            return values.isna().to_numpy()
        if holds == "number":
            return np.ones(len(values), dtype=bool)
        if self.attribute.nominal:
            alike = values.isin(self.column.unique()) | (cells >= len(self.attribute.values))
        else:
            alike = _shapes(values).isin(_shapes(self.column.drop_duplicates()))
        return (alike | values.isna()).to_numpy() | np.isnan(cells)

    def _new_value(self, attribute: Attribute, cell: float) -> Any:
        value = attribute.value(cell)
        if value is None:
            return np.nan
        if attribute.nominal:
            return self._new_category(value)
        if self.holds == "string" or (self.holds == "number" and attribute.kind == "date"):
            return self._write(cell)
        if self.holds == "time":
            return pd.Timestamp(value).time()
        if attribute.kind != "date":
            return value
        if zone := getattr(self.column.dtype, "tz", None):
            return pd.Timestamp(value).tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
        return pd.Timestamp(value).date() if self.holds == "date" else pd.Timestamp(value)

    def _new_category(self, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if self.holds == "boolean":
            return FLAGS.get(value.lower(), value)
        if self.holds == "number":
            return value if pd.isna(number := pd.to_numeric(value, errors="coerce")) else number
        # Some files have a space after each separator.
        texts = self.usual.dropna().astype("str")
        padded = len(texts) and texts.str.startswith(" ").all() and not value.startswith(" ")
        return f" {value}" if padded and not texts.isin(self.attribute.values).any() else value

    def _write(self, cell: float) -> str:
        if self._writer is None:
            known = np.flatnonzero(~np.isnan(self.distinct))
            spread = known[np.unique(np.linspace(0, len(known) - 1, _EXAMPLES).astype(int))]
            texts = map(str, self.usual.iloc[spread].convert_dtypes())
            self._writer = writer_like(self.attribute, list(zip(self.distinct[spread], texts, strict=True)))
        return self._writer(cell)


def _held(column: pd.Series) -> str:
    """pandas' name for what a column holds, with "number" for all kinds of numbers."""
    held = infer_dtype(column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column)
    return "number" if held in _NUMBERS else held


def _shapes(texts: pd.Series) -> pd.Series:
    return texts.astype("str").str.replace(r"\d", "0", regex=True)


def _numbers(cells: Floats, dtype: Any) -> pd.Series:
    plain = getattr(dtype, "numpy_dtype", dtype)
    if dtype.kind != "f":
        known = cells if plain is dtype else cells[~np.isnan(cells)]
        limits = np.iinfo(plain)
        if not ((known == known.round()) & (known >= limits.min) & (known <= limits.max)).all():
            return pd.Series(cells)
    return pd.Series(cells.astype(dtype), copy=False) if plain is dtype else pd.Series(cells).astype(dtype)


def _typed(values: pd.Series, dtype: Any) -> pd.Series:
    if isinstance(dtype, pd.CategoricalDtype):
        new = [each for each in values.dropna().unique() if each not in dtype.categories]
        wider = pd.CategoricalDtype([*dtype.categories, *new], dtype.ordered) if new else dtype
        return values.astype(wider)
    # A cast would turn a missing flag, or any text, into True.
    if dtype.kind == "b" and infer_dtype(values, skipna=not isinstance(dtype, np.dtype)) != "boolean":
        return values
    # It would also cut the fraction off a number, and whole numbers cannot be missing.
    if dtype.kind in "iu" and _held(values) == "number" and (values.isna() | (values % 1 != 0)).any():
        dtype = float
    try:
        return values.astype(dtype)
    except (TypeError, ValueError):
        return values
