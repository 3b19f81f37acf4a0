"""The flags that say how to read a file, shared by every command that takes DATA."""

import functools
import warnings
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click
import pandas as pd

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.options import by_column
from lazypath.core.data.reading.roles.classes import parse_cut
from lazypath.core.report.common.escape import terminal
from lazypath.core.samples import sample_named

from .databases import DATABASE_FLAGS, read_data
from .flags import with_flags

if TYPE_CHECKING:
    from lazypath.core.explainer import NamedModel

_DEFAULTS = ReadOptions()
_FEW_NOTES = 3


def assignments(_: click.Context, flag: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """NAME=VALUE pairs. The last = splits them, since names such as <=50K hold one."""
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"'{value}' is not of the form {flag.metavar}.")
    return {name: value for name, _, value in (each.rpartition("=") for each in values)}


def _limit(name: str, what: str) -> Callable[..., Any]:
    default = getattr(_DEFAULTS, f"max_{name}")
    return click.option(f"--max-{name}", type=int, metavar="N", help=f"Limit on {what} ({default:,}).")


_FLAGS = [
    click.option("--target", metavar="COLUMN", help="The column to predict."),
    *DATABASE_FLAGS,
    click.option("--id-column", metavar="COLUMN", help="The column that identifies a row; '' for none."),
    click.option("--count-column", metavar="COLUMN", help="How many cases each row stands for; '' for none."),
    click.option(
        "--time",
        metavar="COLUMN",
        help="The column that orders the rows. Held-out rows are then later than the training rows.",
    ),
    click.option(
        "--predictions", metavar="COLUMN", help="A model's labels or scores, to explain; '' for none."
    ),
    click.option("--threshold", type=float, metavar="X", help="A score of at least this gives --pos-label."),
    click.option(
        "--top", metavar="SHARE", help="Choose the threshold that flags this share of rows, such as 5%."
    ),
    click.option("--pos-label", metavar="CLASS", help="The class of interest, which a threshold belongs to."),
    click.option(
        "--classes",
        metavar="A,B",
        help="Names for a model's classes 0, 1 and so on, with commas between them.",
    ),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out. Repeatable."),
    click.option("--keep", metavar="COLUMN", multiple=True, help="Use a column that would be set aside."),
    click.option("--separator", metavar="MARK", help="A character, or comma, semicolon, tab, pipe, space."),
    click.option("--decimal", metavar="MARK", help="The decimal mark: . or ,"),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as utf-8, cp1252 or gbk."),
    click.option("--header-row", type=int, metavar="N", help="The row of column names, from 1; 0 for none."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number from 1."),
    click.option(
        "--skip-extra-rows/--keep-extra-rows",
        default=None,
        help="Skip or keep subtotals and further header rows. By default, the clear ones are skipped.",
    ),
    click.option(
        "--types",
        metavar="COLUMN=TYPE",
        multiple=True,
        callback=assignments,
        help="A column's type: numeric, nominal, date, time or duration. Repeatable.",
    ),
    click.option(
        "--gap-markers", metavar="TEXT", multiple=True, help="Text that means a missing value. Repeatable."
    ),
    click.option(
        "--missing-codes",
        metavar="COLUMN=CODE",
        multiple=True,
        callback=lambda _context, _flag, values: by_column(values),
        help="A code for a missing value in one column, such as age=-999; age= for none. Repeatable.",
    ),
    click.option("--latest-year", type=int, metavar="YEAR", help="The latest year that two digits can mean."),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024."),
    click.option(
        "--merge-spellings/--no-merge-spellings",
        default=None,
        help="Count values that differ only in case or spacing as one (the default).",
    ),
    click.option(
        "--amount", is_flag=True, help="Predict the target's number, such as a price, and not a class."
    ),
    click.option(
        "--cut-target",
        metavar="N|EDGES",
        type=parse_cut,
        help="Cut a numeric target into N equally full classes, or at edges such as 10,20 or 50.0",
    ),
    click.option(
        "--merge-classes",
        metavar="OLD=NEW",
        multiple=True,
        callback=assignments,
        help="Rename a class; classes with one name merge. Repeatable.",
    ),
    click.option("--drop-classes", metavar="CLASS", multiple=True, help="Leave these rows without a class."),
    _limit("megabytes", "the file's size, also after unpacking"),
    _limit("rows", "rows"),
    _limit("columns", "columns"),
    _limit("cells", "cells"),
    _limit("classes", "classes"),
]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add a flag for each reading option, and pass them on as one argument, `reading`."""

    @functools.wraps(command)
    def with_reading(*args: Any, **flags: Any) -> Any:
        given = {field.name: flags.pop(field.name) for field in fields(ReadOptions)}
        reading = ReadOptions(**{name: value for name, value in given.items() if value != ()})
        return command(*args, reading=reading, **flags)

    for flag in reversed(_FLAGS):
        with_reading = flag(with_reading)
    return with_reading


def is_sample(name: str) -> bool:
    return sample_named(name) is not None


def open_table(
    data: str, reading: ReadOptions, model: "NamedModel | None" = None, *, keep_rare: bool = True
) -> Table:
    """Read DATA, for a `model` if there is one, and tell on standard error what was guessed."""
    if model is None:
        table = read_data(data, keep_rare=keep_rare, **reading.given())
    else:
        from lazypath.core.explainer import read_for_model

        table = read_for_model(
            functools.partial(read_data, data, keep_rare=False), model.model, **reading.given()
        )
    print_notes(table)
    return table


def print_notes(table: Table) -> None:
    """Many guesses become one paragraph, without their advice, so as not to bury the answer."""
    guesses = [finding for finding in table.findings if finding.level != "warning"]
    warnings.filterwarnings("ignore", ".*without (a class|an amount)")  # a note has said so
    if len(guesses) > _FEW_NOTES:
        evidence = " ".join(finding.evidence for finding in guesses)
        print_message("Note", f"{evidence} `lazypath inspect` says how to change each guess.")
    else:
        for finding in guesses:
            print_message("Note", finding.message)
    for warning in (*(finding.message for finding in table.warnings), *table.leaks.values()):
        print_message("Warning", warning)


def print_notes_on(rows: pd.DataFrame, name: str) -> None:
    """Those on a second file, which `read_instances` has read."""
    for note in rows.attrs["notes"]:
        print_message(f"Note on {name}", note)


def print_message(heading: str, message: str) -> None:
    click.echo(terminal(f"{heading}: {with_flags(message)}"), err=True)
