"""An estimate as text, and as a mark on a chart's scale."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from lazypath.core.inspection.overview import Estimate, Overview
from lazypath.core.trace import amount_text


def rate(value: float) -> str:
    """Near 0% and 100% it has a decimal, since a rare class lives there."""
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "under 0.1%" if value < 0.5 else "over 99.9%"
    return f"{value:.1%}" if 0 < value < 0.0995 or 0.99 < value < 1 else f"{value:.0%}"


def writer(overview: Overview) -> Callable[[float], str]:
    """How this overview's rates or amounts are written. A mean needs more digits than one row's amount."""
    table = overview.table
    return partial(amount_text, unit=table.unit, spread=float(table.y.std()) / 3) if table.amount else rate


@dataclass(frozen=True)
class Mark:
    """`low`, `at` and `high` are places on the scale, in percent."""

    text: str
    interval: str
    low: float
    at: float
    high: float


@dataclass(frozen=True)
class Scale:
    start: float
    end: float
    write: Callable[[float], str]

    @classmethod
    def around(cls, estimates: Iterable[Estimate | None], base: float, overview: Overview) -> "Scale":
        """Between round ends that hold every interval. Rates start at 0."""
        ends = [base, *(end for each in estimates if each for end in (each.low, each.high))]
        low, high = (min(ends) if overview.table.amount else 0), max(ends)
        step = 10 ** math.floor(math.log10((high - low) / 2 or 1))
        start, end = math.floor(low / step) * step, math.ceil(high / step - 1e-9) * step
        return cls(start, max(end, start + step), writer(overview))

    def place(self, value: float) -> float:
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 1)

    def mark(self, estimate: Estimate) -> Mark:
        interval = f"{self.write(estimate.low)} to {self.write(estimate.high)}"
        return Mark(
            self.write(estimate.value),
            interval,
            *map(self.place, (estimate.low, estimate.value, estimate.high)),
        )
