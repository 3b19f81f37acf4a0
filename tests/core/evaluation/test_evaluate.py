"""What is fitted where, awkward tables, and bad arguments."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lazypath.core import Costs, evaluate
from lazypath.core.errors import InputError
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.evaluation import BASELINES
from lazypath.core.evaluation.fold import run_task
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.evaluation.run import plan
from lazypath.core.samples import SAMPLES

FEW = ["hlazydt", "c45", "naive-bayes", "nearest-neighbors", "sklearn-tree"]


@pytest.fixture(scope="module")
def hepatitis():
    return SAMPLES["hepatitis"].read()


@pytest.mark.slow
@pytest.mark.parametrize("method", [*METHODS, *BASELINES])
def test_nothing_is_fitted_on_held_out_rows(hepatitis, method):
    """Half of a fold's rows get wild values and all get the other class: the other half must not notice."""
    task = plan(hepatitis, method).tasks[0]
    problem, test = task.problem, task.problem.folds[0]
    X, y = problem.X.copy(), problem.y.copy()
    numbers = X.select_dtypes("number").columns
    X.loc[X.index[test[::2]], numbers] = 10_000
    y[test] = 1 - y[test]
    before, after = run_task(task), run_task(replace(task, problem=replace(problem, X=X, y=y)))
    assert after.probabilities[1::2] == pytest.approx(before.probabilities[1::2])


@pytest.mark.parametrize("alone", ["a", "c"])
def test_a_class_of_one_row_gets_a_warning_and_the_run_goes_on(alone):
    X = pd.DataFrame({"size": [*range(20), *range(100, 120), 500]})
    y = pd.Series(["b"] * 20 + ["d"] * 20 + [alone])
    costs = Costs(mistakes={("b", alone): 3, ("d", alone): 3})
    with pytest.warns(UserWarning, match=f"fewer than 10 rows: '{alone}' \\(1\\)"):
        table = evaluate((X, y), FEW, costs=costs).tables["table"]
    for method in FEW:
        counts = table.confusion(method)
        assert (counts.loc["b", "b"], counts.loc[alone, alone], counts.to_numpy().sum()) == (20, 0, 41)
    assert table.means["auc"].notna().all()


def test_a_fold_may_be_left_with_one_class():
    X, y = pd.DataFrame({"size": range(21)}), pd.Series([0] * 20 + [1])
    with pytest.warns(UserWarning, match="fewer than 10"):
        result = evaluate((X, y), FEW)
    assert result.means("recall").to_numpy().tolist() == [[0] * len(FEW)]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["format_version"] == 1


def test_a_tiny_table_is_held_out_row_by_row():
    weather = SAMPLES["weather"].read()
    with pytest.warns(UserWarning, match="leave-one-out"):
        result = evaluate(weather, "lazydt")
    model = Setup("lazydt").build().fit(weather.X, weather.y)
    right = [model.explain_row(row).label == label for row, label in enumerate(weather.y)]
    assert result.summary["accuracy"].tolist() == pytest.approx([np.mean(right)])


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_columns_stop_no_method():
    rows = np.arange(30)
    X = pd.DataFrame(
        {
            "signal": rows % 2 * 5.0,
            "name": [f"n{row}" for row in rows],
            "once": [1.5] + [np.nan] * 29,
            "constant": 3,
            "huge": (rows % 7 - 3) * 1e200,
            "day": pd.date_range("2024-01-01", periods=30),
            "flag": [True, False, None] * 10,
        }
    )
    y = pd.Series([*(rows[:-1] % 2), None])
    with pytest.warns(UserWarning, match="1 row.* without a class"):
        result = evaluate((X, y), FEW)
    assert len(result.tables["table"].y) == 29
    assert result.means("accuracy").min(axis=None) > 0.7


def test_tables_and_methods_get_distinct_names(hepatitis):
    methods = ["gini", "gini", Setup("lazydt", {"bins": 3}), Setup(None, {"criterion": "gini"})]
    planned = plan([hepatitis, hepatitis], methods)
    assert list(planned.methods) == ["gini", "lazydt (bins=3)", "gini (2)"]
    assert [each.name for each in planned.problems] == ["hepatitis.csv", "hepatitis.csv (2)"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"methods": "c54"}, "c45"),
        ({"methods": []}, "at least one method"),
        ({"methods": [3]}, "a name or a scikit-learn classifier"),
        ({"tables": []}, "at least one table"),
        ({"tables": "iris"}, "read_table"),
        ({"tables": (pd.DataFrame({"a": [1, 2]}), ["x", "x"])}, "only one class"),
        ({"folds": 3}, "5x2"),
        ({"seed": -1}, "seed"),
        ({"jobs": 0}, "jobs"),
        ({"costs": Costs(tests={"nothing": 1})}, "nothing"),
        ({"costs": {"other": Costs()}}, "other"),
        ({"costs": 5}, "Costs"),
    ],
)
def test_bad_arguments_are_named(hepatitis, change, message):
    with pytest.raises(InputError, match=message):
        evaluate(**{"tables": hepatitis, "methods": "c45", **change})


@pytest.mark.parametrize("method", ["hlazydt", "c45"])
def test_held_out_labels_are_those_of_the_evaluation_and_can_be_explained(hepatitis, method):
    found = held_out(Setup(method).build(), hepatitis.X, hepatitis.y)
    table = evaluate({"t": hepatitis}, method).tables["t"]
    for rows, answers in zip(table.folds, table.answers[method], strict=True):
        assert found.outcomes.probabilities[rows] == pytest.approx(answers.probabilities)
    model = Setup(method).build().fit(hepatitis.X, hepatitis.y)
    for row in np.flatnonzero(~found.right)[:3].tolist():
        assert model.explain_row(row, leave_out=found.left_out(row)).label == found.answers[row]
    died = table.confusion(method)["died"]
    assert found.record("died") == (died["died"], died.sum())


def test_a_held_out_sample_is_part_of_the_whole_and_skips_rows_without_a_class(hepatitis):
    y = hepatitis.y.mask(np.arange(155) < 5)
    whole, part = (held_out(Setup("lazydt").build(), hepatitis.X, y, most_rows=most) for most in (None, 40))
    assert whole.positions.tolist() == list(range(5, 155))
    assert "a sample of 40 of the 150 rows" in part.description
    assert part.answers.tolist() == whole.answers[part.positions - 5].tolist()
