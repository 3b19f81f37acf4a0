"""What `frame()` gives a page: the visitor's case, and all that follows from it, cached."""

import warnings
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from lazypath.core.analysis import Analysis
from lazypath.core.costs import Costs
from lazypath.core.data import reading
from lazypath.core.data.reading import Table
from lazypath.core.data.target import Target
from lazypath.core.estimators import Setup
from lazypath.core.predictors import MethodPredictor, Predictor
from lazypath.core.samples import Sample
from lazypath.core.trace import Frozen, Trace
from lazypath.core.workspace import Case, Instance, Source

from .cache import HANDOUT, SHARED, Store

T = TypeVar("T")

_MOST_ROWS = 50_000
_MOST_WORK = 2_000_000  # cells × classes

# The verdict says how many rows were trained on, so the server's log need not.
warnings.filterwarnings("ignore", ".*without (a class|an amount)")


@dataclass(frozen=True, eq=False)
class View:
    """Never changes, and never calls Streamlit, so a job's thread or a download button may use it.

    `table`, `model` and `trace` have been computed without error by the time a page sees them.
    """

    case: Case
    private: Store
    dark: bool = False
    present: bool = False
    guessing: bool = False  # the answer is hidden until the class has guessed it
    attachment: Source | None = None  # a further file of the visitor's that results depend on

    @property
    def source(self) -> Source:
        return self.case.source

    @property
    def sample(self) -> Sample | None:
        return self.source.sample

    @property
    def setup(self) -> Setup:
        return self.case.setup

    @property
    def costs(self) -> Costs | None:
        return self.setup.costs

    @property
    def instance(self) -> Instance:
        return self.case.instance

    @property
    def store(self) -> Store:
        if self.case.second or self.attachment:
            return self.private
        return SHARED if self.sample else HANDOUT.peek(self.source.fingerprint) or self.private

    @property
    def table(self) -> Table:
        return self.store.tables.get(self.source.fingerprint, self.source.read)

    @property
    def large(self) -> bool:
        """Whether slow extras should wait to be asked for."""
        frame = self.table.frame
        return len(frame) > _MOST_ROWS or frame.size * (len(self.trace.classes) or 2) > _MOST_WORK

    @property
    def second(self) -> pd.DataFrame | None:
        """The second file's rows, with the table's columns."""
        file = self.case.second
        if file is None:
            return None
        table, ignore = self.table, file.options.ignore
        return self.private.tables.get(
            self.key("second"),
            lambda: reading.read_instances(file.data, table, name=file.name, ignore=ignore),
        )

    @property
    def analysis(self) -> Analysis:
        """Other visitors may hold the same one. That of a user's model outlasts a change of method."""
        table, setup = self.table, self.setup
        key = (self.source.fingerprint, None if table.explains_model else setup)
        return self.store.models.get(key, lambda: Analysis(table, method=setup))

    @property
    def predictor(self) -> Predictor:
        return self.analysis.predictor

    @property
    def target(self) -> Target:
        return self.predictor.target

    @property
    def model(self) -> Any:
        """The fitted estimator, or the explainer of the user's own model."""
        return self.predictor.model

    @property
    def classes(self) -> list[str]:
        """The whole table's, by name. A trace lacks a class whose rows were all left out."""
        self.table.require_classes("This")
        # A user's model need not know the classes that were recorded.
        return list(dict.fromkeys([*map(str, self.model.classes_.tolist()), *self.recorded_classes]))

    @property
    def recorded_classes(self) -> list[str]:
        return self.cached("recorded", lambda: sorted(map(str, self.table.y.dropna().unique())))

    @property
    def trace(self) -> Trace:
        return self.explain()

    @property
    def subject(self) -> str:
        return self.case.subject(self.table)

    def method(self, setup: Setup) -> MethodPredictor:
        """One of our methods on this table, even where the table has the user's own model."""
        if self.predictor.can_refit:
            return replace(self, case=replace(self.case, setup=setup)).predictor.refittable()
        return self.store.models.get(
            (self.source.fingerprint, setup), lambda: MethodPredictor(self.table, setup)
        )

    def explain(
        self,
        setup: Setup | None = None,
        instance: Instance | None = None,
        force: Mapping[int, str] | None = None,
    ) -> Trace:
        """The trace under another method, of another instance, or with forced tests. May raise InputError."""
        asked, key = instance or self.instance, setup or (self.setup if self.predictor.can_refit else None)

        def explained() -> Trace:
            if setup is None:
                return self.analysis.trace(asked, self.second, force)
            return asked.explain(self.method(setup).model, self.table, self.second, force)

        return self.cached(("trace", key, asked, Frozen(force or {})), explained)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remember a quick result. `key` names it and all that it depends on, except the table."""
        full_key, store = self.key(key), self.store
        if store is self.private:
            return store.results.get(full_key, compute)
        # A visitor also keeps their own last results, because a class soon pushes them out of the shared cache.
        return self.private.results.get(full_key, lambda: store.results.get(full_key, compute))

    def key(self, key: Hashable) -> Hashable:
        files = (self.source, self.case.second, self.attachment)
        return *(file and file.fingerprint for file in files), key
