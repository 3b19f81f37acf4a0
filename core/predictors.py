"""Who predicts: one of our methods, a user's model, or a column of its predictions.

A new kind of predictor is a subclass of `Predictor`, and a line in `predictor_of`.
"""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from .algorithms.lazy import Outcomes
from .base import PathModel
from .base.risk import Interest, cut_option, evident_class, usual_interest
from .cache import Cache
from .data.arrays import Floats, Ints, top_threshold
from .data.reading import Table
from .data.target import Target, class_names, target_of
from .errors import InputError, Option, TableWarning
from .estimators import Setup
from .evaluation.cross_validation import Answerer, CrossValidation
from .evaluation.folds import fold_of
from .evaluation.held_out import MOST_ROWS, HeldOut, held_out
from .evaluation.table_scores import TableScores
from .explainer import Explainer, table_explainer
from .explainer.labels import class_codes, place_of
from .explainer.meaning import which_class
from .progress import Progress, unwatched
from .trace import Trace
from .trace.rule_writer import Inexpressible

_KEPT = 12
# `top` takes its threshold from the held-out scores of at most this many rows.
_TOP_ROWS = 20_000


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

    @abstractmethod
    def scores(self, label: str) -> Floats | None:
        """The score for a class behind each of its `predictions`, or None if it gives only labels."""

    @property
    @abstractmethod
    def pos_label(self) -> str | None:
        """The class that scores are for, as a trace names it. None for an amount, or if it is each row's label."""

    @abstractmethod
    def table_scores(self, progress: Progress = unwatched) -> TableScores | None:
        """What percentiles are measured against. None if it gives only labels."""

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
        found, population = self.model.outcomes(rows, with_paths=True), self.table.population
        if population is None:
            return found
        if self._is_counted:
            from .database.recount import counted_outcomes

            with suppress(Inexpressible):
                return counted_outcomes(found, self.model, population)
        warnings.warn(f"The rules and their counts rest on {population.about}.", TableWarning, stacklevel=2)
        return found

    @property
    def _is_counted(self) -> bool:
        """Whether a database counts its rules in all rows."""
        return False

    def answered(self, rows: pd.DataFrame) -> Ints:
        """The positions of those new rows for which it has an answer."""
        return np.arange(len(rows))

    def without_attribute(self, name: str | None) -> Self:
        """The same predictor, where a column such as another model's predictions is no attribute."""
        if name not in self.table.X or self.table.model is not None:
            return self
        other = copy.copy(self)
        other.table, other._kept = (
            replace(self.table, frame=self.table.frame.drop(columns=name)),
            Cache(_KEPT),
        )
        return other

    def refittable(self) -> "MethodPredictor":
        """Itself, for work that fits it again."""
        if not isinstance(self, MethodPredictor):
            raise InputError(
                "This check fits a method again, which cannot be done with your model. "
                "The answer itself says how often the model follows the rule."
            )
        return self


