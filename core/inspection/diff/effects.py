"""How far a value changed in any set of rows, and whether chance could explain that.

Between two models, each row has its own difference. Between two periods, a row is in only one, and a change in
the mix of rows must not pass for a change of rates. So the attributes are first used to predict both the outcome
and the period, and the change is the slope of one residual on the other (Robinson, "Root-N-Consistent
Semiparametric Regression", 1988). It is wrong only as far as both predictions are wrong in the same rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit
from sklearn.ensemble import HistGradientBoostingRegressor

from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData
from lazypath.core.data.groups import assign_groups
from lazypath.core.inspection.overview.statistics import Estimate, Measure

# Each kind of finding has this chance of being false: the overall change, the change of rates, and the segments.
LEVEL = 0.005
# Once something has passed that test, something has changed, and what follows from it needs only this.
LATER_LEVEL = 0.05
_LEAST_ROWS = 5
_FOLDS, _MOST_LEARNED, _LEAST_LEARNED = 3, 30_000, 20
_MOST_CATEGORIES = 255  # that scikit-learn's boosting takes


@dataclass(frozen=True)
class Change(Estimate):
    """New minus old. `p_value` is the chance of so large a change, in either direction, if there were none."""

    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value <= LEVEL


@dataclass(frozen=True, eq=False, kw_only=True)
class Effects(Measure):
    """The change in some rows is the sum of their `products` over the sum of their `weights`.

    `values` are what the search follows: each row's evidence for more than the overall change. `noise` is the
    variance that a row's product has by chance, which a few rows may fail to show.
    """

    products: Floats
    weights: Floats
    noise: Floats

    @classmethod
    def of(cls, products: Floats, weights: Floats, noise: Floats, groups: Ints | None) -> Self:
        known = ~np.isnan(products)
        overall = products[known].sum() / (weights[known].sum() or 1)
        return cls(products - overall * weights, groups, products=products, weights=weights, noise=noise)

    @classmethod
    def paired(cls, old: Floats, new: Floats, groups: Ints | None) -> Self:
        """For two values of each row."""
        return cls.of(new - old, np.ones(len(new)), np.zeros(len(new)), groups)

    @classmethod
    def between(cls, outcome: Measure, is_new: Flags, binned: BinnedData | None = None) -> Self:
        """For two sets of rows. With the rows' attributes, only rows that are alike are compared."""
        known, both = outcome.known, np.column_stack([outcome.values, is_new])
        predicted = np.ones((len(known), 1))
        if binned is not None:
            predicted = np.column_stack([predicted, _cross_fitted(binned, both, known, outcome.groups)])
        # Boosting stops short of the truth in both predictions. One more linear step takes that up.
        both_known, residuals = both[known], np.full(both.shape, np.nan)
        residuals[known] = both_known - predicted @ np.linalg.lstsq(predicted, both_known, rcond=1e-9)[0]
        value, period = residuals.T
        share = (is_new - period).clip(0, 1)
        return cls.of(value * period, period**2, value**2 * share * (1 - share), outcome.groups)

    def reversed(self) -> "Effects":
        return Effects.of(-self.products, self.weights, self.noise, self.groups)

    def change(self, rows: Ints) -> Change:
        value, variance, units = self._moments(rows)
        margin = float(stdtrit(max(units - 1, 1), 0.975) * np.sqrt(variance))
        p_value = 2 * _upper_tail(abs(value), variance, units)
        return Change(value, value - margin, value + margin, len(rows), min(p_value, 1))

    def p_value(self, rows: Ints, inside: Flags) -> float:
        """The chance that the change `inside` is so far above that of the other `rows`, if they were the same."""
        (first, variance, units), (second, other_variance, others) = (
            self._moments(rows[side]) for side in (inside, ~inside)
        )
        return _upper_tail(first - second, variance + other_variance, min(units, others))

    def _moments(self, rows: Ints) -> tuple[float, float, int]:
        """The change, its variance, and the number of independent rows."""
        products, weights = self.products[rows], self.weights[rows]
        if (total := weights.sum()) < 1e-9:
            return 0.0, 0.0, 0
        value = products.sum() / total
        errors = products - value * weights
        if self.groups is not None:
            errors = np.bincount(np.unique(self.groups[rows], return_inverse=True)[1], errors)
        return float(value), float(max(errors @ errors, self.noise[rows].sum()) / total**2), len(errors)


def _upper_tail(difference: float, variance: float, units: int) -> float:
    # Rounding leaves a difference where there is none, and it has no variance either.
    if units < _LEAST_ROWS or abs(difference) < 1e-12:
        return 1.0
    return float(stdtr(units - 1, -difference / np.sqrt(variance))) if variance else float(difference < 0)


def _cross_fitted(binned: BinnedData, columns: Floats, rows: Ints, groups: Ints | None) -> Floats:
    """`[row, column]`: each of these rows is predicted by boosted trees that have not seen it."""
    random = np.random.default_rng(0)
    folds = assign_groups(
        columns[rows, 1].astype(np.intp), rows if groups is None else groups[rows], _FOLDS, random
    )
    codes = binned.codes.take(rows, axis=1).T.astype(float)
    nominal = [each.attribute.nominal and each.missing_code < _MOST_CATEGORIES for each in binned.encoders]
    predicted = np.zeros((len(rows), columns.shape[1]))
    for place, column in enumerate(columns[rows].T):
        standard = (column - column.mean()) / (column.std() or 1)
        for fold in np.unique(folds):
            learned = random.permutation(np.flatnonzero(folds != fold))[:_MOST_LEARNED]
            if len(learned) < _LEAST_LEARNED:
                continue
            trees = HistGradientBoostingRegressor(
                learning_rate=0.2,
                max_leaf_nodes=8,
                categorical_features=nominal,
                early_stopping=True,
                n_iter_no_change=5,
                random_state=0,
            )
            trees.fit(codes[learned], standard[learned])
            predicted[folds == fold, place] = trees.predict(codes[folds == fold])
    return predicted
