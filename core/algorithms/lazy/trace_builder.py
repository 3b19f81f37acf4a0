"""A trace in the making. Every method writes its steps here, so that all traces mean the same."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lazypath.core.algorithms.splitting import SplitRecorder
from lazypath.core.costs import CostModel
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.attributes import stored_columns
from lazypath.core.data.binned import BinnedData
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Candidate, Condition, Event, Frozen, Step, Trace
from lazypath.core.trace.steps import MOST_ROWS

from . import events
from .smoothing import Shrinkage, Smoothing


class TraceBuilder:
    def __init__(
        self, binned: BinnedData, instance: Rows, cost_model: CostModel, smoothing: Smoothing, *, joins: bool
    ) -> None:
        """With `joins`, training rows with a missing value follow the instance, and its own are not tested."""
        self.recorder = SplitRecorder(binned, instance)
        self._cost_model, self._smoothing, self._joins = cost_model, smoothing, joins
        self._counts = self._probabilities = np.empty(0)
        self._tested: set[int] = set()
        self.steps: list[Step] = []
        self.bought: list[tuple[int, int, bool]] = []

    def fork(self) -> "TraceBuilder":
        """A copy that goes on by itself."""
        other = object.__new__(TraceBuilder)
        vars(other).update(vars(self), steps=[*self.steps], bought=[*self.bought], _tested={*self._tested})
        return other

    def buy(self, attribute: int, *, backtracked: bool = False) -> None:
        """A test at the step that is added next."""
        self.bought.append((attribute, len(self.steps), backtracked))

    def add(
        self,
        counts: Floats,
        rows: Ints,
        candidates: tuple[Candidate, ...] = (),
        chosen: Condition | None = None,
        remarks: Iterable[Event] = (),
        *,
        forced: bool = False,
        probabilities: Floats | None = None,
    ) -> None:
        """Add a step. Its `probabilities[class, 1]` come from the smoothing, unless they are given."""
        recorder, column = self.recorder, counts[:, None]
        data = recorder.binned.data
        if probabilities is not None:
            self._probabilities = probabilities
        elif self.steps:
            self._probabilities = self._smoothing.after(self._probabilities, self._counts, column)
        else:
            self._probabilities = self._smoothing.start(column)
        if self._joins and not self.steps:
            remarks = (*events.missing_values(recorder.instance), *remarks)
        self._counts = column
        is_missing = [np.isnan(data.cells[attribute].take(rows)) for attribute in self._tested]
        self.steps.append(
            Step(
                counts=recorder.named(counts),
                candidates=candidates,
                chosen=chosen,
                events=tuple(remarks),
                probabilities=Frozen(zip(data.count_names, self._probabilities[:, 0].tolist(), strict=True)),
                expected_costs=self._cost_model.expected_costs(self._deciding[:, 0]),
                rows=tuple(data.positions[rows[:MOST_ROWS]].tolist()),
                joined=int(np.any(is_missing, axis=0).sum()) if is_missing else 0,
                forced=forced,
            )
        )
        if (
            chosen
            and self._joins
            and recorder.binned.has_missing[attribute := data.names.index(chosen.attribute)]
        ):
            self._tested.add(attribute)

    @property
    def _deciding(self) -> Floats:
        return self._smoothing.deciding(self._counts, self._probabilities)

    def trace(self, stop: str, criterion: str, *, reads_all: bool = False, **more: Any) -> Trace:
        """`reads_all` says that choosing the tests took all the instance's values.

        With no classes there is no label, and the caller supplies the answer.
        """
        data, instance, counts = self.recorder.binned.data, self.recorder.instance, self._counts[:, 0]
        label = int(self._cost_model.labels(self._deciding, self._probabilities)[0])
        last = self.steps[-1]
        last = replace(last, events=(*last.events, *events.cost_override(self._cost_model, counts, label)))
        read = ~np.isnan(self.recorder.cells) if reads_all else None
        tested = {step.chosen.attribute for step in self.steps if step.chosen}
        return Trace(
            label=data.classes.tolist()[label] if data.class_names else None,
            probabilities=last.probabilities,
            stop=stop,
            steps=(*self.steps[:-1], last),
            criterion=criterion,
            settings=Frozen(
                {"shrinkage": self._smoothing.strength} if isinstance(self._smoothing, Shrinkage) else {}
            ),
            target=data.target,
            instance=Frozen(instance.values(0)),
            receipt=self._cost_model.receipt(self.bought, self._deciding[:, 0], read),
            cautions=tuple(_cautions(self.recorder)),
            stored_columns=Frozen(stored_columns(data.attributes, tested)),
            **more,
        )


def _cautions(recorder: SplitRecorder) -> Iterator[str]:
    """The instance's values that training never came near."""
    pairs = zip(recorder.binned.encoders, recorder.instance.attributes, recorder.cells.tolist(), strict=True)
    for index, (encoder, attribute, cell) in enumerate(pairs):
        if np.isnan(cell):
            continue
        if attribute.nominal:
            if not recorder.binned.seen(index, cell):
                yield f"No training row has the value '{attribute.value(cell)}' for {attribute.name}."
            continue
        low, high = encoder.lowest.min(), encoder.highest.max()
        if low <= high and not low <= cell <= high:
            ends = f"{attribute.value(low)} to {attribute.value(high)}"
            yield f"{attribute.name} is {attribute.value(cell)}, which is outside the training range of {ends}."
