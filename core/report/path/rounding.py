"""A trace's numbers, rounded and pooled so that none is the value of one training row."""

import math
from dataclasses import replace

import numpy as np

from lazypath.core.data.times import CLOCK_UNITS, DAY, time_text
from lazypath.core.report.common.privacy import LEAST_NAMED, is_small
from lazypath.core.trace import Condition, Curve, Distribution, Frozen, Histogram

_CUT_DIGITS, _CUT_DAYS = 3, 10


def grid_step(histogram: Histogram) -> float:
    """A round step that is no wider than a bar."""
    bars = len(next(iter(histogram.counts.values())))
    width = histogram.high / bars - histogram.low / bars
    return _step(width, timed=bool(histogram.date or histogram.clock))


def _step(width: float, *, timed: bool = False) -> float:
    if timed and 1 <= width < DAY:
        return next(unit for unit in CLOCK_UNITS if unit <= width)
    unit = DAY if timed and width >= DAY else 1
    power = 10.0 ** math.floor(math.log10(width / unit)) if width > 1e-300 else 1.0
    return unit * next((each * power for each in (5, 2) if each * power * unit <= width), power)


def _on_grid(value: float, step: float, to_whole: np.ufunc = np.rint) -> float:
    return float(f"{to_whole(value / step) * step:.15g}") + 0.0


def pooled_histogram(histogram: Histogram) -> Histogram | None:
    """Every bar that has rows has at least five. It is None if that would leave only one bar.

    The tails are added to the outer bars, and neighbouring bars are joined as far as needed.
    """
    counts = np.array(list(histogram.counts.values()))
    sums = counts.sum(axis=0) * np.array([each or 0 for each in histogram.means] or 0)
    bars, step = counts.shape[1], grid_step(histogram)
    for joined in (each for each in range(1, bars // 2 + 1) if bars % each == 0):
        rows = counts.sum(axis=0).reshape(-1, joined).sum(axis=1)
        first = int(rows.cumsum().searchsorted(LEAST_NAMED))
        end = len(rows) - int(rows[::-1].cumsum().searchsorted(LEAST_NAMED))
        if end - first < 2 or any(map(is_small, rows[first + 1 : end - 1])):
            continue
        starts = np.r_[0, np.arange(first + 1, end)] * joined
        pooled = np.add.reduceat(counts, starts, axis=1)
        totals = zip(np.add.reduceat(sums, starts).tolist(), pooled.sum(axis=0).tolist(), strict=True)
        low, high = (
            _on_grid(histogram.low * (1 - part) + histogram.high * part, step)
            for part in (first / len(rows), end / len(rows))
        )
        return replace(
            histogram,
            low=low,
            high=high,
            counts=Frozen(zip(histogram.counts, map(tuple, pooled.tolist()), strict=True)),
            means=tuple(total / n if n else None for total, n in totals) if histogram.means else (),
            pooled=True,
        )
    return None


def pooled_curve(curve: Curve, histogram: Histogram, step: float) -> Curve:
    """The best score near each round cut. All the exact cuts would give away the values between them."""
    best: dict[float, float] = {}
    for cut, score in zip(curve.cuts, curve.scores, strict=True):
        near = min(max(_on_grid(cut, step), histogram.low), histogram.high)
        best[near] = max(score, best.get(near, score))
    return replace(curve, cuts=tuple(best), scores=tuple(best.values()))


def rounded_cut(cut: float, step: float, *, timed: bool) -> float:
    """A number keeps three digits, or as many more as the `step` needs. A time moves by a few days at most."""
    if timed:
        step = min(step, _CUT_DAYS * DAY)
    elif cut:
        step = 10.0 ** min(math.floor(math.log10(abs(cut))) + 1 - _CUT_DIGITS, math.floor(math.log10(step)))
    return _on_grid(cut, step)


def rounded_condition(condition: Condition, step: float | None = None) -> Condition:
    """It says "about" where a cut has moved. Without a `step`, only the condition's own size is known."""
    ends = condition.value if isinstance(condition.value, tuple) else (condition.value,)
    if not (condition.op in ("<=", ">") or isinstance(condition.value, tuple)):
        return condition
    kind = "date" if condition.date else condition.clock
    if step is None:
        known = [end for end in ends if end is not None]
        whole = 30 * DAY if kind == "date" else max(map(abs, known), default=1)
        step = _step((known[1] - known[0]) / 10 if len(known) > 1 else whole, timed=bool(kind))
    moved = tuple(None if end is None else rounded_cut(end, step, timed=bool(kind)) for end in ends)
    if moved == ends:
        return condition
    printed = tuple(
        None if end is None else f"about {time_text(end, kind) if kind else format(end, '.15g')}"
        for end in moved
    )
    if isinstance(condition.value, tuple):
        return replace(condition, value=moved, printed=printed)
    return replace(condition, value=moved[0], printed=printed[0])


def rounded_amounts(amounts: Distribution, rows: float, answer: float) -> Distribution:
    """Round bounds stand in for the smallest and the largest amount, and in a small group for its range too."""
    if amounts.minimum == amounts.maximum:
        return amounts
    step = _step(amounts.maximum / 4 - amounts.minimum / 4)
    least, most = _on_grid(amounts.minimum, step, np.floor), _on_grid(amounts.maximum, step, np.ceil)
    # The views ask whether any row lies beyond the chart's edges, or beyond the answer. That must not change.
    for limit in (*amounts.edges[:1], *amounts.edges[-1:], *np.nextafter(answer, [-np.inf, np.inf]).tolist()):
        if least < limit <= amounts.minimum:
            least = limit
        if amounts.maximum <= limit < most:
            most = limit
    bounded = replace(amounts, minimum=least, maximum=most)
    if not is_small(rows):
        return bounded
    return replace(bounded, low=least, high=most, median=_on_grid(amounts.median, step))
