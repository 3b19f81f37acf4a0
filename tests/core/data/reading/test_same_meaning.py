"""A value in a second file, a typed value and a value in the library mean what they meant in the table."""

import numpy as np
import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, read_table
from lazypath.core.data.reading import read_instances
from lazypath.core.errors import InputError
from lazypath.core.inspection.typed import standard_text
from tests.core.data.reading.support import AWKWARD, as_csv, fitted, read_column, values, workbook

PERCENTS = read_column(*(f"{each}%" for each in range(2, 100, 2)))


def second(table, *texts):
    return values(read_instances("x,other\n" + "".join(f'"{text}",1\n' for text in texts), table)["x"])


def test_percent_signs_against_a_workbooks_fractions():
    table, model = fitted("percent.xlsx")
    rows = read_instances(AWKWARD / "percent_new.csv", table)
    assert model.predict(rows).tolist() == ["paid", "paid", "late"]
    assert "90% was read as 0.9" in " ".join(rows.attrs["notes"])
    assert standard_text(table, "used", "30%") == "0.3"


def test_a_workbooks_fractions_against_percent_signs():
    rows = read_instances(workbook(data=[["x", "other"], [0.1, 1], [0.29, 1], [0.9, 1]]), PERCENTS)
    assert rows["x"].tolist() == [10, 29, 90] and "0.9 was read as 90%" in " ".join(rows.attrs["notes"])
    assert second(PERCENTS, 1, 30) == second(PERCENTS, "1%", "30%") == [1, 30]
    assert second(read_column(*range(2, 100)), "30%") == [30]


def test_a_percentage_that_could_be_either_is_refused():
    assert [standard_text(PERCENTS, "x", text) for text in ("31%", "31", "30.5", "0.3%")] == [
        "31",
        "31",
        "30.5",
        "0.3",
    ]
    with pytest.raises(InputError, match=r"Type 0\.3% or 30%"):
        standard_text(PERCENTS, "x", "0.3")
    with pytest.raises(InputError, match=r"In 'x', 0\.5 could mean 50% or 0\.5%"):
        second(read_column("0%", "5%", "5.5%", "100%"), 0.5)


def test_another_currency_is_refused():
    table = read_column("$5", "$1,200.50")
    assert second(table, "7 USD", "9 USD") == [7, 9] and standard_text(table, "x", "$1,300.25") == "1300.25"
    with pytest.raises(InputError, match=r"'x' is in '\$' in the table, but in '€' here"):
        second(table, "€7")


def test_one_and_zero_are_true_and_false():
    table, model = fitted("flags.csv")
    new, raw = pd.read_csv(AWKWARD / "flags_new.csv"), pd.read_csv(AWKWARD / "flags.csv")
    right = np.where(new["member"], "no", "yes").tolist()
    assert model.predict(read_instances(AWKWARD / "flags_new.csv", table)).tolist() == right
    assert model.predict(new).tolist() == right
    assert LazyTreeClassifier().fit(raw[list(new)], raw["churn"]).predict(new.astype(float)).tolist() == right
    assert second(read_column(0, 1), "TRUE", "false") == [1, 0]


def test_a_code_that_lost_its_zeros():
    table, model = fitted("decimal_codes.csv")
    assert model.explain({"icd9": 8.8}).instance["icd9"] == standard_text(table, "icd9", "8.8") == "008.8"
    with pytest.raises(InputError, match=r"could be '250\.1' or '250\.10'"):
        model.explain({"icd9": 250.1})
    assert second(read_column("007", "120"), "7", "07", "120.0") == ["007", "07", "120"]


def test_dates_follow_the_tables_order_and_century():
    table = read_column("25/12/1915", "01/02/1930")
    assert second(table, "03/04/20") == [pd.Timestamp("1920-04-03")]
    assert standard_text(table, "x", "03/04/20") == "1920-04-03"


def test_codes_for_missing_values_and_limits_carry_over():
    table = read_table(AWKWARD / "sentinel.csv")
    assert values(read_instances("temp,site\n-999,A\n3,B\n", table)["temp"]) == [None, 3]
    assert standard_text(table, "temp", "-999") == ""
    assert second(read_column(1, 2, 3), -9999, 2) == [None, 2]
    assert standard_text(read_column(1, 2, 3), "x", "-9999") == "-9999"
    table, model = fitted("detection_limit.csv")
    assert (
        model.explain({"lead": "<0.5"}).instance["lead"]
        == float(standard_text(table, "lead", "<0.5"))
        == table.X["lead"][60]
    )


def test_zoned_times_get_their_own_classes_in_every_form():
    table, model = fitted("zoned_times.parquet")
    frame = pd.read_parquet(AWKWARD / "zoned_times.parquet")
    tokyo = frame.assign(at=frame["at"].dt.tz_convert("Asia/Tokyo"))
    files = (frame.to_parquet(), as_csv(frame), tokyo.to_parquet(), as_csv(table.frame))
    frames = [frame, tokyo, frame.astype(str), *(read_instances(file, table) for file in files)]
    for each in (model, LazyTreeClassifier().fit(frame[["at"]], frame["shift"])):
        for rows in frames:
            assert each.predict(rows[["at"]]).tolist() == frame["shift"].tolist()
    assert standard_text(table, "at", "2024-01-04T15:00:00Z") == "2024-01-04 10:00"


def test_a_zone_is_refused_where_the_table_has_none():
    table = read_column("2024-01-04 09:00", "2024-01-04 18:00")
    with pytest.raises(InputError, match="'x' has no time zone in the table"):
        second(table, "2024-01-04 09:00+02:00")
    with pytest.raises(InputError, match="'x' has no time zone in the table"):
        LazyTreeClassifier().fit(table.X, table.y).explain({"x": pd.Timestamp("2024-01-04 09:00+02:00")})
