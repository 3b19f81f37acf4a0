"""The classes along each numeric attribute at one node."""

from collections.abc import Callable
from functools import partial
from math import isnan
from typing import Any

import numpy as np

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Dataset
from lazypath.core.trace import Frozen, Histogram

_BARS = 24
_MOST_ROWS = 2_000


def value_histograms(
    data: Dataset, rows: Ints, marks: dict[int, tuple[float, ...]], cells: Floats
) -> dict[int, Callable[[], Histogram]]:
    """A way to make one for each attribute that `marks` gives cuts for. `cells` are the instance's.

    Each keeps only the rows' bars and classes, so that a trace does not hold on to the table.
    """
    if not marks:
        return {}
    attributes, sample = np.array(list(marks)), rows[:: -(-len(rows) // _MOST_ROWS)]
    # Halved, so that the range of huge numbers stays finite.
    bar = data.cells.take(attributes[:, None] * len(data) + sample)
    bar *= 0.5
    low, high = np.fmin.reduce(bar, axis=1), np.fmax.reduce(bar, axis=1)
    bar -= low[:, None]
    bar /= np.maximum(high - low, np.finfo(float).tiny)[:, None]
    bar *= _BARS
    # A missing value goes to one more bar, which is not shown.
    bars = np.fmin(np.minimum(bar, _BARS - 1, out=bar), _BARS, out=bar).astype(np.uint8)
    amounts = None if data.amounts is None else data.amounts.take(sample)
    counted = partial(
        _counted, data.count_names, data.y.take(sample), amounts, sampled=len(sample) < len(rows)
    )
    return {
        attribute: partial(
            counted,
            each,
            low=2 * least,
            high=2 * most,
            marks=marks[attribute],
            instance=None if isnan(cells[attribute]) else float(cells[attribute]),
            date=data.attributes[attribute].kind == "date",
            clock=data.attributes[attribute].clock,
        )
        for attribute, least, most, each in zip(marks, low.tolist(), high.tolist(), bars, strict=True)
        if least <= most
    }


def _counted(
    classes: tuple[str, ...], y: Ints, amounts: Floats | None, bars: Ints, **fields: Any
) -> Histogram:
    counts = np.bincount(y.astype(np.intp) * (_BARS + 1) + bars, minlength=len(classes) * (_BARS + 1))
    shown = counts.reshape(len(classes), -1)[:, :_BARS]
    if amounts is not None:
        sums = np.bincount(bars, amounts, _BARS)[:_BARS].tolist()
        rows = shown.sum(axis=0).tolist()
        fields["means"] = tuple(total / n if n else None for total, n in zip(sums, rows, strict=True))
    return Histogram(counts=Frozen(zip(classes, map(tuple, shown.tolist()), strict=True)), **fields)
