"""Find the few thresholds that can have an instance's best Split_H, without scoring them all.

Split_H is the best score of one class against the rest. Between two rows of that class only the rest's count
changes, and the score then has no peak: it is highest at one end of the stretch. So it is enough to look on both
sides of each row, for that row's class alone, and where the instance changes sides. That takes two scores for
each row, where scoring every threshold takes one for each class. Two classes score alike, so the smaller is enough.

Each instance has its own best threshold, so on numbers most instances soon have a large node to themselves.
Those nodes are where a walk of many instances spends its time and its memory.
"""

import numpy as np

from lazypath.core.criteria.hellinger import Hellinger
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData, Block

from .class_histogram import ClassHistogram, count_classes, unmerged
from .nodes import Nodes
from .scoring import InstanceBatch, Scoring

# A lone instance is being explained, and its curves are scored in full later. That pays only with this many classes.
_LEAST_CLASSES = 16
# Times, as that of scoring one class at one threshold: for the rest of a threshold's work, and for the search's
# work on a node, on a value, and on a value for each instance.
_THRESHOLD_TIME, _NODE_TIME, _VALUE_TIME, _INSTANCE_TIME = 6, 20_000, 2, 0.1
# The search uses short floats. Whatever comes this near to the best is kept, and scored exactly afterwards.
_NEAR, _NEAR_ZERO = 1 - 1e-3, 1e-12


def can_shortlist(block: Block, binned: BinnedData, counts: Floats, node: Ints, scoring: Scoring) -> Flags:
    """The nodes where the shortcut is valid, and quicker than scoring every threshold. `node` has each instance's."""
    classes, nodes = counts.shape
    valid = (
        block.ordered
        and type(scoring.criterion) is Hellinger
        and scoring.missing == "join"
        and scoring.cut_at is None
        and not (scoring.min_support or scoring.min_rows or binned.has_missing[block.attributes].any())
    )
    if not valid or (len(node) == 1 and classes < _LEAST_CLASSES):
        return np.zeros(nodes, dtype=bool)
    values = counts.sum(axis=0) * len(block.attributes)
    in_full = np.minimum(values, block.width) * (classes + _THRESHOLD_TIME)
    return in_full > _NODE_TIME + values * (_VALUE_TIME + _INSTANCE_TIME * np.bincount(node, minlength=nodes))


def shortlisted(block: Block, nodes: Nodes, batch: InstanceBatch, which: Flags) -> ClassHistogram:
    """The histogram of the nodes. At the marked ones, values are merged between the thresholds that can be best."""
    classes, slots = len(nodes.counts), batch.keys(block) % block.width
    keys, cells = list[Ints](), list[np.ndarray]()
    for node in np.flatnonzero(which).tolist():
        rows = nodes.rows[nodes.starts[node] :][: nodes.sizes[node]]
        kept, counts = _merged(block, rows, nodes.counts[:, node], slots[batch.node == node])
        keys.append(kept + node * block.width)
        cells.append(counts)
    if len(others := np.flatnonzero(~which)):
        rest = nodes.pick(others)
        whole = count_classes(block, classes, rest.rows, rest.sizes, rest.weights)
        keys.append(others[whole.keys // block.width] * block.width + whole.slot)
        cells.append(whole.cells)
    order = (joined := np.concatenate(keys)).argsort(kind="stable")
    return ClassHistogram(block, len(nodes), joined[order], np.hstack(cells, dtype=float).take(order, axis=1))


def _merged(block: Block, rows: Ints, counts: Floats, instances: Ints) -> tuple[Ints, Ints]:
    """One node's kept slots and their `counts[class, slot]`. `instances[instance, column]` are slots too."""
    classes, columns, sizes = len(counts), len(block.attributes), counts.astype(np.intp)
    keys = block.keys.take(rows, axis=0).T.astype(np.promote_types(block.keys.dtype, np.uint32), order="C")
    keys.sort(axis=1)
    slots = keys.ravel() // classes
    y = (keys.ravel() - slots * classes).astype(np.min_scalar_type(classes))
    # A cell is a run of equal slots. `edges` has the place where each begins, and the end of the last.
    begins = np.concatenate([[True], slots[1:] != slots[:-1], [True]])
    edges, origin = np.flatnonzero(begins), len(rows) * np.arange(columns)[:, None]
    # `places[column, row]`, by class and then by value.
    if len(present := np.flatnonzero(sizes)) == 2:
        present = present[[sizes[present].argmin()]]
        places = np.flatnonzero(y == int(present[0])).reshape(columns, -1)
    else:
        places = y.reshape(columns, -1).argsort(axis=1, kind="stable") + origin
    cell = places if len(edges) == len(begins) else (begins.cumsum(dtype=np.int32) - 1).take(places)
    own = edges.searchsorted(slots.searchsorted(instances.astype(slots.dtype)))
    before, upto, under_instances = (
        (each - origin).astype(np.float32) for each in (edges.take(cell), edges[1:].take(cell), edges[own].T)
    )
    leaders = _leaders(cell, sizes[present], len(rows), before, upto, under_instances)
    # Each of these is the cell that follows a threshold. The cells on both sides of it must stay unmerged.
    after = [own - 1, own, own + 1, *(cell[marks] + side for side, marks in enumerate(leaders))]
    kept = edges[np.flatnonzero(unmerged(len(edges) - 1, edges.searchsorted(origin), after))]
    merged = (np.arange(len(kept)) * classes).repeat(np.diff(kept, append=len(y))) + y
    return slots[kept].astype(np.intp), np.bincount(merged, minlength=len(kept) * classes).reshape(
        -1, classes
    ).T


def _leaders(
    cell: Ints, sizes: Ints, rows: int, before: np.ndarray, upto: np.ndarray, under_instances: np.ndarray
) -> list[Flags]:
    """The rows with a leading threshold just before them, and those with one just after them.

    `cell[column, row]` holds classes of these `sizes`, out of the node's `rows`. `before` and `upto` count the rows
    of all classes under the two thresholds, and `under_instances[column, instance]` those under an instance.
    """
    own = sizes.repeat(sizes).astype(np.float32)
    rank = (np.arange(len(own)) - (sizes.cumsum() - sizes).repeat(sizes)).astype(np.float32)
    # Among a class's rows with one value, only the first and the last have the right count beside them.
    apart = np.ones((len(cell), len(own) + 1), dtype=bool)
    apart[:, 1:-1] = (cell[:, 1:] != cell[:, :-1]) | (rank[1:] == 0)
    sides, rest = [], rows - own
    for under, of_class, valid in ((before, rank, apart[:, :-1]), (upto, rank + 1, apart[:, 1:])):
        others = np.clip(under - of_class, 0, rest)
        left = (np.sqrt(of_class / own) - np.sqrt(others / rest)) ** 2
        right = (np.sqrt((own - of_class) / own) - np.sqrt((rest - others) / rest)) ** 2
        sides.append((under, left, right, (left + right) * valid))
    leaders = [np.zeros(cell.shape, dtype=bool) for _ in sides]
    for instance in under_instances.T[:, :, None]:
        # Split_H to the fourth power. The threshold next to the instance is on the shortlist in any case.
        scores = [
            (left * (under > instance) + right * (under < instance)) * both
            for under, left, right, both in sides
        ]
        best = np.maximum(scores[0].max(axis=1), scores[1].max(axis=1))[:, None]
        for marks, each in zip(leaders, scores, strict=True):
            marks |= each >= best * _NEAR - _NEAR_ZERO
    return leaders
