"""A trace's row with other values or other tests, on the training rows that the trace had.

`model` is fitted on the whole table throughout. The rows that the trace left out stay out.
"""

from collections.abc import Mapping
from typing import Any

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals, Sweep
from lazypath.core.base import PathModel
from lazypath.core.data.dataset import learn_rows
from lazypath.core.data.dependencies.one_hot import one_hot_groups
from lazypath.core.data.reading import Table
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace

NO_LIMITS = ChangeLimits()


def walk_again(
    model: PathModel, trace: Trace, changes: Mapping[str, Any], force: Mapping[int, str] | None = None
) -> Trace:
    """A value of None is a missing value."""
    # Not a plain dict, because the instance of a user's model remembers how the model got its row.
    changed = trace.instance | dict(changes)  # type: ignore[operator]
    return model.without(trace.left_out).explain(changed, force=force)


def label_changes(
    model: PathModel,
    trace: Trace,
    limits: ChangeLimits = NO_LIMITS,
    progress: Progress = unwatched,
    min_rows: int = 1,
) -> Counterfactuals:
    return model.without(trace.left_out).counterfactuals(
        trace.instance, **vars(limits), min_rows=min_rows, progress=progress
    )


def one_hot_columns(table: Table) -> list[list[str]]:
    """The names in each group of columns that hold one category together."""
    flags = table.X.loc[:, (table.X.nunique() <= 2).to_numpy()]
    if flags.shape[1] < 2:
        return []
    rows, _ = learn_rows(flags)
    return [[rows.names[place] for place in group.columns] for group in one_hot_groups(rows)]


def label_along(model: PathModel, trace: Trace, attribute: str, progress: Progress = unwatched) -> Sweep:
    return model.without(trace.left_out).sweep(trace.instance, attribute, progress=progress)


def other_tests(trace: Trace, step: int) -> list[str]:
    """The attributes that could be forced at a step in place of its test, best first."""
    here = trace.steps[step]
    return [each.attribute for each in here.ranked if each.status == "scored" and each is not here.winner]
