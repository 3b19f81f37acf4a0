"""Every file of `explain` and `overview` is searched for values that only a few other rows have."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.private_people import found_in, people

EXPLAIN = "explain people.csv --target outcome --row 1 --method hellinger"
OVERVIEW = "overview people.csv --target outcome --method c45 --group job"


@pytest.fixture(autouse=True)
def table(lazypath):
    people().to_csv("people.csv", index=False)


@pytest.mark.parametrize("form", ["text", "json", "html", "svg", "dot", "csv", "py"])
def test_no_file_of_an_explanation_holds_another_rows_rare_value(lazypath, form):
    assert not found_in(lazypath(f"{EXPLAIN} --format {form}").stdout)


@pytest.mark.parametrize("form", ["json", "html", "svg", "dot"])
def test_list_rows_names_them(lazypath, form):
    line = f"explain jobs.csv --row 1 --method hellinger --format {form}"
    jobs = pd.DataFrame({"job": ["nurse"] * 9 + ["astronaut"], "outcome": ["late"] * 9 + ["repaid"]})
    jobs.to_csv("jobs.csv", index=False)
    assert found_in(lazypath(f"{line} --list-rows").stdout) == {"astronaut"}
    assert not found_in(lazypath(line).stdout + lazypath(f"{line} --hide-rows").stdout)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_the_changes_and_the_evidence_hold_none_either(lazypath, form):
    told = lazypath(f"{EXPLAIN} --what-if --evidence --format {form}").stdout
    assert not found_in(told) and "P-00" not in told.replace("P-0000", "")


def test_an_overview_counts_its_small_groups_and_gives_no_figure_for_them(lazypath):
    private, listed = (lazypath(f"{OVERVIEW} --format json {flag}").stdout for flag in ("", "--list-rows"))
    assert not found_in(private) and {"astronaut", "falconer", "repossessed"} <= found_in(listed)
    private, listed = json.loads(private), json.loads(listed)
    *named, other = private["groups"]
    assert named == [each for each in listed["groups"] if each["rows"] >= 5]
    assert (other["group"], other["rows"], other["recorded_rate"]) == ("other", 6, None)
    (segment,), (whole,) = private["segments"], listed["segments"]
    assert segment["typical_row"] is None and whole["typical_row"]
    assert segment["sql"] == whole["sql"] and sum(segment["counts"].values()) == whole["rows"]


def test_the_other_files_of_an_overview_follow_the_rule(lazypath):
    for form in ("text", "html"):
        told = lazypath(f"{OVERVIEW} --format {form}").stdout
        assert not found_in(told) and "typical" not in told.lower() and "not shown" in told.lower()
    lazypath(f"{OVERVIEW} --output out.xlsx")
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    assert "astronaut" in found_in(sheets.pop("Rows").to_csv())
    assert not found_in("".join(each.to_csv() for each in sheets.values()))
    assert "Typical row" not in sheets["Segments"]


@pytest.mark.slow
def test_sql_that_would_quote_a_rare_cell_is_withheld_and_never_changed(lazypath):
    frame = people().astype({"income": object})
    frame.loc[30, "income"] = "ask astronaut"
    frame.to_csv("people.csv", index=False)
    reading = "--types income=numeric"
    for line in (f"{EXPLAIN} {reading} --dialect sqlite", f"{OVERVIEW} {reading}"):
        private, listed = (lazypath(f"{line} --format json {flag}").stdout for flag in ("", "--list-rows"))
        assert not found_in(private) and "--list-rows" in private and "'ask astronaut'" in listed
    assert "'ask astronaut'" in lazypath(f"{EXPLAIN} {reading} --format sql").stdout


def test_sql_keeps_the_other_spellings_of_a_common_value(lazypath):
    rows = ["nurse,late"] * 8 + ["NURSE,late", "Astronaut,repaid", "astronaut,repaid"] + ["clerk,repaid"] * 6
    Path("jobs.csv").write_text("\n".join(["job,outcome", *rows]))
    told = lazypath("explain jobs.csv --row 1 --dialect sqlite --format json").stdout
    assert json.loads(told)["sql"] == "\"job\" IN ('nurse', 'NURSE')" and not found_in(told.lower())
