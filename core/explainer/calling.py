"""Calling a user's model: its columns in its own order and kind of frame, and each answer with its row."""

import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.base.inputs import has_names
from lazypath.core.errors import InputError, Option

from .checks import check_known
from .model_output import Output, as_output
from .printing import users_code
from .user_model import UserModel, described

_BATCH_ROWS = 20_000


class ModelFailed(InputError):
    """The user's model raised an error, or tried to end the program."""


@dataclass(frozen=True, eq=False)
class ModelCaller:
    """It takes frames with the columns of one table, and gives the model those at `places`.

    `categories` has the known values of those that it takes as categories, by their places among its own.
    """

    model: UserModel
    predict: Callable[[Any], Any]
    places: list[int] | None
    categories: Mapping[int, pd.Index]
    convert: Callable[[pd.DataFrame], Any]

    def output(self, frame: pd.DataFrame) -> Output:
        """The answer for each row."""
        output = self._call(self.predict, frame)
        return replace(output, classes=self.model.classes or output.classes)

    def probabilities(self, frame: pd.DataFrame) -> np.ndarray | None:
        """None unless they are separate from the answer, and the model says which column is which class."""
        proba, classes = self.model.predict_proba, self.model.classes
        if proba is None or proba is self.predict or classes is None:
            return None
        values = self._call(proba, frame).values
        return values.astype(float) if values.shape[1:] == (len(classes),) else None

    def check(self, frame: pd.DataFrame) -> None:
        """Refuse rows whose values the model would mostly not know."""
        taken = self._taken(frame)
        for place, (name, column) in enumerate(taken.items()):
            known = self.categories.get(place, self.model.encoded.get(str(name)))
            if known is not None:
                check_known(str(frame.columns[self.places[place] if self.places else place]), column, known)

    def _taken(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.places is None:
            return frame
        in_order = self.places == list(range(frame.shape[1]))
        return (frame if in_order else frame.iloc[:, self.places]).set_axis(self.model.columns, axis=1)

    def _call(self, method: Callable[[Any], Any], frame: pd.DataFrame) -> Output:
        parts = []
        for start in range(0, len(frame), _BATCH_ROWS):
            batch = self._taken(frame.iloc[start : start + _BATCH_ROWS]).reset_index(drop=True)
            batch.attrs = {}
            for place, known in self.categories.items():
                batch.isetitem(place, _as_categories(batch.iloc[:, place], known))
            try:
                with users_code():
                    returned = method(self.convert(batch))
            except MemoryError:
                raise
            except Exception as fault:
                raise ModelFailed(f"The model failed with {described(fault)}") from fault
            except SystemExit as fault:
                if fault.code == 128 + signal.SIGTERM:
                    raise  # it is this program that was told to stop
                raise ModelFailed(f"The model tried to end the program with {described(fault)}") from fault
            parts.append(as_output(_aligned(returned, batch), len(batch)))
        return replace(parts[0], values=np.concatenate([part.values for part in parts]))


def first_call(
    model: UserModel, frame: pd.DataFrame, given: Any, cut: str | None
) -> tuple[ModelCaller, Output]:
    """The caller for a table, and its answers for it. `given` is that table in the form that the user gave.

    `cut` names the option that turns scores into labels, if one is set.
    """
    if cut and model.classes and not model.predict_proba and _is_estimator(model.predict):
        raise InputError("The model gives no probabilities, so leave out ", Option(cut), ".")
    predict = model.predict_proba if cut else model.predict
    by_position = not has_names(given) and model.columns and len(model.columns) == frame.shape[1]
    places = list(range(frame.shape[1])) if by_position else model.places(frame.columns)
    taken = frame if places is None else frame.iloc[:, places]
    if places is None and model.width not in (None, frame.shape[1]):
        raise InputError(
            f"The model takes {model.width:,} columns, and does not name them. The table has {frame.shape[1]:,}."
        )
    # A model that stores no categories goes by their codes, which pandas gives in sorted order.
    categories = {
        place: taken.iloc[:, place].astype("category").cat.categories if known is None else pd.Index(known)
        for place, known in model.categories(taken).items()
    }
    convert = pd.DataFrame if categories else _converter(model, given)
    caller = ModelCaller(model, predict or model.predict or model.predict_proba, places, categories, convert)  # type: ignore[arg-type]
    caller.check(frame)
    try:
        return caller, caller.output(frame)
    except ModelFailed as fault:
        # Nothing says which library a function is written for, but it fails at once on the other's frames.
        is_other_library = isinstance(fault.__cause__, AttributeError | TypeError) and "polars" in sys.modules
        if is_other_library and convert is not _as_array:
            other = replace(
                caller, convert=partial(_as_polars, {}) if convert is pd.DataFrame else pd.DataFrame
            )
            with suppress(ModelFailed):
                return other, other.output(frame)
        raise


def _is_estimator(predict: Any) -> bool:
    """Its method `predict_proba` gives probabilities too, if that was named as the model."""
    return getattr(predict, "__name__", "") != "predict_proba"


def _converter(model: UserModel, given: Any) -> Callable[[pd.DataFrame], Any]:
    is_frame = hasattr(given, "columns") or has_names(given)
    if model.columns is None and (not is_frame or (model.width and has_names(given))):
        return _as_array
    if type(given).__module__.startswith("polars"):
        return partial(_as_polars, dict(given.schema))
    return pd.DataFrame


def _as_array(frame: pd.DataFrame) -> np.ndarray:
    return frame.to_numpy(copy=True)


def _as_polars(schema: Mapping[str, Any], frame: pd.DataFrame) -> Any:
    """With the user's own dtypes, except where one cannot hold a new value."""
    polars = sys.modules["polars"]
    rows = polars.from_pandas(frame)
    for name in schema.keys() & set(rows.columns):
        cast = rows[name].cast(schema[name], strict=False)
        is_cut = schema[name].is_integer() and rows[name].dtype.is_float() and (cast != rows[name]).any()
        if cast.null_count() == rows[name].null_count() and not is_cut:
            rows = rows.with_columns(cast)
    return rows


def _as_categories(column: pd.Series, known: pd.Index) -> pd.Series:
    """A value that the model does not know stays, for the model to take or refuse."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    unseen = column[column.notna() & ~column.isin(known)].unique()
    return column.astype(pd.CategoricalDtype(known.append(pd.Index(unseen)) if len(unseen) else known))


def _aligned(returned: Any, batch: pd.DataFrame) -> Any:
    """In the order of the rows, if its index is theirs, or one of their columns, in another order."""
    if not isinstance(returned, pd.Series | pd.DataFrame) or len(returned) != len(batch):
        return returned
    index = returned.index
    keys = pd.Index(batch[index.name]) if index.name in list(batch.columns) else batch.index
    is_theirs = index.is_unique and keys.is_unique and keys.isin(index).all()
    return returned.reindex(keys) if is_theirs else returned
