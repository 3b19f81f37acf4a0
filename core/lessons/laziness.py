"""Lesson 1: one path against the whole tree."""

from dataclasses import dataclass

from lazypath.core.algorithms.trees import TreeModel
from lazypath.core.algorithms.trees.tree import Leaf
from lazypath.core.estimators import Setup
from lazypath.core.estimators.trees import TreeClassifier
from lazypath.core.trace import Trace
from lazypath.core.workspace import Instance, Source

from .walks import Walk, fitted, table_of, walk

TABLES = ("weather", "iris", "cars")


@dataclass(frozen=True)
class Laziness:
    """The whole tree is always by information gain, since Split_H cannot grow one. `route` is through it."""

    lazy: Walk
    tree: TreeModel
    route: Trace

    @property
    def tree_tests(self) -> int:
        return int((self.tree.tree.leaf == Leaf.no).sum())

    @property
    def lazy_tests(self) -> int:
        return sum(step.chosen is not None for step in self.lazy.trace.steps)

    @property
    def same_path(self) -> bool:
        return self.lazy.trace.rule == self.route.rule


def rows_in(sample: str) -> int:
    return len(table_of(Source(sample)).frame)


def laziness(sample: str, row: int, criterion: str) -> Laziness:
    """`row` counts from 0, and is left out of both."""
    source = Source(sample)
    eager = fitted(source, Setup("id3", {"numeric": "threshold"}))
    assert isinstance(eager, TreeClassifier)
    return Laziness(
        walk(source, Instance(row), criterion=criterion), eager.without([row]).tree_, eager.explain_row(row)
    )
