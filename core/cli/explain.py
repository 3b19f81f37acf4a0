"""`lazypath explain`."""

from collections.abc import Callable
from pathlib import Path

import click

from ..data.reading import ReadOptions, Table
from ..estimators import Setup
from ..report.graph import path_dot
from ..report.text import rich_text
from ..workspace import Instance
from .method import method_options
from .output import as_json, output_options, write
from .reading import open_table, reading_options
from .row import row_options


@click.command()
@click.argument("data")
@row_options
@method_options
@output_options("text", "json", "dot")
@reading_options
def explain(
    data: str,
    instance_in: Callable[[Table], Instance],
    setup: Setup,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Explain one row's label, step by step. DATA is a file, or the name of a sample."""
    table = open_table(data, reading)
    trace = instance_in(table).explain(setup.build().fit(table.X, table.y), table)
    write(
        rich_text(trace)
        if form == "text"
        else as_json(trace.to_dict())
        if form == "json"
        else path_dot(trace),
        output,
    )
