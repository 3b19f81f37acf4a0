"""The lazy walk: one path for each instance, built from the training rows when the instance arrives.

For one instance, the algorithm is:

1. Start at a node that holds all the training rows, or the instance's nearest neighbours.
2. Stop if the rows are all of one class, or if the path has reached `max_depth`.
3. Score every attribute's best split of the rows. The criterion may look at the instance's own branch.
4. Choose the attribute with the best score. Stop if there is no candidate, or if the best score is 0.
5. Look at the branch that the instance takes. If it has no training rows, backtrack: either stop, or with
   `retry` drop that attribute and return to 4. Stop too if it has fewer than `min_node` rows.
6. Keep only the rows of that branch, and return to 2.

The rows of the last node give the label. `walk` runs these steps for many instances together, one depth at a
time. Instances that have taken the same branches are at the same node, which is counted and scored only once.
It yields a `Level` for each depth: `outcomes.py` turns levels into predictions, and `recording.py` into a trace.

The idea is from Friedman, Kohavi and Yun, "Lazy Decision Trees" (1996).
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Protocol

import numpy as np
import pandas as pd

from lazypath.core.algorithms.splitting import (
    InstanceBatch,
    Nodes,
    Scoring,
    SplitCandidates,
    Splits,
    can_shortlist,
    node_batches,
)
from lazypath.core.criteria import Choice, Context
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData
from lazypath.core.errors import InputError


class Stop(IntEnum):
    """Why a path ends. The names are the values of `Trace.stop`."""

    going = 0
    pure = 1
    max_depth = 2
    no_candidates = 3
    zero_score = 4
    empty_subset = 5
    min_node = 6
    not_significant = 7


class Draw(Protocol):
    """What chance decides in a forest. Arrays are `[instance, attribute]`."""

    def excluded(self, instances: Ints, depth: int, useful: Flags) -> Flags:
        """The attributes that were not drawn."""

    def cuts(self, instances: Ints, depth: int) -> Floats | None:
        """Where to cut, as a fraction of the node's range. All instances at a node get the same cut."""


class Candidates(Protocol):
    """Every attribute's best test for the instances of a level. See `SplitCandidates`."""

    nodes: Nodes
    scores: Floats

    def choose(self, excluded: Flags | None = None) -> Choice: ...

    def tests(self, instances: Ints, attributes: Ints) -> Splits: ...


@dataclass(frozen=True, eq=False)
class WalkOptions:
    """How a walk scores splits, and when it stops.

    `draw` adds a forest's randomness, and `force` maps a depth to the attribute that must be tested there.
    `search` replaces the criterion in step 3. It takes the nodes, the batch, and the numbers of its instances.
    `adds_nothing` takes the counts of branches and of their nodes, and marks the tests to undo after the first.
    """

    scoring: Scoring
    retry: bool = False
    min_node: int = 0
    max_depth: int | None = None
    draw: Draw | None = None
    force: Mapping[int, int] = field(default_factory=dict)
    search: Callable[[Nodes, InstanceBatch, Ints], Candidates] | None = None
    adds_nothing: Callable[[Floats, Floats], Flags] | None = None
    stop_when_pure: bool = True


@dataclass(frozen=True, eq=False)
class Children:
    """Child nodes with their class counts. Their rows are selected later, and only if the path goes on."""

    parents: Nodes
    parent: Ints
    tests: Splits
    joins: bool

    @property
    def counts(self) -> Floats:
        return self.tests.own

    @property
    def sizes(self) -> Ints:
        """The rows to look through."""
        return self.parents.sizes[self.parent]

    def pick(self, which: Ints) -> Nodes:
        above, tests = self.parents.pick(self.parent[which]), self.tests.pick(which)
        codes, binned = above.codes(tests.attribute), above.binned
        signed = np.promote_types(codes.dtype, np.int8)  # a branch with only missing values ends at -1
        low, high, missing_code = (
            each.astype(signed) for each in (tests.low, tests.high, binned.missing_codes[tests.attribute])
        )
        kept = (codes >= above.spread(low)) & (codes <= above.spread(high))
        if tests.skipped.max() >= 0:
            kept &= codes != above.spread(tests.skipped)
        if self.joins and binned.has_missing[tests.attribute].any():
            kept |= codes == above.spread(missing_code)
        return above.keep(kept, tests.own)


