"""What all estimators share, and what the classifiers add: labels, probabilities and costs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lazypath.core.algorithms.lazy import Model, Outcomes
from lazypath.core.base import PathModel
from lazypath.core.base.dates import WithinDates
from lazypath.core.base.options import COSTS, Constraint
from lazypath.core.base.risk import Interest, assess_outcomes, assess_trace, usual_interest
from lazypath.core.cache import Cache
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.binned import BinnedData, bin_dataset
from lazypath.core.data.dataset import Dataset, Rows, learn_dataset
from lazypath.core.errors import InputError, Option
from lazypath.core.trace import Trace

# One is fitted for each set of dates that some row lies beyond.
_MOST_REFITS = 16


class PathEstimator(BaseEstimator, PathModel):
    """A `PathModel` that follows scikit-learn's conventions."""

    # It is not a parameter, since it changes nothing that is learned. `with_interest` sets it.
    _interest: Interest | None = None
    # How many rows of a database's table a training row of each class stands for. It sets these too.
    _class_weights: Mapping[str, float] | None = None

    def __sklearn_clone__(self) -> Self:
        other = super().__sklearn_clone__()
        if self._interest:
            other._interest = self._interest
        if self._class_weights:
            other._class_weights = self._class_weights
        return other

    def _interest_in_use(self) -> Interest:
        return self._interest or usual_interest(self._table.class_names, np.bincount(self._table.y))

    def _adopt(self, data: Dataset, model: Model) -> None:
        super()._adopt(data, model)
        has_dates = any(each.kind == "date" for each in data.attributes)
        self._without_dates = Cache(_MOST_REFITS) if has_dates else None

    def _answering(self) -> Model:
        if self._without_dates is None:
            return self._model
        return WithinDates(self._model, self._data, self._left_out, self._learn, self._without_dates)

    def _batch_outcomes(self, instances: Rows, with_paths: bool) -> Outcomes:
        found = super()._batch_outcomes(instances, with_paths)
        if self._class_weights:
            found = self._weighted(found, self._class_weights)
        return assess_outcomes(found, instances, self._data, self._interest_in_use())

    def _weighted(self, found: Outcomes, by_class: Mapping[str, float]) -> Outcomes:
        """The answers that the whole table would give, from a sample that has extra rows of a rare class."""
        names = self._data.class_names
        weighted = found.probabilities * [by_class[name] for name in names]
        rates = weighted / weighted.sum(axis=1, keepdims=True)
        costs = CostModel(getattr(self, "costs", None) or Costs(), names, self._data.names)
        return replace(found, probabilities=rates, given=costs.labels(rates.T, rates.T))

    def _explain(self, instance: Rows, force: Mapping[int, str]) -> Trace:
        trace = super()._explain(instance, force)
        return assess_trace(trace, self._table, self._data.classes, self._interest_in_use())

    def _options(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def _check_fitted(self) -> None:
        check_is_fitted(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


class PathClassifier(ClassifierMixin, PathEstimator):
    """The base class of all methods: a scikit-learn classifier that can explain each of its predictions.

    `make_method` returns one of its subclasses. Columns may hold text, categories, booleans, numbers and dates,
    and any value may be missing. Nothing has to be encoded or scaled first.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_features_in_ : int
        The number of attributes.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of the attributes. It is set only if the columns had names.

    Examples
    --------
    >>> from lazypath import PathClassifier, make_method
    >>> isinstance(make_method("c45"), PathClassifier)
    True
    """

    costs: Costs | None
    _constraints: ClassVar[dict[str, Constraint]] = {**PathEstimator._constraints, "costs": COSTS}

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Learn from a table. A lazy method only encodes the rows here, and builds its paths later.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict, shape (n_rows, n_attributes)
            The training rows. Columns without names are called x0, x1 and so on. A sparse matrix is made dense.
        y : array-like of shape (n_rows,)
            The class of each row. Rows without one are left out, with a warning.
        groups : array-like of shape (n_rows,), optional
            Equal for rows that are not independent, such as one patient's visits; see ``Table.groups``. A method
            that tunes itself on held-out rows keeps each group together, and `explain_row` leaves out
            the row's whole group.
        **fit_params
            No others are supported, not even ``sample_weight``. To make one class count for more, pass a
            cost matrix as ``costs``.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If an option or the table cannot be used.

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.classes_.tolist()
        ['no', 'yes']
        """
        if fit_params.get("sample_weight") is not None:
            raise InputError(
                "sample_weight is not supported. To make one class count for more, give ",
                Option("costs"),
                " a cost matrix.",
            )
        return self._fit(X, y, groups, fit_params)

    def predict(self, X: Any) -> np.ndarray:
        """Predict the class of each row. With a cost matrix, this is the label with the lowest expected cost.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict, shape (n_rows, n_attributes)
            The rows to label. Columns are matched by name if both they and those of `fit` have names, and
            otherwise by position.

        Returns
        -------
        ndarray of shape (n_rows,)

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.predict([{"age": 25}, {"age": 70}]).tolist()
        ['no', 'yes']
        """
        given = self.outcomes(X).given
        return self.classes_[given]

    def predict_proba(self, X: Any) -> Floats:
        """Estimate the probability of each class for each row.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict
            The rows, as for `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            The columns are in the order of `classes_`.

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.predict_proba([{"age": 70}]).round(2).tolist()
        [[0.31, 0.69]]
        """
        return self.outcomes(X).probabilities

    def _adopt(self, data: Dataset, model: Model) -> None:
        super()._adopt(data, model)
        self.classes_ = data.classes

    def _dataset(self, frame: pd.DataFrame, y: pd.Series) -> tuple[Dataset, Rows, Ints]:
        found = learn_dataset(frame, y)
        if self.costs:
            self.costs.check_names(found[0].class_names, found[0].names)
        return found

    def _keeps_numbers(self, frame: pd.DataFrame) -> bool:
        return bool(self.costs and {*self.costs.attributes} & {*map(str, frame.columns)})

    def _binned(self, data: Dataset) -> BinnedData:
        given = {name: getattr(self, name) for name in ("numeric", "bins", "max_cuts") if hasattr(self, name)}
        return bin_dataset(data, **given, seed=self._seed)

    def _cost_model(self, data: Dataset) -> CostModel:
        return CostModel(self.costs or Costs(), data.class_names, data.names)


def with_interest(
    estimator: PathEstimator, interest: Interest, class_weights: Mapping[str, float] | None = None
) -> Any:
    """The same estimator, whose scores, reasons and labels now follow this class of interest. Its clones keep that."""
    estimator._interest, estimator._class_weights = interest, class_weights
    return estimator


def scoring_of(estimator: PathEstimator) -> tuple[Dataset, Interest]:
    """The table and the class of interest by which a fitted estimator scores its answers."""
    return estimator._table, estimator._interest_in_use()
