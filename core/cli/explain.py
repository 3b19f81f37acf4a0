"""`lazypath explain`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.analysis import Analysis
from lazypath.core.data.reading import ReadOptions, Table, read_instances
from lazypath.core.errors import InputError
from lazypath.core.explainer import NamedModel
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import EXPORTS
from lazypath.core.report.export.text import findings_text
from lazypath.core.report.letter.letter import unused_wording, write_letter
from lazypath.core.workspace import SUFFIX, Case, Instance, Source, load_wording, load_workspace

from .method import MethodFlags, method_options
from .model import model_option
from .output import dialect_option, output_options, progress, write
from .reading import is_sample, open_table, print_message, print_notes, reading_options
from .row import row_options

_WITH_ROOM = ("text", "json", "html")


@click.command()
@click.argument("data")
@row_options
@method_options
@model_option
@click.option("--what-if", is_flag=True, help="Add the smallest changes that would change the label.")
@click.option(
    "--goal", type=float, metavar="AMOUNT", help="--what-if for an amount that the estimate must reach."
)
@click.option("--lock", metavar="ATTRIBUTE", multiple=True, help="--what-if without this one. Repeatable.")
@click.option(
    "--increase-only", metavar="ATTRIBUTE", multiple=True, help="--what-if may only raise this one."
)
@click.option(
    "--decrease-only", metavar="ATTRIBUTE", multiple=True, help="--what-if may only lower this one."
)
@click.option(
    "--evidence", is_flag=True, help="Add the held-out record, resampling and every criterion's vote."
)
@click.option("--hide-rows", is_flag=True, help="List no other rows of the table, nor their IDs.")
@click.option(
    "--wording",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Names, units and decisions for --format letter, as JSON.",
)
@dialect_option
@output_options("text", *EXPORTS, "sql", "letter")
@reading_options
def explain(
    data: str,
    instance_in: Callable[..., Instance],
    method: MethodFlags,
    model: NamedModel | None,
    what_if: bool,
    goal: float | None,
    lock: tuple[str, ...],
    increase_only: tuple[str, ...],
    decrease_only: tuple[str, ...],
    evidence: bool,
    hide_rows: bool,
    wording: Path | None,
    dialect: str | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Explain one row's label, step by step. DATA is a file, a sample's name or a workspace.

    The formats: text; json, the whole trace; html, a report that opens offline; dot and svg, the path;
    csv, the scores; sql, the rule as a condition;
    py, a script that makes the same trace; letter, one HTML page for the person concerned.
    """
    limits, what_if = ChangeLimits(lock, increase_only, decrease_only), what_if or goal is not None
    if wording and form != "letter":
        raise InputError("--wording is for a letter. Add --format letter.")
    if dialect is not None and form not in ("text", "json", "sql"):
        raise InputError(f"{form} holds no SQL, so --dialect does not apply. Use text, json or sql.")
    if form == "letter":
        if evidence:
            raise InputError("A letter has no room for --evidence. Use text, json or html.")
    elif (what_if or limits or evidence) and form not in _WITH_ROOM:
        raise InputError(f"{form} has no room for --what-if or --evidence. Use text, json or html.")
    if data.lower().endswith(SUFFIX):
        case, table, second = _workspace(data, method, reading, model)
        case = replace(case, instance=instance_in(table, case.instance))
    else:
        table, second = open_table(data, reading, model), None
        # An export needs the file's name only, so its bytes are not read again.
        case = Case(
            Source(data, None if is_sample(data) else b"", options=reading, model=model),
            method.setup(data, table),
            instance_in(table),
        )
    if wording:
        case = replace(case, wording=load_wording(wording.read_bytes()))
    analysis = Analysis(table, method=case.setup)
    wanted = what_if or limits or (form == "letter" and analysis.predictor.can_predict)
    with progress("Explaining the row") as report:
        changes = limits if wanted else None
        found = analysis.findings(
            case, second, changes=changes, goal=goal, evidence=evidence, progress=report
        )
    found = replace(found, list_rows=not hide_rows, dialect=dialect)
    if form == "letter":
        write(_letter(found), output)
    elif form == "sql":
        write(found.trace.to_sql(dialect) + "\n", output)
    else:
        write(findings_text(found) if form == "text" else EXPORTS[form].make(found), output)


def _letter(found: Findings) -> str:
    letter = write_letter(found)
    if unused := unused_wording(found, letter):
        print_message("Warning", unused)
    return letter.to_html()


def _workspace(
    path: str, method: MethodFlags, reading: ReadOptions, model: NamedModel | None
) -> tuple[Case, Table, pd.DataFrame | None]:
    """The saved case, its table, and the rows of its second file."""
    if method or reading != ReadOptions():
        raise InputError(
            "A workspace holds its own method, costs and reading options. Only the row can be chosen here."
        )
    try:
        case = load_workspace(Path(path).read_bytes())
    except OSError as fault:
        raise InputError(f"'{path}' cannot be read: {fault.strerror}.") from fault
    if model:
        case = replace(case, source=replace(case.source, model=model))
    table, file = case.source.read(), case.second
    print_notes(table)
    return case, table, read_instances(file.data or b"", table, name=file.name) if file else None
