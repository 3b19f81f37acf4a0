"""Whether an estimated amount would stand on other rows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lazypath.core.data.reading import Table
from lazypath.core.errors import refitting
from lazypath.core.estimators import Setup
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace

from .evidence import training_rows

# Each is a fit. Rows are drawn without replacement: the guide would take a row's copies for a pattern.
_RESAMPLES, KEPT = 20, 0.8


@dataclass(frozen=True)
class AmountStability:
    """Over `times` resamples: the lowest and the highest estimate, and how many tested each attribute."""

    times: int
    lowest: float
    highest: float
    attributes: Mapping[str, int]


def resample_amount(
    setup: Setup, table: Table, trace: Trace, progress: Progress = unwatched
) -> AmountStability:
    """Ask again, each time on a random four fifths of the trace's training rows."""
    rows = training_rows(table, trace)
    random, instance, X = np.random.default_rng(0), pd.DataFrame([dict(trace.instance)]), table.X
    amounts, attributes = [], Counter[str]()
    for done in range(_RESAMPLES):
        progress(done, _RESAMPLES)
        drawn = np.sort(random.choice(rows, max(round(KEPT * len(rows)), 1), replace=False))
        groups = None if table.groups is None else table.groups[drawn]
        with refitting():
            model = setup.regressor(table).fit(X.iloc[drawn], table.y.iloc[drawn], groups)
        answer = model.outcomes(instance)
        assert answer.amounts is not None
        amounts.append(float(answer.amounts[0]))
        attributes.update(X.columns[answer.tested[0]].tolist())
    return AmountStability(_RESAMPLES, min(amounts), max(amounts), dict(attributes.most_common()))
