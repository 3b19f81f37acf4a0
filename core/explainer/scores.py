"""A model's score for the class of interest: how it compares with the table's, and the reasons for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from lazypath.core.algorithms.guided.fidelity import Rule, RuleFinder
from lazypath.core.algorithms.shapley import Shapley
from lazypath.core.base.risk import many_reasons, percentiles, scores_of, usual_interest
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.data.decoding import is_real
from lazypath.core.data.dependencies import ColumnGroup, column_groups
from lazypath.core.trace import Condition, Reason, Risk
from lazypath.core.trace.risk import ranked, rate_effects

from .model_output import ModelPredictions
from .sources import CalledModel, StoredPredictions, on_synthetic_rows

# A label says little if at least this fraction of the rows get it. A rule cannot be found for fewer flagged rows.
_COMMON, _FEW_FLAGGED = 0.85, 10
# Where a model gives probabilities of exactly 0 or 1, they count as this far from it, or less.
_MOST_FLOOR = 0.005
# The rows on which the model is asked whether it uses an attribute.
_PROBES = 500


@dataclass(frozen=True, eq=False)
class ModelScores:
    """`data` holds the rows of the table that have an answer. Nothing here changes when rows are left out."""

    source: CalledModel | StoredPredictions
    data: Dataset
    seed: int
    top: float | None = None

    def classes(self, given: ModelPredictions) -> Ints:
        """Each row's class of interest. For an amount it is 0."""
        return given.codes if self.interest is None else np.full(len(given.codes), self.interest)

    def of(self, given: ModelPredictions) -> Floats:
        """They are NaN if the model gives only labels."""
        columns = self._columns(given)
        return (
            np.full(len(given.codes), np.nan) if columns is None else scores_of(columns, self.classes(given))
        )

    def in_table(self, code: int) -> Floats | None:
        return None if self.table is None else self.table[:, code]

    def risk(self, given: ModelPredictions, from_model: bool) -> Risk:
        """For one row."""
        (code,), (score,), threshold = self.classes(given), self.of(given), self.source.format.threshold
        label = self.data.class_names[code] if self.data.class_names else None
        if (scores := self.in_table(code)) is None:
            return Risk(label, None, None, from_model=from_model)
        place = float(percentiles(np.sort(scores), np.array([score]))[0])
        usual = float(scores.mean())
        return Risk(
            label, float(score), usual, place, self.are_probabilities, threshold, self.top, from_model
        )

    def described(self, given: ModelPredictions) -> Flags:
        """The rows whose rule describes their score, because their label says little."""
        code, counts = self.interest, np.bincount(self.data.y, minlength=len(self.data.classes))
        if (
            code is None
            or len(counts) != 2
            or self.table is None
            or counts[1 - code] < _COMMON * counts.sum()
        ):
            return np.zeros(len(given.codes), dtype=bool)
        stands_out = (given.codes != code) & (self.of(given) > self.table[:, code].mean())
        return stands_out | (counts[code] < _FEW_FLAGGED <= counts[1 - code])

    def levels(self, scores: Floats) -> Floats:
        """On the scale of the effects: the log-odds of a probability, and any other score as it is."""
        return logit(scores.clip(self._floor, 1 - self._floor)) if self.are_probabilities else scores

    @cached_property
    def table_levels(self) -> Floats:
        """Of the class of interest, for each row of the data."""
        assert self.table is not None
        return self.levels(self.table[:, self.interest or 0])

    def ask(self, source: CalledModel, code: int | None, rows: Rows) -> Floats:
        """The model's `levels` for any rows, for a class or else for the class of interest."""
        with on_synthetic_rows():
            return self.levels(source.scores(rows, (self.interest or 0) if code is None else code))

    @cached_property
    def are_probabilities(self) -> bool:
        """A label counts as a probability of 0 or 1."""
        return self.data.amounts is None and self.source.format.bounded

    @cached_property
    def unused(self) -> tuple[int, ...]:
        """The attributes whose values can be replaced without moving any score. Rare values get an equal turn."""
        assert isinstance(self.source, CalledModel)
        data, random = self.data, np.random.default_rng(self.seed)
        cells = data.cells[:, random.choice(len(data), _PROBES, replace=len(data) < _PROBES)]
        ask, unused = partial(self.ask, self.source, None), []
        before = ask(Rows(data.attributes, cells))
        for group, named in zip(self._players, self._named, strict=True):
            # The columns of a group come from one row, so that they still go together.
            columns, changed = list(group.columns), cells.copy()
            kinds = np.concatenate([pd.Series(data.cells[each]).drop_duplicates().index for each in columns])
            changed[columns] = data.cells[:, np.resize(random.permutation(kinds), _PROBES)][columns]
            if np.allclose(ask(Rows(data.attributes, changed)), before, rtol=1e-9, atol=0, equal_nan=True):
                unused += columns
            else:
                unused += (each for each in columns if each not in named.columns)
        return tuple(unused)

    def model_reasons(self, instances: Rows, given: ModelPredictions) -> np.ndarray:
        """A tuple of reasons for each row. It raises `NoSyntheticRows` if the model fails on mixed rows."""
        source = self.source
        assert isinstance(source, CalledModel)
        classes, effects = self.classes(given), np.zeros((len(instances), self._shapley.orders.shape[1]))
        plain = Rows(instances.attributes, instances.cells)
        for code in np.unique(classes).tolist():
            rows = np.flatnonzero(classes == code)
            effects[rows] = self._shapley.values(plain.pick(rows), partial(self.ask, source, code))
            if not is_real(instances):
                continue
            # The model may tell apart two spellings of one cell, such as -999 and a blank. Those rows keep theirs.
            usual, own = (self.ask(source, code, each.pick(rows)) for each in (plain, instances))
            for row in rows[~np.isclose(usual, own, rtol=1e-9, atol=0, equal_nan=True), None]:
                ask = partial(self.ask, source.around(instances.pick(row)), code)
                effects[row] = self._shapley.values(plain.pick(row), ask)
        reasons = np.empty(len(instances), dtype=object)
        for row, own in enumerate(effects):
            values = instances.values(row)
            reasons[row] = ranked(
                self._reason(self._named[each], values, own[each]) for each in np.flatnonzero(own)
            )
        return reasons

    def path_reasons(
        self,
        finder: RuleFinder,
        paths: Sequence[Sequence[Condition]],
        instances: Rows,
        given: ModelPredictions,
    ) -> np.ndarray:
        """A tuple of reasons for each row, where there is no model to ask: the steps of its path."""

        @cache
        def moves(rule: Rule, code: int) -> Counter[int]:
            found: Any = Counter()
            for branch, (before, after) in zip(rule, pairwise(finder.nodes(rule)), strict=True):
                found[finder.tests.attribute[branch // 2]] += self._move(before, after, code)
            return found

        effects = np.zeros((len(instances), len(instances.attributes)))
        for row, (path, code) in enumerate(zip(paths, self.classes(given).tolist(), strict=True)):
            found = moves(finder.rule(path), code)
            effects[row, list(found)] = list(found.values())
        return many_reasons(effects, instances, self.data.medians)

    def _move(self, before: Ints, after: Ints, code: int) -> float:
        if (scores := self.in_table(code)) is None:
            counts = (np.bincount(self.data.y[each] == code, minlength=2) for each in (before, after))
            return float(rate_effects(*counts)[1])  # type: ignore[arg-type]
        old, new = self.levels(np.array([scores[before].mean(), scores[after].mean()]))
        return float(new - old)

    def _reason(self, group: ColumnGroup, values: dict[str, Any], effect: float) -> Reason:
        if len(group.columns) > 1:
            return Reason(group.name, group.value(values), float(effect), columns=group.names)
        return Reason(group.name, values[group.name], float(effect), self.data.medians.get(group.name))

    def _columns(self, given: ModelPredictions) -> Floats | None:
        """`[row, class]`, or `[row, 1]` for an amount."""
        if self.data.amounts is not None:
            return given.labels[:, None]
        if given.probabilities is not None or given.scores is None:
            return given.probabilities
        return np.where(self.data.classes == self.source.format.pos_label, 1, -1) * given.scores[:, None]

    @cached_property
    def table(self) -> Floats | None:
        """`[row, class]` for the rows of the data. It is None if the model gives only labels."""
        return self._columns(self.source.of_rows(self.data.positions))

    @cached_property
    def interest(self) -> int | None:
        """None says that it is each row's own label."""
        names, label = self.data.class_names, self.source.format.pos_label
        if not names or label is not None:
            return self.data.classes.tolist().index(label) if names else 0
        rates = (
            np.bincount(self.data.y, minlength=len(names)) if self.table is None else self.table.mean(axis=0)
        )
        label = usual_interest(names, rates).label
        return None if label is None else names.index(label)

    @cached_property
    def _floor(self) -> float:
        """A probability of 0 has no log-odds. It counts as a little less than the least that the model gives."""
        if self.table is None:
            return _MOST_FLOOR
        least = self.table[self.table > 0].min()
        return max(min(least / 2, _MOST_FLOOR) if self.table.min() <= 0 else least / 1_000, 1e-15)

    @cached_property
    def _players(self) -> list[ColumnGroup]:
        """Each attribute, whether it is one column or several that go together."""
        groups, names = column_groups(self.data), self.data.names
        grouped = {column for group in groups for column in group.columns}
        single = (ColumnGroup(name, (at,), (name,)) for at, name in enumerate(names) if at not in grouped)
        return sorted([*groups, *single], key=lambda group: min(group.columns))

    @cached_property
    def _shapley(self) -> Shapley:
        players = np.zeros(len(self.data.names), dtype=np.intp)
        for number, group in enumerate(self._players):
            players[list(group.columns)] = number
        return Shapley.of(self.data, players, self.seed)

    @cached_property
    def _named(self) -> list[ColumnGroup]:
        """The players, without the copies and parts that the model ignores."""
        return [
            self._used(each) if len(each.columns) > 1 and not each.categories else each
            for each in self._players
        ]

    def _used(self, group: ColumnGroup) -> ColumnGroup:
        rows, source = self._shapley.references, self.source
        assert isinstance(source, CalledModel)
        ask, used = partial(self.ask, source, None), []
        before = ask(rows)
        for column in group.columns:
            cells = rows.cells.copy()
            cells[column] = np.roll(cells[column], 1)
            if not np.allclose(ask(Rows(rows.attributes, cells)), before, rtol=1e-9, atol=0, equal_nan=True):
                used.append(column)
        if len(used) in (0, len(group.columns)):
            return group
        *others, last = names = tuple(self.data.names[column] for column in used)
        return ColumnGroup(f"{', '.join(others)} and {last}" if others else last, tuple(used), names)
