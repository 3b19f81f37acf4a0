"""Round thresholds. They are fixed before the search, so the printed cut is the one that was scored."""

import numpy as np

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.attributes import Attribute
from lazypath.core.data.times import CLOCK_UNITS, DAY, time_text

_QUANTILES = 64
# A rare class often lies in a tail, so there are further cuts this many rows from either end.
_TAIL_ROWS = 5 * 2 ** np.arange(8)
_SAMPLE_ROWS = 50_000
# A float has no more decimal digits than this.
_DIGITS = np.arange(17)
_CALENDAR = ("Y", "M", "D", "h", "m")


def round_cuts(attribute: Attribute, values: Floats) -> Floats:
    """The roundest number near each quantile of `values`, rising. The classes play no part."""
    ordered = np.sort(values[:: len(values) // _SAMPLE_ROWS + 1])
    distinct = np.unique(ordered)
    ends = distinct
    if len(distinct) > _QUANTILES:
        last = len(ordered) - 1
        tail = _TAIL_ROWS[last // _QUANTILES > _TAIL_ROWS]
        ends = ordered[np.r_[np.arange(_QUANTILES + 1) * last // _QUANTILES, tail, last - tail]]
        # A value that fills a whole quantile, such as 0, gets a cut just above it.
        repeated, times = np.unique(ends, return_counts=True)
        following = np.searchsorted(distinct, repeated[times > 1]) + 1
        ends = np.union1d(ends, distinct.take(following, mode="clip"))
    if attribute.kind == "date":
        return _last_moments(ends[:-1], ends[1:], 1 if (distinct % DAY).any() else DAY)
    if attribute.clock:
        low, high, units = ends[:-1], ends[1:], np.array(CLOCK_UNITS)[:, None]
        tried = np.ceil(low / units) * units
        return _first_inside(tried, tried < high, low)
    return _roundest_numbers(ends[:-1], ends[1:])


def roundness(attribute: Attribute, cuts: Floats) -> Ints:
    """A rank that is higher for the rounder of two cuts of one attribute."""
    if attribute.kind == "date":
        following = np.where(cuts % DAY, cuts + 1, cuts + DAY)
        return np.sum([_next_start(following - 1, unit) == following for unit in _CALENDAR], axis=0)
    if attribute.clock:
        return np.sum([cuts % unit == 0 for unit in CLOCK_UNITS], axis=0)
    return np.array([_roundness(cut) for cut in cuts.tolist()], dtype=np.intp)


def cut_text(attribute: Attribute, cut: float) -> str:
    """The shortest text that stands for exactly this cut."""
    return (
        repr(cut + 0.0).removesuffix(".0") if attribute.kind == "number" else time_text(cut, attribute.kind)
    )


def _roundness(cut: float) -> int:
    """1,000 beats 500, which beats 700, which beats 750. Zero beats them all."""
    digits, exponent = np.format_float_scientific(abs(cut), trim="-").replace(".", "").split("e")
    return 2 * (int(exponent) - len(digits)) + (digits[-1] == "5") if cut else 1_000


def _roundest_numbers(low: Floats, high: Floats) -> Floats:
    """In each window from `low` up to but not including `high`, a multiple of the largest 10^k or 5 · 10^k."""
    with np.errstate(all="ignore"):
        magnitude = np.ceil(np.log10(np.maximum(np.abs(low), np.abs(high))))
        power = (magnitude - _DIGITS[:, None]).repeat(2, axis=0)
        factor = np.tile([5.0, 1.0], len(_DIGITS))[:, None]
        # Dividing by 10 gives exactly the float that is written 0.3, and multiplying by 0.1 does not.
        up, down = 10 ** np.maximum(power, 0), 10 ** np.maximum(-power, 0)
        tried = np.ceil((low * down / up / factor).round(9)) * factor * up / down
        inside = (low <= tried) & (tried < high)
    return _first_inside(tried, inside, low) + 0.0


def _last_moments(low: Floats, high: Floats, resolution: int) -> Floats:
    """In each window the last day, or the last second, of the longest calendar period that ends there."""
    tried = np.array([_next_start(low, unit) - resolution for unit in _CALENDAR])
    return _first_inside(tried, (low <= tried) & (tried < high), low)


def _next_start(seconds: Floats, unit: str) -> Floats:
    moments = np.floor(seconds).astype(np.int64).astype("datetime64[s]")
    return (moments.astype(f"datetime64[{unit}]") + 1).astype("datetime64[s]").astype(float)


def _first_inside(tried: Floats, inside: np.ndarray, otherwise: Floats) -> Floats:
    first = tried[inside.argmax(axis=0), np.arange(len(otherwise))]
    return np.where(inside.any(axis=0), first, otherwise)
