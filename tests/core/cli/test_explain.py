"""`lazypath explain` and `lazypath worksheet`."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from lazypath.core import LazyTreeClassifier, Trace, make_method, read_table
from lazypath.core.estimators import Setup
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import EXPORTS
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Instance, save_workspace
from tests.cases import LOANS, ON_FILES, SHOPS, opened

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")
NEW_DAY = "weather --set outlook=sunny --set temperature=cool --set humidity=high --set windy=true"


def traced(result):
    return Trace.from_dict(json.loads(result.stdout))


def unranked(result):
    """An estimator's own trace has no percentile."""
    trace = traced(result)
    return replace(trace, risk=replace(trace.risk, percentile=None))


def test_the_text_leads_with_the_label_and_has_the_textbooks_scores(lazypath):
    text = lazypath(f"explain {NEW_DAY}").stdout
    assert "play is 'no'" in text.splitlines()[0] and "\x1b" not in text
    assert any({"outlook", "0.7344", "0.3032", "0.4719"} <= set(line.split()) for line in text.splitlines())


def test_rows_count_from_one_and_are_left_out(lazypath):
    table = SAMPLES["iris"].read()
    model = make_method("hlazydt", bins=3, max_depth=1).fit(table.X, table.y)
    line = "explain iris --row 71 --method hlazydt --bins 3 --option max_depth=1 --format json"
    assert unranked(lazypath(line)) == model.explain_row(70)


@pytest.mark.slow
def test_every_row_with_the_id_is_left_out(lazypath):
    Path("twice.csv").write_bytes(LOANS.data.replace(b"L-1007", b"L-1002"))
    trace = traced(lazypath("explain twice.csv --id L-1002 --id-column 'Loan ID' --list-rows --format json"))
    assert trace.left_out == (2, 7) and not {2, 7} & set(trace.steps[0].rows)


def test_a_name_and_a_value_may_hold_an_equals_sign(lazypath):
    Path("signs.csv").write_text("a=b,kind\n<=5,low\n<=5,low\n>5,high\n>5,high\n")
    table = read_table("signs.csv")
    expected = LazyTreeClassifier().fit(table.X, table.y).explain({"a=b": "<=5"})
    assert unranked(lazypath("explain signs.csv --set a=b=<=5 --list-rows --format json")) == expected


def test_a_cost_file_changes_the_label(lazypath):
    Path("costs.toml").write_bytes(SAMPLES["parcels"].costs_path.read_bytes())
    line = "explain parcels --row 8 --option min_node=sqrt --format json"
    plain, costed, named = (
        traced(lazypath(line + more)) for more in ("", " --costs costs.toml", " --costs parcels")
    )
    assert plain.label != costed.label and costed == named


@pytest.mark.slow
@pytest.mark.parametrize("ending", EXPORTS)
def test_the_files_are_those_of_the_app(lazypath, ending):
    result = lazypath(f"explain loans.csv --row 6 --output out.{ending}")
    assert result.stdout == "" and "Note: " in result.stderr
    case = Case(LOANS, Setup("guided"), Instance(5))
    table, _, trace = opened(case)
    made = EXPORTS[ending].make(Findings(case, table, trace))
    assert Path(f"out.{ending}").read_bytes() == (made.encode() if isinstance(made, str) else made)


@pytest.mark.slow
@pytest.mark.parametrize("case", [*ON_FILES, Case.suggested("parcels")])
def test_a_workspace_is_explained_as_it_was_saved(lazypath, case):
    Path("saved.lazypath").write_bytes(save_workspace(case))
    assert traced(lazypath("explain saved.lazypath --list-rows --format json")) == opened(case)[2]


def test_a_workspace_takes_another_row_and_no_other_choice(lazypath):
    Path("saved.lazypath").write_bytes(save_workspace(ON_FILES[0]))
    table, model, _ = opened(ON_FILES[0])
    line = "explain saved.lazypath --row 2 --list-rows --format json"
    assert unranked(lazypath(line)) == Instance(1).explain(model, table)
    for flag in ("--criterion gini", "--target Term"):
        assert "holds its own method" in lazypath(f"explain saved.lazypath {flag}", status=2).stderr


def test_what_if_respects_a_lock(lazypath):
    free, locked = (
        json.loads(lazypath(f"explain {NEW_DAY} --format json {flag}").stdout)["counterfactuals"]
        for flag in ("--what-if", "--lock outlook")
    )
    assert {"changes": {"outlook": "overcast"}, "label": "yes", "size": 1} in free
    assert locked and not any("outlook" in each["changes"] for each in locked)
    assert "not advice" in lazypath(f"explain {NEW_DAY} --what-if").stdout


