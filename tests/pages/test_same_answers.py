"""The app, the command line, `Analysis` and the exported script give the same answer for the same file."""

import io
import json

import joblib
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.linear_model import LogisticRegression

from lazypath import Analysis
from lazypath.core.cli import main
from lazypath.core.workspace import python_lines
from tests.paths import ROOT


@pytest.fixture
def loans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lazypath.core.algorithms.guided.forest._TREES", 70)
    frame = pd.read_csv(ROOT / "sample_data" / "german-credit.csv").head(150)
    frame = frame.select_dtypes("number").iloc[:, :4].assign(risk=frame["risk"])
    model = LogisticRegression(max_iter=1_000).fit(frame.iloc[:, :4], frame["risk"])
    joblib.dump(model, "model.joblib")
    frame.to_csv("loans.csv", index=False)
    frame.assign(decision=model.predict(frame.iloc[:, :4])).to_csv("scored.csv", index=False)
    return frame


def command(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def answer(plain):
    return plain["label"], plain["rule"], [step["counts"] for step in plain["steps"]]


@pytest.mark.parametrize("kind", ["class", "amount", "model", "predictions"])
def test_one_row_gets_one_answer(kind, loans, open_app, no_held_out_record, monkeypatch, tmp_path):
    file, price = "scored.csv" if kind == "predictions" else "loans.csv", loans.columns[1]
    options = {
        "class": {},
        "amount": {"target": price, "amount": True},
        "model": {"model": "model.joblib"},
        "predictions": {"target": "risk", "predictions": "decision"},
    }[kind]
    monkeypatch.setenv("LAZYPATH_OPEN", str(tmp_path / file))
    monkeypatch.setenv("LAZYPATH_MODEL", str(tmp_path / "model.joblib") if kind == "model" else "")
    app = open_app()
    if kind == "amount":
        app.press("Looks right").selectbox("target").set_value(price).run()
        app.radio("amount").set_value(app.radio("amount").options[0]).run()
    if kind == "predictions":
        app.checkbox("has-predictions").check().run()
        app.selectbox("predictions").set_value("decision").run()
    app.number_input("row").set_value(8).run()
    expected = Analysis(file, **options).explain_row(7)
    assert expected.method in ("Guided walk", "Your model")
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
    printed = json.loads(command("explain", file, "--row=8", "--format=json", *flags))
    exec(python_lines(app.case, app.case.source.read()), ran := {})
    assert answer(printed) == answer(expected.to_dict())
    assert answer(app.trace.to_dict()) == answer(ran["trace"].to_dict()) == answer(printed)


@pytest.mark.slow
def test_held_out_labels_are_the_same(loans, open_app, no_held_out_record, monkeypatch, tmp_path):
    expected = Analysis("loans.csv").held_out()[["label", "rule", "support"]].to_numpy().tolist()
    printed = pd.read_csv(io.StringIO(command("predict", "loans.csv", "--held-out", "--format=csv")))
    monkeypatch.setenv("LAZYPATH_OPEN", str(tmp_path / "loans.csv"))
    app = open_app(tab="many-rows")
    shown = app.radio(key="many-rows").set_value("all").run().settle().dataframe[0].value.sort_values("row")
    for frame in (printed, shown):
        assert frame[["label", "rule", "support"]].to_numpy().tolist() == expected
