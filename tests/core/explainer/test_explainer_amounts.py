"""A user's own regressor. Its number is the answer."""

import json

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from lazypath import Explainer, InputError, Trace
from tests.core.estimators.test_regressor import X, Y


def regressor():
    columns = make_column_transformer((OneHotEncoder(), ["town"]), ("passthrough", ["area", "noise"]))
    return make_pipeline(columns, HistGradientBoostingRegressor(max_iter=30)).fit(X, Y)


def rent(rows):
    return 12.5 * rows["area"].fillna(100) + 0.1


def test_the_answer_is_the_models_own_number():
    model = regressor()
    explainer, predicted = Explainer(model, X, Y, unit="$"), model.predict(X)
    trace = explainer.explain_row(2)
    rows = trace.matches(X) & (X.index != 2)
    assert trace.amount == predicted[2] == explainer.explain(X.iloc[2]).amount and trace.path
    assert trace.interval == pytest.approx(tuple(np.quantile(predicted[rows], [0.1, 0.9])))
    assert trace.fidelity.error == pytest.approx(np.abs(predicted - Y)[rows].mean())
    assert trace.fidelity.faithful and 0 < trace.fidelity.checked < rows.sum()
    assert f"Your model predicts: price is ${predicted[2]:,.0f}" in str(trace)
    assert Trace.from_dict(json.loads(json.dumps(trace.to_dict()))) == trace
    assert (explainer.predict(X) == predicted).all() and (
        explainer.outcomes(X[:9]).amounts == predicted[:9]
    ).all()
    with pytest.raises(InputError, match="no probabilities"):
        explainer.predict_proba(X)


def test_a_function_or_a_column_of_numbers_is_explained_by_the_column_that_it_uses():
    for explainer in (Explainer(rent, X), Explainer.from_predictions(X, rent(X))):
        trace = explainer.explain_row(2)
        assert trace.amount == rent(X)[2] and {each.attribute for each in trace.path} == {"area"}


def test_numbers_from_0_to_1_are_amounts_only_if_the_user_says_so():
    fractions = rent(X) / 5_000
    assert Explainer.from_predictions(X, fractions).explain_row(2).amount is None
    assert Explainer.from_predictions(X, fractions, amount=True).explain_row(2).amount == fractions[2]


def test_predictions_that_no_rule_describes_are_not_given_a_reason():
    noise = np.random.default_rng(0).normal(size=len(X))
    traces = [Explainer.from_predictions(X, noise).explain_row(row) for row in range(5)]
    assert all("No short rule" in str(each) and not each.fidelity.faithful for each in traces)


def test_a_missing_or_infinite_prediction_gets_a_message():
    with pytest.raises(InputError, match="row 3 is missing"):
        Explainer.from_predictions(X, rent(X).mask(X.index == 2)).explain_row(2)
    with pytest.raises(InputError, match="infinite in row 3"):
        Explainer.from_predictions(X, rent(X).mask(X.index == 2, np.inf))


def test_a_change_is_judged_by_the_model_itself():
    (change,) = Explainer(rent, X).counterfactuals(X.iloc[2], goal=2_000)
    assert change.changes == {"area": 160} and change.label == 2_000.1
