"""A user's model, or its stored predictions, joined to the search for a rule."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.guided.amount_fidelity import AmountRuleFinder
from lazypath.core.algorithms.guided.fidelity import RuleFinder
from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.data.decoding import FrameDecoder, RealRows
from lazypath.core.errors import InputError, Option, TableWarning
from lazypath.core.trace import Frozen, Trace

from .calling import ModelCaller
from .model_output import ModelPredictions, OutputFormat

NO_MODEL = "There is no model to call, only its stored predictions"


class UnknownLabel(InputError):
    """A function gave a label that it gave to no row of the table."""

    label: Any


class RealValues(Frozen[str, Any]):
    """A trace's instance. It remembers the `real` row, so that a change to it leaves the rest as the model got it."""

    real: RealRows | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any], real: RealRows | None) -> "RealValues":
        made = cls(values)
        made.real = real
        return made

    def __or__(self, changes: Any) -> "RealValues":  # type: ignore[override]
        return self.of({**self, **changes}, self.real)


class _NoSyntheticRows(Exception):
    """The model failed on synthetic rows. The argument says so."""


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
        try:
            return self.format.read(self.caller.output(self.decoder.decode(instances)).values).codes
        except InputError as fault:
            cause = str(fault).rstrip(".")
            raise _NoSyntheticRows(
                f"The model could not answer synthetic rows, so only real rows were used. {cause}."
            ) from fault

    def predictions(self, instances: Rows) -> ModelPredictions:
        return self._of(self.decoder.decode(instances))

    def of_rows(self, positions: Ints) -> ModelPredictions:
        return self._of(self.decoder.frame.iloc[positions])

    def _of(self, frame: pd.DataFrame) -> ModelPredictions:
        return self.format.read(self.caller.output(frame).values, self.caller.probabilities(frame))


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


def real_support(rows: int) -> int:
    """The fewest rows that may choose a rule, where no synthetic rows help."""
    return int(np.clip(rows // 20, 2, 10))


def _hashes(cells: Floats) -> np.ndarray:
    rows = pd.DataFrame(np.where(np.isnan(cells), np.inf, cells + 0.0).T)
    return pd.util.hash_pandas_object(rows, index=False).to_numpy()


@dataclass(frozen=True, eq=False)
class ExplainedModel:
    """With `positions`, the instances are those rows of the table."""

    source: CalledModel | StoredPredictions
    finder: RuleFinder
    positions: Ints | None = None

    def outcomes(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        given = self.predictions(instances)
        if isinstance(self.finder, AmountRuleFinder):
            return self.finder.amounts(instances, given.labels, with_paths)
        try:
            found = self.finder.outcomes(instances, given.codes, with_paths)
        except _NoSyntheticRows as fault:
            warnings.warn(str(fault), TableWarning, stacklevel=2)
            found = self._on_real_rows.outcomes(instances, given.codes, with_paths)
        return found if given.probabilities is None else replace(found, probabilities=given.probabilities)

    def explain(self, instance: Rows, force: Mapping[int, int]) -> Trace:
        given, format = self.predictions(instance), self.source.format
        if isinstance(self.finder, AmountRuleFinder):
            trace = self.finder.explain_amount(instance, float(given.labels[0]), force)
            assert trace.fidelity
            return replace(
                trace, fidelity=replace(trace.fidelity, called=isinstance(self.source, CalledModel))
            )
        label = int(given.codes[0])
        try:
            trace = self.finder.explain(instance, label, force)
        except _NoSyntheticRows as fault:
            trace = self._on_real_rows.explain(instance, label, force)
            assert trace.fidelity
            fidelity = replace(trace.fidelity, called=True)
            trace = replace(trace, fidelity=fidelity, cautions=(*trace.cautions, str(fault)))
        assert trace.fidelity
        fidelity, probabilities = trace.fidelity, trace.probabilities
        if given.probabilities is not None:
            probabilities = Frozen(zip(trace.classes, given.probabilities[0].tolist(), strict=True))
            fidelity = replace(fidelity, probability=probabilities[trace.label_name])
        if given.scores is not None:
            score, positive = float(given.scores[0]), str(format.pos_label)
            fidelity = replace(fidelity, score=score, threshold=format.threshold, positive=positive)
        return replace(trace, probabilities=probabilities, fidelity=fidelity)

    @cached_property
    def _on_real_rows(self) -> RuleFinder:
        support = max(self.finder.min_support, real_support(len(self.finder.root.rows)))
        return replace(self.finder, synthetic=None, min_support=support)

    def predictions(self, instances: Rows) -> ModelPredictions:
        """Each has a known class."""
        source = self.source
        given = source.predictions(instances) if self.positions is None else source.of_rows(self.positions)
        if not (given.codes < 0).any():
            return given
        label = given.labels[given.codes < 0].tolist()[0]
        if pd.isna(label):
            which = "a row" if self.positions is None else f"row {self.positions[given.codes < 0][0] + 1:,}"
            raise InputError(
                f"The model's prediction for {which} is missing, so there is nothing to explain."
            )
        fault = UnknownLabel(
            f"The model gave the label '{label}', which it gives to no row of the table. List all its labels with ",
            Option("classes"),
            ".",
        )
        fault.label = label
        raise fault
