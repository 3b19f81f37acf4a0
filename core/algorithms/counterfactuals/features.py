"""The values that a row may be given: those that the table has, within the limits that the user set."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

import numpy as np

from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Rows
from lazypath.core.data.dependencies.one_hot import OneHotGroup, group_names, is_flag, one_hot_groups
from lazypath.core.errors import InputError, Option
from lazypath.core.trace.serialization import checked

# Rounding may make a change larger by this fraction. A column with few values is never rounded.
_SLACK, _FEW_VALUES = 0.05, 48
_NO_COLUMN = -1


@dataclass(frozen=True)
class ChangeLimits:
    """The names of the attributes that may not change, or only in one direction."""

    locked: tuple[str, ...] = ()
    increase_only: tuple[str, ...] = ()
    decrease_only: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for kind, names in vars(self).items():
            object.__setattr__(self, kind, tuple(dict.fromkeys([names] if isinstance(names, str) else names)))

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __or__(self, other: "ChangeLimits") -> "ChangeLimits":
        return ChangeLimits(**{kind: names + getattr(other, kind) for kind, names in vars(self).items()})

    def setting(self, kind: str, names: Sequence[str], shown: Collection[str]) -> "ChangeLimits":
        """Of the `shown` attributes, exactly `names` get this limit, in place of any other."""
        kept = {
            each: tuple(name for name in old if name not in (shown if each == kind else names))
            for each, old in vars(self).items()
        }
        return ChangeLimits(**kept) | ChangeLimits(**{kind: tuple(names)})

    def among(self, attributes: Collection[str], ordered: Collection[str]) -> "ChangeLimits":
        """Those that apply to a table. Only its `ordered` attributes have a direction."""
        return ChangeLimits(
            **{
                kind: tuple(name for name in names if name in (attributes if kind == "locked" else ordered))
                for kind, names in vars(self).items()
            }
        )

    def to_dict(self) -> dict[str, list[str]]:
        return {kind: list(names) for kind, names in vars(self).items() if names}

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "ChangeLimits":
        return cls(
            **{kind: tuple(checked(name, str) for name in checked(plain[kind], list)) for kind in plain}
        )


@dataclass(frozen=True, eq=False)
class Feature:
    """What one change alters: a column, or a group of one-hot columns.

    `values` are those that it may take. Numbers rise, and categories have the most common first. A group's value is
    the column that holds the 1. `half_range` is half of the range, which cannot overflow, or 0 for categories.
    """

    name: str
    columns: tuple[int, ...]
    own: float
    values: Floats
    half_range: float = 0
    rounds: bool = False

    @property
    def ordered(self) -> bool:
        return self.half_range > 0

    def cells(self, value: float) -> list[float]:
        """One for each of the `columns`."""
        return [value] if len(self.columns) == 1 else [float(each == value) for each in self.columns]

    def size(self, value: float) -> float:
        known = self.ordered and not np.isnan(self.own)
        return abs(value / 2 - self.own / 2) / self.half_range if known else 1.0

    def some(self, most: int) -> list[float]:
        """Numbers spread over the range, or the most common categories."""
        return (spread(self.values, most) if self.ordered else self.values[:most]).tolist()

    def nearer(self, value: float, farther_than: float) -> Floats:
        """The numbers between two others."""
        low, high = sorted([value, farther_than])
        return self.values[(self.values > low) & (self.values < high)] if self.ordered else self.values[:0]

    def rounded(self, value: float) -> float:
        """A number with fewer digits that is a little farther from the row's own, if the range has room for it."""
        if not self.rounds or np.isnan(self.own):
            return value
        place = int(np.floor(np.log10(2 * _SLACK * abs(value / 2 - self.own / 2) or 1e-300)))
        steps = Decimal(repr(value)).scaleb(-place)
        plain = float(steps.to_integral(ROUND_CEILING if value > self.own else ROUND_FLOOR).scaleb(place))
        return plain + 0.0 if self.values[0] <= plain <= self.values[-1] else value


def features(
    table: Rows, training: Rows, own: Floats, limits: Mapping[str, Collection[int]]
) -> list[Feature]:
    """Those that can change. `limits` has the fields of `ChangeLimits`, with the columns' positions."""
    rises, falls = np.ones((2, len(own)), dtype=bool)
    rises[[*limits["locked"], *limits["decrease_only"]]] = False
    falls[[*limits["locked"], *limits["increase_only"]]] = False
    for kind in ("increase_only", "decrease_only"):
        for place in limits[kind]:
            if (each := table.attributes[place]).nominal and not is_flag(each, table.cells[place]):
                raise InputError(
                    f"'{each.name}' holds categories, which have no order, so ",
                    Option(kind),
                    " cannot apply to it. You can lock it instead.",
                )

    def allowed(cells: Floats, at: Any) -> np.ndarray:
        # Filling in a missing value has no direction, so any limit forbids it.
        up, down, free = cells > own[at], cells < own[at], rises[at] & falls[at]
        return (cells == own[at]) | free | (up & rises[at]) | (down & falls[at])

    found, groups = [], one_hot_groups(table)
    for group in groups:
        at = list(group.columns)
        values = [
            value
            for value, cells in _categories(group, training)
            if allowed(cells, at).all() and (cells != own[at]).any()
        ]
        names = [table.names[place] for place in at]
        found.append(Feature(group_names(names)[0] or names[0], group.columns, np.nan, np.array(values)))
    for place in sorted(set(range(len(own))) - {place for group in groups for place in group.columns}):
        attribute, cells = training.attributes[place], training.cells[place]
        known, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
        if attribute.nominal:
            known = known[np.argsort(-counts, kind="stable")]
        if not len(others := known[allowed(known, place) & (known != own[place])]):
            continue
        ends = np.fmax(known[-1], own[place]), np.fmin(known[0], own[place])
        half_range = 0.0 if attribute.nominal else float(ends[0] / 2 - ends[1] / 2)
        rounds = attribute.kind == "number" and len(known) > _FEW_VALUES
        found.append(Feature(attribute.name, (place,), float(own[place]), others, half_range, rounds))
    return sorted((each for each in found if len(each.values)), key=lambda each: each.columns)


def _categories(group: OneHotGroup, training: Rows) -> Iterator[tuple[float, Floats]]:
    """Each value of the group with its cells, the most common first."""
    counts = {place: np.nansum(training.cells[place]) for place in group.columns}
    if not group.complete:
        counts[_NO_COLUMN] = len(training) - sum(counts.values())
    for value in sorted(filter(counts.get, counts), key=lambda each: -counts[each]):
        yield float(value), np.equal(group.columns, value).astype(float)


def spread(values: np.ndarray, most: int) -> np.ndarray:
    """Evenly by rank, with the first and the last."""
    return (
        values if len(values) <= most else values[np.linspace(0, len(values) - 1, most).round().astype(int)]
    )
