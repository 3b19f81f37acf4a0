"""A study, its result, and the stored form of that."""

import json
import os
import platform
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.errors import InputError
from lazypath.core.evaluation.ranks import ALPHA, Ranking, p_text, rank_methods
from lazypath.core.evaluation.results import frame_to_json

from .runner import StudyRunner

FORMAT_VERSION = 1
_STORED = Path(__file__).parent / "stored"
# Few enough for a readable file, and enough that rounding makes no ties.
_DECIMALS = 8

Measured = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Claim:
    statement: str
    paper: str
    ours: str
    holds: bool


@dataclass(frozen=True, eq=False)
class StudyTable:
    """A table of figures, with a column for each method."""

    title: str
    frame: pd.DataFrame
    unit: str  # what a cell is
    style: str = ".3f"  # a format that Python and Plotly both know
    chart: str | None = None  # "bars" or "lines"
    ranking: Ranking | None = None
    level: float | None = None  # marked in the chart

    @property
    def is_detail(self) -> bool:
        """Whether it has a row for each table, as against a summary that is worth a chart."""
        return self.chart is None


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    title: str
    source: str
    question: str
    protocol: str
    measure: Callable[[StudyRunner], Measured]
    answer: Callable[[Measured], str]  # to the question, in one sentence
    judge: Callable[[Measured], list[Claim]]
    tabulate: Callable[[Measured], list[StudyTable]]
    files: tuple[str, ...] = ()  # the tables that the user's folder must hold

    @property
    def command(self) -> str:
        return f"lazypath study {self.name}" + (" --data FOLDER" if self.files else "")

    def run(self, runner: StudyRunner) -> "StudyResult":
        measured = {name: frame.round(_DECIMALS) for name, frame in self.measure(runner).items()}
        return StudyResult(self, measured, runner.settings, _environment())

    @cached_property
    def stored(self) -> "StudyResult":
        """The result that comes with Lazypath."""
        return self.from_dict(json.loads((_STORED / f"{self.name}.json").read_text(encoding="utf-8")))

    def from_dict(self, stored: Mapping[str, Any]) -> "StudyResult":
        """The claims are judged afresh."""
        if stored.get("format_version") != FORMAT_VERSION or stored.get("study") != self.name:
            raise InputError(f"This is no result of the study '{self.name}' in format {FORMAT_VERSION}.")
        measured = {
            name: pd.DataFrame.from_dict(rows, orient="index", dtype=float)
            for name, rows in stored["measured"].items()
        }
        return StudyResult(self, measured, stored["settings"], stored["environment"])


@dataclass(frozen=True, eq=False)
class StudyResult:
    study: Study
    measured: Measured
    settings: Mapping[str, Any]
    environment: Mapping[str, Any]

    @cached_property
    def answer(self) -> str:
        return self.study.answer(self.measured)

    @cached_property
    def claims(self) -> list[Claim]:
        return self.study.judge(self.measured)

    @cached_property
    def tables(self) -> list[StudyTable]:
        return self.study.tabulate(self.measured)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "study": self.study.name,
            "claims": [asdict(claim) for claim in self.claims],
            "measured": {name: frame_to_json(frame, "index") for name, frame in self.measured.items()},
            "settings": dict(self.settings),
            "environment": dict(self.environment),
        }


def _environment() -> dict[str, Any]:
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        **{name: version(name) for name in ("numpy", "pandas", "scikit-learn")},
    }


def figures(values: pd.Series, style: str) -> str:
    """Each name with its value, as in: A 1.2, B 3.4."""
    return ", ".join(f"{name} {value:{style}}" for name, value in values.items())


def wins_text(scores: pd.DataFrame, method: str, against: str) -> str:
    """Wins, ties and losses over the tables, and whether chance could explain the difference."""
    wins, ties, losses = rank_methods(scores).duel(method, against)
    p = _wilcoxon(scores[method] - scores[against])
    chance = "significant" if p < ALPHA else "not significant"
    return f"better on {wins}, equal on {ties}, worse on {losses}; {chance} (Wilcoxon, {p_text(p)})"


def standing(scores: pd.DataFrame, method: str) -> str:
    """Against every other column, as in: is clearly better than A, and is not clearly different from B."""
    phrases = {1: "is clearly better than", -1: "is clearly worse than", 0: "is not clearly different from"}
    rivals: dict[int, list[str]] = {side: [] for side in phrases}
    for name in scores.columns.drop(method):
        differences = scores[method] - scores[name]
        ahead = (differences.abs().rank() * np.sign(differences)).sum() > 0
        rivals[0 if _wilcoxon(differences) >= ALPHA else 1 if ahead else -1].append(name)
    return ", and ".join(
        f"{phrases[side]} {(' and ' if side else ' or ').join(names)}"
        for side, names in rivals.items()
        if names
    )


def _wilcoxon(differences: pd.Series) -> float:
    from scipy.stats import wilcoxon

    return float(wilcoxon(differences).pvalue) if differences.any() else 1.0
