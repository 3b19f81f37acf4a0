"""The guided walk for an amount, as a scikit-learn regressor."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from lazypath.core.algorithms.counterfactuals import Guide
from lazypath.core.algorithms.guided import GuidedModel, fit_guided
from lazypath.core.algorithms.guided.amounts import AmountModel, with_unit
from lazypath.core.algorithms.lazy import Model
from lazypath.core.base.options import Constraint, text, whole
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows, learn_dataset
from lazypath.core.trace import Trace

from .base import PathEstimator
from .guided import guide_of


class LazyTreeRegressor(RegressorMixin, PathEstimator):
    """Estimate an amount, such as a price, as the mean of the training rows that meet a short rule.

    The rule is found for one row at a time, by the guided walk. A forest, the guide, estimates the amount of
    every row. The walk looks for a large group of rows that the guide rates as it rates the explained row, and
    that a few tests with round cuts describe. If the guide predicts no better than chance, no test is made.

    Columns may hold text, categories, booleans, numbers and dates, and any value may be missing. Nothing has to
    be encoded or scaled first.

    Parameters
    ----------
    max_depth : int or None, default=4
        The most tests in a rule. None sets no limit.
    min_support : int, default=10
        The fewest training rows that a rule may rest on. A range that holds 80% needs at least 9.
    unit : str, default=""
        How amounts are written: a currency sign, "%", or a word such as "days". It changes no number.
    random_state : int, RandomState or None, default=0
        The seed of the forest. None is the same as 0.

    Attributes
    ----------
    n_features_in_ : int
        The number of attributes.
    feature_names_in_ : ndarray of str
        The names of the attributes, if they had any.

    References
    ----------
    The method is our own, and docs/methods.md describes it. The guide is from Geurts, Ernst and Wehenkel,
    "Extremely Randomized Trees" (2006).

    Examples
    --------
    >>> from lazypath import LazyTreeRegressor
    >>> X = [{"rooms": 1 + row % 5, "garden": row % 2 == 0} for row in range(200)]
    >>> rents = [300 * flat["rooms"] + 2 * (row % 11) for row, flat in enumerate(X)]
    >>> trace = LazyTreeRegressor(unit="$").fit(X, rents).explain({"rooms": 5, "garden": True})
    >>> trace.rule, round(trace.amount), trace.interval
    ('rooms > 4', 1510, (1502.0, 1518.0))
    """

    _title = "Guided walk"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathEstimator._constraints,
        "max_depth": whole(0, None),
        "min_support": whole(0, None),
        "unit": text,
    }

    def __init__(
        self,
        *,
        max_depth: int | None = 4,
        min_support: int | None = 10,
        unit: str = "",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_support = min_support
        self.unit = unit
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Encode the rows and fit the guide. Rules are found later, for one row at a time.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict, shape (n_rows, n_attributes)
            The training rows. Columns without names are called x0, x1 and so on.
        y : array-like of shape (n_rows,)
            The amount of each row. Rows without one are left out, with a warning.
        groups : array-like of shape (n_rows,), optional
            Equal for rows that are not independent, such as the sales of one house; see ``Table.groups``.
            `explain_row` leaves out the row's whole group.
        **fit_params
            No others are supported, not even ``sample_weight``.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If an option or the table cannot be used, or if an amount is infinite or is not a number.
        """
        return self._fit(X, y, groups, fit_params)

    def predict(self, X: Any) -> Floats:
        """Estimate the amount of each row.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict, shape (n_rows, n_attributes)
            The rows. Columns are matched by name if both they and those of `fit` have names, and otherwise
            by position.

        Returns
        -------
        ndarray of shape (n_rows,)
            `outcomes` also gives the range of each row, as ``intervals``.
        """
        amounts = self.outcomes(X).amounts
        assert amounts is not None
        return amounts

    def _dataset(self, frame: pd.DataFrame, y: pd.Series) -> tuple[Dataset, Rows, Ints]:
        return learn_dataset(frame, y, amount=True)

    def _explain(self, instance: Rows, force: Mapping[int, str]) -> Trace:
        return with_unit(super()._explain(instance, force), self.unit)

    def _learn(self, data: Dataset) -> Model:
        support, cost_model = self.min_support or 1, CostModel(Costs(), data.count_names, data.names)
        return fit_guided(data, cost_model, support, self.max_depth, self._seed, AmountModel)

    def _reuse(self, kept: Flags) -> Model | None:
        assert isinstance(self._model, GuidedModel)
        return self._model.without(kept)

    def _guide(self) -> Guide:
        return guide_of(self._model, self._interest_in_use(), self._seed)
