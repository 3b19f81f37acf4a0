"""The ensemble of multi-cost trees of patent CN106611189A."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..costs import Tariff
from ..criteria import CRITERIA, Choice, Context
from ..data.arrays import Flags, Floats, Ints
from ..data.dataset import Rows
from ..errors import InputError
from ..lazy import Journal, Laplace, Outcomes, vote_trace
from ..splitting import Nodes, Offers, Scoring
from ..trace import Event, Member, Trace
from ..trees import Growth, Start, TreeModel, weigh

# An attribute is informative if it has this share of the top attribute's information.
_INFORMATIVE = 2 / 5


@dataclass(frozen=True, eq=False)
class CostEnsemble:
    root: Nodes
    tariff: Tariff
    members: Sequence[TreeModel]
    informative: Flags
    dropped: int = 0

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        voted = _vote([member.outcomes(instances) for member in self.members], self.tariff)
        return replace(voted, paths=[[] for _ in range(len(instances) * with_paths)])

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        if force:
            raise InputError("A test cannot be forced on an ensemble, whose members take different paths.")
        coded, names = self.root.coded, np.array(instance.names)
        journal = Journal(coded, instance, self.tariff, Laplace(), joins=False)
        statuses = dict.fromkeys(np.flatnonzero(~self.informative).tolist(), "uninformative")
        offers, choice = _information(self.root, self.tariff)
        candidates = journal.describer.candidates(offers, choice, 0, statuses)
        drawn = Event("informative", None, f"Each tree draws from {', '.join(names[self.informative])}.")
        journal.add(self.root.counts[:, 0], self.root.rows, candidates, None, [drawn])
        members = [
            Member(
                1 / len(self.members),
                replace(
                    each.explain(instance, {}),
                    notes=(f"It may test {', '.join(names[~each.start.barred])}.",),
                ),
            )
            for each in self.members
        ]
        grown = len(members) + self.dropped
        dropped = f"Dropping {self.dropped} of the {grown} trees lowered the training cost."
        shared = journal.trace("vote", "info-gain", notes=(dropped,) * bool(self.dropped))
        return vote_trace(shared, members, self.outcomes(instance), coded.data.classes, self.tariff)


def grow_ensemble(root: Nodes, growth: Growth, trees: int | None, guards: bool, seed: int) -> CostEnsemble:
    tariff, rows, random = growth.scoring.tariff, len(root.rows), np.random.default_rng(seed)
    gains = np.maximum(_information(root, tariff)[1].scores[0], 0)
    informative = gains >= _INFORMATIVE * gains.max()
    if guards:
        informative[np.argsort(-gains, kind="stable")[: math.ceil(len(gains) / 2)]] = True
    pool = np.flatnonzero(informative)
    size, members = max(math.ceil(len(pool) / 2), min(2, len(pool))), []
    for number in range(trees or max(1, math.ceil(math.log(rows) / 2))):
        sample = Nodes.one(root.coded, np.sort(random.choice(root.rows, rows)))
        # With so few trees, free draws can all miss the one test that is worth its price.
        pool = pool[::-1] if guards and number % 2 else random.permutation(pool)
        barred = ~np.isin(np.arange(len(gains)), pool[:size])
        members.append(TreeModel.grown(Start.at(sample, barred), growth))
    kept = _cheapest(members, tariff) if guards else members
    return CostEnsemble(root, tariff, kept, informative, len(members) - len(kept))


def _information(root: Nodes, tariff: Tariff) -> tuple[Offers, Choice]:
    start = Start.at(root)
    context = Context(tariff, start.paid[None], np.zeros(1), root.counts.sum(axis=0))
    return weigh(root, Scoring(CRITERIA["info-gain"], tariff, "category"), context, start.barred)


def _cheapest(members: list[TreeModel], tariff: Tariff) -> list[TreeModel]:
    """Members go one at a time while the total training cost falls."""
    data = members[0].tree.coded.data
    answers = [member.outcomes(data) for member in members]

    def cost(kept: list[int]) -> float:
        voted = _vote([answers[each] for each in kept], tariff)
        return float(tariff.mistakes[voted.given, data.y].sum() + voted.spent.sum())

    kept = list(range(len(members)))
    while len(kept) > 1:
        fewer = [[each for each in kept if each != gone] for gone in kept]
        costs, margin = np.array([cost(each) for each in fewer]), tariff.tolerance * len(data)
        if costs.min() >= cost(kept) - margin:
            break
        kept = fewer[int((costs <= costs.min() + margin).argmax())]
    return [members[each] for each in kept]


def _vote(answers: Sequence[Outcomes], tariff: Tariff) -> Outcomes:
    """The majority; among equals, the least summed expected cost."""
    classes, size = len(tariff.classes), len(answers[0].given)
    votes: Floats = np.sum([each.given == np.arange(classes)[:, None] for each in answers], axis=0)
    shares = np.mean([each.counts.T / each.counts.sum(axis=1) for each in answers], axis=0)
    costs = np.where(votes == votes.max(axis=0), tariff.class_costs(shares), np.inf)
    given: Ints = (costs <= costs.min(axis=0) + tariff.tolerance).argmax(axis=0)
    # Under uneven costs a vote is not for the likeliest class, so it says little about the shares.
    if tariff.uneven:
        probabilities = np.mean([each.probabilities for each in answers], axis=0)
    else:
        probabilities = ((votes + shares.round(9)) / (len(answers) + 1)).T
    tested = np.any([each.tested for each in answers], axis=0)
    return Outcomes(
        given,
        probabilities,
        counts=np.mean([each.counts for each in answers], axis=0),
        depth=np.mean([each.depth for each in answers], axis=0),
        backtracked=np.zeros(size, dtype=bool),
        tested=tested,
        spent=tariff.total(tested),
        voters=np.full(size, len(answers)),
    )
