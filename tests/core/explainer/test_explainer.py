import datetime
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from lazypath import Explainer, InputError, Trace


def applicants(rows=900, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": random.integers(20, 80, rows),
            "income": random.integers(10, 60, rows) * 1000.0,
            "city": random.choice(["A", "B", "C"], rows),
            "noise": random.normal(size=rows),
        }
    )


def refuses(rows):
    return np.where((rows["age"] > 50) & (rows["income"] <= 30_000) & (rows["city"] != "A"), "no", "yes")


X = applicants()
Y = pd.Series(refuses(X), name="loan")
REFUSED = {"age": 70, "income": 15_000, "city": "B", "noise": 0.0}


def pipeline(last):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    return make_pipeline(columns, last)


def test_a_known_rule_comes_back():
    trace = Explainer(refuses, X).explain(REFUSED)
    assert {*map(str, trace.conditions)} == {"age > 50", "income <= 30000", "city != A"}
    assert (trace.label, trace.stop, trace.fidelity.agreement) == ("no", "agreement", 1)
    assert trace.steps[-1].counts == {"no": trace.matches(X).sum(), "yes": 0}
    assert Trace.from_dict(json.loads(json.dumps(trace.to_dict()))) == trace


def test_a_copy_that_the_model_ignores_stays_out_of_the_rule():
    twins = X.assign(years=X["age"], wage=X["income"])[["years", "wage", *X]]
    explainer = Explainer(refuses, twins)
    for position in np.flatnonzero(Y == "no")[:4]:
        assert {each.attribute for each in explainer.explain_row(position).conditions} == {
            "age",
            "income",
            "city",
        }


def test_the_rows_that_check_a_rule_do_not_choose_it():
    """Labels that are pure noise fit the rows that chose the rule, and only those."""
    random = np.random.default_rng(1)
    wide = pd.DataFrame(random.normal(size=(900, 12))).add_prefix("x")
    explainer = Explainer.from_predictions(wide, random.choice(["a", "b"], 900))
    traces = [explainer.explain_row(position) for position in range(12)]
    agreed, checked = (sum(getattr(each.fidelity, name) for each in traces) for name in ("agreed", "checked"))
    overall = sum(each.steps[-1].counts[each.label] for each in traces) / sum(
        each.steps[-1].size for each in traces
    )
    assert agreed / checked < 0.6 < overall
    assert not any(each.fidelity.faithful for each in traces)


def test_the_label_and_probability_are_the_models_even_with_its_own_threshold():
    gappy = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    model = FixedThresholdClassifier(pipeline(LogisticRegression()), threshold=0.9).fit(gappy, Y)
    explainer, labels, probabilities = (
        Explainer(model, gappy, Y),
        model.predict(gappy),
        model.predict_proba(gappy),
    )
    assert (explainer.labels_ == labels).all() and (explainer.predict(gappy) == labels).all()
    position = np.flatnonzero((labels == "no") & (probabilities[:, 0] < 0.5))[0]
    for trace in (explainer.explain_row(position), explainer.explain(gappy.iloc[position])):
        assert trace.label == "no"
        assert trace.fidelity.probability == pytest.approx(probabilities[position, 0])
    given = trace.matches(gappy) & (labels == "no")
    assert (trace.fidelity.recorded, trace.fidelity.right) == (given.sum(), (Y[given] == "no").sum())


