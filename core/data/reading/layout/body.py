"""The rows under a header, without what is not data: blanks, rules, repeated headers, totals, footnotes."""

import re
from collections.abc import Callable
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Column, counted, flags, quoted_list
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.data.reading.spellings import composed
from lazypath.core.data.reading.types.numbers import looks_like_number

from .extra_rows import is_total_label, skip_extra_rows

_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|average|mean|合计|总计|合計|итого)\s*:?", re.IGNORECASE
)
_FOOTNOTE = re.compile(r"[#*©]|```|\(\d+ rows|[^\d:]+:(\s|$)|(\S+\s+){3}")
_TAIL = 20


def tidy(
    names: list[str],
    cells: list[pa.ChunkedArray],
    findings: list[Finding],
    options: ReadOptions,
    points: list[bool] | None = None,
) -> list[Column]:
    """Name the columns, and drop those that have neither a name nor a value."""
    headers = [name.replace("\ufeff", "") for name in names]
    names = [" ".join(composed(header).split()) for header in headers]
    columns = [
        Column(name, each, point=point, header=header if name else "")
        for name, header, each, point in zip(
            names, headers, cells, points or [False] * len(names), strict=True
        )
        if name or not pc.all(_is_blank(each), min_count=0).as_py()
    ]
    if not columns:
        return columns
    keep = np.ones(len(columns[0].cells), bool)
    keep[_rows_where(columns, lambda _, each: _is_blank(each))] = False
    # A rule across the table would have kept every column text.
    if all(column.cells.type == pa.string() for column in columns):
        keep[_rows_where(columns, _is_rule, _rows_where(columns[:1], _starts_as_rule))] = False
    if any(names) and len(repeats := _rows_where(columns, _is_name)) and len(columns) > 1:
        repeats = repeats[keep[repeats]]
        keep[repeats] = False
        if len(repeats):
            findings.append(Finding(f"Skipped {counted(len(repeats), 'row')} repeating the header."))
    if ending := _ending(columns, np.flatnonzero(keep)):
        keep[list(ending)] = False
        findings.append(
            Finding(f"Skipped the totals or notes under the table: {quoted_list(reversed(ending.values()))}.")
        )
    if len(columns) > 1:
        findings += skip_extra_rows(columns, keep, options.skip_extra_rows)
    if not keep.all():
        for column in columns:
            skipped, column.cells = pc.filter(column.cells, ~keep), pc.filter(column.cells, keep)
            column.totals = _total_labels(skipped, column)
    return columns


def _total_labels(skipped: pa.ChunkedArray, column: Column) -> tuple[str, ...]:
    if skipped.type != pa.string():
        return ()
    cells = pc.unique(skipped).drop_null()
    labels = [
        cell
        for cell, is_label in zip(cells.to_pylist(), is_total_label(cells), strict=True)
        if (is_label or _TOTAL.fullmatch(cell.strip())) and cell.strip() != column.name
    ]
    if not labels:
        return ()
    kept = flags(pc.is_in(pa.array(labels), column.cells))
    return tuple(cell for cell, is_kept in zip(labels, kept, strict=True) if not is_kept)


def _is_blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.type != pa.string():
        return cells.is_null()
    return pc.or_(pc.utf8_is_space(cells), pc.equal(pc.binary_length(cells), 0)).fill_null(True)


def _is_rule(_: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, r"^([-=_*~:+ ]*[-=_*~]{3}[-=_*~:+ ]*|-+| *)$").fill_null(True)


def _starts_as_rule(_: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Many times quicker than the pattern."""
    return reduce(pc.or_, (pc.starts_with(cells, start) for start in ("--", "==", " --", ":-")))


def _is_name(name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not name:
        return _is_blank(cells)
    return pc.is_in(cells, pa.array([name, f" {name}", f"{name} ", f"\ufeff{name}"]))


def _rows_where(
    columns: list[Column],
    test: Callable[[str, pa.ChunkedArray], pa.ChunkedArray],
    rows: np.ndarray | None = None,
) -> np.ndarray:
    """The rows in which every cell passes. Each column is asked only about the rows still in question."""
    if rows is None:
        # A column that is still text goes first, so that few numbers have to be spelled out again.
        columns = sorted(columns, key=lambda column: column.cells.type != pa.string())
        rows, columns = (
            np.flatnonzero(flags(test(columns[0].name, columns[0].cells.cast(pa.string())))),
            columns[1:],
        )
    for column in columns:
        if not len(rows):
            break
        rows = rows[flags(test(column.name, pc.take(column.cells, rows).cast(pa.string())))]
    return rows


def _ending(columns: list[Column], rows: np.ndarray) -> dict[int, str]:
    """The totals and footnotes at the bottom, each with its first words."""
    last = rows[-_TAIL - 10 :]
    if len(last) < 3 or len(columns) < 2:
        return {}
    first = int(last[0])
    tail = [pc.take(column.cells[first:], last - first).cast(pa.string()).to_pylist() for column in columns]
    grid = [[(cell or "").strip() for cell in row] for row in zip(*tail, strict=True)]
    ending: dict[int, str] = {}
    while len(grid) > 2 and len(ending) < _TAIL:
        row = grid.pop()
        filled = [cell for cell in row if cell]
        alone = len(filled) == 1 and row[0] and _FOOTNOTE.match(row[0])
        # Under a column of sentences, one more sentence is a row that awaits its class.
        footnote = alone and not all(_FOOTNOTE.match(other[0]) for other in grid[:2])
        if not (footnote or _is_total(row, filled, grid)):
            break
        ending[int(last[len(grid)])] = filled[0]
    return ending


def _is_total(row: list[str], filled: list[str], above: list[list[str]]) -> bool:
    if not _TOTAL.fullmatch(filled[0]) or not all(map(looks_like_number, filled[1:])):
        return False
    place = row.index(filled[0])
    if any(other[place] == filled[0] for other in above):
        return False
    # "average" is also a grade, so it must stand out: in a column of numbers, or with cells left blank.
    graded = filled[0].lower() in ("average", "mean")
    return not graded or len(filled) < len(row) or looks_like_number(above[-1][place])
