"""The lazy walk with the guided search in place of a criterion, whatever the guide estimates."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from lazypath.core.algorithms.lazy import Laplace, Outcomes, TraceBuilder, WalkOptions
from lazypath.core.algorithms.lazy.outcomes import outcomes_of
from lazypath.core.algorithms.lazy.walk import Level, Stop, chosen_splits, walk
from lazypath.core.algorithms.splitting import InstanceBatch, Nodes, Scoring
from lazypath.core.costs import CostModel
from lazypath.core.criteria import Context
from lazypath.core.criteria.hellinger import Hellinger
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Candidate, Condition, Legend, Trace

from .recording import LEGEND, record_candidates
from .search import GuidedCandidates, SearchSample


@dataclass(frozen=True, eq=False)
class GuidedWalk:
    """In its methods, `weights[instance]` turn the features of the `sample` into distances from an instance."""

    root: Nodes
    sample: SearchSample
    cost_model: CostModel
    max_depth: int | None

    legend: ClassVar[Legend] = LEGEND

    def outcomes(
        self, instances: Rows, weights: Floats, summary: Callable[[Ints], Floats], with_paths: bool
    ) -> tuple[Outcomes, Floats]:
        """Where the paths end, and for each instance the `summary` of the training rows that meet its rule.

        For an amount, the summary begins with the mean, whose changes are the effects of the tests.
        """
        of_amounts = with_paths and self.root.binned.data.amounts is not None
        moves = np.zeros((len(instances), len(instances.attributes), 1)) if of_amounts else None
        summaries = np.tile(summary(self.root.rows), (len(instances), 1))
        paths: list[list[Condition]] = [[] for _ in range(len(instances))] if with_paths else []

        def noted(level: Level) -> Level:
            if isinstance(candidates := level.candidates, GuidedCandidates):
                going = np.flatnonzero(level.stop == Stop.going)
                tests = chosen_splits(level, going)
                moving = level.instances[going]
                before = summaries[moving, :1]
                for sharing, rows in candidates.rows_of(going, tests):
                    summaries[moving[sharing]] = summary(rows)
                if moves is not None:
                    moves[moving, tests.attribute] += summaries[moving, :1] - before
                if with_paths:
                    for member, attribute in zip(going.tolist(), tests.attribute, strict=True):
                        paths[level.instances[member]].append(candidates.condition(member, attribute))
            return level

        options = self._options(weights, {})
        levels = map(noted, self._levels(instances, options))
        found = outcomes_of(
            levels, self.root, instances, options, Laplace(), False, with_paths and not of_amounts
        )
        return replace(found, paths=paths, effects=moves if of_amounts else found.effects), summaries

    def explain(
        self,
        instance: Rows,
        weights: Floats,
        force: Mapping[int, int],
        probabilities: Callable[[Floats, Ints], Floats],
    ) -> tuple[Trace, Ints]:
        """The trace, and the rows that meet its rule. `probabilities` takes a node's class counts and rows."""
        builder = TraceBuilder(self.root.binned, instance, self.cost_model, Laplace(), joins=False)
        for level in self._levels(instance, self._options(weights, force)):
            counts, rows = level.counts, level.nodes.pick(level.node).rows
            scored: tuple[Candidate, ...] = ()
            chosen = None
            if isinstance(candidates := level.candidates, GuidedCandidates):
                context = Context(self.cost_model, level.paid, level.spent, counts.sum(axis=0))
                scored = record_candidates(builder.recorder, candidates, context)
                for attribute in level.attempts[0].tests.attribute.tolist():
                    chosen = candidates.condition(0, attribute)
                    if level.stop[0] == Stop.going:
                        builder.buy(attribute)
            forced, estimated = level.depth in force and bool(chosen), probabilities(counts, rows)
            builder.add(counts[:, 0], rows, scored, chosen, forced=forced, probabilities=estimated)
        reads_all = self.max_depth != 0
        return builder.trace(
            Stop(level.stop[0]).name, "guided", reads_all=reads_all, legend=self.legend
        ), rows

    def _options(self, weights: Floats, force: Mapping[int, int]) -> WalkOptions:
        def search(nodes: Nodes, batch: InstanceBatch, instances: Ints) -> GuidedCandidates:
            return GuidedCandidates(self.sample, nodes, batch, weights[instances])

        # The search takes the criterion's place. With "skip", a row with a missing value follows no test.
        scoring = Scoring(Hellinger(), self.cost_model, "skip")
        return WalkOptions(scoring, max_depth=self.max_depth, force=force, search=search)

    def _levels(self, instances: Rows, options: WalkOptions) -> Iterator[Level]:
        at_root, cells = np.zeros(len(instances), dtype=np.intp), np.ascontiguousarray(instances.cells.T)
        return walk(self.root, InstanceBatch(at_root, cells, self.root.binned.code(instances)), options)
