"""A date is not tested for a row that lies beyond the dates that were learned from.

A rule such as "after June" describes the last training rows. It says nothing about next year, and would give
every later row their answer. So such a row is answered by the same method, fitted without that date.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.lazy import Model, Outcomes
from lazypath.core.cache import Cache
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.errors import InputError
from lazypath.core.trace import Frozen, Trace


@dataclass(frozen=True, eq=False)
class WithinDates:
    """A `Model` that picks, for each row by itself, the `model` or one that `learn` makes without some dates.

    `left_out` are positions in the table, of rows that `data` may hold but the model has not learned from.
    """

    model: Model
    data: Dataset
    left_out: tuple[int, ...]
    learn: Callable[[Dataset], Model]
    refits: Cache

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        if not (beyond := self._beyond(instances)).any():
            return self.model.outcomes(instances, with_paths)
        kinds, kind_of_row = np.unique(beyond, axis=0, return_inverse=True)
        places = [np.flatnonzero(kind_of_row == number) for number in range(len(kinds))]
        parts = [
            self._without(dates).outcomes(_blanked(instances.pick(rows), dates), with_paths)
            for dates, rows in zip((self._dates[kind] for kind in kinds), places, strict=True)
        ]
        joined, order = Outcomes.joined(parts), np.argsort(np.concatenate(places))
        return replace(joined.pick(order), paths=[joined.paths[row] for row in order] if with_paths else ())

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        beyond = self._beyond(instance)[0]
        if not len(dates := self._dates[beyond]):
            return self.model.explain(instance, force)
        cautions = [
            self._caution(instance, date, ends) for date, ends in zip(dates, self._ends[beyond], strict=True)
        ]
        for date, caution in zip(dates, cautions, strict=True):
            if date in force.values():
                raise InputError(caution)
        trace = self._without(dates).explain(_blanked(instance, dates), force)
        trace = _with_real_dates(trace, instance, {instance.names[date] for date in dates})
        return replace(trace, cautions=(*cautions, *trace.cautions))

    @cached_property
    def _dates(self) -> Ints:
        return np.flatnonzero([each.kind == "date" for each in self.data.attributes])

    @cached_property
    def _kept(self) -> Flags:
        return np.isin(self.data.positions, self.left_out, invert=True)

    @cached_property
    def _ends(self) -> Floats:
        """`[date, first or last]`. They are NaN for a date that no training row has."""
        cells = self.data.cells[self._dates].compress(self._kept, axis=1)
        return np.column_stack([np.fmin.reduce(cells, axis=1), np.fmax.reduce(cells, axis=1)])

    def _beyond(self, instances: Rows) -> Flags:
        """`[instance, date]`."""
        cells = instances.cells[self._dates].T
        return (cells < self._ends[:, 0]) | (cells > self._ends[:, 1])

    def _without(self, dates: Ints) -> Model:
        def fit() -> Model:
            data = self.data.subset(self._kept)
            return self.learn(replace(data, cells=_blanked(data, dates).cells))

        return self.refits.get(tuple(dates.tolist()), fit) if len(dates) else self.model

    def _caution(self, instance: Rows, date: int, ends: Floats) -> str:
        attribute = instance.attributes[date]
        own, first, last = map(attribute.value, (instance.cells[date, 0], *ends))
        return (
            f"{attribute.name} is not tested, because this row's date, {own}, lies outside those of the "
            f"training rows, which run from {first} to {last}."
        )


def _blanked(rows: Rows, dates: Ints) -> Rows:
    """No method can test a column that has one value. Some would test a missing one."""
    cells = rows.cells.copy()
    cells[dates] = 0
    return Rows(rows.attributes, cells)


def _with_real_dates(trace: Trace, instance: Rows, names: set[str]) -> Trace:
    steps = []
    for step in trace.steps:
        candidates = (
            replace(each, status="beyond_range") if each.attribute in names else each
            for each in step.candidates
        )
        steps.append(replace(step, candidates=tuple(candidates)))
    members = (replace(each, trace=_with_real_dates(each.trace, instance, names)) for each in trace.members)
    return replace(trace, instance=Frozen(instance.values(0)), steps=tuple(steps), members=tuple(members))