@dataclass(frozen=True, eq=False)
class Attempt:
    """One round of choosing. `members` are the instances of the level that found a test, and `tests` are theirs."""

    choice: Choice
    excluded: Flags | None
    members: Ints
    tests: Splits


@dataclass(frozen=True, eq=False)
class Level:
    """What happened to some `instances` at one depth. Each instance is in one level for every depth that it reaches.

    `node` gives each instance's index in `nodes`, and `stop` its `Stop`. `paid` marks the attributes tested so far
    and `spent` is their price, this level's tests included. `attempts` has several entries only after a retry.
    """

    depth: int
    instances: Ints
    nodes: Nodes | Children
    node: Ints
    stop: Ints
    paid: Flags
    spent: Floats
    candidates: Candidates | None = None
    attempts: tuple[Attempt, ...] = ()
    not_drawn: Flags | None = None

    @property
    def counts(self) -> Floats:
        return self.nodes.counts.take(self.node, axis=1)


@dataclass(frozen=True, eq=False)
class _Frontier:
    """Instances that have reached a depth and wait for their next step. `dropped` marks their dead ends."""

    depth: int
    instances: Ints
    nodes: Nodes | Children
    batch: InstanceBatch
    paid: Flags
    spent: Floats
    dropped: Flags

    def pick(self, which: Ints, nodes: Nodes | Children, node: Ints) -> "_Frontier":
        if len(which) == len(self.instances):
            return replace(self, nodes=nodes, batch=replace(self.batch, node=node))
        paid, dropped = self.paid.take(which, axis=0), self.dropped.take(which, axis=0)
        batch = self.batch.pick(which, node)
        return _Frontier(self.depth, self.instances[which], nodes, batch, paid, self.spent[which], dropped)


def walk(roots: Nodes, batch: InstanceBatch, options: WalkOptions) -> Iterator[Level]:
    """Take each instance from its root to its last node. The numbers refer to the algorithm above."""
    # Step 1.
    instances, nothing = np.arange(len(batch.node)), np.zeros(batch.codes.shape, dtype=bool)
    frontier: _Frontier | None = _Frontier(
        0, instances, roots, batch, nothing, np.zeros(len(instances)), nothing
    )
    # Nodes are scored a batch at a time, and a batch is finished before the next begins. That bounds the memory.
    pending: list[tuple[_Frontier, Ints]] = []
    while True:
        if frontier:
            # Step 2.
            depth, nodes, node = frontier.depth, frontier.nodes, frontier.batch.node
            pure = ((nodes.counts > 0).sum(axis=0) < 2) & options.stop_when_pure
            stops = np.where(pure, Stop.pure, Stop.max_depth if depth == options.max_depth else Stop.going)
            if len(ended := np.flatnonzero(stops[node])):
                stop, paid, spent = stops[node[ended]], frontier.paid[ended], frontier.spent[ended]
                yield Level(depth, frontier.instances[ended], nodes, node[ended], stop, paid, spent)
            few = _shortlisted(roots.binned, nodes.counts, node, options)
            parts = node_batches(nodes.counts, nodes.sizes, stops == Stop.going, roots.binned, few)
            pending += [(frontier, part) for part in reversed(parts)]
        if not pending:
            return
        level, frontier = _step(*_at_nodes(*pending.pop()), options)
        yield level
        del level  # Its arrays are large, and the next step does not need them.


def _shortlisted(binned: BinnedData, counts: Floats, node: Ints, options: WalkOptions) -> Flags | bool:
    """The nodes at which only a few thresholds of each number will be scored. Many of those fit in one batch."""
    if options.search or options.draw or len(node) == 1:
        return False
    numbers = [block for block in binned.blocks if block.ordered]
    return np.all([can_shortlist(block, binned, counts, node, options.scoring) for block in numbers], axis=0)


def _at_nodes(frontier: _Frontier, part: Ints) -> tuple[_Frontier, Nodes]:
    """The instances that are at some of the nodes, and those nodes with their rows."""
    numbers, node = np.full(frontier.nodes.counts.shape[1], -1), frontier.batch.node
    numbers[part] = np.arange(len(part))
    which, nodes = np.flatnonzero(numbers[node] >= 0), frontier.nodes.pick(part)
    return frontier.pick(which, nodes, numbers[node[which]]), nodes


