"""Signs that a user's model and a table do not belong together, or that the model misbehaves."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.reading.cells import counted
from lazypath.core.errors import InputError, Option

_ASKED_AGAIN = 200
_MANY_CATEGORIES = 20
_LEAST_COMPARED = 10


def check_pairing(X: Any, name: str, values: Any) -> None:
    """Refuse values that have the index of X in another order, since they could be paired in two ways."""
    if not isinstance(X, pd.DataFrame) or not isinstance(values, pd.Series | pd.DataFrame):
        return
    index = values.index
    if len(index) == len(X) and not index.equals(X.index) and index.isin(X.index).all():
        raise InputError(
            f"The index of {name} is that of X in another order, so it is not clear which belongs to which row. "
            f"To pair them by index, give {name}.loc[X.index]. To pair them by position, give {name}.to_numpy()."
        )


def known_fraction(column: pd.Series, known: Sequence[Any]) -> float:
    """Of the rows that have a value."""
    values = column.dropna()
    return float(values.astype(object).isin(list(known)).mean()) if len(values) else 1.0


def check_known(name: str, column: pd.Series, known: Sequence[Any]) -> None:
    """An encoder takes a value that it does not know for none at all, and so the model ignores the column."""
    if known_fraction(column, known) >= 0.5:
        return
    values, known = column.dropna().astype(object), [each for each in known if not pd.isna(each)]
    unknown = values[~values.isin(known)].unique().tolist()
    # In a column of names or dates, new rows do have new values. They are then written as the known ones are.
    is_open = len(known) > _MANY_CATEGORIES and len(unknown) > len(values) / 2
    if is_open and _forms(unknown) & _forms(known):
        return
    raise InputError(
        f"The model does not know most of the values in '{name}'. It would get {_some(unknown)}, but it was "
        f"fitted on {_some(known)}. Give the column as the model knows it, or set its type with ",
        Option("types"),
        ".",
    )


def _forms(values: list[Any]) -> set[tuple[bool, bool]]:
    return {(isinstance(each, str), str(each) == str(each).strip()) for each in values}


def _some(values: list[Any]) -> str:
    shown = [f"'{each:.60}'" if isinstance(each, str) else str(each) for each in values[:3]]
    return ", ".join(shown) + (" and more" if len(values) > 3 else "") if values else "no values"


def unsteadiness(first: np.ndarray, ask: Callable[[Ints], np.ndarray]) -> str:
    """A caution if the model answers some rows differently a second time, among other rows. Otherwise ""."""
    rows = np.random.default_rng(0).permutation(len(first))[: min(_ASKED_AGAIN, (len(first) + 1) // 2)]
    try:
        before, again = first[rows], ask(rows)
    except InputError:
        return ""  # it will fail again on synthetic rows, and that is reported
    if before.shape != again.shape:
        return ""
    if before.dtype.kind == again.dtype.kind == "f":
        # The last digits of a sum may depend on the size of the batch.
        rounding = 1e-5 * np.abs(before[np.isfinite(before)]).mean() if np.isfinite(before).any() else 0
        same = np.isclose(before, again, rtol=1e-4, atol=rounding, equal_nan=True)
    else:
        same = before.astype(str) == again.astype(str)
    if not (differing := int((~same).reshape(len(rows), -1).any(axis=1).sum())):
        return ""
    return (
        f"The model gave a different answer to the same row: {differing:,} of {counted(len(rows), 'row')} changed "
        "when it was asked again. It is random, or it depends on the other rows in a batch, so its labels and "
        "rules may not repeat."
    )


def other_scale(predicted: Floats, recorded: Floats) -> str:
    """A caution if the model's estimates cannot be compared with the recorded amounts. Otherwise ""."""
    both = ~np.isnan(predicted + recorded)
    predicted, recorded = predicted[both], recorded[both]
    if len(predicted) < _LEAST_COMPARED or not np.ptp(recorded):
        return ""
    error = np.abs(predicted - recorded).mean()
    with np.errstate(over="ignore"):
        undone = (np.exp(predicted), np.expm1(predicted), 10.0**predicted)
        is_logarithm = any(np.abs(each - recorded).mean() < 0.6 * error for each in undone)
    # A cautious model has a small spread too, but it has the right mean.
    follows = bool(np.ptp(predicted)) and np.corrcoef(predicted, recorded)[0, 1] > 0.5
    is_rescaled = follows and _ratio(predicted.std(), recorded.std()) > 4
    is_rescaled &= _ratio(np.abs(predicted).mean(), np.abs(recorded).mean()) > 2
    if not (is_logarithm or is_rescaled or not recorded.min() <= np.median(predicted) <= recorded.max()):
        return ""
    kind = "a logarithm of" if is_logarithm else "on another scale than"
    return (
        f"The model's estimates seem to be {kind} the recorded amounts: their mean is {predicted.mean():,.4g}, "
        f"and the recorded mean is {recorded.mean():,.7g}. The two scales are not compared, so no errors are reported."
    )


def _ratio(one: float, other: float) -> float:
    return max(one, other) / min(one, other)
