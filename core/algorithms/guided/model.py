"""The guided walk for a table's own classes, with a forest as its guide.

A row's distance from the instance is the squared Hellinger distance between the guide's two estimates,
1 − Σ √(q · p). The label is the most common class among the rows that meet the rule.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes, WalkOptions
from lazypath.core.algorithms.splitting import Nodes
from lazypath.core.costs import CostModel
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import bin_dataset
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.trace import Trace

from .binary_splits import BinarySplits
from .cuts import round_cuts
from .forest import Forest, fit_forest
from .search import SearchSample
from .significance import adds_nothing
from .skill import Skill, measure_skill
from .walk import GuidedWalk

# A rule was chosen because its rows looked alike, so their rate is too extreme, and more so on a noisy table.
# The guide's mean estimate for those rows corrects it, with the weight of this many rows.
_LEAST_WEIGHT, _NOISY_WEIGHT = 2, 40
_TOO_FEW = "There are too few cases outside the most common class to tell a real pattern from chance."


class _ClassWalk(GuidedWalk):
    def _options(self, weights: Floats, force: Mapping[int, int]) -> WalkOptions:
        return replace(super()._options(weights, force), adds_nothing=adds_nothing)


@dataclass(frozen=True, eq=False)
class GuidedModel:
    """`slots` are those of the forest's sample. `left_out` are rows of the data that `root` lacks."""

    root: Nodes
    forest: Forest
    tests: BinarySplits
    slots: Ints
    cost_model: CostModel
    min_support: int
    max_depth: int | None
    left_out: tuple[int, ...] = ()
    _too_few: ClassVar[str] = _TOO_FEW

    def without(self, kept: Flags) -> "GuidedModel | None":
        """The model on the kept rows, without a new fit. None if the others reach too many of the trees."""
        gone = np.flatnonzero(~kept)
        root, forest = self.root.without(~kept), self.forest.without(gone)
        if forest is None or not self._can_learn(root):
            return None
        return replace(self, root=root, forest=forest, left_out=tuple(gone.tolist()))

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        found, means = self._walk.outcomes(instances, self._weights(instances), self._mean, with_paths)
        probabilities = self._smoothed(found.counts.T, means.T)
        given = self.cost_model.labels(found.counts.T, probabilities)
        return replace(
            found, given=given, probabilities=probabilities.T, too_few_cases=self._skill.too_few_cases
        )

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        trace, rows = self._trace(instance, force)
        data = self.root.binned.data
        groups = len(rows) if data.groups is None else len(np.unique(data.groups[rows]))
        sampled = (
            f"The tests were scored on a random sample of {len(self.forest.sample):,} rows. "
            "The counts are those of all rows."
        )
        return replace(
            trace,
            stop="no_signal" if self._skill.no_signal else trace.stop,
            independent_rows=groups if groups < len(rows) else None,
            notes=(sampled,) if len(self.forest.sample) < len(data) else (),
            cautions=(self._too_few, *trace.cautions) if self._skill.too_few_cases else trace.cautions,
            too_few_cases=self._skill.too_few_cases,
        )

    def _trace(self, instance: Rows, force: Mapping[int, int]) -> tuple[Trace, Ints]:
        def probabilities(counts: Floats, rows: Ints) -> Floats:
            return self._smoothed(counts, self._mean(rows)[:, None])

        return self._walk.explain(instance, self._weights(instance), force, probabilities)

    def _can_learn(self, root: Nodes) -> bool:
        return bool(np.count_nonzero(root.counts) > 1)

    def _prior(self) -> Floats:
        """The estimate for a row that every tree drew."""
        return self.root.counts[:, 0] / self.root.counts.sum()

    @cached_property
    def _out_of_bag(self) -> tuple[Flags, Floats]:
        """Which rows of the forest's sample are in training, and the guide's estimates for those."""
        kept = np.isin(self.forest.sample, self.left_out, invert=True)
        estimates = self.forest.out_of_bag()[kept]
        estimates[np.isnan(estimates[:, 0])] = self._prior()
        return kept, estimates

    @cached_property
    def _skill(self) -> Skill:
        kept, estimates = self._out_of_bag
        rows, data = self.forest.sample[kept], self.root.binned.data
        return measure_skill(estimates, data.y[rows], None if data.groups is None else data.groups[rows])

    @cached_property
    def _walk(self) -> GuidedWalk:
        kept, estimates = self._out_of_bag
        features = np.column_stack([np.ones(len(estimates)), np.sqrt(estimates)])
        sample = SearchSample(
            self.tests, self.forest.sample[kept], self.slots[kept], features, self.min_support
        )
        return _ClassWalk(self.root, sample, self.cost_model, 0 if self._skill.no_signal else self.max_depth)

    def _weights(self, instances: Rows) -> Floats:
        estimates = self.forest.estimates(self.root.binned.code(instances))
        return np.column_stack([np.ones(len(instances)), -np.sqrt(estimates)])

    def _mean(self, rows: Ints) -> Floats:
        """The guide's mean estimate for these training rows."""
        return self._out_of_bag[1].take(self._walk.sample.among(rows), axis=0).mean(axis=0)

    def _smoothed(self, counts: Floats, means: Floats) -> Floats:
        """`[class, instance]`. The guide gets less weight where it would overturn the majority of the rows."""
        lead = counts.max(axis=0) - counts
        rival = means - np.where(lead == 0, means, 0).max(axis=0)
        room = np.divide(lead, rival, out=np.full_like(lead, np.inf), where=rival > 0).min(axis=0)
        weight = np.minimum(max(_LEAST_WEIGHT, _NOISY_WEIGHT * self._skill.error**2), 0.9 * room)
        return (counts + weight * means) / (counts.sum(axis=0) + weight)


def fit_guided(
    data: Dataset,
    cost_model: CostModel,
    min_support: int,
    max_depth: int | None,
    seed: int,
    kind: type[GuidedModel] = GuidedModel,
) -> GuidedModel:
    binned = bin_dataset(data, numeric=round_cuts)
    forest, tests = fit_forest(binned, seed), BinarySplits(binned)
    slots = tests.slots(forest.sample)
    return kind(Nodes.one(binned), forest, tests, slots, cost_model, min_support, max_depth)
