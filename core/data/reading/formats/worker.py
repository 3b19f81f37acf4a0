"""The calls into calamine and ReadStat. `isolation.py` runs this file as a program of its own.

It imports nothing from Lazypath, so that it starts in a few hundredths of a second.
"""

import io
import os
import pickle
import sys
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

_TOP_ROWS = 50


class Worker:
    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def book(self) -> Any:
        from python_calamine import CalamineWorkbook

        return CalamineWorkbook.from_filelike(io.BytesIO(self.data))

    def sheets(self) -> dict[str, bool]:
        """Each worksheet's name, and whether it is visible."""
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        return {
            each.name: each.visible == SheetVisibleEnum.Visible
            for each in self.book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }

    def filled(self, name: str) -> float:
        """About how many cells stand in the sheet's full rows. A cover sheet has few."""
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
        top = islice(sheet.iter_rows(), sheet.start[0], sheet.start[0] + _TOP_ROWS) if sheet.start else []
        counts = [len(row) - row.count("") for row in top]
        rows = sum(count >= max(2, max(counts) / 2) for count in counts)
        return rows * max(counts, default=0) * max(sheet.height / _TOP_ROWS, 1)

    def load(self, name: str) -> tuple[int, int]:
        """Load the sheet for `rows`, and give its last row's number and its width."""
        from python_calamine import MergedCellsNotSupported

        try:
            self.sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
            self.merged = self.sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # in an .ods file
            self.sheet, self.merged = self.book.get_sheet_by_name(name, load_merged_cells=False), []
        return (self.sheet.end[0] + 1, self.sheet.width) if self.sheet.start else (0, 0)

    def rows(self) -> list[list[Any]]:
        """The loaded sheet from its row 1."""
        (top, left), width = self.sheet.start, self.sheet.width
        rows: list[list[Any]] = [[""] * width] * top + self.sheet.to_python()
        # A cell merged down a column shows its value in each of those rows, but stores it once.
        for (first, column), (last, end) in self.merged:
            if column == end and first >= top and 0 <= column - left < width:
                for row in rows[first + 1 : last + 1]:
                    row[column - left] = rows[first][column - left]
        del self.sheet
        return rows

    def readstat(self, function: str, settings: dict[str, Any]) -> tuple[Any, Any]:
        import pyreadstat

        return getattr(pyreadstat, function)(io.BytesIO(self.data), **settings)


def _reply(value: Any) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve() -> None:
    _reply(os.getpid())
    worker = Worker(pickle.load(sys.stdin.buffer))
    while True:
        method, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = getattr(worker, method)(*arguments)
        except MemoryError:
            result = MemoryError()
        except BaseException as fault:  # a panic in calamine's Rust is no Exception
            result = MemoryError() if "Cell limit exceeded" in str(fault) else ValueError(str(fault))
        _reply(result)


if __name__ == "__main__":
    with suppress(EOFError):  # whoever asked has ended
        _serve()
