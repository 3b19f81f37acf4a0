"""Rows that are not independent stay together in every held-out figure.

In both tables the class is a coin toss, which a model can only get right by having seen a related row.
"""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.dummy import DummyClassifier

from lazypath.core import InputError, clean, evaluate, make_method, read_table
from lazypath.core.cli.main import main
from lazypath.core.estimators import Setup
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.inspection.prices.sweep import price_sweep
from tests.core.data.reading.support import AWKWARD

CHANCE = pytest.approx(0.5, abs=0.17)


@pytest.fixture(scope="module", params=["repeated_ids.csv", "duplicate_rows.csv"])
def path(request):
    return AWKWARD / request.param


@pytest.fixture(scope="module")
def table(path):
    return read_table(path)


def test_evaluate_keeps_each_group_in_one_fold_and_says_so(table):
    (result,) = evaluate(table, ["id3", "nearest-neighbors"], folds="5x2").tables.values()
    assert result.means["accuracy"].tolist() == [CHANCE, CHANCE]
    assert result.groups == len(set(table.groups))
    for fold in result.folds:
        assert not set(table.groups[fold]) & set(np.delete(table.groups, fold))


def test_copies_are_found_without_a_table():
    table = read_table(AWKWARD / "duplicate_rows.csv")
    assert evaluate((table.X, table.y), "sklearn-tree").means("accuracy").iloc[0, 0] == CHANCE
    assert held_out(Setup().build(), table.X, table.y).accuracy == CHANCE
    assert held_out(Setup().build(), table.X, table.y, groups=None).accuracy > 0.85


def test_a_held_out_label_opens_as_it_was_computed(table):
    setup = Setup("auto")
    held, model = held_out(setup.build(), table.X, table.y, groups=table.groups), setup.fit(table)
    assert held.accuracy == CHANCE and "kept in one fold" in held.description
    assert set(table.group_of(0)) <= set(held.left_out(0))
    trace = model.explain_row(0, leave_out=held.left_out(0))
    assert list(trace.probabilities.values()) == pytest.approx(held.outcomes.probabilities[0])


def test_the_price_sweep_and_the_cleaning_experiment_are_at_chance(table):
    sweep = price_sweep(Setup(), table.X, table.y, None, groups=table.groups, factors=(1,))
    assert sweep.current.accuracy == CHANCE
    experiment = clean(table, error_rate=0.01).experiment(repeats=3, sweeps=False)
    assert experiment.grouped and experiment.runs["accuracy"].mean() == CHANCE


@pytest.mark.slow
def test_the_commands_are_at_chance(path):
    def run(*words):
        return json.loads(CliRunner().invoke(main, [*words, str(path), "--format", "json"]).stdout)

    rows = run("predict", "--held-out")["rows"]
    assert np.mean([row["label"] == row["recorded"] for row in rows]) == CHANCE
    record = run("explain", "--row", "1", "--evidence")["evidence"]["held_out"]
    assert record["right"] / record["given"] == CHANCE


class WantsGroups(DummyClassifier):
    def fit(self, X, y, groups=None):
        assert len(groups) == len(y) > len(set(groups))
        return super().fit(X, y)


def test_a_classifier_whose_fit_takes_groups_gets_them(table):
    assert evaluate(table, WantsGroups()).means("accuracy").iloc[0, 0] == CHANCE


@pytest.mark.parametrize("method", ["auto", "cost-tree"])
def test_tuning_inside_a_method_is_not_fooled_by_related_rows(method):
    random = np.random.default_rng(0)
    groups = np.arange(60).repeat(4)
    X, y = pd.DataFrame(random.normal(size=(60, 4))[groups]), random.integers(2, size=60)[groups]

    def confidence(**told):
        return make_method(method).fit(X, y, **told).predict_proba(X).max(axis=1).mean()

    assert confidence(groups=groups) < confidence() - 0.05


def test_groups_may_be_any_labels_but_need_one_for_each_row(table):
    make_method("auto").fit(table.X, table.y, groups=["one"] * len(table.y))
    make_method("cost-tree").fit(table.X, table.y, groups=["one"] * (len(table.y) - 1) + [None])
    with pytest.raises(InputError, match="one value for each"):
        make_method("auto").fit(table.X, table.y, groups=[1, 2])
