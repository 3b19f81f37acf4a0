"""A training set and the rules of a walk, ready for instances."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from ..data.arrays import Floats, Ints
from ..data.dataset import Rows
from ..splitting import Nodes, Standing
from ..trace import Neighbor, Trace
from .estimates import Estimate, Laplace
from .journal import Journal
from .neighbors import Neighborhood
from .outcomes import Outcomes, outcomes_of
from .recording import record
from .walk import Rules, Stop, walk


class Model(Protocol):
    """What every method is, once it has its training rows."""

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes: ...

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        """`force` maps a step to the attribute that must be tested there."""


@dataclass(frozen=True, eq=False)
class LazyModel:
    root: Nodes
    rules: Rules
    neighborhood: Neighborhood | None = None
    estimate: Estimate = field(default_factory=Laplace)

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        near = self.neighborhood.nearest(instances, self.root.rows)[0] if self.neighborhood else None
        roots, standing = self._start(instances, near)
        levels = walk(roots, standing, self.rules)
        return outcomes_of(levels, roots, instances, self.rules, self.estimate, with_paths)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        coded, scoring, rules = self.root.coded, self.rules.scoring, replace(self.rules, force=force)
        near, distances = self.neighborhood.nearest(instance, self.root.rows) if self.neighborhood else (None, None)
        journal = Journal(coded, instance, scoring.tariff, self.estimate, joins=scoring.missing == "join")
        for level in walk(*self._start(instance, near), rules):
            record(journal, level, 0, rules)
        reads_all = bool(scoring.criterion.reads_instance or scoring.min_support or self.neighborhood)
        neighbors = () if near is None or distances is None else self._listed(near[0], distances[0])
        return journal.trace(Stop(level.stop[0]).name, scoring.criterion.name, reads_all=reads_all, neighbors=neighbors)

    def _start(self, instances: Rows, near: Ints | None) -> tuple[Nodes, Standing]:
        coded, size = self.root.coded, len(instances)
        cells, codes = np.ascontiguousarray(instances.cells.T), coded.code(instances)
        if near is None:
            return self.root, Standing(np.zeros(size, dtype=np.intp), cells, codes)
        roots = Nodes(coded, np.sort(near, axis=1).ravel(), np.full(size, near.shape[1]))
        return roots, Standing(np.arange(size), cells, codes)

    def _listed(self, rows: Ints, distances: Floats) -> tuple[Neighbor, ...]:
        data = self.root.coded.data
        labels = (data.class_names[label] for label in data.y[rows])
        return tuple(map(Neighbor, data.positions[rows].tolist(), distances.tolist(), labels))
