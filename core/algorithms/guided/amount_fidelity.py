"""A rule for the amount that a user's model predicts. The model is the guide, so there is no forest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Fidelity, Trace

from .amount_search import AmountSample
from .amounts import AmountWalk
from .fidelity import LEAST_CHECKED, RuleFinder

# A rule is faithful if it cuts the mean difference from the explained prediction to this fraction.
_FAITHFUL = 0.5
# A model is its own exact guide. But a rule needs rows to be checked on, so it is smoothed as for a noisy one.
_NOISE = 0.5


@dataclass(frozen=True, eq=False)
class AmountRuleFinder(RuleFinder):
    """The data's amounts are the model's predictions. `recorded` has the table's own, with NaN for none."""

    def amounts(self, instances: Rows, predicted: Floats, with_paths: bool) -> Outcomes:
        return replace(self._amount_walk.amounts(instances, predicted, with_paths), amounts=predicted)

    def explain_amount(self, instance: Rows, predicted: float, force: Mapping[int, int]) -> Trace:
        trace, rows = self._amount_walk.explain_amount(instance, np.array([predicted]), force)
        return replace(trace, label=predicted, fidelity=self._fidelity(rows, predicted))

    def _fidelity(self, rows: Ints, predicted: float) -> Fidelity:
        differences = np.abs(self._predictions - predicted)
        base = float(differences[self.root.rows].mean())
        checks, allowed = differences[rows[np.isin(rows, self.choosing, invert=True)]], _FAITHFUL * base
        # The rows that chose a rule flatter it, so they can only speak against it.
        enough = len(checks) >= LEAST_CHECKED
        close = bool((checks if enough else differences[rows]).mean() <= allowed)
        fidelity = Fidelity(
            checked=len(checks),
            agreed=int((checks <= allowed).sum()),
            faithful=close if enough or not close else None,
            difference=float(checks.mean()) if len(checks) else None,
            base_difference=base,
        )
        if self.recorded is None:
            return fidelity
        errors = np.abs(self._predictions[rows] - self.recorded[rows])
        errors = errors[~np.isnan(errors)]
        return replace(fidelity, recorded=len(errors), error=float(errors.mean()) if len(errors) else None)

    @property
    def _predictions(self) -> Floats:
        amounts = self.root.binned.data.amounts
        assert amounts is not None
        return amounts

    @cached_property
    def _amount_walk(self) -> AmountWalk:
        data, predictions = self.root.binned.data, self._predictions[self.choosing]
        sample = AmountSample.of(
            self.tests, self.choosing, predictions, predictions, self.min_support, _NOISE
        )
        depth = self.max_depth if np.ptp(predictions) else 0
        return AmountWalk(self.root, sample, CostModel(Costs(), data.count_names, data.names), depth)
