"""What a case's table is compared with on the Changes tab: its own later rows, a second file, or another model."""

import re
from dataclasses import replace

from lazypath.core.data.reading import Table, column_names, kind_of
from lazypath.core.data.reading.options import DATE, NUMERIC
from lazypath.core.inspection.diff import read_as

from .case import Case, Source

PERIODS, FILE, MODELS = "periods", "file", "models"
_LAYOUT = ("separator", "decimal", "encoding", "header_row", "sheet")
_TIME_NAMES = re.compile(r"(?i)(.*[\W_])?(year|quarter|month|week|day|date|period|time|timestamp)")


def compared_with(case: Case, table: Table) -> str:
    """The user's choice, or else what the table suggests."""
    if case.against in (PERIODS, FILE, MODELS):
        return case.against
    if case.new_predictions:
        return MODELS
    return FILE if case.second or not time_columns(table) else PERIODS


def time_columns(table: Table) -> list[str]:
    """The columns that could order the rows: dates, and numbers with a name such as "year"."""

    def orders(name: str) -> bool:
        kind = kind_of(table.all_columns[name])
        return kind == DATE or (kind == NUMERIC and bool(_TIME_NAMES.fullmatch(name)))

    return [
        name for name in table.all_columns if name == table.time or (name != table.target and orders(name))
    ]


def other_predictions(table: Table) -> list[str]:
    """The columns that could hold another model's predictions."""
    return [
        name
        for name in table.all_columns
        if name not in (table.target, table.predictions, table.id_column, table.time)
    ]


def newer_source(case: Case, table: Table) -> Source | None:
    """The new side, read as the table was. It is None between periods, and until a file or a column is chosen."""
    source, way = case.source, compared_with(case, table)
    if way == MODELS and case.new_predictions in other_predictions(table):
        return replace(source, options=read_as(table, source.options, case.new_predictions), model=None)
    if way != FILE or case.second is None:
        return None
    file = case.second
    roles = {"id_column": table.id_column, "time": table.time, "predictions": table.options.predictions}
    given = source.options.replace(**roles, **dict.fromkeys(_LAYOUT))
    given = given.for_columns(column_names(file.data, name=file.name))
    return Source(file.name, file.data, options=read_as(table, given), model=source.model)
