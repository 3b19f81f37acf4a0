"""Every figure against scikit-learn's own cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import (
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from lazypath.core import Costs, evaluate, make_method
from lazypath.core.evaluation.metrics import calibration, calibration_error
from lazypath.core.samples import SAMPLES

TEN = StratifiedKFold(10, shuffle=True, random_state=0)
FIVE_BY_TWO = RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=0)
FITS = {"return_estimator": True, "return_indices": True}


def only_table(*args, **how):
    (table,) = evaluate(*args, **how).tables.values()
    return table


@pytest.mark.slow
@pytest.mark.parametrize(("folds", "splitter"), [("10", TEN), ("5x2", FIVE_BY_TWO)])
@pytest.mark.parametrize("rare", ["a first name", "z last name"])
def test_two_classes_are_scored_for_the_rarer_whatever_its_name(folds, splitter, rare):
    table = SAMPLES["hepatitis"].read()
    y = pd.Series(np.where(table.y == "died", rare, "common"))
    for_rare = {"pos_label": rare, "zero_division": 0}
    scoring = {
        "accuracy": "accuracy",
        "precision": metrics.make_scorer(metrics.precision_score, **for_rare),
        "recall": metrics.make_scorer(metrics.recall_score, **for_rare),
        "f1": metrics.make_scorer(metrics.f1_score, **for_rare),
        "label_auc": "balanced_accuracy",
    }
    expected = cross_validate(make_method("hlazydt"), table.X, y, cv=splitter, scoring=scoring, **FITS)
    found = only_table((table.X, y), "hlazydt", folds=folds)
    assert found.positive == rare
    for name in scoring:
        assert found.scores[name].tolist() == pytest.approx(expected[f"test_{name}"])
    place = sorted({rare, "common"}).index(rare)
    areas = [
        metrics.roc_auc_score(y[test] == rare, model.predict_proba(table.X.iloc[test])[:, place])
        for model, test in zip(expected["estimator"], expected["indices"]["test"], strict=True)
    ]
    assert found.scores["auc"].tolist() == pytest.approx(areas)
    assert found.spreads.loc["hlazydt", "auc"] == pytest.approx(np.std(areas, ddof=1))


def test_more_classes_are_scored_each_against_the_rest():
    table = SAMPLES["cars"].read()
    scoring = {
        "precision": metrics.make_scorer(metrics.precision_score, average="macro", zero_division=0),
        "recall": "recall_macro",
        "f1": "f1_macro",
        "auc": "roc_auc_ovr",
    }
    y = table.y.astype(str).factorize(sort=True)[0]
    expected = cross_validate(make_method("c45"), table.X, y, cv=TEN, scoring=scoring)
    found = only_table((table.X, y), "c45")
    for name in scoring:
        assert found.scores[name].tolist() == pytest.approx(expected[f"test_{name}"])


def test_the_matrix_and_curves_pool_the_folds():
    table = SAMPLES["hepatitis"].read()
    X, y, model = table.X, table.y.astype(str), make_method("c45")
    labels, estimates = (
        cross_val_predict(model, X, y, cv=TEN, method=m) for m in ("predict", "predict_proba")
    )
    found, died = only_table((X, y), "c45"), estimates[:, 0]
    assert found.confusion("c45").to_numpy().tolist() == metrics.confusion_matrix(y, labels).tolist()
    roc = found.roc_curve("c45", "died")
    assert metrics.auc(*roc.T.to_numpy()) == pytest.approx(metrics.roc_auc_score(y == "died", died))
    curve = found.precision_recall_curve("c45", "died")
    area = np.diff(curve["recall"], prepend=0) @ curve["precision"]
    assert area == pytest.approx(metrics.average_precision_score(y == "died", died))


def test_calibration_matches_scikit_learn():
    random = np.random.default_rng(0)
    estimates = random.random(500)
    has = random.random(500) < estimates**2
    observed, mean = calibration_curve(has, estimates, n_bins=10)
    assert calibration(has, estimates)[["observed", "estimate"]].T.to_numpy() == pytest.approx(
        np.array([observed, mean])
    )


def test_calibration_error_by_hand():
    # Four rows at 1.0, of which two come true; one row at 0.25, which does not.
    estimates = np.array([1, 1, 1, 1, 0.25])
    found = calibration_error(np.array([1, 1, 0, 0, 0]), np.column_stack([1 - estimates, estimates]), [1])
    assert found == pytest.approx((4 * 0.5 + 0.25) / 5)


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("naive-bayes", GaussianNB()),
        ("sklearn-tree", DecisionTreeClassifier(criterion="entropy", random_state=0)),
    ],
)
def test_baselines_are_scikit_learns(name, model):
    table = SAMPLES["iris"].read()
    expected = cross_validate(model, table.X, table.y, cv=TEN)["test_score"]
    assert only_table(table, name).scores["accuracy"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("folds", ["10", "5x2"])
def test_total_cost_is_for_the_whole_table_once(folds):
    # One test tells all, except that one "b" of twenty looks like an "a".
    X = pd.DataFrame({"sign": ["p"] * 21 + ["q"] * 19})
    y = pd.Series(["a"] * 20 + ["b"] * 20)
    costs = Costs(mistakes={("a", "b"): 2, ("b", "a"): 7}, tests={"sign": 0.25})
    found = only_table((X, y), ["lazydt", "sklearn-tree", "naive-bayes"], costs=costs, folds=folds)
    assert found.means["total_cost"].tolist() == pytest.approx([2 + 40 * 0.25] * 3)
    assert found.means["path_length"].tolist()[:2] == [1, 1]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(8))
def test_with_rare_classes_every_metric_is_scikit_learns_on_the_pooled_predictions(seed):
    random = np.random.default_rng(seed)
    sizes = [*random.integers(12, 40, 1 + seed % 3), random.integers(2, 8)]
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X, model = random.normal(y[:, None], 0.8, (len(y), 2)), GaussianNB()
    labels, rates = (cross_val_predict(model, X, y, cv=TEN, method=m) for m in ("predict", "predict_proba"))
    scored = [1] if len(sizes) == 2 else list(range(len(sizes)))
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        y, labels, labels=scored, average="macro", zero_division=0
    )

    def calibration_of(each):
        observed, mean = calibration_curve(y == each, rates[:, each], n_bins=10)
        rows = np.histogram(rates[:, each], 10, (0, 1))[0]
        return np.average(abs(observed - mean), weights=rows[rows > 0])

    expected = {
        "accuracy": metrics.accuracy_score(y, labels),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "auc": np.mean([metrics.roc_auc_score(y == each, rates[:, each]) for each in scored]),
        "label_auc": np.mean([metrics.balanced_accuracy_score(y == each, labels == each) for each in scored]),
        "calibration_error": np.mean([calibration_of(each) for each in scored]),
        "total_cost": metrics.zero_one_loss(y, labels, normalize=False),
    }
    assert only_table((X, y), model).means.iloc[0][list(expected)].to_dict() == pytest.approx(expected)


def test_recall_is_that_of_the_confusion_matrix():
    with pytest.warns(UserWarning, match="fewer than 10 rows"):
        found = only_table(SAMPLES["heart-disease"].read(target="restecg"), "c45")
    counts = found.confusion("c45").to_numpy()
    assert found.means.loc["c45", "recall"] == pytest.approx((counts.diagonal() / counts.sum(axis=1)).mean())
    assert found.means.loc["c45", "recall"] == pytest.approx(0.362, abs=5e-4)
