"""Two-way tests of numeric attributes, and each instance's best among them.

A group with m distinct values has m + 1 boundaries, one at either end included: an end splits nothing, unless
rows with a missing value have joined an instance that lies beyond it. Each boundary gives a test for the instances
under it and one for those over it. So an instance's best is the better of two running maxima, and no test is
scored again for each instance.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from lazypath.core.criteria import Context, Scores
from lazypath.core.criteria.counts import FixedCounts
from lazypath.core.data.arrays import Flags, Floats, Ints, midpoint
from lazypath.core.trace.steps import MOST_POINTS

from .class_histogram import ClassHistogram, unmerged
from .scoring import InstanceBatch, Scoring

# Scores are compared as whole numbers of this many bits, under the group's number.
_BITS = 37
_UNDER, _OVER, _MISSING = range(3)
# With one random cut for each group, its values are merged if there are more than this many on average.
_WORTH_MERGING = 12
# Up to this many, the counts are copied sooner one class at a time.
_FEW_CLASSES = 12
# Of a curve. One point is kept for the best cut.
_POINTS = np.arange(MOST_POINTS - 1)

Points = tuple[Floats, Floats, int]


class ThresholdSplits:
    """Tests are numbered side · boundaries + boundary. Otherwise as `MultiwaySplits`."""

    def __init__(
        self,
        histogram: ClassHistogram,
        node_counts: Floats,
        scoring: Scoring,
        context: Context,
        batch: InstanceBatch | None,
    ) -> None:
        if scoring.cut_at is not None and len(histogram.keys) > _WORTH_MERGING * histogram.groups:
            histogram = _merged_around_cuts(histogram, scoring.cut_at)
        self.histogram, self._batch = histogram, batch
        self._has_missing = bool(histogram.is_missing.any())
        self._joins = self._has_missing and scoring.missing == "join"
        below, above = self._lay_out()
        self._missing_side = batch is not None and scoring.missing == "category"
        sides = self._sides(below, above, scoring)
        # A score that ignores the instance is the same from every side, unless missing values follow it.
        alike = not (scoring.criterion.reads_instance or scoring.min_support or self._joins)
        if batch and len(batch.node) == histogram.nodes == 1 and len(sides) == 2 and not self._joins:
            # A single instance needs only its own side of each boundary.
            over = batch.cells[0, histogram.block.attributes].repeat(self._values + 1) > self._cut
            scored = [[np.where(over, above, below), np.where(over, below, above)]]
            self.own = scored[0][0]
        else:
            scored = sides[:1] if alike else sides
            self.own = np.concatenate([side[0] for side in sides], axis=1)
        joined = (np.concatenate(each, axis=1) for each in zip(*scored, strict=True))
        counts = FixedCounts(scored[0] if len(scored) == 1 else list(joined))
        self.scores = Scores.joined([scoring.criterion.score(piece, context) for piece in counts.pieces()])
        self._possible = self._possible_tests(len(scored))
        usable = self._possible & scoring.allows(counts)
        if scoring.cut_at is not None:
            usable &= np.tile(self._drawn(scoring.cut_at), len(scored))
        unit = max(scoring.criterion.tolerance(context), self.scores.value.max() / 2 ** (_BITS - 1), 1e-300)
        ranks = np.where(usable, np.rint(self.scores.value / unit).astype(np.int64) + 2, 0)
        self._ranks = np.tile(ranks, len(sides) // len(scored)).reshape(len(sides), -1)
        best = self._best_for(batch) if batch else self._best_of_group(_UNDER).reshape(histogram.nodes, -1)
        self.best = np.where(self._ranks.take(best) > 0, best, -1)

    def _lay_out(self) -> tuple[Floats, Floats]:
        """The known rows below and above every boundary, and the values on either side of it."""
        histogram, block = self.histogram, self.histogram.block
        known = np.flatnonzero(~histogram.is_missing) if self._has_missing else slice(None)
        group, slot = histogram.group[known], histogram.slot[known]
        self._values = np.bincount(group, minlength=histogram.groups)
        self._last = (self._values + 1).cumsum() - 1
        self._first = self._last - self._values
        self._size = int(self._last[-1]) + 1
        self._group = np.arange(histogram.groups).repeat(self._values + 1)
        after = np.arange(len(group)) + group + 1
        self._under, self._over = np.full(self._size, -np.inf), np.full(self._size, np.inf)
        self._under[after], self._over[after - 1] = block.highest_of_slot[slot], block.lowest_of_slot[slot]
        self._code = np.full(self._size, -1)
        self._code[after] = histogram.code[known]
        running = np.zeros((len(histogram.cells), self._size))
        if len(running) > _FEW_CLASSES:
            running[:, after] = histogram.cells[:, known]
        else:
            for row, cells in zip(running, histogram.cells, strict=True):
                row[after] = cells[known]
        running.cumsum(axis=1, out=running)
        below = running - running.take(self._first, axis=1).repeat(self._values + 1, axis=1)
        return below, running.take(self._last, axis=1).repeat(self._values + 1, axis=1) - running

    def _sides(self, below: Floats, above: Floats, scoring: Scoring) -> list[list[Floats]]:
        """Each side's branches, the instance's first."""
        sides = [[below, above], [above, below]]
        if scoring.missing == "category" or self._joins:
            missing_counts = self.histogram.missing_counts.take(self._group, axis=1)
            if self._joins:
                sides = [[own + missing_counts, other] for own, other in sides]
            elif self._has_missing or self._missing_side:
                sides = [[*side, missing_counts] for side in sides] + [[missing_counts, below, above]]
        return sides if self._batch else sides[:1]

    def _possible_tests(self, sides: int) -> Flags:
        possible = np.ones((sides, self._size), dtype=bool)
        possible[:, self._first] = possible[:, self._last] = False
        if self._joins:
            ends = self.histogram.missing_counts.any(axis=0) & (self._values > 0)
            possible[_UNDER, self._first[ends]] = possible[_OVER, self._last[ends]] = True
        return possible.ravel()

    def _drawn(self, cut_at: Floats) -> Flags:
        cuts = _random_cuts(self.histogram, cut_at, self._over[self._first], self._under[self._last]).take(
            self._group
        )
        # The boundary that follows the last value under the cut.
        reached = np.bincount(self._group, self._over <= cuts, self.histogram.groups).clip(
            1, np.maximum(self._values - 1, 1)
        )
        return np.arange(self._size) == (self._first + reached).take(self._group)

    def _best_up_to(self, side: int) -> Ints:
        """For each boundary, the first with the best score among those of its group up to it."""
        running = np.maximum.accumulate(self._ranks[side] + (self._group << _BITS))
        rises = np.concatenate([[True], running[1:] > running[:-1]])
        return np.maximum.accumulate(rises * np.arange(self._size)) + side * self._size

    def _best_from(self, side: int) -> Ints:
        keys = (self._ranks[side] - (self._group << _BITS))[::-1]
        leads = keys == np.maximum.accumulate(keys)
        return (side + 1) * self._size - 1 - np.maximum.accumulate(leads * np.arange(self._size))[::-1]

    def _best_of_group(self, side: int) -> Ints:
        return self._best_up_to(side).take(self._last)

    def _best_for(self, batch: InstanceBatch) -> Ints:
        histogram, block = self.histogram, self.histogram.block
        groups, values = batch.groups(len(block.attributes)), batch.cells.take(block.attributes, axis=1)
        boundary = histogram.find(batch.keys(block)) + (self._first - histogram.starts[:-1]).take(groups)
        first_under = boundary + (values > self._cut.take(boundary))
        last_over = first_under - 1
        if self._joins:
            # Rows with a missing value take the instance's value, which then has a cut on either side.
            between = histogram.missing_counts.any(axis=0).take(groups) & (values < self._over.take(boundary))
            first_under, last_over = (
                np.where(between, boundary, first_under),
                np.where(between, boundary, last_over),
            )
        under = self._best_from(_UNDER).take(first_under, mode="clip")
        over = self._best_up_to(_OVER).take(np.maximum(last_over, self._first.take(groups)))
        best = np.where(self._ranks.take(over) >= self._ranks.take(under), over, under)
        self._has_test = self._values.take(groups) > 1
        if self._joins:
            self._has_test |= between & (self._values.take(groups) == 1)
        if self._missing_side:
            best = np.where(np.isnan(values), self._best_of_group(_MISSING).take(groups), best)
        return best

    @cached_property
    def _cut(self) -> Floats:
        """Each boundary's threshold, where no rows with a missing value have joined an instance."""
        return self._cuts(self._under, self._over)

    @staticmethod
    def _cuts(under: Floats, over: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.where(over < np.inf, midpoint(under, over), np.inf)

    @property
    def refused(self) -> Flags:
        has_test = self._has_test if self._batch else self._values.reshape(self.best.shape) > 1
        return has_test & (self.best < 0)

    def branch_codes(self, instances: Ints, columns: Ints) -> tuple[Ints, Ints, Floats]:
        """The lowest and highest code on each instance's branch, and its cut between the nearest values."""
        side, boundary = np.divmod(self.best[instances, columns], self._size)
        missing_code = np.diff(self.histogram.block.offsets)[columns] - 1
        low = np.choose(side, [0, self._code[boundary] + 1, missing_code])
        high = np.choose(side, [self._code[boundary], missing_code - 1, missing_code])
        return low, high, self._between(side, boundary, instances, columns)

    def _between(self, side: Ints, boundary: Ints, instances: Ints, columns: Ints) -> Floats:
        under, over = self._under[boundary], self._over[boundary]
        if self._joins and self._batch:
            values = self._batch.cells[instances, self.histogram.block.attributes[columns]]
            joined = self.histogram.missing_counts.any(axis=0).take(self._group[boundary])
            under = np.where(joined & (side == _UNDER), np.maximum(under, values), under)
            over = np.where(joined & (side == _OVER), np.minimum(over, values), over)
        return np.stack([under, self._cuts(under, over), over])

    def around_best(self) -> ClassHistogram:
        """For a single instance and no missing values: the histogram with only the values that its tests need."""
        assert self._batch is not None
        histogram, groups = self.histogram, np.arange(self.histogram.groups)
        first, instance = histogram.starts[:-1], histogram.find(self._batch.keys(histogram.block))[0]
        best = np.where(self.best[0] < 0, first, self.best[0] % self._size - groups)
        after = [first + 1, best, instance - 1, instance, instance + 1]
        kept = np.flatnonzero(unmerged(len(histogram.keys), first, after))
        cells = np.add.reduceat(histogram.cells, kept, axis=1)
        return ClassHistogram(histogram.block, 1, histogram.keys[kept], cells)

    def curves(self, instance: int) -> list[Points]:
        """For each column, some of the cuts that were open to one instance, their scores, and how many there were."""
        attributes = self.histogram.block.attributes
        group = (self._batch.node[instance] if self._batch else instance) * len(attributes)
        boundaries = np.arange(self._first[group], self._last[group + len(attributes) - 1] + 1)
        side = np.full(len(boundaries), _UNDER)
        if self._batch:
            values = self._batch.cells[instance, attributes].take(self._group[boundaries] - group)
            boundaries, side = self._open_to(values, boundaries)
        usable = self._ranks.take(side * self._size + boundaries) > 0
        boundaries, side = boundaries[usable], side[usable]
        columns = self._group[boundaries] - group
        instances = np.full(len(boundaries), instance)
        cuts = (
            self._between(side, boundaries, instances, columns)[1]
            if self._joins
            else self._cut.take(boundaries)
        )
        scores = self.scores.value.take(side * self._size + boundaries, mode="wrap")
        ends = np.searchsorted(columns, np.arange(len(attributes) + 1)).tolist()
        return [_thinned(cuts[start:end], scores[start:end]) for start, end in pairwise(ends)]

    def _open_to(self, values: Floats, boundaries: Ints) -> tuple[Ints, Ints]:
        """The side that each value takes of its boundary. A value that missing values have joined may take both."""
        side = np.where(np.isnan(values) & self._missing_side, _MISSING, values > self._cut.take(boundaries))
        if not self._joins:
            return boundaries, side
        under, over = self._under[boundaries], self._over[boundaries]
        joined = self.histogram.missing_counts.any(axis=0).take(self._group[boundaries])
        side = np.where(joined, under < values, side)
        both = np.flatnonzero(joined & (under < values) & (values < over))
        return np.insert(boundaries, both + 1, boundaries[both]), np.insert(side, both + 1, _UNDER)


def _thinned(cuts: Floats, scores: Floats) -> Points:
    shown = np.full(tried := len(cuts), tried <= MOST_POINTS)
    if tried > MOST_POINTS:
        shown[_POINTS * (tried - 1) // _POINTS[-1]] = shown[scores.argmax()] = True
    return cuts[shown], scores[shown], tried


def _random_cuts(histogram: ClassHistogram, cut_at: Floats, lowest: Floats, highest: Floats) -> Floats:
    fraction = cut_at.take(histogram.block.attributes, axis=1).ravel()
    with np.errstate(invalid="ignore"):
        return lowest * (1 - fraction) + highest * fraction


def _merged_around_cuts(histogram: ClassHistogram, cut_at: Floats) -> ClassHistogram:
    """The histogram with only the values that a random cut depends on, so that no other boundary is scored.

    A group keeps its lowest and highest value and the two beside the cut. The other rows stay on their side.
    """
    block, first, last = histogram.block, histogram.starts[:-1], histogram.starts[1:] - 1
    last_known = np.maximum(last - histogram.is_missing[last], first)
    lowest = block.lowest_of_slot.take(histogram.slot)
    cuts = _random_cuts(histogram, cut_at, lowest[first], block.highest_of_slot[histogram.slot[last_known]])
    under = np.add.reduceat(lowest <= cuts.repeat(last + 1 - first), first, dtype=np.intp)
    over = np.minimum(first + np.maximum(under, 1), last_known)
    kept = np.unique([first, np.maximum(over - 1, first), over, last_known, last])
    cells = np.add.reduceat(histogram.cells, kept, axis=1)
    return ClassHistogram(block, histogram.nodes, histogram.keys[kept], cells)
