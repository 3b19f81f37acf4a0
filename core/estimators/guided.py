"""The guided walk as a scikit-learn classifier."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from lazypath.core.algorithms.counterfactuals import Estimates, Guide, second_opinion
from lazypath.core.algorithms.guided import GuidedModel, fit_guided
from lazypath.core.algorithms.lazy import Model
from lazypath.core.base.options import Constraint, whole
from lazypath.core.base.risk import Interest
from lazypath.core.costs import Costs
from lazypath.core.data.arrays import Flags
from lazypath.core.data.dataset import Dataset, Rows

from .base import PathClassifier

# One is fitted when a model is first asked for changes, and is kept for as long as that model is.
_second_opinions: WeakKeyDictionary[GuidedModel, Callable[[Rows], Estimates]] = WeakKeyDictionary()


class GuidedClassifier(PathClassifier):
    """A short rule that is true of the table, found for one row at a time.

    A forest, the guide, estimates the class probabilities of every row. The walk then looks for a large group
    of rows that the guide rates as it rates the explained row, and that a few tests with round cuts describe.
    The label and the counts come from exactly the rows that meet this rule. If the guide predicts no better
    than chance, no test is made. Get this classifier with ``make_method("guided")``.

    Parameters
    ----------
    max_depth : int or None, default=3
        The most tests in a rule. None sets no limit.
    min_support : int, default=5
        The fewest training rows that a rule may rest on.
    costs : Costs, optional
        With a cost matrix, the label is the cheapest one for the rule's rows. Prices of tests appear on the
        receipt, but do not change the rule.
    random_state : int, RandomState or None, default=0
        The seed of the forest. None is the same as 0.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.
    n_features_in_ : int
        The number of attributes.
    feature_names_in_ : ndarray of str
        The names of the attributes, if they had any.

    References
    ----------
    The method is our own, and docs/methods.md describes it. The guide is from Geurts, Ernst and Wehenkel,
    "Extremely Randomized Trees" (2006).

    Examples
    --------
    >>> from lazypath import make_method
    >>> X = [{"age": age, "city": "AB"[age % 2]} for age in range(20, 80)]
    >>> y = ["yes" if row["age"] > 60 else "no" for row in X]
    >>> trace = make_method("guided").fit(X, y).explain({"age": 72, "city": "A"})
    >>> trace.label, trace.rule, trace.steps[-1].counts
    ('yes', 'age > 60', {'no': 0, 'yes': 19})
    """

    _title = "Guided walk"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        "max_depth": whole(0, None),
        "min_support": whole(0, None),
    }

    def __init__(
        self,
        *,
        max_depth: int | None = 3,
        min_support: int | None = 5,
        costs: Costs | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_support = min_support
        self.costs = costs
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        return fit_guided(data, self._cost_model(data), self.min_support or 1, self.max_depth, self._seed)

    def _reuse(self, kept: Flags) -> Model | None:
        assert isinstance(self._model, GuidedModel)
        return self._model.without(kept)

    def _guide(self) -> Guide:
        return guide_of(self._model, self._interest_in_use(), self._seed)


def guide_of(model: Model, interest: Interest, seed: int) -> Guide:
    assert isinstance(model, GuidedModel)
    if model not in _second_opinions:
        _second_opinions[model] = second_opinion(model.root.binned, model.root.rows, seed)
    return Guide(partial(_estimates, model, interest), _second_opinions[model])


def _estimates(model: GuidedModel, interest: Interest, instances: Rows) -> Estimates:
    """What the guide itself says about rows, with no walk."""
    binned = model.root.binned
    estimates = model.forest.estimates(binned.code(instances))
    if binned.data.amounts is not None:
        return Estimates(np.full(len(instances), -1), estimates[:, :0], estimates[:, 0])
    cheapest = model.cost_model.labels(estimates.T, estimates.T)
    return Estimates(interest.labels(binned.data.class_names, estimates, cheapest), estimates)
