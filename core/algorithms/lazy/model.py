"""A training set and the options of a walk, ready for instances."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.data.arrays import Ints, distinct_rows
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Neighbor, NeighborSummary, Trace

from .neighbors import Neighborhood, NeighborLists, neighborhood_conditions
from .outcomes import Outcomes, outcomes_of
from .recording import record
from .smoothing import Laplace, Smoothing
from .trace_builder import TraceBuilder
from .walk import Level, Stop, WalkOptions, walk


class Model(Protocol):
    """What every method is, once it has its training rows."""

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes: ...

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        """`force` maps a step to the attribute that must be tested there."""


@dataclass(frozen=True, eq=False)
class LazyModel:
    root: Nodes
    options: WalkOptions
    neighborhood: Neighborhood | None = None
    smoothing: Smoothing = field(default_factory=Laplace)

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        binned, twin = self.root.binned, None
        if not (with_paths or self.neighborhood or binned.ordered.any()):
            # Only their codes steer such walks, so one instance stands for all that have the same.
            first, twin = distinct_rows(binned.code(instances))
            instances = instances.pick(first)
        levels = self.levels(instances)[1]
        found = outcomes_of(levels, self.root, instances, self.options, self.smoothing, with_paths)
        return found if twin is None else found.pick(twin)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        scoring, forced = self.options.scoring, replace(self, options=replace(self.options, force=force))
        builder = TraceBuilder(
            self.root.binned, instance, scoring.cost_model, self.smoothing, joins=scoring.missing == "join"
        )
        near, levels = forced.levels(instance)
        for level in levels:
            record(builder, level, 0, forced.options)
        reads_all = bool(scoring.criterion.reads_instance or scoring.min_support or near)
        trace = builder.trace(Stop(level.stop[0]).name, scoring.criterion.name, reads_all=reads_all)
        if near is None:
            return trace
        summary = NeighborSummary(
            neighborhood_conditions(self.root, near.rows), builder.recorder.named(self.root.counts[:, 0])
        )
        return replace(trace, neighbors=self._listed(near), neighborhood=summary)

    def levels(
        self, instances: Rows, but: Ints | None = None
    ) -> tuple[NeighborLists | None, Iterator[Level]]:
        """The instances' neighbours, if the walk is local, and their way down."""
        near = self.neighborhood.nearest(instances, but) if self.neighborhood else None
        node = np.arange(len(instances)) if near else np.zeros(len(instances), dtype=np.intp)
        batch = InstanceBatch(node, np.ascontiguousarray(instances.cells.T), self.root.binned.code(instances))
        return near, walk(near.nodes(self.root) if near else self.root, batch, self.options)

    def _listed(self, near: NeighborLists) -> tuple[Neighbor, ...]:
        data = self.root.binned.data
        labels = (data.class_names[label] for label in data.y[near.rows])
        return tuple(map(Neighbor, data.positions[near.rows].tolist(), near.distances.tolist(), labels))
