"""Columns that nearly give the class away, as one that was filled in after the outcome does."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lazypath.core.data.reading.cells import quoted
from lazypath.core.data.reading.options import NOMINAL
from lazypath.core.data.reading.types.frame import kind_of

from .guessing import SMALL_TABLE

_SAMPLE = 4_000
# Alone, the column must be right this often, and leave this little of the error of always guessing.
_ACCURACY, _ERROR_LEFT = 0.97, 0.1
_CORRELATION = 0.998


def find_leaks(frame: pd.DataFrame, target: str) -> dict[str, str]:
    rows = np.flatnonzero(frame[target].notna())
    if len(rows) < SMALL_TABLE:
        return {}
    if len(rows) > _SAMPLE:
        rows = np.sort(np.random.default_rng(0).choice(rows, _SAMPLE, replace=False))
    y = pd.factorize(frame[target].take(rows))[0]
    guessing = len(y) - np.bincount(y).max()
    if guessing < 5:
        return {}
    allowed = min((1 - _ACCURACY) * len(y), _ERROR_LEFT * guessing)
    leaks = {}
    for name in frame.columns.drop(target):
        if _is_plainly_mixed(frame[name], rows, y, allowed):
            continue
        column = frame[name].take(rows)
        ordered = kind_of(column) != NOMINAL
        codes = pd.factorize(column, sort=ordered)[0] + 1  # 0 is missing, which can tell as much as a value
        errors = _errors_by_value(codes, y)
        if ordered:
            errors = min(errors, _errors_by_range(codes, y))
        if errors <= allowed:
            leaks[name] = (
                f"{quoted(name)} alone gives the class of {int(100 * (1 - errors / len(y)))}% of the rows. "
                "If it is known only after the outcome, it is a leak: ignore it."
            )
    return leaks


def find_amount_leaks(frame: pd.DataFrame, target: str) -> dict[str, str]:
    """Numbers that put the rows in the amount's order, as the tax on a price does."""
    known = (
        frame.select_dtypes("number", exclude="timedelta")
        .take(np.flatnonzero(frame[target].notna())[:_SAMPLE])
        .astype(float)
    )
    if len(known) < SMALL_TABLE or known[target].nunique() < 2:
        return {}
    ranks = known.dropna(axis=1, thresh=len(known) * 9 // 10).rank()
    alike = ranks.loc[:, ranks.nunique() > 1].corrwith(ranks[target]).drop(target)
    return {
        name: f"{quoted(name)} alone puts the rows in almost exactly the order of {quoted(target)}. "
        "If it is known only after the outcome, it is a leak: ignore it."
        for name in alike.index[alike.abs() >= _CORRELATION]
    }


def _is_plainly_mixed(column: pd.Series, rows: np.ndarray, y: np.ndarray, allowed: float) -> bool:
    """A quick way out: in a leak's order, the class changes once a range and twice an error."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _errors_by_value(column.array.codes[rows].astype(int) + 1, y) > allowed
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "iuf":
        return False
    values = column.to_numpy()[rows]
    order = values.argsort()
    changes = np.diff(y[order]) != 0
    steps = np.count_nonzero(values[order[1:]] != values[order[:-1]])
    # Numbers that are codes change class at every step, so few of them are let through.
    return np.count_nonzero(changes) > 2 * allowed + y.max() + 1 + min(steps, 200)


def _errors_by_value(codes: np.ndarray, y: np.ndarray) -> int:
    """Of giving each value its commonest class. A value seen once predicts nothing."""
    pairs, counts = np.unique(codes * (y.max() + 1) + y, return_counts=True)
    right = np.zeros(codes.max() + 1, int)
    np.maximum.at(right, pairs // (y.max() + 1), counts)
    return len(y) - int(right[right > 1].sum())


def _errors_by_range(codes: np.ndarray, y: np.ndarray) -> int:
    """Of giving each class one range, in the order of the classes' middles, and the missing values one class."""
    known = codes > 0
    errors = int((~known).sum() - np.bincount(y[~known], minlength=1).max())
    codes, y = codes[known], y[known]
    if not len(y):
        return errors
    size = codes.max() + 1
    held = {label: codes[y == label] for label in np.unique(y)}
    order = sorted(held, key=lambda label: held[label].mean())
    below = {label: np.bincount(held[label], minlength=size).cumsum() for label in order}
    cuts = np.sort([(below[low] - below[high]).argmax() for low, high in pairwise(order)])
    return errors + int((np.array(order)[np.searchsorted(cuts, codes)] != y).sum())
