"""`lazypath predict` stops when a column of the new file has been renamed, emptied or recoded."""

from pathlib import Path

import joblib
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from lazypath import Analysis, InputError
from tests.planted import churn

OLD, NEW = churn(rows=300), churn(seed=1, rows=40).drop(columns="left")
LINE = "predict old.csv next.csv --method hellinger --output out.csv"


def write(new, old=OLD):
    old.to_csv("old.csv", index=False)
    new.to_csv("next.csv", index=False)


@pytest.mark.parametrize(
    ("column", "new", "said"),
    [
        ("plan", NEW.rename(columns={"plan": "tariff"}).assign(note="x"), "may now be called 'tariff'"),
        ("age", NEW.rename(columns={"age": "years"}).head(2), "may now be called 'years'"),
        ("plan", NEW.drop(columns="plan"), "no column 'plan'. The answers"),
        ("income", NEW.assign(income=None), "'income' is empty in all 40 rows"),
        ("plan", NEW.assign(plan=NEW["plan"].str[:2]), "In 'plan', 40 of 40 values were never seen"),
        ("income", NEW.assign(income=100 * NEW["income"]), "In 'income', 40 of 40 values were never seen"),
    ],
)
def test_a_changed_column_stops_the_run_until_it_is_ignored(lazypath, column, new, said):
    write(new)
    message = lazypath(LINE, status=2).stderr
    assert said in message
    assert "--ignore" in message
    assert not Path("out.csv").exists()
    lazypath(f"{LINE} --ignore {column}")
    assert len(pd.read_csv("out.csv")) == len(new)


def test_a_few_new_values_and_a_small_file_get_only_a_note(lazypath):
    for new in (
        NEW.assign(plan=["gold"] * 5 + ["basic"] * 35),
        NEW.assign(plan="gold", income=None).head(29),
    ):
        write(new)
        assert "no row with 'gold'" in lazypath(LINE).stderr


def test_a_column_that_was_always_sparse_may_be_empty(lazypath):
    write(NEW.assign(usage=None), OLD.assign(usage=OLD["usage"].where(OLD.index % 50 == 0)))
    lazypath(LINE)


def test_later_dates_get_a_note(lazypath):
    write(NEW.assign(day="2031-01-01"), OLD.assign(day=pd.date_range("2025-01-01", periods=300)))
    assert "In 40 rows, 'day' lies outside the table's dates" in lazypath(LINE).stderr


@pytest.mark.filterwarnings("ignore:The file has no column")
def test_the_library_stops_too_but_never_for_a_typed_row():
    analysis = Analysis(OLD, method="hellinger")
    with pytest.raises(InputError, match="no column 'plan'"):
        analysis.explain_rows(NEW.drop(columns="plan"))
    assert analysis.explain_rows([{"age": 30}])["label"].tolist() == [analysis.explain({"age": 30}).label]


def test_a_users_model_goes_on_with_missing_values_in_an_ignored_column(lazypath):
    write(NEW.assign(age=NEW["age"] * 365))
    model = DecisionTreeClassifier(max_depth=2, random_state=0).fit(OLD[["age", "usage"]], OLD["left"])
    joblib.dump(model, "tree.joblib")
    line = "predict old.csv next.csv --model tree.joblib --output out.csv"
    assert "In 'age', 40 of 40 values were never seen" in lazypath(line, status=2).stderr
    assert "gets a missing value for 'age'" in lazypath(f"{line} --ignore age").stderr
    expected = model.predict(NEW[["age", "usage"]].assign(age=float("nan")))
    assert pd.read_csv("out.csv")["label"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "old", "new", "stops"),
    [
        ("joined", [2023, 2021, 2025], 2026, False),
        ("joined", [202511, 202510, 202512], 202601, False),
        ("week", [3, 1, 2], 4, False),
        ("week", [3, 1, 2], 28, True),
        ("grade", [3, 1, 2], 4, True),
        ("joined", [2023, 2021, 2025], 26, True),
    ],
)
def test_a_count_of_time_may_go_on(lazypath, name, old, new, stops):
    write(NEW.assign(**{name: new}), OLD.assign(**{name: old * 100}))
    lazypath(f"{LINE} --target left", status=2 if stops else 0)
