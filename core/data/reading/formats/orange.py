"""Orange's .tab: rows of names, types and flags above the data, or flags in front of each name."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from lazypath.core.data.reading.cells import Cells, Column, gather
from lazypath.core.data.reading.limits import check_lines, check_shape, most_rows
from lazypath.core.data.reading.options import DATE, NOMINAL, NUMERIC, ReadOptions
from lazypath.core.errors import InputError

from .text import lines

_KINDS = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), NUMERIC),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), NOMINAL),
    **dict.fromkeys(("t", "time"), DATE),
}
_ROLES = {"class": "class", "c": "class"} | dict.fromkeys(
    ("meta", "m", "ignore", "i", "weight", "w"), "ignore"
)
_PREFIXED = re.compile(r"([cmiwCDST]{1,3})#(.+)")
_MISSING = {"", "?", "~", ".", "NA", "nan"}


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell.strip()) if word]


def _split(text: bytes, separator: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(lines(text), delimiter=separator)


def orange_header(text: bytes, suffix: str) -> tuple[list[Column], int, str] | None:
    """The declared columns, the number of rows above the data, and the separator; None for any other text."""
    top = text[:4_000_000]
    # A file that names its class is Orange's even after a spreadsheet has had it.
    for separator in "\t,;" if b"class" in top else "":
        rows = [pair for pair in enumerate(islice(_split(top, separator), 10), 1) if "".join(pair[1]).strip()]
        for (_, names), (_, types), (end, flags) in zip(rows, rows[1:], rows[2:], strict=False):
            if "class" in flags and (columns := _declared(names, types, flags, suffix)):
                return columns, end, separator
    names, types, flags = (*islice(_split(top, "\t"), 3), [], [], [])[:3]
    if columns := _declared(names, types, flags, suffix):
        return columns, 3, "\t"
    for separator in "\t," if b"#" in top[: top.find(b"\n")] else "":
        names = next(_split(top, separator))
        prefixed = [_PREFIXED.fullmatch(name.strip()) for name in names]
        if len(names) > 1 and (any if suffix == ".tab" else all)(prefixed):
            pairs = zip(names, prefixed, strict=True)
            return [_flagged(*m.groups()) if m else _column(name, "", "") for name, m in pairs], 1, separator
    return None


def _flagged(flags: str, name: str) -> Column:
    """A capital is the type, and small letters are roles, in any order."""
    return _column(name, next(filter(str.isupper, flags), "").lower(), " ".join(filter(str.islower, flags)))


def _declared(names: list[str], types: list[str], flags: list[str], suffix: str) -> list[Column] | None:
    width = len(names)
    if width < 2 or any(types[width:]):
        return None
    types, flags = (
        [cell.strip() for cell in row] + [""] * (width - len(row)) for row in (types[:width], flags[:width])
    )
    typed = all(not cell or cell in _KINDS or len(_words(cell)) > 1 for cell in types)
    flagged = all(word in _ROLES or "=" in word or word[0] == "-" for cell in flags for word in _words(cell))
    # Rows of one-letter values can pass for types and flags, but not with a blank among the flags.
    telling = "class" in flags or (any(cell in _KINDS for cell in types) and not all(flags))
    if typed and flagged and telling and (suffix == ".tab" or all(types)):
        return [_column(*header) for header in zip(names, types, flags, strict=False)]
    return None


def _column(name: str, kind: str, flags: str) -> Column:
    role = next((_ROLES[word] for word in _words(flags) if word in _ROLES), None)
    values = () if kind in _KINDS else tuple(_words(kind))
    return Column(name.strip(), kind=NOMINAL if values else _KINDS.get(kind), values=values, role=role)


def read_orange(
    text: bytes, columns: list[Column], header_rows: int, separator: str, options: ReadOptions
) -> Cells:
    check_shape(0, len(columns), options)
    if text.count(b"\n") > most_rows(len(columns), options) + header_rows:
        check_lines(text, b"", len(columns), options)
    for column, cells in zip(
        columns, gather(_rows(text, header_rows, separator, columns), len(columns), options), strict=True
    ):
        column.cells = cells
        column.verbatim = bool(column.values)
    return Cells([column for column in columns if column.name or column.cells.null_count < len(column.cells)])


def _rows(text: bytes, header_rows: int, separator: str, columns: list[Column]) -> Iterator[list[str | None]]:
    reader = _split(text, separator)
    markers = [_MISSING.difference(column.values) for column in columns]
    for row in islice(reader, header_rows, None):
        cells = [cell.strip() for cell in row]
        if any(cells[len(columns) :]):
            raise InputError(f"Line {reader.line_num:,} has more cells than the header's {len(columns):,}.")
        if any(cells):
            cells += [""] * (len(columns) - len(cells))
            yield [None if cell in marks else cell for cell, marks in zip(cells, markers, strict=False)]
