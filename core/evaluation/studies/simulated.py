"""Made-up tables, for claims about speed and bias."""

import numpy as np
import pandas as pd

VALUES = (2, 4, 8, 16, 32)


def learnable(rows: int, *, nominal: bool) -> tuple[pd.DataFrame, pd.Series]:
    """Ten attributes, of which three and some noise decide the class. Nominal ones have four values."""
    random = np.random.default_rng(0)
    cells = random.random((rows, 10))
    y = pd.Series(cells[:, :3].sum(axis=1) + random.normal(0, 0.2, rows) > 1.5)
    X = pd.DataFrame(cells).add_prefix("x")
    return (X * 4).astype(int).astype(str) if nominal else X, y


def noise(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """A nominal attribute for each count in VALUES, and two classes that have nothing to do with any."""
    X = pd.DataFrame({str(values): random.integers(values, size=rows).astype(str) for values in VALUES})
    return X, pd.Series(random.permutation(rows) % 2)
