"""A case with its trace, so that a lesson cannot show what Explain would not."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.estimators import PathClassifier, Setup
from lazypath.core.trace import Candidate, Trace
from lazypath.core.workspace import Case, Instance, Source


@dataclass(frozen=True)
class Walk:
    case: Case
    trace: Trace

    def at_root(self, attribute: str) -> Candidate:
        candidate = self.trace.steps[0].candidate(attribute)
        assert candidate is not None
        return candidate

    @property
    def first_test(self) -> str | None:
        chosen = self.trace.steps[0].chosen
        return chosen.attribute if chosen else None


def walk(source: Source, instance: Instance, **options: Any) -> Walk:
    """The plain lazy walk with these options, or with `costs`."""
    costs = options.pop("costs", None)
    case = Case(source, Setup(options=options, costs=costs), instance)
    return Walk(case, instance.explain(fitted(source, case.setup), table_of(source)))


@lru_cache(maxsize=32)
def table_of(source: Source) -> Table:
    return source.read()


@lru_cache(maxsize=32)
def fitted(source: Source, setup: Setup) -> PathClassifier:
    table = table_of(source)
    return setup.fit(table)


def made_up(title: str, frame: pd.DataFrame) -> Source:
    """A file of categories whose last column is the class. The reader is left nothing to guess."""
    *attributes, target = frame.columns
    types = tuple((name, "nominal") for name in frame.columns)
    options = ReadOptions(target=target, id_column="", keep=tuple(attributes), header_row=1, types=types)
    return Source(f"{title} (made up for a lesson)", frame.to_csv(index=False).encode(), options=options)
