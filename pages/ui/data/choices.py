"""Changes to how the open table is read."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from lazypath.core.data.reading import ReadOptions, column_names
from lazypath.core.workspace import Case, Source
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View


def change(**changes: Any) -> None:
    """The column to predict stays, even where the change would lead to another guess."""
    view = state.view()
    settled = {"target": view.table.target, "cut_target": view.table.options.cut_target}
    if are_open_scores(view):
        settled = {}  # a threshold brings back the outcome that was set aside
    # An amount has no classes, so a choice of either ends the other.
    if changes.get("amount"):
        settled |= dict.fromkeys(("cut_target", "merge_classes", "drop_classes", "threshold", "top"))
    elif changes.get("cut_target") or changes.get("threshold") is not None or changes.get("top"):
        settled["amount"] = False
    if changes.keys() & {"threshold", "top"}:
        settled |= dict.fromkeys(("threshold", "top"))  # each replaces the other
    state.set_read_options(view.source.options.replace(**settled | changes))


def are_open_scores(view: View) -> bool:
    """Whether a model's scores are explained as an amount only because they have no threshold yet."""
    table = view.table
    return table.explains_model and table.amount and table.recorded is None and not view.source.options.amount


def apply(changes: Mapping[str, Any]) -> None:
    """A finding's remedy. One that changes the table's shape lets the column to predict be guessed again."""
    if "predictions" in changes:
        set_predictions(changes["predictions"])
    elif changes.keys() & {"header_row", "skip_extra_rows", "count_column"}:
        source = state.case().source
        state.set_source(reread(source, source.options.replace(**changes)))
    else:
        change(**changes)


def set_predictions(column: str | None) -> None:
    """The recorded outcome is guessed again, unless it was chosen. Predictions never turn into an attribute."""
    given, old = state.case().source.options, state.view().table.predictions
    given = given.predicting(None) if given.target in (column, old) else given
    ignore = [name for name in (*given.ignore, old) if name not in (None, column)]
    about_scores = dict.fromkeys(("threshold", "top", "pos_label", "classes"))
    state.set_read_options(given.replace(predictions=column or "", ignore=ignore, **about_scores))


def set_id(column: str) -> None:
    change(id_column=column, keep=[name for name in state.case().source.options.keep if name != column])


def set_unused(columns: Collection[str]) -> None:
    """Leave exactly these columns out of the attributes."""
    view = state.view()
    given, before = view.source.options, view.table.set_aside
    ignore = [name for name in columns if name in given.ignore or name not in before]
    change(ignore=ignore, keep=[name for name in (*given.keep, *before) if name not in columns])


def set_type(column: str, kind: str) -> None:
    view = state.view()
    uncut = {"cut_target": None, "merge_classes": None, "drop_classes": None}
    types = {**dict(view.source.options.types), column: kind}
    change(types=types, **uncut if column == view.table.target else {})


def reread(source: Source, options: ReadOptions) -> Source:
    """The file under options that may give it other columns."""
    if source.data is not None and options != (unnamed := options.for_columns(())):
        options = options.for_columns(columns_of(replace(source, options=unnamed)))
    return replace(source, options=options)


def columns_of(source: Source) -> list[str]:
    return column_names(source.data, name=source.name, names=source.names, **source.options.given())


def set_sheet(sheet: str) -> None:
    """A sheet that was open before comes back as it was left, with its edits."""
    book, left = state.case().source.original or state.case().source, state.sheet_as_left(sheet)
    if isinstance(left, Case):
        state.open_case(left)
    else:
        state.set_source(left or reread(book, book.options.replace(sheet=sheet, header_row=None)))
