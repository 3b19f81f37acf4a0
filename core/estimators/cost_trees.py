"""The methods that weigh mistakes against the price of tests, with our guards against overfitting."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from lazypath.core.algorithms.ensembles import grow_ensemble
from lazypath.core.algorithms.lazy import Model
from lazypath.core.algorithms.splitting import Nodes, Scoring
from lazypath.core.algorithms.trees import CostPruning, EarlyStop, Growth, TreeModel, TreeRoot
from lazypath.core.algorithms.trees.selection import BenefitByGain
from lazypath.core.base.options import BINNING, FLAG, Constraint, number, whole
from lazypath.core.costs import Costs
from lazypath.core.criteria import CRITERIA
from lazypath.core.criteria.multi_cost import MultiCost
from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import Dataset
from lazypath.core.data.groups import assign_groups

from .base import PathClassifier
from .trees import WholeTreeClassifier

_INNER_FOLDS = 3


class CostTreeClassifier(WholeTreeClassifier):
    """A whole tree that makes a test only where it saves more than it costs, which is the method "cost-tree".

    Parameters
    ----------
    guards : bool, default=True
        Whether to use our guards against overfitting, such as pruning by cost. False gives the source's rule alone.
    min_rows : int, optional
        A test needs two branches with at least this many rows. By default the guards choose the number.
    numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Qi Zhixin, Wang Hongzhi, Zhou Xiong, Li Jianzhong and Gao Hong, "Building Cost-Sensitive Decision Trees on
    Dirty Data" (in Chinese).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("cost-tree").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Cost tree"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "guards": FLAG,
        "min_rows": whole(0, None),
    }

    def __init__(
        self,
        *,
        costs: Costs | None = None,
        guards: bool = True,
        min_rows: int | None = None,
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.costs = costs
        self.guards = guards
        self.min_rows = min_rows
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        scoring = Scoring(CRITERIA["benefit"], self._cost_model(data), "category")
        growth = Growth(scoring, fallback=BenefitByGain() if self.guards else None)
        return _tree(Nodes.one(self._binned(data)), growth, self.guards, self.min_rows, self._seed)


class _MultiCostOptions(PathClassifier):
    beta: float
    min_share: float
    alpha: float | None
    gamma: float | None
    _constraints: ClassVar[dict[str, Constraint]] = {
        **CostTreeClassifier._constraints,
        "beta": number(0, math.inf),
        "min_share": number(0, 1),
        "alpha": number(0, math.inf, None),
        "gamma": number(0, math.inf, None),
    }

    def _growth(self, data: Dataset) -> Growth:
        scoring = Scoring(MultiCost(self.beta), self._cost_model(data), "category")
        early_stop = EarlyStop(self.min_share * len(data), self.alpha, self.gamma)
        return Growth(scoring, early_stop=early_stop, blank_branch=True)


class MultiCostTreeClassifier(_MultiCostOptions, WholeTreeClassifier):
    """A whole tree that weighs gain against price, waiting time and mistakes: the method "multi-cost-tree".

    The source's formulas are lost, so these are our reconstruction.

    Parameters
    ----------
    guards : bool, default=True
        Whether to use our guards against overfitting, such as pruning by cost. False gives the source's rule alone.
    min_rows : int, optional
        A test needs two branches with at least this many rows. By default the guards choose the number.
    beta : float, default=1.0
        The gain is divided by the number of branches, raised to this power.
    min_share : float, default=0.01
        Stop at a node whose largest class has less than this fraction of all the rows.
    alpha, gamma : float, optional
        Stop there only if the best test also has an Rmc under `alpha` and a ZTC under `gamma`.
    numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Patent CN106611189A, "A Method for Building an Ensemble Classifier of Standardised Multi-Dimensional
    Cost-Sensitive Decision Trees" (in Chinese).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("multi-cost-tree").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Multi-cost tree"

    def __init__(
        self,
        *,
        costs: Costs | None = None,
        guards: bool = True,
        min_rows: int | None = None,
        beta: float = 1.0,
        min_share: float = 0.01,
        alpha: float | None = None,
        gamma: float | None = None,
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.costs = costs
        self.guards = guards
        self.min_rows = min_rows
        self.beta = beta
        self.min_share = min_share
        self.alpha = alpha
        self.gamma = gamma
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        root = Nodes.one(self._binned(data))
        return _tree(root, self._growth(data), self.guards, self.min_rows, self._seed)


class CostEnsembleClassifier(_MultiCostOptions):
    """The majority vote of several multi-cost trees, which is the method "cost-ensemble".

    Parameters
    ----------
    trees : int, optional
        The number of trees. By default it is half the natural logarithm of the number of rows.
    guards, min_rows, beta, min_share, alpha, gamma
        As in `MultiCostTreeClassifier`.
    numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Patent CN106611189A, "A Method for Building an Ensemble Classifier of Standardised Multi-Dimensional
    Cost-Sensitive Decision Trees" (in Chinese).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("cost-ensemble").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Multi-cost ensemble"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **_MultiCostOptions._constraints,
        "trees": whole(1, None),
    }

    def __init__(
        self,
        *,
        costs: Costs | None = None,
        guards: bool = True,
        trees: int | None = None,
        min_rows: int | None = None,
        beta: float = 1.0,
        min_share: float = 0.01,
        alpha: float | None = None,
        gamma: float | None = None,
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.costs = costs
        self.guards = guards
        self.trees = trees
        self.min_rows = min_rows
        self.beta = beta
        self.min_share = min_share
        self.alpha = alpha
        self.gamma = gamma
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        least = math.ceil(math.sqrt(len(data))) if self.guards and self.min_rows is None else self.min_rows
        growth = _guarded(self._growth(data), self.guards, least)
        return grow_ensemble(Nodes.one(self._binned(data)), growth, self.trees, self.guards, self._seed)


def _guarded(growth: Growth, guards: bool, min_rows: int | None) -> Growth:
    scoring = replace(growth.scoring, min_rows=min_rows or 0)
    return replace(growth, scoring=scoring, pruning=CostPruning(scoring.cost_model) if guards else None)


def _tree(root: Nodes, growth: Growth, guards: bool, min_rows: int | None, seed: int) -> TreeModel:
    if guards and min_rows is None:
        min_rows = _cheapest_min_rows(root, growth, seed)
    return TreeModel.grown(TreeRoot.at(root), _guarded(growth, guards, min_rows))


def _cheapest_min_rows(root: Nodes, growth: Growth, seed: int) -> int:
    """By total cost in stratified inner folds. The smallest wins a tie."""
    data, cost_model = root.binned.data, growth.scoring.cost_model
    shuffled, r = np.random.default_rng(seed).permutation(len(data)), math.ceil(math.sqrt(len(data)))
    fold: Ints = np.argsort(shuffled[np.argsort(data.y[shuffled], kind="stable")]) % _INNER_FOLDS
    # A single group cannot be held out from itself.
    if data.groups is not None and np.ptp(data.groups):
        fold = assign_groups(data.y, data.groups, _INNER_FOLDS, np.random.default_rng(seed))
    sizes = sorted({1, math.ceil(r / 2), r, 2 * r})
    costs = np.zeros(len(sizes))
    for each in np.unique(fold):
        start, held = TreeRoot.at(root.without(fold == each)), np.flatnonzero(fold == each)
        for index, size in enumerate(sizes):
            answers = TreeModel.grown(start, _guarded(growth, True, size)).outcomes(data.pick(held))
            costs[index] += cost_model.mistakes[answers.given, data.y[held]].sum() + answers.spent.sum()
    return sizes[int((costs <= costs.min() + cost_model.tolerance * len(data)).argmax())]
