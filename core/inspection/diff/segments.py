"""Segments whose rate or mean changed: found by the overview's search, and confirmed on rows that it never saw."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lazypath.core.algorithms.guided.binary_splits import BinarySplits
from lazypath.core.data.arrays import Flags, Floats, Ints, ratio
from lazypath.core.data.groups import assign_groups
from lazypath.core.data.stored import StoredColumn
from lazypath.core.evaluation.ranks import holm_adjusted
from lazypath.core.inspection.overview.covering import MOST_TESTS, Rule, cover, meets
from lazypath.core.inspection.overview.segments import LEAST_ROWS, conditions_of, most_searched, typical_row
from lazypath.core.inspection.overview.statistics import Estimate, Measure
from lazypath.core.progress import Progress
from lazypath.core.trace import Condition
from lazypath.core.trace.sql import to_sql

from .effects import LATER_LEVEL, LEVEL, Change, Effects

_MOST_RULES = 6
_LEAST_CONFIRMING = 10  # in each period
# A smaller change, in standard deviations, is of no interest even where many rows make it certain.
_LEAST_CHANGE = 0.05
# In units of χ²: what a test must add to a rule, and the fraction of that which a rounder cut may lose.
_TEST_PRICE, _NEARLY = 16, 0.03
# Rows join a rule if they have this part of its change. The level only steers the search, and proves nothing.
_LEAST_PART, _SEARCH_LEVEL = 0.25, 0.001


@dataclass(frozen=True, kw_only=True)
class ChangedSegment:
    """`before`, `after` and `change` are measured on the confirming rows. The counts are those of all rows.

    Between periods, `change` compares rows that are alike, so it need not be `after` minus `before`.
    `typical_row` is a position in the new table. `errors` are those of two models on the segment's rows.
    """

    conditions: tuple[Condition, ...]
    rows: int
    new_rows: int
    before: Estimate
    after: Estimate
    change: Change
    typical_row: int
    stored_columns: Mapping[str, StoredColumn]
    errors: "Contest | None" = None

    def to_sql(self, dialect: str | None = None) -> str:
        """A condition that selects the segment's rows in the new table. It may raise `InputError`."""
        return to_sql(self.conditions, self.stored_columns, dialect)


@dataclass(frozen=True)
class Contest:
    """The mean errors of two models on the same rows. For classes, these are the rates of wrong labels."""

    before: float
    after: float
    change: Change

    @property
    def better(self) -> str | None:
        """It is "old" or "new", or None if the interval of the difference holds 0."""
        if self.change.p_value > LATER_LEVEL:
            return None
        return "new" if self.change.value < 0 else "old"


@dataclass(frozen=True, eq=False)
class Search:
    """The confirmed segments, the strongest first, and the rows that are in each."""

    segments: tuple[ChangedSegment, ...] = ()
    members: tuple[Flags, ...] = ()
    searched: int = 0
    confirming: int = 0
    tried: int = 0


def find_changes(
    tests: BinarySplits, effects: Effects, old: Measure, new: Measure, positions: Ints, progress: Progress
) -> Search:
    """`old` and `new` have the values of each side. `positions` are the rows' in the new table, or -1."""
    known = effects.known
    if min(len(old.known), len(new.known)) < LEAST_ROWS:
        return Search()
    searched, unseen = _parts(effects, positions[known] >= 0, len(tests.binned.encoders))
    rules = _candidates(tests, effects, searched, progress)
    least = _LEAST_CHANGE * np.nanstd([old.values, new.values])
    covered, tested = np.zeros(len(positions), dtype=bool), []
    for rule, directed in rules:
        met, left = meets(tests, rule, tests.binned.codes), unseen[~covered[unseen]]
        inside, sign = unseen[met[unseen]], 1 if directed is effects else -1
        before, after, change = old.estimate(inside), new.estimate(inside), effects.change(inside)
        p_value = 1.0
        if before and after and min(before.rows, after.rows) >= _LEAST_CONFIRMING:
            # Rows of an earlier segment do not count, so that this one cannot borrow their strength.
            own = directed.change(left[met[left]])
            if min(sign * (after.value - before.value), sign * change.value, own.value) > least:
                p_value = max(own.p_value / 2, directed.p_value(left, met[left]))
        tested.append((p_value, rule, met, before, after, change))
        if p_value <= LATER_LEVEL:
            covered |= met
    p_values = holm_adjusted(np.array([each[0] for each in tested]))
    # The search has said which rule is likeliest to hold, so that one gets most of the allowed chance of error.
    holds = bool(tested) and (tested[0][0] <= 0.8 * LEVEL or p_values.min() <= 0.2 * LEVEL)
    segments, members = [], []
    for p_value, (_, rule, met, before, after, change) in zip(p_values, tested, strict=True):
        if not holds or p_value > LATER_LEVEL:
            continue
        assert before is not None and after is not None
        conditions, stored_columns = conditions_of(tests, rule)
        segments.append(
            ChangedSegment(
                conditions=conditions,
                stored_columns=stored_columns,
                rows=int(met.sum()),
                new_rows=int((met & (positions >= 0)).sum()),
                before=before,
                after=after,
                change=change,
                typical_row=int(positions[typical_row(tests, np.flatnonzero(met & (positions >= 0)))]),
            )
        )
        members.append(met)
    return Search(tuple(segments), tuple(members), len(searched), len(unseen), len(rules))


