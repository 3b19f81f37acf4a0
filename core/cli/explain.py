"""`lazypath explain`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from lazypath.core.analysis import Analysis
from lazypath.core.analysis.rows import NewRows
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.database import dialect_for
from lazypath.core.errors import InputError
from lazypath.core.explainer import NamedModel
from lazypath.core.report.export.formats import EXPORTS
from lazypath.core.report.export.text import findings_text
from lazypath.core.report.letter.letter import unused_wording
from lazypath.core.workspace import SUFFIX, Case, Instance, Source, load_wording, load_workspace

from .letters import LimitFlags, allow_option, limit_options, wording_option
from .method import MethodFlags, method_options
from .model import model_option
from .output import dialect_option, output_options, progress, write
from .reading import is_sample, open_table, print_message, print_notes, print_notes_on, reading_options
from .row import row_options

_WITH_ROOM = ("text", "json", "html")


@click.command()
@click.argument("data")
@row_options
@click.option("--new", metavar="FILE", help="A file of new rows, in which --row and --id then look.")
@method_options
@model_option
@click.option("--what-if", is_flag=True, help="Add the smallest changes that would change the label.")
@limit_options
@click.option(
    "--evidence", is_flag=True, help="Add the held-out record, resampling and every criterion's vote."
)
@click.option(
    "--list-rows/--hide-rows",
    help="Also give other rows: their IDs, and categories of fewer than five rows. They are hidden by default.",
)
@wording_option
@allow_option
@dialect_option
@output_options("text", *EXPORTS, "sql", "letter")
@reading_options
def explain(
    data: str,
    instance_in: Callable[..., Instance],
    new: str | None,
    method: MethodFlags,
    model: NamedModel | None,
    what_if: bool,
    limit_flags: LimitFlags,
    evidence: bool,
    list_rows: bool,
    wording: Path | None,
    allow: tuple[str, ...],
    dialect: str | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Explain one row's label, step by step. DATA is a file, a sample's name or a workspace.

    The formats: text; json, the trace; html, a report that opens offline; dot and svg, the path;
    csv, the scores; sql, the rule as a condition;
    py, a script that makes the same trace; letter, one HTML page for the person concerned.
    """
    what_if = what_if or bool(limit_flags)
    if (wording or allow) and form != "letter":
        raise InputError(f"{'--wording' if wording else '--allow'} is for a letter. Add --format letter.")
    _check_room(form, what_if, evidence, dialect)
    is_workspace = data.lower().endswith(SUFFIX)
    case, table = (_workspace if is_workspace else _file)(data, method, reading, model)
    if new:
        case = replace(case, second=Source(new, b""))
    if wording:
        case = replace(case, wording=load_wording(wording.read_bytes()))
    second, saved = _second_rows(case, table, new), case.instance if is_workspace and not new else None
    case = replace(case, instance=instance_in(table, saved, second, in_second=bool(new)))
    analysis, limits = Analysis(table, method=case.setup), limit_flags.limits(table)
    if form == "letter":
        draft = analysis.draft(case, second, limits=limits, allow=allow)
        with progress("Writing the letter") as report:
            letter = analysis.finish(draft, progress=report)
        if unused := unused_wording(draft):
            print_message("Warning", unused)
        write(letter, output)
        return
    with progress("Explaining the row") as report:
        changes = limits if what_if else None
        found = analysis.findings(
            case, second, changes=changes, evidence=evidence, list_rows=list_rows, progress=report
        )
    found = replace(found, dialect=dialect)
    if form == "sql":
        write(found.trace.to_sql(dialect_for(table, dialect)) + "\n", output)
    else:
        write(findings_text(found) if form == "text" else EXPORTS[form].make(found), output)


def _check_room(form: str, what_if: bool, evidence: bool, dialect: str | None) -> None:
    if dialect is not None and form not in ("text", "json", "sql"):
        raise InputError(f"{form} holds no SQL, so --dialect does not apply. Use text, json or sql.")
    if form == "letter":
        if evidence:
            raise InputError("A letter has no room for --evidence. Use text, json or html.")
    elif (what_if or evidence) and form not in _WITH_ROOM:
        raise InputError(f"{form} has no room for --what-if or --evidence. Use text, json or html.")


def _second_rows(case: Case, table: Table, new: str | None) -> pd.DataFrame | None:
    """Those of the file `new`, or else of the workspace's second file."""
    if case.second is None:
        return None
    name = Path(case.second.name).name
    rows = NewRows(new or case.second.data, table, case.second.options.ignore, name=name)
    print_notes_on(rows.frame, name)
    return rows.with_addressees(case.wording)


def _file(
    data: str, method: MethodFlags, reading: ReadOptions, model: NamedModel | None
) -> tuple[Case, Table]:
    """The case that the flags describe, and its table."""
    table = open_table(data, reading, model)
    # An export needs the file's name only, so its bytes are not read again.
    name = table.name if table.database else data  # a URL may hold a password
    source = Source(name, None if is_sample(data) else b"", options=reading, model=model)
    return Case(source, method.setup(data, table)), table


def _workspace(
    path: str, method: MethodFlags, reading: ReadOptions, model: NamedModel | None
) -> tuple[Case, Table]:
    """The saved case, and its table."""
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
    table = case.source.read()
    print_notes(table)
    return case, table
