"""What every kind of predictor can be asked."""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.base import PathModel
from lazypath.core.cache import Cache
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.labels import place_of
from lazypath.core.data.reading import Table
from lazypath.core.data.target import Target, target_of
from lazypath.core.errors import InputError, TableWarning
from lazypath.core.estimators import Setup
from lazypath.core.evaluation.cross_validation import Answerer
from lazypath.core.evaluation.folds import fold_of
from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace

if TYPE_CHECKING:
    from .methods import MethodPredictor

_KEPT = 12


@dataclass(frozen=True, eq=False)
class Predictions:
    """`values` has a label or an amount for each row, or a missing value. `source` names the predictor.

    `folds` has each row's fold in the cross-validation, or a negative number. It is None for the user's own model.
    """

    values: pd.Series
    source: str
    folds: Ints | None = None

    def left_out(self, row: int) -> tuple[int, ...]:
        """The rows that the model which predicted this row did not see."""
        return () if self.folds is None else fold_of(self.folds, row)


class Predictor(ABC):
    """It fits its `model` when that is first needed, and keeps it. Threads may share it."""

    can_predict: ClassVar[bool] = True  # whether it can be asked about a new row
    can_refit: ClassVar[bool] = False  # whether it can learn again from other rows
    rows_at_once: ClassVar[int] = 2_000  # that get their rules and reasons between two reports of progress

    setup: Setup | None = None  # the method and its options, if it is one of ours

    def __init__(self, table: Table) -> None:
        self.table, self._kept = table, Cache(_KEPT)

    @property
    def model(self) -> Any:
        """The `PathModel` that explains its answers, fitted on the whole table. Do not change it."""
        return self._kept.get("model", self._fit)

    @property
    def target(self) -> Target:
        return self._kept.get("target", self._target)

    @property
    def recorded(self) -> pd.Series:
        """The recorded outcomes. All are missing if there are none that its answers can be compared with."""
        return self.table.y if self.can_judge else pd.Series(None, self.table.y.index, dtype=object)

    @property
    def can_judge(self) -> bool:
        """Whether the table has recorded outcomes with the classes, or on the scale, of its answers."""
        return self.table.recorded is not None

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name, as it stands inside a sentence."""

    @property
    @abstractmethod
    def described(self) -> pd.Series:
        """The answers that its rules describe, one for each row of the table."""

    @abstractmethod
    def predictions(self, progress: Progress = unwatched) -> Predictions:
        """Its answer for each row of the table. One of our methods has not seen the row."""

    def scores(self, label: str) -> Floats | None:
        """The score for a class behind each of its `predictions`, or None if it gives only labels."""
        found = self._all_scores()
        if found is None or label not in (names := [*map(self.as_recorded, found.names)]):
            return None
        scores = np.full(len(self.table.frame), np.nan)
        scores[found.positions] = found.columns[:, names.index(label)]
        return scores

    def _all_scores(self) -> TableScores | None:
        return self.table_scores()

    @property
    @abstractmethod
    def pos_label(self) -> str | None:
        """The class that scores are for, as a trace names it. None for an amount, or if it is each row's label."""

    @abstractmethod
    def table_scores(self, progress: Progress = unwatched) -> TableScores | None:
        """What percentiles are measured against. None if it gives only labels."""

    def scores_to_rank_by(self, progress: Progress = unwatched) -> TableScores | None:
        """As `table_scores`, but None for a table with too few rows to hold any out."""
        try:
            return self.table_scores(progress)
        except InputError:
            return None

    @property
    def has_table_scores(self) -> bool:
        """Whether they can be had at once."""
        return True

    @property
    def gives_odds(self) -> bool:
        """Whether the effects of its reasons are on the log-odds."""
        return not self.table.amount

    def with_percentile(self, trace: Trace) -> Trace:
        """One of its traces, with a percentile."""
        return trace

    def as_recorded(self, label: str) -> str:
        """A class as the table spells it."""
        return label

    @abstractmethod
    def own_rows(self) -> tuple[Iterator[tuple[Answerer, Ints]], int]:
        """What gives those answers with their rules, each with its rows; and how many rows that is."""

    @abstractmethod
    def _fit(self) -> PathModel: ...

    def _target(self) -> Target:
        target, label = target_of(self.table, self.described), self.table.options.pos_label
        if not label or self.table.amount:
            return target
        place = place_of(label, target.choices)
        return target.looking_for(label if place is None else target.choices[place])

    def outcomes(self, rows: pd.DataFrame) -> Outcomes:
        """Its answers for new rows, with their paths."""
        found = self.model.outcomes(rows, with_paths=True)
        return found if self.table.population is None else self._in_all_rows(found)

    def _in_all_rows(self, found: Outcomes) -> Outcomes:
        """For answers that come from the sample of a database's table."""
        about = self.table.population.about
        warnings.warn(f"The rules and their counts rest on {about}.", TableWarning, stacklevel=3)
        return found

    def answered(self, rows: pd.DataFrame) -> Ints:
        """The positions of those new rows for which it has an answer."""
        return np.arange(len(rows))

    def without_attribute(self, name: str | None) -> Self:
        """The same predictor, where a column such as another model's predictions is no attribute."""
        if name not in self.table.X or self.table.model is not None:
            return self
        other = copy.copy(self)
        other.table = replace(self.table, frame=self.table.frame.drop(columns=name))
        other._kept = Cache(_KEPT)
        return other

    def refittable(self) -> "MethodPredictor":
        """Itself, for work that fits it again."""
        raise InputError(
            "This check fits a method again, which cannot be done with your model. "
            "The answer itself says how often the model follows the rule."
        )
