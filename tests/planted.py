"""Seeded tables with a known segment, and with none."""

import numpy as np
import pandas as pd

from lazypath.core import read_table


def customers(random, rows):
    return pd.DataFrame(
        {
            "age": random.integers(18, 80, rows),
            "income": random.lognormal(10, 0.5, rows).round(),
            "usage": random.random(rows).round(3),
            "score": random.normal(size=rows).round(2),
            "region": random.choice(["north", "south", "east", "west"], rows),
            "plan": random.choice(["basic", "plus", "pro"], rows),
        }
    )


def region(X):
    return ((X["age"] > 52) & (X["plan"] == "basic")).to_numpy()


def churn(seed=0, rows=1_500, inside=0.8, outside=0.1):
    """A frame whose last column, "left", is "yes" more often in `region`."""
    random = np.random.default_rng(seed)
    X = customers(random, rows)
    return X.assign(left=np.where(random.random(rows) < np.where(region(X), inside, outside), "yes", "no"))


def as_table(frame, **options):
    return read_table(frame.to_csv(index=False), name="customers.csv", **options)


def jaccard(first, second):
    return (first & second).sum() / (first | second).sum()
