"""A whole tree as Graphviz DOT and as rules. A big tree is folded, and one instance's route can be lit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush

import numpy as np

from ..analysis.comparison import condition_key
from ..trace import SIGNS, Condition, Trace, rule_text
from ..trees import Tree, TreeModel
from .colours import ACCENT, DARK, LIGHT, Theme, class_colours
from .escape import dot, terminal
from .numbers import count, counted, largest, shortened
from .picture import wrapped

# Nodes side by side that stay readable in two thirds of a page.
WIDTH = 6
_NODES_PER_WIDTH = 5
_LETTERS = 16


def tree_dot(
    model: TreeModel, route: Trace | None = None, *, width: int | None = WIDTH, dark: bool = False
) -> str:
    """DOT source with about `width` nodes side by side at most; None folds nothing.

    `route` is a trace from this very tree. Its nodes are lit, and never folded.
    """
    lit = route_nodes(model.tree, route) if route else set()
    return "\n".join(_Drawing(model, lit, width, DARK if dark else LIGHT).lines()) + "\n"


def tree_rules(model: TreeModel) -> str:
    """A line for each leaf, from left to right."""
    tree, data = model.tree, model.tree.coded.data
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
    """The nodes that a trace passed. With a gap under C4.5, those of all its paths."""
    nodes = [0]
    for condition in trace.path:
        key = condition_key(condition)
        taken = (each for each in tree.children(nodes[-1]) if condition_key(tree.condition(each)) == key)
        if (child := next(taken, None)) is None:
            break
        nodes.append(child)
    return set(nodes).union(*(route_nodes(tree, member.trace) for member in trace.members))


@dataclass(frozen=True, eq=False)
class _Drawing:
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
        """The children to draw of each open node: the route first, then the largest nodes that fit."""
        tree, width = self.model.tree, self.width or len(self.model.tree)
        across, shown = np.zeros(len(tree.levels) + 1, dtype=int), {}
        waiting = [(False, 0.0, 0)]
        while waiting:
            node = heappop(waiting)[2]
            children, depth = list(tree.children(node)), tree.depth[node] + 1
            drawn = min(len(children), width)
            fits = across[depth] + drawn <= width and across.sum() + drawn < _NODES_PER_WIDTH * width
            if children and (fits or node in self.lit):
                if len(children) > width:
                    children.sort(key=lambda child: (child not in self.lit, -tree.sizes[child]))
                    children = sorted(children[: max(width - 1, 1)])
                shown[node] = children
                across[depth] += drawn
                for child in children:
                    heappush(waiting, (child not in self.lit, -tree.sizes[child], child))
        return shown

    def lines(self) -> Iterator[str]:
        tree, theme, shown = self.model.tree, self.theme, self._unfolded()
        yield "digraph tree {"
        yield 'graph [bgcolor="transparent" ranksep=0.22 nodesep=0.12 pad=0.06 ordering=out tooltip=" "]'
        yield (
            'node [shape=box fontname="Helvetica" fontsize=11 margin="0.06,0.04" width=0.5 height=0.3 '
            f'fontcolor="{theme.ink}" tooltip=" "]'
        )
        yield (
            'edge [arrowhead=none fontname="Helvetica" fontsize=11 tooltip=" " '
            f'color="{theme.line}" fontcolor="{theme.faint}"]'
        )
        yield self._node(0, 0 in shown)
        for node, children in shown.items():
            for child in children:
                yield self._node(child, child in shown)
                yield self._edge(node, child)
            if rest := sorted(set(tree.children(node)).difference(children)):
                yield self._box(f"r{node}", counted(len(rest), "other value"), rest, folded=len(rest))
                yield f"n{node} -> r{node} [style=dashed]"
        yield "}"

    def _node(self, node: int, is_open: bool) -> str:
        tree, data = self.model.tree, self.model.tree.coded.data
        if tree.children(node):
            return self._box(
                f"n{node}", f"{data.names[tree.attribute[node]]}?", [node], None if is_open else 0
            )
        return self._box(f"n{node}", f"→ {data.class_names[self.model.labels[node]]}", [node], None)

    def _box(self, name: str, title: str, nodes: Sequence[int], folded: int | None) -> str:
        """The background is striped by class. `folded` counts the box's own nodes among those it hides."""
        tree, names = self.model.tree, self.model.tree.coded.data.class_names
        counts = dict(zip(names, tree.counts[:, nodes].sum(axis=1).tolist(), strict=True))
        text = [f"<B>{dot(line)}</B>" for line in wrapped(title, _LETTERS)]
        text += [dot(f"{shortened(each, _LETTERS)}: {count(n)}") for each, n in largest(counts, 3).items()]
        if (hidden := sum(map(bool, counts.values())) - 3) > 0:
            text.append(dot(counted(hidden, "more class", "more classes")))
        if folded is not None:
            text.append(f"<I>+ {counted(int(self._below[nodes].sum()) + folded, 'node')}</I>")
        lit = nodes[0] in self.lit and name.startswith("n")
        colours, size = class_colours(names), sum(counts.values())
        shade = "66" if lit or not self.lit else "2E"
        # Shares are rounded down: Graphviz warns if they add up to more than 1.
        stripes = [f"{colours[each]}{shade};{int(1000 * n / size) / 1000}" for each, n in counts.items() if n]
        style = ("striped" if len(stripes) > 1 else "filled") + ",dashed" * (folded is not None)
        fill = ":".join(stripes) if len(stripes) > 1 else stripes[0].partition(";")[0]
        border = f'color="{ACCENT}" penwidth=3 class="lit"' if lit else f'color="{self.theme.faint}"'
        label = "<BR/>".join(text)
        return f'{name} [style="{style}" fillcolor="{fill}" {border} tooltip="{dot(title)}" label=<{label}>]'

    def _edge(self, node: int, child: int) -> str:
        condition = self.model.tree.condition(child)
        label = "\\n".join(f" {dot(line)} " for line in wrapped(condition.branch, _LETTERS))
        lit = f' color="{ACCENT}" penwidth=3 fontcolor="{self.theme.ink}" weight=4' * (child in self.lit)
        return f'n{node} -> n{child} [label="{label}" labeltooltip="{dot(condition.phrase(SIGNS))}"{lit}]'
