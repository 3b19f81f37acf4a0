"""`lazypath explain`."""

from collections.abc import Callable
from pathlib import Path

import click

from ..data.reading import ReadOptions, Table
from ..errors import InputError
from ..estimators import Setup
from ..report.exports import EXPORTS
from ..report.findings import Findings
from ..report.findings_text import findings_text
from ..samples import SAMPLES
from ..workspace import Case, Instance, Source
from .method import method_options
from .output import output_options, progress, write
from .reading import open_table, reading_options
from .row import row_options

_WITH_ROOM = ("text", "json", "html")


@click.command()
@click.argument("data")
@row_options
@method_options
@click.option("--what-if", is_flag=True, help="Add the smallest changes that would change the label.")
@click.option("--lock", metavar="ATTRIBUTE", multiple=True, help="--what-if without this one. Repeatable.")
@click.option(
    "--evidence", is_flag=True, help="Add the held-out record, resampling and every criterion's vote."
)
@click.option("--hide-rows", is_flag=True, help="List no other rows of the table, nor their IDs.")
@output_options("text", *EXPORTS)
@reading_options
def explain(
    data: str,
    instance_in: Callable[[Table], Instance],
    setup: Setup,
    what_if: bool,
    lock: tuple[str, ...],
    evidence: bool,
    hide_rows: bool,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Explain one row's label, step by step. DATA is a file, or the name of a sample.

    The formats: text; json, the whole trace; html, a report that opens offline; dot and svg, the path;
    csv, the scores; py, a script that makes the same trace.
    """
    if (what_if or lock or evidence) and form not in _WITH_ROOM:
        raise InputError(f"{form} has no room for --what-if or --evidence. Use text, json or html.")
    table = open_table(data, reading)
    instance, model = instance_in(table), setup.build().fit(table.X, table.y)
    # An export needs the file's name only, so its bytes are not read again.
    source = Source(data, None if data in SAMPLES and not Path(data).is_file() else b"", options=reading)
    found = Findings(Case(source, setup, instance), table, instance.explain(model, table), not hide_rows)
    if what_if or lock:
        found = found.with_changes(model, lock)
    if evidence:
        with progress("Checking the answer") as report:
            found = found.with_checks(report)
    write(findings_text(found) if form == "text" else EXPORTS[form].make(found), output)
