"""Several lazy walks for one instance, each on a sample of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Flags, Floats, Ints
from ..data.dataset import Rows
from ..errors import InputError
from ..lazy import Estimate, Journal, LazyModel, Outcomes, Rules, vote_trace
from ..splitting import Nodes
from ..trace import Member, Trace


@dataclass(frozen=True)
class RandomAttributes:
    """A member's draw at each depth is the same for every instance, so a row's place in a batch is of no matter."""

    seed: tuple[int, ...]
    size: int

    def __call__(self, walkers: Ints, depth: int, useful: Flags) -> Flags:
        order = np.random.default_rng([*self.seed, depth]).permutation(useful.shape[1])
        # As in a random forest, an attribute that cannot split does not use up a place in the draw.
        return (useful[:, order].cumsum(axis=1) > self.size)[:, np.argsort(order)]


@dataclass(frozen=True, eq=False)
class LazyForest:
    """`tilt` undoes the samples' lean toward rare classes."""

    root: Nodes
    members: Sequence[LazyModel]
    tilt: Floats

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        tariff, size = self.members[0].rules.scoring.tariff, len(instances)
        shares, counts = np.zeros((2, size, len(self.tilt)))
        depth, tested = np.zeros(size), np.zeros((size, len(instances.attributes)), dtype=bool)
        backtracked = np.zeros(size, dtype=bool)
        for member in self.members:
            answer = member.outcomes(instances)
            shares, counts, depth = (
                shares + answer.probabilities,
                counts + answer.counts,
                depth + answer.depth,
            )
            tested, backtracked = tested | answer.tested, backtracked | answer.backtracked
        shares *= self.tilt
        shares /= shares.sum(axis=1, keepdims=True)
        voters, given = len(self.members), tariff.labels(shares.T, shares.T)
        paths: list[list] = [[] for _ in range(size * with_paths)]
        spent = tariff.total(tested)
        return Outcomes(
            given,
            shares,
            counts / voters,
            depth / voters,
            backtracked,
            tested,
            spent,
            np.full(size, voters),
            paths,
        )

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        if force:
            raise InputError("A test cannot be forced on a forest, whose members take different paths.")
        first, coded = self.members[0], self.root.coded
        scoring = first.rules.scoring
        journal = Journal(coded, instance, scoring.tariff, first.estimate, joins=True)
        journal.add(self.root.counts[:, 0], self.root.rows)
        members = [Member(1 / len(self.members), each.explain(instance, {})) for each in self.members]
        leaned = "The samples lean toward rare classes. The paths' mean estimate is weighted back to the table's shares."
        shared = journal.trace(
            "vote", scoring.criterion.name, notes=(leaned,) * bool(np.ptp(self.tilt) > 1e-9)
        )
        return vote_trace(shared, members, self.outcomes(instance), coded.data.classes, scoring.tariff)


def sow(root: Nodes, rules: Rules, estimate: Estimate, paths: int, balance: float, seed: int) -> LazyForest:
    """Bootstrap each class by itself. `balance` runs from the table's class shares (0) to equal ones (1)."""
    coded, counts, random = root.coded, root.counts[:, 0], np.random.default_rng(seed)
    sizes = np.maximum(np.rint(counts.min() ** balance * counts ** (1 - balance)), 1).astype(int)
    by_class = [root.rows[coded.data.y[root.rows] == each] for each in range(len(counts))]
    draw, members = math.ceil(math.sqrt(len(coded.scales))), []
    for member in range(paths):
        rows = np.sort(np.concatenate([random.choice(*each) for each in zip(by_class, sizes, strict=True)]))
        own = replace(rules, draw=RandomAttributes((seed, member), draw))
        members.append(LazyModel(Nodes.one(coded, rows), own, estimate=estimate))
    return LazyForest(root, members, counts / sizes)