class MethodPredictor(Predictor):
    """One of our methods, which learns from the table's recorded outcomes."""

    can_refit = True

    def __init__(self, table: Table, setup: Setup) -> None:
        super().__init__(table)
        self.setup = setup.for_amounts if table.amount else setup
        # In a table with a user's model, the threshold is for that model.
        options = table.options
        self._cut = None if table.explains_model else cut_option(options.threshold, options.top)
        if self._cut:
            self._check_cut(self._cut)

    @property
    def title(self) -> str:
        return self.setup.title

    @property
    def described(self) -> pd.Series:
        return self.table.y

    @property
    def estimator(self) -> Any:
        """A new one, which is not fitted."""
        return self._estimator(self.interest)

    @property
    def pos_label(self) -> str | None:
        return self._kept.get("pos_label", self._pos_label)

    @property
    def interest(self) -> Interest:
        """With `top`, this labels held-out rows."""
        label, options = self.pos_label, self.table.options
        if self._cut != "top":
            return Interest(label, options.threshold if self._cut else None)
        assert options.top is not None
        scores = self.table_scores().of(label)
        return Interest(label, top_threshold(scores, options.top), options.top)

    def table_scores(self, progress: Progress = unwatched) -> TableScores:
        """The extra rows that a sample has of a rare class would shift every percentile, so they are left out."""
        scores, population = self._held_out_scores(progress), self.table.population
        return scores if population is None else scores.without(population.added)

    def _held_out_scores(self, progress: Progress) -> TableScores:
        if self._cut != "top":
            return TableScores.held_out(self.held_out(progress))
        table, plain = self.table, self._estimator(Interest(self.pos_label))
        work = partial(held_out, plain, table.X, table.y, groups=table.groups, times=table.times)
        return TableScores.held_out(
            self._kept.get("top", lambda: work(most_rows=_TOP_ROWS, progress=progress))
        )

    @property
    def has_table_scores(self) -> bool:
        return self._kept.peek("top" if self._cut == "top" else self._held_out_key(MOST_ROWS)) is not None

    def keep(self, held: HeldOut) -> None:
        """Take the result of `held_out` from another process."""
        self._kept.get(self._held_out_key(MOST_ROWS), lambda: held)

    def with_percentile(self, trace: Trace) -> Trace:
        """It takes a cross-validation, so it is worked out when it is first read."""
        risk = trace.risk
        assert risk is not None

        def percentile() -> float | None:
            try:
                scores = self.table_scores()
            except InputError:
                return None  # too few rows to hold any out
            return float(scores.percentiles(np.array([risk.score]), [risk.label])[0])

        return replace(trace, risk=replace(risk, percentile=percentile))

    @property
    def folds(self) -> CrossValidation:
        table = self.table
        return self._kept.get(
            "folds", lambda: CrossValidation.of(self.estimator, table.X, table.y, table.groups, table.times)
        )

    def held_out(self, progress: Progress = unwatched, most_rows: int | None = MOST_ROWS) -> Any:
        """As `evaluation.held_out.held_out`."""
        table = self.table
        key = _, most = self._held_out_key(most_rows)
        work = partial(held_out, self.estimator, table.X, table.y, groups=table.groups, times=table.times)
        return self._kept.get(key, lambda: work(most_rows=most, progress=progress))

    def predictions(self, progress: Progress = unwatched) -> Predictions:
        held = self.held_out(progress, most_rows=None)
        kind = float if self.table.amount else object
        values = pd.Series(held.answers, held.positions, dtype=kind).reindex(range(len(held.folds)))
        return Predictions(values, self.title, held.folds)

    def scores(self, label: str) -> Floats | None:
        held = self.held_out(most_rows=None)
        if label not in held.class_names:
            return None
        scores = np.full(len(held.folds), np.nan)
        scores[held.positions] = held.outcomes.probabilities[:, held.class_names.index(label)]
        return scores

    def own_rows(self) -> tuple[Iterator[tuple[Answerer, Ints]], int]:
        unlabelled = np.flatnonzero(self.table.y.isna())

        def answerers() -> Iterator[tuple[Answerer, Ints]]:
            yield from self.folds.answerers(None, with_paths=True)
            if len(unlabelled):
                yield partial(self.model.outcomes, with_paths=True), unlabelled

        return answerers(), int((self.folds.folds >= 0).sum()) + len(unlabelled)

    def _fit(self) -> PathModel:
        return self.estimator.fit(self.table.X, self.table.y, self.table.groups)

    def _estimator(self, interest: Interest) -> Any:
        estimator = self.setup.estimator(self.table)
        estimator._interest = interest
        if self._is_counted:
            estimator._class_weights = self.table.population.class_weights
        return estimator

    @property
    def _is_counted(self) -> bool:
        """The published walks stay as they are, on the sample."""
        return self.table.population is not None and self.setup.method == "guided"

    def _held_out_key(self, most_rows: int | None) -> tuple[str, int | None]:
        return "held out", most_rows if most_rows and most_rows < self.table.y.count() else None

    def _pos_label(self) -> str | None:
        table = self.table
        if table.amount:
            return None
        counts = class_names(table.y).value_counts(sort=False)
        if table.options.pos_label and not table.explains_model:
            return self.target.label
        return usual_interest(tuple(counts.index), counts.to_numpy()).label

    def _check_cut(self, cut: str) -> None:
        options, names = self.table.options, self.target.choices
        if options.threshold is not None and not 0 <= options.threshold <= 1:
            raise InputError("The scores are probabilities, so ", Option(cut), " must be between 0 and 1.")
        if not (options.pos_label or evident_class(names)):
            raise which_class(names)


