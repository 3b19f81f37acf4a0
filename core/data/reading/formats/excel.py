"""Workbooks, read by calamine: the choice of sheet, and each cell as the text that a CSV would hold."""

import datetime
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from lazypath.core.data.reading.cells import Cells, choose_another, gather, naming_the_sheet, quoted
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.layout.body import tidy
from lazypath.core.data.reading.layout.header import HEAD_ROWS, find_start
from lazypath.core.data.reading.limits import MEGABYTE, check_shape, how_to_raise, limit
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError

from .archives import choose, open_zip
from .isolation import isolated
from .sheet_sizes import sheet_sizes

# A loaded cell takes about this many times its bytes in the unpacked file.
_GROWTH = 3


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_excel(data: bytes, options: ReadOptions, expected: Collection[str] = ()) -> Cells:
    rows, sheet, sheets = open_sheet(data, options)
    with naming_the_sheet(sheet, sheets):
        cells = _table_in(rows, options, expected)
    cells.sheets, cells.settled["sheet"] = sheets, sheet
    if len(sheets) > 1 and options.sheet is None:
        cells.findings.insert(0, Finding(f"Read the sheet {quoted(sheet)}.", choose_another(sheet, sheets)))
    return cells


def _table_in(rows: list[list[Any]], options: ReadOptions, expected: Collection[str]) -> Cells:
    head = [[sheet_cell_text(cell) for cell in row] for row in rows[: HEAD_ROWS + (options.header_row or 0)]]
    start = find_start(head, options, expected)
    findings = list(start.findings)
    width, body = len(rows[0]), rows[start.body :]
    check_shape(len(body), width, options)
    cells = gather(([sheet_cell_text(cell) or None for cell in row] for row in body), width, options)
    names = [""] * width if start.header is None else head[start.header]
    # The sheet's own numbers were written with a point just now, whatever its texts use.
    points = [any(type(row[c]) is float and not row[c].is_integer() for row in body) for c in range(width)]
    settled = {"header_row": 0 if start.header is None else start.header + 1}
    return Cells(tidy(names, cells, findings, options, points), findings, settled)


def open_sheet(data: bytes, options: ReadOptions) -> tuple[list[list[Any]], str, tuple[str, ...]]:
    """The chosen sheet's rows from its row 1, its name, and every sheet's name."""
    sizes, unpacked = {}, len(data)
    if data.startswith(b"PK"):
        sizes = sheet_sizes(data, options)
        with open_zip(data) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
    with isolated(data, limit("max_megabytes", options) * MEGABYTE + _GROWTH * unpacked) as call:
        # All the sheets of an .xls or .ods file are loaded at once.
        with _blaming_the_file("The workbook", options):
            visible = call("sheets")
        if not (sheets := tuple(visible)):
            raise InputError("The workbook has no sheet of cells.")

        def filled(name: str) -> float:
            if name in sizes and sizes[name].is_costly:
                return sizes[name].filled
            with naming_the_sheet(name, sheets), _blaming_the_file("The sheet", options):
                return call("filled", name)

        shown = [name for name in sheets if visible[name]] or sheets
        name = shown[0] if options.sheet is None else choose("sheet", options.sheet, sheets)
        if options.sheet is None and len(shown) > 1:
            cells = {each: filled(each) for each in shown}
            name = next(each for each in shown if cells[each] >= max(cells.values()) / 3)  # not dwarfed
        with naming_the_sheet(name, sheets), _blaming_the_file("The sheet", options):
            if name in sizes:
                sizes[name].check(options)
            height, width = call("load", name)
            if not height:
                raise InputError("The sheet is empty.")
            check_shape(max(height - HEAD_ROWS, 0), width, options)
            return call("rows"), name, sheets


@contextmanager
def _blaming_the_file(subject: str, options: ReadOptions) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (MemoryError, ChildProcessError):  # Rust aborts when it is refused memory
        raise InputError(
            f"{subject} needs more memory than the limit of {limit('max_megabytes', options):,} MB. If it has "
            "stray cells far from the table, delete them, or save the table as CSV. ",
            how_to_raise("max_megabytes", options),
        ) from None
    except ValueError as fault:
        raise InputError(
            f"The file cannot be read as a workbook ({fault}). If it has a password, remove that; "
            "otherwise save it again as .xlsx or CSV."
        ) from None


def sheet_cell_text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if type(cell) is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else repr(cell)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        return f"{cell.days} days {cell - datetime.timedelta(cell.days)}"  # never taken for a time of day
    return str(cell)
