"""Columns of 0 and 1 that together hold one category, as `pandas.get_dummies` makes them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lazypath.core.data.arrays import Floats
from lazypath.core.data.attributes import Attribute
from lazypath.core.data.dataset import Rows

_SEPARATOR = r"[_=:.\s-]+"
_FLAG_VALUES = (["0", "1"], ["false", "true"], ["no", "yes"])
# Columns that are never 1 together are a group only if chance would have put them together this often.
_OVERLAPS_NAMED, _OVERLAPS_UNNAMED = 3, 7


@dataclass(frozen=True)
class OneHotGroup:
    """No row has a 1 in two of the `columns`. If the group is `complete`, each row has a 1 in one of them."""

    columns: tuple[int, ...]
    complete: bool

    def category(self, cells: Floats) -> Floats:
        """For each row, the place in `columns` of its 1; -1 if it has none, and NaN if that is not known."""
        block = cells[list(self.columns)]
        ones = block.sum(axis=0)
        return np.select([ones == 1, ones == 0], [block.argmax(axis=0), -1], np.nan)

    def cells(self, categories: Floats) -> Floats:
        """The `[column, row]` that hold these categories."""
        flags = np.arange(len(self.columns))[:, None] == categories
        return np.where(np.isnan(categories), np.nan, flags)


def one_hot_groups(rows: Rows) -> list[OneHotGroup]:
    """Find the groups among columns whose names begin alike, and then among neighbouring columns."""
    free = [place for place, each in enumerate(rows.attributes) if is_flag(each, rows.cells[place])]
    by_prefix = defaultdict(list)
    for place in free:
        for end in re.finditer(_SEPARATOR, rows.names[place]):
            by_prefix[rows.names[place][: end.end()]].append(place)
    groups, taken = [], set[int]()
    for prefix in sorted(by_prefix, key=len):
        columns = [place for place in by_prefix[prefix] if place not in taken]
        if group := _group(rows.cells, columns, named=True):
            groups.append(group)
            taken.update(columns)
    runs = _exclusive_runs(rows.cells, [place for place in free if place not in taken])
    return groups + [group for run in runs if (group := _group(rows.cells, run, named=False))]


def is_flag(attribute: Attribute, cells: Floats) -> bool:
    """Whether the cell 0 means no and the cell 1 means yes."""
    if attribute.nominal:
        return len(attribute.values) == 2 and [str(each).lower() for each in attribute.values] in _FLAG_VALUES
    return attribute.kind == "number" and bool(((cells == 0) | (cells == 1) | np.isnan(cells)).all())


def group_names(names: Sequence[str]) -> tuple[str, list[str]]:
    """What the columns' names share, and the rest of each: "plan", and "basic" and "pro"."""
    separators = re.finditer(_SEPARATOR, names[0])
    shared = [each.span() for each in separators if all(n.startswith(names[0][: each.end()]) for n in names)]
    start, end = shared[-1] if shared else (0, 0)
    return names[0][:start], [name[end:] or name for name in names]


def _group(cells: Floats, columns: list[int], named: bool) -> OneHotGroup | None:
    if len(columns) < 2:
        return None
    block = cells[columns]
    block = block[:, ~np.isnan(block).any(axis=0)]
    ones, in_row = block.sum(axis=1), block.sum(axis=0)
    if not in_row.size or in_row.max() > 1:
        return None
    complete = bool(in_row.all())
    by_chance = (ones.sum() ** 2 - ones @ ones) / 2 / in_row.size
    if (named and complete) or by_chance >= (_OVERLAPS_NAMED if named else _OVERLAPS_UNNAMED):
        return OneHotGroup(tuple(columns), complete)
    return None


def _exclusive_runs(cells: Floats, columns: list[int]) -> Iterator[list[int]]:
    run, seen = list[int](), np.zeros(cells.shape[1], dtype=bool)
    for place in columns:
        ones = cells[place] == 1
        if run and (place != run[-1] + 1 or (seen & ones).any()):
            yield run
            run, seen = [], np.zeros_like(seen)
        run.append(place)
        seen |= ones
    yield run
