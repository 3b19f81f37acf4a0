"""The rows and the attributes that a verdict rests on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lazypath.core.data.names import distinct_names
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table
from lazypath.core.trace import Condition, Trace
from lazypath.core.trace.selection import matches


def paths_of(trace: Trace) -> list[Trace]:
    """The single paths of an answer, however its votes are nested."""
    return [path for member in trace.members for path in paths_of(member.trace)] or [trace]


def tested(trace: Trace) -> list[str]:
    """The attributes on the path, or on any path of a vote, in the order of their first test."""
    return list(dict.fromkeys(each.attribute for path in paths_of(trace) for each in path.path))


def is_exact(trace: Trace) -> bool:
    """Whether the training rows that gave the label are just those that meet the rule."""
    if trace.members or trace.neighbors:
        return False
    divided = any(n % 1 for n in trace.steps[-1].counts.values())
    return not (trace.steps[-1].joined or divided)


def matching_rows(conditions: Sequence[Condition], table: Table) -> pd.DataFrame:
    """The rows of the table that meet a rule, with their numbers and all their columns, indexed by position."""
    every = pd.DataFrame({**table.all_columns, **table.frame}, copy=False)
    positions = np.flatnonzero(matches(conditions, every))
    rows = every.iloc[positions].set_axis(positions)
    rows.insert(0, distinct_names([*rows.columns, "Row"])[-1], positions + 1)
    return rows


def deciding_rows(trace: Trace, table: Table) -> pd.DataFrame:
    """The training rows at the path's end, with their IDs and tested values, indexed by position.

    Those that count only because a value is missing come last. For a vote, the rows in which most paths end come first.
    """
    ends = Counter(row for path in paths_of(trace) for row in set(path.steps[-1].rows))
    rows = sorted(ends, key=lambda row: (-ends[row], row))
    values = table.frame.iloc[rows].set_axis(rows)
    own = [(name, values[name]) for name in (table.target, *tested(trace))]
    if table.ids is not None and table.id_column not in tested(trace):
        own.insert(0, (str(table.id_column), table.ids.iloc[rows].set_axis(rows)))
    missing, added = values[tested(trace)].isna(), []
    if trace.members:
        added.append(("Paths that end here", pd.Series(ends)))
    elif trace.steps[-1].joined:
        why = [", ".join(missing.columns[row]) for row in missing.to_numpy()]
        added.append(("Counted because it lacks", pd.Series(why, rows)))
        rows = missing.any(axis=1).sort_values(kind="stable").index.tolist()
    columns = [("Row", pd.Series(np.add(rows, 1), rows)), *own, *added]
    names = distinct_names(name for name, _ in columns)
    return pd.DataFrame({name: column for name, (_, column) in zip(names, columns, strict=True)}, index=rows)


def twins(trace: Trace, table: Table) -> list[int]:
    """The positions of the training rows that have exactly the values of the trace's row."""
    rows = np.setdiff1d(np.flatnonzero(table.y.notna()), trace.left_out, assume_unique=True)
    for name, value in trace.instance.items():
        if not len(rows):
            break
        codes, values = pd.factorize(table.frame[name].iloc[rows])
        same = [value is not None and _same(each, value) for each in values]
        rows = rows[np.array([*same, value is None])[codes]]
    return rows.tolist()


def _same(cell: object, value: object) -> bool:
    return bool(cell == value) or cell_text(cell) == cell_text(value)
