"""With one of our methods, the reasons are the path's own steps."""

import json

import numpy as np
import pandas as pd
import pytest

from lazypath import LazyTreeClassifier, LazyTreeRegressor, Trace, make_method
from lazypath.core.estimators import METHODS


def applicants(rows=240, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "debt": random.integers(0, 100, rows).astype(float),
            "home": random.choice(["own", "rent", "other"], rows),
            "age": random.integers(20, 70, rows),
        }
    )
    bad = (X["debt"] > 60) & (X["home"] != "own") | (random.random(rows) < 0.05)
    X.loc[::17, "debt"] = np.nan
    return X, np.where(bad, "bad", "good")


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_a_row_gets_the_same_score_and_reasons_alone_and_in_a_batch(method):
    model, new = make_method(method).fit(*applicants()), applicants(5, seed=1)[0]
    batch = model.outcomes(new, with_paths=True)
    for row in range(len(new)):
        trace = model.explain(new.iloc[[row]])
        assert trace.risk.label == "bad"
        assert trace.score == pytest.approx(batch.scores[row]) == trace.probabilities["bad"]
        alone, together = (
            {(r.attribute, r.value): r.effect for r in each} for each in (trace.reasons, batch.reasons[row])
        )
        assert alone == pytest.approx(together)


def test_an_effect_has_the_sign_of_the_change_in_the_rate():
    # The two rows at the end of the path are both "no". Smoothing towards a half would say that the risk rose.
    X = [{"kind": "a"}] * 2 + [{"kind": "b"}] * 98
    trace = LazyTreeClassifier().fit(X, ["no"] * 97 + ["yes"] * 3).explain({"kind": "a"})
    (reason,) = trace.reasons
    assert (reason.attribute, reason.value, trace.risk.label, trace.risk.usual) == ("kind", "a", "yes", 0.03)
    assert reason.effect < 0


def test_the_effects_on_an_amount_lead_from_the_mean_to_the_estimate():
    X, _ = applicants()
    y = 10 * X["age"] - 300 * (X["home"] == "rent")
    model, row = LazyTreeRegressor().fit(X, y), {"debt": 5, "home": "rent", "age": 68}
    trace = model.explain(row)
    effects = {each.attribute: each.effect for each in trace.reasons}
    assert effects["home"] < 0 < effects["age"]
    assert sum(effects.values()) == pytest.approx(trace.score - y.mean())
    (together,) = model.outcomes([row], with_paths=True).reasons
    assert {each.attribute: each.effect for each in together} == pytest.approx(effects)


def test_with_more_classes_the_reasons_are_for_the_rows_own_label():
    X, _ = applicants()
    trace = LazyTreeClassifier().fit(X, X["home"]).explain({"debt": 5, "home": "rent", "age": 68})
    assert trace.risk.label == "rent"
    assert [(each.attribute, each.effect > 0) for each in trace.reasons] == [("home", True)]


def test_the_json_holds_the_score_and_the_reasons():
    trace = make_method("guided").fit(*applicants()).explain({"debt": 90, "home": "rent", "age": 30})
    plain = json.loads(json.dumps(trace.to_dict()))
    assert plain["score"] == trace.score > 0.5
    assert plain["reasons"][0] == {"attribute": "home", "value": "rent", "effect": trace.reasons[0].effect}
    assert Trace.from_dict(plain).reasons == trace.reasons
