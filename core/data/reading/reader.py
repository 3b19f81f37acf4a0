"""From a file to a table."""

import hashlib
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import pandas as pd

from lazypath.core.data.stored import note_stored_columns, stored_columns_of
from lazypath.core.errors import InputError, Message, Option, unknown

from .cells import Cells, counted, naming_the_sheet, quoted, quoted_list
from .findings import Finding, Remedy, by_importance, change_with
from .formats.detection import read_cells
from .formats.source import File, load
from .options import NOMINAL, NUMERIC, ReadOptions
from .raw import RawColumns
from .roles import guessing
from .roles.amounts import AS_AMOUNT, OR_AMOUNT, read_amounts
from .roles.classes import USUAL_CUT, check_classes, class_name, cut_edges, shape_classes
from .roles.leaks import find_amount_leaks, find_leaks
from .roles.predictions import offer_predictions, outputs_set_aside, score_classes, settle_predictions
from .roles.repeats import settle_counts, settle_groups
from .spellings import find
from .table import Table
from .types.column_text import Notation
from .types.frame import guess_style, kind_of, typed_frame
from .types.missing_codes import settle_codes
from .types.stored_cells import with_codes


def read_table(source: Any, *, name: str | None = None, names: bytes | None = None, **options: Any) -> Table:
    """Read a table from a file, and guess its layout, its column types and the column to predict.

    Parameters
    ----------
    source : path, bytes, open file, str or DataFrame
        The file, or a pandas or Polars frame. A string of several lines is taken as the text of the table itself.
    name : str, optional
        The name of the file, where `source` has none.
    names : bytes, optional
        The contents of the .names file of a C4.5 pair.
    **options
        The fields of `ReadOptions`, such as `target`, `ignore`, `separator` and `types`.
        Whatever they leave open is guessed, and each guess is reported in `Table.findings`.

    Returns
    -------
    Table
        The typed columns with their roles. `table.X` and `table.y` are ready for `fit`.

    Raises
    ------
    InputError
        If the file holds no usable table. The message names the cause.

    Examples
    --------
    >>> from lazypath import read_table
    >>> table = read_table("dose;outcome\\n0,5;low\\n2,75;high\\n")
    >>> table.X["dose"].tolist(), table.target
    ([0.5, 2.75], 'outcome')
    """
    given = ReadOptions().replace(**options)
    file = load(source, name, names, given)
    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(hashlib.sha256, file.data)
        cells = read_cells(file, given)
    with naming_the_sheet(cells.settled.get("sheet", ""), cells.sheets):
        return _table(file, cells, given, hashing.result())


def _table(file: File, cells: Cells, given: ReadOptions, digest: "hashlib._Hash") -> Table:
    if len(cells.columns) < 2:
        hint = (
            Message(" If it has more, set ", Option("separator"), ".") if "separator" in cells.settled else ""
        )
        raise InputError("The table has one column, and needs a class and at least one attribute.", hint)
    given = _with_exact_names(given, [column.name for column in cells.columns])
    style = guess_style(cells, given)
    raw = RawColumns.of(file, cells, given, style.mark)
    typed = typed_frame(cells, dict(given.types), style)
    read, count_column = settle_counts(typed, cells, given)
    if count_column:
        raw = replace(raw, repeats=typed[count_column].to_numpy(int))
    del typed
    if given.time:
        _check_time(read[given.time], cells.findings)
    offer_predictions(read, given, cells.findings)
    given = settle_predictions(read, given, cells.findings)
    target, cut = _settle_target(read, cells, given, style.notations)
    codes = settle_codes(read, target, style)
    _note_stored(read, file, cells, style.notations, codes)
    doubt = _doubt(read, target, cells, given)
    cells.findings += [Finding(doubt, change_with("target"), "warning")] if doubt else []
    settled = given.replace(**cells.settled, target=target, cut_target=cut, missing_codes=codes)
    y = _target_values(read[target], settled, cells.findings)
    id_column, set_aside = _settle_attributes(read, target, cells, given)
    frame = read.drop(columns=list(set_aside))
    frame[target] = y
    # The cases of a table of counts are alike, but each is a case of its own.
    groups = (
        None if count_column else settle_groups(frame, _persons(read, id_column, set_aside), cells.findings)
    )
    settled = settled.replace(
        count_column=count_column or given.count_column,
        id_column=id_column or "",
        keep=(*given.keep, id_column) if id_column in frame else given.keep,
        decimal=style.mark if "header_row" in cells.settled else given.decimal,
    )
    digest.update(repr((file.names, settled)).encode())
    return Table(
        frame=frame,
        target=target,
        all_columns=read,
        raw=raw,
        options=settled,
        fingerprint=digest.hexdigest(),
        name=file.name,
        findings=by_importance(cells.findings),
        doubt=doubt,
        id_column=id_column,
        predictions=given.predictions or None,
        set_aside=set_aside,
        leaks=(find_amount_leaks if given.amount else find_leaks)(frame, target),
        sheets=cells.sheets,
        groups=groups,
        notations=style.notations,
    )


