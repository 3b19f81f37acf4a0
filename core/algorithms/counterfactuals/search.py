"""The search for changes that give another label. A lazy path can change from its root, so the model is asked
about every changed row, and the search works for any model.

1. Try values of each feature alone: numbers spread over the range, and the most common categories.
2. Try pairs of values that did nothing alone. The features that gained most are paired first.
3. If nothing firm was found, change many features at once, and then undo as many as can be spared.
4. Move each number that worked back towards the row's own value, as long as the change stays as firm.
5. Drop a change that has a part which it does not need.

A change is *firm* if it clears the line by a margin, and otherwise *narrow*.
A budget bounds the number of changed rows.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from lazypath.core.data.arrays import Flags
from lazypath.core.data.dataset import Rows
from lazypath.core.data.dependencies import dependencies_of, differs
from lazypath.core.progress import Progress

from .features import Feature, by_promise, features, spread
from .goals import AmountGoal, goal_of
from .limits import Allowed, ChangeLimits
from .results import Counterfactual, Counterfactuals
from .trials import SEEN, Change, Oracle, Trials

MOST_TRIED = 8_000
_NUMBERS, _CATEGORIES = 48, 200  # the most values of a feature that are tried alone
_ON_PATH = 4  # when the budget is short, a tested feature gets this many times the values of another
_PAIRED, _MOST_PAIRS = 5, 10
# Step 3 changes this many features at first, starts from this many rows, and offers this many parts at most.
_AT_ONCE, _DONORS, _STARTS, _MOST_PARTS = 20, 30, 3, 6
_ROUNDS, _PER_ROUND = 4, 7  # step 4 tries this many numbers in each round
_PART_GAIN = 0.5  # what each part of a change must add


def find_changes(
    oracle: Oracle,
    instance: Rows,
    limits: ChangeLimits,
    place_of: Callable[[str], int],
    min_rows: int,
    progress: Progress,
) -> Counterfactuals:
    """The arguments are as in `PathModel.counterfactuals`. `place_of` finds a column by its name."""
    allowed = Allowed.of(limits, oracle.table, instance.cells[:, 0], place_of, min_rows)
    start = oracle.answer(instance)
    goal = goal_of(limits.goal, start, oracle.training)
    if goal.labels(start)[0] is not None:
        found = Counterfactuals()
        found.at_goal = True
        return found
    every = features(oracle.training, dependencies_of(oracle.table), allowed, min_rows)
    trials = Trials(oracle, goal, instance, start, allowed, progress)
    found = _Search(trials, every, by_promise(every, oracle.training, start), start.tested[0]).run()
    found.guided = oracle.guide is not None
    if isinstance(goal, AmountGoal):
        found.bounds = goal.low, goal.high
    return found


class _Search:
    """Of `every` feature, those that are `free` have the most promising first. `tested` marks the path's columns."""

    def __init__(
        self, trials: Trials, every: Sequence[Feature], free: Sequence[Feature], tested: Flags
    ) -> None:
        self._trials, self._free, self._tested = trials, free, tested
        self._at = {each.place: each for each in every}
        self._omitted: list[str] = []
        self._line = -math.inf
        self._islands: set[Change] = set()

    def run(self) -> Counterfactuals:
        trials = self._trials
        values = self._single_values(trials.budget // 2)
        singles = trials.working(((each, value),) for each in values for value in values[each])
        self._note_islands(values)
        several = trials.working(self._pairs(values, trials.left // 2))
        self._draw_line()
        if not any(not self._narrow(each) and self._needs_all(each) for each in (*singles, *several)):
            several += self._many(values)
            self._draw_line()
        needed = [each for each in several if self._needs_all(each)]
        chosen = [
            *self._smallest(singles),
            *sorted(self._smallest(needed or several), key=self._narrow)[:_MOST_PAIRS],
        ]
        found = map(self._counterfactual, self._offered(self._tightened(chosen, trials.left * 3 // 4)))
        return Counterfactuals(found, len(trials), tuple(dict.fromkeys(self._omitted)))

    def _single_values(self, budget: int) -> dict[Feature, list[float]]:
        """Every feature gets as many values as the budget allows. If that is under two, the last are left out."""
        features = self._free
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

    def _note_islands(self, values: dict[Feature, list[float]]) -> None:
        """A number that works, while the next one beyond it does not, may work only by accident."""
        for feature in (each for each in values if each.ordered):
            for low, high in pairwise(values[feature]):
                if low > feature.own or high < feature.own:
                    near, far = (low, high) if low > feature.own else (high, low)
                    beyond = self._trials[((feature, far),)]
                    if beyond.label is None and beyond.gain > -math.inf:
                        self._islands.add(((feature, near),))

    def _pairs(self, values: dict[Feature, list[float]], budget: int) -> Iterator[Change]:
        idle = {f: [each for each in values[f] if self._trials[((f, each),)].label is None] for f in values}
        best = self._best(idle)
        ranked, total = list(best), math.comb(len(best), 2)
        most = _PAIRED if total * _PAIRED**2 <= budget else 3
        few = {}
        for f in ranked:
            others = spread(np.array(idle[f]), most).tolist() if f.ordered else idle[f][: 2 * most]
            few[f] = list(dict.fromkeys([*others, best[f]]))
        for done, (first, last) in enumerate((a, b) for n, b in enumerate(ranked) for a in ranked[:n]):
            budget -= len(few[first]) * len(few[last])
            if budget < 0:
                self._omitted.append(
                    f"Of the {total:,} pairs of attributes, only the {done:,} most promising were tried."
                )
                return
            yield from (_change([(first, a), (last, b)]) for a, b in product(few[first], few[last]))

    def _best(self, values: dict[Feature, list[float]]) -> dict[Feature, float]:
        """The value of each feature that gained most alone, with the best feature first."""

        def gain(feature: Feature, value: float) -> float:
            return round(self._trials[((feature, value),)].gain, 9)

        best = {f: max(each, key=lambda value: gain(f, value)) for f, each in values.items() if each}
        return dict(sorted(best.items(), key=lambda part: -gain(*part)))

    def _many(self, values: dict[Feature, list[float]]) -> list[Change]:
        """It starts from the best values of several features, and from those of rows that reach the goal."""
        trials = self._trials
        best = list(self._best(values).items())[:_AT_ONCE]
        helping = [part for part in best if trials[(part,)].gain > 0]
        starts = trials.working(_change(helping[:size]) for size in range(3, len(helping) + 1))
        starts = sorted(starts, key=lambda each: (self._narrow(each), len(each)))[:1]
        copies = trials.working(self._donors([feature for feature, _ in best]))
        starts += sorted(copies, key=lambda each: (self._narrow(each), self._size(each)))
        found = [self._pared(each) for each in starts[:_STARTS]]
        return [each for each in found if len(each) <= _MOST_PARTS]

    def _donors(self, features: list[Feature]) -> Iterator[Change]:
        """Changes towards rows whose answer reaches the goal, as far as the limits allow."""
        trials, data = self._trials, self._trials.oracle.training
        rows = spread(trials.goal.rows(data), _DONORS)
        for donor in trials.dependencies.values(data.cells[:, rows]).T:
            parts = [(each, each.nearest(donor[each.place])) for each in features]
            if change := _change((feature, value) for feature, value in parts if value is not None):
                yield change

    def _pared(self, change: Change) -> Change:
        """Undo the part that is missed least, for as long as the rest works without it."""
        while True:
            shorter = self._trials.working(_without_a_part(change))
            shorter = [each for each in shorter if self._narrow(each) <= self._narrow(change)] or shorter
            if not shorter:
                return change
            change = max(shorter, key=lambda each: self._trials[each].gain)

    def _draw_line(self) -> None:
        """A threshold or costs may set the line anywhere, so it is found from the rows on each side of it."""
        below = max((each.gain for each in self._trials.values() if not each.crosses), default=0)
        above = min((each.gain for each in self._trials.values() if each.crosses), default=math.inf)
        self._line = min(max(below, 0), above)

    def _narrow(self, change: Change) -> bool:
        return self._trials[change].gain < self._line + self._trials.goal.margin or change in self._islands

    def _needs_all(self, change: Change) -> bool:
        """Whether each part adds something, as far as is known from the changes that were tried."""
        whole, others = self._trials[change], (self._trials[each] for each in _without_a_part(change))
        return all(whole.gain - each.gain >= _PART_GAIN and whole.seen - each.seen >= SEEN for each in others)

    def _tightened(self, changes: list[Change], budget: int) -> list[Change]:
        """The first changes are tightened, as many as the budget allows."""
        chosen = []
        for each in changes:
            budget -= sum(min(len(f.between(f.own, value)), _ROUNDS * _PER_ROUND) for f, value in each)
            if budget < 0:
                self._omitted.append(
                    "Some of the changes that were found may be larger than they need to be."
                )
                break
            chosen.append(each)
        for part in range(max(map(len, chosen), default=0)):
            # For each change, the farthest value on the way to it that is known not to do.
            failed = [each[part][0].own if part < len(each) else math.nan for each in chosen]
            for _ in range(_ROUNDS):
                tries = [_smaller(each, part, end) for each, end in zip(chosen, failed, strict=True)]
                self._trials.working(change for each in tries for change in each)
                for place, steps in enumerate(tries):
                    for change in steps:
                        if self._as_good(change, chosen[place]):
                            chosen[place] = change
                            break
                        failed[place] = change[part][1]
        return [*chosen, *changes[len(chosen) :]]

    def _as_good(self, change: Change, other: Change) -> bool:
        same = self._trials[change].label == self._trials[other].label
        return same and self._narrow(change) <= self._narrow(other)

    def _offered(self, changes: list[Change]) -> list[Change]:
        """Without those that can spare a part. What is left of such a change takes its place."""
        trials = self._trials
        simpler = {each: list(self._simpler(each)) for each in changes}
        working = set(trials.working(other for each in simpler.values() for other in each))
        kept, instead = [], []
        for change in changes:
            moved = trials[change].moved.keys()
            enough = [
                each for each in simpler[change] if each in working and trials[each].moved.keys() < moved
            ]
            instead += [each for each in enough if len(each) == 1]
            if not enough:
                kept.append(change)
        needed = [each for each in (*kept, *instead) if self._needs_all(each)]
        # A user's model is the last word on its own labels, so there a part that adds little is still a real part.
        return self._smallest(needed if needed or trials.oracle.guide else kept)

    def _simpler(self, change: Change) -> Iterator[Change]:
        """The change without one part, and with one part replaced by something that only followed it."""
        yield from _without_a_part(change)
        parts = dict(change)
        for place, value in self._trials[change].moved.items():
            if self._at[place] not in parts and len(self._at[place].values) and not math.isnan(value):
                for left_out in change:
                    yield _change([(self._at[place], value), *(each for each in change if each != left_out)])

    def _smallest(self, changes: Iterable[Change]) -> list[Change]:
        """The best of each kind: those of fewer parts first, then the firm, then the smaller."""

        def rank(change: Change) -> tuple[Any, ...]:
            return len(change), self._narrow(change), round(self._size(change), 12), change[0][0].place

        kinds: dict[Any, Change] = {}
        for change in sorted(changes, key=rank):
            kinds.setdefault(self._kind(change), change)
        return list(kinds.values())

    def _kind(self, change: Change) -> Any:
        """For one part, each category and each direction of a number is a kind. Otherwise the features are."""
        trial = self._trials[change]
        if len(change) > 1:
            return tuple(trial.moved)
        moves = ((self._at[place], value) for place, value in trial.moved.items())
        return trial.label, *((f, value > f.own if f.ordered else str(value)) for f, value in moves)

    def _size(self, change: Change) -> float:
        return sum(self._at[place].size(value) for place, value in self._trials[change].moved.items())

    def _counterfactual(self, change: Change) -> Counterfactual:
        trials, trial = self._trials, self._trials[change]
        known, cells = trials.instance.attributes, trials.cells(change)
        changed = differs(cells, trials.instance.cells[:, 0])
        parts = {feature: [feature] for feature, _ in change}
        for follower in (self._at[place] for place in trial.moved if self._at[place] not in parts):
            leaders = (each for each in parts if trials.dependencies.tied(each.place, follower.place))
            parts[next(leaders, change[0][0])].append(follower)
        columns = [
            [place for each in part for place in each.columns if changed[place]] for part in parts.values()
        ]
        return Counterfactual(
            {known[place].name: known[place].value(cells[place]) for part in columns for place in part},
            trial.label if trial.amount is None else trial.amount,
            float(self._size(change)),
            tuple(tuple(known[place].name for place in part) for part in columns if part),
            narrow=self._narrow(change),
        )


def _change(parts: Iterable[tuple[Feature, float]]) -> Change:
    return tuple(sorted(parts, key=lambda part: part[0].place))


def _without_a_part(change: Change) -> list[Change]:
    return [change[:part] + change[part + 1 :] for part in range(len(change))] if len(change) > 1 else []


def _smaller(change: Change, part: int, failed: float) -> list[Change]:
    """The change with smaller steps in one part, the smallest first."""
    if math.isnan(failed):
        return []
    feature, value = change[part]
    values = feature.between(value, failed)
    if len(values) > _PER_ROUND:
        values = spread(values, _PER_ROUND + 2)[1:-1]
    steps = sorted(values.tolist(), key=feature.size)
    return [(*change[:part], (feature, each), *change[part + 1 :]) for each in steps]
