"""A model's risk, its ranked reasons, and the rule for a score."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from lazypath import Explainer, InputError, Trace
from lazypath.core.errors import TableWarning
from lazypath.core.report.path.verdict_wording import verdict


@pytest.fixture(scope="module")
def X():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "debt": random.normal(40, 12, 1_500).round(),
            "income": random.lognormal(10, 0.5, 1_500).round(),
            "late": random.poisson(0.6, 1_500),
            "age": random.integers(20, 70, 1_500),
            "region": random.choice(list("NESW"), 1_500),
        }
    )


def rare(rows):
    """Nobody reaches a half."""
    return expit(-4.6 + 2 * (rows["debt"] > 55) + 2.2 * (rows["late"] >= 2) + 0.002 * rows["age"])


def effects(trace):
    return {each.attribute: each.effect for each in trace.reasons}


def test_the_effects_of_a_logistic_regression_are_its_centred_terms(X):
    X = X.drop(columns="region").assign(income=X["income"] / 10_000)
    y = np.random.default_rng(1).random(len(X)) < expit(0.08 * X["debt"] - X["income"] + X["late"] - 2)
    model = LogisticRegression(max_iter=1_000).fit(X, y)
    explainer = Explainer(model, X)
    for row in range(3):
        terms = (X.iloc[row] - X.mean()) * model.coef_[0]
        trace = explainer.explain_row(row)
        assert effects(trace) == pytest.approx(terms.to_dict(), abs=0.002)
        assert [each.attribute for each in trace.reasons] == terms.abs().sort_values().index[::-1].tolist()


def test_the_effects_are_close_to_shapley_values_that_are_worked_out_in_full(X):
    def level(rows):
        return (rows["debt"] > 45) * rows["late"] * (rows["age"] < 40) * 1.5 + (rows["region"] == "N") - 3

    row, names = {"debt": 60, "late": 2, "age": 25, "region": "N"}, ["debt", "late", "age", "region"]
    exact = dict.fromkeys(names, 0.0)
    for order in itertools.permutations(names):
        means = [level(X.assign(**{name: row[name] for name in order[:size]})).mean() for size in range(5)]
        for name, change in zip(order, np.diff(means), strict=True):
            exact[name] += change / math.factorial(4)
    trace = Explainer(lambda rows: expit(level(rows)), X).explain({**row, "income": 1})
    assert effects(trace) == pytest.approx(exact, abs=0.15)


def test_a_model_that_needs_either_of_two_facts_gets_both_and_no_other(X):
    explainer = Explainer(lambda rows: (rows["debt"] > 55) | (rows["late"] >= 2), X)
    trace = explainer.explain({"debt": 70, "late": 3, "age": 69, "income": 900, "region": "S"})
    assert set(effects(trace)) == {"debt", "late"}
    assert min(effects(trace).values()) > 1
    assert (trace.score, trace.percentile) == (None, None)


def test_a_copy_that_the_model_ignores_is_no_reason(X):
    copied = X.assign(**{"debt in tenths": X["debt"] * 10})
    trace = Explainer(rare, copied).explain_row(int(X["debt"].argmax()))
    assert set(effects(trace)) == {"debt", "late", "age"}


def test_one_hot_columns_are_one_reason(X):
    coded = pd.get_dummies(X, dtype=int)
    explainer = Explainer(lambda rows: expit(2 * rows["region_N"] - rows["region_S"]), coded)
    (reason,) = explainer.explain_row(int(coded["region_N"].argmax())).reasons
    assert (reason.attribute, reason.value, len(reason.columns)) == ("region", "N", 4)


@pytest.mark.parametrize("model", [rare, lambda rows: 3.5 * rows["debt"] * (1 + rows["late"])])
def test_a_row_gets_the_same_reasons_alone_and_in_any_batch(X, model):
    explainer, new = Explainer(model, X[:1_000]), X[1_000:1_012]
    batch, other = (explainer.outcomes(rows, with_paths=True) for rows in (new, new[::-3]))
    assert list(other.reasons) == list(batch.reasons[::-3])
    for row in range(len(new)):
        trace = explainer.explain(new.iloc[[row]])
        assert (trace.reasons, trace.score) == (batch.reasons[row], batch.scores[row])
        assert (list(trace.path), trace.fidelity.faithful) == (batch.paths[row], batch.faithful[row])


def test_where_the_label_says_little_the_risk_comes_first_and_the_rule_describes_the_score(X):
    scores = rare(X)
    row = int(scores.argsort().iloc[-2])
    trace = Explainer(rare, X, classes=["repaid", "default"]).explain_row(row)
    assert (trace.label, trace.score) == ("repaid", scores[row])
    assert trace.percentile == pytest.approx(100 * (scores < scores[row]).mean())
    assert {each.attribute for each in trace.conditions} == {"debt", "late"}
    assert trace.steps[-1].mean_score == pytest.approx(scores[trace.matches(X)].drop(row).mean())
    said = verdict(trace)
    assert said.headline == "Your model gives: 43% chance that prediction is 'default'"
    assert f"about {scores[row] / scores.mean():.0f} times the usual rate" in said.risk
    assert "higher than 99% of rows" in said.risk
    assert Trace.from_dict(trace.to_dict()) == trace


def test_the_reasons_turn_round_with_the_class_of_interest(X):
    def model(rows):
        return np.column_stack([1 - rare(rows), rare(rows)])

    one, other = (Explainer(model, X, classes="ab", pos_label=each).explain_row(0) for each in "ab")
    assert one.score + other.score == pytest.approx(1)
    assert effects(one) == pytest.approx({name: -each for name, each in effects(other).items()})


def test_each_of_three_classes_has_reasons_of_its_own(X):
    def model(rows):
        weights = np.column_stack([np.exp(rows["late"]), np.exp(rows["debt"] / 40), np.ones(len(rows))])
        return weights / weights.sum(axis=1, keepdims=True)

    row = {"late": 4, "debt": 60, "age": 30, "income": 1, "region": "N"}
    own, named = (Explainer(model, X, pos_label=each).explain(row) for each in (None, 1))
    assert (own.risk.label, named.risk.label) == ("0", "1")
    assert effects(own)["late"] > 0 > effects(named)["late"]


def test_stored_scores_get_the_steps_of_their_path(X):
    scores = rare(X)
    trace = Explainer.from_predictions(X, scores).explain_row(int(scores.argmax()))
    first, last = trace.steps[0].mean_score, trace.steps[-1].mean_score
    assert not trace.risk.from_model
    assert set(effects(trace)) == {each.attribute for each in trace.path} == {"debt", "late"}
    assert sum(effects(trace).values()) == pytest.approx(logit(last) - logit(first))


def test_a_model_that_refuses_mixed_rows_gets_the_steps_of_its_path(X):
    known = set(zip(X["income"], X["debt"], strict=True))

    def model(rows):
        assert known.issuperset(zip(rows["income"], rows["debt"], strict=True))
        return rare(rows)

    explainer, row = Explainer(model, X), int(rare(X).argmax())
    trace = explainer.explain_row(row)
    assert (trace.risk.from_model, set(effects(trace))) == (False, {"debt", "late"})
    with pytest.warns(TableWarning, match="synthetic"):
        assert explainer.row_outcomes([row], with_paths=True).reasons[0]


def test_synthetic_rows_check_a_rule_that_few_real_rows_meet(X):
    def model(rows):
        return (rows["debt"] > 60) & (rows["late"] >= 2)

    row = int(model(X).argmax())
    called, stored = Explainer(model, X), Explainer.from_predictions(X, model(X), min_support=2)
    fidelity = called.explain_row(row).fidelity
    assert fidelity.checked < 10
    assert (fidelity.faithful, fidelity.synthetic) == (True, 1_000)
    assert stored.explain_row(row).fidelity.faithful is not True


def test_top_fixes_a_threshold_and_keeps_ties_together(X):
    explainer = Explainer(lambda rows: rows["late"] / 10, X, top=0.05)
    assert (X["late"] >= 3).mean() < 0.05 < (X["late"] >= 2).mean()
    assert (explainer.labels_ == (X["late"] >= 2)).all()
    assert explainer.predict(X[X["late"] == 1]).sum() == 0
    assert explainer.explain_row(0).risk.threshold == 0.2


@pytest.mark.parametrize("options", [{"top": 5}, {"top": 0}, {"top": 0.1, "threshold": 0.2}])
def test_a_wrong_top_is_refused(X, options):
    with pytest.raises(InputError, match="top"):
        Explainer(rare, X, **options)
