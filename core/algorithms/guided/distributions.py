"""The amounts of a node's rows, summed up for a prediction or for a trace."""

import math

import numpy as np

from lazypath.core.data.arrays import Floats
from lazypath.core.trace import Distribution

# With fewer rows, even the smallest and the largest hold less than 80% between them.
RANGE_ROWS = 9
_BARS = 24
# Tukey's "far out" values lie this many interquartile ranges beyond a quartile.
_FAR = 3
_EDGE_ROWS = 50_000


def mean_and_range(amounts: Floats) -> Floats:
    """The mean, and the 10th and 90th percentiles."""
    ordered = np.sort(amounts)
    return np.array([_mean(ordered), _quantile(ordered, 0.1), _quantile(ordered, 0.9)])


def distribution(amounts: Floats, edges: Floats) -> Distribution:
    ordered = np.sort(amounts)
    mean, (low, median, high) = _mean(ordered), (_quantile(ordered, each) for each in (0.1, 0.5, 0.9))
    bars = np.diff(ordered.searchsorted(edges[1:-1]), prepend=0, append=len(ordered))
    return Distribution(
        mean,
        median,
        low,
        high,
        float(ordered[0]),
        float(ordered[-1]),
        tuple(edges.tolist()),
        tuple(bars.tolist()),
        _outliers(ordered, mean, median),
    )


def bar_edges(amounts: Floats) -> Floats:
    """Round edges of equal width. They leave out a long tail, which would squeeze all other rows into one bar."""
    ordered = np.sort(amounts[:: len(amounts) // _EDGE_ROWS + 1])
    first, third = _quantile(ordered, 0.25), _quantile(ordered, 0.75)
    near = _within_fences(ordered) if third > first else ordered
    low, high = float(near[0]), float(near[-1])
    least = (
        max((high - low) / _BARS, 1e-12 * max(abs(low), abs(high)), 1e-300) if high > low else abs(low) or 1
    )
    if not (ordered % 1).any():
        least = max(least, 1)
    power = 10.0 ** math.floor(math.log10(least))
    width = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
    steps = np.arange(math.floor(low / width), math.floor(high / width) + 2)
    return np.array([float(f"{edge:.15g}") for edge in steps * width])


def without_extremes(amounts: Floats) -> Floats:
    """The most extreme hundredth at either end is moved inwards, if it is far out: winsorising."""
    ordered = np.sort(amounts)
    near, few = _within_fences(ordered), min(len(ordered) // 100 + 1, len(ordered) - 1)
    low, high = min(near[0], ordered[few]), max(near[-1], ordered[-1 - few])
    return amounts.clip(low, high) if low < high else amounts


def _mean(ordered: Floats) -> float:
    """Rounding must not move the mean of equal numbers."""
    return float(min(max(ordered.mean(), ordered[0]), ordered[-1]))


def _quantile(ordered: Floats, fraction: float) -> float:
    """The same as `np.quantile`, whose overhead would take most of the time of a prediction."""
    place = fraction * (len(ordered) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return float(below + (above - below) * (place % 1))


def _within_fences(ordered: Floats) -> Floats:
    first, third = _quantile(ordered, 0.25), _quantile(ordered, 0.75)
    reach = _FAR * (third - first)
    return ordered[ordered.searchsorted(first - reach) : ordered.searchsorted(third + reach, side="right")]


def _outliers(ordered: Floats, mean: float, median: float) -> int:
    """The far-out values on the mean's side, if the mean is far from the median and they cause most of that."""
    first, third = _quantile(ordered, 0.25), _quantile(ordered, 0.75)
    skew = abs(mean - median)
    if skew <= max((third - first) / 3, abs(median) / 10):
        return 0
    near = _within_fences(ordered)
    if abs(mean - near.mean()) < skew / 2:
        return 0
    return int((ordered > near[-1]).sum() if mean > median else (ordered < near[0]).sum())
