"""What is predicted: one of some classes, or an amount.

A new kind of target is a subclass of `Target`, and a line in `target_of`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from lazypath.core.errors import unknown

from .arrays import Floats
from .reading import Table

# A class with fewer rows than this is too small to be summarised.
LEAST_CASES = 10


@dataclass(frozen=True)
class Target(ABC):
    """`label` is what is of interest: one of the `choices`."""

    name: str
    choices: tuple[str, ...]
    label: str

    noun: ClassVar[str]  # what a row has recorded, with its article
    measure: ClassVar[str]  # what the mean of `values` is called
    _choice: ClassVar[str]  # what one of the `choices` is called

    def looking_for(self, label: str | None) -> Self:
        if label is not None and label not in self.choices:
            raise unknown(self._choice, label, self.choices)
        return self if label is None else replace(self, label=label)

    @abstractmethod
    def values(self, answers: pd.Series) -> Floats:
        """A number for each row, whose mean summarises any set of rows. A missing answer is NaN."""

    @abstractmethod
    def errors(self, predicted: pd.Series, recorded: pd.Series) -> Floats:
        """How far apart each row's two answers are. It is NaN where either is missing."""

    @abstractmethod
    def figures(self, predicted: pd.Series, recorded: pd.Series) -> dict[str, Floats]:
        """Numbers for each row whose means judge the predictions: the recorded, the predicted, and two errors."""


@dataclass(frozen=True)
class Classes(Target):
    """The `choices` are the names of the classes."""

    noun, measure, _choice = "a class", "rate", "class"

    @classmethod
    def of(cls, name: str, labels: pd.Series) -> Self:
        """The class of interest is the rarest that has enough rows."""
        counts = class_names(labels).value_counts(sort=False).to_dict()
        # With one large class only, that class is still not the interesting one.
        large = [each for each in counts if counts[each] >= LEAST_CASES]
        candidates = large if len(large) > 1 else list(counts)
        return cls(name, tuple(counts), min(reversed(candidates), key=counts.get, default=""))

    def values(self, answers: pd.Series) -> Floats:
        names = class_names(answers)
        return np.where(names.isna(), np.nan, names == self.label)

    def errors(self, predicted: pd.Series, recorded: pd.Series) -> Floats:
        given, actual = class_names(predicted), class_names(recorded)
        return np.where(given.isna() | actual.isna(), np.nan, given.astype(str) != actual.astype(str))

    def figures(self, predicted: pd.Series, recorded: pd.Series) -> dict[str, Floats]:
        given, actual = self.values(predicted), self.values(recorded)
        return {
            "recorded_rate": actual,
            "predicted_rate": given,
            "false_positive_rate": np.where(actual == 0, given, np.nan),
            "false_negative_rate": np.where(actual == 1, 1 - given, np.nan),
        }


@dataclass(frozen=True)
class Amount(Target):
    """Either the high or the low amounts are of interest."""

    choices: tuple[str, ...] = ("high", "low")
    label: str = "high"
    unit: str = ""

    noun, measure, _choice = "an amount", "mean", "kind of amount"

    def values(self, answers: pd.Series) -> Floats:
        return answers.to_numpy(dtype=float, na_value=np.nan)

    def errors(self, predicted: pd.Series, recorded: pd.Series) -> Floats:
        return np.abs(self.values(predicted) - self.values(recorded))

    def figures(self, predicted: pd.Series, recorded: pd.Series) -> dict[str, Floats]:
        given, actual = self.values(predicted), self.values(recorded)
        return {
            "recorded_mean": actual,
            "predicted_mean": given,
            "mean_error": given - actual,
            "mean_absolute_error": np.abs(given - actual),
        }


def target_of(table: Table, answers: pd.Series) -> Target:
    """`answers` are those that rules describe: the recorded column, or what a user's model gives."""
    return Amount(table.target, unit=table.unit) if table.amount else Classes.of(table.target, answers)


def class_names(labels: pd.Series) -> pd.Series:
    """The labels as text, as a trace names them."""
    codes, distinct = pd.factorize(labels)
    names = [str(each) for each in distinct.tolist()]
    return pd.Series(pd.Categorical.from_codes(codes, names).reorder_categories(sorted(names)))
