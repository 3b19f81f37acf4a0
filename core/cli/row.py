"""The flags that choose the row to explain."""

import functools
from collections.abc import Callable
from typing import Any

import click

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.inspection.typed import standard_text
from lazypath.core.workspace import Instance


def row_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --row, --id and --set, and pass on `instance_in`, which finds that row in a table."""

    @click.option("--row", type=int, metavar="N", help="Row N (from 1), left out of training.")
    @click.option("--id", "key", metavar="ID", help="The row with this ID. Every row with it is left out.")
    @click.option(
        "--set", "values", metavar="NAME=VALUE", multiple=True, help="A new row's value. Repeatable."
    )
    @functools.wraps(command)
    def with_row(*args: Any, row: int | None, key: str | None, values: tuple[str, ...], **flags: Any) -> Any:
        return command(*args, instance_in=functools.partial(_instance, row, key, values), **flags)

    return with_row


def _instance(
    row: int | None, key: str | None, values: tuple[str, ...], table: Table, otherwise: Instance | None = None
) -> Instance:
    ways = (row is not None) + (key is not None) + bool(values)
    if otherwise and not ways:
        return otherwise
    if ways != 1:
        raise InputError("Choose the row in one way: --row N, --id ID, or --set NAME=VALUE for each value.")
    if row is not None:
        return Instance(row - 1)
    if key is not None:
        return Instance(table.rows_with_id(key)[0])
    return Instance(values=dict(_assignment(text, table) for text in values))


def _assignment(text: str, table: Table) -> tuple[str, str]:
    """Names and values may both hold an =, so the table's own names decide where to part them."""
    if "=" not in text:
        raise InputError(f"--set takes NAME=VALUE, not '{text}'.")
    fitting = [str(name) for name in table.X.columns if text.startswith(f"{name}=")]
    name = max(fitting, key=len, default=text.partition("=")[0])
    return name, standard_text(table, name, text[len(name) + 1 :])
