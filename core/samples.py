"""The tables that come with Lazypath, as listed in sample_data/samples.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .costs import Costs, read_costs
from .data.reading import Table, read_table
from .errors import InputError

FOLDER = Path(__file__).resolve().parent.parent / "sample_data"


@dataclass(frozen=True)
class Suggestion:
    """A row of a sample, or a typed-in instance, with the settings that make it worth a look."""

    text: str
    row: int | None = None  # from 1
    values: Mapping[str, Any] | None = None
    method: str | None = None  # None asks for the plain walk
    criterion: str | None = None  # None asks for the default
    options: Mapping[str, Any] = field(default_factory=dict)  # for LazyTreeClassifier
    use_costs: bool = False
    shows: str | None = None  # the kind of event that the walk will hold


@dataclass(frozen=True)
class Sample:
    """A table that comes with Lazypath. `SAMPLES` holds each one under its name.

    Attributes
    ----------
    name, title, about : str
        The name that commands and links use, the name on screen, and a description.
    credit : str
        Who made the table, and its licence.
    made_up : bool
        Whether the rows were invented for teaching.
    target : str
        The column to predict.
    id_column : str or None
        The column that identifies the rows.
    predictions : str or None
        The column that holds a model's predictions.
    time : str or None
        The column that orders the rows.
    amount : bool
        Whether the target is an amount.
    path : Path
        The CSV file.
    costs_path : Path or None
        The cost file, if there is one.
    costs_note : str
        Where the costs come from.
    suggestions : tuple of Suggestion
        Rows that are worth a look. The app opens on the first.

    Examples
    --------
    >>> from lazypath.core.samples import SAMPLES
    >>> SAMPLES["iris"].read().X.shape
    (150, 4)
    """

    name: str
    title: str
    about: str
    credit: str
    made_up: bool
    target: str
    id_column: str | None
    amount: bool
    path: Path
    costs_path: Path | None
    costs_note: str
    suggestions: tuple[Suggestion, ...]
    predictions: str | None = None
    time: str | None = None

    def read(self, **options: Any) -> Table:
        """The table, read with any of `read_table`'s options."""
        target = options.get("target") or self.target
        if self.amount and target == self.target and not options.get("cut_target"):
            options = {"amount": True, **options}
        roles = {"id_column": self.id_column, "predictions": self.predictions, "time": self.time}
        if target == self.time:
            del roles["time"]
        return read_table(self.path, **{**roles, **options, "target": target})

    def costs(self) -> Costs | None:
        """The sample's own costs, or None if it has none."""
        return None if self.costs_path is None else read_costs(self.costs_path)


def _sample(name: str, entry: Mapping[str, Any]) -> Sample:
    return Sample(
        name=name,
        title=entry["title"],
        about=entry["about"],
        credit=entry["credit"],
        made_up=entry.get("made_up", False),
        target=entry["target"],
        id_column=entry.get("id_column"),
        predictions=entry.get("predictions"),
        time=entry.get("time"),
        amount=entry.get("amount", False),
        path=FOLDER / f"{name}.csv",
        costs_path=FOLDER / entry["costs"] if "costs" in entry else None,
        costs_note=entry.get("costs_note", ""),
        suggestions=tuple(Suggestion(**each) for each in entry["suggestions"]),
    )


_CATALOGUE = tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8"))
SAMPLES: dict[str, Sample] = {name: _sample(name, entry) for name, entry in _CATALOGUE["samples"].items()}


def sample_named(data: Any) -> Sample | None:
    """The sample, if `data` is the name of one. A file of the same name comes first."""
    return SAMPLES[data] if isinstance(data, str) and data in SAMPLES and not Path(data).is_file() else None


def find_table(data: Any, **options: Any) -> Table:
    """Read a sample by its name, or anything that `read_table` takes."""
    if sample := sample_named(data):
        return sample.read(**options)
    is_word = isinstance(data, str) and data.replace("-", "_").isidentifier() and len(data) < 100
    if is_word and not Path(data).exists():
        raise InputError(f"There is no file or sample named '{data}'. The samples are: {', '.join(SAMPLES)}.")
    return read_table(data, **options)
