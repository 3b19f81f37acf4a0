"""One instance's split candidates, turned from arrays into the objects of a trace."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import isnan

import numpy as np

from lazypath.core.criteria import Choice, Context
from lazypath.core.criteria.counts import RaggedCounts
from lazypath.core.criteria.hellinger import hellinger_values
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.attributes import Attribute
from lazypath.core.data.binned import AttributeEncoder, BinnedData
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Branch, Candidate, Condition, Frozen
from lazypath.core.trace.steps import MOST_BRANCHES

from .candidates import SplitCandidates, Splits
from .conditions import branch_condition, instance_condition
from .value_histograms import value_histograms

_TWO_WAY = np.arange(2)


@dataclass(frozen=True, eq=False)
class ContingencyTable:
    """One test's `counts[class, branch]`. The instance's branch is `own`, if it has one."""

    codes: Ints
    counts: Floats
    own: int | None
    joined: float = 0


@dataclass(frozen=True, eq=False)
class SplitRecorder:
    """Makes the candidates, branches and conditions of a trace for one `instance`."""

    binned: BinnedData
    instance: Rows

    @cached_property
    def cells(self) -> Floats:
        return self.instance.cells[:, 0]

    @cached_property
    def codes(self) -> Ints:
        return self.binned.code(self.instance)[0]

    def named(self, counts: Floats) -> Frozen[str, float]:
        return _named(self.binned.data.count_names, counts)

    def condition(self, attribute: int, cuts: Floats) -> Condition:
        encoder, own = self.binned.encoders[attribute], self.instance.attributes[attribute]
        return instance_condition(encoder, own, float(self.cells[attribute]), tuple(cuts.tolist()))

    def candidates(
        self, candidates: SplitCandidates, choice: Choice, instance: int, statuses: Mapping[int, str]
    ) -> tuple[Candidate, ...]:
        """`statuses` overrule: an attribute that they name keeps its score only if `choice` gave it one."""
        data, scores = self.binned.data, choice.scores[instance].tolist()
        scored = np.flatnonzero(np.isfinite(choice.scores[instance]))
        tests = candidates.tests(np.full(len(scored), instance), scored)
        node = int(candidates.batch.node[instance]) if candidates.batch else instance
        cuts = dict(zip(scored.tolist(), map(tuple, tests.cuts.T.tolist()), strict=True))
        plain = self._two_way_tables(candidates, node, tests)
        tables = {
            attribute: plain.get(attribute) or self._table(candidates, node, attribute, cut[1])
            for attribute, cut in cuts.items()
        }
        hellinger = dict(zip(tables, self.hellinger(list(tables.values()), candidates.context), strict=True))
        start = candidates.nodes.starts[node]
        rows = candidates.nodes.rows[start : start + candidates.nodes.sizes[node]]
        drawn, by_cut = (
            value_histograms(data, rows, self.marks(cuts), self.cells),
            candidates.curves(instance),
        )
        parts = {name: candidates.part(name) for name in candidates.blocks[0].scores.parts} | dict(
            choice.parts
        )
        values = {name: part[instance].tolist() for name, part in parts.items()}
        focus, refused = candidates.focus, candidates.refused[instance]
        found = []
        for attribute, name in enumerate(data.names):
            if attribute not in tables:
                status = statuses.get(attribute) or self._why_not(
                    candidates, instance, attribute, refused[attribute]
                )
                found.append(Candidate(name, status))
                continue
            found.append(
                Candidate(
                    name,
                    statuses.get(attribute, "scored"),
                    scores[attribute],
                    Frozen({part: each[attribute] for part, each in values.items()}),
                    self.branches(attribute, tables[attribute], cuts[attribute]),
                    None if focus is None else data.class_names[focus[instance, attribute]],
                    *hellinger[attribute],
                    by_cut.get(attribute),
                    drawn.get(attribute),
                )
            )
        return tuple(found)

    def _why_not(self, candidates: SplitCandidates, instance: int, attribute: int, refused: bool) -> str:
        if candidates.scoring.missing == "join" and isnan(self.cells[attribute]):
            return "missing"
        if np.isfinite(candidates.scores[instance, attribute]):
            return candidates.scoring.criterion.refusal
        if candidates.context.paid[instance, attribute] and not self.binned.ordered[attribute]:
            return "used"
        return "too_few_rows" if refused else "constant"

    def marks(self, cuts: Mapping[int, tuple[float, ...]]) -> dict[int, tuple[float, ...]]:
        """Where the numeric ones among these tests cut."""
        encoders = ((attribute, self.binned.encoders[attribute]) for attribute in cuts)
        return {
            attribute: (cuts[attribute][1],) if encoder.edges is None else tuple(encoder.edges.tolist())
            for attribute, encoder in encoders
            if not encoder.attribute.nominal
        }

    def _two_way_tables(
        self, candidates: SplitCandidates, node: int, tests: Splits
    ) -> dict[int, ContingencyTable]:
        """Where no value is missing, a threshold's other branch is the rest of the node. That is quick to find."""
        if candidates.batch is None:
            return {}
        cells, binned = self.cells[tests.attribute], self.binned
        plain = (binned.ordered & ~binned.has_missing)[tests.attribute] & ~np.isnan(cells)
        over, rest = cells > tests.cuts[1], candidates.nodes.counts[:, [node]] - tests.own
        counts = np.stack([np.where(over, rest, tests.own).T, np.where(over, tests.own, rest).T], axis=2)
        attributes, sides = tests.attribute.tolist(), over.astype(int).tolist()
        return {attributes[i]: ContingencyTable(_TWO_WAY, counts[i], sides[i]) for i in np.flatnonzero(plain)}

    def _table(self, candidates: SplitCandidates, node: int, attribute: int, cut: float) -> ContingencyTable:
        histogram, encoder = (
            candidates.blocks[candidates.block_of[attribute]].histogram,
            self.binned.encoders[attribute],
        )
        group = node * len(histogram.block.attributes) + candidates.column_of[attribute]
        start, end = histogram.starts[group : group + 2].tolist()
        end -= int(histogram.is_missing[end - 1])
        codes, counts, missing_counts = (
            histogram.code[start:end].copy(),
            histogram.cells[:, start:end].copy(),
            histogram.missing_counts[:, group],
        )
        own_code, missing = int(self.codes[attribute]), candidates.scoring.missing
        if encoder.ordered:
            under = int(np.searchsorted(encoder.highest[codes], cut, side="right"))
            codes, counts = (
                _TWO_WAY,
                np.array([counts[:, :under].sum(axis=1), counts[:, under:].sum(axis=1)]).T,
            )
            own_code = own_code if own_code == encoder.missing_code else int(self.cells[attribute] > cut)
        missing_rows = float(missing_counts.sum())
        if missing == "category" and missing_rows:
            codes, counts = np.append(codes, encoder.missing_code), np.column_stack([counts, missing_counts])
        if missing == "skip" and own_code == encoder.missing_code:
            return ContingencyTable(codes, counts, None)
        own = int(np.searchsorted(codes, own_code))
        if own == len(codes) or codes[own] != own_code:
            codes, counts = np.insert(codes, own, own_code), np.insert(counts, own, 0, axis=1)
        if missing != "join" or not missing_rows:
            return ContingencyTable(codes, counts, own)
        counts[:, own] += missing_counts
        return ContingencyTable(codes, counts, own, int(missing_rows))

    def branches(
        self, attribute: int, table: ContingencyTable, cuts: tuple[float, float, float]
    ) -> Callable[[], tuple[Branch, ...]]:
        """A way to make a test's branches. It keeps nothing that is as large as a column."""
        encoder, cell = self.binned.encoders[attribute].outline, float(self.cells[attribute])
        known, classes = self.instance.attributes[attribute], self.binned.data.class_names
        made = partial(_branches, encoder, known, cell, classes, table, cuts)
        return made if len(table.codes) <= MOST_BRANCHES else partial(tuple, made())

    def hellinger(
        self, tables: list[ContingencyTable], context: Context
    ) -> Sequence[tuple[Frozen[str, float], str | None]]:
        """D_H, W_H-v and Split_H of each test, and the class that they stand for."""
        if not tables or len(self.binned.data.classes) < 2:
            return [(Frozen(), None)] * len(tables)
        group = np.arange(len(tables))
        cells = np.concatenate([each.counts for each in tables], axis=1)
        sizes = np.array([len(each.codes) for each in tables])
        starts = sizes.cumsum() - sizes
        totals = np.add.reduceat(cells, starts, axis=1)
        has_own = np.array([each.own is not None for each in tables])
        own = cells[:, starts + np.array([each.own or 0 for each in tables])] * has_own
        counts = RaggedCounts(cells, group.repeat(sizes), totals, group, own, own)
        return hellinger_values(counts, context, self.binned.data.class_names)


