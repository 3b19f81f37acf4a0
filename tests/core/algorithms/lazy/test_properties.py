"""The walk on seeded random tables, against the naive walk and against itself."""

import json
import math

import numpy as np
import pandas as pd
import pytest

from lazypath.core import Costs, LazyTreeClassifier, Trace
from lazypath.core.criteria import CRITERIA
from tests import naive
from tests.tables import holds, random_costs, random_table

SEEDS = range(12)
OPTIONS = [
    {},
    {"missing": "category"},
    {"on_empty": "retry"},
    {"min_support": 3},
    {"min_node": "sqrt"},
    {"max_depth": 2},
    {"neighbors": 9},
]


def assert_same_walk(trace, expected):
    assert (trace.stop, trace.label, len(trace.steps)) == (
        expected["stop"],
        expected["label"],
        len(expected["steps"]),
    )
    assert dict(trace.probabilities) == pytest.approx(expected["probabilities"])
    for step, wanted in zip(trace.steps, expected["steps"], strict=True):
        assert {label: n for label, n in step.counts.items() if n} == wanted["counts"]
        scores = {
            name: each["score"] for name, each in wanted["candidates"].items() if isinstance(each, dict)
        }
        assert {each.attribute: each.score for each in step.ranked} == pytest.approx(scores, abs=1e-7)
        chosen = step.chosen and {key: getattr(step.chosen, key) for key in ("attribute", "op", "value")}
        assert chosen == pytest.approx(wanted["chosen"]) if chosen else wanted["chosen"] is None
        assert sorted((each.kind, each.attribute) for each in step.events) == sorted(wanted["events"])


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("criterion", naive.CRITERIA)
def test_the_walk_equals_the_naive_walk(criterion, options):
    for seed in SEEDS:
        X, y = random_table(seed)
        model = LazyTreeClassifier(criterion=criterion, **options).fit(X, y)
        for row in (0, len(X) - 1):
            assert_same_walk(
                model.explain_row(row), naive.explain_row(X, y, row, criterion=criterion, **options)
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_benefit_and_its_receipt_equal_the_naive_walk(seed):
    X, y = random_table(seed)
    costs = random_costs(seed, X, y)
    model = LazyTreeClassifier(criterion="benefit", costs=costs).fit(X, y)
    stated = {"mistakes": costs.mistakes, "prices": costs.tests, "groups": costs.groups}
    for row in range(6):
        trace, expected = model.explain_row(row), naive.explain_row(X, y, row, criterion="benefit", **stated)
        assert_same_walk(trace, expected)
        assert {each.attribute: each.price for each in trace.receipt.purchases} == expected["bought"]


@pytest.mark.parametrize(("numeric", "seed"), [(way, seed) for way in ("width", "mdl") for seed in SEEDS])
def test_bins_equal_the_naive_ones(numeric, seed):
    X, y = random_table(seed, gaps=False, most_rows=120)
    edges = {
        name: naive.width_edges(list(X[name]), 4)
        if numeric == "width"
        else naive.mdl_edges(sorted(zip(X[name], y, strict=True)))
        for name in X.select_dtypes("number")
    }
    model, walker = LazyTreeClassifier(numeric=numeric, bins=4).fit(X, y), naive.fit(X, y, edges=edges)
    for row in naive.records(X.head(5)):
        assert list(model.explain(row).steps[-1].rows) == walker.explain(row)["steps"][-1]["rows"]


@pytest.mark.parametrize("seed", SEEDS)
def test_scores_stay_in_their_ranges(seed):
    model = LazyTreeClassifier().fit(*random_table(seed))
    for each in (each for row in range(5) for step in model.explain_row(row).steps for each in step.ranked):
        assert 0 <= each.parts["d_h"] <= math.sqrt(2) + 1e-12
        assert 0 <= each.parts["w_hv"] <= 1
        assert each.score == pytest.approx(math.sqrt(each.parts["d_h"] * each.parts["w_hv"]))


@pytest.mark.slow
@pytest.mark.parametrize("numeric", ["threshold", "width", "frequency", "kmeans", "mdl"])
def test_explain_row_equals_a_fit_without_the_row(numeric):
    for seed in SEEDS:
        X, y = random_table(seed)
        row = int(X.select_dtypes("number").sum(axis=1).argmax())
        left_out = LazyTreeClassifier(numeric=numeric).fit(X, y).explain_row(row)
        refit = (
            LazyTreeClassifier(numeric=numeric)
            .fit(X.drop(index=row), y.drop(index=row))
            .explain(X.iloc[[row]])
        )
        assert (left_out.path, left_out.probabilities) == (refit.path, refit.probabilities)
        assert (left_out.recorded, left_out.left_out, left_out.training_rows) == (y[row], (row,), len(X) - 1)


@pytest.mark.parametrize("numeric", ["threshold", "width", "kmeans"])
def test_the_printed_rule_selects_the_kept_rows(numeric):
    for seed in SEEDS:
        X, y = random_table(seed)
        X[X.select_dtypes("number").columns] = 1e6 + X.select_dtypes("number") / 7e3
        trace = LazyTreeClassifier(numeric=numeric).fit(X, y).explain_row(1)
        selected, reached = pd.Series(True, X.index), pd.Series(True, X.index)
        for condition in trace.conditions:
            column = X[condition.attribute]
            selected, reached = (
                selected & holds(condition, column),
                reached & (holds(condition, column) | column.isna()),
            )
        assert selected[1]
        assert tuple(np.flatnonzero(reached & (X.index != 1))) == trace.steps[-1].rows
        assert reached.sum() - selected.sum() == trace.steps[-1].joined


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_trace_survives_json(criterion):
    X, y = random_table(3)
    model = LazyTreeClassifier(criterion=criterion, costs=Costs(tests={"a": 0.01})).fit(X, y.map("xyz".index))
    trace = model.explain_row(4)
    assert Trace.from_dict(json.loads(json.dumps(trace.to_dict(), allow_nan=False))) == trace


def test_a_large_table_keeps_its_cuts_and_says_so():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(0, 40, (50_000, 3)), columns=list("abc"))
    y = X.a + X.b + random.normal(0, 9, len(X)) > 40
    for options in ({}, {"neighbors": 50}):
        trace = LazyTreeClassifier(**options).fit(X, y).explain_row(7)
        refit = LazyTreeClassifier(**options).fit(X.drop(index=7), y.drop(index=7)).explain(X.iloc[7])
        assert [step.counts for step in trace.steps] == [step.counts for step in refit.steps]
        assert "keep the cuts" in trace.notes[0]
