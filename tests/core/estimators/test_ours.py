"""`auto` and `lazy-forest`, each against its description in docs/methods.md."""

import numpy as np
import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, evaluate, make_method
from lazypath.core.evaluation.keel import load_keel
from lazypath.core.evaluation.metrics import calibration_error
from lazypath.core.samples import SAMPLES
from tests.tables import random_table


def shares(counts):
    counts = np.array(list(counts.values()), dtype=float)
    return (counts + 0.5 / len(counts)) / (counts.sum() + 0.5)


@pytest.mark.parametrize("seed", range(8))
def test_autos_estimate_follows_from_its_paths_counts(seed):
    X, y = random_table(seed, most_rows=120)
    trace = make_method("auto").fit(X, y).explain_row(seed)
    strength, estimate = trace.settings["shrinkage"], shares(trace.steps[0].counts)
    for above, step in zip(trace.steps, trace.steps[1:], strict=False):
        estimate += (shares(step.counts) - shares(above.counts)) * above.size / (above.size + strength)
    assert list(trace.probabilities.values()) == pytest.approx(estimate)
    assert not trace.members


@pytest.mark.parametrize(("contrast", "kept"), [(0, 5), (1, 41), (3, 43)])
def test_contrast_reaches_out_until_it_meets_another_class(contrast, kept):
    X, y = pd.DataFrame({"x": range(100)}), ["near"] * 40 + ["far"] * 60
    trace = LazyTreeClassifier(neighbors=5, contrast=contrast).fit(X, y).explain({"x": 0})
    assert [each.row for each in trace.neighbors] == list(range(kept))


def test_weighted_distance_ignores_units_and_outliers():
    table = SAMPLES["iris"].read()

    def nearest(X):
        return [each.row for each in make_method("auto").fit(X, table.y).explain_row(70).neighbors]

    assert nearest(table.X) == nearest(np.exp(5 * table.X))


def test_weighted_distance_heeds_the_attribute_that_tells():
    X = pd.DataFrame({"noise": list("pq") * 20, "signal": ["a"] * 20 + ["b"] * 20})
    model = LazyTreeClassifier(neighbors=20, distance="weighted").fit(X, X["signal"])
    assert {each.label for each in model.explain({"noise": "p", "signal": "b"}).neighbors} == {"b"}


def test_auto_trusts_its_steps_more_on_a_clean_table_than_on_noise():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(0, 2, (300, 6)), columns=list("abcdef"))

    def strength(y):
        return make_method("auto").fit(X, y).explain_row(0).settings["shrinkage"]

    assert strength(X["a"] ^ X["b"] ^ X["c"]) < strength(random.integers(0, 2, 300))


def test_auto_follows_its_rule_on_a_tiny_table():
    model = make_method("auto").fit(pd.DataFrame({"colour": ["red", "red", "blue", "blue"]}), list("aabb"))
    assert [model.explain_row(row).label for row in range(4)] == list("aabb")


def test_the_forest_averages_paths_that_differ():
    table = SAMPLES["heart-disease"].read()
    trace = make_method("lazy-forest").fit(table.X, table.y).explain_row(0)
    estimates = pd.DataFrame([dict(each.trace.probabilities) for each in trace.members])
    assert len(estimates) == 25
    assert dict(trace.probabilities) == pytest.approx(estimates.mean().to_dict())
    assert len({each.trace.rule for each in trace.members}) > len(estimates) / 2


@pytest.mark.slow
def test_both_beat_the_plain_walk_on_rare_classes():
    tables = {name: load_keel(name) for name in ("yeast-2_vs_4", "ecoli-0-2-3-4_vs_5", "glass-0-4_vs_5")}
    auc = evaluate(tables, ["hlazydt", "auto", "lazy-forest"], folds="5x2").means("auc").mean()
    assert auc["hlazydt"] < min(auc["auto"], auc["lazy-forest"])


def test_auto_is_calibrated_on_held_out_adults(shared_data):
    train, test = (pd.read_csv(shared_data / "uci" / f"{name}.csv") for name in ("adult", "adult-test"))
    model = make_method("auto").fit(train.iloc[:4000, :-1], train.iloc[:4000, -1])
    actual = model.classes_.searchsorted(test.iloc[:2000, -1])
    assert calibration_error(actual, model.predict_proba(test.iloc[:2000, :-1]), [1]) < 0.05
