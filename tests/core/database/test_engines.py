"""The sample chooses, and the engine counts: every count is what the rule's SQL gives in that engine."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lazypath import Analysis, InputError, Trace
from lazypath.core.database import open_database
from lazypath.core.database.streams import Stream
from lazypath.core.trace import Condition
from lazypath.core.trace.selection import matches
from lazypath.core.trace.sql import to_sql
from tests.loans import loans, risky_rows

FRAME = loans()
ROW = int(risky_rows(FRAME)[0])
SMALL = {"sample_rows": 1_000, "ignore": ["loss"]}


@pytest.fixture(scope="module")
def table(engine):
    return engine.store(FRAME)


@pytest.fixture(scope="module")
def analysis(table):
    return Analysis(table, "outcome", **SMALL)


def by_class(engine, table, where):
    return {name: engine.count(table, f"{where} AND outcome = '{name}'") for name in ("default", "repaid")}


def test_every_step_has_the_counts_of_its_sql_less_the_row_itself(engine, table, analysis):
    for row in (ROW, 1, int(np.flatnonzero(FRAME["home city"] == "NEW YORK ")[0])):
        trace = analysis.explain_id(FRAME["loan id"][row])
        assert trace.recorded == FRAME["outcome"][row] and trace.training_rows == len(FRAME) - 1
        for depth, step in enumerate(trace.steps):
            expected = by_class(engine, table, to_sql(trace.path[:depth], trace.stored_columns, engine.name))
            expected[trace.recorded] -= 1
            assert step.counts == expected
            if step.chosen:
                assert sum(each.size for each in step.winner.branches) == step.size
        assert trace.label == max(trace.steps[-1].counts, key=trace.steps[-1].counts.get)
    assert "'NEW YORK '" in trace.to_sql() and trace.label == "default"
    stored = Trace.from_dict(json.loads(json.dumps(replace(trace, risk=None).to_dict())))
    assert "sample of" in str(trace) and (stored.steps, stored.to_sql()) == (trace.steps, trace.to_sql())


@pytest.mark.slow
def test_a_new_row_and_many_rows_are_counted_in_all_rows(engine, table, analysis):
    new = FRAME.iloc[[ROW, 1, 2]].drop(columns="outcome")
    answers = analysis.explain_rows(new)
    for place, (_, answer) in enumerate(answers.iterrows()):
        trace = analysis.explain(new.iloc[[place]])
        assert answer["support"] == trace.steps[-1].size == engine.count(table, trace.to_sql(engine.name))
        assert (answer["label"], answer["rule"]) == (trace.label, trace.rule)


@pytest.mark.slow
def test_segments_and_groups_come_from_all_rows(engine, table, analysis):
    overview = analysis.overview(group="region", dialect=engine.name)
    plain = overview.to_dict()
    assert plain["rows"] == len(FRAME) and plain["segments"] and plain["sample_rows"] < 2_000
    for segment in plain["segments"]:
        assert segment["counts"] == by_class(engine, table, segment["sql"])
        assert segment["rate"] == segment["counts"]["default"] / segment["rows"]
    for segment in plain["errors"]:
        assert segment["rows"] == engine.count(table, segment["sql"])
    defaults = (FRAME["outcome"] == "default").groupby(FRAME["region"].fillna("(missing)"))
    assert {each["group"]: each["rows"] for each in plain["groups"]} == defaults.size().to_dict()
    assert {each["group"]: each["recorded_rate"] for each in plain["groups"]} == pytest.approx(
        defaults.mean().to_dict()
    )
    assert "predictions rest on a sample" in repr(overview) and "6,000 rows" in overview.to_html()


@pytest.mark.slow
def test_the_mean_of_an_amount_comes_from_all_rows(table):
    analysis = Analysis(table, "loss", amount=True, sample_rows=1_000, ignore=["outcome"])
    trace = analysis.explain_id(FRAME["loan id"][ROW])
    others = FRAME[trace.matches(FRAME)].drop(index=ROW)
    assert trace.steps[-1].size == len(others) < 2_000 and trace.amount == pytest.approx(
        others["loss"].mean()
    )
    segment = analysis.overview().segments.segments[0]
    losses = FRAME["loss"][matches(segment.conditions, FRAME, segment.stored_columns)]
    assert segment.rows == len(losses) and segment.estimate.value == pytest.approx(losses.mean())


def test_the_sample_is_the_same_every_time_and_keeps_a_rare_class(engine):
    frame = FRAME.assign(outcome=np.where(np.isin(FRAME.index, risky_rows(FRAME)[:40]), "fraud", "none"))
    table = engine.store(frame)
    first, second = (Analysis(table, "outcome", **SMALL) for _ in range(2))
    assert first.table.fingerprint == second.table.fingerprint
    assert (first.table.y == "fraud").sum() == 40 and 800 < len(first.table.frame) < 1_300
    trace = first.explain_id(frame["loan id"][ROW])
    assert trace.risk.usual == pytest.approx(39 / 5_999) and trace.label == "none"
    assert (
        "extra rows of 'fraud'"
        in Analysis(table, "outcome", method="hellinger", **SMALL).explain_row(3).cautions[0]
    )


def test_every_kind_of_column_is_counted_as_its_sql_selects(engine):
    numbers = np.arange(600) % 50
    moments = pd.Timestamp("2024-03-01") + pd.to_timedelta(numbers * 13, "h")
    frame = pd.DataFrame(
        {
            "single": (numbers / 10).astype("float32"),
            "moment": moments,
            "iso": moments.strftime("%Y-%m-%dT%H:%M:%S"),
            "day first": moments.strftime("%d/%m/%Y"),
            "rate": [f" {each}%" if each % 9 else "n/a" for each in numbers],
            "it's; --": np.where(numbers % 2, "a\\b", "c'd\" OR 1=1"),
            "paid": numbers % 3 == 0,
            "outcome": np.where(numbers > 20, "default", "repaid"),
        }
    )
    table = engine.store(frame)
    population = Analysis(table, "outcome", sample_rows=300).table.population
    cut = "2024-03-14 00:00"
    seconds = pd.Timestamp(cut).timestamp()
    tests = {
        Condition("single", "<=", 0.1, "0.1"): numbers <= 1,
        Condition("moment", "<=", seconds, cut, date=True): numbers <= 24,
        Condition("iso", ">", seconds, cut, date=True): numbers > 24,
        Condition("day first", "<=", seconds, cut, date=True): numbers <= 25,
        Condition("rate", ">", 30, "30"): (numbers > 30) & (numbers % 9 > 0),
        Condition("rate", "is_missing"): numbers % 9 == 0,
        Condition("it's; --", "==", "a\\b"): numbers % 2 == 1,
        Condition("it's; --", "!=", "c'd\" OR 1=1"): numbers % 2 == 1,
    }
    if engine.name == "sqlite":  # which has neither single precision nor flags
        del tests[Condition("single", "<=", 0.1, "0.1")]
    else:
        tests[Condition("paid", "==", True)] = numbers % 3 == 0
    for (test, met), tally in zip(tests.items(), population.count([(each,) for each in tests]), strict=True):
        sql = to_sql([test], population.stored([test.attribute]), engine.name)
        assert tally.rows == engine.count(table, sql) == met.sum(), sql


def test_rows_are_found_by_their_place_with_and_without_ids(engine, table, analysis):
    assert analysis.explain_row(ROW).steps == analysis.explain_id(FRAME["loan id"][ROW]).steps
    trace = Analysis(table.drop("loan id"), "outcome", **SMALL).explain_row(ROW)
    assert trace.instance["income"] == FRAME["income"][ROW]
    assert trace.steps[-1].size == engine.count(table, trace.to_sql(engine.name)) - 1


def test_a_table_streams_in_batches(table):
    batches = [(cells.frame, positions) for cells, positions in Stream(open_database(table)).batches(2_500)]
    assert [len(cells) for cells, _ in batches] == [2_500, 2_500, 1_000] and batches[-1][1][-1] == 5_999
    assert sorted(key for cells, _ in batches for key in cells["loan id"].to_pylist()) == list(
        FRAME["loan id"]
    )


def test_a_small_table_is_read_whole_and_answers_as_its_frame_does(engine):
    frame = FRAME.head(300).drop(columns="loss")
    analysis = Analysis(engine.store(frame), "outcome")
    assert analysis.table.population is None
    assert analysis.explain_id("l-1007").steps == Analysis(frame, "outcome").explain_row(7).steps


def test_an_empty_table_and_an_unknown_id_are_named(table, analysis):
    with pytest.raises(InputError, match="is empty: it has no rows"):
        Analysis(table.filter(table.income > 10**9), "outcome")
    with pytest.raises(InputError, match="No row has 'L-1' in the column 'loan id'"):
        analysis.explain_id("L-1")
