"""Tests with a branch for each value: nominal attributes and bins."""

import numpy as np

from lazypath.core.criteria import Context
from lazypath.core.criteria.counts import RaggedCounts
from lazypath.core.data.arrays import Floats, Ints

from .class_histogram import ClassHistogram
from .scoring import InstanceBatch, Scoring


class MultiwaySplits:
    """A test for a value that each group lacks, then one for each value that it has.

    `best[instance, column]` is a test, or -1; `refused` marks those that had one with too few rows. Without
    instances, each node takes the place of one.
    """

    def __init__(
        self,
        histogram: ClassHistogram,
        node_counts: Floats,
        scoring: Scoring,
        context: Context,
        batch: InstanceBatch | None,
    ) -> None:
        self.histogram, self._batch = histogram, batch
        block, groups = histogram.block, histogram.groups
        cells, totals = histogram.cells, node_counts.repeat(len(block.attributes), axis=1)
        branches = np.diff(histogram.starts)
        has_missing = scoring.missing != "category" and histogram.is_missing.any()
        if has_missing:
            cells = cells * ~histogram.is_missing
            branches = branches - histogram.missing_counts.any(axis=0)
        if has_missing and scoring.missing == "skip":
            totals = np.maximum(totals - histogram.missing_counts, 0)
        group, known = np.arange(groups), np.zeros_like(totals)
        if batch:
            group, known = np.concatenate([group, histogram.group]), np.concatenate([known, cells], axis=1)
        own, branches = known, branches.take(group)
        if has_missing and scoring.missing == "join":
            own = known + histogram.missing_counts.take(group, axis=1)
            branches[:groups] += histogram.missing_counts.any(axis=0)
        counts = RaggedCounts(cells, histogram.group, totals, group, known, own)
        self.own, self.scores = own, scoring.criterion.score(counts, context)
        self._possible = branches > 1
        usable = self._possible & scoring.allows(counts)
        self._test = self._locate(batch) if batch else group.reshape(histogram.nodes, -1)
        self.best = np.where(usable, np.arange(len(group)), -1).take(self._test)

    def _locate(self, batch: InstanceBatch) -> Ints:
        histogram, block = self.histogram, self.histogram.block
        keys = batch.keys(block)
        if histogram.worth_a_table(keys):
            tests = (
                np.arange(histogram.nodes)[:, None] * len(block.attributes) + block.column_of_slot
            ).ravel()
            tests[histogram.keys] = np.arange(len(histogram.keys)) + histogram.groups
            return tests.take(keys)
        cell = histogram.find(keys)
        found = histogram.keys.take(cell, mode="clip") == keys
        return np.where(found, cell + histogram.groups, batch.groups(len(block.attributes)))

    @property
    def refused(self) -> np.ndarray:
        return self._possible.take(self._test) & (self.best < 0)

    def branch_codes(self, instances: Ints, columns: Ints) -> tuple[Ints, Ints, Floats]:
        """The lowest and highest code on each instance's branch, and (under, cut, over), which these lack."""
        attributes = self.histogram.block.attributes[columns]
        codes = self._batch.codes[instances, attributes] if self._batch else np.zeros_like(instances)
        return codes, codes, np.full((3, len(instances)), np.nan)
