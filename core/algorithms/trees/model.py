"""Instances, routed through a tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.lazy import Laplace, Outcomes
from lazypath.core.algorithms.splitting import Nodes
from lazypath.core.data.arrays import Flags, Floats, Ints, spans
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Condition, Trace
from lazypath.core.trace.risk import rate_effects

from .growth import Decide, Growth, TreeRoot, grow, partition
from .route import explain_route
from .tree import Leaf, Tree, branches_of


@dataclass(frozen=True, eq=False)
class Destinations:
    """The nodes where instances end. If C4.5 tests a missing value, there are several, each with a `weight`.

    `fork` is each instance's last node before any such division.
    """

    instance: Ints
    node: Ints
    weight: Floats
    fork: Ints
    tested: Flags


@dataclass(frozen=True, eq=False)
class TreeModel:
    """`above` has the probabilities at the node that this tree hangs from, if it is not a whole tree."""

    tree: Tree
    growth: Growth
    start: TreeRoot
    above: Floats | None = None
    _blank_branches: dict[int, "TreeModel"] = field(default_factory=dict)

    @classmethod
    def grown(cls, start: TreeRoot, growth: Growth, decide: Decide | None = None) -> "TreeModel":
        return cls(grow(start, growth, decide), growth, start)

    @cached_property
    def probabilities(self) -> Floats:
        tree, laplace = self.tree, Laplace()
        probabilities, root = np.empty_like(tree.counts), tree.counts[:, :1]
        probabilities[:, :1] = (
            laplace.start(root) if self.above is None else laplace.after(self.above, root, root)
        )
        for level in tree.levels[1:]:
            probabilities[:, level] = laplace.after(
                probabilities[:, tree.parent[level]], root, tree.counts[:, level]
            )
        return probabilities

    @cached_property
    def labels(self) -> Ints:
        return self.growth.scoring.cost_model.labels(self.tree.counts, self.probabilities)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        return explain_route(self, instance, force)

    def destinations(self, instances: Rows) -> Destinations:
        tree, size, codes = self.tree, len(instances), self.tree.binned.code(instances)
        instance, node, weight, fork = (
            np.arange(size),
            np.zeros(size, np.intp),
            np.ones(size),
            np.full(size, -1),
        )
        tested, ended = np.tile(self.start.paid, (size, 1)), []
        while len(instance):
            attribute, going = tree.attribute[node], tree.leaf[node] == Leaf.no
            cells = instances.cells[attribute, instance]
            child = tree.child(
                node,
                branches_of(tree.binned, attribute, tree.cuts[1, node], cells, codes[instance, attribute]),
            )
            divides = going & np.isnan(cells) & (self.growth.scoring.missing == "skip")
            tested[instance[going & ~divides], attribute[going & ~divides]] = True
            onward = going & (child >= 0)
            rest = ~onward & ~divides
            ended.append((instance[rest], node[rest], weight[rest]))
            fork[instance[divides]] = np.where(
                fork[instance[divides]] < 0, node[divides], fork[instance[divides]]
            )
            first = tree.first_child[node[divides]]
            many = tree.first_child[node[divides] + 1] - first
            branches = spans(first, many)
            fraction = tree.sizes[branches] / tree.sizes[tree.parent[branches]]
            instance = np.concatenate([instance[onward], instance[divides].repeat(many)])
            weight = np.concatenate([weight[onward], weight[divides].repeat(many) * fraction])
            node = np.concatenate([child[onward], branches])
        instance, node, weight = (np.concatenate(column) for column in zip(*ended, strict=True))
        fork[instance] = np.where(fork[instance] < 0, node, fork[instance])
        return Destinations(instance, node, weight, fork, tested)

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        tree, cost_model, size, destinations = (
            self.tree,
            self.growth.scoring.cost_model,
            len(instances),
            self.destinations(instances),
        )

        def mean(values: Floats) -> Floats:
            return np.bincount(
                destinations.instance, values[destinations.node] * destinations.weight, size
            ).astype(float, copy=False)

        voters, probabilities = (
            np.bincount(destinations.instance, minlength=size),
            np.array([mean(row) for row in self.probabilities]),
        )
        stuck = (tree.leaf[destinations.fork] == Leaf.no) & (voters == 1)
        spent = np.where(
            stuck,
            tree.spent.take(tree.first_child[destinations.fork], mode="clip"),
            tree.spent[destinations.fork],
        )
        outcomes = Outcomes(
            given=np.where(
                voters > 1, cost_model.labels(probabilities, probabilities), self.labels[destinations.fork]
            ),
            probabilities=probabilities.T,
            counts=tree.counts.T[destinations.fork],
            depth=mean(tree.depth.astype(float)),
            backtracked=stuck & (not self.growth.blank_branch),
            tested=destinations.tested,
            spent=np.where(voters > 1, cost_model.total(destinations.tested), spent),
            voters=voters,
            paths=[self._path(*each) for each in zip(destinations.fork, instances.cells.T, strict=True)]
            if with_paths
            else (),
            effects=self._effects(destinations) if with_paths else None,
        )
        for node in np.unique(destinations.fork[stuck]).tolist() if self.growth.blank_branch else ():
            instance = np.flatnonzero(destinations.fork == node)
            outcomes.continue_with(
                instance, self.blank_branch(node).outcomes(instances.pick(instance), with_paths)
            )
        return outcomes

    def _effects(self, destinations: Destinations) -> Floats:
        """From each destination up to the root."""
        tree, instance, node, weight = (
            self.tree,
            destinations.instance,
            destinations.node,
            destinations.weight,
        )
        effects = np.zeros((*destinations.tested.shape, len(tree.counts)))
        while (below := node > 0).any():
            instance, child, weight = instance[below], node[below], weight[below]
            node = tree.parent[child]
            moved = rate_effects(tree.counts[:, node], tree.counts[:, child]) * weight
            np.add.at(effects, (instance, tree.attribute[node]), moved.T)
        return effects

    def _path(self, node: int, cells: Floats) -> list[Condition]:
        return [self.tree.condition(each, cells) for each in self.tree.lineage(node)[1:]]

    def below(self, start: TreeRoot, child: int) -> TreeRoot:
        """From a node's start to its child's."""
        tree, node = self.tree, self.tree.parent[child]
        children, _, branch = partition(
            start.nodes, tree.attribute[[node]], tree.cuts[1, [node]], self.growth.scoring
        )
        nodes: Nodes = children.pick(np.flatnonzero(branch == tree.branch[child]))
        return replace(self._after_test(start, node), nodes=nodes)

    def _after_test(self, start: TreeRoot, node: int) -> TreeRoot:
        paid = start.paid | (np.arange(len(start.paid)) == self.tree.attribute[node])
        spent = float(self.tree.spent[self.tree.first_child[node]])
        return replace(start, paid=paid, spent=spent, depth=start.depth + 1, forced=None)

    def blank_branch(self, node: int) -> "TreeModel":
        """Grown when first needed: every node has one, and so has every node of each."""
        if node not in self._blank_branches:
            start = self.start
            for child in self.tree.lineage(node)[1:]:
                start = self.below(start, child)
            excluded = start.excluded | (np.arange(len(start.excluded)) == self.tree.attribute[node])
            start = replace(self._after_test(start, node), excluded=excluded)
            self._blank_branches[node] = TreeModel(
                grow(start, self.growth), self.growth, start, self.probabilities[:, [node]]
            )
        return self._blank_branches[node]

    def forcing(self, node: int, start: TreeRoot, attribute: int) -> "TreeModel":
        """The subtree that another test at this node would have had."""
        start = replace(start, forced=attribute)
        above = self.probabilities[:, [self.tree.parent[node]]] if node else self.above
        return TreeModel(grow(start, self.growth), self.growth, start, above)
