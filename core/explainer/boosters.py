"""LightGBM, XGBoost and CatBoost: as estimators, as native boosters, and in their own files.

None of them is a dependency. A library is imported only for a model that comes from it.
"""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .user_model import Categories, UserModel, first_step, from_estimator, owner_of


def user_model(model: Any) -> UserModel:
    """Any model. A booster says more about its columns than scikit-learn's attributes do."""
    found, first = from_estimator(model), first_step(owner_of(model))
    libraries = {kind.__module__.partition(".")[0] for kind in type(first).__mro__}
    for library, describe in (("lightgbm", _lightgbm), ("xgboost", _xgboost), ("catboost", _catboost)):
        if library in libraries:
            return describe(first, found, first is model or getattr(first, "predict", None) == model)
    return found


def load_booster(path: Path) -> Any:
    """The model in a library's own file, or None if the file is of another kind."""
    with path.open("rb") as file:
        start = file.read(100)
    if re.match(rb"tree\r?\n", start):
        return import_module("lightgbm").Booster(model_file=str(path))
    if start.startswith(b"{") and b"learner" in start:
        return _load_xgboost(bytearray(path.read_bytes()))
    if start.startswith(b"CBM1") or (start.startswith(b"{") and b'"features_info"' in path.read_bytes()):
        form = "cbm" if start.startswith(b"CBM1") else "json"
        return import_module("catboost").CatBoost().load_model(str(path), format=form)
    return None


def _load_xgboost(data: bytearray) -> Any:
    """An estimator comes back as one, since it stops at its best round and a booster does not."""
    xgboost = import_module("xgboost")
    booster = xgboost.Booster(model_file=data)
    kind = json.loads(booster.attr("scikit_learn") or "{}").get("_estimator_type")
    if kind not in ("classifier", "regressor"):
        return booster
    estimator = xgboost.XGBClassifier() if kind == "classifier" else xgboost.XGBRegressor()
    estimator.load_model(data)
    return estimator


def _lightgbm(model: Any, found: UserModel, is_whole: bool) -> UserModel:
    booster = getattr(model, "booster_", model)
    if not hasattr(booster, "dump_model"):
        return found  # it is not fitted, and will say so
    about = booster.dump_model(num_iteration=1)
    names, objective = about["feature_names"], about.get("objective", "").partition(" ")[0]
    found = replace(
        found,
        columns=None if names == [f"Column_{place}" for place in range(len(names))] else names,
        width=len(names),
        categories=partial(
            _lightgbm_categories,
            booster.pandas_categorical or [],
            [about["feature_infos"].get(name) for name in names],
        ),
    )
    if booster is not model or not is_whole or objective in ("", "custom"):
        return found
    if objective in ("binary", "multiclass", "multiclassova", "cross_entropy"):
        return _classifier(found, booster.predict, about["num_class"])
    return replace(found, amount=True)


def _lightgbm_categories(lists: list[list[Any]], infos: list[Any], frame: pd.DataFrame) -> Categories:
    """LightGBM stores a list of values for each column of categories, in order, but not which columns those were.

    They are the columns of text, and then those whose values fit a list. It saw their codes, which start at 0.
    """

    def likelihood(place: int) -> tuple[bool, bool, bool, float]:
        column, info = frame.iloc[:, place], infos[place] or {"max_value": 0, "values": []}
        values = set(column.dropna().unique())
        fitting = [set(each) for each in lists if info["max_value"] < len(each)]
        overlap = max((len(values & each) / len(values | each) for each in fitting), default=0)
        is_category = isinstance(column.dtype, pd.CategoricalDtype)
        is_text = not pd.api.types.is_numeric_dtype(column)
        return is_category, is_text, bool(info["values"] and overlap), overlap

    places = sorted(range(frame.shape[1]), key=likelihood, reverse=True)[: len(lists)] if lists else []
    return dict(zip(sorted(places), lists, strict=True))


def _xgboost(model: Any, found: UserModel, is_whole: bool) -> UserModel:
    is_estimator = hasattr(model, "get_booster")
    if is_estimator and not model.__sklearn_is_fitted__():
        return found
    booster = model.get_booster() if is_estimator else model
    found = replace(
        found,
        columns=booster.feature_names,
        width=booster.num_features(),
        categories=partial(_xgboost_categories, booster),
    )
    if is_estimator or not is_whole:
        return found
    learner = json.loads(booster.save_config())["learner"]
    objective, count = learner["objective"]["name"], int(learner["learner_model_param"]["num_class"])
    predict = partial(_xgboost_predict, booster)
    if objective in ("binary:logistic", "multi:softprob"):
        return _classifier(found, predict, count)
    if objective in ("binary:hinge", "multi:softmax"):
        return replace(found, predict=predict, classes=list(range(max(count, 2))))
    return replace(found, predict=predict, amount=True)


def _xgboost_predict(booster: Any, rows: Any) -> np.ndarray:
    return booster.predict(import_module("xgboost").DMatrix(rows, enable_categorical=True))


def _xgboost_categories(booster: Any, frame: pd.DataFrame) -> Categories:
    places = [place for place, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    # A model stores its categories from XGBoost 3.1 on.
    if not places or not hasattr(booster, "get_categories") or booster.get_categories().empty():
        return dict.fromkeys(places)
    stored = booster.get_categories(export_to_arrow=True).to_arrow()
    return {place: stored[place][1].to_pylist() for place in places}


def _catboost(model: Any, found: UserModel, is_whole: bool) -> UserModel:
    if not model.is_fitted():
        return found
    names = model.feature_names_
    numbered = names == [str(place) for place in range(len(names))]
    found = replace(found, columns=None if numbered else names, width=len(names))
    if not is_whole:
        return found
    if found.classes is None:
        return replace(found, amount=True)
    # Without a type, the native model gives raw scores.
    ask = partial(import_module("catboost").CatBoost.predict, model)
    return replace(
        found,
        predict=partial(ask, prediction_type="Class"),
        predict_proba=partial(ask, prediction_type="Probability"),
    )


def _classifier(found: UserModel, predict: Callable[[Any], np.ndarray], count: int) -> UserModel:
    """A native booster gives probabilities for the classes 0, 1 and so on. Of two, it gives only that of 1."""
    return replace(
        found,
        predict=partial(_likeliest, predict),
        predict_proba=partial(_probabilities, predict),
        classes=list(range(max(count, 2))),
    )


def _likeliest(predict: Callable[[Any], np.ndarray], rows: Any) -> np.ndarray:
    given = predict(rows)
    return (given >= 0.5).astype(int) if given.ndim == 1 else given.argmax(axis=1)


def _probabilities(predict: Callable[[Any], np.ndarray], rows: Any) -> np.ndarray:
    given = predict(rows)
    return np.column_stack([1 - given, given]) if given.ndim == 1 else given
