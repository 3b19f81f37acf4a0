"""Ties between two attributes: values that (almost) no row has together, though chance would often have joined them.

Evidence is minus the logarithm of the probability that independent columns would show the pattern.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lazypath.core.data.arrays import Flags, Floats, Ints

# A column of numbers with no more values than this is treated as categories.
FEW_VALUES = 20
# The evidence that a tie needs, beyond the logarithm of the number of patterns that were looked at.
_EVIDENCE = 4
# Real tables have typing errors. A pair of values with this share of the rows that chance would give is one.
_STRAY = 0.05
# A category's range is a tie only if it shuts out this share of the other rows.
_SHUT_OUT = 0.25
# Pairs are screened on coarse levels, in one product of matrices of bounded size.
_LEVELS, _MOST_PRODUCTS, _MOST_CELLS, _LEAST_ROWS = 10, 1e10, 2e7, 500
_FIRST_ROWS = 64


class Tie(Protocol):
    """Its methods take `values[attribute, row]`."""

    @property
    def columns(self) -> tuple[int, ...]: ...

    def holds(self, values: Floats) -> Flags: ...

    def follow(self, values: Floats, own: Floats, moved: Flags) -> None:
        """Where the tie says what an attribute must become after others have `moved`, set it in place."""


@dataclass(frozen=True, eq=False)
class Levels:
    """The different values of a column. A missing value is the last level, infinity."""

    values: Floats
    counts: Ints

    @classmethod
    def of(cls, cells: Floats) -> tuple["Levels", Ints]:
        """The levels, and each row's."""
        values, codes, counts = np.unique(_filled(cells), return_inverse=True, return_counts=True)
        return cls(values, counts), codes

    def __len__(self) -> int:
        return len(self.values)

    def find(self, cells: Floats) -> tuple[Ints, Flags]:
        """Each cell's level, and whether it has one."""
        places = np.searchsorted(self.values, _filled(cells)).clip(max=len(self) - 1)
        return places, self.values[places] == _filled(cells)

    def cells(self, codes: Ints) -> Floats:
        return np.where(np.isinf(self.values[codes]), np.nan, self.values[codes])


@dataclass(frozen=True, eq=False)
class _Side:
    """For each level: whether it goes only with those that it was seen with, their number, and the commonest."""

    levels: Levels
    closed: Flags
    partners: Ints
    usual: Ints

    def settles(self, cells: Floats) -> Flags:
        """Whether each cell leaves the other attribute just one value."""
        codes, known = self.levels.find(cells)
        return known & self.closed[codes] & (self.partners[codes] == 1)


@dataclass(frozen=True, eq=False)
class Combinations:
    """Such as a code and its name, or "no internet" and a service that needs it."""

    columns: tuple[int, int]
    sides: tuple[_Side, _Side]
    seen: Ints

    def holds(self, values: Floats) -> Flags:
        first, second = self.sides
        a, knows_a = first.levels.find(values[self.columns[0]])
        b, knows_b = second.levels.find(values[self.columns[1]])
        seen = knows_a & knows_b & np.isin(a * len(second.levels) + b, self.seen)
        return seen | ~((knows_a & first.closed[a]) | (knows_b & second.closed[b]))

    def follow(self, values: Floats, own: Floats, moved: Flags) -> None:
        broken = ~self.holds(values)
        for side in (0, 1):
            leader, follower = self.columns[side], self.columns[1 - side]
            leading, following = self.sides[side], self.sides[1 - side]
            codes, known = leading.levels.find(values[leader])
            # Either the new value leaves no choice, or the follower's value only made sense with the old one.
            clear = leading.settles(values[leader]) | following.settles(values[follower])
            rows = broken & known & clear & moved[leader] & ~moved[follower]
            values[follower, rows] = following.levels.cells(leading.usual[codes[rows]])


