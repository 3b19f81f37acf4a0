"""The figures of each group equal a direct computation."""

import numpy as np
import pytest
from scipy.stats import binomtest

from lazypath import Analysis
from lazypath.core import InputError
from lazypath.core.inspection.overview import compare_groups
from lazypath.core.predictors import Predictions
from tests.planted import as_table, churn


@pytest.fixture(scope="module")
def frame():
    frame, random = churn(rows=900), np.random.default_rng(1)
    frame.insert(0, "sex", random.choice(["f", "m", "x", None], 900, p=[0.45, 0.45, 0.02, 0.08]))
    frame["left"] = frame["left"].mask(random.random(900) < 0.05)
    return frame


def compared(frame, column, **options):
    predictions = Predictions(frame["age"].gt(60).map({True: "yes", False: "no"}), "a model")
    predictor = Analysis(as_table(frame, target="left", **options)).predictor
    return compare_groups(predictor, column, predictions, predictor.target.looking_for("yes"))


def test_a_column_that_is_no_attribute_gives_the_rates_of_a_direct_computation(frame):
    found = compared(frame, "SEX", ignore=["sex"])
    assert [(each.name, each.too_small) for each in found.groups] == [
        ("f", False), ("m", False), ("x", True), ("(missing)", False)
    ]  # fmt: skip
    for group in found.groups:
        rows = frame[frame["sex"].fillna("(missing)") == group.name]
        predicted = rows["age"] > 60
        direct = {
            "recorded_rate": rows["left"].dropna() == "yes",
            "predicted_rate": predicted,
            "false_positive_rate": predicted[rows["left"] == "no"],
            "false_negative_rate": ~predicted[rows["left"] == "yes"],
        }
        assert group.rows == len(rows)
        for name, flags in direct.items():
            ours, interval = (
                group.figures[name],
                binomtest(flags.sum(), len(flags)).proportion_ci(method="wilson"),
            )
            assert (ours.value, ours.rows) == (pytest.approx(flags.mean()), len(flags))
            assert (ours.low, ours.high) == pytest.approx(interval, abs=1e-4)
    assert "x" not in [group.name for group, _ in found.extremes("predicted_rate")]


def test_numbers_are_cut_at_round_values_and_rare_values_share_a_group(frame):
    sizes = {each.name: each.rows for each in compared(frame, "age").groups}
    assert len(sizes) == 4 and sum(sizes.values()) == 900 and sizes["≤ 30"] == (frame["age"] <= 30).sum()
    towns = compared(frame.assign(town=[f"town {row % 45}" for row in range(900)]), "town").groups
    assert len(towns) == 30 and (towns[-1].name, towns[-1].rows) == ("(16 other values)", 320)


def test_the_class_and_an_unknown_column_are_refused(frame):
    with pytest.raises(InputError, match="holds the outcome"):
        compared(frame, "left")
    with pytest.raises(InputError, match="Did you mean 'region'"):
        compared(frame, "regin")
