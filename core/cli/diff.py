"""`lazypath diff`."""

from collections.abc import Callable
from pathlib import Path

import click

from lazypath.core.analysis import Analysis
from lazypath.core.data.reading import ReadOptions, Table, column_names
from lazypath.core.database import is_database
from lazypath.core.errors import InputError, no_such_row
from lazypath.core.explainer import NamedModel
from lazypath.core.inspection.diff import Diff, read_as
from lazypath.core.report.diff.files import diff_to_dict, diff_workbook
from lazypath.core.report.diff.pages import diff_html, diff_text

from .databases import database_flags, keep_flags
from .method import MethodFlags, method_options
from .model import model_option, new_model_option
from .output import as_json, dialect_option, output_options, progress, write
from .reading import is_sample, open_table, reading_options

_FORMATS: dict[str, Callable[[Diff], str | bytes]] = {
    "text": diff_text,
    "json": lambda found: as_json(diff_to_dict(found)),
    "html": diff_html,
    "xlsx": diff_workbook,
}


@click.command()
@click.argument("data")
@click.argument("new", required=False)
@click.option("--at", metavar="TIME", help="With --time, where the new period begins. Unset, in the middle.")
@click.option("--new-predictions", metavar="COLUMN", help="The new model's labels or scores.")
@new_model_option
@click.option("--new-sheet", metavar="NAME", help="The sheet of NEW, if it is a workbook.")
@click.option("--new-table", metavar="NAME", help="The new table, in the database NEW or else DATA.")
@click.option("--label", metavar="CLASS", help="The class whose rate or score is compared.")
@click.option(
    "--row", type=int, metavar="N", help="Also give both answers for row N (from 1) of the new table."
)
@click.option("--id", "key", metavar="ID", help="The same, for the row with this ID.")
@click.option(
    "--list-rows", is_flag=True, help="Also name typical rows, and categories of fewer than five rows."
)
@dialect_option
@method_options
@model_option
@output_options(*_FORMATS)
@reading_options
def diff(
    data: str,
    new: str | None,
    at: str | None,
    new_predictions: str | None,
    new_model: NamedModel | None,
    new_sheet: str | None,
    new_table: str | None,
    label: str | None,
    row: int | None,
    key: str | None,
    list_rows: bool,
    dialect: str | None,
    method: MethodFlags,
    model: NamedModel | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Show what changed between two periods, or between two models on the same rows.

    \b
    lazypath diff OLD NEW
    lazypath diff DATA --time COLUMN --at 2026-07-01
    lazypath diff DATA --model OLD --new-model NEW
    lazypath diff DATA --predictions A --new-predictions B
    """
    if new_model and new_predictions:
        raise InputError("The new side is either --new-model or --new-predictions, and not both.")
    if new_sheet and not new:
        raise InputError("--new-sheet is for a second file. Name the file again, even if it is the same.")
    new = new or (data if new_table else None)
    # The new model's predictions must be neither an attribute nor the guessed outcome.
    beside = (
        [new_predictions] if new_predictions and not new and new_predictions != reading.predictions else []
    )
    table = open_table(data, reading.replace(ignore=[*reading.ignore, *beside]), model)
    old, newer = Analysis(table, method=method.setup(data, table)), None
    if new or new_model or new_predictions:
        options = read_as(table, reading.replace(sheet=new_sheet or reading.sheet), new_predictions)
        if new_model:
            options = options.replace(predictions=None)
        if new_table:
            keep_flags({**database_flags(), "table": new_table})
        other = _new_table(new or data, options, new_model or (None if new_predictions else model))
        newer = Analysis(other, method=None if other.explains_model else method.setup(data, other))
    position = _position(row, key, (newer or old).table)
    named = list_rows or (is_sample(data) and is_sample(new or data))
    with progress("Looking for changes") as report:
        found = old.diff(
            newer, at=at, label=label, row=position, dialect=dialect, list_rows=named, progress=report
        )
    write(_FORMATS[form](found), output)


def _new_table(data: str, options: ReadOptions, model: NamedModel | None) -> Table:
    try:
        if options.ignore and not (is_sample(data) or is_database(data) or database_flags()):
            # A column may be ignored because the new file no longer has it.
            columns = {name.casefold() for name in column_names(data, **options.for_columns(()).given())}
            options = options.replace(ignore=[name for name in options.ignore if name.casefold() in columns])
        return open_table(data, options, model)
    except InputError as fault:
        raise InputError("The new side cannot be read. ", fault) from fault


def _position(row: int | None, key: str | None, table: Table) -> int | None:
    if row is not None and key is not None:
        raise InputError("Choose the row with either --row or --id.")
    if table.population and (row is not None or key is not None):
        raise InputError(
            "Only a sample of this table is compared, so one row cannot be chosen. Use `lazypath explain`."
        )
    if key is not None:
        rows = table.rows_with_id(key)
        if len(rows) > 1:
            raise InputError(
                f"{len(rows):,} rows have the ID '{key}'. Choose one with --row, such as {rows[-1] + 1}."
            )
        return rows[0]
    if row is not None and not 1 <= row <= len(table.frame):
        raise no_such_row(row, len(table.frame))
    return None if row is None else row - 1
