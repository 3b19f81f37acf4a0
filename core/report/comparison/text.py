"""A comparison for the terminal."""

from collections.abc import Iterator

import pandas as pd
from rich.console import Group, RenderableType

from lazypath.core.inspection.comparison import Comparison
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.common.terminal import grid, line
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import SIGNS, Trace

from . import wording as words

_MOST_ATTRIBUTES = 12


def comparison_text(comparison: Comparison) -> Group:
    return Group(*_parts(comparison))


def _parts(comparison: Comparison) -> Iterator[RenderableType]:
    said, at, paths = verdict(comparison.traces[0]), comparison.parting, comparison.traces
    yield line(words.labels_sentence(comparison), "bold green")
    yield line(words.parting_sentence(comparison))
    yield line(" ".join(filter(None, [words.recorded_sentence(paths[0]), said.training])), "dim")
    steps = range(comparison.length)
    columns = {
        name: [_move(trace, i) for i in steps] for name, trace in zip(comparison.names, paths, strict=True)
    }
    numbers = [f"{i + 1}{' (they diverge)' if i == at else ''}" for i in steps]
    yield from ("", line("The paths", "bold cyan"), grid(pd.DataFrame({"Step": numbers, **columns})))
    if len(ranks := words.ranks_table(comparison, at or 0)):
        yield from ("", line(f"Ranks and scores at step {(at or 0) + 1}", "bold cyan"))
        yield grid(ranks.head(_MOST_ATTRIBUTES))
        if len(ranks) > _MOST_ATTRIBUTES:
            yield line(f"and {len(ranks) - _MOST_ATTRIBUTES:,} more", "dim")
        yield from (line(each, "dim") for each in words.caveats(comparison))
    yield from ("", line("Where each ends", "bold cyan"), grid(words.outcomes_table(comparison)))


def _move(trace: Trace, i: int) -> str:
    if i >= len(trace.steps):
        return ""
    step = trace.steps[i]
    if step.chosen and i < len(trace.steps) - 1:
        return f"{step.chosen.phrase(SIGNS)} ({counted(trace.steps[i + 1].size)})"
    dead_end = (
        f"dead end at {step.chosen.phrase(SIGNS)} " if step.chosen and trace.stop == "empty_subset" else ""
    )
    return f"{counted(len(trace.members), 'path') + ' ' if trace.members else dead_end}→ {trace.label_name}"
