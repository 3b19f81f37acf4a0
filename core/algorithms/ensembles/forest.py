"""Several lazy walks for one instance, each on a sample of its own. All go down together."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes, Smoothing, TraceBuilder, WalkOptions, vote_trace
from lazypath.core.algorithms.lazy.outcomes import outcomes_of
from lazypath.core.algorithms.lazy.recording import record
from lazypath.core.algorithms.lazy.walk import Level, Stop, walk
from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.errors import InputError
from lazypath.core.trace import Member, Trace

# A sample has at most this many rows, so that a forest on a huge table stays in memory.
_MOST_ROWS = 50_000
_PATHS_AT_ONCE = 1 << 15
_MOST_EFFECTS = 1 << 22


@dataclass(frozen=True)
class RandomDraw:
    """A path's draw at each depth is the same for every instance, so the order of a batch does not matter.
    The walk gets a copy of each instance for each path, numbered instance · paths + path.
    """

    seed: int
    paths: int
    attributes: int
    size: int
    random_cuts: bool

    def excluded(self, instances: Ints, depth: int, useful: Flags) -> Flags:
        order = self._uniform(depth, 0).argsort(axis=1)
        # As in a random forest, an attribute that cannot split does not use up a place in the draw.
        late = np.take_along_axis(useful, order[instances % self.paths], axis=1).cumsum(axis=1) > self.size
        return np.take_along_axis(late, order.argsort(axis=1)[instances % self.paths], axis=1)

    def cuts(self, instances: Ints, depth: int) -> Floats | None:
        return self._uniform(depth, 1)[instances % self.paths] if self.random_cuts else None

    def _uniform(self, depth: int, use: int) -> Floats:
        return np.random.default_rng([self.seed, depth, use]).random((self.paths, self.attributes))


@dataclass(frozen=True, eq=False)
class LazyForest:
    root: Nodes
    samples: Nodes
    options: WalkOptions
    smoothing: Smoothing

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        at_once = _PATHS_AT_ONCE
        if with_paths:
            at_once = min(at_once, _MOST_EFFECTS // (len(instances.attributes) * len(self.root.counts)))
        step, parts = max(1, at_once // len(self.samples)), []
        for start in range(0, len(instances), step):
            copies = self._copies(instances.pick(slice(start, start + step)))
            parts.append(self._vote(self._levels(copies), copies, with_paths))
        return replace(
            Outcomes.joined(parts), paths=[[] for _ in range(len(instances))] if with_paths else []
        )

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        if force:
            raise InputError("A test cannot be forced on a forest, whose members take different paths.")
        binned, scoring, copies = self.root.binned, self.options.scoring, self._copies(instance)
        whole = TraceBuilder(binned, instance, scoring.cost_model, self.smoothing, joins=True)
        builders, stops = [whole.fork() for _ in range(len(copies))], np.zeros(len(copies), dtype=np.intp)

        def recorded(level: Level) -> Level:
            stops[level.instances] = level.stop
            for index, path in enumerate(level.instances):
                record(builders[path], level, index, self.options)
            # A level holds the score of every threshold, which the vote does not need.
            return replace(level, candidates=None)

        outcome = self._vote(map(recorded, self._levels(copies)), copies)
        name, reads_all = scoring.criterion.name, scoring.criterion.reads_instance
        members = [
            Member(1 / len(stops), builder.trace(Stop(int(stop)).name, name, reads_all=reads_all))
            for builder, stop in zip(builders, stops, strict=True)
        ]
        whole.add(self.root.counts[:, 0], self.root.rows)
        shared = whole.trace("vote", name)
        return vote_trace(shared, members, outcome, binned.data.classes, scoring.cost_model)

    def _copies(self, instances: Rows) -> Rows:
        return Rows(instances.attributes, instances.cells.repeat(len(self.samples), axis=1))

    def _levels(self, copies: Rows) -> Iterator[Level]:
        node, cells = np.arange(len(copies)) % len(self.samples), np.ascontiguousarray(copies.cells.T)
        return walk(self.samples, InstanceBatch(node, cells, self.root.binned.code(copies)), self.options)

    def _vote(self, levels: Iterator[Level], copies: Rows, with_effects: bool = False) -> Outcomes:
        each, paths = (
            outcomes_of(levels, self.samples, copies, self.options, self.smoothing, False, with_effects),
            len(self.samples),
        )

        def mean(values: np.ndarray) -> Floats:
            return values.reshape(-1, paths, *values.shape[1:]).mean(axis=1)

        probabilities, tested, cost_model = (
            mean(each.probabilities),
            mean(each.tested) > 0,
            self.options.scoring.cost_model,
        )
        return Outcomes(
            cost_model.labels(probabilities.T, probabilities.T),
            probabilities,
            mean(each.counts),
            mean(each.depth),
            mean(each.backtracked) > 0,
            tested,
            cost_model.total(tested),
            np.full(len(probabilities), paths),
            effects=None if each.effects is None else mean(each.effects),
        )


def build_forest(
    root: Nodes, options: WalkOptions, smoothing: Smoothing, *, paths: int, random_cuts: bool, seed: int
) -> LazyForest:
    """Each class is bootstrapped by itself, so that no sample loses a rare one."""
    binned, counts, random = root.binned, root.counts[:, 0], np.random.default_rng(seed)
    sizes = np.ceil(counts * min(1, _MOST_ROWS / counts.sum())).astype(int)
    by_class = (root.rows[binned.data.y[root.rows] == each] for each in range(len(counts)))
    drawn = [random.choice(rows, (paths, size)) for rows, size in zip(by_class, sizes, strict=True)]
    samples = Nodes(binned, np.sort(np.hstack(drawn), axis=1).ravel(), np.full(paths, sizes.sum()))
    attributes = len(binned.encoders)
    draw = RandomDraw(seed, paths, attributes, math.ceil(math.sqrt(attributes)), random_cuts)
    return LazyForest(root, samples, replace(options, draw=draw), smoothing)
