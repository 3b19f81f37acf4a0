"""The amounts of the rows at a node, and how an amount is written."""

import math
import unicodedata
from dataclasses import dataclass

_DIGITS = 3


@dataclass(frozen=True)
class Distribution:
    """The amounts of the training rows at one node.

    Attributes
    ----------
    mean, median : float
        Their mean, which is the estimate at this node, and their median.
    low, high : float
        Their 10th and 90th percentiles. About 80% of new rows that meet the same tests lie in this range.
    minimum, maximum : float
        The smallest and the largest amount. A trace that is handed on has round bounds in their place.
    edges : tuple of float
        The edges of a histogram's bars. They are the same at every node of a path.
    bars : tuple of int
        The number of rows in each bar. The first and the last bar also hold the rows beyond the edges.
    outliers : int
        How many extreme values pull the mean far from the median. It is 0 if the two are close.
    """

    mean: float
    median: float
    low: float
    high: float
    minimum: float
    maximum: float
    edges: tuple[float, ...] = ()
    bars: tuple[int, ...] = ()
    outliers: int = 0


def amount_text(value: float, unit: str = "", spread: float | None = None) -> str:
    """A currency sign goes before the number, a percent sign after it, and any other unit after a space.

    Without `spread`, the number is exact. With it, there are three significant digits, or as many more as it
    takes to show a tenth of the spread, so that 2013.4 ± 2 is not written as 2,010.
    """
    is_money = any(unicodedata.category(sign) == "Sc" for sign in unit)
    if value and not 1e-6 <= abs(value) < 1e15 and abs(value) > (spread or 0) / 1_000:
        number = f"{value:.{_DIGITS if spread else 10}g}"
    else:
        places = _places(value, spread)
        # Money has cents, or no decimals at all.
        if is_money and places == 1:
            places = 2
        number = f"{round(value, places):z,.{max(places, 0)}f}"
        if "." in number:
            whole, decimals = number.split(".")
            decimals = decimals.rstrip("0")
            number = f"{whole}.{decimals.ljust(2 * is_money, '0')}" if decimals else whole
    if is_money:
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"


def decimal_places(spread: float) -> int:
    """For a column of amounts, enough to show a hundredth of their spread."""
    return max(2 - math.floor(math.log10(spread)), 0) if spread else 2


def _places(value: float, spread: float | None) -> int:
    """The decimal places to keep. -3 rounds to thousands."""
    if not value:
        return 0
    own = math.floor(math.log10(abs(value)))
    if not spread:
        return max(11 - own, 0)
    scale = math.floor(math.log10(spread))
    return min(max(_DIGITS - 1 - own, 1 - scale), 3 - scale, 14 - own)