class ModelPredictor(Predictor):
    """A user's model, which can be called."""

    rows_at_once = 500

    @property
    def title(self) -> str:
        return "your model"

    @property
    def described(self) -> pd.Series:
        return self._kept.get("answers", self._answers)

    def predictions(self, progress: Progress = unwatched) -> Predictions:
        return Predictions(self.described, self.title)

    def scores(self, label: str) -> Floats | None:
        found = self.table_scores()
        if found is None or label not in (names := [*map(self.as_recorded, found.names)]):
            return None
        scores = np.full(len(self.table.frame), np.nan)
        scores[found.positions] = found.of(found.names[names.index(label)])
        return scores

    def own_rows(self) -> tuple[Iterator[tuple[Answerer, Ints]], int]:
        places = np.flatnonzero(self.described.notna())
        return iter([(lambda rows: self.model.row_outcomes(rows.index, with_paths=True), places)]), len(
            places
        )

    @property
    def can_judge(self) -> bool:
        return self.model.can_judge

    @property
    def pos_label(self) -> str | None:
        scores = self.model._model.scores
        return (
            None if self.table.amount or scores.interest is None else scores.data.class_names[scores.interest]
        )

    @property
    def gives_odds(self) -> bool:
        return self.model._model.scores.are_probabilities

    def table_scores(self, progress: Progress = unwatched) -> TableScores | None:
        scores = self.model._model.scores
        if scores.table is None:
            return None
        return TableScores(scores.data.positions, scores.data.class_names, scores.table)

    def as_recorded(self, label: str) -> str:
        return str(self._as_recorded(np.array([label], dtype=object))[0])

    def answered(self, rows: pd.DataFrame) -> Ints:
        return np.flatnonzero(pd.notna(self.model.predict(rows[self.table.X.columns])))

    def _target(self) -> Target:
        """The model's class of interest counts even if no row of the table gets it."""
        target, label = target_of(self.table, self.described), self.model.pos_label_
        if label is None:
            return target
        name = str(self._as_recorded(np.array([label], dtype=object))[0])
        return replace(target, choices=tuple(sorted({*target.choices, name})), label=name)

    def _fit(self) -> Explainer:
        return table_explainer(self.table)

    def _answers(self) -> pd.Series:
        if self.table.amount:
            return pd.Series(self.model.labels_, dtype=float)
        return pd.Series(self._as_recorded(np.array(self.model.labels_, dtype=object)))

    def _as_recorded(self, labels: np.ndarray) -> np.ndarray:
        """Spelled as the recorded classes are."""
        classes = np.array(self.table.y.dropna().unique().tolist(), dtype=object)
        codes = class_codes(labels, classes)
        labels[codes >= 0] = classes[codes[codes >= 0]]
        return labels


class ColumnPredictor(ModelPredictor):
    """A column of the table, which holds what a user's model predicted."""

    can_predict = False

    @property
    def title(self) -> str:
        return f"the column '{self.table.predictions}'"


def predictor_of(table: Table, setup: Setup) -> Predictor:
    """The user's own model if the table has one, and otherwise the method."""
    if table.model is not None:
        return ModelPredictor(table)
    return ColumnPredictor(table) if table.predictions else MethodPredictor(table, setup)
