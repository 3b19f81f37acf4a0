"""The guided walk with a user's model as its guide: find where the model gives the label that it gave the instance.

1. A row's distance is 0 if the model gives it the instance's label, and 1 if not.
2. If the model can be called, synthetic rows that meet the rule so far are scored together with the real ones.
3. A branch's mean distance is smoothed towards that of its node, so a large branch is preferred.
4. The walk stops when the real rows and the synthetic rows both agree with the label often enough.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from lazypath.core.algorithms.lazy import WalkOptions
from lazypath.core.algorithms.lazy.walk import Level
from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.criteria import Choice
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Legend

from .recording import LEGEND
from .search import GuidedCandidates, NodeSums
from .synthetic import SyntheticRows
from .walk import GuidedWalk

# m, as a fraction of the node's rows.
SMOOTHING = 0.1


def class_features(labels: Ints, classes: int) -> Floats:
    """`[row, feature]`: a 1, and then the label as one-hot columns."""
    return np.column_stack([np.ones(len(labels)), labels[:, None] == np.arange(classes)])


def class_weights(labels: Ints, classes: int) -> Floats:
    """Their dot product with `class_features` is 1 where the labels differ."""
    return class_features(labels, classes) * np.r_[1, -np.ones(classes)]


@dataclass(frozen=True, eq=False)
class AgreementWalk(GuidedWalk):
    synthetic: SyntheticRows | None = None
    min_agreement: float = 0.96

    legend: ClassVar[Legend] = replace(
        LEGEND,
        about="Rewards a test that keeps the rows which the model labels as it labels this row, and that keeps "
        "many of them.",
        glossary="A row's distance h is 0 if the model gives it this row's label, and 1 if not. Before, or h₀: "
        "the mean distance at the node. After: the mean on this row's branch, pulled towards h₀ as if there were "
        "m more rows. Score: the fall from Before to After, as a fraction of h₀. The n rows that are scored leave "
        "out those that are kept to check the rule. If the model can be called, they include synthetic rows.",
    )

    def _options(self, weights: Floats, force: Mapping[int, int]) -> WalkOptions:
        return replace(
            super()._options(weights, force), search=_AgreementSearch(self, weights), stop_when_pure=False
        )

    def _levels(self, instances: Rows, options: WalkOptions) -> Iterator[Level]:
        assert isinstance(options.search, _AgreementSearch)
        return map(options.search.extend_rules, super()._levels(instances, options))


class _AgreementSearch:
    """Keeps the branches that each instance has taken, because synthetic rows must take them too."""

    def __init__(self, walk: AgreementWalk, weights: Floats) -> None:
        self._walk, self._weights = walk, weights
        self._rules: list[tuple[int, ...]] = [()] * len(weights)

    def __call__(self, nodes: Nodes, batch: InstanceBatch, instances: Ints) -> "_AgreementCandidates":
        rules = [self._rules[each] for each in instances]
        return _AgreementCandidates(self._walk, nodes, batch, self._weights[instances], rules)

    def extend_rules(self, level: Level) -> Level:
        if isinstance(level.candidates, GuidedCandidates):
            (attempt,) = level.attempts
            branches = level.candidates.best[attempt.members, attempt.tests.attribute]
            for instance, branch in zip(level.instances[attempt.members], branches.tolist(), strict=True):
                self._rules[instance] += (branch,)
        return level


class _AgreementCandidates(GuidedCandidates):
    def __init__(
        self,
        walk: AgreementWalk,
        nodes: Nodes,
        batch: InstanceBatch,
        weights: Floats,
        rules: list[tuple[int, ...]],
    ) -> None:
        self._walk, self._rules = walk, rules
        self._faithful = np.zeros(len(weights), dtype=bool)
        self._last: tuple[int, NodeSums] | None = None
        super().__init__(walk.sample, nodes, batch, weights)

    def node_sums(self, members: Ints) -> NodeSums:
        # A trace asks for its node a second time, which must not call the model again.
        node = int(self.batch.node[members[0]])
        if not self._last or self._last[0] != node:
            self._last = node, self._with_synthetic_rows(members)
        return self._last[1]

    def _with_synthetic_rows(self, members: Ints) -> NodeSums:
        real, rule = super().node_sums(members), self._rules[members[0]]
        sums, totals = real.sums, [real.total]
        if self._walk.synthetic:
            slots, labels = self._walk.synthetic.meeting(rule)
            features = class_features(labels, len(real.total) - 1)
            sums = sums + self.sample.tests.sums(slots, features)
            totals.append(features.sum(axis=0))
        worst = np.max([self._weights[members] @ each / each[0] for each in totals], axis=0)
        # A common label is not explained by being common, so the first test is made unless every row has it.
        allowed = 1 - self._walk.min_agreement if rule else 0
        self._faithful[members] = worst <= allowed + 1e-9
        total = np.sum(totals, axis=0)
        smoothing = max(round(SMOOTHING * total[0]), real.smoothing)
        return replace(real, sums=sums, total=total, prior=total / total[0], smoothing=smoothing)

    def choose(self, excluded: Flags | None = None) -> Choice:
        choice = super().choose(excluded)
        return replace(choice, winner=np.where(self._faithful, -1, choice.winner))
