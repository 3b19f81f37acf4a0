"""How well the guide predicts the training rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from lazypath.core.data.arrays import Floats, Ints, ratio

# The guide must beat chance by this many standard errors. Noise does so in fewer than one table in a hundred.
_LEAST_Z = 2.5
# With fewer cases than this, the test can show nothing either way.
_LEAST_CASES = 10
# With fewer than this, it often misses a guide whose ROC AUC is 0.7, so failing it does not show that there is none.
_ENOUGH_CASES = 50


@dataclass(frozen=True)
class Skill:
    """`error` is the guide's Brier score, as a fraction of the score of always giving the base rates.

    For an amount, it is the squared error as a fraction of the variance. `z` is by how many standard errors the
    guide beats chance. `cases` counts the rows outside the most common class, with those of one group as one.
    """

    error: float
    z: float
    cases: int

    @property
    def too_few_cases(self) -> bool:
        """Whether a pattern can be neither shown nor ruled out. A rule is then only a guess."""
        return self.cases < (_LEAST_CASES if self.z > _LEAST_Z else _ENOUGH_CASES)

    @property
    def no_signal(self) -> bool:
        """Whether no rule is sought. Even a guess needs a guide that is ahead of chance, where that can be measured."""
        return self.cases >= _LEAST_CASES and self.z <= (0 if self.too_few_cases else _LEAST_Z)


# For a table whose one amount is always right.
PERFECT = Skill(error=0, z=np.inf, cases=_ENOUGH_CASES)


def measure_skill(estimates: Floats, y: Ints, groups: Ints | None) -> Skill:
    """From out-of-bag `estimates[row, class]`.

    The test compares the covariance of the estimates and the classes with its spread when the classes are
    shuffled. Two close rows each help to estimate the other, which doubles the variance. Rows of one group are
    not independent, which raises it further.
    """
    rows = len(y)
    counts = np.bincount(y, minlength=estimates.shape[1])
    rates, centred = counts / rows, estimates - estimates.mean(axis=0)
    own = (np.arange(rows), y)
    brier = (np.einsum("rc,rc->", estimates, estimates) - 2 * estimates[own].sum()) / rows + 1
    expected = centred @ rates
    terms = centred[own] - expected
    variance = 2 * (np.einsum("rc,rc->c", centred, centred) @ rates - expected @ expected).clip(min=0)
    return Skill(
        error=min(brier / max(1 - rates @ rates, 1 / rows), 1.0),
        z=_z_score(terms, variance, groups),
        cases=_cases(y, groups),
    )


def measure_amount_skill(estimates: Floats, amounts: Floats, groups: Ints | None) -> Skill:
    """The same test on ranks, so that a few extreme amounts cannot hide a pattern."""
    guessed, actual = (rankdata(each) - (len(each) + 1) / 2 for each in (estimates, amounts))
    variance = 2 * (guessed @ guessed) * (actual @ actual) / max(len(amounts) - 1, 1)
    return Skill(
        error=min(float(ratio(np.mean((estimates - amounts) ** 2), amounts.var())), 1.0),
        z=_z_score(guessed * actual, variance, groups),
        # As if the high and the low amounts were two classes.
        cases=_cases(np.unique(amounts, return_inverse=True)[1], groups) // 2,
    )


def _cases(y: Ints, groups: Ints | None) -> int:
    rarer = y != np.bincount(y).argmax()
    return int(rarer.sum()) if groups is None else len(np.unique(groups[rarer]))


def _z_score(terms: Floats, variance: float, groups: Ints | None) -> float:
    """`variance` is that of the sum of the terms, if there are no groups and there is no pattern."""
    if groups is not None:
        spread = terms - terms.mean()
        by_group = np.bincount(np.unique(groups, return_inverse=True)[1], spread)
        variance *= max(float(ratio(by_group @ by_group, spread @ spread)), 1)
    # Estimates that are all alike leave only rounding errors, in the sum and in its variance.
    return float((terms.sum() - 1e-9) / max(np.sqrt(variance), 1e-9))
