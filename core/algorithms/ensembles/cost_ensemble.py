"""The ensemble of multi-cost trees of patent CN106611189A."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lazypath.core.algorithms.lazy import Laplace, Outcomes, TraceBuilder, vote_trace
from lazypath.core.algorithms.splitting import Nodes, Scoring, SplitCandidates
from lazypath.core.algorithms.trees import Growth, TreeModel, TreeRoot, score_splits
from lazypath.core.costs import CostModel
from lazypath.core.criteria import CRITERIA, Choice, Context
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.errors import InputError
from lazypath.core.trace import Event, Member, Trace

# An attribute is informative if it has this fraction of the top attribute's information.
_INFORMATIVE = 2 / 5


@dataclass(frozen=True, eq=False)
class CostEnsemble:
    root: Nodes
    cost_model: CostModel
    members: Sequence[TreeModel]
    informative: Flags
    dropped: int = 0

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        answers = [member.outcomes(instances, with_paths) for member in self.members]
        voted = _vote(answers, self.cost_model)
        if not with_paths:
            return voted
        effects = np.mean([each.effects for each in answers if each.effects is not None], axis=0)
        return replace(voted, paths=[[] for _ in range(len(instances))], effects=effects)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        if force:
            raise InputError("A test cannot be forced on an ensemble, whose members take different paths.")
        binned, names = self.root.binned, np.array(instance.names)
        builder = TraceBuilder(binned, instance, self.cost_model, Laplace(), joins=False)
        statuses = dict.fromkeys(np.flatnonzero(~self.informative).tolist(), "uninformative")
        recorded = builder.recorder.candidates(*_information(self.root, self.cost_model), 0, statuses)
        drawn = Event("informative", None, f"Each tree draws from {', '.join(names[self.informative])}.")
        builder.add(self.root.counts[:, 0], self.root.rows, recorded, None, [drawn])
        members = []
        for tree in self.members:
            note = f"It may test {', '.join(names[~tree.start.excluded])}."
            members.append(Member(1 / len(self.members), replace(tree.explain(instance, {}), notes=(note,))))
            tree.start.nodes.forget_histograms()
        grown = len(members) + self.dropped
        dropped = f"Dropping {self.dropped} of the {grown} trees lowered the training cost."
        shared = builder.trace("vote", "info-gain", notes=(dropped,) if self.dropped else ())
        return vote_trace(shared, members, self.outcomes(instance), binned.data.classes, self.cost_model)


def grow_ensemble(root: Nodes, growth: Growth, trees: int | None, guards: bool, seed: int) -> CostEnsemble:
    cost_model, rows, random = growth.scoring.cost_model, len(root.rows), np.random.default_rng(seed)
    gains = np.maximum(_information(root, cost_model)[1].scores[0], 0)
    informative = gains >= _INFORMATIVE * gains.max()
    if guards:
        informative[np.argsort(-gains, kind="stable")[: math.ceil(len(gains) / 2)]] = True
    pool = np.flatnonzero(informative)
    size, members = max(math.ceil(len(pool) / 2), min(2, len(pool))), []
    for number in range(trees or max(1, math.ceil(math.log(rows) / 2))):
        sample = Nodes.one(root.binned, np.sort(random.choice(root.rows, rows)))
        # With so few trees, free draws can all miss the one test that is worth its price.
        pool = pool[::-1] if guards and number % 2 else random.permutation(pool)
        excluded = ~np.isin(np.arange(len(gains)), pool[:size])
        members.append(TreeModel.grown(TreeRoot.at(sample, excluded), growth))
        sample.forget_histograms()
    kept = _cheapest(members, cost_model) if guards else members
    return CostEnsemble(root, cost_model, kept, informative, len(members) - len(kept))


def _information(root: Nodes, cost_model: CostModel) -> tuple[SplitCandidates, Choice]:
    start = TreeRoot.at(root)
    context = Context(cost_model, start.paid[None], np.zeros(1), root.counts.sum(axis=0))
    return score_splits(root, Scoring(CRITERIA["info-gain"], cost_model, "category"), context, start.excluded)


def _cheapest(members: list[TreeModel], cost_model: CostModel) -> list[TreeModel]:
    """Members go one at a time while the total training cost falls."""
    data = members[0].tree.binned.data
    answers = [member.outcomes(data) for member in members]

    def cost(kept: list[int]) -> float:
        voted = _vote([answers[each] for each in kept], cost_model)
        return float(cost_model.mistakes[voted.given, data.y].sum() + voted.spent.sum())

    kept = list(range(len(members)))
    while len(kept) > 1:
        fewer = [[each for each in kept if each != gone] for gone in kept]
        costs, margin = np.array([cost(each) for each in fewer]), cost_model.tolerance * len(data)
        if costs.min() >= cost(kept) - margin:
            break
        kept = fewer[int((costs <= costs.min() + margin).argmax())]
    return [members[each] for each in kept]


def _vote(answers: Sequence[Outcomes], cost_model: CostModel) -> Outcomes:
    """The majority; among equals, the least summed expected cost."""
    classes, size = len(cost_model.classes), len(answers[0].given)
    votes: Floats = np.sum([each.given == np.arange(classes)[:, None] for each in answers], axis=0)
    rates = np.mean([each.counts.T / each.counts.sum(axis=1) for each in answers], axis=0)
    costs = np.where(votes == votes.max(axis=0), cost_model.class_costs(rates), np.inf)
    given: Ints = (costs <= costs.min(axis=0) + cost_model.tolerance).argmax(axis=0)
    # Under uneven costs a vote is not for the likeliest class, so it says little about probabilities.
    if cost_model.uneven:
        probabilities = np.mean([each.probabilities for each in answers], axis=0)
    else:
        probabilities = ((votes + rates.round(9)) / (len(answers) + 1)).T
    tested = np.any([each.tested for each in answers], axis=0)
    return Outcomes(
        given,
        probabilities,
        counts=np.mean([each.counts for each in answers], axis=0),
        depth=np.mean([each.depth for each in answers], axis=0),
        backtracked=np.zeros(size, dtype=bool),
        tested=tested,
        spent=cost_model.total(tested),
        voters=np.full(size, len(answers)),
    )
