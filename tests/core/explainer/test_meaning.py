"""Nothing that decides a label is guessed."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from lazypath import Analysis, Explainer, InputError
from lazypath.core.data.reading import ReadOptions
from lazypath.core.errors import TableWarning

random = np.random.default_rng(0)
X = pd.DataFrame({"debt": random.integers(0, 100, 300), "years": random.integers(100, 140, 300)})
Y = pd.Series(np.where(X["debt"] > 70, "bad", "good"), name="outcome")
NOISE = pd.Series(random.choice(["bad", "good"], 300), name="outcome")
MODEL = LogisticRegression(C=0.0005).fit(X, Y)
RISK = MODEL.predict_proba(X)[:, 0]
FLAGGED = np.where(RISK >= 0.2, "bad", "good").tolist()


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (MODEL, {"pos_label": "bad"}),
        (MODEL, {"classes": ["good", "bad"]}),
        (MODEL.predict_proba, {"pos_label": "bad"}),
        (lambda rows: MODEL.predict_proba(rows)[:, 0], {"y": Y}),
        (lambda rows: MODEL.predict_proba(rows)[:, 0], {"y": NOISE, "pos_label": "bad"}),
        (lambda rows: MODEL.predict_proba(rows)[:, 1], {"y": Y, "pos_label": "bad"}),
        (LogisticRegression(C=0.0005).fit(X, Y == "bad"), {"y": Y}),
    ],
)
def test_a_threshold_goes_to_the_class_that_is_named_or_evident(model, options):
    explainer = Explainer(model, X, threshold=0.2, **options)
    assert explainer.labels_.tolist() == FLAGGED and explainer.pos_label_ == "bad"
    assert explainer.explain_row(0).fidelity.positive == "bad"


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (MODEL, {"y": Y, "threshold": 0.2}, "not clear to which .* pos_label"),
        (lambda rows: rows["debt"] / 100, {"y": NOISE, "threshold": 0.2}, "pos_label"),
        (MODEL, {"pos_label": "bad", "threshold": 30}, "between 0 and 1. For 30%, give 0.3"),
        (lambda rows: rows["debt"] / 100, {"threshold": 30}, "between 0 and 1"),
        (MODEL, {"pos_label": "bda"}, "Unknown class 'bda'"),
        (lambda rows: 900 - rows["debt"], {"y": Y, "pos_label": "bad", "threshold": 830}, "go with 'good'"),
    ],
)
def test_otherwise_it_is_asked_for(model, options, cause):
    with pytest.raises(InputError, match=cause):
        Explainer(model, X, **options)


def test_a_stored_threshold_of_release_2_goes_to_the_second_class():
    stored = ReadOptions.from_dict({"format_version": 2, "threshold": 0.2})
    labels = Analysis(X.assign(outcome=Y), model=MODEL, **stored.given()).predictor.model.labels_
    assert labels.tolist() == np.where(1 - RISK >= 0.2, "good", "bad").tolist()


def test_the_class_of_interest_leads_the_overview_but_a_label_there_changes_no_label():
    analysis = Analysis(X.assign(outcome=Y), model=MODEL, pos_label="good", threshold=0.8)
    assert analysis.predictor.target.label == "good"
    assert analysis.overview(label="bad").segments.cases == (RISK > 0.2).sum()


@pytest.mark.parametrize("as_function", [False, True])
def test_numbered_classes_take_the_names_that_they_agree_with(as_function):
    number = X["debt"] // 34
    names, model = np.array(["low", "medium", "high"]), DecisionTreeClassifier().fit(X, number)
    model = (lambda rows, tree=model: tree.predict_proba(rows)) if as_function else model
    assert (Explainer(model, X, names[number]).labels_ == names[number]).all()
    assert (Explainer(model, X, classes=names[::-1]).labels_ == names[2 - number]).all()
    with pytest.warns(TableWarning, match="not clear which recorded classes"):
        explainer = Explainer(model, X, random.permutation(names[number]))
    assert (explainer.labels_ == number).all() and explainer.explain_row(0).fidelity.right is None


def test_0_and_1_beside_outcomes_1_and_2():
    model = DecisionTreeClassifier().fit(X, (Y == "bad") * 1)
    assert (Explainer(model, X, (Y == "bad") + 1).labels_ == (Y == "bad") + 1).all()


def test_a_regressor_is_one_even_between_0_and_1():
    model = LinearRegression().fit(X, X["debt"] / 200 + 0.2)
    for given in (model, model.predict):
        assert Analysis(X, model=given).explain_row(0).amount == model.predict(X)[0]


@pytest.mark.filterwarnings("ignore::lazypath.core.errors.TableWarning")
@pytest.mark.parametrize("target", [None, "outcome"])
def test_other_scores_are_an_amount_until_there_is_a_threshold(target):
    points = pd.Series(MODEL.decision_function(X) + random.normal(0, 0.5, 300)) * -100
    for frame, source, first in [
        (X.assign(points=points, outcome=Y), {"predictions": "points"}, points[0]),
        (X.assign(outcome=Y), {"model": lambda rows: rows["debt"] * 2.5}, X["debt"][0] * 2.5),
    ]:
        trace = Analysis(frame, target, **source).explain_row(0)
        assert trace.amount == first and list(trace.instance) == ["debt", "years"]
        assert Analysis(frame, target, threshold=first, **source).explain_row(0).label == "bad"


@pytest.mark.parametrize("name", ["y", "predictions"])
def test_an_index_in_another_order_is_refused(name):
    given = {"predictions": Y, "y": Y} | {name: Y.sort_values()}
    with pytest.raises(InputError, match=rf"{name}.loc\[X.index\].*{name}.to_numpy"):
        Explainer.from_predictions(X, **given)
