"""`lazypath predict`."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, read_table
from lazypath.core.data.reading import read_instances
from tests.cases import NEW_LOANS

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


def test_every_format_has_each_rows_own_label_estimate_and_rule(lazypath):
    table = read_table("loans.csv")
    model, new = LazyTreeClassifier().fit(table.X, table.y), read_instances("new.csv", table)
    traces = [model.explain(row) for _, row in new[table.X.columns].iterrows()]
    line = "predict loans.csv new.csv --method hellinger"
    lazypath(f"{line} --output out.xlsx")
    frames = [
        pd.read_csv(io.BytesIO(lazypath(f"{line} --format csv").stdout_bytes)),
        pd.DataFrame(json.loads(lazypath(f"{line} --format json").stdout)["rows"]),
        pd.read_excel("out.xlsx", engine="calamine"),
    ]
    for frame in frames:
        assert frame["Loan ID"].tolist() == [f"L-{2000 + row}" for row in range(12)]
        assert frame["label"].tolist() == [each.label for each in traces]
        assert frame["rule"].tolist() == [each.rule for each in traces]
        assert frame["estimate"].tolist() == pytest.approx(
            [each.probabilities[each.label] for each in traces]
        )
    result = lazypath(line)
    for text, trace in zip(result.stdout.splitlines()[1:], traces, strict=True):
        assert text.split()[2] == trace.label and text.endswith(trace.rule)
    assert "Labelled 12 rows" in result.stderr


def test_without_a_second_file_the_rows_without_a_class_are_labelled(lazypath):
    rows = json.loads(lazypath("predict loans.csv --format json").stdout)["rows"]
    assert [each["row"] for each in rows] == [40, 80, 120]


def test_a_held_out_row_cannot_vouch_for_itself(lazypath):
    seen, unseen = (
        json.loads(lazypath(f"predict iris {more} --format json").stdout)["rows"]
        for more in ("iris", "--held-out")
    )
    right = [sum(each["label"] == each["recorded"] for each in rows) for rows in (seen, unseen)]
    assert len(unseen) == right[0] == 150 > right[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("predict iris", "has a class already"),
        ("predict iris iris --held-out", "takes no second file"),
        ("predict iris weather", "The new rows cannot be read"),
        ("predict iris gone.csv", "gone.csv"),
        ("predict loans.csv new.csv --output ./new.csv", "would overwrite"),
    ],
)
def test_bad_input_names_the_cause(lazypath, line, cause):
    assert cause in lazypath(line, status=2).stderr
    assert Path("new.csv").read_bytes() == NEW_LOANS.data


@pytest.mark.parametrize("common", [5, 14], ids=["leave-one-out", "ten folds"])
@pytest.mark.parametrize("method", ["hlazydt", "c45", "lazy-forest"])
def test_the_only_row_of_a_class_is_held_out_like_any_other(lazypath, common, method):
    Path("rare.csv").write_text("x,kind\n" + "1,usual\n" * common + "2,odd\n3,\n")
    rows = json.loads(lazypath(f"predict rare.csv --held-out --method {method} --format json").stdout)["rows"]
    assert len(rows) == common + 2
    assert [rows[common][name] for name in ("recorded", "label", "rule")] == ["odd", "usual", "(no test)"]
    assert "Every row of 'odd' is left out" in lazypath(f"explain rare.csv --row {common + 1}", 2).stderr


def test_many_guesses_are_told_in_one_paragraph(lazypath):
    note, _summary = filter(None, lazypath("predict loans.csv").stderr.splitlines())
    for guess in (
        "read as cp1252, which gives 'Prêts'",
        "decimal mark is a comma.",
        "Set aside 'Remark', because it is free text.",
    ):
        assert guess in note
    assert "lazypath inspect" in note and "the option" not in note


def test_a_rule_that_holds_only_among_the_nearest_rows_says_so(lazypath):
    line = "predict loans.csv new.csv --format csv --method"
    near, whole = (pd.read_csv(io.StringIO(lazypath(f"{line} {name}").stdout)) for name in ("auto", "c45"))
    assert set(near["counted_among"]) == {"the nearest rows"} and "counted_among" not in whole


def test_every_held_out_figure_says_when_the_trivial_answer_is_as_good(lazypath):
    said = "With a total cost of 64,000.00, this method does no better than testing nothing"
    stump = "heart-disease --costs heart-disease --option max_depth=0"
    assert said in lazypath(f"predict {stump} --held-out").stderr
    assert said in " ".join(lazypath(f"explain {stump} --row 1 --evidence").stdout.split())
    assert "no better" not in lazypath("predict iris --held-out").stderr


@pytest.mark.slow
def test_the_inputs_own_columns_come_first_in_their_order(lazypath):
    Path("days.csv").write_text(
        "note,Windy,label,outlook,code\nfirst,TRUE,a,sunny,007\n=1+1,FALSE,b,rainy,012\n"
    )
    absent = "--ignore temperature --ignore humidity"
    text = lazypath(f"predict weather days.csv {absent} --with-columns --format csv").stdout
    frame = pd.read_csv(io.StringIO(text), dtype=str)
    assert list(frame)[:7] == ["note", "Windy", "label", "outlook", "code", "row", "label (2)"]
    assert frame.iloc[1, :5].tolist() == ["'=1+1", "FALSE", "b", "rainy", "012"]
    own = read_table("loans.csv").all_columns
    frame = pd.read_csv(io.StringIO(lazypath("predict loans.csv --with-columns --format csv").stdout))
    assert list(frame)[: own.shape[1] + 2] == [*own, "row", "label"]
    assert frame["Loan ID"].tolist() == own["Loan ID"][frame["row"] - 1].tolist()


@pytest.mark.slow
def test_attributes_are_not_ranked_by_use_where_neighbours_come_first(lazypath):
    assert "Tested for the most rows" in lazypath("predict loans.csv new.csv").stderr
    result = lazypath("predict loans.csv new.csv --method local-ldtree --format json")
    assert "Tested for" not in result.stderr and "not ranked by use" in result.stderr
    assert "attributes" in json.loads(result.stdout)


@pytest.mark.slow
@pytest.mark.parametrize(("ill", "guess"), [(6, True), (30, False)])
def test_a_rule_that_is_only_a_guess_says_so(lazypath, ill, guess):
    ages = pd.DataFrame({"age": [each * 7 % 60 + 20.5 for each in range(60)]})
    ages.assign(ill=(ages["age"] < 20 + ill).map({True: "yes", False: "no"})).to_csv("ill.csv", index=False)
    ages[:3].to_csv("ages.csv", index=False)
    frame = pd.read_csv(io.StringIO(lazypath("predict ill.csv ages.csv --format csv --method guided").stdout))
    assert list(frame.get("caution", [])) == (["too few cases to tell"] * 3 if guess else [])
