"""A user's model, or its stored predictions, joined to the search for a rule."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.guided.amount_fidelity import NumberRuleFinder
from lazypath.core.algorithms.guided.fidelity import RuleFinder
from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.data.decoding import RealRows
from lazypath.core.errors import InputError, Option, TableWarning
from lazypath.core.trace import Condition, Frozen, Trace

from .model_output import ModelPredictions
from .scores import ModelScores
from .sources import CalledModel, NoSyntheticRows, StoredPredictions


class UnknownLabel(InputError):
    """A function gave a label that it gave to no row of the table."""

    label: Any


class RealValues(Frozen[str, Any]):
    """A trace's instance. It remembers the `real` row, so that a change to it leaves the rest as the model got it."""

    real: RealRows | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any], real: RealRows | None) -> "RealValues":
        made = cls(values)
        made.real = real
        return made

    def __or__(self, changes: Any) -> "RealValues":  # type: ignore[override]
        return self.of({**self, **changes}, self.real)


def real_support(rows: int) -> int:
    """The fewest rows that may choose a rule, where no synthetic rows help."""
    return int(np.clip(rows // 20, 2, 10))


@dataclass(frozen=True, eq=False)
class ExplainedModel:
    """With `positions`, the instances are those rows of the table. With `real_only`, none is made up."""

    source: CalledModel | StoredPredictions
    finder: RuleFinder
    scores: ModelScores
    positions: Ints | None = None
    real_only: bool = False

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        given = self.predictions(instances)
        try:
            return self._outcomes(instances, given, with_paths)
        except NoSyntheticRows as fault:
            warnings.warn(str(fault), TableWarning, stacklevel=2)
            return self._on_real_rows._outcomes(instances, given, with_paths)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        given = self.predictions(instance)
        try:
            return self._explain(instance, given, force)
        except NoSyntheticRows as fault:
            trace = self._on_real_rows._explain(instance, given, force)
            return replace(trace, cautions=(*trace.cautions, str(fault)))

    def answers(self, instances: Rows) -> Outcomes:
        """The model's own answers, with no walk."""
        given, size = self.predictions(instances), len(instances)
        certain = np.eye(len(self.scores.data.count_names))[given.codes]
        probabilities = certain if given.probabilities is None else given.probabilities
        zeros, tested = np.zeros(size), np.zeros((size, len(instances.attributes)), dtype=bool)
        found = Outcomes(
            given.codes, probabilities, 0 * certain, zeros, zeros > 0, tested, zeros, np.ones(size, np.intp)
        )
        return found.with_amounts(given.labels) if self.source.format.kind == "amounts" else found

    def _outcomes(self, instances: Rows, given: ModelPredictions, with_paths: bool) -> Outcomes:
        by_score = self.scores.described(given)
        kinds = [np.flatnonzero(each) for each in (~by_score, by_score) if each.any()]
        parts = [self._rules(instances.pick(rows), given.pick(rows), with_paths) for rows in kinds]
        joined, order = Outcomes.joined(parts), np.concatenate(kinds).argsort()
        found = replace(joined.pick(order), scores=self.scores.of(given), effects=None)
        if given.probabilities is not None:
            found = replace(found, probabilities=given.probabilities)
        if not with_paths:
            return found
        paths = [joined.paths[each] for each in order]
        return replace(found, paths=paths, reasons=self._reasons(instances, given, paths))

    def _rules(self, instances: Rows, given: ModelPredictions, with_paths: bool) -> Outcomes:
        """For rows whose rules are all of one kind."""
        finder: RuleFinder = self.finder
        if self.source.format.kind == "amounts":
            finder, answers = self._number_finder, given.labels
            found = self._number_finder.amounts(instances, answers, with_paths)
        elif self.scores.described(given)[0]:
            finder, answers = self._number_finder, self.scores.levels(self.scores.of(given))
            found = self._number_finder.scored(instances, given.codes, answers, with_paths)
        else:
            answers, found = given.codes, finder.outcomes(instances, given.codes, with_paths)
        return replace(found, faithful=finder.faithful(found.paths, answers)) if with_paths else found

    def _explain(self, instance: Rows, given: ModelPredictions, force: Mapping[int, int]) -> Trace:
        format, scores, label = self.source.format, self.scores, int(given.codes[0])
        if format.kind == "amounts":
            trace = self._number_finder.explain_amount(instance, float(given.labels[0]), force)
        elif scores.described(given)[0]:
            level = float(scores.levels(scores.of(given))[0])
            trace = self._number_finder.explain_score(instance, label, level, force)
        else:
            trace = self.finder.explain(instance, label, force)
        assert trace.fidelity
        fidelity = replace(
            trace.fidelity, called=isinstance(self.source, CalledModel), real_only=self.real_only
        )
        if given.probabilities is not None:
            probabilities = Frozen(zip(trace.classes, given.probabilities[0].tolist(), strict=True))
            fidelity = replace(fidelity, probability=probabilities[trace.label_name])
            trace = replace(trace, probabilities=probabilities)
        if given.scores is not None:
            score, positive = float(given.scores[0]), str(format.pos_label)
            fidelity = replace(fidelity, score=score, threshold=format.threshold, positive=positive)
        (reasons,) = self._reasons(instance, given, [trace.path])
        risk = scores.risk(given, from_model=self._asked is not None)
        return replace(self._with_mean_scores(trace, given), fidelity=fidelity, risk=risk, reasons=reasons)

    def _with_mean_scores(self, trace: Trace, given: ModelPredictions) -> Trace:
        scores = self.scores.in_table(self.scores.classes(given)[0])
        if scores is None or trace.amount is not None:
            return trace
        pairs = zip(trace.steps, self.finder.nodes(self.finder.rule(trace.path)), strict=True)
        return replace(
            trace, steps=tuple(replace(step, mean_score=float(scores[rows].mean())) for step, rows in pairs)
        )

    def _reasons(
        self, instances: Rows, given: ModelPredictions, paths: Sequence[Sequence[Condition]]
    ) -> np.ndarray:
        if self._asked is None:
            return self.scores.path_reasons(self.finder, paths, instances, given)
        return self.scores.model_reasons(instances, given)

    @property
    def _asked(self) -> CalledModel | None:
        """The model, if it can be asked about rows that are made up."""
        return self.source if isinstance(self.source, CalledModel) and not self.real_only else None

    @cached_property
    def _number_finder(self) -> NumberRuleFinder:
        ask = partial(self.scores.ask, self._asked, None) if self._asked else None
        unused = self.scores.unused if self._asked else ()
        return NumberRuleFinder.beside(self.finder, self.scores.table_levels, ask, self.scores.seed, unused)

    @cached_property
    def _on_real_rows(self) -> "ExplainedModel":
        support = max(self.finder.min_support, real_support(len(self.finder.root.rows)))
        return replace(self, finder=replace(self.finder, synthetic=None, min_support=support), real_only=True)

    def predictions(self, instances: Rows) -> ModelPredictions:
        """Each has a known class."""
        source = self.source
        given = source.predictions(instances) if self.positions is None else source.of_rows(self.positions)
        if not (given.codes < 0).any():
            return given
        label = given.labels[given.codes < 0].tolist()[0]
        if pd.isna(label):
            which = "a row" if self.positions is None else f"row {self.positions[given.codes < 0][0] + 1:,}"
            raise InputError(
                f"The model's prediction for {which} is missing, so there is nothing to explain."
            )
        fault = UnknownLabel(
            f"The model gave the label '{label}', which it gives to no row of the table. List all its labels with ",
            Option("classes"),
            ".",
        )
        fault.label = label
        raise fault
