"""A rule for a number that a user's model gives: an amount, or a score where the label says little.

The model is the guide, so there is no forest.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Fidelity, Trace

from .amount_search import AmountSample
from .amounts import AmountWalk
from .fidelity import LEAST_CHECKED, Rule, RuleFinder, rates
from .synthetic import SyntheticRows

# A rule is faithful if it cuts the mean difference from the explained prediction to this fraction.
_FAITHFUL = 0.5
# A model is its own exact guide. But a rule needs rows to be checked on, so it is smoothed as for a noisy one.
_NOISE = 0.5
_SCORE_LEGEND = replace(
    AmountWalk.legend,
    about="Rewards a test that keeps the rows which the model rates as it rates this row, and that keeps many of them.",
    glossary="A row's distance h says how differently the model rates it and this row. Before and After: the mean "
    "distance at the node and on this row's branch, pulled towards the mean of the whole table, h₀, as if there "
    "were m more rows. Score: the fall from Before to After, as a fraction of h₀.",
)


@dataclass(frozen=True, eq=False)
class NumberRuleFinder(RuleFinder):
    """`numbers` are the model's, one for each row of the data. Synthetic rows get such numbers as their labels."""

    numbers: Floats
    unused: tuple[int, ...] = ()

    @classmethod
    def beside(
        cls,
        finder: RuleFinder,
        numbers: Floats,
        ask: Callable[[Rows], Any] | None,
        seed: int,
        unused: tuple[int, ...],
    ) -> Self:
        """On the rows of another finder. `ask` gives the numbers of any rows, if the model can be called."""
        shared = {each.name: getattr(finder, each.name) for each in fields(RuleFinder)}
        shared["synthetic"] = SyntheticRows(finder.tests, finder.choosing, ask, seed) if ask else None
        return cls(**shared, numbers=numbers, unused=unused)

    def amounts(self, instances: Rows, predicted: Floats, with_paths: bool) -> Outcomes:
        return replace(self._amount_walk.amounts(instances, predicted, with_paths), amounts=predicted)

    def explain_amount(self, instance: Rows, predicted: float, force: Mapping[int, int]) -> Trace:
        trace, rows = self._amount_walk.explain_amount(instance, np.array([predicted]), force)
        fidelity = self.fidelity(self.rule(trace.path), rows, predicted)
        if self.recorded is not None:
            errors = np.abs(self.numbers[rows] - self.recorded[rows])
            errors = errors[~np.isnan(errors)]
            error = float(errors.mean()) if len(errors) else None
            fidelity = replace(fidelity, recorded=len(errors), error=error)
        return replace(trace, label=predicted, fidelity=fidelity)

    def scored(self, instances: Rows, labels: Ints, scores: Floats, with_paths: bool) -> Outcomes:
        """As `outcomes`, with rules that describe the scores."""
        walk = self._amount_walk
        found, _ = walk.outcomes(instances, walk.sample.weights(scores), lambda _: np.empty(0), with_paths)
        return replace(found, given=labels, probabilities=rates(found.counts.T).T)

    def explain_score(self, instance: Rows, label: int, score: float, force: Mapping[int, int]) -> Trace:
        walk, weights = self._amount_walk, self._amount_walk.sample.weights(np.array([score]))
        trace, rows = walk.explain(instance, weights, force, lambda counts, _: rates(counts))
        fidelity = replace(self.fidelity(self.rule(trace.path), rows, score), of_score=True)
        agreed = int((self.root.binned.data.y[rows[~self._chose[rows]]] == label).sum())
        return self._labelled(
            replace(trace, legend=_SCORE_LEGEND), rows, label, replace(fidelity, agreed=agreed)
        )

    def fidelity(self, rule: Rule, rows: Ints, label: Any) -> Fidelity:
        """The `label` is the instance's number."""
        differences, base = np.abs(self.numbers[rows] - label), self._mean_difference(label)
        checks, allowed = differences[~self._chose[rows]], _FAITHFUL * base
        found = Fidelity(
            checked=len(checks),
            agreed=int((checks <= allowed).sum()),
            faithful=None,
            called=bool(self.synthetic),
            difference=float(checks.mean()) if len(checks) else None,
            base_difference=base,
        )
        if len(checks) >= LEAST_CHECKED:
            return replace(found, faithful=bool(checks.mean() <= allowed))
        if differences.mean() > allowed:
            return replace(found, faithful=False)
        if (numbers := self._synthetic_answers(rule)) is None:
            return found
        checks = np.abs(numbers - label)
        faithful, agreed = bool(checks.mean() <= allowed), int((checks <= allowed).sum())
        return replace(found, faithful=faithful, synthetic=len(checks), synthetic_agreed=agreed)

    def _mean_difference(self, number: float) -> float:
        """Between this number and those of all the rows."""
        rising, sums = self._rising
        lower, number = int(rising.searchsorted(number)), number - rising[0]
        return max(float(number * (2 * lower - len(rising)) + sums[-1] - 2 * sums[lower]) / len(rising), 0.0)

    @cached_property
    def _rising(self) -> tuple[Floats, Floats]:
        """The numbers in order, and the running sums of how far they exceed the first."""
        rising = np.sort(self.numbers[self.root.rows])
        return rising, np.r_[0, (rising - rising[0]).cumsum()]

    @cached_property
    def _amount_walk(self) -> AmountWalk:
        data, numbers = self.root.binned.data, self.numbers[self.choosing]
        sample = AmountSample.of(self.tests, self.choosing, numbers, numbers, self.min_support, _NOISE)
        sample = replace(sample, unused=self.unused)
        depth = self.max_depth if np.ptp(numbers) else 0
        return AmountWalk(self.root, sample, CostModel(Costs(), data.count_names, data.names), depth)
