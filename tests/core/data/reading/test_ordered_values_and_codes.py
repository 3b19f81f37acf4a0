"""Times of day, durations, detection limits and short years have an order. Codes have none."""

import io
import re
from datetime import date, time

import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, Trace, make_method, read_table
from lazypath.core.data import editing
from lazypath.core.data.export import to_csv_bytes, to_excel_bytes
from lazypath.core.data.profile import profile_column
from lazypath.core.data.reading import kind_of
from lazypath.core.data.reading.roles.classes import parse_cut
from lazypath.core.errors import InputError
from tests.core.data.reading.support import AWKWARD, cells, fitted, notes, read_column, remedied


def test_a_time_of_day_gives_a_rule_with_a_clock_time():
    table, model = fitted("time_of_day.csv")
    trace = model.explain_row(64)
    assert table.id_column is None and trace.label == "home"
    (condition,) = trace.path
    cut = time.fromisoformat(condition.printed)
    assert [each > cut for each in table.X["time"]] == (table.y == "home").tolist()
    assert Trace.from_dict(trace.to_dict()).path == trace.path
    assert model.explain({"time": "9:45 pm"}).label == model.explain({"time": time(21, 45)}).label == "home"


@pytest.mark.parametrize(
    ("name", "row", "sql"),
    [
        ("time_of_day.csv", 64, r".time. > '\d\d:[03]0:00'"),
        ("durations.xlsx", 39, r"CAST.*took.* > INTERVAL '\d+' HOUR"),
    ],
)
def test_a_round_clock_rule_selects_the_same_rows_in_every_form(name, row, sql):
    table = read_table(AWKWARD / name)
    trace = make_method("guided").fit(table.X, table.y).explain(table.X.iloc[row])
    met = trace.matches(table.X)
    assert met[row] and met.sum() == sum(trace.steps[-1].counts.values()) < len(met)
    assert trace.matches(table.X.astype("str")).tolist() == met.tolist()
    assert (
        eval(trace.to_pandas(), {"df": table.raw.frame, "pd": pd}).index.tolist() == met.nonzero()[0].tolist()
    )
    assert re.fullmatch(sql, trace.to_sql())


def test_a_rule_on_a_code_keeps_its_twin_apart():
    codes = pd.DataFrame({"x": ["250.1", "250.10"] * 2})
    trace = LazyTreeClassifier().fit(codes, list("abab")).explain({"x": "250.10"})
    assert trace.matches(codes).tolist() == [False, True] * 2 and not trace.matches(codes[:1]).any()


def test_durations_in_a_workbook():
    table, model = fitted("durations.xlsx")
    assert table.id_column is None and table.X["took"][0] == pd.Timedelta("30min")
    labels = [model.explain({"took": took}).label for took in ("30:00:00", "2 days", pd.Timedelta("40h"))]
    assert labels == ["met", "late", "late"]
    with pytest.raises(InputError, match="'took' needs a duration"):
        model.explain({"took": 40})


@pytest.mark.parametrize("dtype", ["timedelta64[ns]", "timedelta64[s]", object])
def test_a_timedelta_column_in_the_library(dtype):
    X = pd.DataFrame({"took": pd.to_timedelta([-2, 10, 30, 40, 50, 200], unit="h").astype(dtype)})
    model = LazyTreeClassifier().fit(X, list("aaabbb"))
    assert model.predict(X).tolist() == list("aaabbb")
    assert str(model.explain(X.iloc[4]).path[0]) == "took > 36:00:00"
    assert [model.explain(X.iloc[row]).instance["took"] for row in (0, 5)] == ["-2:00:00", "8 days 08:00:00"]


@pytest.mark.parametrize(
    ("texts", "minutes"),
    [
        (("0:30:00", "36:00:00"), (30, 2160)),
        (("1 day, 2:00:00", "-1 days +23:00:00"), (1560, -60)),
        (("1h 30m", "45 min"), (90, 45)),
        (("PT1H30M", "P2D"), (90, 2880)),
    ],
)
def test_durations_as_they_are_written(texts, minutes):
    assert cells(read_column(*texts))["x"] == [pd.Timedelta(minutes=each) for each in minutes]


def test_times_as_they_are_written():
    assert cells(read_column("12:05 AM", "1:30:15 p.m.", "NA"))["x"] == [time(0, 5), time(13, 30, 15), None]
    race = read_column("59:30", "1:02:10")
    assert kind_of(race.X["x"]) == "nominal" and "minutes and seconds" in race.warnings[0].evidence


