"""Friedman, Kohavi and Yun's lazy tree (1996), as their MLC++ program ran it.

A test drops the rows with one value that the instance does not have. Tests that score nearly as well as the
best are all followed to their ends, and the one that keeps most of its leaf's class wins.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from lazypath.core.algorithms.splitting import ContingencyTable, Nodes, SplitRecorder, branch_condition
from lazypath.core.costs import CostModel
from lazypath.core.criteria import CRITERIA, Context
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Branch, Candidate, Condition, Event, Frozen, Step, Trace
from lazypath.core.trace.risk import rate_effects

from .near_tie_search import MOST_EXPLORED, NearTieSearch, SearchNode
from .outcomes import Outcomes
from .smoothing import Laplace
from .trace_builder import TraceBuilder


@dataclass(frozen=True, eq=False)
class NearTieModel:
    root: Nodes
    cost_model: CostModel
    near_tie: float | None
    smoothing: Laplace = field(default_factory=Laplace)

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        binned, size = self.root.binned, len(instances)
        probabilities, counts = np.zeros((2, len(self.root.counts), size))
        depth, spent, backtracked = np.zeros(size), np.zeros(size), np.zeros(size, dtype=bool)
        tested, paths = np.zeros((size, len(binned.encoders)), dtype=bool), []
        effects = np.zeros((*tested.shape, len(counts))) if with_paths else None
        explored: dict[bytes, list[SearchNode]] = {}
        for row, codes in enumerate(binned.code(instances)):
            if codes.tobytes() not in explored:
                explored[codes.tobytes()] = NearTieSearch(
                    self.root, codes, self.cost_model, self.near_tie
                ).path({})
            *steps, leaf = path = explored[codes.tobytes()]
            probabilities[:, row], counts[:, row], depth[row] = (
                self._probabilities(path),
                leaf.counts,
                len(steps),
            )
            backtracked[row] = any(len(node.children) > 1 for node in steps)
            bought = [node.winner for node in steps]
            tested[row, bought] = True
            spent[row] = sum(
                line.price for line in self.cost_model.purchases((each, 0, False) for each in bought)
            )
            if effects is not None:
                for before, after in pairwise(path):
                    effects[row, before.winner] += rate_effects(before.counts, after.counts)
                recorder = SplitRecorder(binned, instances.pick(slice(row, row + 1)))
                paths.append([_dropping(recorder, node, node.winner) for node in steps])
        given = self.cost_model.labels(counts, probabilities)
        voters = np.ones(size, np.intp)
        return Outcomes(
            given,
            probabilities.T,
            counts.T,
            depth,
            backtracked,
            tested,
            spent,
            voters,
            paths,
            effects=effects,
        )

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        builder = TraceBuilder(self.root.binned, instance, self.cost_model, self.smoothing, joins=True)
        recorder = builder.recorder
        search = NearTieSearch(self.root, recorder.codes, self.cost_model, self.near_tie)
        *steps, leaf = search.path(force)
        for depth, node in enumerate(steps):
            builder.buy(node.winner)
            given_up = [_abandoned(recorder, node, each) for each in node.children if each != node.winner]
            chosen, candidates = _dropping(recorder, node, node.winner), self._candidates(recorder, node)
            builder.add(node.counts, node.rows, candidates, chosen, given_up, forced=depth in force)
        builder.add(leaf.counts, leaf.rows, () if leaf.pure else self._candidates(recorder, leaf))
        capped = f"Near-ties were explored up to the cap of {MOST_EXPLORED:,} nodes; after that the best score won."
        stop = "pure" if leaf.pure else "no_candidates"
        return builder.trace(stop, "lazy-gain", reads_all=True, notes=(capped,) if search.capped else ())

    def _probabilities(self, path: list[SearchNode]) -> Floats:
        probabilities = self.smoothing.start(path[0].counts)
        for node in path[1:]:
            probabilities = self.smoothing.after(probabilities, node.counts, node.counts)
        return probabilities

    def _candidates(self, recorder: SplitRecorder, node: SearchNode) -> tuple[Candidate, ...]:
        tables = {
            attribute: ContingencyTable(
                np.arange(2), np.column_stack([split.kept, node.counts - split.kept]), 0
            )
            for attribute, split in node.splits.items()
        }
        context = Context(self.cost_model, np.empty((0, 0), bool), np.empty(0), np.empty(0))
        hellinger = dict(zip(tables, recorder.hellinger(list(tables.values()), context), strict=True))
        found = []
        for attribute, name in enumerate(recorder.instance.names):
            if attribute not in tables:
                found.append(
                    Candidate(name, "missing" if np.isnan(recorder.cells[attribute]) else "constant")
                )
                continue
            split = node.splits[attribute]
            kept = Branch(_dropping(recorder, node, attribute), recorder.named(split.kept), own=True)
            dropped = Branch(
                _value(recorder, attribute, split.code), recorder.named(node.counts - split.kept)
            )
            parts = Frozen(zip(CRITERIA["lazy-gain"].part_names, split.parts, strict=True))
            found.append(
                Candidate(name, "scored", split.score, parts, (kept, dropped), None, *hellinger[attribute])
            )
        return tuple(found)


def _value(recorder: SplitRecorder, attribute: int, code: int | Ints) -> Condition:
    encoder = recorder.binned.encoders[attribute]
    return branch_condition(encoder, int(code), (np.nan,) * 3, float(recorder.cells[attribute]))


def _dropping(recorder: SplitRecorder, node: SearchNode, attribute: int) -> Condition:
    return replace(_value(recorder, attribute, node.splits[attribute].code), op="!=")


def _abandoned(recorder: SplitRecorder, node: SearchNode, attribute: int) -> Event:
    tried, below = _dropping(recorder, node, attribute), node.children[attribute].onward()
    steps = tuple(
        Step(
            recorder.named(each.counts),
            chosen=_dropping(recorder, each, each.winner) if each.children else None,
        )
        for each in below
    )
    lost, won = node.children[attribute].kept_fraction, node.children[node.winner].kept_fraction
    winner = _dropping(recorder, node, node.winner)
    verdict = (
        f"against {won:.0%} for {winner}" if won > lost else f"as does {winner}, which stands further left"
    )
    text = (
        f"{tried} scored {node.splits[attribute].score:.4f}, near enough to the best to be followed to its end. "
        f"That leaf keeps {lost:.0%} of the rows of its class, {verdict}, so the path comes back."
    )
    return Event("branch_abandoned", tried.attribute, text, tried, steps)
