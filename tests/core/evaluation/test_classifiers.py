"""A user's own estimators as methods."""

import json

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from lazypath.core import Costs, InputError, evaluate, make_method
from lazypath.core.evaluation.digests import digest
from lazypath.core.report.evaluation.files import evaluation_zip
from lazypath.core.report.evaluation.wording import input_notes
from lazypath.core.samples import SAMPLES

TEN = StratifiedKFold(10, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def heart():
    return SAMPLES["heart-disease"].read()


def scores(result):
    return result.scores.drop(columns=["seconds", "method"])


def test_a_classifier_gets_the_table_encoded_and_a_pipeline_that_can_read_it_does_not(heart):
    numbers = list(heart.X.select_dtypes("number"))
    text = [name for name in heart.X if name not in numbers]
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), numbers), (OneHotEncoder(handle_unknown="ignore"), text)
    )
    own = make_pipeline(columns, StandardScaler(), LogisticRegression())
    result = evaluate(
        {"t": heart}, {"own": own, "bare": make_pipeline(StandardScaler(), LogisticRegression())}
    )
    table = result.tables["t"]
    assert table.encoded == {"own": False, "bare": True}
    expected = cross_val_score(own, heart.X, heart.y, cv=TEN, scoring="roc_auc").mean()
    assert table.means["auc"].tolist() == pytest.approx([expected] * 2)
    assert "unchanged" in input_notes(result)[0] and "one-hot" in input_notes(result)[1]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["tables"]["t"]["encoded"]["bare"]


def test_classifiers_without_probabilities_are_scored_by_what_they_have():
    X, y = SAMPLES["iris"].read().X[50:], SAMPLES["iris"].read().y[50:].astype(str)
    result = evaluate((X, y), [RidgeClassifier(), OutputCodeClassifier(GaussianNB(), code_size=8)])
    table = result.tables["table"]
    assert list(table.score_kinds.values()) == ["decision_function", "labels"]
    expected = cross_val_score(RidgeClassifier(), X, y, cv=TEN, scoring="roc_auc").mean()
    assert table.means["auc"].tolist() == pytest.approx([expected, table.means["label_auc"].iloc[1]])
    assert table.means["calibration_error"].isna().all()
    assert table.calibration_curve("RidgeClassifier", table.rarest).empty
    assert evaluation_zip(result, "auc").startswith(b"PK")


def test_a_decision_function_for_pairs_is_not_taken_for_one_for_classes():
    iris, model = SAMPLES["iris"].read(), SVC(decision_function_shape="ovo")
    table = evaluate({"t": iris}, {"svc": model}).tables["t"]
    assert table.score_kinds == {"svc": "labels"}
    expected = np.mean(cross_val_predict(model, iris.X, iris.y, cv=TEN) == iris.y)
    assert table.means.loc["svc", "accuracy"] == pytest.approx(expected)


def test_our_own_estimator_is_the_named_method_with_costs(heart):
    costs = SAMPLES["heart-disease"].costs()
    assert_frame_equal(
        scores(evaluate(heart, make_method("hlazydt", costs=costs))),
        scores(evaluate(heart, "hlazydt", costs=costs)),
    )


def test_a_classifier_labels_by_the_cost_matrix_and_pays_for_every_test():
    iris = SAMPLES["iris"].read()
    first, second = sorted(set(iris.y))[1:]
    costs = Costs(mistakes={(first, second): 50}, tests={iris.X.columns[0]: 2})
    means = evaluate(iris, [GaussianNB(), "naive-bayes"], costs=costs).means("total_cost").iloc[0]
    assert means.iloc[0] == pytest.approx(means.iloc[1]) and means.iloc[0] > 300


@pytest.mark.slow
def test_two_processes_and_finished_folds_give_the_same_results(heart, tmp_path):
    def methods(depth=3):
        return [
            make_pipeline(FunctionTransformer(lambda X: X * 2.0), DecisionTreeClassifier(max_depth=depth))
        ]

    def folds_found(methods):
        done = []
        result = evaluate(heart, methods, resume=tmp_path, progress=lambda count, _: done.append(count))
        return done[0], scores(result)

    usual = scores(evaluate(heart, methods()))
    assert_frame_equal(scores(evaluate(heart, methods(), jobs=2, resume=tmp_path)), usual)
    found, resumed = folds_found(methods())
    assert_frame_equal(resumed, usual)
    assert (found, folds_found(methods(depth=2))[0]) == (10, 0)


def test_editing_a_class_changes_its_digest():
    def defined(factor):
        names = {"GaussianNB": GaussianNB, "__name__": "notebook"}
        exec(f"class Mine(GaussianNB):\n def fit(self, X, y): return super().fit(X * {factor}, y)", names)
        return digest(names["Mine"]())

    assert defined(2) == defined(2) != defined(3)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (LinearRegression(), "LinearRegression is neither"),
        (GaussianNB, r"GaussianNB\(\)"),
        (LogisticRegression(C=-1), "on heart-disease.csv: The classifier failed in fold 1 .*'C' parameter"),
    ],
)
def test_what_cannot_be_evaluated_is_named(heart, method, message):
    with pytest.raises(InputError, match=message):
        evaluate(heart, method)
