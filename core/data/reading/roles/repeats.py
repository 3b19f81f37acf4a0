"""Rows that stand for several cases, and rows that stand for the same one."""

import math
import re

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Ints
from lazypath.core.data.groups import copies, id_groups, joined
from lazypath.core.data.reading.cells import Cells, counted, quoted
from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.limits import check_bytes, check_shape, most_rows
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError, Message, Option

from .guessing import FEW_CLASSES, distinct

_COUNT_NAMES = re.compile(
    r"(?i)n|freq(uency)?|counts?|cases|number|anzahl|häufigkeit|effectif|frecuencia|频数|人数"
    r"|(n|num|number of|count of)[ _]\w+|\w+[ _]count|(?P<vague>size|weight|total)"
)
# A table of counts lists at least this share of all combinations of its values.
_FILLED = 0.5
_MANY = 0.05  # of the rows; fewer copies hardly move a figure


def settle_counts(read: pd.DataFrame, cells: Cells, given: ReadOptions) -> tuple[pd.DataFrame, str]:
    """The table with each row as often as its count says, and the name of the column that held the counts."""
    name = given.count_column or _guess_counts(read, cells, given)
    if not name:
        return read, ""
    if (faults := ~_are_counts(read[name])).any():
        row = int(faults.argmax())
        raise InputError(
            f"{quoted(name)} has {quoted(read[name].iloc[row])} in row {row + 1:,}, which is not a count. Change ",
            Option("count_column"),
            ".",
        )
    counts, rest = read[name].to_numpy(float), read.drop(columns=name)
    total = int(counts.sum())
    check_shape(total, rest.shape[1], given)
    check_bytes(int(rest.memory_usage(deep=False).sum() / len(rest) * total), given, unpacked=True)
    evidence = f"{quoted(name)} counts the cases, so the file's {counted(len(read), 'row')} became {total:,}."
    undo = Remedy("Read it as an ordinary column", {"count_column": ""})
    cells.findings.append(Finding(evidence, change_with("count_column"), remedy=undo))
    return rest.take(np.arange(len(rest)).repeat(counts.astype(int))).reset_index(drop=True), name


def _are_counts(column: pd.Series) -> np.ndarray:
    values = (
        column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "iuf" else np.full(len(column), -1)
    )
    return (values >= 0) & (values % 1 == 0) & (values < 2**53)


def _guess_counts(read: pd.DataFrame, cells: Cells, given: ReadOptions) -> str:
    """A column named as counts, beside columns of few values in which no row repeats."""
    taken = {
        given.target,
        given.id_column,
        *given.ignore,
        *given.keep,
        *(c.name for c in cells.columns if c.role),
    }
    for name in reversed(read.columns):
        if name in taken or not (named := _COUNT_NAMES.fullmatch(name)) or read.shape[1] < 3 or len(read) < 4:
            continue
        # R and pandas write the rows' numbers in a first column without a name.
        others = read.drop(columns=[name, "column 1"], errors="ignore")
        most = min(max(len(read) // 2, 2), 10 * FEW_CLASSES)
        if others.shape[1] < 2 or any(distinct(column, most) > most for _, column in others.items()):
            continue
        if not _are_counts(read[name]).all() or read[name].max() < 2 or others.duplicated().any():
            continue
        filled = len(read) / math.prod(others.nunique(dropna=False).tolist())
        plain = re.fullmatch(r"\w+", name) and "_" not in name and not named["vague"]
        fits = read[name].to_numpy(float).sum() <= most_rows(others.shape[1], given)
        if plain and fits and filled >= _FILLED and given.count_column is None:
            return name
        if filled >= (_FILLED / 10 if plain else 1):
            cells.findings.append(
                Finding(
                    f"{quoted(name)} may say how many cases each row stands for. Each row was read as one case.",
                    Message("If it does, name it in ", Option("count_column"), "."),
                    "warning",
                    Remedy("Read it as counts", {"count_column": name}),
                )
            )
            break
    return ""


def settle_groups(frame: pd.DataFrame, ids: pd.Series | None, findings: list[Finding]) -> Ints | None:
    """`Table.groups`, with a finding for each kind of repeated row."""
    by_id = None if ids is None else id_groups(ids)
    if ids is not None and by_id is not None:
        findings.append(
            Finding(
                f"The {len(frame):,} rows have only {by_id.max() + 1:,} different values of {quoted(ids.name)}. "
                "Rows that share one are left out of training together.",
                change_with("id_column"),
            )
        )
    first, by_copy = copies([column for _, column in frame.items()])
    if first is not None and len(repeated := np.flatnonzero(first != np.arange(len(first)))):
        row = repeated[0]
        evidence = (
            f"The table has {counted(len(repeated), 'row')} with the same values and class as an earlier row: "
            f"row {row + 1:,} repeats row {first[row] + 1:,}. "
        )
        if by_copy is None:
            findings.append(Finding(f"{evidence}Chance can explain that, so they count as separate cases."))
        else:
            evidence += "That is more than chance would give, so copies are left out of training together."
            findings.append(
                Finding(evidence, level="warning" if len(repeated) > _MANY * len(first) else "note")
            )
    return joined(by_id, by_copy)