@dataclass(frozen=True, eq=False)
class Ranges:
    """A category that bounds a number, such as an age band, or "no loan" and its amount.

    Each array has an entry for each level of the category. Only the `closed` levels bind.
    """

    columns: tuple[int, int]
    levels: Levels
    low: Floats
    high: Floats
    may_miss: Flags
    usual: Floats
    closed: Flags

    def holds(self, values: Floats) -> Flags:
        codes, known = self.levels.find(values[self.columns[0]])
        return ~(known & self.closed[codes]) | self._contains(codes, values[self.columns[1]])

    def follow(self, values: Floats, own: Floats, moved: Flags) -> None:
        category, number = self.columns
        broken = ~self.holds(values)
        rows = broken & moved[category] & ~moved[number]
        values[number, rows] = self.usual[self.levels.find(values[category, rows])[0]]
        at = np.flatnonzero(broken & moved[number] & ~moved[category])
        fits = self._contains(np.arange(len(self.levels))[:, None], values[number, at])
        clear = fits.sum(axis=0) == 1
        values[category, at[clear]] = self.levels.cells(fits.argmax(axis=0)[clear])

    def _contains(self, codes: Ints, cells: Floats) -> Flags:
        inside = (cells >= self.low[codes]) & (cells <= self.high[codes])
        return inside | (np.isnan(cells) & self.may_miss[codes])


@dataclass(frozen=True)
class Order:
    """The second number exceeds the first by `gap` or more, as an age exceeds the years in a job."""

    columns: tuple[int, int]
    gap: float

    def holds(self, values: Floats) -> Flags:
        return ~(values[self.columns[1]] - values[self.columns[0]] < self.gap)

    def follow(self, values: Floats, own: Floats, moved: Flags) -> None:
        """Neither number settles the other."""


def category_ties(values: Floats, nominal: Flags, usable: Sequence[int]) -> Iterator[Tie]:
    """The ties among the `usable` attributes in which at least one has categories."""
    coded = {place: Levels.of(values[place]) for place in usable}
    coded = {place: each for place, each in coded.items() if len(each[0]) > 1}
    few = [place for place in coded if nominal[place] or len(coded[place][0]) <= FEW_VALUES]
    if not few:
        return
    needed = _EVIDENCE + np.log(len(coded) * sum(min(len(coded[place][0]), _LEVELS) for place in few))
    for first, second in _suspects(coded, few):
        tie: Tie | None = None
        if second in few or settles(coded[first], coded[second], needed):
            tie = _combinations((first, second), coded[first], coded[second], needed)
        else:
            tie = _ranges((first, second), coded[first], values[second], needed)
        if tie:
            yield tie


def orders(values: Floats, numbers: Sequence[int]) -> Iterator[Order]:
    head = values[list(numbers), :_FIRST_ROWS]
    needed = _EVIDENCE + 2 * np.log(max(len(numbers), 1))
    for place, first in enumerate(numbers):
        for second in np.compress(~(head[place] > head).any(axis=1), numbers).tolist():
            gaps = values[second] - values[first]
            known = ~np.isnan(gaps)
            if first == second or not known.any() or gaps[known].min() < 0:
                continue
            by_chance = np.searchsorted(np.sort(values[second, known]), values[first, known]).mean()
            if by_chance >= needed:
                yield Order((first, second), float(gaps[known].min()))


def settles(first: tuple[Levels, Ints], second: tuple[Levels, Ints], needed: float) -> bool:
    """Whether the first column's value always gives the second's, and too often for chance."""
    (levels, codes), (other, other_codes) = first, second
    partner = np.zeros(len(levels), dtype=np.intp)
    partner[codes] = other_codes
    evidence = (levels.counts - 1) @ -np.log(other.counts[partner] / len(codes))
    return bool(evidence >= needed and (partner[codes] == other_codes).all())


