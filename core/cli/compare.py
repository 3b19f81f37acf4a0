"""`lazypath compare`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lazypath.core.analysis import Analysis
from lazypath.core.costs import Costs
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.inspection.comparison_setups import setups_named
from lazypath.core.report.comparison.text import comparison_text
from lazypath.core.workspace import Instance

from .method import tuned, tuning_options
from .output import as_json, output_options, write
from .reading import open_table, reading_options
from .row import row_options


@click.command()
@click.argument("data")
@row_options
@click.option(
    "--method",
    "--criterion",
    "choices",
    metavar="NAME",
    multiple=True,
    help="A method or a criterion; give two to four. Unset: hellinger and info-gain.",
)
@tuning_options
@output_options("text", "json")
@reading_options
def compare(
    data: str,
    instance_in: Callable[[Table], Instance],
    choices: tuple[str, ...],
    options: dict[str, Any],
    costs: Costs | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Show where criteria or methods part ways on one row. DATA is a file, or the name of a sample.

    An option such as --bins goes to each of them that has it.
    """
    setups = tuned(setups_named(choices or ("hellinger",)), options, costs)
    table = open_table(data, reading)
    comparison = Analysis(table, method=setups[0]).compare(instance_in(table), setups)
    if form == "json":
        write(as_json(comparison.to_dict()), output)
    else:
        write(comparison_text(comparison), output)


# Here --criterion is repeatable, so it takes the place of the shared flag.
compare.params = [each for each in compare.params if each.name != "criterion"]
