"""A table that comes with a user's model, or with its stored predictions.

Rules and screens use the table's cleaned values. The model gets the raw ones, as pandas reads them.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.base.risk import cut_option
from lazypath.core.data.dataset import Rows
from lazypath.core.data.decoding import RealRows
from lazypath.core.data.labels import are_among, distinct
from lazypath.core.data.matching import spelling
from lazypath.core.data.reading import ReadOptions, Table, kind_of
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.data.reading.options import NOMINAL
from lazypath.core.data.reading.raw import ORIGIN, Origin
from lazypath.core.data.reading.reader import target_findings
from lazypath.core.data.reading.roles.amounts import are_fractions, has_many_numbers
from lazypath.core.data.reading.roles.guessing import is_named_target
from lazypath.core.data.reading.roles.model_outputs import likely_predictions
from lazypath.core.data.reading.roles.predictions import score_names, speaks_of_classes
from lazypath.core.data.reading.spellings import find
from lazypath.core.errors import InputError, Message, Option

from .boosters import user_model
from .calling import ModelFailed, first_call
from .checks import known_fraction
from .explained_model import RealValues
from .explainer import Explainer
from .meaning import Meaning
from .scores import ModelScores
from .sources import Stored
from .user_model import UserModel

# The column that stands in for the outcome, where a file that is read for a model has none.
PREDICTION = "model's prediction"
# A second file of fewer rows may well have mostly new values.
_LEAST_CHECKED, _MOST_CHECKED = 30, 2_000


def table_explainer(table: Table) -> "TableExplainer":
    """For a table that has a column of predictions, or that `read_for_model` read."""
    with _with_likely_cause(table):
        return TableExplainer(table)


class TableExplainer(Explainer):
    """Its `X` is the table's cleaned attributes, and so are the rows that it is asked about."""

    def __init__(self, table: Table) -> None:
        self.table, options = table, table.options
        model = table.model
        if model is None:
            # The classes of the target may have been merged or renamed.
            are_labels = options.threshold is None and table.target == table.predictions
            model = Stored(table.y if are_labels else table.all_columns[table.predictions])
        super().__init__(
            model,
            table.X,
            table.recorded,
            threshold=table.raw.given.threshold,
            top=options.top,
            pos_label=options.pos_label,
            classes=options.classes or None,
            amount=table.amount,
            unit=table.unit if table.amount else "",
            groups=table.groups,
        )

    @property
    def scores(self) -> ModelScores:
        return self._model.scores

    def _model_input(self, X: Any) -> tuple[pd.DataFrame, Any]:
        return (
            super()._model_input(X) if self.table.model is None else _model_input(self.table, self._columns)
        )

    def _meaning(self) -> Meaning:
        return replace(super()._meaning(), unnamed=None if self.can_call else score_names)

    @cached_property
    def _columns(self) -> dict[str, tuple[pd.Series, bool]]:
        return _model_columns(self.table, user_model(self.table.model), list(self.table.X))

    def _instances(self, X: Any) -> Rows:
        """Rows that were read from a file keep their raw values, in each column that was not changed since."""
        rows, origin = super()._instances(X), getattr(X, "attrs", {}).get(ORIGIN)
        if not (self.can_call and isinstance(origin, Origin) and X.index.isin(origin.cleaned.index).all()):
            return rows
        if X.index[0] == 0 and origin.raw is not self.table.raw and len(origin.cleaned) >= _LEAST_CHECKED:
            sample = origin.cleaned[list(rows.names)].iloc[:: len(origin.cleaned) // _MOST_CHECKED + 1]
            self._called.caller.check(self._with_raw(self._data.instances(sample), sample, origin).own)
        return self._with_raw(rows, X, origin)

    def _with_raw(self, rows: Rows, X: pd.DataFrame, origin: Origin) -> RealRows:
        own = {
            place: origin.raw.column(origin.names[name]).loc[X.index]
            for place, name in enumerate(rows.names)
            if name in origin.names
            and self._columns[name][1]
            and X[name].equals(origin.cleaned[name].loc[X.index])
        }
        return self._called.decoder.with_own(rows, own)

    def _instance(self, row: Any) -> Rows:
        """A value may also be typed as the file spells it, such as -999 or ? for a missing one."""
        if isinstance(row, pd.DataFrame) and len(row) == 1 and ORIGIN in row.attrs:
            return self._instances(row[list(self._data.names)])
        if not (self.can_call and isinstance(row, Mapping)) or isinstance(row, RealValues):
            return super()._instance(row)
        found = ((name, self._spellings.get(name, {}).get(spelling(value))) for name, value in row.items())
        places = {name: place for name, place in found if place is not None}
        if not places:
            return super()._instance(row)
        instance = super()._instance(
            dict(row) | {name: self.table.frame[name][at] for name, at in places.items()}
        )
        own = {self._data.names.index(name): self._columns[name][0][[at]] for name, at in places.items()}
        return self._called.decoder.with_own(instance, own)

    @cached_property
    def _spellings(self) -> dict[str, dict[str, int]]:
        return {
            name: raw_spellings(self.table, name) for name, (_, is_raw) in self._columns.items() if is_raw
        }


def raw_spellings(table: Table, name: str) -> dict[str, int]:
    """The categories and missing values that the file spells otherwise than the rules do, each with a row."""
    cleaned, raw = table.frame[name], table.raw.column(name)
    spelled = raw[raw.notna() & (cleaned.isna() | (kind_of(cleaned) == NOMINAL))].drop_duplicates()
    triples = zip(spelled.index, map(spelling, spelled), map(spelling, cleaned[spelled.index]), strict=True)
    return {text: row for row, text, clean in triples if text != clean}


def read_for_model(read: Callable[..., Table], model: Any, **options: Any) -> Table:
    """A table whose attributes are the columns that `model` takes. `read` takes the options of `read_table`.

    The target is the recorded outcome. If the file has none, or `target` is "", it is the model's answer.
    """
    given, user = ReadOptions().replace(**options), user_model(model)
    if given.predictions:
        raise InputError("Explain either a model or a column of predictions, and not both.")
    without_outcome = given.target in ("", PREDICTION)
    # The model tells apart values that differ in case or spacing, so its rules must too.
    given = given.replace(merge_spellings=False, predictions="")
    given = given.predicting(None, amount=given.amount) if without_outcome else given
    table = _read_outcome(read, given, user)
    names = _attributes(user, table, given, without_outcome)
    if given.target and table.target in names:
        raise InputError(
            f"The model takes '{table.target}', so that is not its outcome. Change ", Option("target"), "."
        )
    without_outcome |= table.target in names or not (given.target or _may_be_outcome(table.y, user))
    # Measurements that the reader guessed as the target, and cut, are no classifier's outcome.
    is_measured = table.amount or table.options.cut_target != given.cut_target
    if user.classes and not (without_outcome or is_measured):
        return _with_model(table, model, names)
    y = None if without_outcome or is_measured else table.y
    recorded, is_named = table.all_columns[table.target], given.target or is_named_target(table.target)
    if is_named and not (without_outcome or speaks_of_classes(given)) and are_fractions(recorded):
        y = recorded  # They tell an estimate from a probability.
    answers, amount = _answers(table, user, names, given, y)
    if amount and not (without_outcome or table.amount) and has_many_numbers(table.all_columns[table.target]):
        table, is_measured = read(**given.predicting(table.target, amount=True).given()), True
    if without_outcome or amount != is_measured:
        return _with_model(table, model, names, answers, amount)
    return _with_model(table, model, names)


def _read_outcome(read: Callable[..., Table], given: ReadOptions, model: UserModel) -> Table:
    """A function does not say whether it gives classes, and a regressor may give a score for one."""
    is_cut = cut_option(given.threshold, given.top) or given.cut_target is not None
    amount = given.amount or (bool(model.amount) and not is_cut)
    try:
        return read(**given.replace(amount=amount).given())
    except InputError as fault:
        if given.amount or model.classes:
            raise
        try:
            return read(**given.replace(amount=not amount).given())
        except InputError:
            raise fault from None


def _may_be_outcome(y: pd.Series, model: UserModel) -> bool:
    """The reader guesses a target even in a file of new rows, where it is only some column that the model lacks."""
    if model.classes is None:
        return True
    recorded = distinct(y.to_numpy())
    if any(isinstance(each, str) for each in model.classes):
        return any(are_among([each], recorded) for each in model.classes)
    return len(recorded) <= len(model.classes)


def _attributes(model: UserModel, table: Table, given: ReadOptions, without_outcome: bool) -> list[str]:
    """Those that the model was fitted on, if it says so, in its order. Otherwise the table's attributes."""
    columns, raw = list(table.all_columns), table.raw
    ignored = [find(name, columns) for name in given.ignore]
    if places := model.places([raw.column(name).name for name in columns], columns):
        names = [columns[place] for place in places]
        if needed := [name for name in names if name in ignored]:
            raise InputError(
                f"The model needs {quoted_list(needed)}, and a rule without it could hide the model's reason. "
                "So it cannot be named in ",
                Option("ignore"),
                ".",
            )
        return names
    outputs = {*likely_predictions(table.all_columns)} - {*given.keep}
    every = [name for name in columns if name not in (*outputs, *ignored) and not raw.is_index(name)]
    usable = [name for name in every if name in table.frame]
    # A model that only counts its columns may have had a constant one, or an ID, or no outcome beside them.
    choices = [usable, [name for name in every if name != table.id_column], every]
    but_target = [[name for name in each if name != table.target] for each in choices]
    choices = choices if without_outcome else but_target if given.target else [*but_target, *choices]
    return next((each for each in choices if len(each) == model.width), choices[0])


def _answers(
    table: Table, model: UserModel, names: list[str], given: ReadOptions, y: pd.Series | None
) -> tuple[np.ndarray, bool]:
    """The model's answer for each row, and whether those are amounts."""
    frame, like = _model_input(table, _model_columns(table, model, names))
    with _with_likely_cause(table, names):
        caller, output = first_call(model, frame, like, cut_option(given.threshold, given.top))
    meaning = Meaning(
        y,
        given.classes,
        given.pos_label,
        given.threshold,
        given.amount or None,
        bool(model.amount),
        top=given.top,
    )
    format = meaning.format_of(output, lambda: caller.probabilities(frame))
    return format.read(output.values).labels, format.kind == "amounts"


def _with_model(
    table: Table,
    model: Any,
    names: list[str],
    answers: np.ndarray | None = None,
    amount: bool = False,
) -> Table:
    """The model's `answers` are given if they take the place of an outcome."""
    columns, options, y = table.all_columns, table.options.replace(predictions=None), table.y
    # What was guessed about the roles of columns no longer holds.
    overruled, outdated = {"keep", "predictions"}, [] if answers is None else target_findings(table)
    if answers is not None:
        y = pd.Series(answers, name=PREDICTION).astype(
            "category" if answers.dtype.kind in "OU" else answers.dtype
        )
        columns, options = columns.assign(**{PREDICTION: y}), options.predicting(PREDICTION, amount=amount)
        overruled |= {"target", "cut_target"}
    frame = columns[names].assign(**{str(y.name): y})
    Origin.attach(frame, table.raw, {name: name for name in names})
    return replace(
        table,
        frame=frame,
        target=str(y.name),
        all_columns=columns,
        options=options,
        findings=tuple(
            each for each in table.findings if not overruled & each.options and each not in outdated
        ),
        doubt=table.doubt if answers is None else "",
        predictions=None if answers is None else PREDICTION,
        model=model,
        set_aside={name: "the model does not take it" for name in columns if name not in frame},
        leaks={},
    )


def _model_columns(table: Table, model: UserModel, names: list[str]) -> dict[str, tuple[pd.Series, bool]]:
    """Each column as the model gets it, and whether that is the raw one. A type that the user set overrules pandas."""
    types, columns = dict(table.options.types), {}
    for name, declared in zip(names, model.columns or [""] * len(names), strict=True):
        raw, cleaned = table.raw.column(name), table.all_columns[name]
        column = _as_typed(cleaned, raw, model.encoded.get(declared)) if name in types else raw
        columns[name] = column.rename(declared or raw.name), column is raw
    return columns


def _as_typed(cleaned: pd.Series, raw: pd.Series, known: Any) -> pd.Series:
    if kind_of(cleaned) != NOMINAL:
        # Many models cannot take pandas.NA.
        return cleaned.astype(float) if cleaned.dtype.kind in "iuf" and cleaned.hasnans else cleaned
    text = cleaned.astype("str")
    if raw.dtype != "str":
        return text.mask(raw.isna())
    # It is text already. Only an encoder can show that the owner trimmed it.
    return text if known is not None and known_fraction(raw, known) < 0.5 else raw


def _model_input(table: Table, columns: dict[str, tuple[pd.Series, bool]]) -> tuple[pd.DataFrame, Any]:
    """As `Explainer._model_input`."""
    if not columns:
        raise InputError("No column is left for the model. Name fewer in ", Option("ignore"), ".")
    frame, given = pd.concat([column for column, _ in columns.values()], axis=1), table.raw.file.given
    return frame, frame if given is None else given


@contextmanager
def _with_likely_cause(table: Table, names: list[str] | None = None) -> Iterator[None]:
    """A model that fails on its table most likely lacks a column, or was fitted on columns that were converted."""
    try:
        yield
    except ModelFailed as fault:
        columns, typed, cause = table.all_columns, dict(table.options.types), str(fault).rstrip(".")
        names = names or list(table.X)
        if lacking := [name for name in columns if name not in names and f"'{name}'" in cause]:
            is_outcome = lacking[0] == table.target
            raise ModelFailed(
                f"{cause}. It did not get '{lacking[0]}', which was ",
                "taken as the outcome. If the file has none, give '' in "
                if is_outcome
                else "set aside. Name it in ",
                Option("target" if is_outcome else "keep"),
                ".",
            ) from fault
        text = [
            name
            for name in names
            if name not in typed
            and kind_of(columns[name]) != NOMINAL
            and table.raw.column(name).dtype == "str"
        ]
        if not text:
            raise
        hint = Message(
            f"{cause}. It got {quoted_list(text)} as text, as pandas reads the file. If it was "
            "fitted on numbers or dates there, say so with ",
            Option("types"),
            ".",
        )
        raise ModelFailed(hint) from fault
