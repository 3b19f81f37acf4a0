"""A quick part of the accuracy benchmark."""

import pytest

from lazypath.core import evaluate
from lazypath.core.evaluation.studies.runner import read_class_last

# Weka 3.6.14's J48 on the same folds.
J48 = {"balance-scale": 78.23, "iris": 92.67, "solar-flare-1": 68.73, "tic-tac-toe": 86.13, "wine": 93.14}


@pytest.mark.slow
def test_c45_is_near_j48_and_the_local_walk_above_it(shared_data):
    tables = {name: read_class_last(shared_data / "uci" / f"{name}.csv") for name in J48}
    means = 100 * evaluate(tables, ["c45", "local-ldtree"]).means("accuracy").mean()
    j48 = sum(J48.values()) / len(J48)
    assert abs(means["c45"] - j48) < 1.5
    assert means["local-ldtree"] > j48
