"""A whole tree beside a lazy path: which goes with which, and how many nodes each had to build."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lazypath.core.algorithms.trees import TreeModel
from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, PathClassifier, Setup, WholeTreeClassifier
from lazypath.core.trace import Step, Trace

TREES = tuple(name for name, method in METHODS.items() if issubclass(method.estimator, WholeTreeClassifier))

_WALKS = {
    "c45": "gain-ratio",
    "cost-tree": "benefit",
    "multi-cost-tree": "multi-cost",
    "cost-ensemble": "multi-cost",
}
_SHARED = ("numeric", "bins", "max_cuts", "max_depth", "random_state")


@dataclass(frozen=True, eq=False)
class RoutedTree:
    """A tree grown without the rows that `route` left out."""

    model: TreeModel
    route: Trace

    @property
    def grown(self) -> int:
        return len(self.model.tree)

    @property
    def kept(self) -> int:
        """The nodes that pruning left."""
        return int(self.model.tree.alive.sum())


def routed_tree(fitted: PathClassifier, explain: Callable[[PathClassifier], Trace]) -> RoutedTree:
    route = explain(fitted)
    model = fitted.without(route.left_out)
    assert isinstance(model, WholeTreeClassifier)
    return RoutedTree(model.tree_, route)


def tree_criterion(walk: Setup) -> str:
    """The walk's own criterion if that can grow a tree, else the nearest one that can."""
    name = walk.settings.get("criterion", "lazy-gain")
    return CRITERIA[name].for_whole_trees if CRITERIA[name].reads_instance else name


def matching_tree(walk: Setup) -> Setup:
    """The unpruned tree with a lazy method's criterion and handling of numbers."""
    return Setup("id3", {**_shared(walk), "criterion": tree_criterion(walk)}, walk.costs)


def matching_walk(setup: Setup) -> Setup:
    """A lazy method itself; for one that grows trees, the walk with its criterion and handling of numbers."""
    if setup.method not in (*TREES, *_WALKS):
        return setup
    criterion = setup.settings.get("criterion") or _WALKS[setup.method or ""]
    return Setup(None, {**_shared(setup), "criterion": criterion}, setup.costs)


def nodes_built(trace: Trace) -> int:
    """Every node of the path, of the branches that it gave up, and of a vote's paths."""
    return sum(nodes_built(member.trace) for member in trace.members) or _nodes(trace.steps)


def _nodes(steps: Sequence[Step]) -> int:
    return sum(1 + sum(_nodes(event.steps) for event in step.events) for step in steps)


def _shared(setup: Setup) -> dict[str, object]:
    return {name: value for name, value in setup.settings.items() if name in _SHARED}
