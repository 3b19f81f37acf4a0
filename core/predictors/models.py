"""A user's model, or a column of its predictions, as a predictor."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Ints
from lazypath.core.data.labels import class_codes
from lazypath.core.data.target import Target, target_of
from lazypath.core.evaluation.cross_validation import Answerer
from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.explainer import table_explainer
from lazypath.core.explainer.table_model import TableExplainer
from lazypath.core.progress import Progress, unwatched

from .base import Predictions, Predictor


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

    def own_rows(self) -> tuple[Iterator[tuple[Answerer, Ints]], int]:
        def answer(rows: pd.DataFrame) -> Outcomes:
            return self.model.row_outcomes(rows.index, with_paths=True)

        places = np.flatnonzero(self.described.notna())
        return iter([(answer, places)]), len(places)

    @property
    def can_judge(self) -> bool:
        return self.model.can_judge

    @property
    def pos_label(self) -> str | None:
        scores = self.model.scores
        return (
            None if self.table.amount or scores.interest is None else scores.data.class_names[scores.interest]
        )

    @property
    def gives_odds(self) -> bool:
        return self.model.scores.are_probabilities

    def table_scores(self, progress: Progress = unwatched) -> TableScores | None:
        scores = self.model.scores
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
        name = self.as_recorded(label)
        return replace(target, choices=tuple(sorted({*target.choices, name})), label=name)

    def _fit(self) -> TableExplainer:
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
