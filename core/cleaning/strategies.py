"""T1 to T4: what to clean, and when, while a tree grows by the unguarded Benefit rule.

The four are published. What happens where no Benefit is positive, and to free attributes, is ours.
"""

from dataclasses import dataclass, replace

import numpy as np

from lazypath.core.algorithms.splitting import Nodes, Scoring
from lazypath.core.algorithms.trees import Growth, NodeSplits, TreeModel, TreeRoot, score_splits
from lazypath.core.costs import CostModel
from lazypath.core.criteria import CRITERIA, Context
from lazypath.core.criteria.base import TOLERANCE
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData, bin_dataset
from lazypath.core.data.dataset import Dataset
from lazypath.core.errors import unknown

from .cleaner import Cleaner

NO_CLEANING = "No cleaning"


@dataclass(frozen=True)
class Strategy:
    name: str
    title: str
    about: str
    stepwise: bool  # It cleans while the tree grows.
    price_aware: bool  # It divides Benefit by the price of cleaning.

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


def plain_tree(data: Dataset, cost_model: CostModel) -> TreeModel:
    """The tree on rows as they stand."""
    return TreeModel.grown(TreeRoot.at(Nodes.one(bin_dataset(data))), Growth(_scoring(cost_model)))


def cleaned_tree(strategy: Strategy, cleaner: Cleaner, cost_model: CostModel, seed: int) -> TreeModel:
    """The tree under a strategy. What it cleaned is left in `cleaner`."""
    for attribute in np.flatnonzero(cleaner.prices.free).tolist():
        cleaner.clean_attribute(attribute, "Free to clean")
    if strategy.stepwise:
        decide = _Stepwise(cleaner, _scoring(cost_model), strategy.price_aware)
        model = TreeModel.grown(TreeRoot.at(Nodes.one(decide.binned)), Growth(decide.scoring), decide)
        return replace(model, start=TreeRoot.at(Nodes.one(model.tree.binned)))
    if strategy.price_aware:
        for rank, attribute in enumerate(_by_value(cleaner, cost_model), 1):
            cleaner.clean_attribute(attribute, f"Number {rank} by savings for its cleaning price")
    else:
        cleaner.clean_at_random(seed, "Random cells")
    return plain_tree(cleaner.data, cost_model)


def _scoring(cost_model: CostModel, criterion: str = "benefit") -> Scoring:
    return Scoring(CRITERIA[criterion], cost_model, "category")


def _by_value(cleaner: Cleaner, cost_model: CostModel) -> Ints:
    """The attributes in falling order of root Benefit / (Det + Rep); the leftmost wins a tie."""
    root = TreeRoot.at(Nodes.one(bin_dataset(cleaner.data)))
    context = Context(cost_model, root.paid[None], np.zeros(1), root.nodes.counts.sum(axis=0))
    value = (
        score_splits(root.nodes, _scoring(cost_model), context, root.excluded)[1].scores[0]
        / cleaner.prices.divisors
    )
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

    def __init__(self, cleaner: Cleaner, scoring: Scoring, price_aware: bool) -> None:
        self.cleaner, self.scoring, self.price_aware = cleaner, scoring, price_aware
        self._binned = bin_dataset(cleaner.data)

    @property
    def binned(self) -> BinnedData:
        if self._binned.data is not self.cleaner.data:
            self._binned = bin_dataset(self.cleaner.data)
        return self._binned

    def __call__(self, nodes: Nodes, context: Context) -> NodeSplits:
        splits = NodeSplits.none(self.binned, np.zeros(len(nodes), dtype=np.intp))
        nothing = np.zeros(len(self.binned.encoders), dtype=bool)
        node, held = 0, -1
        while True:
            nodes = replace(nodes, binned=self.binned)
            candidates, choice = score_splits(nodes, self.scoring, context, nothing)
            positive, winner = choice.scores > context.cost_model.tolerance, choice.winner.copy()
            if self.price_aware:
                self._prefer_cheap(winner, choice.scores, positive)
            if held >= 0 and positive[node, held]:
                winner[node] = held
            wanted = self._wanted(nodes, context, winner, np.isfinite(choice.scores))
            blocked = np.flatnonzero(wanted[node:] >= 0)
            ready = np.arange(node, node + blocked[0] if len(blocked) else len(nodes))
            found = NodeSplits.of(candidates, replace(choice, winner=winner))
            splits = splits.put(
                ready,
                NodeSplits(nodes.binned, found.attribute[ready], found.cuts[:, ready], found.leaf[ready]),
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
            gains = score_splits(nodes, _scoring(context.cost_model, "info-gain"), context, ~waiting)[
                1
            ].scores
            gains[np.abs(gains) < TOLERANCE] = 0
            gains /= self.cleaner.prices.divisors if self.price_aware else 1
            wanted[stuck] = [_rounded(gains[node]).argmax() for node in stuck]
        return wanted
