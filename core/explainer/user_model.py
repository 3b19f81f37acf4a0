"""What a user's model declares about itself: how to ask it, and its classes, columns and categories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline

from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.errors import InputError

# For some columns of a frame, by their places, the values that the model knows. None is for any values.
Categories = Mapping[int, Sequence[Any] | None]


def _no_categories(frame: pd.DataFrame) -> Categories:
    return {}


@dataclass(frozen=True, eq=False)
class UserModel:
    """It has `predict`, `predict_proba` or both. Whatever else it does not declare is None.

    `columns` are in its order, and `width` counts them even if they have no names. `encoded` has the values
    that its encoders know. `categories` finds the columns that it takes with pandas' dtype for categories.
    """

    predict: Callable[[Any], Any] | None
    predict_proba: Callable[[Any], Any] | None = None
    classes: list[Any] | None = None
    amount: bool | None = None
    columns: list[str] | None = None
    width: int | None = None
    encoded: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    categories: Callable[[pd.DataFrame], Categories] = _no_categories

    def places(self, names: Sequence[Any], other_names: Sequence[str] = ()) -> list[int] | None:
        """Where its columns stand among these. `other_names` are second names for the same columns."""
        if self.columns is None:
            return None
        known: dict[str, int] = {}
        for each in (other_names, names):
            # LightGBM writes _ for a space.
            known |= {str(name).replace(" ", "_"): place for place, name in enumerate(each)}
            known |= {str(name): place for place, name in enumerate(each)}
        if absent := [name for name in self.columns if name not in known]:
            raise InputError(f"The model takes {quoted_list(absent)}, which the table does not have.")
        return [known[name] for name in self.columns]


def from_estimator(model: Any) -> UserModel:
    """An estimator or pipeline with scikit-learn's attributes, one of its methods, or a function."""
    if isinstance(model, type):
        raise InputError(f"Give a fitted model, and not the class {model.__name__}.")
    predict, proba = getattr(model, "predict", None), getattr(model, "predict_proba", None)
    if not (predict or proba or callable(model)):
        raise InputError(
            f"This {type(model).__name__} is not a model: it has no predict method, and it is not a function."
        )
    owner, first = owner_of(model), first_step(owner_of(model))
    classes = getattr(owner, "classes_", None)
    if isinstance(classes, list) and classes and np.ndim(classes[0]):
        raise InputError("The model predicts several columns. Give a function that returns one of them.")
    # Such a method gives scores, whatever classes its estimator has.
    if classes is None or getattr(model, "__name__", "") == "decision_function":
        classes = []
    names = [str(name) for name in getattr(owner, "feature_names_in_", ())]
    if isinstance(first, ColumnTransformer) and isinstance(owner, Pipeline) and owner[0] is first:
        used = {name for _, columns in _transformed(first) for name in columns}
        names = [name for name in names if name in used]
    return UserModel(
        predict if predict or proba else model,
        proba,
        classes=np.asarray(classes).tolist() or None,
        amount=True if _is_regressor(owner) else None,
        columns=names or None,
        width=getattr(owner, "n_features_in_", None),
        encoded=dict(_encoded(first, [str(name) for name in getattr(first, "feature_names_in_", ())])),
    )


def owner_of(model: Any) -> Any:
    """A method such as `pipeline.predict_proba` belongs to an estimator that knows its classes."""
    return getattr(model, "__self__", model)


def first_step(model: Any) -> Any:
    """The part of a pipeline, a search or another wrapper that gets the columns as they are given."""
    if isinstance(model, Pipeline):
        return first_step(next((step for _, step in model.steps if step not in (None, "passthrough")), None))
    wrapper = next(iter(getattr(model, "calibrated_classifiers_", ())), model)
    width = getattr(model, "n_features_in_", None)
    # The last one is the encoder inside scikit-learn's own boosting.
    for name in ("best_estimator_", "estimator_", "regressor_", "estimator", "_preprocessor"):
        inner = getattr(wrapper, name, None)
        if width and getattr(inner, "n_features_in_", None) == width:
            return first_step(inner)
    return model


def _is_regressor(model: Any) -> bool:
    if isinstance(model, Pipeline):
        return _is_regressor(model[-1])
    if isinstance(model, BaseEstimator):
        return bool(is_regressor(model))
    return getattr(model, "_estimator_type", None) == "regressor"


def _transformed(step: ColumnTransformer) -> Iterator[tuple[Any, list[str]]]:
    """Each of its transformers, with the names of the columns that it takes."""
    names = pd.Series(*[list(getattr(step, "feature_names_in_", ()))] * 2)
    for _, transformer, columns in getattr(step, "transformers_", ()) if len(names) else ():
        chosen = columns if isinstance(columns, slice) else np.atleast_1d(columns).tolist()
        ends = [chosen.start, chosen.stop] if isinstance(chosen, slice) else chosen
        if transformer != "drop":
            by_name = any(isinstance(each, str) for each in ends)
            yield transformer, (names.loc if by_name else names.iloc)[chosen].tolist()


def _encoded(step: Any, names: list[str]) -> Iterator[tuple[str, list[Any]]]:
    """The columns that reach an encoder unchanged, but for their missing values; each with its known values."""
    if isinstance(step, ColumnTransformer):
        for transformer, columns in _transformed(step):
            yield from _encoded(transformer, columns)
        return
    steps = [each for _, each in step.steps] if isinstance(step, Pipeline) else [step]
    markers = [each.missing_values for each in steps if isinstance(each, SimpleImputer)]
    encoder = next((each for each in steps if not isinstance(each, SimpleImputer)), None)
    if len(categories := getattr(encoder, "categories_", ())) == len(names):
        for name, values in zip(names, categories, strict=True):
            yield name, [*values.tolist(), *markers]


def described(fault: BaseException) -> str:
    """An error in someone else's code, as one line."""
    text = " ".join(str(fault).split())
    return f"{type(fault).__name__}: {text[:400]}{'…' if len(text) > 400 else ''}".removesuffix(": ")
