"""Every attribute's best test for every instance, side by side."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, cached_property, partial

import numpy as np

from lazypath.core.criteria import Choice, Context
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import Block
from lazypath.core.trace import Curve

from .class_histogram import ClassHistogram, count_classes
from .multiway import MultiwaySplits
from .nodes import Nodes
from .scoring import InstanceBatch, Scoring
from .shortlist import can_shortlist, shortlisted
from .thresholds import Points, ThresholdSplits

# With more distinct values than this at a node, each block keeps only the tests that an instance can take.
_MOST_KEPT = 1 << 19


@dataclass(frozen=True, eq=False)
class Splits:
    """One test for each of some instances. Their branch has the codes `low` to `high` except `skipped`,
    which is -1 for none, and the counts `own[class, instance]`. An equal `identity` means the same branch.
    For a threshold, `cuts` is (under, cut, over): the cut, between the nearest training values.
    """

    attribute: Ints
    identity: Ints
    low: Ints
    high: Ints
    skipped: Ints
    cuts: Floats
    own: Floats

    def pick(self, which: Ints) -> "Splits":
        return Splits(*(getattr(self, field.name).take(which, axis=-1) for field in fields(self)))


class SplitCandidates:
    """The best split of every attribute. `scores[instance, attribute]` is -inf where there is none.

    A whole tree passes no `batch`. Each node then takes the place of an instance.
    """

    def __init__(
        self, nodes: Nodes, scoring: Scoring, context: Context, batch: InstanceBatch | None = None
    ) -> None:
        self.nodes, self.scoring, self.context, self.batch = nodes, scoring, context, batch
        # For each block whose values were merged, a way to get the curves that an instance had before.
        self._curves: dict[int, Callable[[int], list[Points]]] = {}
        self.blocks = [self._splits(number, block) for number, block in enumerate(nodes.binned.blocks)]
        order = np.concatenate([block.attributes for block in nodes.binned.blocks])
        self._order = np.argsort(order)
        widths = [len(block.attributes) for block in nodes.binned.blocks]
        self.block_of = np.arange(len(widths)).repeat(widths)[self._order]
        self.column_of = np.concatenate([np.arange(width) for width in widths])[self._order]
        self.scores = self._side_by_side(
            [np.where(each.best < 0, -np.inf, _of_best(each.scores.value, each.best)) for each in self.blocks]
        )
        if batch and scoring.missing != "category":
            self.scores[np.isnan(batch.cells)] = -np.inf

    def _splits(self, number: int, block: Block) -> ThresholdSplits | MultiwaySplits:
        """An instance needs only a few of a block's thresholds. A large table saves time and memory by that."""
        nodes, scoring, batch = self.nodes, self.scoring, self.batch
        splits = ThresholdSplits if block.ordered else MultiwaySplits
        scored = partial(splits, node_counts=nodes.counts, scoring=scoring, context=self.context, batch=batch)
        if batch and (few := can_shortlist(block, nodes.binned, nodes.counts, batch.node, scoring)).any():
            self._curves[number] = partial(_curves_in_full, block, nodes, scoring, self.context, batch)
            return scored(shortlisted(block, nodes, batch, few))
        if (
            batch
            and len(batch.node) == len(nodes) == 1
            and block.ordered
            and scoring.missing == "join"
            and scoring.cut_at is None
            and not nodes.binned.has_missing[block.attributes].any()
            and self._is_wide
        ):
            whole = ThresholdSplits(_counted(block, nodes), nodes.counts, scoring, self.context, batch)
            self._curves[number] = [whole.curves(0)].__getitem__
            return scored(whole.around_best())
        return scored(nodes.histograms[number])

    @cached_property
    def _is_wide(self) -> bool:
        blocks, rows = self.nodes.binned.blocks, len(self.nodes.rows)
        return sum(min(block.width, rows * len(block.attributes)) for block in blocks) > _MOST_KEPT

    def curves(self, instance: int) -> dict[int, Callable[[], Curve]]:
        """A way to make the curve of each attribute that is tested by thresholds."""
        criterion, found = self.scoring.criterion, dict[int, Callable[[], Curve]]()
        for number, splits in enumerate(self.blocks):
            if isinstance(splits, ThresholdSplits):
                later = self._curves.get(number)
                points = cache(partial(later, instance)) if later else splits.curves(instance).copy
                for column, attribute in enumerate(splits.histogram.block.attributes.tolist()):
                    found[attribute] = partial(
                        _curve, points, column, criterion.cut_symbol or criterion.symbol
                    )
        return found

    def _side_by_side(self, parts: list[np.ndarray]) -> np.ndarray:
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1).take(self._order, axis=1)

    def part(self, name: str) -> Floats:
        return self._side_by_side([_of_best(each.scores.parts[name], each.best) for each in self.blocks])

    @property
    def focus(self) -> Ints | None:
        found = [
            _of_best(each.scores.focus, each.best) for each in self.blocks if each.scores.focus is not None
        ]
        return self._side_by_side(found) if found else None

    @property
    def refused(self) -> Flags:
        """Where every test had too few rows."""
        return self._side_by_side([each.refused for each in self.blocks])

    def choose(self, excluded: Flags | None = None) -> Choice:
        scores = self.scores if excluded is None else np.where(excluded, -np.inf, self.scores)
        return self.scoring.criterion.choose(scores, self.part, self.context)

    def tests(self, instances: Ints, attributes: Ints) -> Splits:
        """These instances' best tests of these attributes, which must have one."""
        identity, low, high = np.zeros((3, len(instances)), dtype=np.intp)
        cuts, own = np.empty((3, len(instances))), np.empty((len(self.nodes.counts), len(instances)))
        blocks, numbered = self.block_of[attributes], 0
        for number, block in enumerate(self.blocks):
            if len(here := np.flatnonzero(blocks == number)):
                some, columns = instances[here], self.column_of[attributes[here]]
                test = block.best[some, columns]
                identity[here], own[:, here] = test + numbered, block.own.take(test, axis=1, mode="wrap")
                low[here], high[here], cuts[:, here] = block.branch_codes(some, columns)
            numbered += block.own.shape[1]
        return Splits(attributes, identity, low, high, np.full(len(instances), -1), cuts, own)


def _of_best(values: np.ndarray, best: Ints) -> np.ndarray:
    """The sides of a threshold can share one copy of their values."""
    return values.take(best, mode="wrap")


def _counted(block: Block, nodes: Nodes) -> ClassHistogram:
    return count_classes(block, len(nodes.counts), nodes.rows, nodes.sizes, nodes.weights)


def _curves_in_full(
    block: Block, nodes: Nodes, scoring: Scoring, context: Context, batch: InstanceBatch, instance: int
) -> list[Points]:
    node, alone = nodes.pick(batch.node[[instance]]), batch.pick(np.array([instance]), np.zeros(1, np.intp))
    return ThresholdSplits(_counted(block, node), node.counts, scoring, context, alone).curves(0)


def _curve(points: Callable[[], list[Points]], column: int, symbol: str) -> Curve:
    cuts, scores, tried = points()[column]
    return Curve(tuple(cuts.tolist()), tuple(scores.tolist()), tried, symbol)
