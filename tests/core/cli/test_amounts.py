"""`--amount`, and the files of an amount."""

import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

from lazypath import InputError, Trace, read_table
from lazypath.core.workspace import load_workspace
from tests.cases import opened
from tests.core.estimators.test_regressor import X, Y
from tests.core.explainer.test_explainer_amounts import regressor

STORED = Path(__file__).with_name("stored")
HOUSES = X.assign(price=Y.map("${:,.0f}".format))


@pytest.fixture(autouse=True)
def houses(lazypath, monkeypatch):
    monkeypatch.setattr("lazypath.core.algorithms.guided.forest._TREES", 70)
    HOUSES.to_csv("houses.csv", index=False)


def said(result):
    return " ".join(result.output.split())


@pytest.mark.slow
def test_an_amount_is_explained_in_its_currency(lazypath):
    line = "explain houses.csv --row 3 --target price --amount"
    trace = Trace.from_dict(json.loads(lazypath(f"{line} --format json").stdout))
    matching = Y[trace.matches(X)].drop(2)
    assert (trace.amount, trace.unit) == (pytest.approx(matching.mean()), "$")
    text = said(lazypath(line))
    assert f"Most of the {len(matching)} rows like this lie between $" in text
    assert f"the whole table averages ${round(Y.drop(2).mean(), -3):,.0f}." in text
    assert f"Recorded in your file: {HOUSES.price[2]}" in text and "the estimate from $" in text


def test_without_the_flag_the_target_is_cut_or_refused_as_before(lazypath):
    assert "cut into classes" in said(lazypath("explain houses.csv --row 3 --ignore town"))
    refusal = said(lazypath("explain houses.csv --row 3 --target price", 2))
    assert "--cut-target" in refusal and "--amount" in refusal


@pytest.mark.parametrize("form", ["html", "svg", "dot", "csv", "py"])
def test_every_format_holds_the_amount(lazypath, form):
    wanted = {"csv": "Their mean", "py": "Analysis('house-prices', 'price per ping'"}.get(form, "mean NT$")
    assert wanted in lazypath(f"explain house-prices --row 1 --format {form}").stdout


@pytest.mark.slow
def test_the_evidence_sets_the_error_beside_that_of_the_mean(lazypath):
    line = "explain houses.csv --row 3 --amount --evidence --format"
    held = json.loads(lazypath(f"{line} json").stdout)["evidence"]["held_out"]
    assert held["trivial_error"] == pytest.approx((Y - Y.mean()).abs().mean(), rel=0.01)
    assert held["error"] < held["trivial_error"] / 2 and held["rows"] == len(Y)
    assert "Always predicting the mean is off by $" in lazypath(f"{line} html").stdout


@pytest.mark.parametrize(
    "line",
    [
        "explain house-prices --row 1 --criterion hellinger",
        "explain house-prices --row 1 --method c45",
        "explain house-prices --row 1 --costs parcels",
        "compare house-prices --row 1",
        "clean house-prices",
        "evaluate house-prices",
        "worksheet house-prices --row 1",
    ],
)
def test_what_needs_classes_says_so_and_names_the_flag_that_cuts_the_target(lazypath, line):
    refusal = "needs classes, and 'price per ping' is an amount. Cut it into classes with --cut-target."
    assert refusal in said(lazypath(line, 2))


def test_the_sample_can_be_cut(lazypath):
    assert "is 'over" in said(lazypath("explain house-prices --row 1 --cut-target 3 --criterion gini"))


def test_a_users_regressor_or_its_predictions_give_the_answer(lazypath):
    joblib.dump(model := regressor(), "model.joblib")
    predicted = model.predict(X)
    HOUSES.assign(predicted_price=predicted).to_csv("scored.csv", index=False)
    for line in ("houses.csv --model model.joblib", "scored.csv --predictions predicted_price --amount"):
        plain = json.loads(lazypath(f"explain {line} --row 3 --format json").stdout)
        assert (plain["amount"], float(plain["recorded"])) == (pytest.approx(predicted[2]), Y[2])
        assert (plain["target"], plain["unit"]) == ("price", "$")