def _note_stored(
    read: pd.DataFrame,
    file: File,
    cells: Cells,
    notations: Mapping[str, Notation],
    codes: Mapping[str, tuple[str, ...]],
) -> None:
    """A frame that this reader made still stands for the file that it came from."""
    earlier = stored_columns_of(file.given) if isinstance(file.given, pd.DataFrame) else {}
    totals = tuple((each.header, cell) for each in cells.columns if each.header for cell in each.totals)
    stored = {name: earlier.get(name, replace(notations[name].stored, totals=totals)) for name in read}
    for name in codes.keys() & stored.keys():
        stored[name] = with_codes(stored[name], codes[name], kind_of(read[name]))
    note_stored_columns(read, stored)


def column_names(
    source: Any, *, name: str | None = None, names: bytes | None = None, **options: Any
) -> list[str]:
    """The columns that `read_table` would find, even where it refuses the choice of class."""
    given = ReadOptions().replace(**options)
    return [column.name for column in read_cells(load(source, name, names, given), given).columns]


def _with_exact_names(given: ReadOptions, columns: list[str]) -> ReadOptions:
    def exact(name: str) -> str:
        if (found := find(name, columns)) is None:
            raise unknown("column", name, columns)
        return found

    given = given.replace(
        target=exact(given.target) if given.target else None,
        id_column=given.id_column and exact(given.id_column),
        count_column=given.count_column and exact(given.count_column),
        time=given.time and exact(given.time),
        predictions=given.predictions and exact(given.predictions),
        missing_codes={exact(name): codes for name, codes in given.missing_codes},
        ignore=[exact(name) for name in given.ignore],
        keep=[exact(name) for name in given.keep],
        types={exact(name): kind for name, kind in given.types},
    )
    named = {
        "id_column": [given.id_column],
        "count_column": [given.count_column],
        "time": [given.time],
        "ignore": given.ignore,
    }
    for option, names in named.items():
        if given.target and given.target in names:
            raise InputError(
                f"{quoted(given.target)} is the column to predict, so ",
                Option(option),
                " cannot name it too.",
            )
    if given.count_column and given.count_column == given.id_column:
        raise InputError(
            f"{quoted(given.id_column)} holds the counts, so ", Option("id_column"), " cannot name it."
        )
    return given


def _check_time(column: pd.Series, findings: list[Finding]) -> None:
    if kind_of(column) == NOMINAL:
        raise InputError(
            f"{quoted(column.name)} holds neither dates nor numbers, so it cannot order the rows. Name another "
            "column in ",
            Option("time"),
            ", or give this one a type with ",
            Option("types"),
            ".",
        )
    if undated := int(column.isna().sum()):
        rows = counted(undated, "row")
        findings.append(
            Finding(f"{rows} without {quoted(column.name)} can be in no period or held-out fold.")
        )


