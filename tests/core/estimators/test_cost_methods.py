import math

import pandas as pd
import pytest

from lazypath.core import Costs, make_method
from lazypath.core.samples import SAMPLES
from tests.core.algorithms.lazy.support import NEW_DAY, sample

# The example of Qi and others, rebuilt from their arithmetic.
EXAMPLE = (
    pd.DataFrame({"a1": list("pppqqqrr"), "a2": list("xyyxyxxy"), "a3": list("uuuuuwuw")}),
    list("TFFTTFFF"),
)
PRICES = Costs(mistakes={("T", "F"): 10, ("F", "T"): 20}, tests={"a1": 4, "a2": 6, "a3": 3})


def node_cost(trace, depth):
    step = trace.steps[depth]
    spent = sum(line.price for line in trace.receipt.purchases[:depth])
    return (min(step.expected_costs.values()) + spent) * step.size


def test_the_worked_example_figure_for_figure():
    model = make_method("cost-tree", costs=PRICES, guards=False).fit(*EXAMPLE)
    leaves = ["pxu", "pyu", "qxu", "qxw", "rxu"]
    traces = [model.explain(list(values), force={0: "a1"}) for values in leaves]
    root = traces[0].steps[0]
    assert {label: cost * 8 for label, cost in root.expected_costs.items()} == {"T": 50, "F": 60}
    assert root.winner.score == -12
    assert [node_cost(trace, 1) for trace in traces[::2]] == pytest.approx([32, 22, 8])
    assert (traces[0].path[1].attribute, traces[0].steps[1].winner.score) == ("a2", 2)
    assert traces[2].path[1].attribute == "a3"
    assert [node_cost(trace, len(trace.path)) for trace in traces] == pytest.approx([10, 20, 14, 7, 8])
    assert model.explain(list("pxu")).stop == "zero_score"


def test_the_guards_look_past_a_test_that_does_not_pay_at_once():
    X, y = (
        pd.DataFrame({"a": list("ppqq") * 10 + ["q"] * 5, "b": list("uvuv") * 10 + ["u"] * 5}),
        list("yxxx") * 10 + ["x"] * 5,
    )
    guarded, plain = (
        make_method("cost-tree", guards=each).fit(X, y).explain(["p", "u"]) for each in (True, False)
    )
    assert (guarded.label, guarded.events[0].kind, plain.label) == ("y", "looked_ahead", "x")


def test_a_subtree_that_costs_more_than_it_saves_is_pruned():
    costs = Costs(tests=dict.fromkeys(NEW_DAY, 5))
    trace = make_method("multi-cost-tree", costs=costs).fit(*sample("weather")).explain(NEW_DAY)
    assert (trace.stop, trace.receipt.total) == ("pruned", 0)
    assert "NodeCost of 5.00" in trace.events[-1].text


def test_multi_cost_by_hand():
    costs = Costs(tests={"outlook": 4, "humidity": 2}, waits={"humidity": 1}, resources=2)
    root = (
        make_method("multi-cost-tree", costs=costs, guards=False)
        .fit(*sample("weather"))
        .explain(NEW_DAY)
        .steps[0]
    )
    humidity = root.candidate("humidity")
    # Its branches leave 4 mistakes, and the worst test's 5.
    parts = {"averagegain": 0.15184 / 2, "ztc": (2 / 4 + 1 / 2) / 1.5, "rmc": 4 / 5}
    assert {name: humidity.parts[name] for name in parts} == pytest.approx(parts, abs=1e-5)
    assert humidity.score == pytest.approx((2 ** (0.15184 / 2) - 1) / (5 / 3 * 1.8), abs=1e-5)


def test_a_blocking_test_waits_for_all_others():
    model = make_method("multi-cost-tree", costs=Costs(blocking=["outlook"]), guards=False).fit(
        *sample("weather")
    )
    root = model.explain(NEW_DAY).steps[0]
    assert (root.candidate("outlook").status, root.chosen.attribute) == ("blocking", "humidity")


def test_an_unseen_value_takes_the_blank_branch():
    model = make_method("multi-cost-tree", guards=False).fit(*sample("weather"))
    trace = model.explain({**NEW_DAY, "outlook": "foggy"})
    assert (trace.events[0].kind, trace.steps[1].size, trace.steps[1].chosen.attribute) == (
        "blank_branch",
        14,
        "humidity",
    )
    assert "outlook" not in trace.rule


def test_the_ensemble_follows_the_patent():
    X, y = sample("german-credit")
    trace = (
        make_method("cost-ensemble", costs=SAMPLES["german-credit"].costs(), guards=False)
        .fit(X, y)
        .explain_row(1)
    )
    gains = {each.attribute: each.score for each in trace.steps[0].ranked}
    informative = {name for name, gain in gains.items() if gain >= 0.4 * max(gains.values())}
    votes = [each.trace.label for each in trace.members]
    assert len(votes) == math.ceil(math.log(999) / 2)
    assert {test.attribute for each in trace.members for test in each.trace.path} <= informative
    assert votes.count(trace.label) >= len(votes) / 2


@pytest.mark.parametrize("seed", range(10))
def test_the_ensemble_does_not_miss_the_one_affordable_test(seed):
    X = pd.DataFrame(dict.fromkeys("abcdefgh", ["p", "q"] * 30))
    costs = Costs(tests=dict.fromkeys("abcdefg", 50))
    model = make_method("cost-ensemble", costs=costs, trees=2, random_state=seed).fit(X, X["h"].rename("y"))
    assert list(model.predict(X)) == list(X["h"])
