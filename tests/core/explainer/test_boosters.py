"""LightGBM, XGBoost and CatBoost as estimators, as native boosters, and from their own files."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

from lazypath import Analysis, Explainer, InputError

random = np.random.default_rng(0)
FILE = pd.DataFrame(
    {
        "years in job": random.integers(0, 4, 400),
        "debt": random.integers(0, 100, 400),
        "branch": random.choice([10, 20, 30], 400),
        "grade": random.choice([1, 2, 3], 400),
        "home": random.choice(["rent", "own", "other"], 400),
    }
)
# The categories are not in the order that pandas would give them.
X = FILE.astype(
    {
        "branch": pd.CategoricalDtype([30, 10, 20]),
        "grade": pd.CategoricalDtype([3, 2, 1], ordered=True),
        "home": pd.CategoricalDtype(["rent", "own", "other"]),
    }
)
POINTS = (FILE["debt"] > 60) * 1 + (FILE["branch"] == 20) + (FILE["grade"] == 1) + (FILE["home"] == "own")
POINTS += FILE["years in job"] == 0
TARGETS = {"two": (POINTS > 1) * 1, "three": POINTS.clip(0, 2), "amount": POINTS / 5}


def answers(model):
    """For a file that has plain dtypes, and its columns in another order."""
    analysis = Analysis(FILE.iloc[:, ::-1].to_csv(index=False), model=model)
    explainer = analysis.predictor.model
    assert analysis.explain(FILE.iloc[3]).label == explainer.labels_[3] == analysis.explain_row(3).label
    assert not analysis.explain_row(3).cautions
    return explainer.labels_


def decided(output, kind):
    return output if kind == "amount" else output >= 0.5 if output.ndim == 1 else output.argmax(axis=1)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("two", {"objective": "binary"}),
        ("three", {"objective": "multiclass", "num_class": 3}),
        ("three", {"objective": "multiclassova", "num_class": 3}),
        ("amount", {"objective": "regression"}),
    ],
)
def test_lightgbm(kind, options, tmp_path):
    booster = lightgbm.train({"verbose": -1, **options}, lightgbm.Dataset(X, TARGETS[kind]), 15)
    booster.save_model(tmp_path / "model.txt")
    for model in (booster, tmp_path / "model.txt"):
        assert (answers(model) == decided(booster.predict(X), kind)).all()


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("two", {"objective": "binary:logistic"}),
        ("three", {"objective": "multi:softprob", "num_class": 3}),
        ("amount", {"objective": "reg:logistic"}),
    ],
)
def test_xgboost(kind, options, tmp_path):
    rows = xgboost.DMatrix(X, TARGETS[kind], enable_categorical=True)
    booster = xgboost.train({"nthread": 1, **options}, rows, 5)
    for name in ("model.json", "model.ubj"):
        booster.save_model(tmp_path / name)
    for model in (booster, *tmp_path.iterdir()):
        assert (answers(model) == decided(booster.predict(rows), kind)).all()


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        (lightgbm.LGBMClassifier(n_estimators=15, verbose=-1, n_jobs=1), "three"),
        (lightgbm.LGBMRegressor(n_estimators=15, verbose=-1, n_jobs=1), "amount"),
        (xgboost.XGBClassifier(n_estimators=5, enable_categorical=True, n_jobs=1), "two"),
        (xgboost.XGBRegressor(n_estimators=5, enable_categorical=True, n_jobs=1), "amount"),
    ],
)
def test_estimators(model, kind):
    assert (answers(model.fit(X, TARGETS[kind])) == model.predict(X)).all()


def test_a_saved_xgboost_estimator_stops_at_its_best_round(tmp_path):
    model = xgboost.XGBRegressor(early_stopping_rounds=5, enable_categorical=True, n_jobs=1)
    model.fit(X, POINTS, eval_set=[(X, POINTS * 0 + POINTS.mean())], verbose=False)
    model.save_model(tmp_path / "model.json")
    assert model.best_iteration < model.get_booster().num_boosted_rounds() - 1
    assert (answers(tmp_path / "model.json") == model.predict(X)).all()


def test_a_booster_that_was_fitted_on_an_array():
    numbers = FILE[["debt", "grade"]]
    booster = xgboost.train({"nthread": 1}, xgboost.DMatrix(numbers.to_numpy(), POINTS), 3)
    assert (Explainer(booster, numbers).labels_ == booster.predict(xgboost.DMatrix(numbers.to_numpy()))).all()
    with pytest.raises(InputError, match="takes 2 columns"):
        Explainer(booster, FILE)


def test_categories_that_the_booster_does_not_know():
    model = lightgbm.LGBMClassifier(n_estimators=3, verbose=-1, n_jobs=1).fit(X, TARGETS["two"])
    with pytest.raises(InputError, match="most of the values in 'home'"):
        Explainer(model, FILE.assign(home=FILE["home"].str.upper()))


@pytest.mark.parametrize("kind", TARGETS)
def test_catboost(kind, tmp_path):
    catboost = pytest.importorskip("catboost")
    options = {"cat_features": ["branch", "home"], "allow_writing_files": False, "thread_count": 1}
    make = catboost.CatBoostRegressor if kind == "amount" else catboost.CatBoostClassifier
    y = TARGETS[kind].map({0: "good", 1: "bad"}) if kind == "two" else TARGETS[kind]
    fitted = make(10, verbose=False, **options).fit(FILE, y)
    fitted.save_model(tmp_path / "model.cbm")
    fitted.save_model(tmp_path / "model.json", "json", pool=catboost.Pool(FILE, y, options["cat_features"]))
    for model in (fitted, tmp_path / "model.cbm", tmp_path / "model.json"):
        assert answers(model).tolist() == pytest.approx(fitted.predict(FILE).ravel().tolist())
