"""How a method did on rows that it had not seen, beside the answer that needs no model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.errors import InputError
from lazypath.core.progress import Progress, unwatched

from .cross_validation import Batch, CrossValidation, in_batches
from .folds import copies_in, fold_of, training_rows
from .trivial import TrivialAnswer, trivial_answer

Groups = Ints | Literal["copies"] | None

# This many rows measure a method well enough.
MOST_ROWS = 5_000
# Rows between two reports of progress, each of which is a chance to stop.
_BATCH = 2_000
# The rows of a batch share their nodes, so a whole table is answered sooner in large batches.
_LARGE_BATCH = 20_000


@dataclass(frozen=True)
class AmountErrors:
    """How far the estimates for some `rows` were from the recorded amounts.

    `error` is the mean absolute error, and `trivial_error` that of always predicting the training rows' mean.
    `r2` is the fraction of the squared error of that mean which the estimates remove. It is None if the mean makes
    no error. `coverage` is the rate of amounts inside their 80% range, if they have one.
    """

    rows: int
    error: float
    trivial_error: float
    r2: float | None
    coverage: float | None
    description: str = ""

    @classmethod
    def of(
        cls,
        recorded: Floats,
        amounts: Floats,
        intervals: Floats | None,
        means: Floats | float,
        description: str = "",
    ) -> Self:
        errors, trivial = amounts - recorded, means - recorded
        r2 = coverage = None
        if np.ptp(recorded) and trivial @ trivial:
            r2 = float(1 - errors @ errors / (trivial @ trivial))
        if intervals is not None:
            coverage = float(((intervals[:, 0] <= recorded) & (recorded <= intervals[:, 1])).mean())
        error, trivial_error = float(np.abs(errors).mean()), float(np.abs(trivial).mean())
        return cls(len(recorded), error, trivial_error, r2, coverage, description)

    @property
    def beats_trivial(self) -> bool:
        return self.error < self.trivial_error * (1 - 1e-9)


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOut:
    """One entry for each row that was answered, in the table's order."""

    outcomes: Outcomes
    positions: Ints  # in the table, from 0
    answers: np.ndarray  # labels of y's type, or amounts
    folds: Ints  # for every row of the table, its fold; negative if it is never held out
    description: str

    def __len__(self) -> int:
        return len(self.positions)

    def left_out(self, position: int) -> tuple[int, ...]:
        """`explain_row(position, leave_out=...)` with these rows gives the answer held here."""
        return fold_of(self.folds, position) or (int(position),)

    def to_dict(self, answer: Any) -> dict[str, Any]:
        """The figures that bear on one `answer`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOutAmounts(HeldOut):
    errors: AmountErrors

    def to_dict(self, answer: Any) -> dict[str, Any]:
        return {"held_out": vars(self.errors), "beats_trivial": self.errors.beats_trivial}


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOutLabels(HeldOut):
    cost_model: CostModel
    actual: Ints  # the recorded class, as an index into `class_names`

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(self.cost_model.classes)

    @property
    def right(self) -> Flags:
        return self.outcomes.given == self.actual

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def total_cost(self) -> float:
        """Of the tests and the mistakes of all the rows."""
        mistakes = self.cost_model.mistakes[self.outcomes.given, self.actual]
        return float((self.outcomes.spent + mistakes).sum())

    @property
    def trivial(self) -> TrivialAnswer:
        return trivial_answer(self.actual, self.cost_model)

    @property
    def beats_trivial(self) -> bool:
        """Whether the method is more accurate than the trivial answer or, with costs, cheaper."""
        return self.trivial.beaten_by(self.total_cost)

    def record(self, label: Any) -> tuple[int, int]:
        """(right, given): how often this label matched the recorded class, and how often it was given."""
        given = self.outcomes.given == self.class_names.index(str(label))
        return int(self.right[given].sum()), int(given.sum())

    def base_rate(self, label: Any) -> float:
        """The rate of these rows that are recorded as this label: the record of giving it blindly."""
        return float(np.mean(self.actual == self.class_names.index(str(label))))

    def to_dict(self, answer: Any) -> dict[str, Any]:
        right, given = self.record(answer)
        record = {"right": right, "given": given, "base_rate": self.base_rate(answer)}
        return {
            "held_out": {**record, "description": self.description},
            "trivial": vars(self.trivial),
            "beats_trivial": self.beats_trivial,
        }


def held_out(
    estimator: Any,
    X: pd.DataFrame,
    y: pd.Series,
    *,
    groups: Groups = "copies",
    times: pd.Series | None = None,
    most_rows: int | None = MOST_ROWS,
    progress: Progress = unwatched,
) -> Any:
    """`HeldOutLabels` from a classifier, and `HeldOutAmounts` from a regressor.

    Pass `Table.groups`, which knows the IDs; by default only exact copies are kept together. With
    `Table.times`, each row is answered from earlier rows. Beyond `most_rows` (None for no limit) a seeded sample
    is answered. `progress` may raise to stop the work.
    """
    if most_rows is not None and most_rows < 1:
        raise InputError(f"At least one row must be held out, not {most_rows}.")
    related = copies_in(X, y) if isinstance(groups, str) else groups
    folds = CrossValidation.of(estimator, X, y, related, times)
    total = min(int((folds.folds >= 0).sum()), most_rows or len(X))
    answerers = folds.answerers(most_rows, with_paths=False)
    return gathered(folds, in_batches(answerers, X, total, progress, _BATCH if most_rows else _LARGE_BATCH))


def gathered(folds: CrossValidation, batches: Iterable[Batch]) -> HeldOut:
    """Batches from any of the folds, as one result."""
    places, parts = zip(*batches, strict=True)
    rows = np.concatenate(places)
    outcomes, rows = Outcomes.joined(parts).pick(np.argsort(rows)), np.sort(rows)
    description, recorded = folds.description(len(rows)), folds.y.iloc[rows]
    shared: Any = {"outcomes": outcomes, "positions": rows, "folds": folds.folds, "description": description}
    if (classes := folds.classes) is not None:
        names, attributes = tuple(map(str, classes.tolist())), tuple(map(str, folds.X.columns))
        return HeldOutLabels(
            **shared,
            answers=classes[outcomes.given],
            cost_model=CostModel(folds.estimator.costs or Costs(), names, attributes),
            actual=pd.Index(classes).get_indexer(recorded),
        )
    assert outcomes.amounts is not None
    amounts = folds.y.to_numpy(float, na_value=np.nan)
    means = np.array(
        [amounts[training_rows(folds.folds, fold)].mean() for fold in range(folds.folds.max() + 1)]
    )
    errors = AmountErrors.of(
        amounts[rows], outcomes.amounts, outcomes.intervals, means[folds.folds[rows]], description
    )
    return HeldOutAmounts(**shared, answers=outcomes.amounts, errors=errors)
