"""The whole tree beside the lazy path."""

import re

import pandas as pd
import pytest

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, LazyTreeClassifier, Setup
from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.inspection.whole_tree import TREES, matching_tree, matching_walk, nodes_built, routed_tree
from lazypath.core.report.comparison.tree import WIDTH, tree_dot, tree_rules
from lazypath.core.report.comparison.wording import nodes_sentence
from tests.core.algorithms.lazy.support import NEW_DAY, sample


def routed(name, setup, row=0):
    return routed_tree(setup.build().fit(*sample(name)), lambda model: model.explain_row(row))


def boxes(source):
    return re.findall(r"^\t([nr]\d+) \[(.*)", source, re.M)


def test_quinlans_tree_has_eight_nodes_and_five_rules():
    X, y = sample("weather")
    tree = routed_tree(Setup("id3").build().fit(X, y), lambda model: model.explain(NEW_DAY))
    lazy = matching_walk(Setup("id3")).build().fit(X, y).explain(NEW_DAY)
    assert nodes_sentence(tree, lazy) == (
        "The whole tree built 8 nodes, ready for any row. The lazy path built 3, for this row alone."
    )
    rules = tree_rules(tree.model).splitlines()
    assert len(rules) == 5
    assert "IF outlook = sunny and humidity = high THEN play = no  (3 of 3 rows)" in rules
    assert "IF outlook = overcast THEN play = yes  (4 of 4 rows)" in rules


@pytest.mark.parametrize("criterion", ["info-gain", "gini", "hellinger-attribute"])
def test_the_matching_tree_routes_a_row_as_its_walk_does(criterion):
    walk = Setup(options={"criterion": criterion, "numeric": "frequency", "bins": 3, "max_depth": 3})
    lazy = walk.build().fit(*sample("heart-disease")).explain_row(10)
    route = routed("heart-disease", matching_tree(walk), 10).route
    assert lazy.path and compare_traces("ab", [lazy, route]).parting is None


@pytest.mark.parametrize("name", [*CRITERIA, *METHODS])
def test_every_choice_has_a_lazy_walk_and_a_tree(name):
    walk = matching_walk(Setup.named(name))
    assert walk.method in ("guided", "lazydt-1996", "lazy-forest") or isinstance(
        walk.build(), LazyTreeClassifier
    )
    assert routed("weather", matching_tree(walk)).route.left_out == (0,)


@pytest.mark.parametrize("method", TREES)
def test_a_big_tree_folds_around_its_route_and_accounts_for_every_node(method):
    tree = routed("german-credit", Setup(method), 4)
    assert tree.model.tree.sizes[0] == 999
    for width in (1, WIDTH, None):
        drawn = boxes(tree_dot(tree.model, tree.route, width=width))
        hidden = [int(n.replace(",", "")) for _, box in drawn for n in re.findall(r"\+ ([\d,]+) node", box)]
        assert sum(name.startswith("n") for name, _ in drawn) + sum(hidden) == tree.kept
        assert sum("class=lit" in box for _, box in drawn) == len(tree.route.steps)
        assert len(drawn) <= WIDTH * len(tree.route.steps) + 2 * WIDTH if width else not hidden


def test_pruning_and_branches_given_up_count_as_nodes_built():
    tree = routed("heart-disease", Setup("c45"))
    assert f"built {tree.grown} nodes and kept {tree.kept} after pruning" in nodes_sentence(tree, tree.route)
    model = Setup("lazydt-1996").build().fit(*sample("weather"))
    traces = [model.explain_row(row) for row in range(14)]
    explored = [any(event.steps for event in each.events) for each in traces]
    assert any(explored) and [nodes_built(each) > len(each.steps) for each in traces] == explored


def test_the_users_text_stays_text_in_dot():
    X, y = pd.DataFrame({'<b>"a"': ["p\\", "q&"] * 3}), ["x", "y"] * 3
    source = tree_dot(Setup("id3").build().fit(X, y).tree_)
    assert "&lt;b&gt;&quot;a&quot;?" in source and "q&amp;" in source and "<b>" not in source
