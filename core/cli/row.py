"""The flags that choose the row to explain."""

import functools
from collections.abc import Callable
from typing import Any

import click
import pandas as pd

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.inspection.typed import standard_text
from lazypath.core.workspace import Instance
from lazypath.core.workspace.rows import edited_row, row_at, row_with_id


def row_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --row, --id and --set, and pass on `instance_in`, which finds that row in a table."""

    @click.option("--row", type=int, metavar="N", help="Row N (from 1), left out of training.")
    @click.option("--id", "key", metavar="ID", help="The row with this ID. Every row with it is left out.")
    @click.option(
        "--set",
        "values",
        metavar="NAME=VALUE",
        multiple=True,
        help="A new row's value, or an edit to a row. Repeatable.",
    )
    @functools.wraps(command)
    def with_row(*args: Any, row: int | None, key: str | None, values: tuple[str, ...], **flags: Any) -> Any:
        return command(*args, instance_in=functools.partial(_instance, row, key, values), **flags)

    return with_row


def _instance(
    row: int | None,
    key: str | None,
    values: tuple[str, ...],
    table: Table,
    otherwise: Instance | None = None,
    second: pd.DataFrame | None = None,
    in_second: bool = False,
) -> Instance:
    """An ID is also looked for in the `second` file. With `in_second`, that is where the row is."""
    ways = (row is not None) + (key is not None)
    if otherwise and not ways and not values:
        return otherwise
    if ways > 1 or not (ways or values):
        raise InputError("Choose the row in one way: --row N, --id ID, or --set NAME=VALUE for each value.")
    named = (assignment(text, table, "--set takes NAME=VALUE") for text in values)
    typed = {name: standard_text(table, name, text) for name, text in named}
    if row is not None:
        chosen = Instance(row - 1, second=True) if in_second else row_at(table, row - 1)
    elif key is not None:
        chosen = row_with_id(table, key, second, in_second)
    else:
        return Instance(values=typed)
    return edited_row(chosen, typed, table, second) if typed else chosen


def assignment(text: str, table: Table, usage: str) -> tuple[str, str]:
    """Names and values may both hold an =, so the table's own names decide where to part them."""
    if "=" not in text:
        raise InputError(f"{usage}, not '{text}'.")
    fitting = [str(name) for name in table.X.columns if text.startswith(f"{name}=")]
    name = max(fitting, key=len, default=text.partition("=")[0])
    return name, text[len(name) + 1 :]
