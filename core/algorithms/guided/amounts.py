"""The guided walk for an amount.

`amount_search.py` chooses the tests. The answer is the mean of the rows that meet the rule, and its range runs from
their 10th to their 90th percentile.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes, WalkOptions
from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Distribution, Frozen, Legend, Trace

from .amount_search import AmountCandidates, AmountSample
from .distributions import RANGE_ROWS, bar_edges, distribution, mean_and_range
from .model import GuidedModel
from .recording import LEGEND
from .skill import PERFECT, Skill, measure_amount_skill
from .walk import GuidedWalk

_LEGEND = replace(
    LEGEND,
    glossary="The guide estimates the amount of every row. A row's distance h is the squared difference between "
    "its estimate and this row's, in standard deviations of the estimates. Before and After: the mean distance at "
    "the node and on this row's branch, pulled towards the mean of the whole table, h₀, as if there were m more "
    "rows. Score: the fall from Before to After, as a fraction of h₀.",
)
_TOO_FEW = "There are too few cases with different amounts to tell a real pattern from chance."


@dataclass(frozen=True, eq=False)
class AmountWalk(GuidedWalk):
    """Its methods take the estimates that the guide gives the instances."""

    sample: AmountSample

    legend: ClassVar[Legend] = _LEGEND

    def amounts(self, instances: Rows, guided: Floats, with_paths: bool) -> Outcomes:
        def summary(rows: Ints) -> Floats:
            return mean_and_range(self._amounts.take(rows))

        found, summaries = self.outcomes(instances, self.sample.weights(guided), summary, with_paths)
        return found.with_amounts(summaries[:, 0], summaries[:, 1:])

    def explain_amount(self, instance: Rows, guided: Floats, force: Mapping[int, int]) -> tuple[Trace, Ints]:
        """The trace, and the rows that meet its rule."""
        edges, nodes = bar_edges(self._amounts.take(self.root.rows)), list[Distribution]()

        def noted(counts: Floats, rows: Ints) -> Floats:
            nodes.append(distribution(self._amounts.take(rows), edges))
            return np.ones_like(counts)

        trace, rows = self.explain(instance, self.sample.weights(guided), force, noted)
        steps = tuple(
            replace(step, amounts=node, probabilities=Frozen(), expected_costs=Frozen())
            for step, node in zip(trace.steps, nodes, strict=True)
        )
        last = nodes[-1]
        stop = "pure" if last.minimum == last.maximum and len(rows) > 1 else trace.stop
        trace = replace(trace, label=last.mean, probabilities=Frozen(), stop=stop, steps=steps, receipt=None)
        return trace, rows

    @property
    def _amounts(self) -> Floats:
        amounts = self.root.binned.data.amounts
        assert amounts is not None
        return amounts

    def _options(self, weights: Floats, force: Mapping[int, int]) -> WalkOptions:
        def search(nodes: Nodes, batch: InstanceBatch, instances: Ints) -> AmountCandidates:
            return AmountCandidates(self.sample, nodes, batch, weights[instances])

        # With no classes to tell apart, every node would count as pure.
        return replace(super()._options(weights, force), search=search, stop_when_pure=False)


@dataclass(frozen=True, eq=False)
class AmountModel(GuidedModel):
    """The guide is a regression forest."""

    _too_few = _TOO_FEW

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        found = self._amount_walk.amounts(instances, self._guided(instances), with_paths)
        return replace(found, too_few_cases=self._skill.too_few_cases)

    def _trace(self, instance: Rows, force: Mapping[int, int]) -> tuple[Trace, Ints]:
        return self._amount_walk.explain_amount(instance, self._guided(instance), force)

    def _guided(self, instances: Rows) -> Floats:
        return self.forest.estimates(self.root.binned.code(instances))[:, 0]

    def _can_learn(self, root: Nodes) -> bool:
        return len(root.rows) > 0

    def _prior(self) -> Floats:
        return self._amounts.take(self.root.rows).mean(keepdims=True)

    @property
    def _amounts(self) -> Floats:
        amounts = self.root.binned.data.amounts
        assert amounts is not None
        return amounts

    @cached_property
    def _skill(self) -> Skill:
        if not np.ptp(self._amounts.take(self.root.rows)):
            return PERFECT
        kept, estimates = self._out_of_bag
        rows, groups = self.forest.sample[kept], self.root.binned.data.groups
        return measure_amount_skill(
            estimates[:, 0], self._amounts[rows], None if groups is None else groups[rows]
        )

    @cached_property
    def _amount_walk(self) -> AmountWalk:
        kept, estimates = self._out_of_bag
        constant = not np.ptp(self._amounts.take(self.root.rows))
        depth = 0 if constant or self._skill.no_signal else self.max_depth
        rows = self.forest.sample[kept]
        amounts, noise = self._amounts[rows], self._skill.error
        sample = AmountSample.of(self.tests, rows, estimates[:, 0], amounts, self.min_support, noise)
        return AmountWalk(self.root, sample, self.cost_model, depth)


def with_unit(trace: Trace, unit: str) -> Trace:
    """The trace of an amount with its unit, and with the cautions that name amounts."""
    trace = replace(trace, unit=unit)
    return replace(trace, cautions=(*_cautions(trace), *trace.cautions))


def _cautions(trace: Trace) -> Iterator[str]:
    last = trace.steps[-1]
    assert last.amounts is not None
    if (outliers := last.amounts.outliers) > 0:
        up = last.amounts.mean > last.amounts.median
        furthest = trace.format_amount(last.amounts.maximum if up else last.amounts.minimum)
        values = (
            f"One extreme value, {furthest}, pulls"
            if outliers == 1
            else f"{outliers:,} extreme values, as {'high' if up else 'low'} as {furthest}, pull"
        )
        yield (
            f"{values} the mean of these rows {'up' if up else 'down'}. "
            f"Their median, {trace.format_amount(last.amounts.median)}, is closer to a typical row."
        )
    if last.size < RANGE_ROWS:
        yield (
            f"With fewer than {RANGE_ROWS} rows, the range is too narrow. New rows will often lie outside it."
        )
