"""What a verdict rests on, and whether it would stand on other rows or under other criteria."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lazypath.core.criteria import CRITERIA
from lazypath.core.data.arrays import Ints
from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import Table
from lazypath.core.errors import refitting
from lazypath.core.estimators import LazyTreeClassifier, Setup
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Condition, Trace
from lazypath.core.trace.selection import matches

# Each resample is a fit, so a large table gets fewer.
_RESAMPLES, _FEWER_RESAMPLES, _LARGE = 50, 20, 20_000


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
    positions = np.flatnonzero(matches(conditions, table.frame))
    columns = {**table.all_columns.iloc[positions], **table.frame.iloc[positions]}
    rows = pd.DataFrame(columns).set_axis(positions)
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


@dataclass(frozen=True)
class Stability:
    """Out of `times` resamples: how many gave each label, and how many tested each attribute."""

    times: int
    labels: Mapping[str, int]
    attributes: Mapping[str, int]


def resample(setup: Setup, table: Table, trace: Trace, progress: Progress = unwatched) -> Stability:
    """Ask again on bootstrap samples of the trace's training rows. Each class keeps its size."""
    rows, X, y = training_rows(table, trace), table.X, table.y
    classes = pd.factorize(y.iloc[rows], sort=True)[0]
    by_class = [rows[classes == each] for each in range(classes.max() + 1)]
    times = _RESAMPLES if len(rows) < _LARGE else _FEWER_RESAMPLES
    random, instance = np.random.default_rng(0), pd.DataFrame([dict(trace.instance)])
    labels, attributes = Counter[str](), Counter[str]()
    for done in range(times):
        progress(done, times)
        drawn = np.sort(np.concatenate([random.choice(each, len(each)) for each in by_class]))
        # A row that is drawn twice is one group, or a guide or a tuner would take its copies for a pattern.
        groups = drawn if table.groups is None else table.groups[drawn]
        with refitting():
            model = setup.build().fit(X.iloc[drawn], y.iloc[drawn], groups=groups)
        answer = model.outcomes(instance, with_paths=True)
        labels[str(model.classes_.tolist()[answer.given[0]])] += 1
        on_path = list(dict.fromkeys(each.attribute for each in answer.paths[0]))
        attributes.update(X.columns[answer.tested[0]].tolist() if answer.voters[0] > 1 else on_path)
    return Stability(times, dict(labels.most_common()), dict(attributes.most_common()))


def criteria_votes(
    setup: Setup, table: Table, trace: Trace, progress: Progress = unwatched
) -> dict[str, Trace]:
    """The row's trace under every criterion, by its title. A lazy walk keeps all its other options."""
    votes, walks = {}, isinstance(setup.build(), LazyTreeClassifier)
    for done, (name, criterion) in enumerate(CRITERIA.items()):
        progress(done, len(CRITERIA))
        swapped = {**setup.options, "criterion": name}
        other = Setup(setup.method, swapped, setup.costs) if walks else Setup.named(name, setup.costs)
        model = other.fit(table).without(trace.left_out)
        votes[criterion.title] = model.explain(dict(trace.instance))
    return votes


def training_rows(table: Table, trace: Trace) -> Ints:
    """The positions of the rows that the trace was learnt from."""
    return np.setdiff1d(np.flatnonzero(table.y.notna()), np.array(trace.left_out, dtype=int))
