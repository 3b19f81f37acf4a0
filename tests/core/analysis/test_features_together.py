"""Where thresholds, letters, time, amounts and a user's model meet."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from lazypath import Analysis, Explainer, InputError
from lazypath.core.data.reading import ReadOptions
from lazypath.core.estimators import Setup
from lazypath.core.workspace import Case, Instance, Source, load_workspace, python_lines, save_workspace

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame({"a": RANDOM.normal(size=300).round(2), "b": RANDOM.normal(size=300).round(2)})
NOISE = RANDOM.normal(size=300)


def share(rows):
    return expit(rows["a"])


@pytest.mark.filterwarnings("ignore:.*alone gives the class")
@pytest.mark.parametrize("threshold", [None, 0.8])
def test_letters_go_to_the_class_that_is_scored_even_if_it_is_common(threshold):
    table = ROWS.assign(claim=(ROWS["a"] > -0.8).astype(int))
    analysis = Analysis(table, "claim", method="hddt", max_depth=2, threshold=threshold)
    new = pd.DataFrame({"a": [-2.0, 2.0], "b": 0.0})
    assert analysis.explain_rows(new)["score"].round().tolist() == [0, 1]
    assert list(analysis.letters(new).written) == ["row-2"]
    assert analysis.predictor.target.label == ("1" if threshold else "0")  # what the overview looks for


def test_a_model_that_flags_nobody_writes_no_letters():
    def model(rows):
        return pd.DataFrame({"left": share(rows) / 4, "stayed": 1 - share(rows) / 4})

    table = ROWS.assign(outcome=np.where(NOISE > 1, "left", "stayed"))
    letters = Analysis(table, "outcome", model=model).letters(ROWS.head(2))
    assert not letters.written and not letters.withheld


@pytest.mark.filterwarnings("ignore:The file has no column", "ignore:Not used")
def test_no_letters_are_written_from_a_renamed_column():
    table = ROWS.assign(outcome=np.where(ROWS["a"] + NOISE > 1, "left", "stayed"))
    with pytest.raises(InputError, match="no column 'a'"):
        Analysis(table, "outcome", method="hddt").letters(ROWS.head(2).rename(columns={"a": "a2"}))


def test_letters_ask_which_of_three_classes_is_flagged():
    table = ROWS.assign(
        outcome=np.array(["low", "middle", "high"])[np.digitize(ROWS["a"] + NOISE / 4, [-1, 1])]
    )
    new, tree = pd.DataFrame({"a": [-2.0, 2.0], "b": 0.0}), {"method": "hddt", "max_depth": 2}
    with pytest.raises(InputError, match="which class gets the letters"):
        Analysis(table, "outcome", **tree).letters(new)
    assert list(Analysis(table, "outcome", pos_label="high", **tree).letters(new).written) == ["row-2"]


def test_numbers_from_0_to_1_beside_such_amounts_are_amounts():
    table, expected = ROWS.assign(paid=(share(ROWS) + NOISE / 30).round(3)), share(ROWS)[1]
    for explainer in (
        Analysis(table, "paid", model=share),
        Analysis(table.assign(estimate=share(ROWS)), "paid", predictions="estimate"),
        Explainer(share, ROWS, table["paid"]),
    ):
        assert explainer.explain_row(1).amount == pytest.approx(expected)
    assert Explainer(share, ROWS, threshold=0.3).explain_row(1).amount is None


@pytest.mark.parametrize("target", ["outcome", "spent"])
def test_a_row_that_is_held_out_in_time_opens_with_the_answer_of_its_list(target):
    y = ROWS["a"] + NOISE
    table = ROWS.assign(
        customer=[f"c{row % 20}" for row in range(300)],
        day=pd.date_range("2025-01-01", periods=300),
        **{target: y if target == "spent" else np.where(y > 0, "left", "stayed")},
    )
    analysis = Analysis(table, target, time="day", id_column="customer", amount=target == "spent")
    listed = analysis.labelled(held_out=True)
    for row, line in listed.frame.iloc[::70].iterrows():
        trace = analysis.explain_row(row, leave_out=listed.left_out(row))
        assert trace.score == pytest.approx(line["score"])
        assert trace.recorded == str(line["recorded"])
    assert len(analysis.explain_row(299).left_out) == 15


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_regressors_rule_names_no_column_that_it_ignores(noise):
    table = pd.concat([(ROWS["a"] + noise * NOISE).rename("twin"), ROWS], axis=1)
    explainer = Explainer(lambda rows: 10 * rows["a"] + 5 * rows["b"], table)
    paths = explainer.row_outcomes(range(300), with_paths=True).paths
    assert {each.attribute for path in paths for each in path} == {"a", "b"}
    assert explainer.explain_row(0).steps[0].candidate("twin").status == "unused"


@pytest.mark.parametrize("predictions", ["", "risk"])
def test_a_workspace_and_its_script_keep_top(predictions, tmp_path, monkeypatch):
    table = ROWS.assign(risk=share(ROWS), outcome=np.where(ROWS["a"] + NOISE > 1, "left", "stayed"))
    monkeypatch.chdir(tmp_path)
    table.to_csv("rows.csv", index=False)
    options = {"pos_label": "left", "top": 0.1, "predictions": predictions}
    method = {} if predictions else {"method": "hddt", "max_depth": 2}
    expected = Analysis("rows.csv", "outcome", **options, **method).explain_row(4)
    source = Source(
        "rows.csv", (tmp_path / "rows.csv").read_bytes(), options=ReadOptions(target="outcome", **options)
    )
    case = load_workspace(save_workspace(Case(source, Setup("hddt", {"max_depth": 2}), Instance(4))))
    exec(python_lines(case, case.source.read()), script := {})
    assert script["trace"].risk.top == 0.1
    assert (script["trace"].label, script["trace"].risk.threshold) == (
        expected.label,
        expected.risk.threshold,
    )
