"""An estimate as text, and as a mark on a chart's scale."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lazypath.core.inspection.overview import Estimate

from .terms import Terms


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
    def around(cls, estimates: Iterable[Estimate | None], base: float, terms: Terms) -> "Scale":
        """Between round ends that hold every interval. Rates start at 0."""
        ends = [base, *(end for each in estimates if each for end in (each.low, each.high))]
        low, high = (0 if terms.starts_at_zero else min(ends)), max(ends)
        step = 10 ** math.floor(math.log10((high - low) / 2 or 1))
        start, end = math.floor(low / step) * step, math.ceil(high / step - 1e-9) * step
        return cls(start, max(end, start + step), terms.write)

    def place(self, value: float) -> float:
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 1)

    def mark(self, estimate: Estimate) -> Mark:
        interval = f"{self.write(estimate.low)} to {self.write(estimate.high)}"
        return Mark(
            self.write(estimate.value),
            interval,
            *map(self.place, (estimate.low, estimate.value, estimate.high)),
        )
