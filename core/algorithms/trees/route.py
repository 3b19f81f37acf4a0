"""One instance's route through a tree, written down as a trace. The splits of each node on it are scored again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lazypath.core.algorithms.lazy import Laplace, TraceBuilder, events, vote_trace
from lazypath.core.criteria import Context
from lazypath.core.criteria.base import TOLERANCE
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import WORDS, Candidate, Condition, Event, Member, Trace

from .growth import TreeRoot, score_splits
from .tree import Leaf, branches_of

if TYPE_CHECKING:
    from .model import TreeModel

# A row with many missing values reaches most of C4.5's leaves. The answer counts all, and the trace lists the heaviest.
MOST_MEMBERS = 25


def explain_route(model: "TreeModel", instance: Rows, force: Mapping[int, int]) -> Trace:
    cost_model, criterion = model.growth.scoring.cost_model, model.growth.scoring.criterion.name
    builder = TraceBuilder(model.tree.binned, instance, cost_model, Laplace(), joins=False)
    at = _Position(model, 0, model.start)
    while True:
        tree, attribute = at.model.tree, force.get(at.start.depth)
        if attribute is not None and tree.leaf[at.node] not in (Leaf.pure, Leaf.max_depth):
            forced = at.model.forcing(at.node, at.start, attribute)
            at, tree = _Position(forced, 0, forced.start), forced.tree
        if tree.leaf[at.node]:
            return at.finish(builder)
        tested, cuts, recorder = tree.attribute[[at.node]], tree.cuts[:, at.node], builder.recorder
        if model.growth.scoring.missing == "skip" and np.isnan(recorder.cells[tested[0]]):
            return _weighted_vote(at, builder)
        branch = branches_of(tree.binned, tested, cuts[1:2], recorder.cells[tested], recorder.codes[tested])
        if (child := int(tree.child(np.array([at.node]), branch)[0])) >= 0:
            at = at.take(child, builder)
            continue
        chosen, blank_branch = recorder.condition(int(tested[0]), cuts), model.growth.blank_branch
        builder.buy(int(tested[0]), backtracked=not blank_branch)
        if not blank_branch:
            at.record(builder, chosen, events.empty_subset(chosen, retry=False))
            return builder.trace("empty_subset", criterion)
        at.record(builder, Condition(chosen.attribute, "blank_branch", chosen.value), _blank_branch(chosen))
        below = at.model.blank_branch(at.node)
        at = _Position(below, 0, below.start)


@dataclass(frozen=True, eq=False)
class _Position:
    model: "TreeModel"
    node: int
    start: TreeRoot

    def take(self, child: int, builder: TraceBuilder, *remarks: Event) -> "_Position":
        tree, cells = self.model.tree, builder.recorder.cells
        attribute = int(tree.attribute[self.node])
        if self.model.growth.scoring.missing != "skip" or not np.isnan(cells[attribute]):
            builder.buy(attribute)
        self.record(builder, tree.condition(child, cells), *remarks)
        return _Position(self.model, child, self.model.below(self.start, child))

    def finish(self, builder: TraceBuilder) -> Trace:
        """At a leaf, or at a node that has no branch for the instance."""
        leaf = Leaf(self.model.tree.leaf[self.node])
        self.record(builder, None)
        return builder.trace(
            "no_branch" if leaf == Leaf.no else leaf.name, self.model.growth.scoring.criterion.name
        )

    def record(self, builder: TraceBuilder, chosen: Condition | None, *later: Event) -> None:
        tree, nodes = self.model.tree, self.start.nodes
        scored = tree.leaf[self.node] not in (Leaf.pure, Leaf.max_depth)
        recorded, remarks = self._scored(builder, chosen is not None) if scored else ((), [])
        remarks += [*self._cut_short(), *later]
        forced = self.start.forced is not None
        builder.add(tree.counts[:, self.node], nodes.rows, recorded, chosen, remarks, forced=forced)

    def _scored(self, builder: TraceBuilder, taken: bool) -> tuple[tuple[Candidate, ...], list[Event]]:
        tree, growth, start, remarks = self.model.tree, self.model.growth, self.start, []
        context = Context(
            growth.scoring.cost_model, start.paid[None], np.array([start.spent]), tree.sizes[[self.node]]
        )
        candidates, choice = score_splits(start.nodes, growth.scoring, context, start.excluded)
        winner, chose = int(tree.attribute[self.node]), taken and start.forced is None
        if growth.fallback and chose and choice.winner[0] < 0:
            candidates, choice = score_splits(
                start.nodes, replace(growth.scoring, criterion=growth.fallback), context, start.excluded
            )
            remarks.append(_by_gain(tree.binned.data.names[winner]))
        statuses = {
            int(each): "used" if start.paid[each] else "not_drawn" for each in np.flatnonzero(start.excluded)
        }
        if "average" in choice.parts:
            below = np.isfinite(choice.scores) & (choice.parts["gain"] < choice.parts["average"] - TOLERANCE)
            statuses |= dict.fromkeys(np.flatnonzero(below[0]).tolist(), "below_average")
        recorded = builder.recorder.candidates(candidates, choice, 0, statuses)
        if chose and not remarks:
            criterion, running = (
                growth.scoring.criterion,
                [each for each in recorded if each.status == "scored"],
            )
            remarks += events.tie(running, recorded[winner], criterion, criterion.tolerance(context))
        return recorded, remarks

    def _cut_short(self) -> Iterator[Event]:
        tree, growth, node = self.model.tree, self.model.growth, self.node
        name = tree.binned.data.names[tree.attribute[node]]
        if tree.leaf[node] == Leaf.pruned and growth.pruning and tree.costs is not None:
            reason = growth.pruning.reason(*tree.costs[:, node].tolist())
            yield Event("pruned", name, f"The subtree that tests {name} here was pruned: {reason}.")
        if tree.leaf[node] == Leaf.early_stop and growth.early_stop:
            least, most = growth.early_stop.least_rows, tree.counts[:, node].max()
            text = f"{name} is not tested: the largest class here has {most:,.0f} rows, and going on takes {least:,g}."
            yield Event("pruned", name, text)


def _weighted_vote(at: _Position, builder: TraceBuilder) -> Trace:
    """C4.5 on a value that the instance lacks: every branch answers, in proportion to its rows."""
    model, instance, tree = at.model, builder.recorder.instance, at.model.tree
    destinations = model.destinations(instance)
    heaviest = np.argsort(-destinations.weight, kind="stable")[:MOST_MEMBERS]
    weights = dict(
        zip(destinations.node[heaviest].tolist(), destinations.weight[heaviest].tolist(), strict=True)
    )
    wanted = {node for end in weights for node in tree.lineage(end)}
    members, stack = [], [(at, builder.fork())]
    while stack:
        here, written = stack.pop()
        if here.node in weights:
            members.append(Member(weights[here.node], here.finish(written)))
        for child in (each for each in tree.children(here.node) if each in wanted):
            attribute, fork = tree.attribute[here.node], written.fork()
            said = (
                [_missing_value(instance.names[attribute])] if np.isnan(instance.cells[attribute, 0]) else []
            )
            stack.append((here.take(child, fork, *said), fork))
    at.record(builder, None, _missing_value(instance.names[tree.attribute[at.node]]))
    unlisted = f"The answer weighs {len(destinations.node):,} leaves, of which the heaviest {MOST_MEMBERS} are listed."
    scoring = model.growth.scoring
    shared = builder.trace(
        "vote", scoring.criterion.name, notes=(unlisted,) if len(destinations.node) > MOST_MEMBERS else ()
    )
    members.sort(key=lambda member: -member.weight)
    return vote_trace(shared, members, model.outcomes(instance), tree.binned.data.classes, scoring.cost_model)


def _missing_value(name: str) -> Event:
    text = f"The tree tests {name} here, which this row lacks. The row goes down every branch, weighted by its rows."
    return Event("missing_value", name, text)


def _blank_branch(chosen: Condition) -> Event:
    text = (
        f"There is no training row here where {chosen.phrase(WORDS)}, so the row takes the blank branch: "
        f"it goes on with the same rows, and without {chosen.attribute}."
    )
    return Event("blank_branch", chosen.attribute, text, chosen)


def _by_gain(name: str) -> Event:
    text = (
        f"No test pays for itself in one step, so the tree tried {name}, which has the most information gain. "
        "With the tests below it, it is cheaper than stopping, and pruning kept it."
    )
    return Event("looked_ahead", name, text)
