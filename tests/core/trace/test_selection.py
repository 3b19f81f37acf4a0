"""A rule selects the same rows as a mask, in SQLite and in pandas, and those are the rows that were counted."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from lazypath import InputError, LazyTreeClassifier, make_method
from lazypath.core.estimators import METHODS

VOTES = ("lazy-forest", "cost-ensemble")


def awkward(seed, missing=0.15, rows=200):
    """Every column bears on the class, so that every kind of condition is used."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            'the "town"': random.choice(["L'Aquila", 'a "b"', "x; --", "NULL", "100%"], rows),
            "select": random.normal(0, 1e-3, rows),
            "joined on": pd.Timestamp("2023-06-01") + pd.to_timedelta(random.integers(500, size=rows), "D"),
            "last seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(1e6, size=rows), "s"),
            "paid?": pd.array(random.random(rows) < 0.5, dtype="boolean"),
            "größe's": random.integers(0, 3, rows),
        }
    )
    X = X.mask(random.random(X.shape) < missing)
    driver = X.iloc[:, [seed % 6, (seed + 1 + seed // 6) % 6]]
    score = driver.rank(pct=True).fillna(1.2).sum(axis=1) + random.normal(0, 0.1, rows)
    return X, pd.Series(np.where(score > score.median(), "high", "low"), name="class")


def in_sqlite(X, traces):
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("rows", database, index_label="position")
        queries = (f"SELECT position FROM rows WHERE {trace.to_sql()} ORDER BY 1" for trace in traces)
        return [[position for (position,) in database.execute(query)] for query in queries]


def check(X, y, model, rows):
    traces = [model.explain(X.iloc[[row]]) for row in range(rows)]
    for row, (trace, selected) in enumerate(zip(traces, in_sqlite(X, traces), strict=True)):
        assert selected == np.flatnonzero(trace.matches(X)).tolist() and row in selected
        assert selected == eval(trace.to_pandas(), {"df": X}).index.tolist()
        if not trace.neighbors:
            counted = {name: n for name, n in trace.steps[-1].counts.items() if n}
            assert counted == y[selected].value_counts().to_dict()
    return {each.op for trace in traces for each in trace.path}


@pytest.mark.slow
def test_sqlite_counts_what_the_guided_walk_counts():
    used = set()
    for seed in range(6):
        X, y = awkward(seed)
        used |= check(X, y, make_method("guided").fit(X, y), 12)
    assert used == {"==", "!=", "<=", ">", "is_missing", "in"}


@pytest.mark.slow
@pytest.mark.parametrize("method", [name for name in METHODS if name not in ("guided", *VOTES)])
def test_sqlite_counts_what_every_other_single_path_counts(method):
    for seed in (0, 2, 4):
        X, y = awkward(seed, missing=0, rows=80)
        assert check(X, y, make_method(method).fit(X, y), 3)


def test_rows_that_join_through_a_missing_value_do_not_meet_the_rule():
    X, y = awkward(0)
    traces = [LazyTreeClassifier().fit(X, y).explain(X.iloc[[row]]) for row in range(5)]
    counted = [each.steps[-1].size - each.steps[-1].joined for each in traces]
    assert list(map(len, in_sqlite(X, traces))) == counted and any(each.steps[-1].joined for each in traces)


def test_a_rule_from_an_array_applies_to_an_array():
    X = np.array([[5, 1], [5, 2], [5, 3], [5, 4]])
    assert LazyTreeClassifier().fit(X, list("aabb")).explain([5, 4]).matches(X).tolist() == [0, 0, 1, 1]


def test_a_vote_and_an_absent_column_are_refused_by_name():
    X, y = awkward(0, rows=60)
    with pytest.raises(InputError, match="vote of 3 paths"):
        make_method("lazy-forest", paths=3).fit(X, y).explain_row(0).to_sql()
    trace = LazyTreeClassifier().fit(X, y).explain_row(0)
    with pytest.raises(InputError, match="no such column"):
        trace.matches(X.drop(columns=trace.path[0].attribute))