def test_a_row_of_the_table_is_not_its_own_evidence():
    trace = Explainer(refuses, X, Y, groups=np.arange(len(X)) // 2).explain_row(6)
    assert trace.left_out == (6, 7) and trace.recorded == Y[6]
    assert trace.steps[-1].size == trace.matches(X.drop([6, 7])).sum()


def test_many_rows_get_the_paths_that_each_gets_alone():
    explainer = Explainer(refuses, X)
    found = explainer.outcomes(X[:8], with_paths=True)
    assert [tuple(path) for path in found.paths] == [
        explainer.explain(X.iloc[each]).path for each in range(8)
    ]


def test_the_model_gets_frames_like_the_table():
    days = pd.date_range("2024-01-01", periods=len(X), tz="Europe/Paris")
    typed = X.assign(
        age=X["age"].astype("int16"),
        income=X["income"].astype("Int64").mask(X["age"] < 25),
        noise=X["noise"].astype("float32"),
        city=pd.Categorical(X["city"], ["C", "unused", "B", "A"], ordered=True),
        text=X["city"].mask(X["age"] > 75),
        code=X["age"].astype(object),
        grade=(X["age"] // 20).astype("category"),
        flag=X["age"] % 2 == 0,
        when=days,
        day=days.date,
    )
    seen = []

    def model(rows):
        seen.append(rows)
        return rows["age"] > 50

    explainer = Explainer(model, typed)
    explainer.explain(typed.iloc[[3]])
    explainer.sweep(typed.iloc[3], "when")
    assert 3 < len(seen) < 15
    assert all(rows.dtypes.equals(typed.dtypes) for rows in seen)
    pd.testing.assert_frame_equal(seen[2], typed.iloc[[3]].reset_index(drop=True), check_freq=False)
    explainer.predict(typed[:1].assign(age=50.5, city="D", flag=None, day="2030-01-02"))
    new = seen[-1].iloc[0]
    assert (new["age"], new["city"], new["day"]) == (50.5, "D", datetime.date(2030, 1, 2)) and pd.isna(
        new["flag"]
    )


def test_synthetic_rows_keep_one_hot_columns_together():
    def model(rows):
        assert (rows.filter(like="city_").sum(axis=1) == 1).all()
        return (rows["age"] > 50) & ~rows["city_A"]

    dummies = pd.get_dummies(X)
    trace = Explainer(model, dummies).explain_row(np.flatnonzero(model(dummies))[0])
    assert {each.attribute for each in trace.conditions} == {"age", "city_A"}


def test_several_classes_that_are_not_0_to_k():
    model = pipeline(DecisionTreeClassifier()).fit(X, np.select([X["age"] > 60, X["age"] > 40], [30, -7], 5))
    trace = Explainer(model, X).explain({**REFUSED, "age": 45})
    assert (trace.label, trace.rule, trace.classes) == (-7, "40 < age <= 60", ("-7", "5", "30"))


def test_a_model_without_probabilities():
    model = pipeline(LinearSVC()).fit(X, Y)
    trace = Explainer(model, X).explain(REFUSED)
    assert trace.label == model.predict(pd.DataFrame([REFUSED]))[0] and trace.fidelity.probability is None


def test_a_constant_model_has_no_rule_and_no_changes():
    explainer = Explainer(lambda rows: ["yes"] * len(rows), X)
    trace = explainer.explain_row(0)
    assert (trace.label, trace.rule, trace.fidelity.agreement) == ("yes", "", 1)
    assert explainer.counterfactuals(REFUSED) == [] and "every row of the table" in trace.to_html()


def test_a_label_that_no_row_of_the_table_gets():
    trace = Explainer(lambda rows: np.where(rows["age"] > 100, "alert", "fine"), X).explain(
        {**REFUSED, "age": 120}
    )
    assert (trace.label, trace.rule, trace.fidelity.faithful) == ("alert", "", False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("as_frame", [False, True])
def test_a_model_fitted_on_arrays(as_frame):
    numbers = X[["age", "income"]]
    model = DecisionTreeClassifier().fit(numbers.to_numpy(), numbers["age"] > 50)
    explainer = pickle.loads(pickle.dumps(Explainer(model, numbers if as_frame else numbers.to_numpy())))
    assert explainer.explain([70, 20_000]).rule == ("age > 50" if as_frame else "x0 > 50")


def test_changes_are_confirmed_by_the_model():
    changes = Explainer(refuses, X).counterfactuals(REFUSED, locked=["age"])
    assert changes and not any("age" in each.changes for each in changes)
    assert (refuses(pd.DataFrame([{**REFUSED, **each.changes} for each in changes])) == "yes").all()


SCORES = (X["age"] / 100).rename("risk")


@pytest.mark.parametrize(
    ("predictions", "options", "label", "probability"),
    [
        (SCORES, {}, 1, 0.7),
        (SCORES, {"threshold": 0.75}, 0, 0.3),
        (SCORES, {"y": Y}, "no", 0.7),
        (SCORES, {"classes": ["safe", "risky"]}, "risky", 0.7),
        (SCORES * 1000, {"threshold": 600}, 1, None),
        (pd.DataFrame({"young": 1 - SCORES, "old": SCORES}), {}, "old", 0.7),
        (np.column_stack([SCORES, 1 - SCORES]), {"y": Y}, "no", 0.7),
        ((SCORES > 0.5).astype(int), {"classes": ["young", "old"]}, "old", None),
        (Y.astype("category"), {}, Y[SCORES.eq(0.7).idxmax()], None),
    ],
)
def test_labels_scores_and_probabilities_as_stored_predictions(predictions, options, label, probability):
    trace = Explainer.from_predictions(X, predictions, **options).explain_row(SCORES.eq(0.7).idxmax())
    assert (trace.label, trace.fidelity.probability) == (label, pytest.approx(probability))
    assert not trace.fidelity.called


def test_stored_predictions_know_only_the_tables_rows():
    explainer = Explainer.from_predictions(X, Y.mask(X.index == 1))
    assert explainer.explain(X.iloc[2]).label == Y[2] and explainer.labels_[1] is None
    for asked, cause in [
        (lambda: explainer.explain(REFUSED), "only a row of the table"),
        (lambda: explainer.counterfactuals(X.iloc[2]), "no model to call"),
        (lambda: explainer.explain_row(1), "row 2 is missing"),
    ]:
        with pytest.raises(InputError, match=cause):
            asked()


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda rows: rows["salary"], "failed with KeyError: 'salary'"),
        (lambda rows: [1, 0], r"shape \(2,\) for 900 rows"),
        (lambda rows: None, "the single value None"),
        (lambda rows: rows[["age", "income"]], "not probabilities"),
        (LogisticRegression(), "NotFittedError"),
        (LogisticRegression, "not the class"),
        ({"model": 1}, "dict is not a model"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_with_the_cause(model, cause):
    with pytest.raises(InputError, match=cause):
        Explainer(model, X)


@pytest.mark.parametrize(
    ("package", "name", "options"),
    [
        ("lightgbm", "LGBMClassifier", {"verbose": -1}),
        ("xgboost", "XGBClassifier", {"enable_categorical": True}),
    ],
)
def test_boosting_packages_get_their_categories(package, name, options):
    typed = X.astype({"city": "category"})
    model = getattr(pytest.importorskip(package), name)(n_estimators=30, n_jobs=1, **options).fit(
        typed, Y == "yes"
    )
    explainer = Explainer(model, typed, Y, classes=["no", "yes"])
    trace = explainer.explain(REFUSED)
    assert trace.label == "no" and {each.attribute for each in trace.conditions} == {"age", "income", "city"}
    assert trace.fidelity.right == trace.fidelity.recorded > 0 and explainer.counterfactuals(REFUSED)


def test_the_verdict_gives_the_rule_its_agreement_and_how_often_the_model_was_right():
    trace = Explainer(refuses, X, Y.mask(X["age"] == 70, "yes")).explain(REFUSED)
    said, found = " ".join(str(trace).split()), trace.fidelity
    assert said.startswith("Your model predicts: loan is 'no' The model usually says 'no' when ")
    assert f"{found.recorded} real rows meet this rule. The model agrees on {found.agreed} of the" in said
    assert found.right < found.recorded and f"right {found.right} of {found.recorded} times" in said
    assert "lp-player" in trace._repr_html_()


def test_the_verdict_says_when_no_short_rule_is_faithful():
    trace = Explainer(lambda rows: (rows["noise"] * 1e4).astype(int) % 2, X).explain_row(0)
    assert "No short rule is faithful" in str(trace) and "No short rule is faithful" in trace.to_html()
