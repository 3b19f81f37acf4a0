"""What all that explains a row shares: reading rows, and leaving a row out in order to explain it."""

import copy
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.counterfactuals import (
    ChangeLimits,
    Counterfactuals,
    Guide,
    Oracle,
    find_changes,
)
from lazypath.core.algorithms.counterfactuals.search import MOST_TRIED
from lazypath.core.algorithms.counterfactuals.sweep import Sweep, sweep_along
from lazypath.core.algorithms.lazy import Model, Outcomes
from lazypath.core.criteria import Criterion
from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.errors import InputError, unknown
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Frozen, Trace

from .inputs import as_frame, as_labels, as_row, checked_position, has_names, is_numbered
from .options import SEED, Constraint, plain_settings, with_legend

# Instances × attributes × classes in one batch, which bounds the memory of predicting.
_BATCH = 1 << 22
# A walk takes time in step with the table's cells. A search for changes may spend this many cells on its walks,
# but always gets a least number of changed rows.
_SEARCH_CELLS, _LEAST_TRIED = 1_000_000_000, 400


class PathModel:
    """A subclass says how to read the target in `_dataset`, and makes its `Model` in `_learn`."""

    _title: str
    # What a trace says if `_reuse` took the place of a new fit.
    _reuse_notes: tuple[str, ...] = ()
    random_state: int | np.random.RandomState | None
    # A subclass extends this for its own options. An option with no entry is not checked.
    _constraints: ClassVar[dict[str, Constraint]] = {"random_state": SEED}

    @classmethod
    def _check_options(cls, options: Mapping[str, Any]) -> None:
        for name, value in options.items():
            if name in cls._constraints:
                cls._constraints[name](name, value)

    def _options(self) -> dict[str, Any]:
        """Each option with its value."""
        raise NotImplementedError

    def _check_fitted(self) -> None:
        """An estimator is made before it has rows, so it overrides this."""

    def _dataset(self, frame: pd.DataFrame, y: pd.Series) -> tuple[Dataset, Rows, Ints]:
        """The rows that have a target; and the other rows, with their positions."""
        raise NotImplementedError

    def _learn(self, data: Dataset) -> Model:
        raise NotImplementedError

    def _reuse(self, kept: Flags) -> Model | None:
        """The model on the kept rows with the cuts that it has, where that is allowed."""
        return None

    def _keeps_numbers(self, frame: pd.DataFrame) -> bool:
        """Whether an option refers to the columns 0, 1, 2 and so on, so that they must not be renamed."""
        return False

    def _adopt(self, data: Dataset, model: Model) -> None:
        self._data, self._model = data, model

    def _answering(self) -> Model:
        """What is asked about a row."""
        return self._model

    def _fit(self, X: Any, y: Any, groups: Any, fit_params: dict[str, Any]) -> Self:
        # Not a named argument, or scikit-learn would take `sample_weight` to be supported.
        if fit_params.pop("sample_weight", None) is not None:
            raise InputError("sample_weight is not supported.")
        if fit_params:
            raise TypeError(f"fit() got an unexpected keyword argument '{next(iter(fit_params))}'")
        self._check_options(self._options())
        # Drawn once, so that the refits of `explain_row` use the same seed as the model.
        state = self.random_state
        self._seed = int(state.randint(2**31 - 1) if isinstance(state, np.random.RandomState) else state or 0)
        labels, frame = as_labels(y), as_frame(X)
        # A rule such as "0 <= 2" cannot be read, so numbered columns are renamed.
        if is_numbered(frame) and not self._keeps_numbers(frame):
            frame = frame.add_prefix("x", axis=1)
        data, self._unlabelled, self._unlabelled_at = self._dataset(frame, labels)
        if groups is not None and np.shape(groups) != (len(frame),):
            raise InputError(f"groups needs one value for each of the {len(frame):,} rows.")
        data = data.grouped(groups)
        self._adopt(data, self._learn(data))
        self._table, self.n_features_in_ = data, len(data.names)
        self._left_out: tuple[int, ...] = ()
        self._reused = False
        self._last: dict[tuple[int, ...], Self] = {}
        if has_names(X):
            self.feature_names_in_ = np.array(data.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def explain(self, row: Any, *, force: Mapping[int, str] | None = None) -> Trace:
        """Show why a new row gets its prediction.

        Parameters
        ----------
        row : dict, Series, one-row DataFrame or array
            The row. An attribute that a dict leaves out counts as missing.
        force : mapping of int to str, optional
            For some steps (from 0), the attribute to test there, whatever its score.

        Returns
        -------
        Trace

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.explain({"age": 70})
        Trace(label='yes', rule='age > 45', stop='pure')
        """
        self._check_fitted()
        return self._explain(self._instance(row), force or {})

    def explain_row(
        self, position: int, *, leave_out: Iterable[int] = (), force: Mapping[int, str] | None = None
    ) -> Trace:
        """Explain a training row, as a model that was fitted without that row would.

        From 50,000 rows up, a lazy walk keeps the cuts of the whole table if they were made without looking at
        the classes. The trace says so.

        Parameters
        ----------
        position : int
            The row's position (from 0) in the table that was given to `fit`.
        leave_out : iterable of int, optional
            The positions of other rows to keep out of training, such as those of the same person.
        force : mapping of int to str, optional
            For some steps (from 0), the attribute to test there, whatever its score.

        Returns
        -------
        Trace

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> trace = model.explain_row(0)
        >>> trace.label, trace.recorded, trace.training_rows
        ('no', 'no', 2)
        """
        self._check_fitted()
        instance, recorded = self._row(position)
        trace = self.without([*self._group_of(position), *leave_out])._explain(instance, force or {})
        return replace(trace, recorded=recorded)

    def counterfactuals(
        self,
        row: Any,
        *,
        goal: Any = None,
        locked: Collection[str] = (),
        increase_only: Collection[str] = (),
        decrease_only: Collection[str] = (),
        within: Mapping[str, tuple[Any, Any]] = Frozen(),
        min_rows: int = 1,
        progress: Progress = unwatched,
    ) -> Counterfactuals:
        """Find the smallest changes that give a row another label.

        Each change is confirmed by asking the model, and under the guided walk it must move the guide too. A new
        value lies within the table's range. Columns that go together in the table change together.

        Parameters
        ----------
        row : dict, Series, one-row DataFrame or array
            The row, as for `explain`.
        goal : class or float, optional
            The class to aim for. By default, any other class counts. For an amount, it is the number that the
            estimate must reach. By default that must move, up or down, by a quarter of the width of the table's
            80% range. The new estimate is each change's ``label``.
        locked : collection of str, optional
            The attributes that must not change.
        increase_only, decrease_only : collection of str, optional
            The numbers, dates or flags that may move in one direction only.
        within : mapping of str to (low, high), optional
            The range in which an attribute's new value must lie. None leaves an end open.
        min_rows : int, default=1
            A value that fewer rows than this have is not offered, because it could point to those rows.
        progress : callable, optional
            It is called with the number of changes tried, and their total.

        Returns
        -------
        list of Counterfactual
            Changes to fewer attributes come first, then those that clear the line by a margin, then the smaller.
            The search is bounded. The list's ``omitted`` has a sentence for each kind of change that was left
            out, and ``tried`` counts the changed rows.

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.counterfactuals({"age": 70})[0].changes
        {'age': 30}
        """
        self._check_fitted()
        limits = ChangeLimits(locked, increase_only, decrease_only, within, goal)
        return self._search(self._instance(row), limits, progress, min_rows)

    def sweep(self, row: Any, attribute: str, *, progress: Progress = unwatched) -> Sweep:
        """Predict a row again and again, while one attribute runs through its training values.

        Parameters
        ----------
        row : dict, Series, one-row DataFrame or array
            The row, as for `explain`.
        attribute : str
            The attribute to vary.
        progress : callable, optional
            It is called with the number of changes tried, and their total.

        Returns
        -------
        Sweep

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.sweep({"age": 70}, "age").stretches
        [('no', 20, 30), ('yes', 60, 70)]
        """
        self._check_fitted()
        return sweep_along(
            self._judge, self._data, self._instance(row), self._attribute_index(attribute), progress
        )

    def without(self, positions: Iterable[int]) -> Self:
        """Make a copy of the model that has not seen some of the training rows.

        Parameters
        ----------
        positions : iterable of int
            The rows' positions (from 0) in the table that was given to `fit`.

        Returns
        -------
        estimator

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.without([1]).explain({"age": 70}).rule
        'age > 40'
        """
        self._check_fitted()
        left_out = tuple(sorted({*self._left_out, *map(self._checked, positions)}))
        if other := self._last.get(left_out):
            return other
        known = self._table.positions
        places = np.searchsorted(known, left_out).clip(max=len(known) - 1)
        kept = np.ones(len(known), dtype=bool)
        kept[places[known[places] == left_out]] = False
        other = copy.copy(self)
        other._left_out, other._last = left_out, {}
        if not kept.all():
            reused = None if self._left_out else self._reuse(kept)
            data = self._table if reused else self._table.subset(kept)
            other._adopt(data, reused or other._learn(data))
            other._reused = reused is not None
        self._last = {left_out: other}
        return other

    def outcomes(self, X: Any, *, with_paths: bool = False) -> Outcomes:
        """Predict many rows, with the length and cost of each path. This is much quicker than a trace for each.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or list of dict
            The rows, as for `predict`.
        with_paths : bool, default=False
            Whether to keep the conditions of each path, and to give each row its reasons.

        Returns
        -------
        Outcomes

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> model.outcomes([{"age": 70}]).depth.tolist()
        [1.0]
        """
        return self._outcomes_of(self._instances(X), with_paths)

    def _instances(self, X: Any) -> Rows:
        self._check_fitted()
        frame, names = as_frame(X), self._data.names
        if not (hasattr(X, "columns") or has_names(X)) or not self._matches_by_name(frame.columns):
            if frame.shape[1] != len(names):
                raise InputError(
                    f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting {len(names)} "
                    "features as input."
                )
            frame = frame.set_axis(names, axis=1)
        if frame.empty:
            raise InputError("There are no rows to label.")
        return self._data.instances(frame)

    def _outcomes_of(self, instances: Rows, with_paths: bool = False) -> Outcomes:
        step = max(1, _BATCH // (self.n_features_in_ * len(self._data.count_names)))
        batches = (instances.pick(slice(start, start + step)) for start in range(0, len(instances), step))
        return Outcomes.joined([self._batch_outcomes(batch, with_paths) for batch in batches])

    def _batch_outcomes(self, instances: Rows, with_paths: bool) -> Outcomes:
        return self._answering().outcomes(instances, with_paths)

    def _explain(self, instance: Rows, force: Mapping[int, str]) -> Trace:
        trace = self._answering().explain(
            instance, {int(step): self._attribute_index(name) for step, name in force.items()}
        )
        options = self._options()
        options.pop("costs", None)
        if isinstance(self.random_state, np.random.RandomState):
            options["random_state"] = self._seed
        if isinstance(criterion := options.get("criterion"), Criterion):
            trace = with_legend(trace, criterion)
        settings = {**plain_settings(options), **trace.settings}
        absent = int(np.isin(self._left_out, self._unlabelled_at, invert=True).sum())
        return replace(
            trace,
            method=self._title,
            settings=Frozen(settings),
            training_rows=len(self._table) - absent,
            left_out=self._left_out,
            notes=(*trace.notes, *self._reuse_notes) if self._reused else trace.notes,
            cautions=(*self._table.cautions, *trace.cautions),
        )

    def _search(
        self, instance: Rows, limits: ChangeLimits, progress: Progress, min_rows: int
    ) -> Counterfactuals:
        oracle = Oracle(self._table, self._data, self._judge, self._guide(), self._search_budget)
        return find_changes(oracle, instance, limits, self._attribute_index, min_rows, progress)

    def _guide(self) -> Guide | None:
        """The steadier estimates behind the answers, for a method that has them."""
        return None

    def _search_budget(self, start: Outcomes) -> int:
        """How many changed rows a search may ask about."""
        cells = self._data.cells.size * int(start.voters[0])
        return int(np.clip(_SEARCH_CELLS // cells, _LEAST_TRIED, MOST_TRIED))

    def _judge(self, instances: Rows) -> Outcomes:
        """The answers for changed rows."""
        return self._outcomes_of(instances)

    def _group_of(self, position: int) -> list[int]:
        """The row, and the other rows of its group."""
        table = self._table
        if table.groups is None:
            return [position]
        together = np.isin(table.groups, table.groups[table.positions == position])
        return [position, *table.positions[together].tolist()]

    def _checked(self, position: Any) -> int:
        return checked_position(position, len(self._table) + len(self._unlabelled))

    def _row(self, position: int) -> tuple[Rows, str | None]:
        """A row of the table, and its recorded class or amount as text."""
        table, index = self._table, int(np.searchsorted(self._unlabelled_at, self._checked(position)))
        if position in self._unlabelled_at[index : index + 1]:
            return self._unlabelled.pick(slice(index, index + 1)), None
        index = position - index
        recorded = table.class_names[table.y[index]] if table.amounts is None else str(table.amounts[index])
        return table.pick(slice(index, index + 1)), recorded

    def _matches_by_name(self, columns: Iterable[Any]) -> bool:
        """As in scikit-learn, columns are matched by position unless both `fit` and the new rows had names."""
        if hasattr(self, "feature_names_in_"):
            return any(isinstance(name, str) for name in columns)
        return set(map(str, columns)) == set(self._data.names)

    def _instance(self, row: Any) -> Rows:
        row = as_row(row)
        if isinstance(row, pd.DataFrame | pd.Series):
            columns = row.axes[-1]
            if len(columns) == self.n_features_in_ and not self._matches_by_name(columns):
                row = row.set_axis(self._data.names, axis=row.ndim - 1)
            elif isinstance(row, pd.DataFrame):
                row = row.rename(columns=self._name)
        if isinstance(row, Mapping | pd.Series):
            row = {self._name(key): value for key, value in row.items()}
        return self._data.instance(row)

    def _name(self, key: Any) -> str:
        """An attribute's name. A column that had none can also be given by its number."""
        names, key = self._data.names, str(key)
        return f"x{key}" if key.isdigit() and key not in names and f"x{key}" in names else key

    def _attribute_index(self, name: str) -> int:
        name = self._name(name)
        if name not in self._data.names:
            raise unknown("attribute", name, self._data.names)
        return self._data.names.index(name)

    def __getstate__(self) -> dict[str, Any]:
        """Without the last refit, which is as large as the model."""
        return {name: {} if name == "_last" else each for name, each in vars(self).items()}
