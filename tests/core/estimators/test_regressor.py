"""The guided walk for an amount."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_regressor
from sklearn.utils.estimator_checks import check_estimator

from lazypath import Explainer, InputError, LazyTreeRegressor, Trace
from lazypath.core.trace import amount_text


def houses(rows=400, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "area": random.uniform(30, 200, rows).round(),
            "town": random.choice(["Ash", "Birch", "Cedar"], rows),
            "built": pd.Timestamp("1990-01-01") + pd.to_timedelta(random.integers(0, 9000, rows), "D"),
            "noise": random.normal(size=rows),
        }
    )
    y = 1_500 * X.area + 90_000 * (X.town == "Ash") + random.normal(0, 15_000, rows)
    X.loc[::9, "area"] = np.nan
    return X, y.round().rename("price")


X, Y = houses()


@pytest.fixture(scope="module")
def model():
    return LazyTreeRegressor(unit="$").fit(X, Y)


@pytest.mark.slow
def test_it_passes_the_checks_of_scikit_learn(monkeypatch):
    monkeypatch.setattr("lazypath.core.algorithms.guided.forest._TREES", 25)
    assert is_regressor(LazyTreeRegressor())
    check_estimator(LazyTreeRegressor())


def test_the_answer_is_that_of_the_rows_that_meet_the_rule(model):
    new, _ = houses(12, seed=1)
    found = model.outcomes(new, with_paths=True)
    for row in range(len(new)):
        trace = model.explain(new.iloc[[row]])
        matching = Y[trace.matches(X)]
        assert 1 <= len(trace.path) <= 4 and trace.matches(new)[row]
        assert trace.steps[-1].counts == {"rows": len(matching)} and len(matching) >= 10
        assert trace.amount == pytest.approx(matching.mean()) == found.amounts[row]
        assert trace.interval == pytest.approx(tuple(matching.quantile([0.1, 0.9])))
        assert trace.interval == tuple(found.intervals[row]) and trace.path == tuple(found.paths[row])


def test_an_amount_has_no_base_rate(model):
    assert model.explain_row(1).base_rate is None


def test_each_step_has_its_distribution_and_each_branch_its_mean(model):
    trace = model.explain_row(1)
    assert trace.steps[0].amounts.mean == pytest.approx(Y.drop(1).mean())
    for step, following in zip(trace.steps, trace.steps[1:], strict=False):
        amounts = Y[list(step.rows)]
        assert step.amounts.median == amounts.median() and sum(step.amounts.bars) == len(amounts)
        assert step.winner.own.mean == pytest.approx(following.amounts.mean)
        for candidate in step.ranked:
            total = sum(each.size * each.mean for each in candidate.branches if each.size)
            assert total == pytest.approx(amounts.sum())
    root = trace.steps[0].amounts
    assert root.bars == tuple(np.histogram(Y.drop(1), root.edges)[0])


@pytest.mark.parametrize("groups", [None, np.arange(len(X)) // 2])
def test_a_row_never_votes_for_itself(groups):
    own = [6] if groups is None else [6, 7]
    changed = Y.copy()
    changed[own] = -1e12
    one, other = (LazyTreeRegressor().fit(X, y, groups=groups).explain_row(6) for y in (Y, changed))
    assert one.path and one.steps == other.steps and one.cautions == other.cautions
    assert (float(one.recorded), float(other.recorded), one.left_out) == (Y[6], -1e12, tuple(own))


def test_it_predicts_unseen_rows_and_its_range_holds(model):
    new, y = houses(500, seed=2)
    assert model.score(new, y) > 0.8
    assert 0.72 <= y.between(*model.outcomes(new).intervals.T).mean() <= 0.88


@pytest.mark.parametrize(("scale", "shift"), [(-1, 0), (1e-15, 0), (1, 1e13), (1e100, 0), (1, -250_000)])
def test_the_rule_does_not_depend_on_the_sign_or_size_of_the_amounts(model, scale, shift):
    plain, moved = model.explain_row(1), LazyTreeRegressor().fit(X, Y * scale + shift).explain_row(1)
    assert {each.attribute for each in moved.path} >= {"area"}
    assert (moved.amount - shift) / scale == pytest.approx(plain.amount, rel=0.15)
    assert moved.interval[0] < moved.amount < moved.interval[1]


def test_noise_gets_no_rule():
    noise = np.random.default_rng(3).normal(size=len(X))
    trace = LazyTreeRegressor().fit(X, noise).explain(X.iloc[0])
    assert (trace.stop, trace.rule, trace.amount) == ("no_signal", "", pytest.approx(noise.mean()))


def test_a_constant_target_is_its_own_answer():
    model = LazyTreeRegressor().fit(X, np.full(len(X), 0.1))
    trace = model.explain_row(0)
    assert (trace.amount, trace.interval, trace.rule, trace.stop) == (0.1, (0.1, 0.1), "", "pure")
    assert not trace.cautions and set(model.predict(X)) == {0.1}


def test_rows_without_an_amount_are_left_out_and_can_be_explained():
    with pytest.warns(UserWarning, match="40 row.* without an amount"):
        trace = LazyTreeRegressor().fit(X, Y.mask(Y.index % 10 == 0)).explain_row(10)
    assert (trace.training_rows, trace.recorded) == (360, None) and np.isfinite(trace.amount)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y.mask(Y.index == 4, -np.inf), "'price' is infinite in row 5"),
        (Y * np.nan, "No row has an amount"),
        (Y.astype(object).mask(Y.index == 4, "ask"), "it holds 'ask', which is not a number"),
        (pd.to_timedelta(Y, "s"), "holds durations"),
        (Y * 1e200, "too large"),
    ],
)
def test_what_is_no_amount_is_refused(y, message):
    with pytest.raises(InputError, match=message):
        LazyTreeRegressor().fit(X, y)


def test_extreme_values_get_a_caution(model):
    assert not model.explain_row(1).steps[-1].amounts.outliers
    trace = LazyTreeRegressor(unit="$", max_depth=0).fit(X, Y.mask(Y.index == 4, 9e7)).explain_row(1)
    assert trace.cautions[0].startswith("One extreme value, $90,000,000, pulls the mean of these rows up.")
    assert f"${round(trace.steps[0].amounts.median, -3):,.0f}" in trace.cautions[0]


def test_one_mistyped_amount_does_not_spoil_the_other_rows():
    new, y = houses(200, seed=5)
    model = LazyTreeRegressor().fit(X, Y.mask(Y.index == 4, 9e7))
    assert np.median(np.abs(model.predict(new) - y)) < np.median(np.abs(y - Y.mean())) / 2


def test_rules_rarely_name_a_column_that_does_not_matter(model):
    paths = model.outcomes(houses(200, seed=5)[0], with_paths=True).paths
    assert np.mean([any(each.attribute in ("noise", "built") for each in path) for path in paths]) < 0.1


def test_a_heavy_tail_does_not_hide_the_pattern():
    y = np.exp(Y / 80_000) * (1 + np.random.default_rng(0).pareto(1.2, len(Y)))
    model = LazyTreeRegressor().fit(X, y)
    small, large = (model.explain({"area": area, "town": "Birch"}) for area in (40, 190))
    assert small.amount < large.amount and "area" in small.rule and "area" in large.rule


def test_five_rows_give_their_mean_with_cautions():
    trace = LazyTreeRegressor().fit(X[:5], Y[:5]).explain_row(0)
    assert (trace.rule, trace.amount) == ("", pytest.approx(Y[1:5].mean()))
    assert "range is too narrow" in trace.cautions[0] and "too few cases" in trace.cautions[1]
    with pytest.raises(InputError, match="nothing to learn from"):
        LazyTreeRegressor().fit(X[:1], Y[:1]).explain_row(0)


def test_a_trace_of_an_amount_is_stored_under_a_version_that_release_1_refuses(model):
    trace = model.explain_row(1)
    plain = json.loads(json.dumps(trace.to_dict(), allow_nan=False))
    assert (plain["format_version"], plain["amount"]) == (2, trace.amount)
    assert Trace.from_dict(plain) == trace


@pytest.mark.parametrize(
    ("value", "unit", "spread", "text"),
    [
        (212_345.6, "", 91_000, "212,000"),
        (-1_234.5, "$", 900, "-$1,230"),
        (12.34, "€", 20, "€12.34"),
        (12.3, "€", None, "€12.30"),
        (23.456, "%", 11, "23.5%"),
        (2013.43, "", 2, "2,013.4"),
        (0.00003, "days", 100, "0 days"),
        (-1e-12, "", 1, "0"),
        (0.012345, "", 0.02, "0.0123"),
        (3.21e-9, "", 1e-9, "3.21e-09"),
        (1_234_567.89, "", None, "1,234,567.89"),
    ],
)
def test_an_amount_is_written_with_its_unit_and_sensible_digits(value, unit, spread, text):
    assert amount_text(value, unit, spread) == text


def test_a_change_moves_the_estimate_far_or_reaches_the_goal(model):
    row = {"area": 100, "town": "Birch", "noise": 0.0, "built": pd.Timestamp("2000-01-01")}
    own, step = model.explain(row).amount, (Y.quantile(0.9) - Y.quantile(0.1)) / 4
    found = model.counterfactuals(row)
    assert {"town": "Ash"} in [each.changes for each in found]
    for each in found:
        assert each.label == model.explain(row | each.changes).amount and abs(each.label - own) >= step
    (first, *_) = reaching = model.counterfactuals(row, goal=260_000, locked=["town"])
    assert first.changes["area"] > 140 and all(each.label >= 260_000 for each in reaching)
    assert not model.counterfactuals(row, goal=1e9)


def test_a_sweep_gives_the_estimate_and_its_range_at_each_value(model):
    sweep = model.sweep({"area": 100, "town": "Birch"}, "area")
    last = model.explain({"area": sweep.values[-1], "town": "Birch"})
    assert (sweep.amounts[-1], tuple(sweep.intervals[-1])) == (last.amount, last.interval)
    assert sweep.amounts[-1] > 2 * sweep.amounts[0] and not sweep.stretches


@pytest.mark.parametrize("of_a_model", [False, True])
def test_an_amount_has_no_classes(of_a_model):
    model = LazyTreeRegressor().fit(X, Y)
    if of_a_model:
        model = Explainer(model, X, Y)
    trace, outcomes = model.explain_row(3), model.outcomes(X[:4])
    sweep = model.sweep(X.iloc[3], X.columns[0])
    assert not hasattr(model, "classes_")
    assert trace.classes == sweep.classes == () and not any(step.probabilities for step in trace.steps)
    assert outcomes.probabilities.shape == (4, 0) and outcomes.given.tolist() == [-1] * 4
    assert sweep.probabilities.size == 0
    assert trace.to_dict()["steps"][0]["counts"] == {"rows": len(X) - 1}
