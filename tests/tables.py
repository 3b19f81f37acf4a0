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
