"""The values that a row may be given: the table's categories, and round numbers within its range."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.data.dependencies import Dependencies, differs

from .limits import Allowed

# A column with few values is never rounded. In others, the middle half of the values spans at least this many steps.
_FEW_VALUES, _STEPS = 48, 20


@dataclass(frozen=True, eq=False)
class Feature:
    """What one part of a change sets: the value at `place`, in the sense of `Dependencies`.

    `values` are those that it may take. Numbers rise, and categories have the most common first.
    `half_range` is half of the range, which cannot overflow, or 0 for categories.
    """

    name: str
    place: int
    columns: tuple[int, ...]
    own: float
    values: Floats
    half_range: float = 0

    @property
    def ordered(self) -> bool:
        return self.half_range > 0

    def size(self, value: float) -> float:
        known = self.ordered and not math.isnan(self.own) and not math.isnan(value)
        return abs(value / 2 - self.own / 2) / self.half_range if known else 1.0

    def some(self, most: int) -> list[float]:
        """Numbers spread over the range, or the most common categories."""
        return (spread(self.values, most) if self.ordered else self.values[:most]).tolist()

    def nearest(self, value: float) -> float | None:
        """The value that it may take in place of this one, or None if it had better keep its own."""
        best = self.values[np.abs(self.values / 2 - value / 2).argmin()]
        nearer = self.ordered and not abs(self.own / 2 - value / 2) <= abs(best / 2 - value / 2)
        return float(best) if best == value or (nearer and not math.isnan(value)) else None

    def between(self, one: float, other: float) -> Floats:
        low, high = sorted([one, other])
        return self.values[(self.values > low) & (self.values < high)] if self.ordered else self.values[:0]


def features(training: Rows, dependencies: Dependencies, allowed: Allowed, min_rows: int) -> list[Feature]:
    """One for each attribute. One that cannot be set by itself has no values."""
    found, table = [], dependencies.values(training.cells)
    own = dependencies.values(allowed.own[:, None])[:, 0]
    worked_out = {each.result for each in dependencies.formulas}
    for place in dependencies.places:
        values, counts = np.unique(table[place][~np.isnan(table[place])], return_counts=True)
        half_range = 0.0
        if dependencies.nominal[place]:
            values = values[np.argsort(-counts, kind="stable")[: (counts >= min_rows).sum()]]
        elif len(values):
            half_range = float(np.fmax(values[-1], own[place]) / 2 - np.fmin(values[0], own[place]) / 2)
            if training.attributes[place].kind == "number" and len(values) > _FEW_VALUES:
                values = _round_numbers(values, allowed.low[place], allowed.high[place])
        columns = dependencies.columns(place)
        cells = dependencies.one_hot[place].cells(values) if len(columns) > 1 else values[None]
        kept = differs(values, own[place]) & (place not in worked_out)
        for column, each in zip(columns, cells, strict=True):
            kept &= allowed.cells(column, each)
        found.append(Feature(dependencies.name(place), place, columns, own[place], values[kept], half_range))
    return found


def by_promise(features: Iterable[Feature], data: Dataset, start: Outcomes) -> list[Feature]:
    """Those on the path come first, then categories, then numbers by their correlation with the target."""
    rows = spread(np.arange(len(data)), 2_000)
    target = (data.y == start.given[0] if data.amounts is None else data.amounts)[rows].astype(float)

    def promise(feature: Feature) -> tuple[bool, float]:
        correlation = 1.0
        if feature.ordered:
            cells = data.cells[feature.place, rows] / 2 / feature.half_range
            cells = np.nan_to_num(cells - feature.values[len(feature.values) // 2] / 2 / feature.half_range)
            with np.errstate(all="ignore"):
                correlation = np.nan_to_num(np.corrcoef(cells, target)[0, 1]) if len(rows) > 1 else 0
        return bool(start.tested[0, list(feature.columns)].any()), abs(correlation)

    return sorted((each for each in features if len(each.values)), key=promise, reverse=True)


def spread(values: np.ndarray, most: int) -> np.ndarray:
    """Evenly by rank, with the first and the last."""
    return (
        values if len(values) <= most else values[np.linspace(0, len(values) - 1, most).round().astype(int)]
    )


def _round_numbers(values: Floats, low: float, high: float) -> Floats:
    """Near the table's `values`, and with the ends of their range, or of the part that is allowed."""
    inside = values[(values >= low) & (values <= high)]
    low, high = np.maximum(low, values[0]), np.minimum(high, values[-1])
    if not low <= high:
        return values[:0]
    if len(inside) > _FEW_VALUES:
        half_width = inside[len(inside) * 3 // 4] / 2 - inside[len(inside) // 4] / 2
        decimals = -math.floor(math.log10(max(half_width / _STEPS * 2, 1e-300)))
        # Python's own rounding gives the float that is written with the fewest digits.
        inside = np.array([round(each, decimals) + 0.0 for each in spread(inside, 2_000).tolist()])
    whole = (values % 1 == 0).all()
    ends = [np.ceil(low), np.floor(high)] if whole else [low, high]
    found = np.union1d(inside, ends)
    return found[(found >= low) & (found <= high)]
