"""What a user's model returns, as labels and probabilities. It may return labels, scores, probabilities or amounts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from lazypath.core.data.amounts import as_amounts
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.labels import as_array, class_codes, in_order, is_missing
from lazypath.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Output:
    """`values` has one entry, or one row of at least two, for each row. `classes` are those that it names."""

    values: np.ndarray
    classes: list[Any] | None = None


@dataclass(frozen=True, eq=False)
class ModelPredictions:
    """`codes` index the format's `classes`, with -1 for any other label and for none.

    `scores` are those that were compared with a threshold, if any were.
    """

    labels: np.ndarray
    codes: Ints
    probabilities: Floats | None = None
    scores: Floats | None = None

    def pick(self, rows: Ints) -> "ModelPredictions":
        return ModelPredictions(*(None if each is None else each[rows] for each in vars(self).values()))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class OutputFormat:
    """`own` are the model's classes in its order: its labels, its columns, or 0 and 1 for low and high scores.

    `names` are what they are called. `positive` is the place of the class of interest, if that is known, and the
    `threshold` belongs to it. The scores are `bounded` if they are probabilities. The classes are `comparable`
    if they are those that were recorded.
    """

    kind: Literal["labels", "scores", "probabilities", "amounts"]
    own: tuple[Any, ...] = ()
    names: tuple[Any, ...] = ()
    positive: int | None = None
    threshold: float | None = None
    bounded: bool = True
    comparable: bool = False

    @property
    def classes(self) -> np.ndarray:
        """Sorted, as in scikit-learn."""
        return as_array(in_order(self.names))

    @property
    def pos_label(self) -> Any:
        return None if self.positive is None else self.names[self.positive]

    def read(self, output: np.ndarray, probabilities: np.ndarray | None = None) -> ModelPredictions:
        """`probabilities` are those that an estimator gives beside its labels."""
        if output.shape[1:] != ((len(self.own),) if self.kind == "probabilities" else ()):
            raise InputError(
                f"The model returned an array of shape {output.shape}, which differs from what it returned for "
                "the table. It must give the same kind of answer for any rows."
            )
        if self.kind == "amounts":
            amounts = as_amounts(pd.Series(output), "the model's prediction", required=False)
            return ModelPredictions(amounts, -np.isnan(amounts).astype(np.intp))
        scores = None
        if self.kind == "labels":
            places, missing = class_codes(output, as_array(self.own)), is_missing(output)
        else:
            columns = self._columns(output)
            places, scores = self._decided(columns, output.dtype)
            missing = np.isnan(columns.sum(axis=1))
            probabilities = columns.clip(0, 1) if self.bounded else None
        names, unknown = as_array(self.names), (places < 0) & ~missing
        labels = np.where(unknown, output.astype(object), names[places]) if unknown.any() else names[places]
        codes = np.where(missing | unknown, -1, class_codes(names, self.classes)[places])
        if missing.any():
            labels = np.where(missing, np.array(None), labels)
        if probabilities is not None:
            probabilities = probabilities[:, class_codes(self.classes, names)]
        return ModelPredictions(labels, codes, probabilities, scores)

    def notes(self) -> Iterator[str]:
        """How the answers were read, where that is not plain."""
        if self.kind != "scores" and self.names != self.own:
            pairs = ", ".join(
                f"{own:d} as '{name}'" if isinstance(own, int) else f"'{own}' as '{name}'"
                for own, name in zip(self.own, self.names, strict=True)
            )
            yield f"The model's labels were read in this way: {pairs}."
        if self.kind == "scores" and self.positive == 0:
            yield f"The model gives the probability of '{self.names[1]}'. The score here is 1 minus that."

    def knowing(self, label: Any) -> "OutputFormat":
        return replace(self, own=(*self.own, label), names=(*self.names, label))

    def _columns(self, output: np.ndarray) -> Floats:
        """A score for each of the model's classes."""
        if self.kind == "probabilities":
            return as_probabilities(output)
        scores = as_floats(output)
        # Without the rounding, 1 - 0.8 would be under a threshold of 0.2.
        return np.column_stack([(1 - scores).round(15) if self.bounded else -scores, scores])

    def _decided(self, columns: Floats, dtype: np.dtype) -> tuple[Ints, Floats | None]:
        """The place of each row's class, and the scores that were compared with the threshold."""
        if self.threshold is None or self.positive is None:
            return columns.argmax(axis=1), None
        scores = columns[:, self.positive]
        # In single precision, as NumPy would compare the model's own array.
        threshold = float(np.float32(self.threshold)) if dtype == np.float32 else self.threshold
        return np.where(scores >= threshold, self.positive, 1 - self.positive), scores


AMOUNTS = OutputFormat("amounts")


def as_output(returned: Any, rows: int, what: str = "The model returned") -> Output:
    """The columns of a frame of probabilities name the classes."""
    returned = returned.to_pandas() if hasattr(returned, "to_pandas") else returned
    try:
        values = np.asarray(returned)
    except ValueError:
        raise InputError(f"{what} rows of different lengths.") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim not in (1, 2) or len(values) != rows or not values.size:
        given = f"an array of shape {values.shape}" if values.ndim else f"the single value {returned!r:.40}"
        raise InputError(
            f"{what} {given} for {rows:,} rows. Each row needs one label, one score, or one probability "
            "for each class."
        )
    is_named = values.ndim == 2 and isinstance(returned, pd.DataFrame)
    if is_named and not isinstance(returned.columns, pd.RangeIndex):
        return Output(values, returned.columns.tolist())
    return Output(values)


def as_floats(output: np.ndarray) -> Floats:
    try:
        return np.where(pd.isna(output), np.nan, output).astype(float)
    except (TypeError, ValueError):
        raise InputError("The model's scores or probabilities must be numbers, but some are text.") from None


def as_probabilities(output: np.ndarray) -> Floats:
    values = as_floats(output)
    # Probabilities in a file are rounded, so their sum is not exactly 1.
    wrong = (values < 0).any(axis=1) | (np.abs(values.sum(axis=1) - 1) > 0.01 * values.shape[1])
    if wrong.any():
        shown = ", ".join(f"{each:.3g}" for each in values[wrong.argmax()][:5])
        raise InputError(
            f"The model gives several numbers for a row ({shown}), but they are not probabilities that add up "
            "to 1. Give probabilities, one label or one score."
        )
    return values
