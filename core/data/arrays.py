"""Names for the arrays that the core passes around, and the arithmetic that they all need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_LONG_RUN = 64
_TINY = np.finfo(float).tiny


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """`top / bottom` for amounts where the top is 0 wherever the bottom is; 0 there."""
    return np.divide(top, np.maximum(bottom, _TINY))


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges `start, start + 1, …` of the given sizes, end to end."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - ends + sizes, sizes) + np.arange(ends[-1] if len(ends) else 0)


def runs(values: np.ndarray, starts: Ints, sizes: Ints) -> np.ndarray:
    """Those ranges of `values`. Long ones are copied whole."""
    if sizes.sum() <= _LONG_RUN * len(sizes):
        return values.take(spans(starts, sizes))
    return np.concatenate(
        [values[a:b] for a, b in zip(starts.tolist(), (starts + sizes).tolist(), strict=True)]
    )


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The index of each different row of a table, and for every row which of those it equals."""
    narrow = np.ascontiguousarray(rows, dtype=np.min_scalar_type(rows.max()))
    whole = narrow.view(f"V{narrow[0].nbytes}").ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]


def midpoint(low: ArrayLike, high: ArrayLike) -> Floats:
    """A cut with `low` at or under it and `high` above it, even for huge or adjacent floats."""
    middle = np.divide(low, 2) + np.divide(high, 2)
    return np.where(middle < high, middle, low)


def wilson_interval(rate: float, rows: float, z: float = 1.96) -> tuple[float, float]:
    """Wilson's score interval for a rate that was seen on this many rows. The default `z` gives 95%."""
    centre = rate * rows + z**2 / 2
    spread = z * (rate * (1 - rate) * rows + z**2 / 4) ** 0.5
    return max((centre - spread) / (rows + z**2), 0.0), min((centre + spread) / (rows + z**2), 1.0)


def top_threshold(scores: Floats, top: float) -> float:
    """The highest threshold that flags this fraction of the scores. Rows that tie with the last are flagged too."""
    falling = np.sort(scores[~np.isnan(scores)])[::-1]
    return float(falling[max(int(np.ceil(round(top * len(falling), 9))), 1) - 1])
