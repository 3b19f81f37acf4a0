"""Weka's ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator

from lazypath.core.data.reading.cells import Cells, Column, gather, quoted
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.limits import check_lines, check_shape
from lazypath.core.data.reading.options import DATE, NOMINAL, NUMERIC, ReadOptions
from lazypath.core.data.reading.types.dates import from_java
from lazypath.core.errors import InputError

from .text import lines

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
# KEEL leaves names with spaces unquoted, so failing the above the type is sought further right.
_LOOSE_ATTRIBUTE = re.compile(r"(.*?\S)\s*+(\{.*|\b(?:real|integer|numeric)\s*+(?:\[.*)?)$", re.IGNORECASE)
_TYPE = re.compile(r"\{|(numeric|real|integer|string|date|relational)\b", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|(?:[^,'"\s][^,]*+)?)\s*+(,|$)""")
_ENTRY = re.compile(rf"""[\s,]*+(\d++)[\s,]++({_QUOTED}|[^,'"\s][^,]*+)\s*+(?:,|$)""")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]++")
# A quote opens only at the start of a value, and a comment only outside one. Weka itself would refuse 50%.
_PERCENT = r"(?<=\d)%(?=[,}-]|$)"
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%]|{_PERCENT})*+")
_WEIGHT = re.compile(r"\{\s*[\d.eE+-]+\s*\}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = frozenset(("?", "", "<null>"))

Lines = Iterator[tuple[int, str]]


def is_arff(text: bytes) -> bool:
    top = text[:1_000_000]
    return b"@" in top and bool(re.search(rb"(?i)(?:^|[\r\n])[ \t]*+@(?:relation|attribute)[ \t]", top))


def read_arff(text: bytes, options: ReadOptions) -> Cells:
    content = _content(text)
    columns = _header(content, options)
    check_lines(text, b"%@", len(columns), options)
    findings: list[Finding] = []
    for column, cells in zip(
        columns, gather(_rows(content, columns, findings), len(columns), options), strict=True
    ):
        column.cells = cells
    return Cells(columns, findings)


def _content(text: bytes) -> Lines:
    for number, line in enumerate(lines(text), 1):
        if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _header(content: Lines, options: ReadOptions) -> list[Column]:
    columns: list[Column] = []
    roles: dict[str, list[str]] = {}
    for number, line in content:
        found = re.match(r"@([a-z]+)\s*(.*)", line, re.IGNORECASE)
        keyword, rest = (found[1].lower(), found[2]) if found else ("", "")
        if keyword == "data" and columns:
            _assign_roles(columns, roles)
            return columns
        if keyword == "attribute":
            rest = _whole_declaration(rest, content)
            columns.append(_attribute(rest, number))
            check_shape(0, len(columns), options)
        elif keyword in ("input", "inputs", "output", "outputs"):
            roles[keyword.removesuffix("s")] = [_unquoted(name) for name in _values(rest, number)]
        elif keyword != "relation" and columns:  # published files have stray prose among their comments
            raise InputError(f"Line {number:,} should be an @attribute, or @data after them: {quoted(line)}.")
    raise InputError("The file has no @data line, so it holds no rows.")


def _whole_declaration(start: str, content: Lines) -> str:
    """A list of values may go on over several lines, up to its brace or the next declaration."""
    parts = [start]
    if "{" in _ATTRIBUTE.sub(r"\2", start, count=1):
        while "}" not in parts[-1] and (more := next(content, None)) and not more[1].startswith("@"):
            parts.append(more[1])
    return " ".join(parts)


def _assign_roles(columns: list[Column], roles: dict[str, list[str]]) -> None:
    names = {column.name for column in columns}
    inputs, outputs = set(roles.get("input", [])), dict.fromkeys(roles.get("output", []))
    complete = inputs and outputs and names >= {*inputs, *outputs}
    for column in columns:
        if column.name in outputs:
            column.role = "class" if column.name == next(iter(outputs)) else "ignore"
        # Some published files misspell their inputs; such a list is no ground for leaving a column out.
        elif complete and column.name not in inputs:
            column.role = "ignore"


def _attribute(text: str, number: int) -> Column:
    found = _ATTRIBUTE.match(text)
    if not (found and _TYPE.match(found[2])):
        found = _LOOSE_ATTRIBUTE.match(text)
    if not (found and (kind := _TYPE.match(found[2]))):
        raise InputError(
            f"Line {number:,} declares {quoted(text)}, with an unknown type. The types are numeric, "
            "string, date, and values in braces."
        )
    name, word, rest = _unquoted(found[1]), (kind[1] or "").lower(), found[2][kind.end() :].strip()
    if word == "relational":
        raise InputError(
            f"{quoted(name)} is relational: each cell holds a table. Flatten it to one row a case."
        )
    if word == "date":
        return Column(name, kind=DATE, verbatim=True, date_format=from_java(_unquoted(rest)) or None)
    if word:
        return Column(name, kind=NOMINAL if word == "string" else NUMERIC, verbatim=True, point=True)
    if "}" not in rest:
        raise InputError(f"The values of {quoted(name)} in line {number:,} have no closing brace.")
    # An attribute's weight may follow its values, in braces of its own.
    inside = _without_weight(rest).rpartition("}")[0]
    values = _WORD.findall(inside) if "," not in inside else _values(inside, number)
    return Column(name, kind=NOMINAL, values=tuple(map(_unquoted, filter(None, values))), verbatim=True)


def _without_weight(line: str) -> str:
    start = line.rfind("{")
    return line[:start].rstrip(", \t") if start > 0 and _WEIGHT.fullmatch(line, start) else line


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _values(line: str, number: int) -> list[str]:
    """The texts between commas, quotes and all."""
    if "'" not in line and '"' not in line:
        return [value.strip() for value in line.split(",")]
    values, place = [], 0
    while found := _VALUE.match(line, place):
        values.append(found[1].strip())
        if not found[2]:
            return values
        place = found.end()
    if re.fullmatch(rf"""(?:[\s,]*+(?:{_QUOTED}|[^\s,'"]++))*+[\s,]*""", line):
        return _WORD.findall(line)
    raise InputError(f"Line {number:,} has a quote that is never closed.")


def _cell(token: str) -> str | None:
    return None if token in _MISSING else _unquoted(token)


def _rows(content: Lines, columns: list[Column], findings: list[Finding]) -> Iterator[list[str | None]]:
    width = len(columns)
    # What a sparse row leaves out is zero: the number, or the first declared value.
    zeros = ["0" if column.kind == NUMERIC else next(iter(column.values), None) for column in columns]
    for number, line in content:
        if line[-1] == "}" and line != (line := _without_weight(line) or line):
            findings[:] = [Finding("The file gives its rows weights, which are not used.", level="warning")]
        if line[0] == "{":
            yield _sparse(line, number, zeros)
            continue
        values = _values(line, number)
        if len(values) == width + 1 and not values[-1]:
            values.pop()
        # To Weka, a comma is white space. Other programs leave the spaces in a value unquoted.
        if (len(values) != width or "" in values) and len(words := _WORD.findall(line)) == width:
            values = words
        if len(values) != width:
            count = len(values if "," in line else words)
            raise InputError(f"Line {number:,} has {count:,} values, but the header declares {width:,}.")
        yield list(map(_cell, values))


def _sparse(line: str, number: int, zeros: list[str | None]) -> list[str | None]:
    row, inside, place = list(zeros), line[1:-1].strip(", \t"), 0
    if "," not in inside:
        words = _WORD.findall(inside)
        inside = ",".join(" ".join(words[start : start + 2]) for start in range(0, len(words), 2))
    while (found := _ENTRY.match(inside, place)) and int(found[1][:12]) < len(row):
        row[int(found[1])], place = _cell(found[2].strip()), found.end()
    if place < len(inside) or line[-1] != "}":
        raise InputError(
            f"Line {number:,} should be a sparse row such as {{0 2.5, 1 red}}, with positions from 0 to "
            f"{len(row) - 1:,}."
        )
    return row
