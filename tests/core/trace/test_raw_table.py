"""A rule's SQL and pandas code select the same rows in the user's own table, however that was loaded."""

import io
import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest

from lazypath import Analysis, InputError, LazyTreeClassifier, Trace, read_table
from lazypath.core.algorithms.guided.binary_splits import BinarySplits
from lazypath.core.data.attributes import stored_columns
from lazypath.core.inspection.overview.covering import table_tests
from lazypath.core.trace import Condition
from lazypath.core.trace.pandas_code import to_pandas
from lazypath.core.trace.selection import matches
from lazypath.core.trace.sql import DIALECTS, to_sql

ROWS = 240
RANDOM = np.random.default_rng(0)
NUMBERS = RANDOM.integers(1, 95, ROWS)
MOMENTS = pd.Timestamp("2023-10-20") + pd.to_timedelta(RANDOM.integers(0, 2400, ROWS), "h")


def some(values):
    return RANDOM.choice(values, ROWS).tolist()


def among(cells, *odd):
    return [odd[row // 7 % len(odd)] if row % 7 == 3 else cell for row, cell in enumerate(cells)]


CELLS = {
    "spellings": some(
        ["New York", "New York", "new york", "NEW  YORK", "Boston", " Boston ", "?", "", "L'Île"]
    ),
    "spaces": some([" Private", " State", " ?"]),
    "spaces before numbers": [f" {each}" for each in NUMBERS],
    "code": among(NUMBERS * 1000, -999, -999, ""),
    "code and words": among(NUMBERS / 4, -999, "NA"),
    "question marks": among(NUMBERS, "?"),
    "infinity": among(NUMBERS / 4, "inf", "NaN"),
    "percent": among([f"{each}%" for each in NUMBERS], "n/a", ""),
    "money": among([f"${each * 137.5:,.2f}" for each in NUMBERS], "($40.00)"),
    "decimal comma": [f"{each / 8}".replace(".", ",") for each in NUMBERS],
    "limits": among(NUMBERS / 10, "<0.1"),
    "flags": some(["TRUE", "TRUE", "FALSE", "true", ""]),
    "zeros": some(["007", "012", "120", ""]),
    "none is a value": some(["None", "Basic", "Full"]),
    "iso dates": among(MOMENTS.strftime("%Y-%m-%d"), ""),
    "iso with a t": MOMENTS.strftime("%Y-%m-%dT%H:%M:%S.000"),
    "utc": MOMENTS.strftime("%Y-%m-%dT%H:%M:%SZ"),
    "day first": among(MOMENTS.strftime("%d/%m/%Y"), "unknown"),
    "typed by the loader": MOMENTS.strftime("%d-%m-%Y"),
    "unpadded": [f"{each.month}/{each.day}/{each.year} {each.hour}:05" for each in MOMENTS],
    "month names": MOMENTS.strftime("%d %b %Y"),
    "times": [f"{each.hour}:30" for each in MOMENTS],
    "padded times": MOMENTS.strftime("%H:%M"),
    "durations": [f"{each * 2}:15:00" for each in NUMBERS],
}


def as_csv(cells, header="x"):
    frame = pd.DataFrame({header: cells, "other": NUMBERS % 3, "class": np.where(NUMBERS > 50, "a", "b")})
    return frame.to_csv(index=False)


def every_test(X):
    """Both sides of some of the tests that a guided walk could make, and of the test for a missing value."""
    tests: BinarySplits = table_tests(X)
    (encoder,) = tests.binned.encoders
    slots = len(encoder.attribute.values) or len(encoder.edges)
    places = np.unique(np.linspace(0, slots - 1, 4).astype(int))
    found = {each for place in places for each in tests.conditions(int(place), np.nan)}
    found |= {Condition(X.columns[0], "is_missing"), Condition(X.columns[0], "in", (None, None))}
    return sorted(found, key=str), stored_columns(tests.binned.data.attributes, X.columns)


def selected(database, sql):
    return [row for (row,) in database.execute(f"SELECT place FROM t WHERE {sql} ORDER BY 1").fetchall()]


def check(X, raw, duck, sqlite_dialects=(None, "sqlite"), duck_dialects=(None, "duckdb")):
    conditions, columns = every_test(X)
    with closing(sqlite3.connect(":memory:")) as lite:
        if sqlite_dialects:
            raw.to_sql("t", lite, index_label="place")
        for condition in conditions:
            expected = np.flatnonzero(matches([condition], X)).tolist()
            code = to_pandas([condition], columns)
            assert eval(code, {"df": raw, "pd": pd}).index.tolist() == expected, code
            for database, dialects in ((lite, sqlite_dialects), (duck, duck_dialects)):
                for dialect in dialects:
                    sql = to_sql([condition], columns, dialect)
                    assert selected(database, sql) == expected, sql
    return conditions, columns


def duck_of(source):
    duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    duck.execute("SET TimeZone = 'America/Lima'")
    duck.execute(f"CREATE TABLE t AS SELECT row_number() OVER () - 1 AS place, * FROM '{source}'")
    return duck


@pytest.mark.slow
@pytest.mark.parametrize("kind", CELLS)
def test_every_correction_is_put_into_the_condition(kind, tmp_path):
    (path := tmp_path / "raw.csv").write_text(as_csv(CELLS[kind], "the  x"), encoding="utf-8")
    X = read_table(path, target="class", keep=["the x"]).X[["the x"]]
    conditions, columns = check(X, pd.read_csv(path), duck_of(path))
    assert len(conditions) > 3
    for dialect in DIALECTS:
        assert "the  x" in to_sql(conditions[:2], columns, dialect)


def test_times_with_different_offsets_are_compared_as_moments(tmp_path):
    cells = [each.isoformat() for each in MOMENTS.tz_localize("UTC").tz_convert("Europe/Paris")]
    (path := tmp_path / "raw.csv").write_text(as_csv(cells))
    X = read_table(path, target="class", keep=["x"]).X[["x"]]
    conditions, columns = check(X, pd.read_csv(path), duck_of(path), sqlite_dialects=["sqlite"])
    with (
        closing(sqlite3.connect(":memory:")) as lite,
        pytest.raises(sqlite3.OperationalError, match="syntax"),
    ):
        lite.execute(f"SELECT {to_sql(conditions[:1], columns)} FROM (SELECT 1 AS x)")


TYPED = {
    "float32": (NUMBERS / 10).astype("float32"),
    "zoned": MOMENTS.tz_localize("UTC").tz_convert("Europe/Paris"),
    "flags": pd.array(among(NUMBERS > 40, None), "boolean"),
    "code": among(NUMBERS, -9999),
    "infinity": among(NUMBERS / 2, np.inf),
}


@pytest.mark.parametrize("kind", TYPED)
def test_typed_columns_are_selected_as_they_are_stored(kind, tmp_path):
    raw = pd.DataFrame({"x": TYPED[kind], "class": NUMBERS % 2})
    raw.to_parquet(path := tmp_path / "raw.parquet")
    for source in (path, raw):
        check(read_table(source, target="class").X, raw, duck_of(path), sqlite_dialects=["sqlite"])


def test_a_single_precision_value_at_the_cut_is_on_the_side_that_was_counted():
    X = pd.DataFrame({"x": np.array([0.1, 0.1, 0.3], "float32")})
    columns = stored_columns(table_tests(X).binned.data.attributes, ["x"])
    with closing(sqlite3.connect(":memory:")) as lite:
        X.to_sql("t", lite, index_label="place")
        assert selected(lite, '"x" <= 0.1') == []
        assert selected(lite, to_sql([Condition("x", "<=", 0.1, "0.1")], columns, "sqlite")) == [0, 1]


def test_each_dialect_gets_its_own_quotes_flags_and_escapes():
    rule = [Condition("the `path`", "==", "C:\\é"), Condition("paid", "==", True)]
    assert to_sql(rule, {}) == """"the `path`" = 'C:\\é' AND "paid" = TRUE"""
    assert to_sql(rule, {}, "mysql") == "`the ``path``` = 'C:\\\\é' AND `paid` = TRUE"
    assert to_sql(rule, {}, "tsql") == "[the `path`] = N'C:\\é' AND [paid] = 1"
    with pytest.raises(InputError, match="Did you mean 'mysql'"):
        to_sql(rule, {}, "mysqll")
    with pytest.raises(InputError, match=r"'took' prevents SQL.*SQLite"):
        to_sql([Condition("took", ">", 3600, "1:00:00", clock="duration")], {}, "sqlite")


def test_values_that_differ_only_in_case_stay_apart_where_the_database_ignores_case():
    trace = (
        LazyTreeClassifier().fit(pd.DataFrame({"grade": list("aaAA")}), list("xxyy")).explain({"grade": "a"})
    )
    assert trace.to_sql(dialect="mysql") == "CAST(`grade` AS BINARY) = 'a'"
    assert "COLLATE" in trace.to_sql(dialect="tsql")


def dirty_loans():
    city = some(["New York", "New York", "new york", "Boston", "Austin"])
    income = np.array(among(NUMBERS * 1000, -999))
    bad = (np.char.lower(city) == "new york") & (income > 0) & (income < 60_000)
    return pd.DataFrame({"city ": city, "income": income, "outcome": np.where(bad, "default", "repaid")})


@pytest.mark.slow
def test_traces_stored_traces_segments_and_estimators_all_know_the_corrections():
    raw = dirty_loans()
    text, row = raw.to_csv(index=False), int((raw["outcome"] == "default").argmax())
    analysis, table = Analysis(text, "outcome"), read_table(text, target="outcome")
    trace = analysis.explain_row(row)
    others = [
        Trace.from_dict(json.loads(json.dumps(trace.to_dict()))),
        LazyTreeClassifier().fit(table.X, table.y).explain_row(row),
        Analysis(raw, "outcome").explain_row(row),
        Analysis(
            text, "outcome", model=lambda rows: np.where(rows["income"].between(0, 50_000), 1, 0)
        ).explain_row(row),
    ]
    with closing(sqlite3.connect(":memory:")) as lite:
        pd.read_csv(io.StringIO(text)).to_sql("t", lite, index_label="place")
        for each in (trace, *others):
            expected = np.flatnonzero(each.matches(table.X)).tolist()
            assert each.stored_columns["income"].codes == ("-999",)
            assert selected(lite, each.to_sql()) == expected
            assert np.flatnonzero(each.matches(raw)).tolist() == expected
        (segment, *_) = analysis.overview().to_dict()["segments"]
        assert "new york" in segment["sql"] and len(selected(lite, segment["sql"])) == segment["rows"]


@pytest.mark.slow
def test_a_column_that_cannot_be_converted_is_named_and_gives_no_sql():
    moments = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(1200) * 7, "h")
    frame = pd.DataFrame({"seen": moments.strftime("%d %b %Y %I:%M %p"), "class": np.arange(1200) > 900})
    analysis = Analysis(frame.to_csv(index=False), "class")
    with pytest.raises(InputError, match="'seen' prevents SQL"):
        analysis.explain_row(1100).to_sql()
    (segment, *_) = analysis.overview().to_dict()["segments"]
    assert segment["sql"] is None and "'seen'" in segment["sql_problem"]


@pytest.mark.parametrize("header", [",x,class", "x,x,class"])
def test_a_column_without_a_name_of_its_own_gives_no_sql(header):
    table = read_table(f"{header}\n1,1,a\n1,1,a\n2,2,b\n2,2,b\n")
    name = next(each for each in table.X if each != "x")
    with pytest.raises(InputError, match=f"'{name[:2]}.*' prevents SQL"):
        LazyTreeClassifier().fit(table.X[[name]], table.y).explain_row(0).to_sql()


@pytest.mark.filterwarnings("ignore:.*alone gives the class")
@pytest.mark.parametrize("subtotals", [False, True])
def test_rows_of_totals_are_not_selected(subtotals):
    rows = pd.DataFrame({"shop": ["North"] * 120 + ["South"] * 120, "sold": NUMBERS})
    rows["class"] = np.where(NUMBERS > 50, "a", "b")
    parts = []
    for shop, own in rows.groupby("shop"):
        parts.append(own)
        if subtotals:
            parts.append(pd.DataFrame({"shop": [f"{shop} Total"], "sold": own["sold"].sum()}))
    raw = pd.concat([*parts, pd.DataFrame({"shop": ["Total"], "sold": NUMBERS.sum()})])
    analysis = Analysis(raw.to_csv(index=False), "class", method="gini")
    trace, expected = analysis.explain({"sold": 90}), (NUMBERS > 50).sum()
    trace = Trace.from_dict(json.loads(json.dumps(trace.to_dict())))
    with closing(sqlite3.connect(":memory:")) as database:
        raw.to_sql("t", database)
        assert database.execute(f"SELECT COUNT(*) FROM t WHERE {trace.to_sql()}").fetchone() == (expected,)
    assert len(eval(trace.to_pandas(), {"df": raw, "pd": pd})) == trace.matches(raw).sum() == expected
    assert "Total" in analysis.overview().to_dict()["segments"][0]["sql"]
