"""The search for changes that give another label. A lazy path can change from its root, so the model is asked
about every changed row, and the search works for any model.

1. Try values of each feature alone: numbers spread over the range, and the most common categories.
2. Move each number that worked back towards the row's own value, and then round it.
3. Try pairs of values that did nothing alone. The features that moved the probability most are paired first.
4. Tighten the smallest pairs as in step 2, and drop a pair of which one half is enough.

A budget bounds the number of changed rows. Step 1 may use half of it, and step 2 half of what is then left.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import comb
from numbers import Real
from typing import Any

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.errors import InputError, Option
from lazypath.core.progress import Progress

from .features import Feature, spread
from .results import Counterfactual, Counterfactuals

MOST_TRIED, BATCH = 8_000, 250
_NUMBERS, _CATEGORIES = 48, 200  # the most values of a feature that are tried alone
_ON_PATH = 4  # when the budget is short, a tested feature gets this many times the values of another
_PAIRED, _MOST_PAIRS = 5, 10
_ROUNDS, _PER_ROUND = 4, 7  # tightening tries this many numbers in each round

# (feature, value) for each part of a change
_Change = tuple[tuple[Feature, float], ...]
# From the answers for changed rows: each row's new label, or None if it did not reach the goal; and how near it came.
Goal = Callable[[Outcomes], tuple[Sequence[Any], Floats]]


def another_label(start: Outcomes, classes: Sequence[Any]) -> Goal:
    own = start.given[0]

    def reached(answers: Outcomes) -> tuple[Sequence[Any], Floats]:
        labels = [None if given == own else classes[given] for given in answers.given]
        return labels, start.probabilities[0, own] - answers.probabilities[:, own]

    return reached


def amount_bounds(own: float, amounts: Floats, goal: float | None) -> tuple[float, float]:
    """A changed row's estimate must be at most the first, or at least the second."""
    if goal is not None:
        if not isinstance(goal, Real) or not np.isfinite(goal):
            raise InputError("The value of ", Option("goal"), f" must be a number, not {goal!r}.")
        if goal == own:
            raise InputError("The estimate is at that amount already. Change ", Option("goal"), ".")
        return (-np.inf, float(goal)) if goal > own else (float(goal), np.inf)
    step = float(np.ptp(np.quantile(amounts, [0.1, 0.9])) or np.ptp(amounts) or np.inf) / 4
    return own - step, own + step


def beyond(low: float, high: float) -> Goal:
    def reached(answers: Outcomes) -> tuple[Sequence[Any], Floats]:
        amounts = answers.amounts
        assert amounts is not None
        sides = ["lower" if each <= low else "higher" if each >= high else None for each in amounts]
        return sides, np.fmax(low - amounts, amounts - high)

    return reached


