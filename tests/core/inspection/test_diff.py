"""What changed between two periods, and between two models."""

import json
import sqlite3

import numpy as np
import pandas as pd
import pytest

from lazypath import Analysis, InputError
from lazypath.core.trace.selection import matches
from tests.planted import churn, customers, jaccard, region
from tests.private_people import found_in, people


def periods(old, new, target="left", **options):
    return Analysis(old, target, **options).diff(Analysis(new, target, **options))


def scored(rows=1_500):
    """The new model knows the risky region. The old one thinks that usage matters there too."""
    frame = churn(rows=rows)
    old = (0.1 + 0.1 * frame["usage"]).round(3)
    return frame.assign(first=old, second=np.where(region(frame), 0.8, old))


def two_columns(frame, **options):
    return (Analysis(frame, "left", predictions=name, **options) for name in ("first", "second"))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_change_is_found_and_its_sql_selects_its_rows(sign):
    old, new = [churn(0, 2_000, inside=0.1), churn(1, 2_000, inside=0.6)][::sign]
    found = periods(old, new)
    (segment,), plain = found.search.segments, json.loads(json.dumps(found.to_dict()))
    assert jaccard(matches(segment.conditions, new), region(new)) > 0.85
    assert segment.change.low < sign * 0.5 < segment.change.high
    assert matches(segment.conditions, new)[segment.typical_row]
    (line,), database = plain["segments"], sqlite3.connect(":memory:")
    new.to_sql("new", database)
    assert database.execute(f"SELECT count(*) FROM new WHERE {line['sql']}").fetchone() == (line["new_rows"],)
    assert sign * line["after"] > sign * line["before"]
    assert plain["before"] == pytest.approx(old["left"].eq("yes").mean())
    assert (plain["attributes"], plain["rates_changed"]) == ([], True)
    assert f"{'rose' if sign > 0 else 'fell'} in 1 segment" in repr(found)


def test_when_nothing_changed_it_says_just_that():
    found = periods(churn(0), churn(1))
    assert repr(found).startswith("Overall: Nothing changed beyond chance.")
    assert len(repr(found).splitlines()) == 2
    assert (found.to_dict()["segments"], found.to_dict()["attributes"]) == ([], [])


def test_a_change_of_mix_is_no_change_of_rates():
    old, new = churn(0, 3_000), churn(1, 6_000)
    new = new[(new["plan"] == "basic") | (new.index % 4 == 0)]
    found = periods(old, new)
    assert found.change.value > 0.08
    assert found.periods.mix == pytest.approx(found.change.value, abs=0.025)
    assert not (found.periods.rates_changed or found.search.segments)
    assert [(each.attribute, str(each.condition)) for each in found.shifts] == [("plan", "plan = basic")]


def test_a_change_of_every_rate_is_no_segment():
    found = periods(churn(0, 3_000, 0.5, 0.1), churn(1, 3_000, 0.65, 0.25))
    assert found.periods.rates_changed and abs(found.periods.mix) < 0.015
    assert not found.search.segments


def test_rows_of_one_person_do_not_count_as_independent_evidence():
    old, new = (
        churn(seed, 150)
        .assign(customer_id=lambda X, seed=seed: X.index + 1_000 * seed)
        .sample(1_500, replace=True, random_state=0)
        for seed in (0, 1)
    )
    assert not periods(old, new).changed


