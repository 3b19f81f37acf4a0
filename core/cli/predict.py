"""`lazypath predict`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import pandas as pd

from lazypath.core.analysis import Analysis
from lazypath.core.analysis.letters import flagged_letters, with_addressees, wording_of
from lazypath.core.data.export import to_csv_bytes, to_excel_bytes
from lazypath.core.data.reading import ReadOptions, Table, read_instances
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.data.reading.instances import raw_instances
from lazypath.core.data.reading.spellings import find
from lazypath.core.data.target import Amount
from lazypath.core.errors import InputError
from lazypath.core.explainer import NamedModel
from lazypath.core.explainer.boosters import user_model
from lazypath.core.inspection.many_rows import (
    Labelled,
    label_own_rows,
    label_rows,
    label_unlabelled,
)
from lazypath.core.inspection.streaming import checked_example, label_whole
from lazypath.core.predictors import MethodPredictor, Predictor
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import amount, count, score
from lazypath.core.report.evidence.wording import labelled_sentences, value_text
from lazypath.core.samples import SAMPLES
from lazypath.core.trace import amount_text

from .databases import with_way_out
from .letters import LimitFlags, allow_option, check_folder, limit_options, save_letters, wording_option
from .method import MethodFlags, method_options
from .model import model_option
from .output import as_json, output_options, progress, write
from .reading import is_sample, open_table, print_message, reading_options
from .streaming import check_fits, open_stream, place_new_rows, write_stream

FORMAT_VERSION = 1


@click.command()
@click.argument("train")
@click.argument("new", required=False)
@click.option(
    "--held-out", is_flag=True, help="Label TRAIN's own rows, each by a model that has not seen it."
)
@click.option("--new-sheet", metavar="NAME", help="The sheet of NEW, if it is a workbook.")
@click.option("--new-table", metavar="NAME", help="The table of new rows, in the database NEW or else TRAIN.")
@click.option(
    "--with-columns", is_flag=True, help="Begin a csv or xlsx file with all of the input's own columns."
)
@click.option(
    "--letters",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a letter for each flagged row.",
)
@wording_option
@allow_option
@limit_options
@method_options
@model_option
@output_options("text", "json", "csv", "xlsx")
@reading_options
def predict(
    train: str,
    new: str | None,
    held_out: bool,
    new_sheet: str | None,
    new_table: str | None,
    with_columns: bool,
    letters: Path | None,
    wording: Path | None,
    allow: tuple[str, ...],
    limit_flags: LimitFlags,
    method: MethodFlags,
    model: NamedModel | None,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Give every row of NEW a label, a rule, a score and its main reasons, from the rows of TRAIN.

    Columns are matched by name. Without NEW, the rows of TRAIN that have no class are labelled.
    With --model or --predictions, the labels are your model's, and without NEW all rows of TRAIN get a rule.
    The rows of a database, or of a file with --in-place, are written to CSV in batches, however many they are.
    """
    where = place_new_rows(train, new, new_table)
    new = new or (train if new_table else None)
    if new and held_out:
        raise InputError("--held-out labels the rows of TRAIN itself, so it takes no second file.")
    if with_columns and form not in ("csv", "xlsx"):
        raise InputError("--with-columns needs --format csv or xlsx.")
    if letters is None and (wording or allow or limit_flags):
        raise InputError(
            "--wording, --allow and the limits on changes are for letters. Add --letters FOLDER."
        )
    if letters is not None and held_out:
        raise InputError(
            "--held-out tests a method on rows that were decided already, so it writes no letters."
        )
    if letters is not None:
        check_folder(letters)
    # A model cannot be explained without a column that it needs, but new rows may lack its values.
    needed = (model and new and user_model(model.model).columns) or ()
    blank = [name for name in reading.ignore if find(name, list(map(str, needed)))]
    table = open_table(
        train, reading.replace(ignore=[name for name in reading.ignore if name not in blank]), model
    )
    predictor = Analysis(table, method=method.setup(train, table)).predictor
    if held_out and not predictor.can_refit:
        raise InputError(
            "--held-out fits a method again, which cannot be done with your model. Leave it out."
        )
    own_rows = held_out or not predictor.can_refit
    stream = None
    if new and where:
        stream = open_stream(new, where, ReadOptions())
    elif table.population and not (new or held_out):
        stream = open_stream(train, {}, reading, None if own_rows else table)
    if not (new or own_rows or (stream.size if stream else table.y.isna().any())):
        raise InputError(
            f"Every row of '{table.name if table.database else train}' has {predictor.target.noun} already. "
            "Name a file of new rows, or add --held-out."
        )
    source: Any = _path(new) if new else None
    if stream:
        if new:
            _tell_of(checked_example(predictor, stream, blank), stream.database.name, blank)
        if form == "csv" and letters is None:
            write_stream(predictor, stream, blank, with_columns, output)
            return
        check_fits(stream)
    rows = _new_rows(new, table, new_sheet, blank) if new and not stream else None
    with progress("Labelling rows") as report:
        if stream:
            labelled, source = label_whole(predictor, stream, blank, report)
            rows = read_instances(source, table, ignore=blank) if letters is not None else None
        elif rows is not None:
            labelled = label_rows(predictor, rows, report)
        else:
            labelled = (label_own_rows if own_rows else label_unlabelled)(predictor, report)
    if form == "json":
        write(_json(labelled, predictor), output)
    elif form == "text":
        write(_text(labelled), output)
    else:
        frame = labelled.frame
        if with_columns:
            raw = raw_instances(source, table, sheet=new_sheet) if source else table.raw
            frame = labelled.after(raw, for_workbook=form == "xlsx")
        write((to_csv_bytes if form == "csv" else to_excel_bytes)(frame), output)
    click.echo(terminal(" ".join(labelled_sentences(labelled))), err=True)
    if letters is not None:
        words, limits = wording_of(wording), limit_flags.limits(table)
        if rows is not None:
            rows = with_addressees(rows, source, table, words, sheet=new_sheet)
        with progress("Writing letters") as report:
            save_letters(flagged_letters(predictor, words, rows, limits, allow, report), letters)


