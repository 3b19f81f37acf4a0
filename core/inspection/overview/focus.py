"""What an overview looks for: one class, or the high or low amounts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Floats
from lazypath.core.errors import unknown

from .segments import LEAST_RARER

DIRECTIONS = ("high", "low")


@dataclass(frozen=True)
class Focus:
    """`label` is the name of a class or, for an `amount`, one of `DIRECTIONS`."""

    label: str
    amount: bool = False

    def values(self, column: pd.Series) -> Floats:
        """Each row's amount, or 1 where it has the class and 0 elsewhere. A missing value is NaN."""
        if self.amount:
            return column.to_numpy(dtype=float, na_value=np.nan)
        names = class_names(column)
        return np.where(names.isna(), np.nan, names == self.label)


def class_names(labels: pd.Series) -> pd.Series:
    """The labels as text, as a trace names them."""
    codes, distinct = pd.factorize(labels)
    names = [str(each) for each in distinct.tolist()]
    return pd.Series(pd.Categorical.from_codes(codes, names).reorder_categories(sorted(names)))


def labels_to_choose(outcomes: pd.Series, amount: bool = False) -> list[str]:
    return list(DIRECTIONS if amount else class_names(outcomes).cat.categories)


def choose_focus(outcomes: pd.Series, label: str | None = None, amount: bool = False) -> Focus:
    """Unless a label is given: the high amounts, or the rarest class that has enough rows for a segment."""
    labels = labels_to_choose(outcomes, amount)
    if label is not None:
        if label not in labels:
            raise unknown("kind of amount" if amount else "class", label, labels)
        return Focus(label, amount)
    if amount:
        return Focus(DIRECTIONS[0], amount)
    counts = class_names(outcomes).value_counts().to_dict()
    # With one large class only, that class is still not the interesting one.
    large = [name for name in labels if counts[name] >= LEAST_RARER]
    return Focus(min(reversed(large if len(large) > 1 else labels), key=counts.get))
