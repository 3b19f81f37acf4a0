"""A whole tree as Graphviz DOT and as rules. A big tree is folded, and one instance's route can be lit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush

import numpy as np
from graphviz import Digraph

from lazypath.core.algorithms.trees import Tree, TreeModel
from lazypath.core.inspection.comparison import condition_key
from lazypath.core.report.common.colours import ACCENT, DARK, LIGHT, Theme, class_colours
from lazypath.core.report.common.escape import dot, terminal
from lazypath.core.report.common.numbers import count, counted, largest, shortened
from lazypath.core.report.path.boxes import wrapped
from lazypath.core.trace import Condition, Trace, rule_text

# Nodes side by side that stay readable in two thirds of a page.
WIDTH = 7
_LETTERS = 14
_CLASS_LINES = 4
_LIT = {"color": ACCENT, "penwidth": "3"}


def tree_dot(
    model: TreeModel, route: Trace | None = None, *, width: int | None = WIDTH, dark: bool = False
) -> str:
    """DOT source with about `width` nodes side by side at most; None folds nothing.

    `route` is a trace from this very tree. Its nodes are lit, and never folded.
    """
    lit = route_nodes(model.tree, route) if route else set()
    return _TreeDrawing(model, lit, width, DARK if dark else LIGHT).graph().source


def tree_rules(model: TreeModel) -> str:
    """A line for each leaf, from left to right."""
    tree, data = model.tree, model.tree.binned.data
    paths: dict[int, tuple[Condition, ...]] = {}
    lines = []
    for node in tree.depth_first():
        path = (*paths[int(tree.parent[node])], tree.condition(node)) if node else ()
        if tree.children(node):
            paths[node] = path
            continue
        label = model.labels[node]
        rows = f"{count(tree.counts[label, node])} of {counted(tree.sizes[node])}"
        opening = f"IF {rule_text(path)} THEN" if path else "ALWAYS"
        lines.append(terminal(f"{opening} {data.target} = {data.class_names[label]}  ({rows})"))
    return "\n".join(lines) + "\n"


def route_nodes(tree: Tree, trace: Trace) -> set[int]:
    """The nodes that a trace passed. With a missing value under C4.5, those of all its paths."""
    nodes = [0]
    for condition in trace.path:
        key = condition_key(condition)
        taken = (each for each in tree.children(nodes[-1]) if condition_key(tree.condition(each)) == key)
        if (child := next(taken, None)) is None:
            break
        nodes.append(child)
    return set(nodes).union(*(route_nodes(tree, member.trace) for member in trace.members))


@dataclass(frozen=True, eq=False)
class _TreeDrawing:
    model: TreeModel
    lit: set[int]
    width: int | None
    theme: Theme

    @cached_property
    def _below(self) -> np.ndarray:
        """How many nodes hang from each node."""
        tree = self.model.tree
        below = np.zeros(len(tree), dtype=int)
        for level in tree.levels[:0:-1]:
            np.add.at(below, tree.parent[level], (below[level] + 1) * tree.alive[level])
        return below

    def _unfolded(self) -> dict[int, list[int]]:
        """The children to draw of each open node: the route first, then the largest nodes that fit.

        A drawing is about as wide as it has tips, but the branches beside a route tuck under one another.
        """
        tree, width = self.model.tree, self.width or len(self.model.tree)
        most = width if self.width is None or not self.lit else max(width - 2, 2)
        tips, shown, waiting = 1, {}, [(False, 0.0, 0)]
        while waiting:
            node = heappop(waiting)[2]
            children = list(tree.children(node))
            drawn = min(len(children), most)
            if children and (tips + drawn - 1 <= width or node in self.lit):
                if len(children) > most:
                    children.sort(key=lambda child: (child not in self.lit, -tree.sizes[child]))
                    children = sorted(children[: max(most - 1, 1)])
                shown[node] = children
                tips += drawn - 1
                for child in children:
                    heappush(waiting, (child not in self.lit, -tree.sizes[child], child))
        return shown

    def graph(self) -> Digraph:
        tree, theme, shown = self.model.tree, self.theme, self._unfolded()
        # Without a tooltip of its own, each part would show its internal name.
        graph = Digraph("tree")
        graph.attr(
            bgcolor="transparent", ranksep="0.3", nodesep="0.1", pad="0.06", ordering="out", tooltip=" "
        )
        graph.attr("node", shape="box", margin="0.1,0.05", width="0.5", height="0.3", tooltip=" ")
        graph.attr("node", fontname="Helvetica", fontsize="11", fontcolor=theme.ink)
        graph.attr("edge", arrowhead="none", color=theme.faint, tooltip=" ")
        graph.node("n0", **self._node(0, 0 in shown))
        for node, children in shown.items():
            for child in children:
                graph.node(f"n{child}", **self._node(child, child in shown))
                graph.edge(f"n{node}", f"n{child}", **(_LIT if child in self.lit else {}))
            if rest := sorted(set(tree.children(node)).difference(children)):
                graph.node(f"r{node}", **self._box(rest, counted(len(rest), "other value"), "", len(rest)))
                graph.edge(f"n{node}", f"r{node}", style="dashed")
        return graph

    def _node(self, node: int, is_open: bool) -> dict[str, str]:
        tree, data = self.model.tree, self.model.tree.binned.data
        branch = tree.condition(node).branch if node else ""
        if not tree.children(node):
            return self._box([node], branch, f"→ {data.class_names[self.model.labels[node]]}")
        question = f"{data.names[tree.attribute[node]]}?"
        return self._box([node], branch, question, None if is_open else 0)

    def _box(
        self, nodes: Sequence[int], branch: str, title: str, folded: int | None = None
    ) -> dict[str, str]:
        """The branch that leads here, the rows, then the test or the label. Purer is deeper in colour.

        `folded` is set if the box hides nodes, and counts its own among them.
        """
        tree, names, theme = self.model.tree, self.model.tree.binned.data.class_names, self.theme
        counts = dict(zip(names, tree.counts[:, nodes].sum(axis=1).tolist(), strict=True))
        present = sum(map(bool, counts.values()))
        shown = largest(counts, _CLASS_LINES - (present > _CLASS_LINES))
        rows = [f"{shortened(each, _LETTERS)}: {count(n)}" for each, n in shown.items()]
        if present > len(shown):
            rows.append(f"{present - len(shown):,} more classes")
        text = [dot(line) for line in wrapped(branch, _LETTERS) if branch]
        text += [f'<FONT POINT-SIZE="10" COLOR="{theme.faint}">{dot(line)}</FONT>' for line in rows]
        text += [f"<B>{dot(line)}</B>" for line in wrapped(title, _LETTERS) if title]
        if folded is not None:
            text.append(f"<I>+ {counted(int(self._below[nodes].sum()) + folded, 'node')}</I>")
        top = max(counts, key=counts.__getitem__)
        fill = f"{class_colours(names)[top]}{round(56 * (counts[top] / sum(counts.values())) ** 2):02X}"
        return {
            "label": f"<{'<BR/>'.join(text)}>",
            "style": "rounded,filled" + (",dashed" if folded is not None else ""),
            "fillcolor": fill,
            "tooltip": dot(f"{branch} {title}"),
            **({**_LIT, "class": "lit"} if self.lit.issuperset(nodes) else {"color": theme.faint}),
        }
