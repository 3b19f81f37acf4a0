"""Quinlan's C4.5 pair: a .names file that declares the columns, and a .data file of rows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lazypath.core.data.reading.cells import Cells, Column, gather
from lazypath.core.data.reading.limits import check_lines
from lazypath.core.data.reading.options import DATE, NOMINAL, NUMERIC, ReadOptions
from lazypath.core.errors import InputError

from .text import lines

_KINDS = {"continuous": NUMERIC, "date": DATE, "timestamp": DATE, "label": NOMINAL, "time": NOMINAL}
_ROLES = {"ignore": "ignore", "label": "id"}


def _split(text: str, mark: str) -> list[str]:
    """At each mark that has no backslash before it."""
    if "\\" not in text:
        return text.split(mark)
    ends = [
        found.start() for found in re.finditer(rf"\\.|{re.escape(mark)}", text, re.DOTALL) if found[0] == mark
    ]
    return [text[start + 1 : end] for start, end in pairwise([-1, *ends, len(text)])]


def _value(text: str) -> str:
    text = " ".join(text.split())
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _content(text: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines(text), 1):
        if line := _split(line, "|")[0].strip():
            yield number, line


def _without_period(line: str) -> str:
    return line[:-1] if line.endswith(".") and _split(line, ".")[-1] == "" else line


def _entries(names: bytes) -> list[str]:
    """An entry ends at a period before a space, or with its line unless the list goes on."""
    entries: list[list[str]] = []
    ended = True
    for _, line in _content(names):
        for part in re.split(r"(?<=[^\\]\.)\s++(?=[^,:]{1,200}+:)", line):
            if not ended and (entries[-1][-1][-1] in ",:" or len(_split(part, ":")) == 1):
                entries[-1].append(part)
            else:
                entries.append([part])
            ended = _without_period(part) != part
    return [_without_period(" ".join(entry)) for entry in entries]


def declared_columns(names: bytes) -> list[Column] | None:
    """None if the file is prose, as most of UCI's .names files are."""
    entries = [_split(entry, ":") for entry in _entries(names)]
    if len(entries) < 2 or len(entries[0]) != 1 or any(len(entry) < 2 for entry in entries[1:]):
        return None
    columns = [_column(_value(name), ":".join(rest)) for name, *rest in entries[1:]]
    classes = tuple(map(_value, _split(entries[0][0], ",")))
    # C5.0 names one of the attributes in place of listing the classes.
    for column in columns:
        if classes == (column.name,):
            column.role = "class"
            return columns
    return [*columns, Column("class", kind=NOMINAL, values=classes, verbatim=True, role="class")]


def _column(name: str, declared: str) -> Column:
    word = _value(declared).lower()
    if word in (*_KINDS, *_ROLES) or re.fullmatch(r"discrete \d+", word):
        kind = None if word == "ignore" else _KINDS.get(word, NOMINAL)
        return Column(name, kind=kind, verbatim=True, point=True, role=_ROLES.get(word))
    values = map(_value, _split(declared.strip().removeprefix("[ordered]"), ","))
    return Column(name, kind=NOMINAL, values=tuple(filter(None, values)), verbatim=True)


def read_c45(text: bytes, columns: list[Column], options: ReadOptions) -> Cells:
    check_lines(text, b"|", len(columns), options)
    for column, cells in zip(columns, gather(_rows(text, len(columns)), len(columns), options), strict=True):
        column.cells = cells
    return Cells(columns)


def _rows(text: bytes, width: int) -> Iterator[list[str | None]]:
    for number, line in _content(text):
        values = _split(_without_period(line), ",")
        if len(values) != width:
            raise InputError(
                f"Line {number:,} has {len(values):,} values, but the .names file declares {width:,}, the "
                "class included."
            )
        yield [None if value.strip() == "?" else _value(value) for value in values]
