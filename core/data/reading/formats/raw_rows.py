"""The bare cells of a small file, for readers whose layout is not a table of cases."""

from typing import Any

from lazypath.core.data.reading.limits import check_shape
from lazypath.core.data.reading.options import ReadOptions

from .delimited import settle_separator, split
from .detection import text_of
from .excel import is_workbook, open_sheet, sheet_cell_text
from .source import load
from .text import lines


def read_grid(source: Any) -> list[list[str]]:
    """A CSV file's or a sheet's cells as trimmed text, in rows of one width. Nothing is typed or named.

    Row n of the file is item n - 1, so blank rows stay; blank columns and blank rows at the end do not.
    """
    given = ReadOptions(max_megabytes=10, max_cells=5_000_000)
    file = load(source, None, None, given)
    if is_workbook(file.data):
        rows = [[sheet_cell_text(cell) for cell in row] for row in open_sheet(file.data, given)[0]]
    else:
        text, separator = settle_separator(text_of(file, given)[0], None)
        rows = list(split(lines(text), separator))
    rows = [[cell.strip() for cell in row] for row in rows]
    while rows and not any(rows[-1]):
        rows.pop()
    used = sorted({place for row in rows for place, cell in enumerate(row) if cell})
    check_shape(len(rows), len(used), given)
    return [[row[place] if place < len(row) else "" for place in used] for row in rows]
