"""The flags that say where a table lives, if it is not to be loaded."""

from pathlib import Path
from typing import Any

import click

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.database import Database, is_database, open_database
from lazypath.core.database.connection import SAMPLE_ROWS
from lazypath.core.errors import InputError
from lazypath.core.samples import find_table

_KEY = "lazypath.database"
_LIMITS = ("max_megabytes", "max_rows", "max_cells")
# These state rates of the sample itself, which extra rows of a rare class would bias.
_AT_RANDOM = ("clean", "diff", "evaluate", "inspect")


def _keep(context: click.Context, flag: click.Parameter, value: Any) -> None:
    if value not in (None, False):
        context.meta.setdefault(_KEY, {})[flag.name] = value


_KEPT: dict[str, Any] = {"expose_value": False, "callback": _keep}
DATABASE_FLAGS = [
    click.option(
        "--table", metavar="NAME", help="The table of a DuckDB or SQLite file, or of a URL.", **_KEPT
    ),
    click.option("--in-place", is_flag=True, help="Query a Parquet or CSV file without loading it.", **_KEPT),
    click.option(
        "--sample-rows",
        type=int,
        metavar="N",
        help=f"The size of a database's sample ({SAMPLE_ROWS:,}).",
        **_KEPT,
    ),
]


def database_flags() -> dict[str, Any]:
    """Those that were given to the running command, as arguments of `open_database`."""
    return dict(click.get_current_context().meta.get(_KEY, {}))


def keep_flags(flags: dict[str, Any]) -> None:
    """For a command with two tables, where a flag is meant for only one of them."""
    click.get_current_context().meta[_KEY] = flags


def can_query(data: str) -> bool:
    """Whether --in-place takes this file."""
    return bool({".csv", ".tsv", ".parquet", ".pq"} & set(map(str.lower, Path(data).suffixes)))


def database_at(data: str, reading: ReadOptions, **flags: Any) -> Database | None:
    """None for a file that is to be loaded. `flags` take the place of the command's own."""
    given = {name: value for name, value in (database_flags() | flags).items() if value}
    return open_database(data, reading=reading, **given) if given or is_database(data) else None


def read_data(data: str, *, keep_rare: bool = True, **options: Any) -> Table:
    """A sample's name, a file or a database, with the options of `read_table`."""
    if database := database_at(data, ReadOptions().replace(**options)):
        at_random = click.get_current_context().command.name in _AT_RANDOM
        return database.read(keep_rare=keep_rare and not at_random, **options)
    try:
        return find_table(data, **options)
    except InputError as fault:
        raise with_way_out(fault, data) from None


def with_way_out(fault: InputError, data: str) -> InputError:
    """A file that is too large to load can still be queried."""
    too_large = fault.option in _LIMITS or "LAZYPATH_MAX_" in str(fault)
    if too_large and can_query(data):
        return InputError(fault, " Or add --in-place, which queries the file without loading it.")
    return fault
