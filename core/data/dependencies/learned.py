"""A table's dependencies, learned once, and what they make of a changed row."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Floats
from lazypath.core.data.dataset import Rows

from .formulas import Formula, formulas
from .one_hot import group_names, one_hot_groups
from .ties import Levels, Tie, category_ties, orders, settles

_COPY_EVIDENCE = 12
# A formula with more parts than this says too many things to count as one attribute.
_MOST_PARTS = 4
# A change can pass along a chain of this many ties.
_ROUNDS = 4
_learned: WeakKeyDictionary[Rows, "Dependencies"] = WeakKeyDictionary()


@dataclass(frozen=True)
class ColumnGroup:
    """Columns that are one attribute: the one-hot columns of a category, copies, or a result and its parts.

    Only one-hot columns have `categories`, one for each column.
    """

    name: str
    columns: tuple[int, ...]
    names: tuple[str, ...]
    categories: tuple[str, ...] = ()

    def value(self, row: Mapping[str, Any]) -> Any:
        """A row's category, which is "other" if no column has it; or else its values, as one text."""
        own = [row[name] for name in self.names]
        if all(each is None for each in own):
            return None
        if not self.categories:
            return ", ".join("missing" if each is None else str(each) for each in own)
        held = (str(each).lower() in ("1", "1.0", "true", "yes") for each in own)
        return next((category for category, has in zip(self.categories, held, strict=True) if has), "other")


class Dependencies:
    """It works on *values*: cells in which the first column of a one-hot group holds the group's category.

    So such a group is one attribute, and can be tied to others as any category can.
    """

    def __init__(self, rows: Rows) -> None:
        self._attributes, self._names, self._cells = rows.attributes, rows.names, rows.cells
        self.one_hot = {group.columns[0]: group for group in one_hot_groups(rows)}
        grouped = {place for group in self.one_hot.values() for place in group.columns}
        self.places = [
            place for place in range(len(rows.names)) if place in self.one_hot or place not in grouped
        ]
        self.nominal = np.array(
            [each.nominal or place in grouped for place, each in enumerate(rows.attributes)]
        )

    def values(self, cells: Floats) -> Floats:
        values = cells.copy() if self.one_hot else cells
        for place, group in self.one_hot.items():
            values[place] = group.category(cells)
        return values

    def cells(self, values: Floats, own: Floats) -> Floats:
        """The cells of rows that were made from the row with the cells `own`."""
        cells = values.copy()
        for place, group in self.one_hot.items():
            columns, kept = list(group.columns), ~differs(values[place], group.category(own[:, None]))
            cells[columns] = np.where(kept, own[columns, None], group.cells(values[place]))
        return cells

    def columns(self, place: int) -> tuple[int, ...]:
        """Those that the value at this place stands for."""
        return self.one_hot[place].columns if place in self.one_hot else (place,)

    def name(self, place: int) -> str:
        return self._group([place]).name

    def tied(self, one: int, other: int) -> bool:
        return any(one in tie.columns and other in tie.columns for tie in self._ties)

    def follow(self, values: Floats, own: Floats) -> None:
        """In rows that were changed from `own`, move the attributes that must go with the change, in place."""
        for _ in range(_ROUNDS):
            before = values.copy()
            moved = differs(values, own[:, None])
            for tie in self._touched(moved):
                tie.follow(values, own, moved)
                columns = list(tie.columns)
                moved[columns] = differs(values[columns], own[columns, None])
            if not differs(values, before).any():
                return

    def possible(self, values: Floats, own: Floats) -> Flags:
        """Which of those rows keep all the dependencies that the row `own` keeps."""
        kept = np.ones(values.shape[1], dtype=bool)
        for tie in self._touched(differs(values, own[:, None])):
            if tie.holds(own[:, None])[0]:
                kept &= tie.holds(values)
        return kept

    @cached_property
    def formulas(self) -> list[Formula]:
        return formulas(self._cells, self._ordered("number"))

    @cached_property
    def groups(self) -> tuple[ColumnGroup, ...]:
        """Each column is in one of them at most."""
        joined = {place: {place} for place in self.places}
        worked_out = [each.columns for each in self.formulas if each.exact and len(each.parts) <= _MOST_PARTS]
        for places in [*self._copies(), *worked_out]:
            whole = set[int]().union(*(joined[place] for place in places))
            joined.update(dict.fromkeys(whole, whole))
        groups = (self._group(sorted(each)) for place, each in joined.items() if place == min(each))
        return tuple(each for each in groups if len(each.columns) > 1)

    @cached_property
    def _ties(self) -> list[Tie]:
        ties: list[Tie] = [
            *self.formulas,
            *category_ties(self.values(self._cells), self.nominal, self.places),
        ]
        with np.errstate(over="ignore"):
            for kind in ("number", "date", "time", "duration"):
                ties += orders(self._cells, self._ordered(kind))
        return ties

    def _touched(self, moved: Flags) -> list[Tie]:
        places = set(np.flatnonzero(moved.any(axis=1)).tolist())
        return [tie for tie in self._ties if not places.isdisjoint(tie.columns)]

    def _ordered(self, kind: str) -> list[int]:
        return [
            place for place in self.places if not self.nominal[place] and self._attributes[place].kind == kind
        ]

    def _copies(self) -> Iterator[list[int]]:
        """Attributes that divide the rows in the same way, as a code and its name do."""
        values, alike = self.values(self._cells), defaultdict(list)
        # Comparing the first rows is enough to tell nearly all columns apart.
        for place in self.places:
            codes = pd.factorize(values[place, :1_000], use_na_sentinel=False)[0]
            if self.nominal[place] or codes.max() < len(codes) / 2:
                alike[codes.tobytes()].append(place)
        for first, *others in (each for each in alike.values() if len(each) > 1):
            one = Levels.of(values[first])
            for place in others:
                other = Levels.of(values[place])
                if len(one[0]) == len(other[0]) and settles(one, other, _COPY_EVIDENCE):
                    yield [first, place]

    def _group(self, places: list[int]) -> ColumnGroup:
        columns = tuple(column for place in places for column in self.columns(place))
        names = tuple(self._names[column] for column in columns)
        if len(places) > 1:
            *others, last = map(self.name, places)
            return ColumnGroup(f"{', '.join(others)} and {last}", columns, names)
        if len(columns) == 1:
            return ColumnGroup(names[0], columns, names)
        shared, categories = group_names(names)
        name = shared if shared and shared not in self._names else " / ".join(names)
        return ColumnGroup(name, columns, names, tuple(categories))


def dependencies_of(rows: Rows) -> Dependencies:
    """They are kept for as long as the rows are."""
    if rows not in _learned:
        _learned[rows] = Dependencies(rows)
    return _learned[rows]


def column_groups(rows: Rows) -> tuple[ColumnGroup, ...]:
    """The columns that count as one attribute, because none can change without another."""
    return dependencies_of(rows).groups


def differs(new: Floats, old: Floats) -> Flags:
    return (new != old) & ~(np.isnan(new) & np.isnan(old))
