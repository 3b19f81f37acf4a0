"""Where a model's answers come from: the model itself, or its stored predictions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.data.decoding import FrameDecoder
from lazypath.core.errors import InputError

from .calling import ModelCaller
from .model_output import ModelPredictions, OutputFormat

NO_MODEL = "There is no model to call, only its stored predictions"


class NoSyntheticRows(Exception):
    """The model failed on synthetic rows. The argument says so."""


@contextmanager
def on_synthetic_rows() -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        cause = str(fault).rstrip(".")
        raise NoSyntheticRows(
            f"The model could not answer synthetic rows, so only real rows were used. {cause}."
        ) from fault


@dataclass(frozen=True, eq=False)
class CalledModel:
    """It takes encoded rows, and raises `ModelFailed` if the model does."""

    caller: ModelCaller
    format: OutputFormat
    decoder: FrameDecoder

    def around(self, row: Rows) -> "CalledModel":
        """For rows that are made by changing this one. What they share with it reaches the model as it came."""
        return replace(self, decoder=self.decoder.around(row))

    def scores(self, instances: Rows, code: int) -> Floats:
        """For each row, the amount, or how far the model leans to the class `code`. The model is called once.

        That is its probability if it gives one, or else its score, or else 1 for the class and 0 for any other.
        """
        format, frame = self.format, self.decoder.decode(instances)
        if (probabilities := self.caller.probabilities(frame)) is not None:
            return probabilities[:, format.names.index(format.classes[code])]
        given = format.read(self.caller.output(frame).values)
        if format.kind == "amounts":
            return given.labels
        if given.probabilities is not None:
            return given.probabilities[:, code]
        if given.scores is not None:
            return given.scores if format.classes[code] == format.pos_label else -given.scores
        return (given.codes == code).astype(float)

    def synthetic_codes(self, instances: Rows) -> Ints:
        with on_synthetic_rows():
            return self.format.read(self.caller.output(self.decoder.decode(instances)).values).codes

    def predictions(self, instances: Rows) -> ModelPredictions:
        return self._of(self.decoder.decode(instances))

    def of_rows(self, positions: Ints) -> ModelPredictions:
        return self._of(self.decoder.frame.iloc[positions])

    def _of(self, frame: pd.DataFrame) -> ModelPredictions:
        return self.format.read(self.caller.output(frame).values, self.caller.probabilities(frame))


@dataclass(frozen=True, eq=False)
class Stored:
    """Stands in for the model, with its predictions as the user gave them."""

    predictions: Any


@dataclass(frozen=True, eq=False)
class StoredPredictions:
    """`stored` has an entry for each of the `rows`."""

    stored: ModelPredictions
    format: OutputFormat
    rows: Rows

    def predictions(self, instances: Rows) -> ModelPredictions:
        """Those of the table's rows that have the same values."""
        if np.array_equal(instances.cells, self.rows.cells, equal_nan=True):
            return self.stored
        found = self._lookup.reindex(_hashes(instances.cells))
        if found["first"].isna().any():
            raise InputError(f"{NO_MODEL}, so only a row of the table can be explained.")
        if (found["labels"] > 1).any():
            raise InputError(
                "Several rows of the table have these values, and their predictions differ. "
                "Explain one of them by its position."
            )
        return self.stored.pick(found["first"].to_numpy(dtype=np.intp))

    def of_rows(self, positions: Ints) -> ModelPredictions:
        return self.stored.pick(positions)

    @cached_property
    def _lookup(self) -> pd.DataFrame:
        rows = pd.DataFrame({"row": np.arange(len(self.rows)), "code": self.stored.labels})
        return rows.groupby(_hashes(self.rows.cells)).agg(first=("row", "first"), labels=("code", "nunique"))


def _hashes(cells: Floats) -> np.ndarray:
    rows = pd.DataFrame(np.where(np.isnan(cells), np.inf, cells + 0.0).T)
    return pd.util.hash_pandas_object(rows, index=False).to_numpy()
