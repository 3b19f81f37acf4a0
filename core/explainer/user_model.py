"""Calling a user's model: an estimator, a pipeline or a function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor

from lazypath.core.errors import InputError, Option

from .model_output import as_output

_BATCH_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class UserModel:
    """`predict` gives the answer. `predict_proba` gives probabilities, if they are separate from it.

    A model that `takes_arrays` gets no frames.
    """

    predict: Callable[[Any], Any]
    predict_proba: Callable[[Any], Any] | None
    declared: list[Any] | None
    takes_arrays: bool

    @classmethod
    def of(cls, model: Any, X: Any, threshold: float | None) -> "UserModel":
        if isinstance(model, type):
            raise InputError(f"Give a fitted model, and not the class {model.__name__}.")
        if not (hasattr(model, "predict") or hasattr(model, "predict_proba") or callable(model)):
            raise InputError(
                f"This {type(model).__name__} is not a model: it has no predict method, and it is not a function."
            )
        # A method such as `pipeline.predict_proba` belongs to an estimator that knows its classes.
        owner = getattr(model, "__self__", model)
        predict, proba = getattr(model, "predict", None), getattr(model, "predict_proba", None)
        declared = getattr(owner, "classes_", None)
        if isinstance(declared, list) and declared and np.ndim(declared[0]):
            raise InputError("The model predicts several columns. Give a function that returns one of them.")
        if threshold is not None and declared is not None and predict and not proba:
            raise InputError("The model gives no probabilities, so leave out ", Option("threshold"), ".")
        if proba and (threshold is not None or not predict):
            predict, proba = proba, None
        nameless = hasattr(owner, "n_features_in_") and not hasattr(owner, "feature_names_in_")
        named = any(isinstance(name, str) for name in getattr(X, "columns", ()))
        is_frame = hasattr(X, "columns") or (
            isinstance(X, list | tuple) and bool(X) and isinstance(X[0], dict)
        )
        classes = None if declared is None else np.asarray(declared).tolist()
        return cls(predict or model, proba, classes, not is_frame or (nameless and named))

    def output(self, frame: pd.DataFrame) -> tuple[np.ndarray, list[Any] | None]:
        """The answer for each row, and the classes if the model says what they are."""
        output, columns = self._call(self.predict, frame)
        return output, self.declared or columns

    def probabilities(self, frame: pd.DataFrame, classes: int) -> np.ndarray | None:
        """None unless they are separate from the labels, and the model says which column is which class."""
        if self.predict_proba is None or self.declared is None:
            return None
        output = self._call(self.predict_proba, frame)[0]
        return output.astype(float) if output.shape[1:] == (classes,) else None

    def _call(self, method: Callable[[Any], Any], frame: pd.DataFrame) -> tuple[np.ndarray, list[Any] | None]:
        parts = []
        for start in range(0, len(frame), _BATCH_ROWS):
            batch = frame.iloc[start : start + _BATCH_ROWS]
            try:
                returned = method(batch.to_numpy(copy=True) if self.takes_arrays else batch)
            except MemoryError:
                raise
            except Exception as fault:
                raise InputError(f"The model failed with {described(fault)}") from fault
            parts.append(as_output(returned, len(batch)))
        return np.concatenate(parts), column_classes(returned)


def predicts_amounts(model: Any) -> bool:
    """Whether it says that it is a regressor. A function cannot say so."""
    owner = getattr(model, "__self__", model)
    return isinstance(owner, BaseEstimator) and bool(is_regressor(owner))


def column_classes(output: Any) -> list[Any] | None:
    """The columns of a frame of probabilities name the classes."""
    if (
        isinstance(output, pd.DataFrame)
        and output.shape[1] > 1
        and not isinstance(output.columns, pd.RangeIndex)
    ):
        return output.columns.tolist()
    return None


def described(fault: BaseException) -> str:
    """An error in someone else's code, as one line."""
    text = " ".join(str(fault).split())
    return f"{type(fault).__name__}: {text[:400]}{'…' if len(text) > 400 else ''}".removesuffix(": ")