def by_promise(features: Iterable[Feature], data: Dataset, start: Outcomes) -> list[Feature]:
    """Those on the path come first, then categories, then numbers by their correlation with the target."""
    rows = spread(np.arange(len(data)), 2_000)
    target = (data.y == start.given[0] if data.amounts is None else data.amounts)[rows].astype(float)

    def promise(feature: Feature) -> tuple[bool, float]:
        correlation = 1.0
        if feature.ordered:
            cells = data.cells[feature.columns[0], rows] / 2 / feature.half_range
            cells = np.nan_to_num(cells - feature.values[len(feature.values) // 2] / 2 / feature.half_range)
            with np.errstate(all="ignore"):
                correlation = np.nan_to_num(np.corrcoef(cells, target)[0, 1]) if len(rows) > 1 else 0
        return bool(start.tested[0, list(feature.columns)].any()), abs(correlation)

    return sorted(features, key=promise, reverse=True)


class CounterfactualSearch:
    """`features` have the most promising first, and `tested` marks the columns on the row's path."""

    def __init__(
        self,
        answer: Callable[[Rows], Outcomes],
        goal: Goal,
        instance: Rows,
        features: Sequence[Feature],
        tested: np.ndarray,
        budget: int,
        progress: Progress,
    ) -> None:
        self._answer, self._goal, self._instance, self._progress = answer, goal, instance, progress
        self._features, self._tested, self._budget = features, tested, budget
        self._labels: dict[_Change, Any] = {}
        self._nearness: dict[_Change, float] = {}
        self._omitted: list[str] = []

    def run(self) -> Counterfactuals:
        values = self._single_values(self._budget // 2)
        singles = self._smallest(((each, value),) for each in values for value in values[each])
        singles = self._tightened(singles, self._left // 2)
        pairs = self._smallest(self._pairs(values, self._left * 2 // 3))[:_MOST_PAIRS]
        pairs = self._tightened(pairs, self._left - 2 * len(pairs))
        alone = self._working((part,) for change in pairs for part in change)
        pairs = [change for change in pairs if not any((part,) in alone for part in change)]
        found = map(self._counterfactual, [*self._smallest([*singles, *alone]), *pairs])
        return Counterfactuals(found, len(self._labels), tuple(dict.fromkeys(self._omitted)))

    @property
    def _left(self) -> int:
        return self._budget - len(self._labels)

    def _single_values(self, budget: int) -> dict[Feature, list[float]]:
        """Every feature gets as many values as the budget allows. If that is under two, the last are left out."""
        features = self._features
        wanted = np.array([min(len(f.values), _NUMBERS if f.ordered else _CATEGORIES) for f in features], int)
        weights = np.array([_ON_PATH if self._tested[list(f.columns)].any() else 1 for f in features], int)
        points = next(
            (n for n in range(_CATEGORIES, 2, -1) if np.minimum(wanted, n * weights).sum() <= budget), 2
        )
        counts = np.minimum(wanted, points * weights)
        kept = int((counts.cumsum() <= budget).sum())
        values = {each: each.some(count) for each, count in zip(features[:kept], counts, strict=False)}
        if skipped := [each.name for each in features[kept:]]:
            more = f" and {len(skipped) - 3:,} more" if len(skipped) > 3 else ""
            self._omitted.append(
                f"{len(skipped):,} of the {len(features):,} attributes were not tried: {', '.join(skipped[:3])}{more}."
            )
        cut = [each for each in values if not each.ordered and len(values[each]) < len(each.values)]
        self._omitted += [
            f"Of the {len(each.values):,} other values of {each.name}, only the {len(values[each]):,} most common "
            "were tried."
            for each in cut[:3]
        ]
        if cut[3:]:
            self._omitted.append(
                f"Rare values were also left out for {len(cut) - 3:,} more of the attributes."
            )
        if any(f.ordered and len(values[f]) < min(len(f.values), _NUMBERS) for f in values):
            self._omitted.append(f"Some numbers were tried at only {points} points of their range.")
        return values

    def _pairs(self, values: dict[Feature, list[float]], budget: int) -> Iterator[_Change]:
        idle = {f: [each for each in values[f] if self._labels[((f, each),)] is None] for f in values}
        best = {f: max(idle[f], key=lambda each: self._nearness[((f, each),)]) for f in idle if idle[f]}
        ranked = sorted(best, key=lambda f: -round(self._nearness[((f, best[f]),)], 9))
        total = comb(len(ranked), 2)
        most = _PAIRED if total * _PAIRED**2 <= budget else 3
        few = {}
        for f in ranked:
            others = spread(np.array(idle[f]), most).tolist() if f.ordered else idle[f][: 2 * most]
            few[f] = list(dict.fromkeys([*others, best[f]]))
        for done, pair in enumerate((first, last) for n, last in enumerate(ranked) for first in ranked[:n]):
            first, last = sorted(pair, key=lambda f: f.columns)
            budget -= len(few[first]) * len(few[last])
            if budget < 0:
                self._omitted.append(
                    f"Of the {total:,} pairs of attributes, only the {done:,} most promising were tried."
                )
                return
            yield from (((first, a), (last, b)) for a, b in product(few[first], few[last]))

    def _tightened(self, changes: list[_Change], budget: int) -> list[_Change]:
        """The smallest changes come first, and as many are tightened as the budget allows."""
        ordered = [each for each in changes if any(feature.ordered for feature, _ in each)]
        parts = max(map(len, changes), default=1)
        chosen = ordered[: max(budget, 0) // (parts * (_ROUNDS * _PER_ROUND + 1))]
        if len(chosen) < len(ordered):
            self._omitted.append("Some of the changes that were found may be larger than they need to be.")
        rest = [each for each in changes if each not in chosen]
        for part in range(parts):
            # For each change, the farthest value on the way to it that is known not to work.
            failed = [each[part][0].own for each in chosen]
            for _ in range(_ROUNDS):
                tries = [self._between(each, part, end) for each, end in zip(chosen, failed, strict=True)]
                self._working(change for each in tries for change in each)
                for place, each in enumerate(tries):
                    for change in each:
                        if self._labels[change] == self._labels[chosen[place]]:
                            chosen[place] = change
                            break
                        failed[place] = change[part][1]
            plain = [_with(each, part, each[part][0].rounded(each[part][1])) for each in chosen]
            self._working(plain)
            pairs = zip(plain, chosen, strict=True)
            chosen = [new if self._labels[new] == self._labels[old] else old for new, old in pairs]
        return self._smallest([*chosen, *rest])

    def _between(self, change: _Change, part: int, failed: float) -> list[_Change]:
        """The change with smaller steps in one part, the smallest first."""
        feature, value = change[part]
        values = feature.values[:0] if np.isnan(failed) else feature.nearer(value, failed)
        if len(values) > _PER_ROUND:
            values = spread(values, _PER_ROUND + 2)[1:-1]
        return [_with(change, part, each) for each in sorted(values.tolist(), key=feature.size)]

    def _working(self, changes: Iterable[_Change]) -> list[_Change]:
        """Those that reach the goal. The model is asked once about each."""
        changes = list(changes)
        new = [each for each in dict.fromkeys(changes) if each not in self._labels]
        for start in range(0, len(new), BATCH):
            self._progress(min(len(self._labels), self._budget), self._budget)
            batch = new[start : start + BATCH]
            cells = self._instance.cells.repeat(len(batch), axis=1)
            for row, change in enumerate(batch):
                for feature, value in change:
                    cells[list(feature.columns), row] = feature.cells(value)
            labels, nearness = self._goal(self._answer(Rows(self._instance.attributes, cells)))
            self._labels.update(zip(batch, labels, strict=True))
            self._nearness.update(zip(batch, nearness.tolist(), strict=True))
        return [each for each in changes if self._labels[each] is not None]

    def _smallest(self, changes: Iterable[_Change]) -> list[_Change]:
        """Those that work, smallest first: each category alone, and of the others the smallest of their kind."""
        kinds: dict[Any, _Change] = {}
        for change in sorted(self._working(changes), key=_size):
            feature, value = change[0]
            alone = (feature, self._direction(change) if feature.ordered else value)
            kinds.setdefault(alone if len(change) == 1 else tuple(part[0] for part in change), change)
        return list(kinds.values())

    def _direction(self, change: _Change) -> tuple[bool, Any]:
        """Which way a number moves, and to which label."""
        return change[0][1] > change[0][0].own, self._labels[change]

    def _counterfactual(self, change: _Change) -> Counterfactual:
        known, own = self._instance.attributes, self._instance.cells[:, 0]
        parts = [
            {
                known[place].name: known[place].value(cell)
                for place, cell in zip(feature.columns, feature.cells(value), strict=True)
                if cell != own[place]
            }
            for feature, value in change
        ]
        changes = {name: value for part in parts for name, value in part.items()}
        return Counterfactual(changes, self._labels[change], _size(change), tuple(map(tuple, parts)))


def _size(change: _Change) -> float:
    return sum(feature.size(value) for feature, value in change)


def _with(change: _Change, part: int, value: float) -> _Change:
    return (*change[:part], (change[part][0], value), *change[part + 1 :])
