"""`lazypath diff`, and `--time`."""

import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from lazypath import Analysis
from tests.planted import churn, region


def test_the_samples_known_changes_are_found(lazypath):
    plain = json.loads(lazypath("diff dated-loans --at 2026-07-01 --format json --dialect mysql").stdout)
    assert plain == Analysis("dated-loans").diff(at="2026-07-01", dialect="mysql").to_dict()
    assert [each["sql"] for each in plain["segments"]] == ["`purpose` = 'car' AND `home` = 'rent'"]
    assert {each["attribute"] for each in plain["attributes"]} == {"late payments", "purpose"}
    assert min(plain["mix"], plain["rates"]) > 0.02


@pytest.mark.slow
def test_two_files_in_every_format(lazypath):
    churn(0, inside=0.1).assign(gone=1).to_csv("old.csv", index=False)
    new = churn(1, inside=0.7).replace({"west": "=<b>far</b>"})
    new.loc[:2, "region"] = "Zed's farm"
    new.to_csv("next.csv", index=False, sep=";")
    line = "diff old.csv next.csv --ignore gone --row 7"
    text = lazypath(line).stdout
    lazypath(f"{line} --output out.html")
    lazypath(f"{line} --output out.xlsx")
    page, sheets = Path("out.html").read_text(), pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    assert list(sheets) == ["Summary", "One row", "Attributes", "Segments"]
    rule = "plan is 'basic'"
    assert rule in text
    assert rule.replace("'", "&#39;") in page
    assert "plan = basic" in sheets["Segments"]["Rule"][0]
    assert "<b>far" not in page
    assert "Zed" not in text + page + "".join(each.to_csv() for each in sheets.values())
    assert "Zed" in lazypath(f"{line} --list-rows").stdout


@pytest.mark.parametrize("outcome", [True, False])
def test_two_columns_of_predictions(lazypath, outcome):
    frame = churn(rows=600).assign(a=lambda X: np.where(X["usage"] > 0.9, 0.6, 0.2))
    frame["b"] = np.where(region(frame), 0.9, frame["a"])
    frame.drop(columns=[] if outcome else ["left"]).to_csv("scores.csv", index=False)
    target = "left --pos-label yes" if outcome else "a"
    line = (
        f"diff scores.csv --predictions a --new-predictions b --target {target} --threshold 0.5 --format json"
    )
    plain = json.loads(lazypath(line).stdout)
    assert (plain["kind"], plain["after"]) == ("models", pytest.approx(frame["b"].mean()))
    assert plain["segments"][0]["rows"] == region(frame).sum()
    assert plain.get("better") == ("new" if outcome else None)


def test_two_models_that_take_different_columns(lazypath):
    frame = churn(rows=600).assign(basic=lambda X: X["plan"].eq("basic") * 1).drop(columns="plan")
    frame.to_csv("customers.csv", index=False)
    for name, columns in (("old", ["age"]), ("new", ["age", "basic"])):
        model = DecisionTreeClassifier(max_depth=len(columns), random_state=0).fit(
            frame[columns], frame["left"]
        )
        joblib.dump(model, f"{name}.joblib")
    text = lazypath(
        "diff customers.csv --target left --model old.joblib --new-model new.joblib --row 1"
    ).stdout
    assert "from 'no' to 'yes'" in text
    assert "The new model is right more often" in text
    assert "basic" in text.partition("Segments:")[2]


def test_evaluate_tests_forward_in_time(lazypath):
    churn(rows=200).assign(week=np.arange(200) // 10).to_csv("weeks.csv", index=False)
    text = lazypath("evaluate weeks.csv --time week --method gini --jobs 1 --resume folds").stdout
    assert "Tested forward in time on weeks.csv (by 'week')" in " ".join(text.split())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("iris", "with --time"),
        ("dated-loans --at soon", "--at cannot be read"),
        ("dated-loans --row 0", "no row 0"),
    ],
)
def test_refusals_name_their_flag(lazypath, line, said):
    assert said in lazypath(f"diff {line}", status=2).stderr
