"""The levels of a walk, written down as the steps of one instance's trace."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lazypath.core.algorithms.splitting import SplitCandidates
from lazypath.core.criteria import Criterion
from lazypath.core.criteria.base import Alternative
from lazypath.core.trace import Candidate, Event

from . import events
from .trace_builder import TraceBuilder
from .walk import Attempt, Level, Stop, WalkOptions


def record(builder: TraceBuilder, level: Level, index: int, options: WalkOptions) -> None:
    """Add the step of the instance at `index` in this level."""
    counts, rows = level.counts[:, index], level.nodes.pick(level.node[index : index + 1]).rows
    if not isinstance(level.candidates, SplitCandidates):
        builder.add(counts, rows)
        return
    recorder, first = builder.recorder, level.attempts[0]
    tries = [
        (each, int(np.searchsorted(each.members, index))) for each in level.attempts if index in each.members
    ]
    statuses = (
        {}
        if first.excluded is None
        else dict.fromkeys(np.flatnonzero(first.excluded[index]).tolist(), "used")
    )
    if level.not_drawn is not None:
        not_drawn = level.not_drawn[index] & np.isfinite(level.candidates.scores[index])
        statuses = dict.fromkeys(np.flatnonzero(not_drawn).tolist(), "not_drawn")
    if options.retry:
        dead = (int(each.tests.attribute[at]) for each, at in tries if not each.tests.own[:, at].any())
        statuses.update(dict.fromkeys(dead, "abandoned"))
    recorded = recorder.candidates(level.candidates, first.choice, index, statuses)
    chosen, forced = None, level.depth in options.force
    remarks: list[Event] = []
    for attempt, at in tries:
        attribute, empty = int(attempt.tests.attribute[at]), not attempt.tests.own[:, at].any()
        chosen = recorder.condition(attribute, attempt.tests.cuts[:, at])
        builder.buy(attribute, backtracked=empty)
        if not (forced and attempt is first):
            remarks += _remarks(builder, level.candidates, attempt, index, recorded, attribute)
        if empty:
            remarks.append(events.empty_subset(chosen, options.retry))
    undone = level.stop[index] in (Stop.no_candidates, Stop.zero_score)
    builder.add(counts, rows, recorded, None if undone else chosen, remarks, forced=forced)


def _remarks(
    builder: TraceBuilder,
    candidates: SplitCandidates,
    attempt: Attempt,
    index: int,
    recorded: tuple[Candidate, ...],
    winner: int,
) -> Iterator[Event]:
    criterion = candidates.scoring.criterion
    running = [recorded[each] for each in np.flatnonzero(np.isfinite(attempt.choice.scores[index]))]
    yield from events.tie(running, recorded[winner], criterion, criterion.tolerance(candidates.context))

    def choice_under(other: Criterion) -> Alternative:
        scoring = replace(candidates.scoring, criterion=other)
        rescored = SplitCandidates(candidates.nodes, scoring, candidates.context, candidates.batch)
        choice = rescored.choose(attempt.excluded)
        # A criterion that would stop here still has a best test.
        attribute = choice.winner[index] if choice.winner[index] >= 0 else choice.scores[index].argmax()
        test = rescored.tests(np.array([index]), np.array([attribute]))
        condition = builder.recorder.condition(int(attribute), test.cuts[:, 0])
        return Alternative(condition, float(test.own.sum()), float(choice.scores[index, attribute]))

    yield from criterion.events(recorded[winner], running, choice_under)
