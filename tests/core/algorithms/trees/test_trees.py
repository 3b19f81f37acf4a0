import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, make_method
from tests.core.algorithms.lazy.support import NEW_DAY, sample
from tests.tables import random_table


@pytest.mark.slow
@pytest.mark.parametrize(
    "criterion", ["info-gain", "gain-ratio", "gini", "hellinger-attribute", "dispersion"]
)
@pytest.mark.parametrize("numeric", ["threshold", "width"])
def test_a_route_through_an_unpruned_tree_equals_the_lazy_walk(criterion, numeric):
    for seed in range(10):
        X, y = random_table(seed, gaps=False, most_rows=60)
        options = {"criterion": criterion, "numeric": numeric}
        tree, lazy = make_method("id3", **options).fit(X, y), LazyTreeClassifier(**options).fit(X, y)
        for row in range(4):
            route, walk = tree.explain_row(row), lazy.explain_row(row)
            assert (route.path, route.stop, route.probabilities) == (walk.path, walk.stop, walk.probabilities)


def test_id3_and_c45_grow_the_textbook_tree():
    for method in ("id3", "c45"):
        tree = make_method(method).fit(*sample("weather")).tree_.tree
        branches = [str(tree.condition(node)) for node in tree.depth_first() if node]
        assert branches == [
            *("outlook = overcast", "outlook = rainy", "windy = FALSE", "windy = TRUE"),
            *("outlook = sunny", "humidity = high", "humidity = normal"),
        ]


def test_c45_shares_a_row_with_a_gap_among_the_branches():
    # Quinlan's example: one overcast day loses its outlook, and the gain falls to 13/14 of 0.214.
    X, y = sample("weather")
    X.loc[11, "outlook"] = None
    trace = make_method("c45", confidence=None).fit(X, y).explain(NEW_DAY, force={0: "outlook"})
    outlook = trace.steps[0].winner
    assert (outlook.parts["gain"], outlook.parts["split_info"]) == pytest.approx((0.199, 1.809), abs=1e-3)
    assert dict(trace.steps[1].counts) == pytest.approx({"no": 3, "yes": 2 + 5 / 13})


def test_c45_asks_every_branch_about_a_blank():
    trace = make_method("c45").fit(*sample("weather")).explain({**NEW_DAY, "outlook": None})
    votes = {each.trace.path[0].value: (each.weight * 14, each.trace.label) for each in trace.members}
    assert votes == {"sunny": (5, "no"), "rainy": (5, "no"), "overcast": (4, "yes")}
    assert (trace.label, trace.stop) == ("no", "vote")


def test_c45_prunes_as_in_quinlans_example():
    # Leaves of 6, 9 and 1 rows: 6 × 0.206 + 9 × 0.143 + 1 × 0.750 = 3.273 errors are expected.
    X, y = pd.DataFrame({"spending": list("n" * 6 + "y" * 9 + "u")}), list("d" * 15 + "r")
    trace = make_method("c45").fit(X, y).explain({"spending": "u"})
    assert (trace.label, trace.stop) == ("d", "pruned")
    assert "3.3 errors" in trace.events[0].text


def test_a_gap_is_a_branch_and_an_unseen_value_stops():
    model = make_method("id3").fit(pd.DataFrame({"a": ["p", "p", "p", None, "q"]}), list("xxxyz"))
    assert model.explain({}).label == "y"
    assert (model.explain({"a": "new"}).label, model.explain({"a": "new"}).stop) == ("x", "empty_subset")


@pytest.mark.parametrize("method", ["id3", "c45", "lazydt", "lazydt-1996"])
def test_a_forced_test_is_taken(method):
    trace = make_method(method).fit(*sample("weather")).explain(NEW_DAY, force={0: "temperature"})
    assert (trace.path[0].attribute, trace.steps[0].forced) == ("temperature", True)


def test_a_criterion_that_reads_the_row_cannot_grow_a_tree():
    with pytest.raises(ValueError, match="cannot grow a whole tree"):
        make_method("id3", criterion="hellinger").fit(*sample("weather"))
