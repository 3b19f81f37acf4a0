"""X and y in any of the shapes that scikit-learn allows, as pandas objects."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils import check_array, column_or_1d

from lazypath.core.errors import InputError


def as_frame(X: Any) -> pd.DataFrame:
    """Columns without names are called x0, x1 and so on. A sparse matrix is made dense."""
    if isinstance(X, pd.DataFrame):
        return X
    if issparse(X):
        X = X.toarray()
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if isinstance(X, list | tuple):
        if X and isinstance(X[0], dict):
            return pd.DataFrame(X)
        X = np.array(X, dtype=object)
    cells = check_array(X, dtype=None, ensure_all_finite=False)
    return pd.DataFrame(cells, columns=[f"x{index}" for index in range(cells.shape[1])], copy=False)


def has_names(X: Any) -> bool:
    """Whether the columns have names. As in scikit-learn, numbers do not count."""
    if isinstance(X, list | tuple):
        return bool(X) and isinstance(X[0], dict) and any(isinstance(name, str) for name in X[0])
    return any(isinstance(name, str) for name in getattr(X, "columns", ()))


def is_numbered(frame: pd.DataFrame) -> bool:
    """Whether the columns are 0, 1, 2 and so on, as pandas leaves them when it is given no names."""
    return list(frame.columns) == list(range(frame.shape[1]))


def as_row(row: Any) -> Any:
    """A row in a form that `Dataset.instance` reads."""
    row = row.toarray() if issparse(row) else row
    if isinstance(row, np.ndarray) and row.ndim == 2 and row.shape[1] > 1 and len(row) != 1:
        raise InputError(f"One row can be explained at a time, but {len(row):,} were given.")
    return row


def as_labels(y: Any) -> pd.Series:
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, pd.Series):
        return y
    if isinstance(y, list | tuple) and not any(isinstance(label, list | tuple) for label in y):
        return pd.Series(y)
    name = y.columns[0] if isinstance(y, pd.DataFrame) else None
    return pd.Series(column_or_1d(y, warn=True), name=name)


def checked_position(position: Any, rows: int) -> int:
    if not isinstance(position, Integral) or not 0 <= int(position) < rows:
        raise InputError(f"There is no row at position {position!r}: positions run from 0 to {rows - 1:,}.")
    return int(position)