def _path(new: str) -> str | Path:
    return SAMPLES[new].path if is_sample(new) else new


def _new_rows(new: str, table: Table, sheet: str | None, blank: list[str]) -> pd.DataFrame:
    path = _path(new)
    try:
        rows = read_instances(path, table, sheet=sheet, ignore=blank)
    except InputError as fault:
        raise InputError("The new rows cannot be read. ", with_way_out(fault, new)) from fault
    _tell_of(rows, Path(path).name, blank)
    return rows


def _tell_of(rows: pd.DataFrame, name: str, blank: list[str]) -> None:
    for note in rows.attrs["notes"]:
        print_message(f"Note on {name}", note)
    if blank:
        print_message(
            "Warning", f"Your model gets a missing value for {quoted_list(blank)} in every new row."
        )


def _json(labelled: Labelled, predictor: Predictor) -> str:
    """Class names are text, as in a trace."""
    frame = labelled.frame.astype(object).where(labelled.frame.notna(), None)
    lines = json.loads(json.dumps(frame.to_dict("records"), default=value_text))
    head: dict[str, Any] = {"format_version": FORMAT_VERSION}
    if isinstance(target := labelled.target, Amount):
        head["unit"] = target.unit
    else:
        for line in lines:
            line.update(
                {name: str(line[name]) for name in ("label", "recorded") if line.get(name) is not None}
            )
    head["target"] = target.name
    head["method"] = predictor.setup.to_dict() if isinstance(predictor, MethodPredictor) else None
    return as_json({**head, "rows": lines, "attributes": dict(labelled.usage)})


def _text(labelled: Labelled) -> str:
    """One line to a row, the rule last, so that it can be searched and no width cuts it."""
    formats: dict[str, Callable[[Any], str]] = {
        "estimate": score,
        "score": score,
        "percentile": "{:.1f}".format,
        "support": count,
        "agreeing": count,
        "test_cost": amount,
    }
    formats["expected_mistake_cost"] = amount
    frame, columns = labelled.frame, []
    if isinstance(target := labelled.target, Amount):
        formats |= dict.fromkeys(
            ("amount", "low", "high", "score"), partial(amount_text, unit=target.unit, spread=labelled.spread)
        )
        formats["recorded"] = partial(amount_text, unit=target.unit)
    for name, column in frame.drop(columns="rule").items():
        shown = formats.get(str(name), value_text)
        cells = [terminal(name), *("" if pd.isna(cell) else terminal(shown(cell)) for cell in column)]
        width, numeric = max(map(len, cells)), name in (*formats, "row", "paths")
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    columns.append(["rule", *map(terminal, frame["rule"].fillna(""))])
    return "".join("  ".join(cells) + "\n" for cells in zip(*columns, strict=True))
