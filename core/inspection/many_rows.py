"""A label or an amount, with its rule, support and cost, for every row of a file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.base import PathModel
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.names import distinct_names, with_columns
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.estimators import PathClassifier, Setup
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.evaluation.held_out_amounts import AmountErrors, amount_folds, training_means
from lazypath.core.evaluation.predictions import only_class, predict_rows
from lazypath.core.evaluation.trivial import TrivialAnswer, trivial_answer
from lazypath.core.explainer import Explainer
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import rule_text

# Rows between two reports of progress, each of which is a chance to stop.
_BATCH = 2_000

_Labeller = Callable[[pd.DataFrame], Outcomes]


@dataclass(frozen=True, eq=False)
class Labelled:
    """`frame` has a line for each row, indexed by its position. `usage` counts the rows that tested each
    attribute, most first. `checked` is (agreeing, all) over the rows that have a recorded class. For held-out
    labels, `total_cost` covers those rows too, and `trivial` is the answer that it should beat.
    """

    frame: pd.DataFrame
    labels: Mapping[str, int]
    usage: Mapping[str, int]
    checked: tuple[int, int]
    trivial: TrivialAnswer | None = None
    total_cost: float = 0.0
    id_heading: str | None = None
    # The paths then leave out the attributes that chose the neighbours, so `usage` would mislead.
    among_neighbors: bool = False
    # For an amount, which has no `labels`. The `errors` are those on the rows that have a recorded amount.
    unit: str = ""
    errors: AmountErrors | None = None

    @property
    def spread(self) -> float:
        """For an amount, the width of a typical range, which says how many digits are worth writing."""
        return float((self.frame["high"] - self.frame["low"]).median())

    def after(self, own: pd.DataFrame) -> pd.DataFrame:
        """The input's `own` columns, in their order, followed by the answers."""
        answers = self.frame.drop(columns=[self.id_heading] if self.id_heading else [])
        return with_columns(own.iloc[self.frame.index], answers)


def label_rows(
    model: PathModel, table: Table, rows: pd.DataFrame, progress: Progress = unwatched
) -> Labelled:
    """New rows, as `read_instances` gives them, by a model that was fitted on all of `table`."""
    parts = [(partial(model.outcomes, with_paths=True), np.arange(len(rows)))]
    return _labelled(model, parts, table, rows, len(rows), progress)


def label_unlabelled(model: PathModel, table: Table, progress: Progress = unwatched) -> Labelled:
    """The table's own rows that have no class."""
    places = np.flatnonzero(table.y.isna())
    parts = [(partial(model.outcomes, with_paths=True), places)]
    return _labelled(model, parts, table, _with_ids(table), len(places), progress)


def label_own_rows(explainer: Explainer, table: Table, progress: Progress = unwatched) -> Labelled:
    """Every row of the table that has a label from the user's model."""
    places = np.flatnonzero(pd.notna(explainer.labels_))
    parts = [(lambda rows: explainer.row_outcomes(rows.index, with_paths=True), places)]
    return _labelled(explainer, parts, table, _with_ids(table), len(places), progress)


def label_held_out(
    setup: Setup, model: PathModel, table: Table, progress: Progress = unwatched
) -> tuple[Labelled, Ints]:
    """Every row of the table, each by a model without the row's fold; and the folds, -1 without a class."""
    if not isinstance(model, PathClassifier):
        return _estimate_held_out(model, table, progress)
    folds = held_out(setup, table.X, table.y, groups=table.groups, most_rows=1).folds
    groups = (np.flatnonzero(folds == fold) for fold in np.unique(folds))
    parts = ((_without(model, table, places), places) for places in groups)
    labelled = _labelled(model, parts, table, _with_ids(table), len(folds), progress)
    known, classes = labelled.frame[folds >= 0], pd.Index(model.classes_)
    given, actual = classes.get_indexer(known["label"]), classes.get_indexer(table.y[folds >= 0])
    cost_model = CostModel(setup.costs or Costs(), tuple(map(str, classes)), tuple(table.X.columns))
    total_cost = float(cost_model.mistakes[given, actual].sum() + known["test_cost"].sum())
    return replace(labelled, trivial=trivial_answer(actual, cost_model), total_cost=total_cost), folds


def _estimate_held_out(model: PathModel, table: Table, progress: Progress) -> tuple[Labelled, Ints]:
    folds = amount_folds(table)
    groups = (np.flatnonzero(folds == fold) for fold in np.unique(folds))
    parts = ((partial(model.without(places.tolist()).outcomes, with_paths=True), places) for places in groups)
    labelled = _labelled(model, parts, table, _with_ids(table), len(folds), progress)
    errors = _errors(labelled.frame, table, training_means(table, folds)[folds >= 0])
    return replace(labelled, errors=errors), folds


def _without(model: PathClassifier, table: Table, places: Ints) -> _Labeller:
    training = table.y.drop(index=places).dropna()
    if training.nunique() == 1:
        left = model.classes_.tolist().index(training.iloc[0])
        return partial(only_class, np.full(len(training), left), classes=model.classes_)
    return partial(predict_rows, model.without(places.tolist()), classes=model.classes_, with_paths=True)


