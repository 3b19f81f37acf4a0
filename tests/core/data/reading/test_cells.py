"""Numbers, dates, codes and missing values, as they are written."""

import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, read_table
from tests.core.data.reading.support import cells, notes, read_column


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1_000_000]),
        (["1.234,5", "12", "1.000.000"], [1234.5, 12, 1_000_000]),
        (["1 234,5", "12\u00a0000"], [1234.5, 12_000]),
        (["1'234.5", "12"], [1234.5, 12]),
        (["12,34,567", "1,000"], [1_234_567, 1000]),
        (["$1,200.50", "-$3", "($40.00)"], [1200.5, -3, -40]),
        (["12,50 €", "1.300,00 €"], [12.5, 1300]),
        (["12%", "7.5 %", "−3%"], [12, 7.5, -3]),
        (["1e3", "+5", ".5", "2.5E-2"], [1000, 5, 0.5, 0.025]),
        (["1", "NA", "?", "n/a", "-", "#DIV/0!", "2"], [1, None, None, None, None, None, 2]),
        (["NA", "None", "?", "DE"], ["NA", "None", None, "DE"]),
        (["007", "120", "NA"], ["007", "120", None]),
        (["9007199254740993", "", "1"], [9007199254740993, None, 1]),
        (["123456789012345678901", "123456789012345678902"], None),
        (["0.1", "0.30000000000000004"], [0.1, 0.30000000000000004]),
        (["$5", "€5", "$7"], None),
        (["1.2.10", "1.2.9"], None),
        (["10-19", "20-29", "5-9"], None),
        (["1", "2", "3", "4+"], None),
        (["12E45", "13E07", "12A45"], None),
    ],
    ids=str,
)
def test_cells(texts, expected):
    assert cells(read_column(*texts))["x"] == (expected or texts)


def test_codes_wrapped_for_a_spreadsheet():
    assert cells(read_table('zip,label\n="007",a\n="120",b\n'))["zip"] == ["007", "120"]


def test_an_ambiguous_number_is_told_and_settled():
    assert "option decimal" in notes(read_column("1,234", "5,678"))
    assert cells(read_column("1,234", "5,678", decimal=","))["x"] == [1.234, 5.678]
    assert cells(read_column("1,234", "5,678", decimal="."))["x"] == [1234, 5678]


def test_one_column_settles_the_mark_for_the_others():
    assert cells(read_table("a;b;label\n1.234;0,5;x\n5.678;2,25;y\n"))["a"] == [1234, 5678]


def test_a_stray_word_among_measurements_is_missing_and_is_told():
    table = read_column(*range(40), "about 5")
    assert cells(table)["x"] == [*range(40), None]
    assert "'about 5' in row 41" in notes(table)


@pytest.mark.parametrize(
    "texts",
    [
        ("2024-03-31", "2023-01-02"),
        ("2024/3/31", "2023/1/2"),
        ("31/03/2024", "02/01/2023"),
        ("3/31/24", "1/2/23"),
        ("31.03.2024", "2.1.2023"),
        ("31-Mar-24", "2-Jan-23"),
        ("March 31, 2024", "January 2nd, 2023"),
        ("2024年3月31日", "2023年1月2日"),
        ("3/31/2024 12:00 AM", "1/2/2023 12:00 AM"),
        ("2024-03-31T02:00:00+02:00", "2023-01-02T00:00:00Z"),
    ],
    ids=str,
)
def test_dates(texts):
    assert cells(read_column(*texts))["x"] == [pd.Timestamp("2024-03-31"), pd.Timestamp("2023-01-02")]


@pytest.mark.parametrize("texts", [("20240331", "20230102"), ("45382", "44928")], ids=str)
def test_numbers_are_dates_only_on_request(texts):
    assert cells(read_column(*texts))["x"] == list(map(int, texts))
    asked = read_column(*texts, types={"x": "date"})
    assert cells(asked)["x"] == [pd.Timestamp("2024-03-31"), pd.Timestamp("2023-01-02")]


def test_an_ambiguous_date_is_told_and_settled():
    texts = ("01/02/2024", "03/04/2024")
    assert "option day_first" in notes(read_column(*texts))
    assert cells(read_column(*texts, day_first=True))["x"][0].month == 2
    assert cells(read_column(*texts, day_first=False))["x"][0].month == 1


def test_a_rule_prints_a_date():
    table = read_table("day,label\n30/01/2024,a\n31/01/2024,a\n20/03/2024,b\n21/03/2024,b\n")
    trace = LazyTreeClassifier().fit(table.X, table.y).explain({"day": "2024-03-15"})
    assert trace.label == "b"
    assert "2024-0" in str(trace.path[0])


def test_spellings_merge_with_a_note_unless_turned_off():
    texts = ["New York", "new york", "New  York", "New York", "Ｎew York", "Rome"]
    merged = read_column(*texts)
    assert cells(merged)["x"] == ["New York"] * 5 + ["Rome"]
    assert "option merge_spellings" in notes(merged)
    assert cells(read_column(*texts, merge_spellings=False))["x"] == texts


def test_a_final_period_is_told_but_not_merged():
    table = read_column("low", "high", "low.", "high")
    assert cells(table)["x"][2] == "low."
    assert "both 'low' and 'low.'" in notes(table)


def test_gap_markers_replace_the_usual_ones():
    assert cells(read_column("1", "-999", "", "3", gap_markers=["-999"]))["x"] == [1, None, None, 3]
    assert cells(read_column("?", "NA", "DE", gap_markers=["NA"]))["x"] == ["?", None, "DE"]


def test_a_type_can_be_overruled():
    assert cells(read_column("007", "12", types={"x": "numeric"}))["x"] == [7, 12]
    assert cells(read_column("1", "2.50", types={"x": "nominal"}))["x"] == ["1", "2.50"]
