"""A table's columns as pandas reads them. A user's model was fitted on these, and not on our cleaned values."""

import io
from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from .cells import Cells, Column
from .formats.detection import read_cells, text_of
from .formats.excel import is_workbook
from .formats.json_records import is_json
from .formats.parquet import is_parquet
from .formats.source import File
from .options import ReadOptions
from .spellings import find

# The key of an `Origin` in a frame's attrs.
ORIGIN = "origin"
# No leading zero or plus, and no more digits than a spreadsheet keeps.
_PLAIN = r"-?(0|[1-9]\d{0,14})([.,]\d+)?"
_AS_TEXT = {"dtype": "str", "keep_default_na": False, "na_values": [""]}


@dataclass(frozen=True, eq=False, repr=False)
class RawColumns:
    """The rows that the reader kept, in its order. Nothing is read until it is asked for.

    The file was read with the options `given`, and had `rows` rows in the columns `names`. `layout` adds the
    separator, header and decimal mark that were found. A table of counts `repeats` each row.
    """

    file: File
    given: ReadOptions
    layout: ReadOptions
    names: tuple[str, ...]
    rows: int
    expected: Collection[str] = ()
    repeats: np.ndarray | None = None

    @classmethod
    def of(
        cls, file: File, cells: Cells, given: ReadOptions, decimal: str, expected: Collection[str] = ()
    ) -> Self:
        """Call this before the cells are typed, since that uses them up."""
        layout = ReadOptions(**cells.settled).replace(decimal=decimal)
        names = tuple(column.name for column in cells.columns)
        return cls(file, given, layout, names, len(cells.columns[0].cells), expected)

    @property
    def frame(self) -> pd.DataFrame:
        """With the names, values and dtypes of pandas. A named index is a column here."""
        return self._typed[0]

    @cached_property
    def verbatim(self) -> pd.DataFrame:
        """As `frame`, but the cells of a text file stay text, so that 007, 1.50 and NA are kept as they are."""
        return self._read(_AS_TEXT)[0] if self.layout.separator else self.frame

    @property
    def for_workbook(self) -> pd.DataFrame:
        """As `verbatim`, but a column of plain numbers holds numbers, so that a spreadsheet can add them up."""
        frame = self.verbatim.copy(deep=False)
        for place, ((_, text), (_, typed)) in enumerate(zip(frame.items(), self.frame.items(), strict=True)):
            if (
                text.dtype == "str"
                and typed.dtype.kind in "iuf"
                and text.dropna().str.fullmatch(_PLAIN).all()
            ):
                frame.isetitem(place, typed)
        return frame

    def column(self, name: str) -> pd.Series:
        """A column by our name for it. It carries the name that pandas gives it."""
        return self.frame.iloc[:, self.names.index(name)]

    def is_index(self, name: str) -> bool:
        """Whether pandas has this column as its index."""
        return self.column(name).name in self._typed[1]

    @cached_property
    def _typed(self) -> tuple[pd.DataFrame, list[Hashable]]:
        return self._read({})

    def _read(self, how: Mapping[str, Any]) -> tuple[pd.DataFrame, list[Hashable]]:
        frame, index = pd.DataFrame(), []
        with suppress(ValueError):  # the reader takes files that pandas refuses
            frame = self._by_pandas(how)
            index = [name for name in frame.index.names if name is not None and name not in frame.columns]
            frame = _only(frame.reset_index(index) if index else frame, self.names)
        if frame.shape != (self.rows, len(self.names)):
            # The reader skipped totals or notes, or pandas does not know the format. So it gets the cells.
            names = frame.columns if frame.shape[1] == len(self.names) else self.names
            columns = read_cells(self.file, self.given, self.expected).columns
            frame = pd.concat([self._from_cells(each, how) for each in columns], axis=1).set_axis(
                names, axis=1
            )
        if self.repeats is not None:
            frame = frame.take(np.arange(self.rows).repeat(self.repeats))
        return frame.reset_index(drop=True), index

    def _by_pandas(self, how: Mapping[str, Any]) -> pd.DataFrame:
        """It is empty for a format that pandas does not read."""
        file, layout = self.file, self.layout
        header = {"skiprows": layout.header_row - 1} if layout.header_row else {"header": None}
        if file.given is not None:
            return file.given if isinstance(file.given, pd.DataFrame) else file.given.to_pandas()
        if is_parquet(file.data):
            stored = parquet.read_schema(pa.BufferReader(file.data)).names
            used = [name for name in stored if name.strip() in self.names]
            return pd.read_parquet(io.BytesIO(file.data), columns=used)
        if is_workbook(file.data) and len(file.tables) <= 1:
            return pd.read_excel(io.BytesIO(file.data), layout.sheet, engine="calamine", **header)
        if not layout.encoding:
            return pd.DataFrame()
        text = text_of(file, layout)[0]
        if is_json(text):
            try:
                return pd.read_json(io.BytesIO(text))
            except ValueError:
                return pd.read_json(io.BytesIO(text), lines=True)
        if not layout.separator:
            return pd.DataFrame()
        separator = r"\s+" if layout.separator == " " else layout.separator
        return pd.read_csv(
            io.BytesIO(text), sep=separator, decimal=layout.decimal, low_memory=False, **header, **how
        )

    def _from_cells(self, column: Column, how: Mapping[str, Any]) -> pd.Series:
        cells = column.cells.to_pandas()
        if cells.dtype != "str":
            return cells
        text = io.StringIO(cells.to_csv(index=False, header=False))
        decimal = "." if column.point else self.layout.decimal
        return pd.read_csv(
            text, header=None, decimal=decimal, skip_blank_lines=False, low_memory=False, **how
        ).iloc[:, 0]


def _only(frame: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    """The columns that the reader has as `names`, as far as they can be told."""
    if frame.shape[1] != len(names):
        unnamed = frame.columns.map(str).str.fullmatch(r"(Unnamed: )?\d+")
        frame = frame.loc[:, ~(unnamed & frame.isna().all().to_numpy())]
    own = [str(name) for name in frame.columns]
    found = [find(name, own) for name in names]
    if None in found or len(set(found)) < len(found):
        return frame
    return frame.iloc[:, [own.index(str(name)) for name in found]]


class Origin(str):
    """Where a frame's rows come from. It travels in the frame's attrs, so that any slice finds its raw values.

    `cleaned` is the whole frame, and `names` has the file's name for each of its columns that the file holds.
    It is the file's name to pandas, which stores attrs as JSON.
    """

    cleaned: pd.DataFrame
    raw: RawColumns
    names: Mapping[str, str]

    @classmethod
    def attach(cls, frame: pd.DataFrame, raw: RawColumns, names: Mapping[str, str]) -> None:
        origin = cls(raw.file.name)
        origin.cleaned, origin.raw, origin.names = frame.copy(deep=False), raw, names
        frame.attrs = {**frame.attrs, ORIGIN: origin}

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # pandas copies attrs at every step