def _settle_target(
    read: pd.DataFrame, cells: Cells, given: ReadOptions, notations: Mapping[str, Notation]
) -> tuple[str, Any]:
    """The column to predict, and how to cut it."""
    if given.target:
        return given.target, given.cut_target
    taken = {given.id_column or "", given.time or "", *given.ignore}
    if taken >= set(read.columns):
        raise InputError("Every column is ignored. Name fewer in ", Option("ignore"), ".")
    target = next((c.name for c in cells.columns if c.role == "class" and c.name not in taken), None)
    if target is None:
        taken.update(column.name for column in cells.columns if column.role)
        if given.cut_target or given.amount:
            measured = [name for name in read if name not in taken and guessing.is_measured(read[name])]
            taken.update(set(read).difference(measured or read.select_dtypes("number")))
        target = guessing.guess_target(read, taken)
        about_classes = given.merge_classes or given.drop_classes or given.predictions
        if not about_classes and (last := guessing.last_amount(read, target, taken)):
            target = _classes_or_amount(target, last, notations[last].sign, cells.findings)
        cells.findings.append(
            Finding(f"Took {quoted(target)} as the column to predict.", change_with("target"), "setting")
        )
    # Refusing a guess for its many classes would leave the user no table in which to pick another.
    shaped = given.amount or given.cut_target or given.merge_classes or given.drop_classes
    if not shaped and given.max_classes == ReadOptions.max_classes and guessing.is_measured(read[target]):
        cells.findings.append(
            Finding(
                f"{quoted(target)} holds many different numbers, so it was cut into classes of equal size.",
                Message(change_with("cut_target"), OR_AMOUNT),
                remedy=AS_AMOUNT,
            )
        )
        return target, USUAL_CUT
    return target, given.cut_target


def _classes_or_amount(classes: str, last: str, sign: str, findings: list[Finding]) -> str:
    """Either may be meant. A price is taken, and the other choice is offered."""
    if guessing.is_price(last, sign):
        evidence = f"The last column, {quoted(last)}, looks like a price, so it is predicted."
        chosen, other = last, classes
    else:
        evidence = f"{quoted(classes)} looks like a class, so it is predicted, and not the last column, {quoted(last)}."
        chosen, other = classes, last
    changes = {"target": other, "amount": other == last, "cut_target": None}
    advice = Message(f"To predict {quoted(other)}, name it in ", Option("target"), ".")
    findings.append(Finding(evidence, advice, remedy=Remedy(f"Predict {quoted(other)}", changes)))
    return chosen


def _doubt(read: pd.DataFrame, target: str, cells: Cells, given: ReadOptions) -> str:
    """Why the column to predict is not the last one, if that may surprise."""
    if given.target or given.amount or any(column.role == "class" for column in cells.columns):
        return ""
    last = guessing.passed_over(read, target)
    if last is None or last in given.ignore:
        return ""
    return (
        f"The last column, {quoted(last)}, has only one class, {quoted(read[last].dropna().iloc[0])}, so "
        f"there is nothing to tell apart. {quoted(target)} is predicted instead."
    )


def _persons(read: pd.DataFrame, id_column: str | None, set_aside: Collection[str]) -> pd.Series | None:
    """The IDs that say which rows belong together. Beside an ID for each visit, that is the patient's."""
    if id_column is None:
        return None
    persons = (name for name in set_aside if name != id_column and guessing.is_person(name, read[name]))
    other = next(persons, None)
    return read[other if other and read[id_column].is_unique else id_column]


def target_findings(table: Table) -> list[Finding]:
    """Those of a table's findings that describe its target, and so do not hold for another."""
    findings: list[Finding] = []
    _target_values(table.all_columns[table.target], table.options, findings)
    settle_groups(table.frame, None, findings)
    return findings


def _target_values(column: pd.Series, options: ReadOptions, findings: list[Finding]) -> pd.Series:
    if column.name == options.predictions:
        findings = []  # what is said of an outcome does not hold for predictions
    return (read_amounts if options.amount else _classes)(column, options, findings)