@pytest.mark.parametrize("name", ["time_of_day.csv", "durations.xlsx"])
def test_clock_values_survive_a_download_an_edit_and_a_profile(name):
    table = read_table(AWKWARD / name)
    edited = io.BytesIO()
    editing.with_edits(table.all_columns, {}).to_parquet(edited)
    for file in (to_csv_bytes(table.all_columns), to_excel_bytes(table.all_columns), edited):
        assert cells(read_table(file)) == cells(table)
    profile = profile_column(table, table.X.columns[0])
    assert sum(sum(group.counts.values()) for group in profile.spread) == len(table.frame)
    assert ":" in profile.spread[0].label


def test_a_detection_limit_is_ordered():
    assert fitted("detection_limit.csv")[1].explain_row(60).label == "safe"
    low, half, _, ninety, high = cells(read_column("<0,5", "0,5", "7,25", "90", "> 90", separator=";"))["x"]
    assert 0.49 < low < half == 0.5 and 90 == ninety < high < 90.1


@pytest.mark.parametrize("texts", [("<30", "30-40", ">40"), ("1", "2", ">2"), ("<=50", ">50")])
def test_the_names_of_groups_stay_categories(texts):
    assert cells(read_column(*texts))["x"] == list(texts)


def test_years_of_two_digits_lie_in_the_past():
    table, model = fitted("two_digit_years.csv")
    assert "from 1940 to 1999" in notes(table)
    assert model.explain({"born": "1950-05-20"}).label == "retired"
    assert read_table(AWKWARD / "two_digit_years.csv", latest_year=2068).X["born"][0].year == 2040


def test_a_run_of_years_may_reach_into_the_future():
    years = [date.today().year + ahead for ahead in (-1, 2, 6)]
    assert [each.year for each in read_column(*(f"25/03/{year % 100}" for year in years)).X["x"]] == years


def test_a_code_for_a_missing_number():
    table = read_table(AWKWARD / "sentinel.csv")
    assert (table.X["temp"].min(), table.X["temp"].isna().sum()) == (-5, 6) and "'-999'" in notes(table)
    assert remedied(AWKWARD / "sentinel.csv", "-999").X["temp"].min() == -999
    assert cells(read_table(AWKWARD / "sentinel.csv", **table.options.given())) == cells(table)


def test_a_doubtful_code_is_offered_for_its_own_column_only():
    text = "score,age,class\n" + "".join(
        f"{score},{90 + row},{'ab'[row % 2]}\n" for row, score in enumerate([1, 2, 3, 4, 5, 99] * 2)
    )
    assert read_table(text).X["score"].max() == 99
    read = remedied(text, "may be a code").X
    assert read["score"].max() == 5 and 99 in read["age"].tolist()
    assert not read_column(-1500, -999, -400, 20).warnings and not read_column(-999, -800, -400, 20).warnings


def test_codes_with_decimals():
    assert sorted(set(cells(read_table(AWKWARD / "decimal_codes.csv"))["icd9"])) == [
        "008.8",
        "038.9",
        "250.1",
        "250.10",
        "401.9",
    ]
    text = "x,class\n" + "250.1,a\n250.10,b\n401.9,a\n" * 3
    assert read_table(text.replace("x", "diagnosis code")).X.nunique().tolist() == [3]
    assert read_table(text).X["x"].nunique() == 2 and remedied(text, "different codes").X["x"].nunique() == 3
    long = "icd,class\n" + "250.1,a\n" * 100 + "250.10,b\n401.9,a\n" * 70_000
    assert read_table(long).X["icd"].nunique() == 3


def test_na_is_a_missing_class_where_it_marks_missing_numbers():
    table = read_table(AWKWARD / "na_class.csv")
    assert sorted(table.y.dropna().unique()) == ["female", "male"] and table.y.isna().sum() == 4
    assert remedied(AWKWARD / "na_class.csv", "'NA'").y.nunique() == 3
    assert cells(read_table("land,age,class\nNA,1,a\nDE,NA,b\nFR,3,a\n"))["land"] == ["NA", "DE", "FR"]


def test_cut_points_are_shown_or_asked_about():
    assert [parse_cut(text) for text in ("10,20", "50,5;", "10,5; 20")] == [[10, 20], [50.5], [10.5, 20]]
    for text in ("50,5", "1,000", "10,5 20,5"):
        with pytest.raises(InputError, match="one edge or two"):
            parse_cut(text)
    assert "cut into classes at 2 and at 5" in notes(
        read_column(*range(9), target="x", cut_target=parse_cut("2,5"))
    )
