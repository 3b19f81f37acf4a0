"""With many classes, find the few thresholds that can have an instance's best Split_H, without scoring them all.

Split_H is the best score of one class against the rest. Between two rows of that class only the rest's count
changes, and the score then has no peak: it is highest at one end of the stretch. So it is enough to look on both
sides of each row, for that row's class alone, and where the instance changes sides. That takes two scores for
each row, where scoring every threshold takes one for each class.
"""

import numpy as np

from lazypath.core.criteria.hellinger import Hellinger
from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.binned import Block

from .class_histogram import ClassHistogram, unmerged
from .nodes import Nodes
from .scoring import InstanceBatch, Scoring

_LEAST_CLASSES = 16
# The search uses short floats. Whatever comes this near to the best is kept, and scored exactly afterwards.
_NEAR, _NEAR_ZERO = 1 - 1e-3, 1e-12


def can_shortlist(block: Block, nodes: Nodes, scoring: Scoring) -> bool:
    """Whether the shortcut is valid for this criterion, and quicker than scoring every threshold."""
    classes = len(nodes.counts)
    return (
        classes >= _LEAST_CLASSES
        and type(scoring.criterion) is Hellinger
        and not (scoring.min_support or scoring.min_rows)
        and len(nodes.rows) * len(block.attributes) < classes * block.width
    )


def shortlisted(block: Block, nodes: Nodes, batch: InstanceBatch) -> ClassHistogram:
    """The node's histogram, with the values merged between the thresholds that can be the best."""
    y, classes, columns = nodes.binned.data.y.take(nodes.rows), len(nodes.counts), len(block.attributes)
    order = y.argsort(kind="stable")
    y = y[order].astype(np.intp)
    # `slots[column, row]`, by class and then by value.
    slots = np.ascontiguousarray(block.keys.take(nodes.rows[order], axis=0).T // classes, dtype=np.int32)
    shift = (y * block.width).astype(np.int32)
    slots += shift
    slots.sort(axis=1)
    slots = (slots - shift).astype(np.intp)
    held = np.bincount(slots.ravel(), minlength=block.width)
    filled = np.flatnonzero(held)
    cell_of_slot = (held > 0).cumsum() - 1
    instance = np.searchsorted(filled, batch.keys(block)[0])
    # Each of these is the cell that follows a threshold. The cells on both sides of it must stay unmerged.
    after = [instance - 1, instance, instance + 1]
    upto = (held.cumsum() - block.column_of_slot * len(y)).astype(np.float32)
    under_instance = (upto - held).take(batch.keys(block)[0])[:, None]
    leaders = _leaders(
        slots, y, upto.take(slots), (upto - held.astype(np.float32)).take(slots), under_instance
    )
    after += [cell_of_slot[slots[marks]] + side for side, marks in enumerate(leaders)]
    kept = unmerged(len(filled), np.searchsorted(filled, block.offsets[:columns]), after)
    size = int(kept.sum())
    keys = (kept.cumsum() - 1).take(cell_of_slot).take(slots) + y * size
    counts = np.bincount(keys.ravel(), minlength=classes * size).reshape(classes, size)
    return ClassHistogram(block, 1, filled[kept], counts.astype(float))


def _leaders(
    slots: Ints, y: Ints, upto: np.ndarray, before: np.ndarray, under_instance: np.ndarray
) -> list[Flags]:
    """The rows with a leading threshold just before them, and those with one just after them.

    `upto` and `before` count the rows of all classes under these two thresholds.
    """
    rows, sizes = len(y), np.bincount(y)
    own = sizes[y].astype(np.float32)
    rank = (np.arange(rows) - (sizes.cumsum() - sizes)[y]).astype(np.float32)
    # Among a class's rows with one value, only the first and the last have the right count beside them.
    apart = np.ones((len(slots), rows + 1), dtype=bool)
    apart[:, 1:-1] = (slots[:, 1:] != slots[:, :-1]) | (y[1:] != y[:-1])
    scores = []
    for under, of_class, valid in ((before, rank, apart[:, :-1]), (upto, rank + 1, apart[:, 1:])):
        others, rest = np.clip(under - of_class, 0, rows - own), rows - own
        left = (np.sqrt(of_class / own) - np.sqrt(others / rest)) ** 2
        right = (np.sqrt((own - of_class) / own) - np.sqrt((rest - others) / rest)) ** 2
        # Split_H to the fourth power. The threshold next to the instance is on the shortlist in any case.
        power = (left * (under > under_instance) + right * (under < under_instance)) * (left + right)
        scores.append(power * valid)
    best = np.maximum(scores[0].max(axis=1), scores[1].max(axis=1))[:, None]
    return [each >= best * _NEAR - _NEAR_ZERO for each in scores]
