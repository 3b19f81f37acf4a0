"""A second file, of rows to explain, read to match a table."""

from typing import Any

import pandas as pd

from lazypath.core.errors import InputError

from .cells import Cells, Column, naming_the_sheet, quoted_list
from .changed_columns import CHANGED, changed_columns, later_dates
from .findings import Finding, by_importance
from .formats.detection import read_cells
from .formats.source import load
from .options import ReadOptions
from .raw import Origin, RawColumns
from .roles.amounts import as_numbers
from .roles.classes import cut_edges, shape_classes
from .same_meaning import read_like
from .spellings import find
from .table import Table
from .types.column_text import Style
from .types.frame import guess_style

# These describe the data or the user's machine. A separator or a sheet belongs to one file only.
_INHERITED = (
    "gap_markers",
    "merge_spellings",
    "day_first",
    "latest_year",
    "max_megabytes",
    "max_rows",
    "max_columns",
    "max_cells",
)


def read_instances(
    data: Any, table: Table, *, name: str | None = None, names: bytes | None = None, **options: Any
) -> pd.DataFrame:
    """Read a second file of rows to explain, so that each value means what it meant in the table.

    Parameters
    ----------
    data : path, bytes, open file, str or DataFrame
        The file, as for `read_table`. Its columns are matched with the table's by name.
    table : Table
        The table that the model learned from.
    name : str, optional
        The name of the file, where `data` has none.
    names : bytes, optional
        The contents of the .names file of a C4.5 pair.
    **options
        Those options of `read_table` that say how to read a file, such as `separator`. An attribute that is named
        in `ignore` counts as missing in every row.

    Returns
    -------
    DataFrame
        Every attribute of `table`, and its ID and class where the file has them. An attribute that the
        file lacks is missing in every row. `.attrs["notes"]` reports that, and every guess.

    Raises
    ------
    InputError
        If a value does not fit its column. The message names both.

    Examples
    --------
    >>> from lazypath import read_table
    >>> from lazypath.core.data.reading import read_instances
    >>> table = read_table("town,dose,outcome\\nYork,0.5,low\\nBath,2.5,high\\n")
    >>> read_instances("DOSE;TOWN\\n1,25;york\\n", table)
       town  dose
    0  York  1.25
    """
    known = list(table.all_columns.columns)
    cells, style, raw = _read(data, table, name, names, options)
    with naming_the_sheet(cells.settled.get("sheet", ""), cells.sheets):
        matched = _match(cells, table)
    ignored = [find(name, known) for name in style.options.ignore]
    matched = {name: column for name, column in matched.items() if name not in ignored}
    rows = len(cells.columns[0].cells)
    read = {}
    for column in known:
        if column in matched and (column in table.frame or column == table.id_column):
            read[column] = read_like(matched[column], column, table, style)
        elif column in table.frame and column != table.target:
            read[column] = table.frame[column].iloc[:0].reindex(range(rows))
    if table.target in read and table.amount:
        read[table.target] = as_numbers(read[table.target], table.unit)
    elif table.target in read:
        edges = cut_edges(table.all_columns[table.target], table.options)
        read[table.target] = shape_classes(read[table.target], edges, table.options, strict=False)
    found = {name: column for name, column in read.items() if name in matched}
    used = {column.name for column in matched.values()}
    cells.findings += later_dates(found, table)
    frame = pd.DataFrame(read)
    frame.attrs = {
        **table.frame.attrs,
        "notes": [finding.message for finding in by_importance(cells.findings)],
        CHANGED: list(
            changed_columns(found, table, ignored, [each for each in cells.columns if each.name not in used])
        ),
    }
    if table.model is not None:
        Origin.attach(frame, raw, {name: column.name for name, column in matched.items()})
    return frame


def read_raw_columns(data: Any, table: Table, *, name: str | None = None, **options: Any) -> RawColumns:
    """The same rows as `read_instances`, with all of the file's columns, and without our corrections."""
    return _read(data, table, name, None, options)[2]


def _read(
    data: Any, table: Table, name: str | None, names: bytes | None, options: dict[str, Any]
) -> tuple[Cells, Style, RawColumns]:
    inherited = {key: getattr(table.options, key) for key in _INHERITED}
    given = ReadOptions(**inherited).replace(**options)
    file, expected = load(data, name, names, given), list(table.all_columns.columns)
    cells = read_cells(file, given, expected)
    style = guess_style(cells, given)
    if (
        not style.mark_is_sure
        and table.options.decimal
        and cells.settled.get("separator") == table.options.separator
    ):
        style.mark = table.options.decimal  # a few rows may not show what the table's many did
    return cells, style, RawColumns.of(file, cells, given, style.mark, expected)


def _match(cells: Cells, table: Table) -> dict[str, Column]:
    """The file's columns by the table's names."""
    known = list(table.all_columns.columns)
    if cells.settled.get("header_row") == 0 == table.options.header_row:
        # Neither file has names, so places must do.
        for order in (known, [name for name in known if name != table.target]):
            if len(order) == len(cells.columns):
                return dict(zip(order, cells.columns, strict=True))
        raise InputError(
            f"The file has {len(cells.columns):,} unnamed columns, and the table {len(known):,}."
        )
    own = {column.name: column for column in cells.columns}
    free = [name for name in own if name not in known]
    found = {name: name if name in own else find(name, free) for name in known}
    matched = {name: own[spelling] for name, spelling in found.items() if spelling}
    attributes = [name for name in table.frame if name != table.target]
    missing = [name for name in attributes if name not in matched]
    if len(missing) == len(attributes):
        raise InputError(
            f"The file has none of the table's attributes. Its header must name them: {quoted_list(attributes)}. "
            f"It has {quoted_list(own)}."
        )
    if missing:
        cells.findings.append(
            Finding(
                f"The file has no column {quoted_list(missing)}, so those values count as missing.",
                level="warning",
            )
        )
    if extra := [name for name in own if name not in (*found.values(), table.options.count_column)]:
        cells.findings.append(Finding(f"Not used, since the table has no such column: {quoted_list(extra)}."))
    return matched