@pytest.mark.parametrize(
    ("cells", "unit", "amounts"),
    [
        (["12%", "-3.5%", "40%"], "%", [12, -3.5, 40]),
        (["(€5.00)", "€7.25", ""], "€", [-5, 7.25, np.nan]),
        (["1.5", "inf", "2"], "", [1.5, np.nan, 2]),
        (["26:30:00", "3:00:00", "5:15:00"], "hours", [26.5, 3, 5.25]),
    ],
)
def test_an_amount_keeps_its_unit(cells, unit, amounts):
    text = pd.DataFrame({"x": list("abc"), "y": cells}).to_csv(index=False)
    table = read_table(text, target="y", amount=True)
    assert table.unit == unit
    np.testing.assert_equal(table.y.to_numpy(float, na_value=np.nan), amounts)


def test_what_cannot_be_an_amount_is_refused():
    with pytest.raises(InputError, match="'town' does not hold numbers"):
        read_table("houses.csv", target="town", amount=True)
    with pytest.raises(InputError, match="An amount has no classes"):
        read_table("houses.csv", amount=True, cut_target=3)


def test_an_amount_near_the_largest_float_is_refused_before_any_work(lazypath):
    X.assign(price=np.where(Y.median() < Y, 1.7e308, -1.7e308)).to_csv("huge.csv", index=False)
    assert "'price' is too large" in lazypath("overview huge.csv --amount --target price", status=2).stderr


def test_amounts_that_no_float_tells_apart_are_read(lazypath):
    X.assign(price=2**62 + X.index % 4).to_csv("long.csv", index=False)
    assert "Precision was lost in 'price'" in said(
        lazypath("explain long.csv --amount --target price --row 1")
    )


def test_an_overview_of_predictions_says_where_precision_was_lost(lazypath):
    X.assign(n=2**62 + X.index % 4, guess=Y).to_csv("long.csv", index=False)
    line = "overview long.csv --amount --predictions guess --keep n"
    assert "Precision was lost in 'n'" in lazypath(line).stderr


def test_an_overview_uses_the_options_that_were_given(lazypath):
    line = "overview houses.csv --target price --amount --format json --option max_depth=0"
    error = json.loads(lazypath(line).stdout)["errors_summary"]["base_mean"]
    assert error == pytest.approx((Y - Y.mean()).abs().mean(), rel=0.02)


def test_a_column_that_follows_from_the_amount_is_called_a_leak():
    table = read_table(X.assign(tax=(Y * 0.07).round(), price=Y).to_csv(index=False), amount=True)
    assert (table.target, list(table.leaks)) == ("price", ["tax"])


def test_the_stored_files_of_an_amount_open():
    stored = json.loads((STORED / "amount-version-2.json").read_text(encoding="utf-8"))
    trace = Trace.from_dict(stored)
    assert (trace.amount, list(trace.interval)) == (stored["amount"], stored["interval"])
    assert "about NT$" in str(trace)
    case = load_workspace((STORED / "amount.lazypath").read_bytes())
    assert opened(case)[2].unit == "$" and case.source.options.amount


@pytest.mark.slow
def test_what_if_names_the_new_amount(lazypath):
    line = "explain houses.csv --row 3 --amount"
    assert "The estimate would be $" in said(lazypath(f"{line} --what-if"))
    assert "takes the estimate up to $9,000,000" in lazypath(f"{line} --goal 9e6 --format html").stdout
    found = json.loads(lazypath(f"{line} --goal 200000 --format json").stdout)["counterfactuals"]
    assert found and all(each["amount"] >= 200_000 for each in found)
    assert "Unknown class '3'" in said(lazypath("explain iris --row 1 --goal 3", 2))


@pytest.mark.slow
def test_many_rows_get_an_amount_a_range_and_a_rule(lazypath):
    HOUSES[:20].to_csv("more.csv", index=False)
    result = lazypath("predict houses.csv more.csv --amount --format json")
    (first, *_) = rows = json.loads(result.stdout)["rows"]
    values = " ".join(f"--set '{name}={value}'" for name, value in X.iloc[0].dropna().items())
    trace = json.loads(lazypath(f"explain houses.csv --amount {values} --format json").stdout)
    assert (first["amount"], [first["low"], first["high"]]) == (trace["amount"], trace["interval"])
    assert (first["rule"], [each["recorded"] for each in rows]) == (trace["rule"], Y[:20].tolist())
    held = lazypath("predict houses.csv --amount --held-out")
    assert len(held.stdout.splitlines()) == len(Y) + 1 and HOUSES.price[0] in held.stdout
    assert "On the 400 rows with a recorded amount, the estimate is off by $" in held.stderr