def _parts(effects: Effects, is_new: Flags, attributes: int) -> tuple[Ints, Ints]:
    """Two thirds of the rows to search, since finding a rule takes more rows than confirming it; and the rest."""
    rows = effects.known
    parts = max(3, int(np.ceil(2 * len(rows) / most_searched(attributes))))
    units = rows if effects.groups is None else effects.groups[rows]
    searched = assign_groups(is_new.astype(np.intp), units, parts, np.random.default_rng(1)) < 2
    return rows[searched], rows[~searched]


def _candidates(
    tests: BinarySplits, effects: Effects, rows: Ints, progress: Progress
) -> list[tuple[Rule, Effects]]:
    """Each rule comes with the effects that are high in it: those of a rise, or of a fall.

    The stronger of the two is taken, and its rows are set aside, so that it cannot hide a change in the others.
    """
    found: list[tuple[Rule, Effects]] = []
    while len(found) < _MOST_RULES and len(rows) >= LEAST_ROWS:
        progress(len(found), _MOST_RULES)
        tried = []
        for directed in (effects, effects.reversed()):
            for rule, *_ in islice(cover(tests, directed, rows), 1):
                rule = _widened(tests, directed, rows, _sharpened(tests, directed, rows, rule))
                met = meets(tests, rule, tests.binned.codes)[rows]
                change = directed.change(rows[met])
                if change.value > 0 and change.p_value <= _SEARCH_LEVEL:
                    tried.append((change.value * np.sqrt(change.rows), rule, directed, met))
        if not tried:
            break
        _, rule, directed, met = max(tried, key=lambda each: each[0])
        found.append((rule, directed))
        rows = rows[~met]
    return found


def _sharpened(tests: BinarySplits, effects: Effects, rows: Ints, rule: Rule) -> Rule:
    """Choose each test again given the others, and try one more, so that the rule's edge is the change's own.

    The overview looks for the rows where a value is highest. Here the best rule is the one that explains the most
    of the variance, where a test must pay for itself.
    """
    slots, codes = tests.slots(rows), tests.binned.codes.take(rows, axis=1)
    columns = np.column_stack([effects.products[rows], effects.weights[rows], np.ones(len(rows))])
    total = columns.sum(axis=0)
    price = _TEST_PRICE * np.sum(effects.values[rows] ** 2) / (total[1] or 1)

    def explained(sums: Floats) -> Floats:
        product, weight, size = np.moveaxis(sums, -1, 0)
        excess = np.maximum(product - total[0] * ratio(weight, total[1]), 0)
        gain = ratio(excess**2 * total[1], weight * (total[1] - weight))
        # Rows that stayed as they were differ from a segment that fell, but they did not rise.
        gain = np.minimum(gain, ratio(np.maximum(product, 0) ** 2, weight))
        return np.where(np.minimum(size, len(rows) - size) >= _LEAST_CONFIRMING, gain, 0)

    def merit(each: Rule) -> float:
        return float(explained(columns[meets(tests, each, codes)].sum(axis=0))) - price * len(each)

    def extended(each: Rule) -> Rule:
        met = meets(tests, each, codes)
        gains = np.where(
            np.isfinite(tests.plainness), explained(tests.sums(slots[met], columns[met])), -1
        ).T.ravel()
        # Of the best attribute's tests that chance cannot tell apart, the plainest.
        same = tests.attribute.repeat(2) == tests.attribute[gains.argmax() // 2]
        near = same & (gains >= gains.max() - _NEARLY * price)
        return (*each, int(np.lexsort((gains, tests.plainness.T.ravel(), near))[-1]))

    def climbed(each: Rule) -> Rule:
        grown = [*_shorter(each), each] if len(each) < MOST_TESTS else _shorter(each)
        best = max([each, *filter(None, _shorter(each)), *map(extended, grown)], key=merit)
        return each if best is each else climbed(best)

    return max(map(climbed, [rule, *((branch,) for branch in rule)]), key=merit)


def _widened(tests: BinarySplits, effects: Effects, rows: Ints, rule: Rule) -> Rule:
    """Drop a test if the rows that it keeps out have clearly changed too, even if by less."""
    codes = tests.binned.codes.take(rows, axis=1)
    met = meets(tests, rule, codes)
    for wider in filter(None, _shorter(rule)):
        added = meets(tests, wider, codes) & ~met
        own, rest = effects.change(rows[met]).value, max(effects.change(rows[~met & ~added]).value, 0)
        if effects.change(rows[added]).value - rest < _LEAST_PART * (own - rest):
            continue
        if effects.p_value(rows[~met], added[~met]) <= _SEARCH_LEVEL:
            return _widened(tests, effects, rows, wider)
    return rule


def _shorter(rule: Rule) -> list[Rule]:
    return [rule[:place] + rule[place + 1 :] for place in range(len(rule))]
