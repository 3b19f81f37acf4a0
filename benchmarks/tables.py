"""The tables that the benchmarks measure on."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from lazypath.core.evaluation.studies.runner import read_class_last

Pair = tuple[pd.DataFrame, pd.Series]


class NoData(Exception):
    """A public table that the project does not ship is not at hand."""


def uci(name: str) -> Path:
    path = Path(os.environ.get("LAZYPATH_TEST_DATA", "")) / "uci" / f"{name}.csv"
    if not path.is_file():
        raise NoData(f"set LAZYPATH_TEST_DATA to a folder that holds uci/{name}.csv")
    return path


def read_uci(name: str) -> Pair:
    table = read_class_last(uci(name))
    return table.all_columns.drop(columns=table.target), table.y


def synthetic(rows: int, columns: int = 20, classes: int = 2) -> Pair:
    """Numbers, ten of whose columns bear on the class."""
    cells, y = make_classification(rows, columns, n_informative=10, n_classes=classes, random_state=0)
    return pd.DataFrame(cells, columns=[f"x{place}" for place in range(columns)]), pd.Series(y, name="class")


def customers(rows: int, seed: int = 0) -> Pair:
    """Customers who may leave. Their columns depend on each other in every way that a change must respect."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"sex": random.choice(["F", "M"], rows), "age": random.integers(18, 80, rows)})
    X["years"] = random.integers(0, X["age"] - 17)
    X["contract"] = random.choice(["monthly", "yearly"], rows)
    X["internet"] = random.choice(["DSL", "Fibre", "No"], rows, p=[0.35, 0.45, 0.2])
    for name in ("backup", "support", "security"):
        X[name] = np.where(
            X["internet"] == "No", "No internet", random.choice(["No", "Yes"], rows, p=[0.6, 0.4])
        )
    X["region code"] = random.choice([10, 20, 30], rows)
    X["region"] = X["region code"].map({10: "North", 20: "South", 30: "West"})
    X["line fee"], X["extras"] = random.uniform(10, 60, rows).round(2), random.uniform(0, 40, rows).round(2)
    X["bill"] = (X["line fee"] + X["extras"]).round(2)
    X["debt"], X["income"] = random.integers(2_000, 40_000, rows), random.integers(15_000, 90_000, rows)
    X["debt ratio"] = (X["debt"] / X["income"]).round(2)
    X["noise"] = random.normal(size=rows).round(3)
    odds = (
        1.8 * (X["contract"] == "monthly")
        + 1.2 * (X["internet"] == "Fibre")
        - 1.2 * (X["support"] != "No")
        + (X["bill"] - 55) / 20
        - X["years"] / 12
    )
    return X, pd.Series(np.where(random.logistic(size=rows) < odds - 0.5, "leaves", "stays"), name="outcome")


def as_numbers(*frames: pd.DataFrame) -> list[np.ndarray]:
    """The frames as scikit-learn's trees need them: each nominal value as an integer."""
    whole = pd.concat(frames)
    for name in whole.select_dtypes(exclude="number"):
        whole[name] = pd.factorize(whole[name], sort=True)[0]
    return np.split(whole.to_numpy(float), np.cumsum([len(frame) for frame in frames])[:-1])
