"""Finding a row worth a look, such as one whose path meets a dead end."""

from collections.abc import Callable
from dataclasses import dataclass

from lazypath.core.errors import InputError
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace

_KINDS = ("empty_subset", "backtrack_avoided", "branch_abandoned", "blank_branch")
MOST_SEARCHED = 2_000


@dataclass(frozen=True)
class BacktrackSearch:
    """`row` and `step` count from 0. `row` is None if none of the `searched` rows would do."""

    searched: int
    row: int | None = None
    step: int = 0


def backtrack_step(trace: Trace) -> int | None:
    """The first step at which the path went back, or would have."""
    steps, undone = enumerate(trace.steps), len(trace.steps) - 1 if trace.stop == "not_significant" else None
    return next((i for i, step in steps if any(event.kind in _KINDS for event in step.events)), undone)


def next_backtrack(
    explain: Callable[[int], Trace],
    rows: int,
    after: int | None = None,
    progress: Progress = unwatched,
) -> BacktrackSearch:
    """Each row is explained in full, since a row that is in its own training set never meets a dead end."""
    return next_row(lambda row: backtrack_step(explain(row)), rows, after, progress)


def next_row(
    step_in: Callable[[int], int | None],
    rows: int,
    after: int | None = None,
    progress: Progress = unwatched,
) -> BacktrackSearch:
    """The first row after `after`, going round, for which `step_in` names a step."""
    first, others = (0, rows) if after is None else (after + 1, rows - 1)
    total = min(others, MOST_SEARCHED)
    for done in range(total):
        progress(done, total)
        row = (first + done) % rows
        try:
            step = step_in(row)
        except InputError:  # such as the only row of one of two classes
            continue
        if step is not None:
            return BacktrackSearch(done + 1, row, step)
    return BacktrackSearch(total)
