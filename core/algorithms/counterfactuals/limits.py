"""What the user allows a search to change, and what it should aim for."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Floats
from lazypath.core.data.attributes import encode
from lazypath.core.data.dataset import Rows
from lazypath.core.data.dependencies import differs, is_flag
from lazypath.core.errors import InputError, Option
from lazypath.core.trace import Frozen
from lazypath.core.trace.serialization import checked

LISTS = ("locked", "increase_only", "decrease_only")
# The lowest and the highest new value. None leaves that end open.
Range = tuple[Any, Any]


@dataclass(frozen=True)
class ChangeLimits:
    """The fields are the arguments of `PathModel.counterfactuals`."""

    locked: Collection[str] = ()
    increase_only: Collection[str] = ()
    decrease_only: Collection[str] = ()
    within: Mapping[str, Range] = field(default_factory=Frozen)
    goal: Any = None

    def __post_init__(self) -> None:
        for kind in LISTS:
            names = getattr(self, kind)
            object.__setattr__(self, kind, tuple(dict.fromkeys([names] if isinstance(names, str) else names)))
        if not isinstance(self.within, Mapping):
            raise InputError(Option("within"), " takes a range for each name, as in {'age': (18, 65)}.")
        ranges = {name: _range(name, ends) for name, ends in self.within.items()}
        kept = {name: ends for name, ends in ranges.items() if ends != (None, None)}
        object.__setattr__(self, "within", Frozen(kept))
        object.__setattr__(self, "goal", _plain(self.goal))

    def __bool__(self) -> bool:
        return bool(self.to_dict())

    def __or__(self, other: "ChangeLimits") -> "ChangeLimits":
        """Where both have a goal, or a range for one attribute, the second wins."""
        return ChangeLimits(
            **{kind: getattr(self, kind) + getattr(other, kind) for kind in LISTS},
            within={**self.within, **other.within},
            goal=self.goal if other.goal is None else other.goal,
        )

    def setting(self, kind: str, names: Sequence[str], shown: Collection[str]) -> "ChangeLimits":
        """Of the `shown` attributes, exactly `names` get this lock or direction, in place of any other."""
        kept: dict[str, Any] = {
            each: [name for name in getattr(self, each) if name not in (shown if each == kind else names)]
            for each in LISTS
        }
        kept[kind] += names
        return replace(self, **kept)

    def among(self, attributes: Collection[str], ordered: Collection[str]) -> "ChangeLimits":
        """Those that apply to a table. Only its `ordered` attributes have a direction or a range."""
        return ChangeLimits(
            [name for name in self.locked if name in attributes],
            [name for name in self.increase_only if name in ordered],
            [name for name in self.decrease_only if name in ordered],
            {name: ends for name, ends in self.within.items() if name in ordered},
            self.goal,
        )

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = {kind: list(names) for kind in LISTS if (names := getattr(self, kind))}
        if self.within:
            plain["within"] = {name: list(ends) for name, ends in self.within.items()}
        if self.goal is not None:
            plain["goal"] = self.goal
        return plain

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "ChangeLimits":
        lists = {kind: [checked(name, str) for name in checked(plain.get(kind, []), list)] for kind in LISTS}
        return cls(**{**plain, **lists})


@dataclass(frozen=True, eq=False)
class Allowed:
    """The limits for the row with the cells `own`. A column may always keep its value."""

    own: Floats
    low: Floats
    high: Floats
    # For each column, the values that too few rows have.
    rare: Sequence[Floats]

    @classmethod
    def of(
        cls, limits: ChangeLimits, table: Rows, own: Floats, place_of: Callable[[str], int], min_rows: int
    ) -> "Allowed":
        low, high = np.full(len(own), -np.inf), np.full(len(own), np.inf)
        for name, ends in limits.within.items():
            place = _ordered(table, place_of(name), "within")
            low[place], high[place] = _range_cells(table, place, ends)
        # Filling in a missing value has no direction, so NaN as an end rightly forbids it.
        for place in (_ordered(table, place_of(name), "increase_only") for name in limits.increase_only):
            low[place] = np.maximum(low[place], own[place])
        for place in (_ordered(table, place_of(name), "decrease_only") for name in limits.decrease_only):
            high[place] = np.minimum(high[place], own[place])
        low[[place_of(name) for name in limits.locked]] = np.nan
        return cls(own, low, high, [_rare(cells, min_rows) for cells in table.cells])

    def cells(self, place: int, cells: Floats) -> Flags:
        """Which of these a column may have."""
        free = self.low[place] == -np.inf and self.high[place] == np.inf
        inside = free | ((cells >= self.low[place]) & (cells <= self.high[place]))
        return ~differs(cells, self.own[place]) | (inside & ~np.isin(cells, self.rare[place]))


def _rare(cells: Floats, min_rows: int) -> Floats:
    if min_rows <= 1:
        return cells[:0]
    values, counts = np.unique(cells, return_counts=True)
    return values[counts < min_rows]


def _ordered(table: Rows, place: int, kind: str) -> int:
    if (each := table.attributes[place]).nominal and not is_flag(each, table.cells[place]):
        raise InputError(
            f"'{each.name}' holds categories, which have no order, so ",
            Option(kind),
            " cannot apply to it. You can lock it instead.",
        )
    return place


def _range_cells(table: Rows, place: int, ends: Range) -> tuple[float, float]:
    attribute = table.attributes[place]
    try:
        low, high = encode(attribute, pd.Series(ends, dtype=object))[1]
    except InputError as fault:
        raise InputError(
            "Check ", Option("within"), ". ", str(fault).partition(" in row ")[0], "."
        ) from fault
    if low > high:
        raise InputError(
            f"The range of '{attribute.name}' in ",
            Option("within"),
            f" runs from {ends[0]} down to {ends[1]}. Give the lower end first.",
        )
    return np.fmax(low, -np.inf), np.fmin(high, np.inf)


def _range(name: str, ends: Any) -> Range:
    if not isinstance(ends, list | tuple | np.ndarray) or len(ends) != 2:
        raise InputError(Option("within"), f" needs a lowest and a highest value for '{name}', not {ends!r}.")
    low, high = (None if isinstance(end, Real) and not math.isfinite(end) else _plain(end) for end in ends)
    return low, high


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float | None) else str(value)
