"""One row's predictions along the range of one attribute."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.progress import Progress

from .features import spread
from .trials import BATCH

_NUMBERS = 200


@dataclass(frozen=True, eq=False)
class Sweep:
    """The predictions for one row while one attribute varies.

    Attributes
    ----------
    attribute : str
        The attribute that varies.
    own : object
        The row's own value of it.
    values : sequence
        The values that were tried, in order.
    labels : sequence of str
        The label at each value.
    classes : sequence of str
        The names of the classes.
    probabilities : ndarray of shape (n_values, n_classes)
        The probabilities at each value.
    clock : str
        "time" if the values are times of day, "duration" if they are durations, and otherwise "".
    amounts : ndarray or None
        For an amount, the estimate at each value. There are then no labels.
    intervals : ndarray of shape (n_values, 2) or None
        The 80% range of each estimate, unless the estimates come from a user's model.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> model.sweep({"age": 70}, "age")
    Sweep('age', values=4, labels=['no', 'yes'])
    """

    attribute: str
    own: Any
    values: Sequence[Any]
    labels: Sequence[str]
    classes: Sequence[str]
    probabilities: Floats
    clock: str = ""
    amounts: Floats | None = None
    intervals: Floats | None = None

    def __repr__(self) -> str:
        labels = list(dict.fromkeys(self.labels))
        return f"Sweep({self.attribute!r}, values={len(self.values)}, labels={labels})"

    @property
    def stretches(self) -> list[tuple[str, Any, Any]]:
        """The label, first value and last value of each run of values with one label."""
        runs = (
            (label, [*run])
            for label, run in groupby(zip(self.labels, self.values, strict=False), lambda x: x[0])
        )
        return [(label, run[0][1], run[-1][1]) for label, run in runs]

    @property
    def reversals(self) -> list[tuple[str, Any, Any]]:
        """The stretches in which a label comes back."""
        stretches = self.stretches
        return [
            each for index, each in enumerate(stretches) if each[0] in (seen[0] for seen in stretches[:index])
        ]


def sweep_along(
    answer: Callable[[Rows], Outcomes], data: Dataset, instance: Rows, attribute: int, progress: Progress
) -> Sweep:
    own, known = instance.cells[attribute, 0], instance.attributes[attribute]
    cells = np.unique(data.cells[attribute])
    cells = cells[~np.isnan(cells)]
    cells = np.union1d(cells if known.nominal else spread(cells, _NUMBERS), [] if np.isnan(own) else [own])
    parts = []
    for start in range(0, len(cells), BATCH):
        progress(start, len(cells))
        batch = instance.cells.repeat(len(cells[start : start + BATCH]), axis=1)
        batch[attribute] = cells[start : start + BATCH]
        parts.append(answer(Rows(instance.attributes, batch)))
    answers = Outcomes.joined(parts or [answer(instance)]).pick(np.arange(len(cells)))
    names = data.class_names
    return Sweep(
        known.name,
        known.value(own),
        [known.value(cell) for cell in cells],
        [names[each] for each in answers.given if names],
        names,
        answers.probabilities,
        known.clock,
        answers.amounts,
        answers.intervals,
    )
