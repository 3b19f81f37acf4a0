"""A small table and one row as an exercise: what to count and score at each step, and the answers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.criteria import Criterion, as_criterion
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.trace import Candidate, Step, Trace
from lazypath.core.workspace import Instance

MOST_ROWS, MOST_ATTRIBUTES, MOST_CLASSES = 50, 8, 5
_KEPT_OPTIONS = ("numeric", "bins")


@dataclass(frozen=True)
class Exercise:
    """One attribute at one step: the branches to count, and the walk's own answer."""

    attribute: str
    branches: tuple[str, ...]
    answer: Candidate | None


@dataclass(frozen=True, eq=False)
class Worksheet:
    """`training` is indexed by row number, from 1. `steps` has the exercises of each step that scores tests.

    `padded` has at least two steps, so that the number of grids does not give a short path away.
    """

    trace: Trace
    training: pd.DataFrame
    steps: tuple[tuple[Exercise, ...], ...]
    padded: tuple[tuple[Exercise, ...], ...]
    criterion: Criterion


def by_hand(setup: Setup, criterion: str | None = None) -> Setup:
    """The plain walk, with the criterion, bins and costs of `setup` but none of its other options."""
    settings, plain = setup.settings, Setup().settings
    own = settings.get("criterion", plain["criterion"])
    if criterion not in (None, own):
        return replace(Setup.named(str(criterion)), costs=setup.costs)
    kept = {name: settings[name] for name in _KEPT_OPTIONS if settings.get(name, plain[name]) != plain[name]}
    return Setup(options={"criterion": own, **kept}, costs=setup.costs)


def check_size(table: Table) -> None:
    sizes = (
        (len(table.frame), MOST_ROWS, "rows"),
        (table.X.shape[1], MOST_ATTRIBUTES, "attributes"),
        (table.y.nunique(), MOST_CLASSES, "classes"),
    )
    for size, most, what in sizes:
        if size > most:
            raise InputError(
                f"This table has {size:,} {what}, too many to work by hand. A worksheet takes up to "
                f"{MOST_ROWS} rows, {MOST_ATTRIBUTES} attributes and {MOST_CLASSES} classes."
            )


def worksheet(
    table: Table, instance: Instance, setup: Setup, second: pd.DataFrame | None = None
) -> Worksheet:
    check_size(table)
    setup = by_hand(setup)
    trace = instance.explain(setup.fit(table), table, second)
    root = trace.steps[0]
    if not root.ranked:
        raise InputError(
            "No test can be scored for this row, so there is nothing to work out. Choose another row."
        )
    training = table.frame.iloc[list(root.rows)].set_axis([row + 1 for row in root.rows])
    steps = padded = tuple(_exercises(table, trace, step) for step in trace.steps if step.ranked)
    could_go_on = len(steps[0]) > 1 or any(each.curve for each in root.candidates)
    if len(steps) == 1 and could_go_on:
        padded = (*steps, _exercises(table, trace, replace(trace.steps[-1], candidates=())))
    return Worksheet(trace, training, steps, padded, as_criterion(setup.settings["criterion"]))


def _exercises(table: Table, trace: Trace, step: Step) -> tuple[Exercise, ...]:
    """Every step lists the root's attributes and values, since those that are left would tell the path."""
    root, exercises = trace.steps[0], []
    for first in root.candidates:
        if first.score is None:
            continue
        answer, shown = step.candidate(first.attribute), first
        if first.curve is not None and answer is not None and answer.score is not None:
            shown = answer
        elif first.curve is not None:
            cuts = (_decoy(table, first.attribute, rows) for rows in (step.rows, root.rows))
            shown = next(filter(None, cuts), first)
        exercises.append(Exercise(first.attribute, tuple(each.label for each in shown.branches), answer))
    return tuple(exercises)


def _decoy(table: Table, attribute: str, rows: tuple[int, ...]) -> Candidate | None:
    """A cut of these rows that looks like a best one, for a step at which the walk scored none.

    It is the best cut for made-up classes, so it is placed and written as the real ones are.
    """
    values = table.X[[attribute]].iloc[list(rows)]
    if values[attribute].nunique() < 2:
        return None
    setup = Setup(options={"criterion": "info-gain", "numeric": "threshold"})
    model = setup.estimator(table).fit(values, np.arange(len(rows)) % 2)
    found = model.explain(values.dropna().iloc[[0]]).steps[0].candidate(attribute)
    return found if found and found.branches else None
