"""What a user's model returns, as labels and probabilities. It may return labels, scores or probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from lazypath.core.data.amounts import as_amounts
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.reading.roles.predictions import USUAL_THRESHOLD
from lazypath.core.errors import InputError, Option

# Whole numbers with more different values than this are amounts, and so are fewer if nearly each row has its own.
_MOST_CLASSES, _MOST_NUMBERED_CLASSES = 200, 20


@dataclass(frozen=True, eq=False)
class ModelPredictions:
    """`codes` index the format's `classes`, with -1 for any other label and for none."""

    labels: np.ndarray
    codes: Ints
    probabilities: Floats | None = None
    scores: Floats | None = None

    def pick(self, rows: Ints) -> "ModelPredictions":
        return ModelPredictions(*(None if each is None else each[rows] for each in vars(self).values()))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class OutputFormat:
    """`names` are the classes in the model's order: of its columns, of its numbers from 0, or (low, high).

    The scores are `bounded` if they are probabilities.
    """

    kind: Literal["labels", "numbers", "scores", "probabilities", "amounts"]
    names: tuple[Any, ...]
    threshold: float | None = None
    bounded: bool = True

    @property
    def classes(self) -> np.ndarray:
        """Sorted, as in scikit-learn."""
        return _labels(sorted(self.names, key=lambda name: (isinstance(name, str), name)))

    def read(self, output: np.ndarray, probabilities: np.ndarray | None = None) -> ModelPredictions:
        """`probabilities` are those that an estimator gives beside its labels."""
        names, scores = _labels(self.names), None
        if (output.ndim == 2) != (self.kind == "probabilities") or output.shape[1:] not in ((), names.shape):
            raise InputError(
                f"The model returned an array of shape {output.shape}, which differs from what it returned for "
                "the table. It must give the same kind of answer for any rows."
            )
        if self.kind == "amounts":
            amounts = as_amounts(pd.Series(output), "the model's prediction", required=False)
            return ModelPredictions(amounts, -np.isnan(amounts).astype(np.intp))
        if self.kind == "probabilities":
            probabilities = _probabilities(output)
            scores = None if self.threshold is None else probabilities[:, 1]
        elif self.kind == "scores":
            scores = _floats(output)
            probabilities = np.column_stack([1 - scores, scores]).clip(0, 1) if self.bounded else None
        if scores is not None and self.threshold is not None:
            labels, missing = names[(scores >= self.threshold).astype(int)], np.isnan(scores)
        elif self.kind == "probabilities":
            assert probabilities is not None
            labels, missing = names[probabilities.argmax(axis=1)], np.isnan(probabilities).any(axis=1)
        elif self.kind == "numbers":
            numbers = pd.Index(range(len(names)), dtype=float).get_indexer(_floats(output))
            labels, missing = names[numbers], numbers < 0
        else:
            labels, missing = output, is_missing(output)
        codes = np.where(missing, -1, class_codes(labels, self.classes))
        if missing.any():
            labels = np.where(missing, np.array(None), labels)
        if probabilities is not None:
            probabilities = probabilities[:, class_codes(self.classes, names)]
        return ModelPredictions(labels, codes, probabilities, scores)

    def knowing(self, label: Any) -> "OutputFormat":
        return replace(self, names=(*self.names, label))


AMOUNTS = OutputFormat("amounts", ())


def as_output(returned: Any, rows: int, what: str = "The model returned") -> np.ndarray:
    """An array with one entry, or one row of at least two, for each row."""
    try:
        output = np.asarray(returned)
    except ValueError:
        raise InputError(f"{what} rows of different lengths.") from None
    if output.ndim == 2 and output.shape[1] == 1:
        output = output[:, 0]
    if output.ndim not in (1, 2) or len(output) != rows or not output.size:
        given = f"an array of shape {output.shape}" if output.ndim else f"the single value {returned!r:.40}"
        raise InputError(
            f"{what} {given} for {rows:,} rows. Each row needs one label, one score, or one probability "
            "for each class."
        )
    return output


