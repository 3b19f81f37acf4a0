"""What a table holds: its class balance, and each column's type, missing values and spread by class."""

import math
from dataclasses import dataclass
from datetime import time, timedelta
from itertools import pairwise

import numpy as np
import pandas as pd

from .reading import ReadOptions, Table, kind_of
from .reading.options import DATE, DURATION, NOMINAL, NUMERIC, TIME
from .reading.roles.classes import USUAL_CUT, cut_edges, shape_classes
from .times import CLOCK_UNITS, DAY, clock_seconds, column_seconds, date_text, time_text

_MOST_VALUES, _RANGES = 8, 16


@dataclass(frozen=True)
class Group:
    """A value, a range or the missing values of a column, with its rows in each class that has any."""

    label: str
    counts: dict[str, int]


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: str
    role: str  # "class", "attribute", "id" or "set aside"
    reason: str | None  # why it is not used
    missing: int
    distinct: int
    extent: tuple[str, str] | None  # the lowest and the highest number or date
    spread: tuple[Group, ...]  # over the rows that have a class
    ranged: bool  # whether the groups are ranges, and not single values
    missing_group: Group | None


def class_counts(table: Table) -> dict[str, int]:
    codes, names = _classes(table)
    return dict(zip(names, np.bincount(codes[codes >= 0]).tolist(), strict=True))


def profile_column(table: Table, name: str) -> ColumnProfile:
    column = table.all_columns[name]
    kind, known = kind_of(column), column.dropna()
    distinct = known.nunique()
    ranged = kind != NOMINAL and distinct > _MOST_VALUES
    places, labels = _ranges(column) if ranged else _values(column)
    y, classes = _classes(table)
    cells = np.where(places < 0, len(labels), places) * len(classes) + y
    counts = np.bincount(cells[y >= 0], minlength=(len(labels) + 1) * len(classes)).reshape(-1, len(classes))
    *spread, missing = (
        Group(label, {each: count for each, count in zip(classes, row, strict=True) if count})
        for label, row in zip([*labels, "missing"], counts.tolist(), strict=True)
    )
    return ColumnProfile(
        name=name,
        kind=kind,
        role=_role(table, name),
        reason=table.set_aside.get(name),
        missing=len(column) - len(known),
        distinct=distinct,
        extent=(cell_text(known.min()), cell_text(known.max())) if kind != NOMINAL and len(known) else None,
        spread=tuple(spread),
        ranged=ranged,
        missing_group=missing if missing.counts else None,
    )


def _role(table: Table, name: str) -> str:
    if name in table.frame:
        return "class" if name == table.target else "attribute"
    return "id" if name == table.id_column else "set aside"


def _classes(table: Table) -> tuple[np.ndarray, list[str]]:
    """An amount is cut into thirds, so that the spread of a column shows how it goes with the amount."""
    y = table.y
    if table.amount and y.min() < y.max():
        options = ReadOptions(cut_target=USUAL_CUT)
        y = shape_classes(y, cut_edges(y, options), options)
    codes, labels = pd.factorize(y, sort=True)
    return codes, [str(label) for label in labels]


def cell_text(value: object) -> str:
    """A cell with all its digits, and a date without a time that says nothing."""
    if isinstance(value, pd.Timestamp):
        return date_text(value.timestamp())
    if isinstance(value, time | timedelta):
        kind = TIME if isinstance(value, time) else DURATION
        return time_text(clock_seconds(str(value), kind), kind)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _values(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's group, -1 for a missing value. Of too many values, the rarest share the last group."""
    codes, values = pd.factorize(column, sort=column.dtype != "str")
    if len(values) <= _MOST_VALUES:
        return codes, [cell_text(value) for value in values]
    commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: _MOST_VALUES - 1]
    lookup = np.append(np.full(len(values), len(commonest)), -1)
    lookup[commonest] = range(len(commonest))
    return lookup[codes], [*map(cell_text, values[commonest]), f"{len(values) - len(commonest):,} others"]


def _ranges(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    kind = kind_of(column)
    if kind in (TIME, DURATION):
        cells = column_seconds(column, kind)
    else:
        measured = (column - np.datetime64(0, "s")).dt.total_seconds() if kind == DATE else column
        cells = measured.to_numpy(float, na_value=np.nan)
    low, high = float(np.nanmin(cells)), float(np.nanmax(cells))
    unit = DAY if kind != NUMERIC and high - low > _RANGES * DAY else 1
    # Divided before it is subtracted, which could overflow; and never finer than the edges are printed.
    least = max(high / _RANGES - low / _RANGES, abs(high) * 1e-13, 1e-300, column.dtype.kind != "f")
    step = _round_step(least / unit) * unit
    if kind in (TIME, DURATION) and least <= DAY:
        step = min(each for each in CLOCK_UNITS if each >= least)
    first, last = math.floor(low / step), math.floor(high / step) + 1
    edges = [float(f"{place * step:.15g}") for place in range(first - 1, last + 2)]
    places = np.searchsorted(edges, cells, side="right") - 1
    start, end = np.searchsorted(edges, [low, high], side="right") - 1
    texts = [cell_text(edge) if kind == NUMERIC else time_text(edge, kind) for edge in edges[start : end + 2]]
    return np.where(np.isnan(cells), -1, places - start), [f"{a} to under {b}" for a, b in pairwise(texts)]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
