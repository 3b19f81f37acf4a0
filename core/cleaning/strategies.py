"""T1 to T4: what to clean, and when, while a tree grows by the unguarded Benefit rule.

The four are published. What happens where no Benefit is positive, and to free attributes, is ours.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..costs import Tariff
from ..criteria import CRITERIA, Context
from ..criteria.base import TOLERANCE
from ..data.arrays import Flags, Floats, Ints
from ..data.coding import Coded, code_dataset
from ..data.dataset import Dataset
from ..errors import unknown
from ..splitting import Nodes, Scoring
from ..trees import Growth, Splits, Start, TreeModel, weigh
from .cleaner import Cleaner

NO_CLEANING = "No cleaning"


@dataclass(frozen=True)
class Strategy:
    name: str
    title: str
    about: str
    stepwise: bool  # It cleans while the tree grows.
    thrifty: bool  # It divides Benefit by the price of cleaning.

    def __str__(self) -> str:
        return f"{self.name} ({self.title})"


_ALL = (
    Strategy("T1", "random cells", "Cleans random cells, then grows the tree.", False, False),
    Strategy("T2", "as needed", "Cleans an attribute when the tree is about to test it.", True, False),
    Strategy(
        "T3",
        "best value first",
        "Cleans first the attributes that save most for their cleaning price, then grows the tree.",
        False,
        True,
    ),
    Strategy(
        "T4",
        "best value as needed",
        "As T2, but the tree prefers attributes that are cheap to clean.",
        True,
        True,
    ),
)
STRATEGIES = {each.name: each for each in _ALL}


def strategy_named(name: str) -> Strategy:
    if str(name).upper() not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    return STRATEGIES[name.upper()]


def plain_tree(data: Dataset, tariff: Tariff) -> TreeModel:
    """The tree on rows as they stand."""
    return TreeModel.grown(Start.at(Nodes.one(code_dataset(data))), Growth(_scoring(tariff)))


def cleaned_tree(strategy: Strategy, cleaner: Cleaner, tariff: Tariff, seed: int) -> TreeModel:
    """The tree under a strategy. What it cleaned is left in `cleaner`."""
    for attribute in np.flatnonzero(cleaner.prices.free).tolist():
        cleaner.clean_attribute(attribute, "Free to clean")
    if strategy.stepwise:
        decide = _Stepwise(cleaner, _scoring(tariff), strategy.thrifty)
        model = TreeModel.grown(Start.at(Nodes.one(decide.coded)), Growth(decide.scoring), decide)
        return replace(model, start=Start.at(Nodes.one(model.tree.coded)))
    if strategy.thrifty:
        for rank, attribute in enumerate(_by_value(cleaner, tariff), 1):
            cleaner.clean_attribute(attribute, f"Number {rank} by savings for its cleaning price")
    else:
        cleaner.clean_at_random(seed, "Random cells")
    return plain_tree(cleaner.data, tariff)


def _scoring(tariff: Tariff, criterion: str = "benefit") -> Scoring:
    return Scoring(CRITERIA[criterion], tariff, "category")


def _by_value(cleaner: Cleaner, tariff: Tariff) -> Ints:
    """The attributes in falling order of root Benefit / (Det + Rep); the leftmost wins a tie."""
    root = Start.at(Nodes.one(code_dataset(cleaner.data)))
    context = Context(tariff, root.paid[None], np.zeros(1), root.nodes.counts.sum(axis=0))
    value = weigh(root.nodes, _scoring(tariff), context, root.barred)[1].scores[0] / cleaner.prices.divisors
    return np.argsort(-_rounded(value), kind="stable")


def _rounded(values: Floats) -> Floats:
    """Relative to the largest, so that neither rounding errors nor the unit of cost decide a tie."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return (values / (largest or 1)).round(9)


class _Stepwise:
    """Chooses the tests of T2 and T4, node after node, each on the cells as cleaned so far.

    An attribute is clean, or the budget gone, before any node splits on it: so no later repair can move a
    row across a split that has been made.
    """

    def __init__(self, cleaner: Cleaner, scoring: Scoring, thrifty: bool) -> None:
        self.cleaner, self.scoring, self.thrifty = cleaner, scoring, thrifty
        self._coded = code_dataset(cleaner.data)

    @property
    def coded(self) -> Coded:
        if self._coded.data is not self.cleaner.data:
            self._coded = code_dataset(self.cleaner.data)
        return self._coded

    def __call__(self, nodes: Nodes, context: Context) -> Splits:
        splits = Splits.none(self.coded, np.zeros(len(nodes), dtype=np.intp))
        nothing = np.zeros(len(self.coded.scales), dtype=bool)
        node, held = 0, -1
        while True:
            nodes = replace(nodes, coded=self.coded)
            offers, choice = weigh(nodes, self.scoring, context, nothing)
            positive, winner = choice.scores > context.tariff.tolerance, choice.winner.copy()
            if self.thrifty:
                self._prefer_cheap(winner, choice.scores, positive)
            if held >= 0 and positive[node, held]:
                winner[node] = held
            wanted = self._wanted(nodes, context, winner, np.isfinite(choice.scores))
            blocked = np.flatnonzero(wanted[node:] >= 0)
            ready = np.arange(node, node + blocked[0] if len(blocked) else len(nodes))
            found = Splits.of(offers, replace(choice, winner=winner))
            splits = splits.put(
                ready, Splits(nodes.coded, found.attribute[ready], found.cuts[:, ready], found.leaf[ready])
            )
            if not len(blocked):
                return splits
            node += int(blocked[0])
            held, rows = winner[node], f"{nodes.sizes[node]:,} rows"
            reason = (
                f"Chosen to split {rows}"
                if held >= 0
                else f"Most informative on {rows} that no test paid to split"
            )
            self.cleaner.clean_attribute(wanted[node], reason)

    def _prefer_cheap(self, winner: Ints, benefits: Floats, positive: Flags) -> None:
        """T4's choice, wherever the best attribute is yet to be paid for."""
        for node in np.flatnonzero((winner >= 0) & self.cleaner.waiting[winner]):
            value = np.where(positive[node], benefits[node] / self.cleaner.prices.divisors, -np.inf)
            winner[node] = _rounded(value).argmax()

    def _wanted(self, nodes: Nodes, context: Context, winner: Ints, offered: Flags) -> Ints:
        """The attribute that each node needs cleaned before it can decide; -1 for none."""
        waiting = self.cleaner.waiting
        wanted = np.where((winner >= 0) & waiting[winner], winner, -1)
        if len(stuck := np.flatnonzero((winner < 0) & (offered & waiting).any(axis=1))):
            gains = weigh(nodes, _scoring(context.tariff, "info-gain"), context, ~waiting)[1].scores
            gains[np.abs(gains) < TOLERANCE] = 0
            gains /= self.cleaner.prices.divisors if self.thrifty else 1
            wanted[stuck] = [_rounded(gains[node]).argmax() for node in stuck]
        return wanted
