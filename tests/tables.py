"""Small random tables, with the ties, gaps and rare values that real ones have."""

import numpy as np
import pandas as pd

from lazypath.core import Costs
from lazypath.core.samples import SAMPLES


def random_table(seed, *, gaps=True, most_rows=40):
    random = np.random.default_rng(seed)
    rows, columns = int(random.integers(8, most_rows)), {}
    for name in "abcde"[: random.integers(2, 6)]:
        column = [
            pd.Series(random.choice(list("pqrst"[: random.integers(2, 6)]), rows)),
            pd.Series(random.integers(0, 6, rows)),
            pd.Series(random.normal(50, 20, rows).round(2)),
        ][random.integers(3)]
        blank = (random.random(rows) < 0.2) & (np.arange(rows) > 2)
        columns[name] = column.mask(blank) if gaps and random.random() < 0.5 else column
    X, classes = pd.DataFrame(columns), np.array(list("xyz"[: random.integers(2, 4)]))
    signal = pd.factorize(X["a"], sort=True)[0] * len(classes) // (X["a"].nunique() + 1)
    y = classes[np.where(random.random(rows) < 0.4, random.integers(len(classes), size=rows), signal)]
    y[: 2 * len(classes)] = classes.repeat(2)
    return X, pd.Series(y, name="class")


def random_costs(seed, X, y, factor=1):
    random, classes = np.random.default_rng(seed), sorted(set(y))

    def amounts(names, most):
        return {name: factor * int(random.integers(1, most)) for name in names}

    return Costs(
        mistakes=amounts([(a, b) for a in classes for b in classes if a != b], 60),
        tests=amounts(X, 4),
        groups=dict.fromkeys("ab", ("pair", factor / 2)),
        waits={"b": factor},
        checks=amounts(X, 3),
        repairs=amounts(X, 6),
    )


def holds(condition, column):
    """A printed condition, applied by hand."""
    shown = condition.value if condition.printed is None else condition.printed
    if condition.op == "is_missing":
        return column.isna()
    if shown == (None, None):
        return column.notna()
    if isinstance(shown, tuple):
        inside = (column > float(shown[0] or "-inf")) & (column <= float(shown[1] or "inf"))
    elif condition.op in ("<=", ">"):
        return column <= float(shown) if condition.op == "<=" else column > float(shown)
    else:
        inside = column == shown
    return ~inside & column.notna() if condition.op == "!=" else inside


CLASS_SAMPLES = [name for name, sample in SAMPLES.items() if not sample.amount]


def customers(rows, seed=0):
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
