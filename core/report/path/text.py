"""A trace for the terminal: the verdict first, then each step."""

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding

from lazypath.core.report.common.terminal import grid, line
from lazypath.core.trace import Trace

from . import reasons, receipt_wording, step_wording, tables, verdict_wording

# A step's table lists this many attributes; the JSON has them all.
_MOST_ATTRIBUTES = 8
_WIDTH = 110


def plain_text(trace: Trace) -> str:
    console = Console(width=_WIDTH, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(rich_text(trace))
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def rich_text(trace: Trace) -> Group:
    return Group(*_verdict(trace), *(_members(trace) if trace.members else _steps(trace)), *_costs(trace))


def _verdict(trace: Trace) -> Iterator[RenderableType]:
    said = verdict_wording.verdict(trace)
    yield line(said.headline, "bold green")
    told = (
        said.risk,
        said.rule,
        said.evidence,
        *reasons.reasons_sentences(trace),
        said.missing,
        said.recorded,
    )
    yield from (line(each) for each in told if each)
    yield from (line(each, "yellow") for each in said.cautions)
    yield from (line(each, "dim") for each in (said.details, said.training, *trace.notes) if each)


def _steps(trace: Trace) -> Iterator[RenderableType]:
    for i, step in enumerate(trace.steps):
        parts: list[RenderableType] = [line(step_wording.step_sentence(trace, i))]
        parts += [line(f"{step_wording.event_title(each)}: {each.text}", "yellow") for each in step.events]
        if step.ranked:
            scores = tables.scores_table(trace, i).drop(columns=["This row's branch", "Rows on it"])
            if step.amounts:
                scores["Their mean"] = scores["Their mean"].map(trace.format_amount, na_action="ignore")
                scores = scores.rename(columns={"Their mean": "Mean on this row's branch"})
            parts.append(grid(scores.head(_MOST_ATTRIBUTES), tables.chosen_rows(trace, i)))
            if len(scores) > _MOST_ATTRIBUTES:
                parts.append(line(f"and {len(scores) - _MOST_ATTRIBUTES:,} more", "dim"))
        yield from (
            "",
            line(step_wording.step_title(trace, i), "bold cyan"),
            Padding(Group(*parts), (0, 0, 0, 2), expand=False),
        )


def _members(trace: Trace) -> Iterator[RenderableType]:
    yield from (line(each.text) for each in trace.events)
    yield from ("", grid(tables.members_table(trace)))


def _costs(trace: Trace) -> Iterator[RenderableType]:
    if receipt_wording.has_costs(trace):
        yield from ("", line("Costs", "bold cyan"))
        yield from map(line, receipt_wording.receipt_sentences(trace))
        if trace.receipt and trace.receipt.total:
            yield grid(tables.receipt_table(trace))
        yield grid(tables.expected_costs_table(trace), tables.chosen_label_rows(trace))
