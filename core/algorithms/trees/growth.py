"""Growing a tree, a whole level at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lazypath.core.algorithms.lazy.walk import cannot_force
from lazypath.core.algorithms.splitting import Nodes, Scoring, SplitCandidates, node_batches
from lazypath.core.criteria import Choice, Context, Criterion
from lazypath.core.data.arrays import Flags, Floats, Ints, spans
from lazypath.core.data.binned import BinnedData

from .pruning import EarlyStop, Pruning, pruned
from .tree import Leaf, Tree, branches_of


@dataclass(frozen=True, eq=False)
class Growth:
    """`fallback` chooses where the criterion finds no test worth making. With `blank_branch`, a value that
    has no branch goes on with its node's rows and the other attributes.
    """

    scoring: Scoring
    max_depth: int | None = None
    fallback: Criterion | None = None
    early_stop: EarlyStop | None = None
    pruning: Pruning | None = None
    blank_branch: bool = False


@dataclass(frozen=True, eq=False)
class TreeRoot:
    """A root. Deeper than 0 it is the root of a blank branch or of a `forced` test, in some other tree."""

    nodes: Nodes
    excluded: Flags
    paid: Flags
    spent: float = 0.0
    depth: int = 0
    forced: int | None = None

    @classmethod
    def at(cls, nodes: Nodes, excluded: Flags | None = None) -> "TreeRoot":
        nothing = np.zeros(len(nodes.binned.encoders), dtype=bool)
        return cls(nodes, nothing if excluded is None else excluded, nothing)


@dataclass(frozen=True, eq=False)
class NodeSplits:
    """Each node's test, or why it has none. `binned` is what its rows are then parted by."""

    binned: BinnedData
    attribute: Ints
    cuts: Floats
    leaf: Ints

    def put(self, nodes: Ints, other: "NodeSplits") -> "NodeSplits":
        self.attribute[nodes], self.cuts[:, nodes], self.leaf[nodes] = other.attribute, other.cuts, other.leaf
        return replace(self, binned=other.binned)

    @classmethod
    def none(cls, binned: BinnedData, leaf: Ints) -> "NodeSplits":
        return cls(binned, np.full(len(leaf), -1), np.full((3, len(leaf)), np.nan), leaf)

    @classmethod
    def of(cls, candidates: SplitCandidates, choice: Choice) -> "NodeSplits":
        stuck = np.where(np.isfinite(choice.scores).any(axis=1), Leaf.zero_score, Leaf.no_candidates)
        splits = cls.none(candidates.nodes.binned, np.where(choice.winner < 0, stuck, Leaf.no))
        split_nodes = np.flatnonzero(choice.winner >= 0)
        splits.attribute[:], splits.cuts[:, split_nodes] = (
            choice.winner,
            candidates.tests(split_nodes, choice.winner[split_nodes]).cuts,
        )
        return splits


Decide = Callable[[Nodes, Context], NodeSplits]


def score_splits(
    nodes: Nodes, scoring: Scoring, context: Context, excluded: Flags
) -> tuple[SplitCandidates, Choice]:
    candidates = SplitCandidates(nodes, scoring, context)
    return candidates, candidates.choose(excluded)