def _with_ids(table: Table) -> pd.DataFrame:
    return table.frame if table.ids is None else table.frame.assign(**{str(table.id_column): table.ids})


def _labelled(
    model: PathModel,
    parts: Iterable[tuple[_Labeller, Ints]],
    table: Table,
    rows: pd.DataFrame,
    total: int,
    progress: Progress,
) -> Labelled:
    if not total:
        raise InputError("There are no rows to label.")
    X, done, frames = rows[table.X.columns], 0, []
    usage = pd.Series(0, X.columns)
    progress(0, total)
    for label, places in parts:
        for start in range(0, len(places), _BATCH):
            batch = places[start : start + _BATCH]
            answer = label(X.iloc[batch])
            if isinstance(model, PathClassifier | Explainer) and not table.amount:
                frames.append(_answers(model, answer, tuple(X.columns)).set_axis(batch))
            else:
                frames.append(_amounts(answer).set_axis(batch))
            usage, done = usage + answer.tested.sum(axis=0), done + len(batch)
            progress(done, total)
    frame = pd.concat(frames).sort_index()
    if "paths" in frame and (frame["paths"] == 1).all():
        del frame["paths"]
    given, checked = frame.get("label", pd.Series()).astype(str), (0, 0)
    if (
        table.recorded is not None
        and table.target in rows
        and (recorded := rows[table.target].iloc[frame.index]).notna().any()
    ):
        frame.insert(1, "recorded", recorded.array)
        if not table.amount:
            checked = sum(map(_same, frame["label"], recorded)), int(recorded.notna().sum())
    frame.insert(0, "row", frame.index + 1)
    name = None
    if table.id_column in rows:
        name = distinct_names([*frame.columns, str(table.id_column)])[-1]
        frame.insert(1, name, rows[table.id_column].iloc[frame.index].array)
    usage = usage[usage > 0].sort_values(ascending=False, kind="stable")
    labels, local = given.value_counts().to_dict(), bool(getattr(model, "neighbors", None))
    labelled = Labelled(frame, labels, usage.to_dict(), checked, id_heading=name, among_neighbors=local)
    if not table.amount:
        return labelled
    return replace(labelled, unit=table.unit, errors=_errors(frame, table, float(table.y.mean())))


def _errors(frame: pd.DataFrame, table: Table, means: Floats | float) -> AmountErrors | None:
    if "recorded" not in frame:
        return None
    known = frame[frame["recorded"].notna()]
    # The range of a user's model is about its own predictions, and says nothing of what is recorded.
    intervals = None if table.explains_model else known[["low", "high"]].to_numpy()
    return AmountErrors.of(known["recorded"].to_numpy(float), known["amount"].to_numpy(), intervals, means)


def _amounts(answer: Outcomes) -> pd.DataFrame:
    assert answer.intervals is not None
    text, (low, high) = cache(rule_text), answer.intervals.T
    rules = [text(tuple(path)) or "(no test)" for path in answer.paths]
    support = _counts(answer.counts[:, 0])
    return pd.DataFrame(
        {"amount": answer.amounts, "low": low, "high": high, "rule": rules, "support": support}
    )


def _same(label: Any, recorded: Any) -> bool:
    return not pd.isna(recorded) and bool(label == recorded or str(label) == str(recorded))


def _answers(
    model: PathClassifier | Explainer, answer: Outcomes, attributes: tuple[str, ...]
) -> pd.DataFrame:
    each = np.arange(len(answer.given))
    single, sizes, text = answer.voters == 1, answer.counts.sum(axis=1), cache(rule_text)
    columns = {
        "label": model.classes_[answer.given],
        "estimate": answer.probabilities[each, answer.given],
        "rule": [
            f"(a vote of {voters} paths)" if voters > 1 else text(tuple(path)) or "(no test)"
            for path, voters in zip(answer.paths, answer.voters.tolist(), strict=True)
        ],
        "support": _counts(np.where(single, sizes, np.nan)),
        "agreeing": _counts(np.where(single, answer.counts[each, answer.given], np.nan)),
        "paths": answer.voters,
        "test_cost": answer.spent,
    }
    if isinstance(model, Explainer) and not model.gives_probabilities:
        del columns["estimate"]
    if getattr(model, "neighbors", None):
        # Without this, a reader would apply the rule to the whole table and find other counts.
        columns["counted_among"] = "the nearest rows"
    if (model.costs or Costs()).mistakes:
        names = tuple(map(str, model.classes_.tolist()))
        mistakes = CostModel(model.costs or Costs(), names, attributes).mistakes[answer.given]
        # A vote, and a walk with shrinkage, choose the label by the probabilities and not by the counts.
        by_counts = single & (not getattr(model, "shrinkage", 0))
        rates = np.where(by_counts[:, None], answer.counts / sizes[:, None], answer.probabilities)
        columns["expected_mistake_cost"] = (rates * mistakes).sum(axis=1)
    return pd.DataFrame(columns)


def _counts(values: np.ndarray) -> Any:
    """Whole numbers where they are whole: only C4.5 divides a row."""
    return pd.array(values, "Float64" if np.nansum(values % 1) else "Int64")
