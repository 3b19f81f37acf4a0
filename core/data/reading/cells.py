"""What every format hands on: named columns of untyped cells, and what the file declares about them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from lazypath.core.errors import InputError, Message, Option

from .findings import Finding
from .limits import check_bytes, check_shape
from .options import ReadOptions

_CHUNK_CELLS = 200_000


@dataclass
class Column:
    name: str
    cells: pa.ChunkedArray = None  # text with null for an empty cell, or Parquet's own type
    kind: str | None = None  # as declared; None is to be guessed
    values: tuple[str, ...] = ()  # as declared, in order
    verbatim: bool = False  # the format has marked the missing values, and the rest is spelled as meant
    date_format: str | None = None  # for strptime
    point: bool = False  # the format fixes the decimal mark
    epoch: bool = False  # whole numbers may be dates, in milliseconds since 1970
    role: str | None = None  # "class", "id" or "ignore", as declared
    zone: str = ""  # whose clocks the times show
    header: str | None = None  # as the file spells it, where that may differ from `name`; "" if it has none
    is_text: bool = False  # the format has types, and stores this column as text
    float32: bool = False
    padded: bool = False  # spaces before the cells were dropped as the rows were split
    totals: tuple[str, ...] = ()  # the cells that only the skipped rows of totals have


@dataclass
class Cells:
    columns: list[Column]
    findings: list[Finding] = field(default_factory=list)
    settled: dict[str, Any] = field(default_factory=dict)  # the options that were guessed
    sheets: tuple[str, ...] = ()


def choose_another(sheet: str, sheets: Sequence[str]) -> Message:
    others = quoted_list((name for name in sheets if name != sheet), most=20)
    return Message(f"Choose another ({others}) with ", Option("sheet"), ".")


@contextmanager
def naming_the_sheet(sheet: str, sheets: Sequence[str]) -> Iterator[None]:
    """Where a file holds several tables, a refusal says which one it is about, and names the others."""
    try:
        yield
    except InputError as fault:
        if len(sheets) < 2:
            raise
        about = f" This is about the sheet {quoted(sheet)}. "
        raise InputError(fault, about, choose_another(sheet, sheets)) from None


def gather(rows: Iterable[Sequence[str | None]], width: int, options: ReadOptions) -> list[pa.ChunkedArray]:
    """Rows of one width as columns. A chunk at a time, so that a limit stops it early."""
    check_shape(0, width, options)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    count, size, rows = 0, 0, iter(rows)
    while chunk := list(islice(rows, max(_CHUNK_CELLS // width, 500))):
        count += len(chunk)
        check_shape(count, width, options)
        for parts, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            # A merged cell, or a value that sparse rows leave out, is stored once and shown many times.
            size += sum(map(len, filter(None, cells)))
            check_bytes(size, options, unpacked=True)
            parts.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(parts, pa.string()) for parts in chunks]


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask for NumPy, with null as False."""
    return np.asarray(mask.fill_null(False))


def name_columns(cells: Cells) -> None:
    """Give every column a name of its own."""
    taken = {column.name for column in cells.columns}
    seen: set[str] = set()
    blank, repeated = list[str](), list[str]()
    for number, column in enumerate(cells.columns, 1):
        if column.header is None:
            column.header = column.name
        if not column.name or column.name in seen:
            stem = column.name or f"column {number}"
            name, copy = stem, 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            (repeated if column.name else blank).append(name)
            column.name = name
            taken.add(name)
        seen.add(column.name)
    if blank and len(blank) < len(cells.columns):
        cells.findings.append(Finding(f"Columns without a name are called {quoted_list(blank)}."))
    if repeated:
        cells.findings.append(Finding(f"Repeated column names were numbered: {quoted_list(repeated)}."))


def quoted(value: object) -> str:
    """A cell, short enough for a message."""
    text = str(value)
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def quoted_list(values: Iterable[object], most: int = 5) -> str:
    every = list(values)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