def test_what_if_leaves_one_plan(lazypath):
    file = Path(__file__).with_name("one_hot.csv")
    trace = json.loads(lazypath(f"explain {file} --row 1 --what-if --format json").stdout)
    rows = [trace["instance"] | each["changes"] for each in trace["counterfactuals"]]
    assert rows and all(row["plan_basic"] + row["plan_plus"] + row["plan_pro"] == 1 for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_what_if_says_what_it_left_out(lazypath, form):
    Path("shops.csv").write_bytes(SHOPS)
    said = lazypath(f"explain shops.csv --row 1 --what-if --format {form}").stdout
    assert "Of the 299 other values of shop, only the 200 most common were tried." in " ".join(said.split())


def test_the_evidence_names_rows_only_if_they_are_listed(lazypath):
    shown, hidden = (
        lazypath(f"explain parcels --row 8 --evidence {flag}").stdout for flag in ("--list-rows", "")
    )
    ids = SAMPLES["parcels"].read().ids.drop(index=7)
    assert any(each in shown for each in ids) and not any(each in hidden for each in ids)
    assert "random redraws" in hidden and "criteria for choosing the tests" in hidden


def test_a_worksheet_and_its_key(lazypath):
    sheet, key = (
        lazypath(f"worksheet {NEW_DAY} --criterion info-gain {flag}").stdout for flag in ("", "--key")
    )
    assert "Worksheet: Weather" in sheet and "0.2467" not in sheet
    assert "Answer key: Weather" in key and "0.2467" in key


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain iris", "Choose the row in one way"),
        ("explain iris --row 1 --id 1", "Choose the row in one way"),
        ("explain iris --row 0", "no row 0"),
        ("explain iris --row 151", "from 1 to 150"),
        ("explain irsi --row 1", "no file or sample named 'irsi'"),
        ("explain gone.csv --row 1", "gone.csv"),
        ("explain gone.lazypath", "gone.lazypath"),
        ("explain parcels --id nobody", "nobody"),
        ("explain weather --set outlook", "NAME=VALUE"),
        ("explain weather --set outlok=sunny", "outlok"),
        ("explain iris --set 'petal width (cm)=wide'", "wide"),
        ("explain iris --set 'petal width (cm)=inf'", "petal width"),
        ("explain iris --set 'petal width (cm)=1,5'", "1,5"),
        ("explain loans.csv --set Opened=31/02/2024", "needs a date such as"),
        ("explain iris --row 1 --criterion best", "best"),
        ("explain iris --row 1 --method c5", "c5"),
        ("explain iris --row 1 --option depth=2", "depth"),
        ("explain iris --row 1 --numeric width --bins 0", "bins"),
        ("explain iris --row 1 --target colour", "colour"),
        ("explain iris --row 1 --costs iris", "no costs"),
        ("explain iris --row 1 --costs loans.csv", "loans.csv"),
        ("explain iris --row 1 --costs parcels", "Unknown class"),
        ("explain iris --row 1 --lock colour", "colour"),
        ("explain iris --row 1 --what-if --format dot", "no room"),
        ("explain iris --row 1 --output nowhere/out.txt", "cannot be written"),
        ("explain iris --row 1 --output report.pdf", "cannot write a .pdf"),
        ("explain loans.csv --row 1 --output loans.csv", "would overwrite"),
        ("worksheet iris --row 1", "too many to work by hand"),
        ("worksheet weather", "Choose the row in one way"),
        ("worksheet weather --row 1 --criterion best", "best"),
    ],
)
def test_bad_input_gets_one_message(lazypath, line, cause):
    result = lazypath(line, status=2)
    (message,) = [each for each in result.stderr.splitlines() if each.startswith("Error: ")]
    assert cause in message and result.stdout == ""
    assert Path("loans.csv").read_bytes() == LOANS.data


@pytest.mark.parametrize("day", ["24/03/2024", "24.3.2024", "2024-03-24"])
@pytest.mark.parametrize("money", ["2713,5", "2.713,50 €", "2713.5"])
def test_values_may_be_typed_as_the_file_writes_them(lazypath, day, money):
    line = "explain loans.csv --set Opened={} --set 'Income={}' --method hellinger --format json"
    assert lazypath(line.format(day, money)).stdout == lazypath(line.format("2024-03-24", 2713.5)).stdout


def test_a_criterion_may_be_given_as_the_method_as_in_compare(lazypath):
    shown = [lazypath(f"explain iris --row 71 {flag} gini").stdout for flag in ("--method", "--criterion")]
    assert shown[0] == shown[1] and "Gini" in shown[0]
