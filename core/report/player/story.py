"""What the player says about a step, above its scores."""

from collections.abc import Iterator
from dataclasses import dataclass

from lazypath.core.report.path import step_wording, verdict_wording
from lazypath.core.trace import Step, Trace

_ALARMS = ("empty_subset", "branch_abandoned")


@dataclass(frozen=True)
class Note:
    """A remark that stands out. `tried` lists the nodes of a branch that was given up."""

    title: str
    text: str
    alarm: bool = False
    tried: tuple[str, ...] = ()


@dataclass(frozen=True)
class Story:
    title: str
    sentence: str
    notes: tuple[Note, ...]
    effect: str  # what the test changed, or at the last step the estimate


def story(trace: Trace, i: int) -> Story:
    return Story(
        step_wording.step_title(trace, i),
        step_wording.step_sentence(trace, i),
        tuple(_notes(trace.steps[i])),
        step_wording.shift_sentence(trace, i) or verdict_wording.verdict(trace).estimate,
    )


def _notes(step: Step) -> Iterator[Note]:
    events = list(step.events)
    if len(missing := [each for each in events if each.kind == "missing_value"]) > 1:
        yield Note("Missing values", step_wording.missing_values_sentence(missing))
        events = [each for each in events if each.kind != "missing_value"]
    for each in events:
        title = step_wording.abandoned_title(each) if each.steps else step_wording.event_title(each)
        yield Note(
            title, step_wording.event_sentence(each), each.kind in _ALARMS, step_wording.tried_nodes(each)
        )
