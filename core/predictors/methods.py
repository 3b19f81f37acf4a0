"""One of our methods as a predictor."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.base import PathModel
from lazypath.core.base.risk import Interest, check_probability, cut_option, usual_interest, which_class
from lazypath.core.data.arrays import Ints, top_threshold
from lazypath.core.data.labels import evident_class
from lazypath.core.data.reading import Table
from lazypath.core.data.target import Target, class_names
from lazypath.core.estimators import Setup
from lazypath.core.estimators.base import with_interest
from lazypath.core.evaluation.cross_validation import Answerer, CrossValidation
from lazypath.core.evaluation.held_out import MOST_ROWS, HeldOut, held_out
from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace
from lazypath.core.trace.rule_writer import Inexpressible

from .base import Predictions, Predictor

# `top` takes its threshold from the held-out scores of at most this many rows.
_TOP_ROWS = 20_000


class MethodPredictor(Predictor):
    """One of our methods, which learns from the table's recorded outcomes."""

    can_refit = True
    setup: Setup

    def __init__(self, table: Table, setup: Setup) -> None:
        super().__init__(table)
        self.setup = setup.for_amounts if table.amount else setup
        # In a table with a user's model, the threshold is for that model.
        options = table.options
        self._cut = None if table.explains_model else cut_option(options.threshold, options.top)
        if self._cut:
            self._check_cut()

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
        if self._cut == "top":
            plain = self._estimator(Interest(self.pos_label))
            held = self._kept.get("top", lambda: self._cross_validate(plain, _TOP_ROWS, progress))
        else:
            held = self.held_out(progress)
        return TableScores.held_out(held).among(self.table.at_random)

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
            if (scores := self.scores_to_rank_by()) is None:
                return None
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
        key = _, most = self._held_out_key(most_rows)
        estimator = self.estimator
        return self._kept.get(key, lambda: self._cross_validate(estimator, most, progress))

    def predictions(self, progress: Progress = unwatched) -> Predictions:
        held = self.held_out(progress, most_rows=None)
        kind = float if self.table.amount else object
        values = pd.Series(held.answers, held.positions, dtype=kind).reindex(range(len(held.folds)))
        return Predictions(values, self.title, held.folds)

    def _all_scores(self) -> TableScores:
        return TableScores.held_out(self.held_out(most_rows=None))

    def refittable(self) -> Self:
        return self

    def own_rows(self) -> tuple[Iterator[tuple[Answerer, Ints]], int]:
        unlabelled = np.flatnonzero(self.table.y.isna())

        def answerers() -> Iterator[tuple[Answerer, Ints]]:
            yield from self.folds.answerers(None, with_paths=True)
            if len(unlabelled):
                yield partial(self.model.outcomes, with_paths=True), unlabelled

        return answerers(), int((self.folds.folds >= 0).sum()) + len(unlabelled)

    def _fit(self) -> PathModel:
        return self.estimator.fit(self.table.X, self.table.y, self.table.groups)

    def _target(self) -> Target:
        """The class that a threshold flags is of interest, even if it is the common one."""
        target = super()._target()
        if (
            self._cut
            and not self.table.options.pos_label
            and (place := evident_class(target.choices)) is not None
        ):
            return target.looking_for(target.choices[place])
        return target

    def _estimator(self, interest: Interest) -> Any:
        weights = self.table.population.class_weights if self._is_counted else None
        return with_interest(self.setup.estimator(self.table), interest, weights)

    def _cross_validate(self, estimator: Any, most_rows: int | None, progress: Progress) -> HeldOut:
        table = self.table
        return held_out(
            estimator,
            table.X,
            table.y,
            groups=table.groups,
            times=table.times,
            most_rows=most_rows,
            progress=progress,
        )

    def _in_all_rows(self, found: Outcomes) -> Outcomes:
        if self._is_counted:
            from lazypath.core.database.recount import counted_outcomes

            with suppress(Inexpressible):
                return counted_outcomes(found, self.model, self.table.population)
        return super()._in_all_rows(found)

    @property
    def _is_counted(self) -> bool:
        """Whether a database counts its rules in all rows. The published walks stay as they are, on the sample."""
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

    def _check_cut(self) -> None:
        options, names = self.table.options, self.target.choices
        check_probability(options.threshold)
        if not options.pos_label and evident_class(names) is None:
            raise which_class(names)
