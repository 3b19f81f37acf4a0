"""The ordinary tree with this row's route highlighted, and the lazy path beside it."""

from functools import partial

import streamlit as st

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.inspection.comparison_setups import setup_names
from lazypath.core.inspection.whole_tree import (
    TREES,
    RoutedTree,
    matching_tree,
    matching_walk,
    routed_tree,
    tree_criterion,
)
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.comparison import wording as words
from lazypath.core.report.comparison.picture import path_html
from lazypath.core.report.comparison.tree import WIDTH, tree_dot, tree_rules
from lazypath.pages.ui import jobs, markup
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download, graph, showing_errors

from . import choices

_DETAIL = {"Route only": 1, "Folded": WIDTH, "More": WIDTH + 4}


def draw(view: View) -> None:
    is_tree = view.setup.method in TREES
    walk = matching_walk(view.setup)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name, setup = (METHODS[view.setup.method or ""].title, view.setup) if is_tree else _tree_choice(walk)
        detail = st.segmented_control(
            "Show", list(_DETAIL), default="Folded", required=True, key="tree-detail"
        )
    table, second = view.table, view.second
    tree = jobs.run(
        view,
        "whole-tree",
        (setup, view.instance),
        lambda _: routed_tree(
            view.method(setup).model, lambda model: view.instance.explain(model, table, second)
        ),
        text="Growing the whole tree…",
    )
    if tree:
        with showing_errors():
            _side_by_side(view, name, tree, walk, detail or "Folded")


def _tree_choice(walk: Setup) -> tuple[str, Setup]:
    titles = {"": f"Unpruned, by {CRITERIA[tree_criterion(walk)].title}"}
    titles |= {name: METHODS[name].title for name in TREES}
    name = st.selectbox(
        "Tree",
        list(titles),
        format_func=titles.__getitem__,
        key="whole-tree",
        width=380,
        help="The first tree treats numbers as the lazy path does, and uses its criterion. A criterion that scores "
        "this row's own branch cannot grow a tree, so the most similar criterion is used in its place.",
    )
    return titles[name], Setup(name, costs=walk.costs) if name else matching_tree(walk)


def _side_by_side(view: View, name: str, tree: RoutedTree, lazy: Setup, detail: str) -> None:
    walk = view.explain(lazy)
    comparison = compare_traces(["the tree", "the lazy path"], [tree.route, walk])
    verdicts = f"{words.labels_sentence(comparison)} {words.parting_sentence(comparison)}"
    markup.heading(words.nodes_sentence(tree, walk), verdicts)
    choices.subject(view)
    left, right = st.columns([7, 3]) if detail != "More" else (st.container(), st.container())
    with left:
        st.markdown(f"**Whole tree:** {markdown(name)}")
        with st.container(key="whole-tree-picture", horizontal_alignment="center"):
            graph(
                tree_dot(tree.model, tree.route, width=_DETAIL[detail], dark=view.dark),
                alt="The whole tree, with this row's route highlighted. The rules below list every leaf.",
            )
        st.caption("The thick line is this row's route. A dashed box stands for nodes that are folded away.")
        downloads = {
            "Rules": ("tree-rules.txt", partial(tree_rules, tree.model)),
            "DOT, unfolded": ("tree.dot", partial(tree_dot, tree.model, tree.route, width=None)),
        }
        with st.container(horizontal=True):
            for label, (file, data) in downloads.items():
                download(label, data, file)
    with right:
        st.html(path_html(f"Lazy path: {setup_names([lazy])[0]}", walk, dark=view.dark))
