"""Columns of a second file that no longer hold what the table's did: renamed, emptied, recoded or later."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

import pandas as pd
import pyarrow as pa
from scipy.special import bdtrc  # the upper tail of the binomial distribution

from lazypath.core.data.times import date_text
from lazypath.core.errors import InputError, Option

from .cells import Column, counted, quoted, quoted_list
from .findings import Finding
from .options import DATE, NOMINAL, NUMERIC
from .table import Table
from .types.frame import kind_of

# The key in a frame's attrs under which `read_instances` keeps the sentences of `changed_columns`.
CHANGED = "changed_columns"
# In a smaller file, an empty column or new values may be chance.
LEAST_ROWS = 30
_CHANCE = 0.001
# A column with no more different numbers than this holds codes, so a number between two of them is new too.
_MOST_CODES = 10
_COMPARED_CELLS = 1_000
# 2026, 202607 or 20260701.
_CALENDAR = re.compile(r"(19|20)\d\d((0[1-9]|1[0-2])([0-3]\d)?)?")
_PERIOD = re.compile(r"(?<![a-z])(year|quarter|month|week|day|period)(?![a-z])", re.IGNORECASE)


def changed_columns(
    read: Mapping[str, pd.Series], table: Table, ignored: Collection[str | None], unmatched: Sequence[Column]
) -> Iterator[str]:
    """A sentence for each attribute that cannot be trusted. `unmatched` are the columns that the table lacks."""
    for name, known in table.X.items():
        if name in ignored or known.isna().all():
            continue
        if name not in read:
            fault = f"The file has no column {quoted(name)}."
        elif len(read[name]) < LEAST_ROWS or not (
            fault := _emptied(known, read[name]) or _recoded(known, read[name])
        ):
            continue
        new_name = _new_name(known, unmatched)
        yield f"{fault} It may now be called {quoted(new_name)}." if new_name else fault


def refuse_changed_columns(rows: pd.DataFrame) -> None:
    """For work on all the rows of a file, whose answers nobody looks at one by one."""
    if faults := rows.attrs.get(CHANGED):
        raise InputError(
            " ".join(faults),
            " The answers would be wrong, so none are given. Correct the file, or name ",
            "those columns in " if len(faults) > 1 else "that column in ",
            Option("ignore"),
            " to go on without them." if len(faults) > 1 else " to go on without it.",
        )


def later_dates(read: Mapping[str, pd.Series], table: Table) -> Iterator[Finding]:
    """Our own methods do not test a date that lies beyond those which they learned from."""
    for name, known in table.X.items():
        if table.explains_model or name not in read or kind_of(known) != DATE:
            continue
        learned = known[table.y.notna()].dropna()
        if len(learned) and (rows := int(_outside(learned, read[name]).sum())):
            first, last = (date_text(each.timestamp()) for each in (learned.min(), learned.max()))
            yield Finding(
                f"In {counted(rows, 'row')}, {quoted(name)} lies outside the table's dates, which run from "
                f"{first} to {last}. It is not tested for such a row."
            )


def _emptied(known: pd.Series, new: pd.Series) -> str:
    if new.notna().any() or known.isna().mean() ** len(new) > _CHANCE:
        return ""
    return f"The column {quoted(known.name)} is empty in all {len(new):,} rows."


def _recoded(known: pd.Series, new: pd.Series) -> str:
    if kind_of(known) not in (NOMINAL, NUMERIC):
        return ""
    known, new = known.dropna(), new.dropna()
    if kind_of(known) == NUMERIC and _counts_on(known, new):
        return ""
    unseen = new[_unseen(known, new)]
    # Good and Turing: a new value is as likely as one that the table has only once.
    singles = (known.value_counts() == 1).sum() if kind_of(known) == NOMINAL else 2
    usual = min((singles + 1) / len(known), 1)
    if len(unseen) <= len(new) / 2 or bdtrc(len(unseen) - 1, len(new), max(usual, 0.25)) > _CHANCE:
        return ""
    examples, before = (quoted_list(each.drop_duplicates().head(3)) for each in (unseen, known))
    if kind_of(known) == NUMERIC:
        before = f"numbers from {known.min():g} to {known.max():g}"
    return (
        f"In {quoted(known.name)}, {len(unseen):,} of {len(new):,} values were never seen, such as {examples}, "
        f"where the table has {before}."
    )


def _counts_on(known: pd.Series, new: pd.Series) -> bool:
    """Whether the new numbers only carry on a count that rises with time, such as a year or a week's number."""
    if new.empty or (known % 1).any() or (new % 1).any():
        return False
    first, last, new_first, new_last = ends = [
        int(each) for each in (known.min(), known.max(), new.min(), new.max())
    ]
    if len({len(str(each)) for each in ends}) == 1 and all(_CALENDAR.fullmatch(str(each)) for each in ends):
        return True
    rises = known.nunique() > 2 and known.is_monotonic_increasing and new_first >= last
    # A change of unit goes further than the table's own span.
    return bool(rises or _PERIOD.search(str(known.name))) and new_last - last <= last - first + 1


def _unseen(known: pd.Series, new: pd.Series) -> pd.Series:
    if kind_of(known) == NOMINAL:
        return ~new.astype(str).isin(known.astype(str).unique())
    if known.nunique() <= min(_MOST_CODES, len(known) / _MOST_CODES):
        return ~new.isin(known.unique())
    return _outside(known, new)


def _outside(known: pd.Series, new: pd.Series) -> pd.Series:
    return (new < known.min()) | (new > known.max())


def _new_name(known: pd.Series, unmatched: Sequence[Column]) -> str | None:
    """The column whose name and values are most like the attribute's."""
    values = known.dropna()

    def likeness(column: Column) -> float:
        cells = column.cells[:_COMPARED_CELLS].cast(pa.string()).to_pandas().dropna()
        if kind_of(known) == NUMERIC:
            numbers = pd.to_numeric(cells, errors="coerce").dropna()
            shared = numbers.between(*values.quantile([0.05, 0.95]).astype(float)).sum()
        else:
            shared = cells.isin(values.astype(str).unique()).sum()
        name = SequenceMatcher(None, str(known.name).casefold(), column.name.casefold()).ratio()
        return name + shared / max(len(cells), 1)

    likenesses = {column.name: likeness(column) for column in unmatched}
    return max(
        (name for name in likenesses if likenesses[name] > 0.5), key=likenesses.__getitem__, default=None
    )
