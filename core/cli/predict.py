"""`lazypath predict`."""

from pathlib import Path

import click
import pandas as pd

from lazypath.core.analysis import Analysis
from lazypath.core.analysis.letters import flagged_class
from lazypath.core.analysis.rows import NewRows
from lazypath.core.data.export import to_csv_bytes, to_excel_bytes
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.data.reading.raw import RawColumns
from lazypath.core.data.reading.spellings import find
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.explainer import NamedModel
from lazypath.core.explainer.boosters import user_model
from lazypath.core.inspection.many_rows import (
    Labelled,
)
from lazypath.core.inspection.streaming import checked_example
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.evidence.wording import labelled_sentences
from lazypath.core.report.export.rows import labelled_text, labelled_to_dict
from lazypath.core.samples import SAMPLES

from .databases import with_way_out
from .letters import LimitFlags, allow_option, check_folder, limit_options, save_letters, wording_option
from .method import MethodFlags, method_options
from .model import model_option
from .output import as_json, output_options, progress, write
from .reading import is_sample, open_table, print_message, print_notes_on, reading_options
from .streaming import label_at_once, open_stream, place_new_rows, write_stream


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
    blank = _left_blank(reading, model) if new else []
    used = reading.replace(ignore=[name for name in reading.ignore if name not in blank])
    table = open_table(train, used, model, keep_rare=not held_out)
    analysis = Analysis(table, method=method.setup(train, table))
    predictor, stream = analysis.predictor, None
    if held_out and not predictor.can_refit:
        raise InputError(
            "--held-out fits a method again, which cannot be done with your model. Leave it out."
        )
    if letters is not None:
        flagged_class(predictor)  # so that a refusal comes before any output
    if new and where:
        stream = open_stream(new, where, ReadOptions())
        _tell_of(checked_example(predictor, stream, blank), stream.database.name, blank)
    elif table.population and not (new or held_out):
        stream = open_stream(train, {}, reading, table if predictor.can_refit else None)
    if predictor.can_refit and not (new or held_out or (stream.size if stream else table.y.isna().any())):
        raise InputError(
            f"Every row of '{table.name if table.database else train}' has {predictor.target.noun} already. "
            "Name a file of new rows, or add --held-out."
        )
    if stream and form == "csv" and letters is None:
        write_stream(predictor, stream, blank, with_columns, output)
        return
    rows = _new_rows(new, table, new_sheet, blank) if new and not stream else None
    with progress("Labelling rows") as report:
        if stream:
            labelled, rows = label_at_once(predictor, stream, blank, report)
        else:
            labelled = analysis.labelled(rows, held_out=held_out, progress=report)
    own_columns = (rows or table).raw if with_columns else None
    write(_result(labelled, form, predictor.setup, own_columns), output)
    click.echo(terminal(" ".join(labelled_sentences(labelled))), err=True)
    if letters is not None:
        limits = vars(limit_flags.limits(table))
        with progress("Writing letters") as report:
            written = analysis.letters(rows, wording=wording, allow=allow, progress=report, **limits)
        save_letters(written, letters)


def _left_blank(reading: ReadOptions, model: NamedModel | None) -> list[str]:
    """A model cannot be explained without a column that it needs, but new rows may lack its values."""
    needed = (model and user_model(model.model).columns) or ()
    return [name for name in reading.ignore if find(name, list(map(str, needed)))]


def _new_rows(new: str, table: Table, sheet: str | None, blank: list[str]) -> NewRows:
    path = SAMPLES[new].path if is_sample(new) else new
    rows = NewRows(path, table, blank, sheet=sheet)
    try:
        _tell_of(rows.frame, Path(path).name, blank)
    except InputError as fault:
        raise InputError("The new rows cannot be read. ", with_way_out(fault, new)) from fault
    return rows


def _tell_of(rows: pd.DataFrame, name: str, blank: list[str]) -> None:
    print_notes_on(rows, name)
    if blank:
        print_message(
            "Warning", f"Your model gets a missing value for {quoted_list(blank)} in every new row."
        )


def _result(
    labelled: Labelled, form: str, setup: Setup | None, own_columns: RawColumns | None
) -> str | bytes:
    if form == "json":
        return as_json(labelled_to_dict(labelled, setup))
    if form == "text":
        return labelled_text(labelled)
    frame = labelled.after(own_columns, for_workbook=form == "xlsx") if own_columns else labelled.frame
    return to_csv_bytes(frame) if form == "csv" else to_excel_bytes(frame)