def test_an_amount_is_cut_at_a_date_and_dates_are_no_shift():
    random = np.random.default_rng(0)
    X = customers(random, 2_000).assign(
        day=pd.Timestamp("2026-06-01") + pd.to_timedelta(np.arange(2_000) // 40, "D")
    )
    later = X["day"] >= "2026-07-01"
    X["bill"] = (X["age"] + 30 * (later & region(X)) + random.normal(0, 10, len(X))).round(2)
    analysis = Analysis(X.assign(paid=X["day"] + pd.Timedelta(days=1)), "bill", amount=True, time="day")
    found = analysis.diff(at="2026-07-01")
    assert (found.after.rows, found.after.value) == (later.sum(), pytest.approx(X["bill"][later].mean()))
    assert jaccard(matches(found.search.segments[0].conditions, X), region(X)) > 0.9
    assert later[found.search.segments[0].typical_row]
    assert (found.shifts, found.periods.apart) == ((), ("paid",))
    with pytest.raises(InputError, match="runs from 2026-06-01 to 2026-07-20"):
        analysis.diff(at="2027-01-01")


def test_classes_that_are_cut_from_numbers_are_cut_at_the_same_edges():
    old = customers(np.random.default_rng(0), 400)
    found = periods(
        old, old.assign(income=old["income"] * 100, age=old["age"][::-1].array), "income", cut_target=2
    )
    assert found.before.value == pytest.approx(0.5, abs=0.01)
    assert found.after.value in (0, 1)


def test_new_and_vanished_categories_are_named_unless_they_are_tiny():
    old, new = churn(0), churn(1)
    new["region"] = new["region"].replace("west", "islands")
    new.loc[:3, "region"] = "Zed's farm"
    new["extra"], new["plan"] = new["age"] % 7, "basic"
    first, second = Analysis(old, "left"), Analysis(new, "left")
    found = first.diff(second)
    plan, shift = found.to_dict()["attributes"]
    assert (plan["attribute"], [*plan["vanished_categories"]]) == ("plan", ["plus", "pro"])
    assert shift["new_categories"] == {"islands": new["region"].eq("islands").sum(), "other": 4}
    assert shift["vanished_categories"] == {"west": old["region"].eq("west").sum()}
    assert "Only the new table has 'extra'." in repr(found)
    assert "Zed" not in repr(found) + found.to_html() + json.dumps(found.to_dict())
    assert "Zed" in repr(first.diff(second, list_rows=True))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_segment_gives_neither_its_typical_row_nor_a_rare_cell():
    old = people().replace("repossessed", "late").astype({"income": object})
    new = old.assign(outcome=old["outcome"].mask(old["income"] > 70_000, "late"))
    new.loc[30, "income"] = "ask astronaut"
    first, second = (
        Analysis(each.to_csv(index=False), "outcome", types={"income": "numeric"}) for each in (old, new)
    )
    private, listed = first.diff(second), first.diff(second, list_rows=True)
    assert "ask astronaut" in listed.to_dict()["segments"][0]["sql"] and "is typical" in listed.to_html()
    for text in (repr(private), private.to_html(), json.dumps(private.to_dict())):
        assert not found_in(text) and "--list-rows" in text and "typical row" not in text.lower()
    assert private.to_dict()["segments"][0]["typical_row"] is None


def test_two_columns_of_scores():
    frame = scored()
    old, new = two_columns(frame, pos_label="yes")
    row = int(np.flatnonzero(region(frame))[0])
    found = old.diff(new, row=row)
    plain = json.loads(json.dumps(found.to_dict()))
    assert plain["label_changes"] == [{"before": "no", "after": "yes", "rows": region(frame).sum()}]
    (segment,) = plain["segments"]
    assert (segment["rows"], segment["better"]) == (region(frame).sum(), "new")
    assert segment["after"] == pytest.approx(0.8)
    assert segment["error_after"] == pytest.approx(frame["left"][region(frame)].eq("no").mean())
    assert (plain["row"]["before"]["predicted"], plain["row"]["after"]["predicted"]) == ("no", "yes")
    assert {each["attribute"] for each in plain["row"]["reasons"][:2]} == {"age", "plan"}
    assert "The row is in segment 1, where" in repr(found)
    same = Analysis(frame, "left", predictions="first", pos_label="yes")
    assert repr(old.diff(same)).startswith("Overall: The two models give the same answers.")


def test_two_models_of_an_amount():
    X = customers(np.random.default_rng(0), 600)
    X["bill"] = X["age"] * 1.5

    def old(rows):
        return rows["age"] * 1.5

    def new(rows):
        return old(rows) - 20 * region(rows)

    found = Analysis(X, "bill", model=old, amount=True).diff(Analysis(X, "bill", model=new, amount=True))
    (segment,) = found.search.segments
    assert (found.models.rose, found.models.fell) == (0, region(X).sum())
    assert (segment.change.value, segment.errors.better) == (pytest.approx(-20), "old")
    assert "The old model is closer" in repr(found)


def test_two_methods_are_compared_on_held_out_rows():
    frame = churn(rows=400)
    found = Analysis(frame, criterion="gini", max_depth=0).diff(
        Analysis(frame, criterion="gini", max_depth=2)
    )
    assert found.models.errors.better == "new"
    assert found.models.errors.before == pytest.approx(frame["left"].eq("yes").mean())


@pytest.mark.parametrize(
    ("work", "said"),
    [
        (lambda old: old.diff(), "the option time"),
        (lambda old: old.diff(churn()), "another Analysis"),
        (lambda old: old.diff(old, at=3), "no second table"),
        (lambda old: old.diff(Analysis(churn(1), "plan")), "predicts 'left' and the other 'plan'"),
        (
            lambda old: old.diff(Analysis(churn(1).replace({"yes": "gone", "no": "kept"}))),
            "no class in common",
        ),
    ],
)
def test_what_cannot_be_compared_is_refused(work, said):
    with pytest.raises(InputError, match=said):
        work(Analysis(churn(rows=100)))


def test_tiny_tables_are_compared_without_segments():
    found = periods(churn(0, 12, 0.5, 0.5), churn(1, 9, 0.5, 0.5))
    assert (found.changed, found.search.searched) == (False, 0)
    assert "With so few rows" in repr(found)


def test_a_segment_may_name_a_column_that_only_the_old_model_takes():
    frame = churn(rows=400)
    old = Analysis(frame, "left", model=lambda rows: np.where(rows["plan"] == "basic", "yes", "no"))
    new = Analysis(frame, "left", model=lambda rows: np.where(rows["age"] > 75, "yes", "no"), ignore="plan")
    assert "plan = basic" in old.diff(new).to_dict()["segments"][0]["rule"]


def test_a_large_rise_does_not_hide_a_smaller_fall():
    old, new, random = churn(0, 4_000), churn(1, 4_000), np.random.default_rng(2)
    for frame, rise, fall in ((old, 0, 0), (new, 0.55, 0.25)):
        rate = (
            0.35
            + rise * (frame["plan"] == "pro")
            - fall * ((frame["region"] == "east") & (frame["plan"] == "basic"))
        )
        frame["left"] = np.where(random.random(len(frame)) < rate, "yes", "no")
    found = periods(old, new, pos_label="yes").search.segments
    assert [{*map(str, each.conditions)} for each in found] == [
        {"plan = pro"},
        {"region = east", "plan = basic"},
    ]