def grow(start: TreeRoot, growth: Growth, decide: Decide | None = None) -> Tree:
    """`decide` takes the place of the criterion's own choice."""
    cost_model, nodes = growth.scoring.cost_model, start.nodes
    paid, spent = start.paid[None].copy(), np.array([start.spent])
    parent, branch, first = np.array([-1]), np.array([0]), 0
    levels: list[tuple[np.ndarray, ...]] = []
    while True:
        depth, counts = start.depth + len(levels), nodes.counts
        ended = Leaf.max_depth if growth.max_depth is not None and depth >= growth.max_depth else Leaf.no
        splits = NodeSplits.none(nodes.binned, np.where((counts > 0).sum(axis=0) < 2, Leaf.pure, ended))
        for part in node_batches(counts, nodes.sizes, splits.leaf == Leaf.no, nodes.binned):
            some = nodes.pick(part)
            some = some if splits.binned is some.binned else replace(some, binned=splits.binned)
            context = Context(cost_model, paid[part], spent[part], counts[:, part].sum(axis=0))
            forced = None if levels else start.forced
            found = decide(some, context) if decide else _decide(some, context, growth, start, forced)
            splits = splits.put(part, found)
        level = (
            counts,
            parent,
            branch,
            np.full(len(nodes), depth),
            spent,
            splits.attribute,
            splits.cuts,
            splits.leaf,
        )
        levels.append(level)
        if not len(going := np.flatnonzero(splits.leaf == Leaf.no)):
            break
        size, above = len(nodes), replace(nodes.pick(going), binned=splits.binned)
        nodes, node, branch = partition(above, splits.attribute[going], splits.cuts[1, going], growth.scoring)
        node, each = going[node], np.arange(len(node))
        paid, spent, attribute = paid[node], spent[node], splits.attribute[node]
        if cost_model.priced:
            spent += cost_model.prices(paid)[each, attribute]
        paid[each, attribute] = True
        parent, first = node + first, first + size
    tree = Tree(splits.binned, *(np.concatenate(column, axis=-1) for column in zip(*levels, strict=True)))
    return pruned(tree, growth.pruning, keep_root=start.forced is not None) if growth.pruning else tree


def _decide(
    nodes: Nodes, context: Context, growth: Growth, start: TreeRoot, forced: int | None
) -> NodeSplits:
    candidates, choice = score_splits(nodes, growth.scoring, context, start.excluded)
    if forced is not None:
        if not np.isfinite(choice.scores[0, forced]):
            raise cannot_force(nodes.binned.data.names[forced], start.depth)
        return NodeSplits.of(candidates, replace(choice, winner=np.array([forced])))
    splits = NodeSplits.of(candidates, choice)
    if growth.early_stop:
        splits.leaf[growth.early_stop.stops(nodes.counts, choice)] = Leaf.early_stop
    if growth.fallback and (stuck := splits.leaf == Leaf.zero_score).any():
        second = NodeSplits.of(
            *score_splits(nodes, replace(growth.scoring, criterion=growth.fallback), context, start.excluded)
        )
        splits = splits.put(
            np.flatnonzero(stuck),
            NodeSplits(nodes.binned, second.attribute[stuck], second.cuts[:, stuck], second.leaf[stuck]),
        )
    return splits


def partition(nodes: Nodes, attributes: Ints, cuts: Floats, scoring: Scoring) -> tuple[Nodes, Ints, Ints]:
    """Every node's children, with the node and the branch of each."""
    binned, rows, weights, node = nodes.binned, nodes.rows, nodes.weights, nodes.node
    tested, width = attributes[node], int(binned.missing_codes[attributes].max()) + 1
    cells = binned.data.cells[tested, rows]
    keys: Ints = node * width + branches_of(binned, tested, cuts[node], cells, nodes.codes(attributes))
    if scoring.missing == "skip" and (is_missing := np.isnan(cells)).any():
        rows, keys, weights = _distribute_missing(
            rows, keys, np.ones(len(rows)) if weights is None else weights, is_missing, width
        )
    # Keys of 16 bits are sorted by radix.
    order = np.argsort(keys.astype(np.min_scalar_type(len(nodes) * width)), kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    children = Nodes(
        binned, rows[order], np.diff(starts, append=len(keys)), None if weights is None else weights[order]
    )
    return children, *np.divmod(keys[starts], width)


def _distribute_missing(
    rows: Ints, keys: Ints, weights: Floats, is_missing: Flags, width: int
) -> tuple[Ints, Ints, Floats]:
    """C4.5 sends a row with a missing value down every branch, in proportion to the rows that have a value."""
    branches, branch = np.unique(keys[~is_missing], return_inverse=True)
    sizes, node = np.bincount(branch, weights[~is_missing]), branches // width
    fraction = sizes / np.bincount(node, sizes)[node]
    first, end = np.searchsorted(node, keys[is_missing] // width + np.array([[0], [1]]))
    taken = spans(first, end - first)
    return (
        np.concatenate([rows[~is_missing], rows[is_missing].repeat(end - first)]),
        np.concatenate([keys[~is_missing], branches[taken]]),
        np.concatenate([weights[~is_missing], weights[is_missing].repeat(end - first) * fraction[taken]]),
    )
