"""The methods that grow a whole tree."""

from typing import ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lazypath.core.algorithms.splitting import Nodes, Scoring
from lazypath.core.algorithms.trees import ErrorPruning, Growth, TreeModel, TreeRoot
from lazypath.core.algorithms.trees.selection import AboveAverageGain
from lazypath.core.base.options import BINNING, Constraint, criterion_or_name, number, whole
from lazypath.core.costs import Costs
from lazypath.core.criteria import Criterion, checked_criterion
from lazypath.core.data.dataset import Dataset
from lazypath.core.errors import InputError, Option

from .base import PathClassifier


class WholeTreeClassifier(PathClassifier):
    @property
    def tree_(self) -> TreeModel:
        """The fitted tree. Its structure is internal, and may change between releases."""
        check_is_fitted(self)
        assert isinstance(self._model, TreeModel)
        return self._model


class TreeClassifier(WholeTreeClassifier):
    """A whole tree without pruning, as in the methods "id3", "hddt" and "d-decision".

    Missing values have a branch of their own.

    Parameters
    ----------
    criterion : str or Criterion, default="info-gain"
        What scores a test. It must not look at the branch of one row.
    max_depth, numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Quinlan, "Induction of Decision Trees" (1986).

    Cieslak and Chawla, "Learning Decision Trees for Unbalanced Data" (2008).

    Wang Lei, Liu Yu, Liu Zhizhong and Qi Junyan, "Decision Tree Construction Algorithm Based on Attribute
    Dispersion and Feature Measurement" (in Chinese).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("id3").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "Whole tree"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "criterion": criterion_or_name,
        "max_depth": whole(0, None),
    }

    def __init__(
        self,
        *,
        criterion: str | Criterion = "info-gain",
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        max_depth: int | None = None,
        costs: Costs | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.criterion = criterion
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.max_depth = max_depth
        self.costs = costs
        self.random_state = random_state

    def _learn(self, data: Dataset) -> TreeModel:
        cost_model = self._cost_model(data)
        criterion = checked_criterion(self.criterion, cost_model)
        if criterion.reads_instance:
            raise InputError(
                f"The criterion '{criterion.name}' scores one row's own branch, so it cannot grow a whole tree. "
                "Use a lazy method, or set ",
                Option("criterion"),
                " to one such as hellinger-attribute or info-gain.",
            )
        growth = Growth(Scoring(criterion, cost_model, "category"), self.max_depth)
        return TreeModel.grown(TreeRoot.at(Nodes.one(self._binned(data))), growth)


class C45Classifier(WholeTreeClassifier):
    """A whole tree that splits by gain ratio and is pruned by its expected errors, which is the method "c45".

    Parameters
    ----------
    confidence : float or None, default=0.25
        The confidence level of pruning. A lower one prunes more, and None does not prune.
    min_rows : int or None, default=2
        A test needs two branches with at least this many rows.
    max_depth, numeric, bins, max_cuts, costs, random_state
        As in `LazyTreeClassifier`.

    References
    ----------
    Quinlan, "C4.5: Programs for Machine Learning" (1993).

    Examples
    --------
    >>> from lazypath import make_method
    >>> model = make_method("c45").fit([[age] for age in range(20, 60)], ["no"] * 20 + ["yes"] * 20)
    >>> model.explain([55]).label
    'yes'
    """

    _title = "C4.5 tree"
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathClassifier._constraints,
        **BINNING,
        "confidence": number(0.001, 0.5, None),
        "min_rows": whole(0, None),
        "max_depth": whole(0, None),
    }

    def __init__(
        self,
        *,
        confidence: float | None = 0.25,
        min_rows: int | None = 2,
        numeric: str = "threshold",
        bins: int = 5,
        max_cuts: int | str | None = "auto",
        max_depth: int | None = None,
        costs: Costs | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.confidence = confidence
        self.min_rows = min_rows
        self.numeric = numeric
        self.bins = bins
        self.max_cuts = max_cuts
        self.max_depth = max_depth
        self.costs = costs
        self.random_state = random_state

    def _learn(self, data: Dataset) -> TreeModel:
        scoring = Scoring(AboveAverageGain(), self._cost_model(data), "skip", min_rows=self.min_rows or 0)
        growth = Growth(
            scoring, self.max_depth, pruning=ErrorPruning(self.confidence) if self.confidence else None
        )
        return TreeModel.grown(TreeRoot.at(Nodes.one(self._binned(data))), growth)