def learn_format(
    output: np.ndarray,
    own: Sequence[Any] | None,
    classes: Sequence[Any] | None,
    threshold: float | None,
    y: pd.Series | None,
    amount: bool | None = None,
) -> OutputFormat:
    """From the `output` for a whole table. `own` are the classes that the model declares, if it does.

    If `amount` is None, then numbers that are neither classes nor probabilities are taken as amounts.
    """
    if amount:
        if output.ndim == 2 or threshold is not None or classes:
            raise InputError("An amount is one number for each row, with no classes and no threshold.")
        if is_missing(output).all():
            raise InputError("No row has a prediction: all of them are missing.")
        return AMOUNTS
    recorded = [] if y is None else _distinct(y.to_numpy())
    if output.ndim == 2:
        width = output.shape[1]
        if threshold is not None and width != 2:
            raise InputError(f"The model has {width} classes, but ", Option("threshold"), " is for two.")
        names = classes or own or (recorded if len(recorded) == width else range(width))
        return OutputFormat("probabilities", _counted(names, width), threshold)
    seen = _distinct(output)
    if not seen:
        raise InputError("No row has a prediction: all of them are missing.")
    numeric = all(isinstance(each, int | float) for each in seen)
    if threshold is not None and not numeric:
        raise InputError(
            f"The predictions are labels such as '{seen[-1]}', so leave out ", Option("threshold"), "."
        )
    fractions = numeric and any(isinstance(each, float) for each in seen)
    if threshold is not None or (own is None and fractions and seen[0] >= 0 and seen[-1] <= 1):
        scores = _floats(output)
        names = _counted(classes or _by_score(scores, y, recorded), 2)
        cut = USUAL_THRESHOLD if threshold is None else threshold
        return OutputFormat("scores", names, cut, bounded=seen[0] >= 0 and seen[-1] <= 1)
    many = len(seen) > min(_MOST_CLASSES, max(_MOST_NUMBERED_CLASSES, len(output) / 2))
    if own is None and numeric and (fractions or many):
        if amount is None and not classes:
            return AMOUNTS
        raise InputError(
            f"The predictions are numbers from {seen[0]:g} to {seen[-1]:g}, and not classes or probabilities. "
            "To explain the numbers, use ",
            Option("amount"),
            ". To turn them into two classes, set ",
            Option("threshold"),
            ".",
        )
    if own is None and many:
        raise InputError(f"The predictions have {len(seen):,} different values, so they are not classes.")
    labels = list(own or seen)
    if classes and not {*labels} <= {*classes}:
        if not {*labels} <= {*range(len(classes))}:
            stranger = next(each for each in labels if each not in classes)
            raise InputError(
                f"The model gives the label '{stranger}', which is not in ", Option("classes"), "."
            )
        return OutputFormat("numbers", _counted(classes, len(own or classes)))
    if own is None and not classes and (class_codes(_labels(seen), _labels(recorded)) >= 0).all():
        labels = recorded
    return OutputFormat("labels", tuple(own or classes or labels))


def class_codes(labels: np.ndarray, classes: np.ndarray) -> Ints:
    """Each label's place among the classes, or -1. 1, 1.0, "1" and True are one class, as files mix them up."""
    names = classes.tolist()
    places = {str(name).casefold(): place for place, name in enumerate(names)}
    places |= {name: place for place, name in enumerate(names)}
    codes, distinct = pd.factorize(labels)
    found = [places.get(each, places.get(str(_plain(each)).casefold(), -1)) for each in distinct.tolist()]
    return np.array([*found, -1])[codes]


def _by_score(scores: Floats, y: pd.Series | None, recorded: list[Any]) -> Sequence[Any]:
    """(low, high). A high score stands for the recorded class whose rows score higher."""
    if y is None or len(recorded) != 2:
        return 0, 1
    means = pd.Series(scores).groupby(class_codes(y.to_numpy(), _labels(recorded))).mean()
    return recorded[::-1] if means[0] > means[1] else recorded


def _counted(names: Sequence[Any], wanted: int) -> tuple[Any, ...]:
    if len(names) != wanted or len({*names}) != wanted:
        raise InputError(
            f"The model has {wanted} classes, so ", Option("classes"), f" needs {wanted} different names."
        )
    return tuple(map(_plain, names))


def _distinct(labels: np.ndarray) -> list[Any]:
    """Sorted. Numbers that are whole are ints, since a missing value makes a column of labels float."""
    found = {_plain(each) for each in pd.unique(labels[~is_missing(labels)]).tolist()}
    return sorted(found, key=lambda label: (isinstance(label, str), label))


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, float) and label.is_integer():
        return int(label)
    return label if isinstance(label, str | int | float) else str(label)


def _labels(names: Sequence[Any]) -> np.ndarray:
    return np.array(names, dtype=object if any(isinstance(name, str) for name in names) else None)


def is_missing(labels: np.ndarray) -> np.ndarray:
    return pd.isna(labels) | pd.Series(labels, dtype=object).isin([""]).to_numpy()


def _floats(output: np.ndarray) -> Floats:
    try:
        return np.where(pd.isna(output), np.nan, output).astype(float)
    except (TypeError, ValueError):
        raise InputError("The model's scores or probabilities must be numbers, but some are text.") from None


def _probabilities(output: np.ndarray) -> Floats:
    values = _floats(output)
    # Probabilities in a file are rounded, so their sum is not exactly 1.
    wrong = (values < 0).any(axis=1) | (np.abs(values.sum(axis=1) - 1) > 0.01 * values.shape[1])
    if wrong.any():
        shown = ", ".join(f"{each:.3g}" for each in values[wrong.argmax()][:5])
        raise InputError(
            f"The model gives several numbers for a row ({shown}), but they are not probabilities that add up "
            "to 1. Give probabilities, one label or one score."
        )
    return values
