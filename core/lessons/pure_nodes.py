"""Lesson 8: a path that goes on until its rows agree claims more than its rule can keep."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from lazypath.core.estimators import Setup
from lazypath.core.inspection.unseen_rows import check_rules
from lazypath.core.workspace import Case, Instance, Source

from .walks import table_of

RARER, MOST_TESTS = "bad", 6
_SOURCE = Source("german-credit")


@dataclass(frozen=True)
class PureNodes:
    """`by_limit` has a line for each limit on the plain walk's tests. It and `guided` describe the rules that say
    `RARER`: their median `rows`, and the mean rate of that class in their training rows (`seen`) and in new ones.
    """

    by_limit: pd.DataFrame
    guided: pd.Series


@cache
def pure_nodes() -> PureNodes:
    limits = range(1, MOST_TESTS + 1)
    by_limit = pd.DataFrame([_checked(limited(each).setup) for each in limits], index=limits)
    return PureNodes(by_limit, _checked(Setup("guided")))


def limited(tests: int) -> Case:
    return Case(_SOURCE, Setup(options={"max_depth": tests}), Instance(1))


def _checked(setup: Setup) -> pd.Series:
    """Every second row trains the model, and the others are new to it."""
    table = table_of(_SOURCE)
    model = setup.build().fit(table.X[::2], table.y[::2])
    rules = check_rules(model, table.X[1::2], table.y[1::2])
    return rules[rules["label"] == RARER].agg(
        {"rows": "median", "seen": "mean", "unseen": "mean", "probability": "mean"}
    )
