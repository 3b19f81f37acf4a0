import io
import json
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from lazypath.core.explainer import load_model
from lazypath.core.workspace import Case, Instance, Source, save_workspace
from tests.scored import FEATURES, SCORED, loan_model, save_files


@pytest.fixture(autouse=True)
def files(lazypath, tmp_path, monkeypatch):
    save_files(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def explained(lazypath, line):
    return json.loads(lazypath(f"explain {line} --list-rows --format json").stdout)


@pytest.mark.parametrize(("file", "recorded"), [("known.csv", "default"), ("open.csv", None)])
def test_a_model_gets_its_own_columns_with_or_without_an_outcome(lazypath, file, recorded):
    trace = explained(lazypath, f"{file} --model model.joblib --id L-1006 --what-if")
    assert (trace["label"], trace["recorded"], list(trace["instance"])) == ("default", recorded, FEATURES)
    assert (trace["fidelity"]["right"] is None) == (recorded is None)
    changed = pd.DataFrame([trace["instance"] | each["changes"] for each in trace["counterfactuals"]])
    assert set(loan_model().predict(changed)) == {"repaid"}


def test_a_function_in_a_module(lazypath):
    Path("lending_rules.py").write_text("def decide(rows):\n    return rows['late payments'] >= 2\n")
    trace = explained(lazypath, "known.csv --model lending_rules:decide --row 6")
    assert (trace["label"], trace["rule"]) == ("default", "late payments > 1")
    assert trace["notes"] == ["The model's labels were read in this way: 0 as 'repaid', 1 as 'default'."]


def test_a_column_of_scores_with_a_threshold(lazypath):
    assert "--predictions" in lazypath("explain scored.csv --row 1").stderr
    line = "scored.csv --predictions 'predicted risk' --row 1"
    usual, strict = explained(lazypath, line), explained(lazypath, f"{line} --threshold 0.7")
    assert (usual["label"], strict["label"], usual["recorded"]) == ("default", "repaid", "repaid")
    assert "predicted risk" not in usual["instance"]


@pytest.mark.parametrize(
    ("columns", "target", "label"),
    [
        (lambda frame: frame.drop(columns="outcome"), "predicted risk", "0.5 or more"),
        (lambda frame: frame.rename(columns={"outcome": "paid"}), "paid", "default"),
    ],
)
def test_the_outcome_and_the_threshold_are_guessed(lazypath, columns, target, label):
    columns(SCORED.assign(probability=SCORED["predicted risk"])).to_csv("other.csv", index=False)
    trace = explained(lazypath, "other.csv --predictions 'predicted risk' --row 6")
    assert (trace["target"], trace["label"], len(trace["instance"])) == (target, label, 8)


def test_predict_gives_every_row_the_models_label_and_a_rule(lazypath):
    def labels(line):
        return pd.read_csv(io.StringIO(lazypath(f"predict {line} --format csv").stdout))["label"].tolist()

    SCORED.head(20).to_csv("few.csv", index=False)
    assert (
        labels("known.csv few.csv --model model.joblib")
        == loan_model().predict(SCORED[FEATURES][:20]).tolist()
    )
    risky = SCORED["predicted risk"] >= 0.5
    assert labels("scored.csv --predictions 'predicted risk'") == [
        "default" if each else "repaid" for each in risky
    ]


@pytest.mark.parametrize(
    "line", ["open.csv --model model.joblib", "scored.csv --predictions 'predicted risk'"]
)
def test_the_script_makes_the_same_trace(lazypath, line):
    names = {}
    exec(lazypath(f"explain {line} --row 6 --format py").stdout, names)
    assert json.loads(json.dumps(names["trace"].to_dict())) == explained(lazypath, f"{line} --row 6")
    assert "The prediction comes from your model" in lazypath(f"explain {line} --row 6 --format html").stdout


def test_a_workspace_names_its_model_but_never_holds_or_loads_it(lazypath):
    source = Source("open.csv", Path("open.csv").read_bytes(), model=load_model("model.joblib"))
    Path("saved.lazypath").write_bytes(save_workspace(Case(source, instance=Instance(5))))
    assert zipfile.ZipFile("saved.lazypath").namelist() == ["workspace.json", "table.data"]
    assert "never holds a model" in lazypath("explain saved.lazypath", 2).stderr
    assert explained(lazypath, "saved.lazypath --model model.joblib")["label"] == "default"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain known.csv --row 1 --model absent.joblib", "no model file 'absent.joblib'"),
        ("explain known.csv --row 1 --model known.csv", "a file that joblib or pickle wrote"),
        ("explain known.csv --row 1 --model no_such_module:model", "No module named 'no_such_module'"),
        ("explain iris --row 1 --model model.joblib", "The model takes 'home'"),
        ("explain known.csv --row 1 --model model.joblib --method c45", "do not apply"),
        ("explain known.csv --row 1 --threshold 0.3", "Name it with --pos-label"),
        ("explain scored.csv --row 1 --predictions home --threshold 0.3", "leave out --threshold"),
        ("explain scored-loans --row 1 --what-if", "no model to call"),
        ("explain scored-loans --set age=30", "only a row of the table"),
        ("app --model model.joblib", "needs a table"),
    ],
)
def test_a_refusal_names_its_cause(lazypath, line, cause):
    assert cause in " ".join(lazypath(line, 2).stderr.split())


def test_a_letter_takes_its_wording_and_limits_from_flags(lazypath):
    Path("words.json").write_text('{"labels": {"default": "No loan."}, "columns": {"hom": {"name": "x"}}}')
    flags = "--format letter --wording words.json --increase-only 'late payments' --output letter.html"
    result = lazypath(f"explain known.csv --model model.joblib --id L-1006 {flags}")
    letter = Path("letter.html").read_text()
    assert "No loan." in letter and "If debt to income had been" in letter and "If late" not in letter
    assert "names 'hom'" in result.stderr


@pytest.mark.parametrize("form", ["csv", "json", "text"])
def test_a_row_without_a_prediction_stays_with_an_empty_answer(lazypath, form):
    labels = (SCORED["predicted risk"] >= 0.5).astype("Int64").mask(SCORED.index == 1)
    SCORED.assign(**{"predicted risk": labels})[:40].to_csv("gaps.csv", index=False)
    result = lazypath(f"predict gaps.csv --predictions 'predicted risk' --format {form}")
    assert "L-1002" in result.stdout and "no prediction for 1 row" in result.stderr
    if form != "text":
        rows = (
            json.loads(result.stdout)["rows"] if form == "json" else pd.read_csv(io.StringIO(result.stdout))
        )
        assert pd.DataFrame(rows)["label"].isna().tolist() == [False, True, *[False] * 38]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("app known.csv --model model.joblib --threshold 0.3", "Name it with --pos-label"),
        ("app --types age=nominal", "Name one"),
        ("explain known.csv --row 1 --classes a,b", "needs --predictions or --model"),
        ("explain known.csv --row 1 --model model.joblib --ignore home", "cannot be named in --ignore"),
    ],
)
def test_a_flag_that_does_not_fit_is_refused(lazypath, line, cause):
    assert cause in " ".join(lazypath(line, 2).stderr.split())
