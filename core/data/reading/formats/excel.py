"""Workbooks, read by calamine: the choice of sheet, and each cell as the text that a CSV would hold."""

import datetime
import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lazypath.core.data.reading.cells import Cells, gather, quoted, quoted_list
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.layout.body import tidy
from lazypath.core.data.reading.layout.header import HEAD_ROWS, find_start
from lazypath.core.data.reading.limits import check_shape
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError, Message, Option

from .archives import choose
from .sheet_sizes import sheet_sizes


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_excel(data: bytes, options: ReadOptions, expected: Collection[str] = ()) -> Cells:
    rows, sheet, sheets = open_sheet(data, options)
    head = [[sheet_cell_text(cell) for cell in row] for row in rows[: HEAD_ROWS + (options.header_row or 0)]]
    start = find_start(head, options, expected)
    findings = list(start.findings)
    if len(sheets) > 1 and options.sheet is None:
        others = quoted_list(name for name in sheets if name != sheet)
        advice = Message(f"Choose another ({others}) with ", Option("sheet"), ".")
        findings.insert(0, Finding(f"Read the sheet {quoted(sheet)}.", advice))
    width, body = len(rows[0]), rows[start.body :]
    check_shape(len(body), width, options)
    cells = gather(([sheet_cell_text(cell) or None for cell in row] for row in body), width, options)
    names = [""] * width if start.header is None else head[start.header]
    # The sheet's own numbers were written with a point just now, whatever its texts use.
    points = [any(type(row[c]) is float and not row[c].is_integer() for row in body) for c in range(width)]
    settled = {"sheet": sheet, "header_row": 0 if start.header is None else start.header + 1}
    return Cells(tidy(names, cells, findings, options, points), findings, settled, sheets)


def open_sheet(data: bytes, options: ReadOptions) -> tuple[list[list[Any]], str, tuple[str, ...]]:
    """The chosen sheet's rows from its row 1, its name, and every sheet's name."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sizes = sheet_sizes(data, options) if data.startswith(b"PK") else {}
    with _blaming_the_file(), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(each.name for each in about)
        shown = [each.name for each in about if each.visible == SheetVisibleEnum.Visible] or sheets
        name = shown[0] if options.sheet is None else choose("sheet", options.sheet, sheets)
        if options.sheet is None and len(shown) > 1:
            costly = {each: size.filled for each, size in sizes.items() if size.is_costly}
            filled = {
                each: costly[each] if each in costly else _filled(book.get_sheet_by_name(each))
                for each in shown
            }
            name = next(each for each in shown if filled[each] >= max(filled.values()) / 3)  # not dwarfed
        if name in sizes:
            sizes[name].check(name, options)
        sheet = book.get_sheet_by_name(name)
        if sheet.start is None:
            others = Message(" Choose another with ", Option("sheet"), ".") if len(sheets) > 1 else ""
            raise InputError(f"The sheet {quoted(sheet.name)} is empty.", others)
        check_shape(max(sheet.height - HEAD_ROWS, 0), sheet.width, options)
        top, left = sheet.start
        rows: list[list[Any]] = [[""] * sheet.width] * top + sheet.to_python()
        # A cell merged down a column shows its value in each of those rows, but stores it once.
        for (first, column), (last, end) in sheet.merged_cell_ranges or ():
            if column == end and first >= top and 0 <= column - left < sheet.width:
                for row in rows[first + 1 : last + 1]:
                    row[column - left] = rows[first][column - left]
        return rows, sheet.name, sheets


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as fault:  # a panic in calamine's Rust is no Exception
        raise InputError(
            f"The file cannot be read as a workbook ({fault}). If it has a password, remove that; "
            "otherwise save it again as .xlsx or CSV."
        ) from None


def _filled(sheet: Any) -> float:
    """About how many cells stand in the sheet's full rows. A cover sheet has few."""
    top = list(islice(sheet.iter_rows(), 50 + sheet.start[0])) if sheet.start else []
    counts = [len(row) - row.count("") for row in top[-50:]]
    rows = sum(count >= max(2, max(counts) / 2) for count in counts)
    return rows * max(counts, default=0) * max(sheet.height / 50, 1)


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