def _suspects(coded: dict[int, tuple[Levels, Ints]], few: list[int]) -> Iterator[tuple[int, int]]:
    """The pairs whose coarse levels leave gaps. The first of each pair is one of the `few`."""
    places = [*few, *(place for place in coded if place not in few)]
    coarse = [_coarse(coded[place][0], place in few) for place in places]
    starts = np.cumsum([0, *(each.max() + 1 for each in coarse)])
    width, leading, size = starts[-1], starts[len(few)], len(coded[few[0]][1])
    most = int(max(min(_MOST_PRODUCTS / width / leading, _MOST_CELLS / width), _LEAST_ROWS))
    rows = np.random.default_rng(0).permutation(size)[:most]
    flags = np.zeros((width, len(rows)), dtype=np.float32)
    for place, levels, start in zip(places, coarse, starts, strict=False):
        flags[start + levels[coded[place][1][rows]], np.arange(len(rows))] = 1
    counts = flags.sum(axis=1)
    for index, first in enumerate(few):
        own, later = slice(starts[index], starts[index + 1]), slice(starts[index + 1], None)
        expected = np.outer(counts[own], counts[later]) / len(rows)
        gaps = np.where(flags[own] @ flags[later].T <= _STRAY * expected, expected, 0)
        totals = np.add.reduceat(gaps.sum(axis=0), starts[index + 1 : -1] - starts[index + 1])
        for other in np.flatnonzero(totals >= _EVIDENCE):
            yield first, places[index + 1 + other]


def _coarse(levels: Levels, categories: bool) -> Ints:
    """The commonest categories and then all the rest, or slices of a number with the missing values apart."""
    if categories:
        return np.argsort(np.argsort(-levels.counts, kind="stable")).clip(max=_LEVELS)
    below = np.cumsum(levels.counts) - levels.counts
    slices = np.where(np.isinf(levels.values), _LEVELS, below * _LEVELS // levels.counts.sum())
    return np.unique(slices, return_inverse=True)[1]


def _combinations(
    columns: tuple[int, int], first: tuple[Levels, Ints], second: tuple[Levels, Ints], needed: float
) -> Combinations | None:
    seen, counts = np.unique(first[1] * len(second[0]) + second[1], return_counts=True)
    a, b = np.divmod(seen, len(second[0]))
    real = counts > _STRAY * first[0].counts[a] * second[0].counts[b] / len(first[1])
    seen, counts = seen[real], counts[real]
    by_count = np.argsort(-counts, kind="stable")
    a, b = np.divmod(seen[by_count], len(second[0]))

    def side(one: tuple[Levels, Ints], other: tuple[Levels, Ints], own: Ints, theirs: Ints) -> _Side:
        levels, choices = one[0], len(other[0])
        partners = np.bincount(own)
        share = np.bincount(own, other[0].counts[theirs]) / len(one[1])
        # Any level has some set of partners, so naming that set uses up evidence.
        evidence = -levels.counts * np.log(share) - np.minimum(partners, choices - partners) * np.log(choices)
        closed = (evidence >= needed) | settles(one, other, needed)
        return _Side(levels, closed, partners, theirs[np.unique(own, return_index=True)[1]])

    sides = side(first, second, a, b), side(second, first, b, a)
    return Combinations(columns, sides, seen) if any(each.closed.any() for each in sides) else None


def _ranges(
    columns: tuple[int, int], category: tuple[Levels, Ints], cells: Floats, needed: float
) -> Ranges | None:
    levels, codes = category
    in_order, starts = cells[np.lexsort((cells, codes))], np.cumsum(levels.counts) - levels.counts
    low, high = np.fmin.reduceat(in_order, starts), np.fmax.reduceat(in_order, starts)
    missing = np.bincount(codes, np.isnan(cells))
    known = np.sort(cells[~np.isnan(cells)])
    inside = np.searchsorted(known, high, "right") - np.searchsorted(known, low)
    inside = inside + np.where(missing > 0, missing.sum(), 0)
    evidence = -(levels.counts - 2) * np.log(inside / len(cells))
    closed = (evidence >= needed) & (len(cells) - inside >= _SHUT_OUT * (len(cells) - levels.counts))
    usual = in_order[starts + (levels.counts - missing.astype(int)) // 2]
    return Ranges(columns, levels, low, high, missing > 0, usual, closed) if closed.any() else None


def _filled(cells: Floats) -> Floats:
    return np.where(np.isnan(cells), np.inf, cells)
