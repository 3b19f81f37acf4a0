"""The training rows that have exactly the values of a new row."""

import numpy as np
import pandas as pd

from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table
from lazypath.core.trace import Trace


def twins(trace: Trace, table: Table) -> list[int]:
    """Their positions, from 0. Rows that the trace left out, and rows without a class, were not trained on."""
    rows = np.setdiff1d(np.flatnonzero(table.y.notna()), trace.left_out, assume_unique=True)
    for name, value in trace.instance.items():
        if not len(rows):
            break
        codes, values = pd.factorize(table.frame[name].iloc[rows])
        same = [value is not None and _same(each, value) for each in values]
        rows = rows[np.array([*same, value is None])[codes]]
    return rows.tolist()


def _same(cell: object, value: object) -> bool:
    return bool(cell == value) or cell_text(cell) == cell_text(value)
