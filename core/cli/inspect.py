"""`lazypath inspect`."""

from pathlib import Path

import click

from lazypath.core.data.profile import profile_column
from lazypath.core.data.reading import ReadOptions
from lazypath.core.report.data.profile import profile_dict, profile_text

from .databases import read_data
from .flags import with_flags
from .output import as_json, output_options, write
from .reading import reading_options


@click.command()
@click.argument("data")
@click.option("--spread", is_flag=True, help="Count each attribute's values by class.")
@output_options("text", "json")
@reading_options
def inspect(data: str, spread: bool, form: str, output: Path | None, reading: ReadOptions) -> None:
    """Show how DATA was read: what was guessed, the classes, and each column's type and missing values.

    DATA is a file, or the name of a sample. The other options overrule the guesses, in every command.
    """
    table = read_data(data, **reading.given())
    columns = [profile_column(table, name) for name in table.all_columns]
    write(
        as_json(profile_dict(table, columns))
        if form == "json"
        else profile_text(table, columns, spread, with_flags),
        output,
    )