def _named(classes: tuple[str, ...], counts: Floats) -> Frozen[str, float]:
    values = [int(n) if n.is_integer() else n for n in counts.tolist()]
    return Frozen(zip(classes, values, strict=True))


def _branches(
    encoder: AttributeEncoder,
    known: Attribute,
    cell: float,
    classes: tuple[str, ...],
    table: ContingencyTable,
    cuts: tuple[float, float, float],
) -> tuple[Branch, ...]:
    """`known` is the instance's attribute, and `cell` its value."""

    def branch(index: int) -> Branch:
        counts = _named(classes, table.counts[:, index])
        if index == table.own:
            return Branch(instance_condition(encoder, known, cell, cuts), counts, True, table.joined)
        return Branch(branch_condition(encoder, int(table.codes[index]), cuts, cell), counts)

    if len(table.codes) <= MOST_BRANCHES:
        return tuple(map(branch, range(len(table.codes))))
    sizes = np.where(np.arange(len(table.codes)) == table.own, np.inf, table.counts.sum(axis=0))
    shown, rest = np.split(np.argsort(-sizes, kind="stable"), [MOST_BRANCHES - 1])
    folded = Branch(None, _named(classes, table.counts[:, rest].sum(axis=1)), folds=len(rest))
    return (*map(branch, sorted(shown.tolist())), folded)
