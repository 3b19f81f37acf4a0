"""CSV, TSV and pasted cells. Arrow splits a regular file, and Python's csv module any other."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Cells, counted, gather, quoted
from lazypath.core.data.reading.findings import Finding, change_with
from lazypath.core.data.reading.layout.body import tidy
from lazypath.core.data.reading.layout.header import HEAD_ROWS, find_start, is_rule
from lazypath.core.data.reading.limits import check_shape, most_rows
from lazypath.core.data.reading.options import SEPARATORS, ReadOptions
from lazypath.core.data.reading.types.numbers import looks_like_number
from lazypath.core.errors import InputError, Option

from .text import lines

_MARKS = ("\t", ";", "|", ",")  # of equals the first wins: a comma is the likeliest to stand inside a cell
_HEAD_BYTES = 4_000_000
_LONG = 1_000_000
_DECIMALS = re.compile(r"(?:(?:-?\d+(?:\.\d+)?(?:e-?\d+)?)?\n)*", re.ASCII)
_FRACTION = re.compile(r"\.(?:\d?|\d{3,})[1-9]$", re.MULTILINE)  # not three digits, which may be thousands
_END = "\0end"  # a last line that goes missing only into a quote that never closes
_SEP_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # the limit on the file's size stands in for it


def split(text: Iterable[str], separator: str) -> "csv._reader":  # type: ignore[name-defined]
    if separator == " ":
        text = (line.replace("\t", " ").strip() + "\n" for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True)


def settle_separator(text: bytes, given: str | None) -> tuple[bytes, str]:
    """The separator, and the text with any line such as `sep=;` left blank."""
    if declared := _SEP_LINE.match(text):
        return text[declared.end() :], given or declared[1].decode(errors="replace")
    if given:
        return text, given
    top = [line[:100_000] for line in islice(lines(text), 100)]
    scores = {mark: _regularity(top, mark) for mark in _MARKS}
    best = max(scores, key=scores.__getitem__)
    return text, " " if scores[best] < 0.4 and _regularity(top, " ") > 0.7 else best if scores[best] else ","


def _regularity(top: list[str], mark: str) -> float:
    """How well a mark splits the lines into rows of one width, and cells that hold no other mark."""
    rows = (
        [row for row in split(top, mark) if any(row)]
        if any(mark in line for line in top) or mark == " "
        else []
    )
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    cells = [cell for row in rows[-30:] if len(row) == width for cell in row[:20]] or [""]
    mixed = sum(
        any(other in cell for other in _MARKS) and not looks_like_number(cell.strip()) for cell in cells
    )
    return count / len(rows) * (1 - mixed / len(cells) / 2)


def read_delimited(text: bytes, options: ReadOptions, expected: Collection[str] = ()) -> Cells:
    text, separator = settle_separator(text, options.separator)
    top = text[:_HEAD_BYTES]
    reader = split(lines(top), separator)
    head, ends = [], [0]
    for row in islice(reader, HEAD_ROWS + (options.header_row or 0)):
        check_shape(0, len(row) - row.count(""), options)
        head.append(row)
        ends.append(reader.line_num)
    if len(top) < len(text) and len(head) > 1:
        head.pop()  # it may be cut short
    start = find_start(head, options, expected)
    findings = list(start.findings)
    if separator != "," and not options.separator:
        word = next((word for word, mark in SEPARATORS.items() if mark == separator), quoted(separator))
        findings.insert(0, Finding(f"The separator is a {word}.", change_with("separator"), "setting"))
    names = _names(head[start.header] if start.header is not None else None, head[start.body :])
    check_shape(0, len(names), options)
    if start.header is not None and separator != " ":
        names = _with_spaces(names, islice(lines(top), ends[start.header], ends[start.header + 1]), separator)
    above = ends[min(start.body, len(ends) - 1)]
    offset = sum(len(line.encode()) for line in islice(lines(top), above))
    cells, as_text = None, [pa.string()] * len(names)
    # Parsing decimals at once saves a long file a copy as text. The options below may need that text.
    plain = not (expected or options.types or options.decimal or options.gap_markers is not None)
    if plain and len(text) > _LONG and (types := _decimal_types(head[start.body :], len(names))) != as_text:
        cells = _split_regular(text, offset, separator, types, options)
    cells = cells or _split_regular(text, offset, separator, as_text, options)
    padded = cells is None and separator != " " and f"{separator} ".encode() in text
    if cells is None:
        rows = _even_rows(islice(lines(text), above, None), above, separator, len(names), findings)
        cells = gather(rows, len(names), options)
    if b'"' in text and text.count(b"\n", offset) > len(cells[0]):
        _note_swallowed_rows(cells, separator, findings)
    header_row = 0 if start.header is None else start.header + 1
    columns = [replace(each, padded=padded) for each in tidy(names, cells, findings, options)]
    return Cells(columns, findings, {"separator": separator, "header_row": header_row})


def _with_spaces(names: list[str], header: Iterable[str], separator: str) -> list[str]:
    """The names with the spaces before them, which other programs keep."""
    exact = next(csv.reader(header, delimiter=separator), [])
    return exact if [name.lstrip(" ") for name in exact] == names else names


def _names(header: list[str] | None, body: list[list[str]]) -> list[str]:
    """A name, perhaps blank, for each field of a row."""
    rows = [row for row in body if any(row)]
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    if header is None:
        return [""] * usual
    if usual > len(header):
        if not any(cell.strip() for row in rows for cell in row[len(header) :]):
            return header + [""] * (usual - len(header))
        if set(widths) == {len(header) + 1} and _are_row_names([row[0] for row in rows]):
            return ["", *header]
    return header


def _are_row_names(cells: list[str]) -> bool:
    """R writes no name over them. They are words or rising numbers, and never repeat."""
    if all(map(str.isdecimal, cells)):
        return list(map(int, cells)) == sorted(set(map(int, cells)))
    return len(set(cells)) == len(cells) and not any(map(looks_like_number, cells))


def _decimal_types(body: list[list[str]], width: int) -> list[pa.DataType]:
    """Floats for the columns whose first cells can only be numbers with a decimal point."""
    rows = [row for row in body[:50] if len(row) == width] or [[""] * width]
    tops = ("\n".join(cells) + "\n" for cells in zip(*rows, strict=True))
    return [pa.float64() if _are_decimals(top) else pa.string() for top in tops]


def _are_decimals(top: str) -> bool:
    """Codes need their text. They repeat, or they look like 008.8, or like 250.10 beside 401.9."""
    if (
        not (_DECIMALS.fullmatch(top) and _FRACTION.search(top))
        or len(set(cells := top.split())) < len(cells) / 2
    ):
        return False
    return not (re.search(r"(?m)^0\d", top) or (re.search(r"\.\d0\n", top) and re.search(r"\.\d\n", top)))


def _split_regular(
    text: bytes, offset: int, separator: str, types: list[pa.DataType], options: ReadOptions
) -> list[pa.ChunkedArray] | None:
    """None if the rows differ in width, a cell does not fit its type, or the quoting is more than Arrow follows."""
    from pyarrow import csv as arrow_csv

    quotes, width = b'"' in text, len(types)
    if separator == " " or (quotes and (text.count(b'"', offset) % 2 or separator.encode() + b' "' in text)):
        return None
    names = [str(place) for place in range(width)]
    arguments = (
        pa.BufferReader(pa.py_buffer(text)[offset:]),
        arrow_csv.ReadOptions(column_names=names, block_size=max(1 << 20, width << 13)),
        arrow_csv.ParseOptions(
            delimiter=separator, quote_char='"' if quotes else False, newlines_in_values=quotes
        ),
        arrow_csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    # Read whole, a file is split on every core. One that may be too long is read until a limit stops it.
    most = most_rows(width, options)
    fits = len(text) // width <= most or 0 < text.count(b"\n") <= most
    batches, count = [], 0
    try:
        for batch in arrow_csv.read_csv(*arguments).to_batches() if fits else arrow_csv.open_csv(*arguments):
            count += len(batch)
            check_shape(count, width, options)
            batches.append(batch)
    except pa.ArrowInvalid:
        return None
    return pa.Table.from_batches(batches).columns if batches else None


def _even_rows(
    text: Iterator[str], above: int, separator: str, width: int, findings: list[Finding]
) -> Iterator[list[str]]:
    """Every row at the header's width. Lone cells that end the file or start with # are remarks."""
    reader = split(chain(text, ["\n", _END]), separator)
    short, remarks, lone = [], [], []
    line = following = above + 1
    for row in reader:
        line, following = following, above + reader.line_num + 1
        if row == [_END]:
            break
        if row and row[-1].rstrip().endswith(_END):
            raise InputError(f'A quote (") in line {line:,} is never closed. Close it or remove it.')
        if len(row) != width:
            if not "".join(row).strip() or is_rule("".join(row)):
                continue
            if row[0].startswith("#") and not row[0][1:2].isalnum():
                remarks.append(line)
                continue
            if len(row) == 1:
                lone.append((line, row))
                continue
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line:,} has {len(row):,} cells, but the table has {counted(width, 'column')}. "
                    f"Put quotes around a value that holds {separator!r}, or set ",
                    Option("separator"),
                    " or ",
                    Option("header_row"),
                    ".",
                )
        if lone:
            short += [number for number, _ in lone]
            yield from (cells + [""] * (width - 1) for _, cells in lone)
            lone = []
        if len(row) < width:
            short.append(line)
        yield row if len(row) == width else (row + [""] * width)[:width]
    if remarks := sorted(remarks + [number for number, _ in lone]):
        findings.append(
            Finding(f"Skipped {counted(len(remarks), 'line')} of remarks, from line {remarks[0]:,}.")
        )
    if short:
        findings.append(
            Finding(
                f"{counted(len(short), 'line')}, from line {short[0]:,}, had fewer cells than the table's "
                f"{width:,} columns. The last cells count as missing.",
                "Check that no cell was left out further left.",
                "warning",
            )
        )


def _note_swallowed_rows(cells: list[pa.ChunkedArray], separator: str, findings: list[Finding]) -> None:
    """Two stray quotes make one cell of all the lines between them, and the file still parses."""
    for column in (each for each in cells if each.type == pa.string()):
        broken = column.filter(pc.match_substring(column, "\n"))
        suspects = broken.filter(
            pc.greater_equal(pc.count_substring(broken, separator), max(len(cells) - 1, 2))
        )
        if len(suspects):
            findings.append(
                Finding(
                    f"The quoted cell {quoted(' '.join(suspects[0].as_py().split()))} spans several lines.",
                    'If those are rows, remove the stray quote (") before it.',
                    "warning",
                )
            )
            return
