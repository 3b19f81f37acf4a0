"""The methods that build a path for each instance."""

import math
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from lazypath.core.algorithms.ensembles import build_forest
from lazypath.core.algorithms.lazy import (
    DISTANCES,
    Laplace,
    LazyModel,
    Model,
    NearTieModel,
    Neighborhood,
    Shrinkage,
    WalkOptions,
    tune_shrinkage,
)
from lazypath.core.algorithms.splitting import Nodes, Scoring
from lazypath.core.base.options import BINNING, FLAG, Constraint, choice, criterion_or_name, number, whole
from lazypath.core.costs import Costs
from lazypath.core.criteria import Criterion, checked_criterion
from lazypath.core.data.arrays import Flags
from lazypath.core.data.dataset import Dataset
from lazypath.core.errors import InputError, Option

from .base import PathClassifier

# From this size, leaving a row out keeps the cuts that did not look at the classes.
REUSE_ROWS = 50_000


class LazyTreeClassifier(PathClassifier):
    """A lazy decision tree: it grows no tree, and builds one path for each row that it is asked about.

    At each node it scores a test of every attribute, takes the best, and keeps only the training rows on the
    row's own branch. The rows of the last node give the label.

    Parameters
    ----------
    criterion : str or Criterion, default="hellinger"
        What scores a test: "hellinger", "hellinger-printed", "hellinger-attribute", "info-gain", "gain-ratio",
        "gini", "lazy-gain", "dispersion", "benefit", "multi-cost", or a `Criterion` of your own.
    numeric : {"threshold", "width", "frequency", "kmeans", "mdl"}, default="threshold"
        Whether numbers are tested against a threshold, or are first put into bins, and how.
    bins : int, default=5
        The number of bins under "width", "frequency" and "kmeans".
    max_cuts : int, "auto" or None, default="auto"
        How many thresholds to try in a column. None tries all. "auto" tries all up to 5,000 rows, and 255
        quantiles in a larger table.
    neighbors : int, optional
        Build the path on this many nearest rows only.
    distance : {"euclidean", "hamming", "weighted"}, default="euclidean"
        How the nearest rows are found. "weighted" compares numbers by rank, and gives more weight to
        attributes that say more about the class.
    costs : Costs, optional
        The cost matrix and the prices of the tests.
    on_empty : {"stop", "retry"}, default="stop"
        What to do when the row's branch has no training rows. "retry" drops that attribute for the rest of
        the path and takes the next best. The dropped test is still paid for.
    min_support : int, optional
        Do not consider a test, or a threshold, that leaves fewer rows than this on the row's branch.
    min_node : int or "sqrt", optional
        Stop before a branch with fewer rows than this. "sqrt" is the square root of the number of training rows.
    max_depth : int, optional
        Stop after this many tests.
    missing : {"join", "category"}, default="join"
        Whether training rows with a missing value join the row's branch, or form a branch of their own.
    contrast : int, default=0
        Take more neighbours until this many of them are not of the commonest class among them.
    shrinkage : float or "auto", default=0
        Above 0, a step from a node of n rows moves the probabilities by only n / (n + shrinkage) of its change.
        With `neighbors`, "auto" chooses the strength on the training rows.
    random_state : int, RandomState or None, default=0
        The seed of k-means and of any samples. None is the same as 0, so that an explanation can be repeated.

    References
    ----------
    Friedman, Kohavi and Yun, "Lazy Decision Trees" (1996).

    The Chinese patent "A Lazy Decision Tree Method Based on Hellinger Distance".

    Lu Runcai, Pang Chao and Shi Zhisu, "A Local Lazy Decision Tree Classification Model Based on K-Nearest
    Neighbours" (in Chinese).

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> X = [{"age": 20, "job": "none"}, {"age": 30, "job": "clerk"}, {"age": 60, "job": "clerk"}]
    >>> model = LazyTreeClassifier(criterion="gini").fit(X, ["no", "no", "yes"])
    >>> model.explain({"age": 70, "job": "clerk"})
    Trace(label='yes', rule='age > 45', stop='pure')
    """

    _title = "Lazy walk"
    _reuse_notes = (
        "The table is large, so its numbers keep the cuts of the whole table, made without the classes.",
    )
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "criterion": criterion_or_name,
        "neighbors": whole(1, None),
        "distance": choice,
        "on_empty": choice,
        "min_support": whole(0, None),
        "min_node": whole(0, "sqrt", None),
        "max_depth": whole(0, None),
        "missing": choice,
        "contrast": whole(0),
        "shrinkage": number(0, math.inf, "auto"),
    }

    def __init__(
        self,
        *,
        criterion: str | Criterion = "hellinger",
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        neighbors: int | None = None,
        distance: str = "euclidean",
        costs: Costs | None = None,
        on_empty: str = "stop",
        min_support: int | None = None,
        min_node: int | str | None = None,
        max_depth: int | None = None,
        missing: str = "join",
        contrast: int = 0,
        shrinkage: float | str = 0,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.criterion = criterion
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.neighbors = neighbors
        self.distance = distance
        self.costs = costs
        self.on_empty = on_empty
        self.min_support = min_support
        self.min_node = min_node
        self.max_depth = max_depth
        self.missing = missing
        self.contrast = contrast
        self.shrinkage = shrinkage
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        return self._on(Nodes.one(self._binned(data)))

    def _on(self, root: Nodes) -> LazyModel:
        missing: Literal["join", "category"] = "join" if self.missing == "join" else "category"
        cost_model = self._cost_model(root.binned.data)
        scoring = Scoring(
            checked_criterion(self.criterion, cost_model), cost_model, missing, self.min_support or 0
        )
        least = math.ceil(math.sqrt(len(root.rows))) if self.min_node == "sqrt" else int(self.min_node or 0)
        near = (
            Neighborhood(DISTANCES[self.distance](root), self.neighbors, self.contrast)
            if self.neighbors
            else None
        )
        model = LazyModel(root, WalkOptions(scoring, self.on_empty == "retry", least, self.max_depth), near)
        if self.shrinkage == "auto":
            return tune_shrinkage(model, self._seed)
        return replace(model, smoothing=Shrinkage(float(self.shrinkage))) if self.shrinkage else model

    def _reuse(self, kept: Flags) -> Model | None:
        model, gone = self._model, np.flatnonzero(~kept)
        if len(kept) < REUSE_ROWS or self.numeric == "mdl" or not isinstance(model, LazyModel):
            return None
        if len(gone) >= model.root.counts.min() or (
            model.neighborhood and model.neighborhood.distance.depends_on(gone)
        ):
            return None
        return self._on(model.root.without(~kept))


class NearTieClassifier(PathClassifier):
    """The first lazy decision tree, which is the method "lazydt-1996".

    Each test drops the training rows with one value that the row does not have. Numbers must be put into bins.

    Parameters
    ----------
    near_tie : float or None, default=0.9
        Follow every test that scores at least this fraction of the best score to its end, and then choose among
        them. None follows only the best.
    numeric, bins, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Friedman, Kohavi and Yun, "Lazy Decision Trees" (1996).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("lazydt-1996").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Lazy walk with near-ties"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "near_tie": number(0, 1, None),
    }

    def __init__(
        self,
        *,
        near_tie: float | None = 0.9,
        numeric: str = "mdl",
        bins: int = 5,
        costs: Costs | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.near_tie = near_tie
        self.numeric = numeric
        self.bins = bins
        self.costs = costs
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        if self.numeric == "threshold":
            raise InputError(
                "lazydt-1996 needs bins. Set ", Option("numeric"), " to mdl, width, frequency or kmeans."
            )
        return NearTieModel(Nodes.one(self._binned(data)), self._cost_model(data), self.near_tie)


class LazyForestClassifier(PathClassifier):
    """The mean of several lazy walks, which is the method "lazy-forest".

    Each walk has its own bootstrap sample, and chooses among a few random attributes at each step.

    Parameters
    ----------
    paths : int, default=25
        The number of walks.
    random_cuts : bool, default=True
        Whether to try only one random threshold for each attribute.
    criterion, shrinkage, numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Geurts, Ernst and Wehenkel, "Extremely Randomized Trees" (2006), for the random thresholds.

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("lazy-forest").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Lazy forest"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "paths": whole(1),
        "criterion": criterion_or_name,
        "random_cuts": FLAG,
        "shrinkage": number(0, math.inf),
    }

    def __init__(
        self,
        *,
        paths: int = 25,
        criterion: str | Criterion = "hellinger-attribute",
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        random_cuts: bool = True,
        shrinkage: float = 5,
        costs: Costs | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.paths = paths
        self.criterion = criterion
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.random_cuts = random_cuts
        self.shrinkage = shrinkage
        self.costs = costs
        self.random_state = random_state

    def _learn(self, data: Dataset) -> Model:
        cost_model = self._cost_model(data)
        options = WalkOptions(Scoring(checked_criterion(self.criterion, cost_model), cost_model))
        smoothing = Shrinkage(self.shrinkage) if self.shrinkage else Laplace()
        root, seed = Nodes.one(self._binned(data)), self._seed
        return build_forest(
            root, options, smoothing, paths=self.paths, random_cuts=self.random_cuts, seed=seed
        )
