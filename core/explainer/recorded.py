"""The outcomes that a table records, beside a model's answers for the same rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lazypath.core.data.amounts import as_amounts
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Dataset
from lazypath.core.data.labels import class_codes, is_missing
from lazypath.core.errors import Message, Option

from .checks import other_scale
from .model_output import OutputFormat


@dataclass(frozen=True, eq=False)
class Recorded:
    """`y` is None if there are no outcomes, or if the answers cannot be compared with them. `why_not` then says so."""

    y: pd.Series | None = None
    why_not: str = ""

    @classmethod
    def beside(cls, y: pd.Series | None, answers: np.ndarray, format: OutputFormat) -> Self:
        if y is None or format.comparable or y.isna().all():
            return cls(y)
        if format.kind == "amounts":
            why_not = other_scale(answers, as_amounts(y, str(y.name or "y"), required=False))
            return cls(None if why_not else y, why_not)
        names = ", ".join(f"'{name}'" for name in format.names[:5])
        why_not = Message(
            f"It is not clear which recorded classes the model's labels ({names}) stand for, so it is not known "
            "how often it was right. Name them with ",
            Option("pos_label" if format.kind == "scores" else "classes"),
            ".",
        )
        return cls(None, why_not)

    def of_rows(self, data: Dataset) -> Ints | Floats | None:
        """Amounts, or codes of classes: -1 for none, and one past the last class for a class that the model lacks."""
        if self.y is None:
            return None
        if data.amounts is not None:
            return as_amounts(self.y, data.target, required=False)[data.positions]
        recorded = self.y.iloc[data.positions].to_numpy()
        codes = class_codes(recorded, data.classes)
        return np.where((codes < 0) & ~is_missing(recorded), len(data.classes), codes)

    def name(self, position: int, data: Dataset) -> str | None:
        """One row's outcome, spelled as the model's class is."""
        if self.y is None or is_missing(recorded := self.y.iloc[[position]].to_numpy())[0]:
            return None
        (code,) = class_codes(recorded, data.classes)
        return str(recorded[0]) if code < 0 else data.class_names[code]
