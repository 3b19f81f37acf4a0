"""`lazypath overview`."""

from collections.abc import Callable
from pathlib import Path

import click

from lazypath.core.analysis import Analysis
from lazypath.core.data.reading import ReadOptions
from lazypath.core.explainer import NamedModel
from lazypath.core.inspection.overview import Overview
from lazypath.core.report.overview.files import overview_to_dict, overview_workbook
from lazypath.core.report.overview.html import overview_html
from lazypath.core.report.overview.text import overview_text

from .method import MethodFlags, method_options
from .model import model_option
from .output import as_json, dialect_option, output_options, progress, write
from .reading import is_sample, open_table, reading_options

_FORMATS: dict[str, Callable[[Overview], str | bytes]] = {
    "text": overview_text,
    "json": lambda found: as_json(overview_to_dict(found)),
    "html": overview_html,
    "xlsx": overview_workbook,
}


@click.command()
@click.argument("data")
@click.option(
    "--label",
    metavar="CLASS",
    help="The class to look for. Unset, the class of interest, or the rarest. For an amount: high or low.",
)
@click.option(
    "--group", metavar="COLUMN", help="Compare the groups of this column. It need not be an attribute."
)
@click.option(
    "--list-rows", is_flag=True, help="Also name typical rows, and the groups that have fewer than five rows."
)
@dialect_option
@method_options
@model_option
@output_options(*_FORMATS)
@reading_options
def overview(
    data: str,
    label: str | None,
    group: str | None,
    list_rows: bool,
    dialect: str | None,
    method: MethodFlags,
    model: NamedModel | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Show the segments in which a class is common, where the predictions are wrong, and how groups differ.

    Rules are found on one half of DATA and confirmed on the other. The method makes the held-out predictions.
    With --model or --predictions, all three parts describe your own model.
    """
    table = open_table(data, reading, model)
    analysis = Analysis(table, method=method.setup(data, table))
    with progress("Making the overview") as report:
        found = analysis.overview(
            label=label, group=group, dialect=dialect, list_rows=list_rows or is_sample(data), progress=report
        )
    write(_FORMATS[form](found), output)
