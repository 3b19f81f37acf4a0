"""What happened on a path and why, in a sentence each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lazypath.core.costs import CostModel
from lazypath.core.criteria import Criterion
from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import WORDS, Candidate, Condition, Event, Step


def missing_values(instance: Rows) -> Iterator[Event]:
    for attribute in np.flatnonzero(np.isnan(instance.cells[:, 0])):
        name = instance.names[attribute]
        text = (
            f"This row has no value for {name}, so {name} is set aside and every choice is made without it."
        )
        yield Event("missing_value", name, text)


def tie(
    candidates: Sequence[Candidate], winner: Candidate, criterion: Criterion, tolerance: float
) -> list[Event]:
    """An event if one of `candidates` is level with the winner."""
    best = winner.score or 0
    tied = [each for each in candidates if each.score is not None and abs(each.score - best) <= tolerance]
    rivals = [each for each in tied if each is not winner]
    if not rivals:
        return []
    names = ", ".join(each.attribute for each in rivals[:4])
    if len(rivals) > 4:
        names += f" and {len(rivals) - 4} more"
    text = (
        f"{winner.attribute} ties with {names} for the best {criterion.symbol} ({best:.4f}); "
        f"{criterion.tie_rule(winner, rivals[0])}."
    )
    return [Event("tie", winner.attribute, text)]


def empty_subset(condition: Condition, retry: bool) -> Event:
    then = (
        f"drops {condition.attribute} and takes the next best test" if retry else "lets the rows here decide"
    )
    text = (
        f"The test on {condition.attribute} is a dead end: there is no training row here where "
        f"{condition.phrase(WORDS)}. The path goes back and {then}."
    )
    return Event("empty_subset", condition.attribute, text, condition)


def cost_override(cost_model: CostModel, counts: Floats, label: int) -> list[Event]:
    """An event if the label is not the majority because it is cheaper."""
    majority, costs = int(counts.argmax()), cost_model.class_costs(counts) / counts.sum()
    if not cost_model.uneven or counts[label] == counts[majority] or costs[label] > costs[majority]:
        return []
    most, cheapest = cost_model.classes[majority], cost_model.classes[label]
    text = (
        f"Most rows here are '{most}', but answering '{most}' would cost {costs[majority]:,.2f} a row in "
        f"mistakes, against {costs[label]:,.2f} for '{cheapest}'. The cheaper label is given."
    )
    return [Event("cost_override", None, text)]


def without_override(step: Step) -> Step:
    """For a last step whose label is chosen again."""
    return replace(step, events=tuple(each for each in step.events if each.kind != "cost_override"))
