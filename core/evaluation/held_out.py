"""Each row's label from a model that has not seen the row."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Dataset, learn_dataset
from lazypath.core.errors import InputError
from lazypath.core.progress import Progress, unwatched

from .folds import SCHEMES, copies_in, count_groups, fold_of, groups_among
from .predictions import only_class, predict_rows
from .trivial import TrivialAnswer, trivial_answer

if TYPE_CHECKING:
    from lazypath.core.estimators import PathClassifier, Setup


Groups = Ints | Literal["copies"] | None

MOST_ROWS = 5_000
_SCHEME = SCHEMES["10"]
# Rows labelled between two reports of progress, each of which is a chance to stop.
_BATCH = 1_000


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOut(Outcomes):
    """One entry for each row that was labelled, in the table's order."""

    positions: Ints  # in the table, from 0
    classes: np.ndarray  # sorted, of y's type: the columns of `probabilities` and `counts`
    attributes: tuple[str, ...]  # the columns of `tested`
    actual: Ints  # the recorded class, as an index into `classes`
    mistake_costs: Floats
    folds: Ints  # for every row of the table, its fold; -1 without a class
    description: str
    groups: int | None  # how many, if related rows were kept in one fold
    trivial: TrivialAnswer  # on the labelled rows

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(str(label) for label in self.classes.tolist())

    @property
    def labels(self) -> np.ndarray:
        return self.classes[self.given]

    @property
    def recorded(self) -> np.ndarray:
        return self.classes[self.actual]

    @property
    def right(self) -> Flags:
        return self.given == self.actual

    @property
    def support(self) -> Floats:
        """How many training rows decided each label."""
        return self.counts.sum(axis=1)

    @property
    def costs(self) -> Floats:
        """Each row's total cost: its tests, and its mistake if it is one."""
        return self.spent + self.mistake_costs

    @property
    def total_cost(self) -> float:
        return float(self.costs.sum())

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def beats_trivial(self) -> bool:
        """Whether the method is more accurate than the trivial answer or, with costs, cheaper."""
        return self.trivial.beaten_by(self.total_cost)

    @property
    def sampled(self) -> bool:
        return len(self) < int((self.folds >= 0).sum())

    def left_out(self, position: int) -> tuple[int, ...]:
        """The row's fold. `explain_row(position, leave_out=...)` with it gives the label held here."""
        return fold_of(self.folds, position) or (int(position),)

    def record(self, label: Any) -> tuple[int, int]:
        """(right, given): how often this label matched the recorded class, and how often it was given."""
        given = np.array([name == str(label) for name in self.class_names])[self.given]
        return int(self.right[given].sum()), int(given.sum())

    def base_rate(self, label: Any) -> float:
        """The rate of these rows that are recorded as this label: the record of giving it blindly."""
        return float(np.mean(self.actual == self.class_names.index(str(label))))


def held_out(
    setup: "Setup",
    X: pd.DataFrame,
    y: pd.Series,
    *,
    groups: Groups = "copies",
    most_rows: int | None = MOST_ROWS,
    progress: Progress = unwatched,
) -> HeldOut:
    """Label rows by 10 stratified folds with seed 0, or by leave-one-out where no class has 10 rows.

    Rows that share a number in `groups` stay in one fold. Pass `Table.groups`, which knows the IDs; by
    default only exact copies are found.
    Rows without a class are skipped. Beyond `most_rows` (None for no limit) a seeded sample is labelled.
    `progress(rows done, rows in all)` may raise to stop the work.
    """
    if most_rows is not None and most_rows < 1:
        raise InputError(f"At least one row must be held out, not {most_rows}.")
    groups = copies_in(X, y) if isinstance(groups, str) else groups
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*without a class")
        data = learn_dataset(X, y)[0]
        model = setup.build().fit(X, y, groups=groups)
    groups = groups_among(groups, data.positions)
    folds = _SCHEME.folds(data.y, groups=groups)
    samples = fold_samples(folds, most_rows or len(data))
    rows = np.concatenate(samples)
    parts, done = [], 0
    progress(0, len(rows))
    for fold, sample in zip(folds, samples, strict=False):
        label = _labeller(model, data, fold)
        for start in range(0, len(sample), _BATCH):
            batch = sample[start : start + _BATCH]
            parts.append(label(X.iloc[data.positions[batch]]))
            done += len(batch)
            progress(done, len(rows))
    found, order, rows = Outcomes.joined(parts), np.argsort(rows), np.sort(rows)
    columns = vars(found.pick(order))
    fold_of = np.full(len(X), -1)
    for number, fold in enumerate(folds):
        fold_of[data.positions[fold]] = number
    cost_model = CostModel(setup.costs or Costs(), data.class_names, data.names)
    return HeldOut(
        **columns,
        positions=data.positions[rows],
        classes=data.classes,
        attributes=data.names,
        actual=data.y[rows],
        mistake_costs=cost_model.mistakes[columns["given"], data.y[rows]],
        folds=fold_of,
        description=_description(data, groups, len(rows)),
        groups=count_groups(groups),
        trivial=trivial_answer(data.y[rows], cost_model),
    )


def fold_samples(folds: list[Ints], most: int) -> list[Ints]:
    """Up to `most` rows from as few folds as possible: each fold is a fair sample, and costs a fit."""
    samples = []
    for fold in folds:
        if most > 0:
            samples.append(np.sort(np.random.default_rng(0).permutation(fold)[:most]))
            most -= len(fold)
    return samples


def _labeller(model: "PathClassifier", data: Dataset, fold: Ints) -> Callable[[pd.DataFrame], Outcomes]:
    training = np.delete(data.y, fold)
    if (training == training[0]).all():
        return lambda X: only_class(training, X, data.classes)
    fitted = model.without(tuple(data.positions[fold].tolist()))
    return lambda X: predict_rows(fitted, X, data.classes)


def _description(data: Dataset, groups: Ints | None, labelled: int) -> str:
    how = "leave-one-out" if _SCHEME.falls_back(data.y, groups) else _SCHEME.title
    rows = f"all {labelled:,}" if labelled == len(data) else f"a sample of {labelled:,} of the {len(data):,}"
    together = "" if groups is None else ", with rows of the same ID or exact copies kept in one fold"
    return f"{how}, on {rows} rows{together}"