def _classes(column: pd.Series, options: ReadOptions, findings: list[Finding]) -> pd.Series:
    if column.name == options.predictions and options.threshold is not None:
        y = score_classes(column, options.threshold, options)
    else:
        y = shape_classes(column, edges := cut_edges(column, options), options)
        if edges:
            at = (" and at " if len(edges) < 3 else "; ").join(map(class_name, edges))
            findings.append(Finding(f"{quoted(column.name)} was cut into classes at {at}."))
    _note_classes(y, check_classes(y, options), findings)
    return y


def _note_classes(y: pd.Series, classes: int, findings: list[Finding]) -> None:
    if classes == 1:
        findings.append(Finding(f"{quoted(y.name)} has only one class, so there is nothing to tell apart."))
    if classes > guessing.FEW_CLASSES and kind_of(y) == NUMERIC:
        advice = Message("To cut them into a few classes, use ", Option("cut_target"), ".", OR_AMOUNT)
        evidence = f"Each of the {classes:,} numbers in {quoted(y.name)} is a class."
        findings.append(Finding(evidence, advice, remedy=AS_AMOUNT))
    if unlabelled := int(y.isna().sum()):
        rows = counted(unlabelled, "row")
        findings.append(Finding(f"{rows} without a class can be explained, but not learned from."))


def _settle_attributes(
    read: pd.DataFrame, target: str, cells: Cells, given: ReadOptions
) -> tuple[str | None, dict[str, str]]:
    """The ID column, and each column that is left out of the frame with its reason."""
    others = [name for name in read if name != target]
    ids = {
        name: why
        for name in others
        if (why := guessing.id_reason(name, read[name], first=name == read.columns[0]))
    }
    id_column = given.id_column
    if id_column is None:
        declared = (c.name for c in cells.columns if c.role == "id" and c.name != target)
        id_column = next(declared, None) or guessing.likeliest_id(read, ids)
        if id_column:
            cells.findings.append(
                Finding(f"Took {quoted(id_column)} as the rows' ID.", change_with("id_column"), "setting")
            )
    chosen = dict.fromkeys(given.ignore, "it is ignored") | outputs_set_aside(read, given, cells.findings)
    if given.id_column and given.id_column not in given.keep:
        chosen[given.id_column] = "it identifies the rows"
    if given.time:
        chosen[given.time] = "it orders the rows"
    free = [name for name in others if name not in chosen]
    if not free:
        raise InputError(
            f"No attribute is left to predict {quoted(target)} from. Change ",
            Option("ignore"),
            " or ",
            Option("id_column"),
            ".",
        )
    guessed = {name: why for name, why in ids.items() if name in free}
    if len(read) >= guessing.SMALL_TABLE:
        guessed = {
            name: why for name in free if (why := ids.get(name) or guessing.useless_reason(read[name]))
        }
    guessed |= {
        c.name: "the file marks it as no attribute" for c in cells.columns if c.role and c.name in free
    }
    guessed = {name: why for name, why in guessed.items() if name not in given.keep}
    if len(guessed) == len(free):
        del guessed[max(free, key=lambda name: (guessing.distinct(read[name], 1) > 1, name != id_column))]
    for why in dict.fromkeys(guessed.values()):
        alike = [name for name in guessed if guessed[name] == why]
        each = " each" if len(alike) > 1 else ""
        cells.findings.append(
            Finding(
                f"Set aside {quoted_list(alike)},{each} because {why}.",
                change_with("keep"),
                remedy=Remedy("Use them" if each else "Use it", {"keep": (*given.keep, *alike)}),
            )
        )
    reasons = guessed | chosen
    used = (name for name in free if name not in reasons and name not in given.keep)
    if (
        not id_column
        and len(free) > 1
        and (name := next((n for n in used if guessing.may_be_id(n, read[n])), None))
    ):
        cells.findings.append(
            Finding(
                f"{quoted(name)} is used as an attribute, but it may be an ID, from which nothing can be learned.",
                Message("If it is, name it in ", Option("id_column"), "."),
                "warning",
                Remedy("Take it as the ID", {"id_column": name}),
            )
        )
    return id_column or None, {name: reasons[name] for name in others if name in reasons}
