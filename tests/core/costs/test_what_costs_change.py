"""Receipts, the choice between stopping and testing, the cost tables and the price sweep."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lazypath.core import Costs, LazyTreeClassifier, make_method
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.inspection.prices.stops import stop_or_test
from lazypath.core.inspection.prices.sweep import dearest_mistakes, price_sweep
from lazypath.core.report.costs import prices
from lazypath.core.report.path import tables, verdict_figures
from lazypath.core.samples import SAMPLES
from tests.core.algorithms.lazy.support import sample
from tests.core.estimators.test_cost_methods import EXAMPLE, PRICES
from tests.tables import random_costs, random_table

seeds = st.integers(0, 10_000)
criteria = st.sampled_from(["hellinger", "info-gain", "benefit", "multi-cost"])


def priced_walk(seed, criterion, factor=1):
    X, y = random_table(seed)
    costs = random_costs(seed, X, y, factor)
    model = LazyTreeClassifier(criterion=criterion, costs=costs, on_empty="retry")
    return costs, model.fit(X, y).explain_row(len(X) - 1)


@given(seeds, criteria)
def test_a_receipt_bills_each_test_once_and_the_waterfall_climbs_to_its_total(seed, criterion):
    costs, trace = priced_walk(seed, criterion)
    tried = [event.attribute for event in trace.events if event.kind == "empty_subset"]
    names = [each.attribute for each in trace.receipt.purchases]
    assert sorted(names) == sorted({*tried, *(each.attribute for each in trace.path)})
    # The tests a and b share a group, so whichever is bought second is discounted.
    second = [name for name in names if name in costs.groups][1:]
    billed = [costs.groups[name][1] if name in second else costs.tests[name] for name in names]
    assert tables.receipt_table(trace)["Running total"].tolist() == pytest.approx(np.cumsum(billed))
    assert trace.receipt.all_tests is None or trace.receipt.all_tests >= trace.receipt.total
    if names:
        bars, n = verdict_figures.receipt_figure(trace).data[0], len(names)
        assert np.add(bars.base, bars.y)[: n + 1] == pytest.approx([*np.cumsum(billed), sum(billed)])


@given(seeds, criteria, st.sampled_from([1e-6, 0.1, 7, 1e9]))
def test_the_unit_of_cost_scales_the_receipt_and_changes_no_choice(seed, criterion, factor):
    plain, scaled = (priced_walk(seed, criterion, each)[1] for each in (1, factor))
    assert (scaled.label, scaled.path) == (plain.label, plain.path)
    assert scaled.receipt.total / factor == pytest.approx(plain.receipt.total)
    savings = [[each.saving for each in stop_or_test(trace)] for trace in (plain, scaled)]
    assert np.sign(savings[0]).tolist() == np.sign(savings[1]).tolist()


@given(seeds)
def test_what_a_test_saves_per_row_is_its_benefit(seed):
    trace = priced_walk(seed, "benefit")[1]
    for each in stop_or_test(trace):
        step = trace.steps[each.step]
        assert -each.saving * step.size == pytest.approx(step.winner.score)


def test_the_papers_example_on_screen():
    model = make_method("cost-tree", costs=PRICES, guards=False).fit(*EXAMPLE)
    trace = model.explain(list("pxu"), force={0: "a1"})
    assert prices.node_cost_sentence(trace.steps[1]) == (
        "Before any of these tests, NodeCost is 32: a ClassCost of 20, "
        "plus an ArrCost of 4 for each of 3 rows."
    )
    best = tables.scores_table(trace, 1).iloc[0]
    assert best[["Benefit", "ClassCost after", "ArrCost after", "NodeCost after"]].tolist() == [2, 0, 10, 30]
    # At the root, 50 against 32 + 22 + 8, over 8 rows.
    assert prices.stopping_sentence(stop_or_test(trace)) == (
        "Stopping would have been cheaper at step 1: answering 'T' there costs 6.25 per row, against 7.75 "
        "for testing a1 first (4.00 for the test and 3.75 in mistakes)."
    )
    assert prices.stopping_table(stop_or_test(trace))["Cheaper"].tolist() == ["stop: T", "test"]


def test_a_step_chosen_by_gain_shows_its_gain_and_its_benefit():
    X = pd.DataFrame({"a": list("ppqq") * 10 + ["q"] * 5, "b": list("uvuv") * 10 + ["u"] * 5})
    trace = make_method("cost-tree").fit(X, list("yxxx") * 10 + ["x"] * 5).explain(["p", "u"])
    chosen = tables.scores_table(trace, 0).iloc[0]
    # H(10/45) − (20/45) H(1/2)
    assert chosen[["Benefit", "Gain"]].tolist() == pytest.approx([0, 0.7642 - 20 / 45], abs=1e-4)


def test_the_sweep_and_its_baselines_by_hand():
    X, y = sample("german-credit")
    setup = Setup(None, {"criterion": "info-gain", "max_depth": 2}, SAMPLES["german-credit"].costs())
    sweep = price_sweep(setup, X, y, ("good", "bad"), factors=(0.2, 1, 4))
    assert [each.price for each in sweep.points] == [1, 5, 20] and sweep.current.price == 5
    assert [each.test_nothing for each in sweep.points] == [300, 700, 700]

    def total(costs, price):
        folds, was = StratifiedKFold(10, shuffle=True, random_state=0), y.to_numpy(dtype=object)
        said = cross_val_predict(replace(setup, costs=costs).build(), X, was, cv=folds)
        return np.where(was == "bad", price, 1)[said != was].sum()

    dearest = sweep.points[-1]
    assert dearest.total == total(Costs(mistakes={("good", "bad"): 20}), 20)
    assert dearest.ignore_costs == total(None, 20)
    traces = [each.setup.build().fit(X, y).explain_row(0) for each in sweep.points]
    assert prices.answer_sentence(sweep, traces) == (
        "This row's label changes from 'good' to 'bad' between 1 and 5. Its path stays the same."
    )
    lines = {each.name: list(each.y) for each in prices.sweep_figure(sweep, traces).data}
    assert lines["Test nothing"] == [300, 700, 700] and lines["Ignore the costs"][-1] == dearest.ignore_costs


def test_ignoring_the_costs_is_still_billed_for_its_tests():
    X, y = sample("weather")
    free = Setup(None, {"max_depth": 1})
    dear = replace(free, costs=Costs(tests=dict.fromkeys(X, 10)))
    without, sweep = (price_sweep(each, X, y, None, factors=(1,)) for each in (free, dear))
    assert sweep.current.ignore_costs == without.current.ignore_costs + 14 * 10
    assert prices.totals_sentence(sweep).endswith("no better than testing nothing at every price tried.")


def test_a_walk_stops_early_only_at_the_prices_that_are_uneven():
    sweep = price_sweep(Setup(), *sample("weather"), ("yes", "no"), factors=(1, 5))
    assert [each.setup.settings["min_node"] for each in sweep.points] == [None, "sqrt"]


def test_a_free_mistake_moves_around_the_dearest():
    costs = Costs(mistakes={("yes", "no"): 0, ("no", "yes"): 8})
    assert dearest_mistakes(costs, ["no", "yes"], "yes") == [("no", "yes"), ("yes", "no")]
    sweep = price_sweep(Setup(costs=costs), *sample("weather"), ("yes", "no"), factors=(0.1, 1, 2))
    assert [each.price for each in sweep.points] == [0, 8, 16]
    with pytest.raises(InputError, match="'maybe'"):
        price_sweep(Setup(), *sample("weather"), ("yes", "maybe"))