def _step(frontier: _Frontier, nodes: Nodes, options: WalkOptions) -> tuple[Level, _Frontier | None]:
    """Steps 3 to 6 for one batch of nodes. Returns what happened, and the instances that go deeper."""
    scoring, batch = options.scoring, frontier.batch
    context = Context(scoring.cost_model, frontier.paid, frontier.spent, nodes.counts.sum(axis=0)[batch.node])
    if options.draw and (cuts := options.draw.cuts(frontier.instances, frontier.depth)) is not None:
        scoring = replace(scoring, cut_at=cuts[np.unique(batch.node, return_index=True)[1]])
    # Step 3.
    candidates: Candidates = (
        options.search(nodes, batch, frontier.instances)
        if options.search
        else SplitCandidates(nodes, scoring, context, batch)
    )
    not_drawn = (
        options.draw.excluded(frontier.instances, frontier.depth, candidates.scores > 0)
        if options.draw
        else None
    )
    paid, spent, dropped = frontier.paid.copy(), frontier.spent.copy(), frontier.dropped.copy()
    stop = np.zeros(len(spent), dtype=np.intp)
    attempts: list[Attempt] = []
    choosing = np.arange(len(spent))
    while len(choosing):
        # Step 4.
        excluded = (dropped.copy() if options.retry else None) if not_drawn is None else not_drawn | dropped
        choice = candidates.choose(excluded)
        if frontier.depth in options.force and not attempts:
            choice = _forced(candidates, choice, options.force[frontier.depth], frontier.depth)
        stuck = choosing[choice.winner[choosing] < 0]
        stop[stuck] = np.where(
            np.isfinite(choice.scores[stuck]).any(axis=1), Stop.zero_score, Stop.no_candidates
        )
        members = choosing[choice.winner[choosing] >= 0]
        tests = candidates.tests(members, choice.winner[members])
        attempts.append(Attempt(choice, excluded, members, tests))
        undone = np.zeros(len(members), dtype=bool)
        if options.adds_nothing and frontier.depth and frontier.depth not in options.force:
            undone = options.adds_nothing(tests.own, nodes.counts[:, batch.node[members]])
        buyers, bought = members[~undone], tests.attribute[~undone]
        if scoring.cost_model.priced:
            spent[buyers] += scoring.cost_model.prices(paid[buyers])[np.arange(len(buyers)), bought]
        paid[buyers, bought] = True
        # Step 5. A test is paid for even if its branch turns out to be empty.
        kept = tests.own.sum(axis=0)
        stop[members] = np.where(
            kept == 0, Stop.empty_subset, np.where(kept < options.min_node, Stop.min_node, 0)
        )
        stop[members[undone]] = Stop.not_significant
        choosing = members[(kept == 0) & options.retry]
        dropped[choosing, choice.winner[choosing]] = True
    level = Level(
        frontier.depth,
        frontier.instances,
        nodes,
        batch.node,
        stop,
        paid,
        spent,
        candidates,
        (*attempts,),
        not_drawn,
    )
    # Step 6. Instances that take the same branch of the same test share a child node.
    going = np.flatnonzero(stop == Stop.going)
    if not len(going):
        return level, None
    tests = chosen_splits(level, going)
    child, distinct = pd.factorize(tests.identity)
    one = np.empty(len(distinct), dtype=np.intp)  # one instance for each child
    one[child] = np.arange(len(child))
    children = Children(nodes, batch.node[going[one]], tests.pick(one), scoring.missing == "join")
    below = replace(frontier, depth=frontier.depth + 1, paid=paid, spent=spent, dropped=dropped)
    return level, below.pick(going, children, child)


def chosen_splits(level: Level, instances: Ints) -> Splits:
    """The last test that each of these instances of the level chose."""
    first, *later = level.attempts
    if not later or level.candidates is None:
        return first.tests.pick(np.searchsorted(first.members, instances))
    attributes = np.zeros(len(level.instances), dtype=np.intp)
    for attempt in level.attempts:
        attributes[attempt.members] = attempt.tests.attribute
    return level.candidates.tests(instances, attributes[instances])


def _forced(candidates: Candidates, choice: Choice, attribute: int, depth: int) -> Choice:
    if not np.isfinite(choice.scores[:, attribute]).all():
        raise cannot_force(candidates.nodes.binned.data.names[attribute], depth)
    return replace(choice, winner=np.full_like(choice.winner, attribute))


def cannot_force(name: str, depth: int) -> InputError:
    return InputError(f"'{name}' cannot be forced at step {depth + 1}: it is no candidate there.")
