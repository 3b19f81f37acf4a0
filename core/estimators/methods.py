"""The named methods, and a choice of one with its options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lazypath.core.base.options import check_ceilings, plain_settings
from lazypath.core.costs import Costs, costs_from_dict, costs_to_dict
from lazypath.core.criteria import CRITERIA, as_criterion
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError, unknown
from lazypath.core.trace import Frozen

from .base import PathClassifier
from .cost_trees import CostEnsembleClassifier, CostTreeClassifier, MultiCostTreeClassifier
from .guided import GuidedClassifier
from .lazy import LazyForestClassifier, LazyTreeClassifier, NearTieClassifier
from .regressor import LazyTreeRegressor
from .trees import C45Classifier, TreeClassifier


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    about: str
    mark: str  # published, published elsewhere, recovered, reconstructed or ours
    estimator: type[PathClassifier]
    options: Mapping[str, Any] = field(default_factory=dict)


_ALL = (
    Method(
        "guided",
        "Guided walk",
        "A rule of at most three tests. The label and its probability come from exactly the rows that meet the rule.",
        "ours",
        GuidedClassifier,
    ),
    Method(
        "auto",
        "Auto",
        "A path on the nearest rows only. Its labels are accurate, but its rule holds only among those rows.",
        "ours",
        LazyTreeClassifier,
        {
            "criterion": "hellinger-attribute",
            "neighbors": 30,
            "distance": "weighted",
            "contrast": 3,
            "shrinkage": "auto",
        },
    ),
    Method(
        "hlazydt",
        "HLazyDT",
        "The Hellinger lazy tree, for tables with a rare class: Split_H on five bins of equal width.",
        "published",
        LazyTreeClassifier,
        {"criterion": "hellinger", "numeric": "width"},
    ),
    Method(
        "lazydt",
        "LazyDT",
        "The plain lazy tree: information gain on five bins of equal width.",
        "published",
        LazyTreeClassifier,
        {"criterion": "info-gain", "numeric": "width"},
    ),
    Method(
        "local-ldtree",
        "Local-LDtree",
        "A lazy walk by information gain on the 30 nearest rows.",
        "published",
        LazyTreeClassifier,
        {"criterion": "info-gain", "neighbors": 30},
    ),
    Method(
        "lazydt-1996",
        "LazyDT 1996",
        "The first lazy tree: it drops one value at a time, and follows every near-tie before it chooses.",
        "published elsewhere",
        NearTieClassifier,
    ),
    Method(
        "lazy-forest",
        "Lazy forest",
        "The mean of 25 paths, each on its own sample. More accurate than one path, and more to read.",
        "ours",
        LazyForestClassifier,
    ),
    Method(
        "id3",
        "ID3",
        "Quinlan's first whole tree: information gain on bins, unpruned.",
        "published elsewhere",
        TreeClassifier,
        {"criterion": "info-gain", "numeric": "width"},
    ),
    Method(
        "c45",
        "C4.5",
        "The usual baseline: a whole tree by gain ratio, pruned by its expected errors.",
        "published elsewhere",
        C45Classifier,
    ),
    Method(
        "hddt",
        "HDDT",
        "Cieslak and Chawla's whole tree by Hellinger distance, unpruned.",
        "published elsewhere",
        TreeClassifier,
        {"criterion": "hellinger-attribute"},
    ),
    Method(
        "d-decision",
        "D-decision",
        "A whole tree by the dispersion ratio, on k-means bins.",
        "recovered",
        TreeClassifier,
        {"criterion": "dispersion", "numeric": "kmeans"},
    ),
    Method(
        "cost-tree",
        "Cost tree",
        "A whole tree that buys a test only where it saves more in mistakes than it costs.",
        "recovered",
        CostTreeClassifier,
    ),
    Method(
        "multi-cost-tree",
        "Multi-cost tree",
        "A whole tree that weighs gain against a test's price, its wait and the mistakes it leaves.",
        "reconstructed",
        MultiCostTreeClassifier,
    ),
    Method(
        "cost-ensemble",
        "Multi-cost ensemble",
        "A vote of a few multi-cost trees, each with some of the informative attributes.",
        "reconstructed",
        CostEnsembleClassifier,
    ),
)
METHODS: dict[str, Method] = {method.name: method for method in _ALL}


def make_method(name: str, **overrides: Any) -> PathClassifier:
    """Make a named method as a scikit-learn estimator.

    Parameters
    ----------
    name : str
        The method, such as "auto", "hlazydt", "lazy-forest" or "c45". The page docs/methods.md lists them all.
    **overrides
        Parameters of the method's estimator that should differ from the method's own.

    Returns
    -------
    PathClassifier
        The estimator, which is not yet fitted.

    Raises
    ------
    InputError
        If the name or a parameter is unknown, or a value is not allowed.

    Examples
    --------
    >>> from lazypath import make_method
    >>> make_method("hlazydt", bins=3)
    LazyTreeClassifier(bins=3, numeric='width')
    """
    if not isinstance(name, str) or name not in METHODS:
        raise unknown("method", name, METHODS)
    return _built(METHODS[name].estimator, {**METHODS[name].options, **overrides}, name)


def _built(estimator: type[PathClassifier], options: Mapping[str, Any], name: str) -> PathClassifier:
    known = estimator().get_params()
    for option in options:
        if option not in known:
            raise InputError(f"{name} has no option '{option}'. Its options are {', '.join(known)}.")
    estimator._check_options(options)
    return estimator(**options)


@dataclass(frozen=True)
class Setup:
    """A named method, or None for the plain lazy walk, with the options that the user changed."""

    method: str | None = None
    options: Mapping[str, Any] = field(default_factory=Frozen)
    costs: Costs | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", Frozen(sorted(self.options.items())))
        self.build()
        check_ceilings(self.options)

    def build(self) -> PathClassifier:
        options = {**self.options, "costs": self.costs}
        if self.method is None:
            return _built(LazyTreeClassifier, options, "The lazy walk")
        return make_method(self.method, **options)

    def fit(self, table: Table) -> PathClassifier:
        """The method fitted on a whole table, and told which rows are not independent."""
        table.require_classes(self.short_title)
        return self.build().fit(table.X, table.y, groups=table.groups)

    @property
    def for_amounts(self) -> "Setup":
        """What applies to an amount: only the guided walk estimates one, and it has no costs."""
        return Setup("guided", self.options if self.method == "guided" else {})

    def estimator(self, table: Table) -> PathClassifier | LazyTreeRegressor:
        """The one that suits the table's target. It is not yet fitted."""
        return (
            LazyTreeRegressor(**self.for_amounts.options, unit=table.unit) if table.amount else self.build()
        )

    @property
    def settings(self) -> dict[str, Any]:
        """Every option, changed or not."""
        return {name: value for name, value in self.build().get_params().items() if name != "costs"}

    @property
    def short_title(self) -> str:
        """The method's or the criterion's title."""
        if self.method:
            return METHODS[self.method].title
        return as_criterion(self.options.get("criterion", LazyTreeClassifier().criterion)).title

    @property
    def title(self) -> str:
        """The short title, with the options that were changed."""
        changed = [
            f"{key}={value}" for key, value in self.options.items() if self.method or key != "criterion"
        ]
        return f"{self.short_title} ({', '.join(changed)})" if changed else self.short_title

    def to_dict(self) -> dict[str, Any]:
        costs = costs_to_dict(self.costs) if self.costs else None
        return {"method": self.method, "options": plain_settings(self.options), "costs": costs}

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Setup":
        costs = costs_from_dict(plain["costs"]) if plain.get("costs") else None
        return cls(plain.get("method"), plain.get("options", {}), costs)

    @classmethod
    def named(cls, name: str, costs: Costs | None = None) -> "Setup":
        """A method, or the lazy walk under a criterion with the handling of numbers that suits it."""
        if name in METHODS:
            return cls(name, costs=costs)
        if name not in CRITERIA:
            raise unknown("method or criterion", name, [*METHODS, *CRITERIA])
        numeric = CRITERIA[name].numeric
        return cls(
            None, {"criterion": name, **({} if numeric == "threshold" else {"numeric": numeric})}, costs
        )
