"""The scores and curves of every method on one table."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.errors import unknown

from .fold import Answers
from .metrics import (
    METRICS,
    calibration,
    calibration_error,
    label_scores,
    roc_auc,
    scored_classes,
)
from .trivial import TrivialAnswer

_MOST_POINTS = 500


@dataclass(frozen=True, eq=False)
class TableResult:
    """Every method's held-out predictions on one table, with their scores and curves.

    Attributes
    ----------
    name : str
    classes : tuple of str
        The classes, sorted.
    y : ndarray
        Each row's recorded class, as an index into `classes`.
    mistakes : ndarray
        The cost matrix, indexed by the predicted class and then the actual class.
    folds : list of ndarray
        The rows that each fold holds out.
    answers : dict
        For each method, its predictions in each fold.
    cautions : tuple of str
        What limits the figures, such as a class with fewer rows than folds.
    leave_one_out : bool
        Whether the table was so small that each row, or each group, was held out alone.
    groups : int or None
        If rows with the same ID or exact copies were kept in one fold, the number of groups.
    trivial : TrivialAnswer
        The best single label for all rows, with its accuracy and total cost.
    encoded : dict
        For each classifier that is not Lazypath's, whether it was given the table encoded: text as one-hot
        columns, and missing numbers as the median of the training rows.
    time : str or None
        The column that orders the rows, if each fold was predicted from earlier rows only.

    Examples
    --------
    >>> from lazypath import evaluate
    >>> from lazypath.core.samples import SAMPLES
    >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
    >>> table = result.tables["iris"]
    >>> table
    <TableResult 'iris': 150 rows, 3 classes, 10 folds, 1 method>
    """

    name: str
    classes: tuple[str, ...]
    y: Ints
    mistakes: Floats
    folds: Sequence[Ints]
    answers: Mapping[str, Sequence[Answers]]
    cautions: tuple[str, ...]
    leave_one_out: bool
    groups: int | None
    trivial: TrivialAnswer
    encoded: Mapping[str, bool]
    time: str | None = None

    @property
    def repeats(self) -> int:
        """How often each row was held out, apart from the earliest rows of a table in time."""
        return 1 if self.time else sum(map(len, self.folds)) // len(self.y)

    @property
    def no_better_than_trivial(self) -> list[str]:
        """The methods that are no more accurate than the trivial answer or, with costs, no cheaper."""
        return [name for name, cost in self.means["total_cost"].items() if not self.trivial.beaten_by(cost)]

    @property
    def score_kinds(self) -> dict[str, str]:
        """What each method's AUC and curves use: "probabilities", "decision_function" or "labels"."""
        kinds = {name: {str(each.score_kind) for each in folds} for name, folds in self.answers.items()}
        # A fold with a single class fits nothing, and reports probabilities.
        return {
            name: min(found - {"probabilities"}, default="probabilities") for name, found in kinds.items()
        }

    @property
    def rarest(self) -> str:
        """The class with the fewest rows; the later on a tie."""
        return self.classes[-1 - int(np.bincount(self.y)[::-1].argmin())]

    @property
    def positive(self) -> str | None:
        """The rarer of two classes; None with more, where measures are means over the classes."""
        return self.rarest if len(self.classes) == 2 else None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each method and fold. One row is too few to score, so leave-one-out is one fold."""
        numbers = np.arange(len(self.folds))
        parts = [numbers] if self.leave_one_out else numbers[:, None]
        repeats = np.split(numbers, self.repeats)
        rows = []
        for method in self.answers:
            errors = [self._calibration_error(method, repeat) for repeat in repeats]
            for number, part in enumerate(parts):
                error = errors[number * len(repeats) // len(parts)]
                found = self._score(method, part) | {"calibration_error": error}
                rows.append({"method": method, "fold": number + 1, **found})
        return pd.DataFrame(rows, columns=["method", "fold", *METRICS])

    @cached_property
    def means(self) -> pd.DataFrame:
        """Method by metric, from the pooled predictions of all folds, and averaged over the repeats.

        A mean of the folds' scores would skip a rare class wherever a fold lacks it. ROC AUC alone is such a
        mean, as long as every fold holds every class: pooling would rank the scores of different models
        against each other, which lowers it.
        """
        repeats = np.split(np.arange(len(self.folds)), self.repeats)
        rows = [
            {
                "method": method,
                **self._score(method, repeat),
                "calibration_error": self._calibration_error(method, repeat),
            }
            for method in self.answers
            for repeat in repeats
        ]
        means = pd.DataFrame(rows).groupby("method", sort=False)[list(METRICS)].mean()
        if all(len(np.unique(self.y[rows])) == len(self.classes) for rows in self.folds):
            means["auc"] = self.scores.groupby("method")["auc"].mean()
        return means

    @property
    def spreads(self) -> pd.DataFrame:
        """Standard deviations over the folds; for the calibration error, over the repeats."""
        spreads = self.scores.groupby("method", sort=False)[list(METRICS)].std()
        one_a_repeat = self.scores.iloc[:: len(self.scores) // len(self.answers) // self.repeats]
        return spreads.assign(calibration_error=one_a_repeat.groupby("method")["calibration_error"].std())

    def confusion(self, method: str) -> pd.DataFrame:
        """The confusion matrix, summed over the folds.

        Parameters
        ----------
        method : str
            The method's name in the results.

        Returns
        -------
        DataFrame
            A row for each recorded class and a column for each predicted class.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> table = result.tables["iris"]
        >>> int(table.confusion("naive-bayes").to_numpy().trace())
        143
        """
        actual, given, _ = self._pooled(method)
        counts = np.zeros((len(self.classes),) * 2, dtype=int)
        np.add.at(counts, (actual, given), 1)
        return pd.DataFrame(
            counts, pd.Index(self.classes, name="recorded"), pd.Index(self.classes, name="predicted")
        )

    def roc_curve(self, method: str, label: str) -> pd.DataFrame:
        """The ROC curve of one class against the rest, with the folds pooled.

        Parameters
        ----------
        method : str
            The method's name in the results.
        label : str
            The class that is set against all the others.

        Returns
        -------
        DataFrame
            At most 500 points of the curve.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> table = result.tables["iris"]
        >>> list(table.roc_curve("naive-bayes", table.rarest))
        ['false_positive_rate', 'true_positive_rate']
        """
        from sklearn.metrics import roc_curve

        false, true, _ = roc_curve(*self._against_rest(method, label))
        return _thinned(pd.DataFrame({"false_positive_rate": false, "true_positive_rate": true}))

    def precision_recall_curve(self, method: str, label: str) -> pd.DataFrame:
        """The precision-recall curve of one class against the rest, with the folds pooled.

        Parameters
        ----------
        method : str
            The method's name in the results.
        label : str
            The class that is set against all the others.

        Returns
        -------
        DataFrame
            At most 500 points of the curve.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> table = result.tables["iris"]
        >>> list(table.precision_recall_curve("naive-bayes", table.rarest))
        ['recall', 'precision']
        """
        from sklearn.metrics import precision_recall_curve

        precision, recall, _ = precision_recall_curve(*self._against_rest(method, label))
        # The last point is scikit-learn's own end mark, which no threshold gives.
        return _thinned(pd.DataFrame({"recall": recall[-2::-1], "precision": precision[-2::-1]}))

    def calibration_curve(self, method: str, label: str) -> pd.DataFrame:
        """The calibration curve of one class against the rest, with the folds pooled.

        Parameters
        ----------
        method : str
            The method's name in the results.
        label : str
            The class that is set against all the others.

        Returns
        -------
        DataFrame
            For each band of probabilities: its mean, the observed rate of the class, and its rows.
            It is empty for a classifier that gives no probabilities.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> table = result.tables["iris"]
        >>> list(table.calibration_curve("naive-bayes", table.rarest))
        ['estimate', 'observed', 'rows']
        """
        has, scores = self._against_rest(method, label)
        rows = slice(None if self.score_kinds[method] == "probabilities" else 0)
        return calibration(has[rows], scores[rows])

    def __repr__(self) -> str:
        sizes = f"{len(self.y):,} rows, {len(self.classes):,} classes, {len(self.folds):,} folds"
        return f"<TableResult {self.name!r}: {sizes}, {size_of(self.answers, 'method')}>"

    def _against_rest(self, method: str, label: str) -> tuple[Flags, Floats]:
        if str(label) not in self.classes:
            raise unknown("class", label, self.classes)
        place = self.classes.index(str(label))
        actual, _, probabilities = self._pooled(method)
        return actual == place, probabilities[:, place]

    def _pooled(self, method: str, folds: Ints | None = None) -> tuple[Ints, Ints, Floats]:
        if method not in self.answers:
            raise unknown("method", method, self.answers)
        numbers = range(len(self.folds)) if folds is None else folds.tolist()
        answers = [self.answers[method][number] for number in numbers]
        return (
            self.y[np.concatenate([self.folds[number] for number in numbers])],
            np.concatenate([each.given for each in answers]),
            np.concatenate([each.probabilities for each in answers]),
        )

    def _calibration_error(self, method: str, folds: Ints) -> float:
        if self.score_kinds[method] != "probabilities":
            return np.nan
        actual, _, probabilities = self._pooled(method, folds)
        return calibration_error(actual, probabilities, scored_classes(self.y))

    def _score(self, method: str, folds: Ints) -> dict[str, float]:
        actual, given, probabilities = self._pooled(method, folds)
        answers, classes = [self.answers[method][number] for number in folds], scored_classes(self.y)
        sizes = [len(each.given) for each in answers]
        cost = self.mistakes[given, actual].sum() + sum(each.spent for each in answers)
        return {
            **label_scores(actual, given, classes),
            "auc": roc_auc(actual, probabilities, classes),
            "total_cost": float(cost * len(self.folds) / self.repeats / len(folds)),
            **{
                name: float(np.average([getattr(each, name) for each in answers], weights=sizes))
                for name in ("path_length", "backtrack_rate")
            },
            "seconds": float(np.mean([each.seconds for each in answers])),
        }


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    kept = np.unique(np.linspace(0, len(curve) - 1, _MOST_POINTS).round().astype(int))
    return curve.iloc[kept].reset_index(drop=True)


def size_of(items: Sized, noun: str) -> str:
    return f"{len(items):,} {noun}{'' if len(items) == 1 else 's'}"
