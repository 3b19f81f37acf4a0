"""Rules that cover the high values of a measure, from the guided walk's tests and its search.

1. Rows with a high value act as instances. The search gives each attribute's best test for each of them, where
   a row's distance is how far its value lies under the top.
2. The best few branches are followed, for up to three tests. A rule's quality is √rows · (its mean − the base),
   where rows count for less and less once there are ample, so that a large table gets sharper rules.
3. Each cut of a rule is chosen again given its other tests, and a test that chance could explain is dropped.
4. The best rule is kept. Its rows then count as low values, so that the next rule avoids them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lazypath.core.algorithms.guided.binary_splits import BinarySplits
from lazypath.core.algorithms.guided.cuts import round_cuts
from lazypath.core.algorithms.guided.search import GuidedCandidates, SearchSample
from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.attributes import learn_attribute
from lazypath.core.data.binned import bin_dataset
from lazypath.core.data.dataset import Dataset

from .statistics import Measure, high_values

# A rule is its branches, numbered as in `BinarySplits`.
Rule = tuple[int, ...]

MOST_RULES, MOST_TESTS = 10, 3
_BEAM, _INSTANCES = 6, 64
_LEAST_ROWS, _AMPLE_ROWS = 5, 1_000
# A rule must add this fraction of the high values, and at most this fraction of its rows may be covered already.
_LEAST_GAIN, _MOST_OVERLAP = 0.01, 1 / 3
# Each further test must raise a rule's quality by this many standard errors, which chance alone would give it.
_TEST_PRICE = 0.5
# A rule is not made longer to avoid an overlap of this size.
_LITTLE_OVERLAP = 0.2
# Rules are the same segment if their rows have this Jaccard overlap.
_SAME = 0.9
# These p-values only steer the search. They are far too low, because the best of many tests was taken.
# A test's level is divided by its rule's rows, since more rows offer more ways to split them by chance.
_TEST_LEVEL, _RULE_LEVEL = 0.03, 0.01
# The search ignores how extreme this fraction of the amounts is, at either end.
_TAIL = 0.01


def table_tests(X: pd.DataFrame) -> BinarySplits:
    """Every test that the guided walk could make on these columns. No class plays a part in them."""
    attributes, cells = [], np.empty(X.shape[::-1])
    for place, (name, column) in enumerate(X.items()):
        attribute, cells[place] = learn_attribute(str(name), column)
        attributes.append(attribute)
    data = Dataset(tuple(attributes), cells, np.zeros(len(X), np.intp), np.zeros(1), np.arange(len(X)), "")
    return BinarySplits(bin_dataset(data, numeric=round_cuts))


def meets(tests: BinarySplits, rule: Rule, codes: Ints) -> Flags:
    """Which rows meet a rule, from their `codes[attribute, row]`."""
    met = np.ones(codes.shape[1], dtype=bool)
    for slot, side in (divmod(branch, 2) for branch in rule):
        met &= tests.sides(codes[tests.attribute[slot]], slot)[side]
    return met


def cover(tests: BinarySplits, measure: Measure, rows: Ints) -> Iterator[list[Rule]]:
    """Find rules on these rows, which rise. Each comes with any others that select nearly the same rows."""
    values = measure.values[rows]
    high, ends = high_values(values), np.quantile(values, [_TAIL, 1 - _TAIL], method="nearest")
    if high.all() or not high.any():
        return
    values = values.clip(min(ends[0], values[~high].max()), max(ends[1], values[high].min()))
    values = (values - values.min()) / np.ptp(values)
    codes, covered = tests.binned.codes.take(rows, axis=1), np.zeros(len(rows), dtype=bool)
    search = _CoveringRound(tests, measure, rows, codes, tests.slots(rows), values, high, covered)
    for _ in range(MOST_RULES):
        if not (rules := search.best_rules()):
            return
        yield rules
        search = replace(search, covered=search.covered | search.meets(rules[0]))


@dataclass(frozen=True, eq=False)
class _Sample(SearchSample):
    """Means are pulled towards the table's `base`, with the `weight` of as many rows as a segment should have."""

    base: float = 0.0
    weight: int = 0

    @property
    def smoothing(self) -> int:
        return self.weight

    @cached_property
    def mean_features(self) -> Floats:
        return np.array([1, self.base])


@dataclass(frozen=True, eq=False)
class _CoveringRound:
    """One round of the covering. Every array follows `rows`, and `values` run from 0 to 1."""

    tests: BinarySplits
    measure: Measure
    rows: Ints
    codes: Ints
    slots: Ints
    values: Floats
    high: Flags
    covered: Flags

    def meets(self, rule: Rule) -> Flags:
        return meets(self.tests, rule, self.codes)

    def best_rules(self) -> list[Rule]:
        # The way to a good rule may lead through covered rows, so the beam aims above the mean of what is left.
        growing = replace(self._sample, base=self._sample.features[:, 1].mean())
        beam: list[Rule] = [()]
        found: list[Rule] = []
        for _ in range(MOST_TESTS):
            longer = [(*rule, branch) for rule in beam for branch in self._branches(rule, growing)[:_BEAM]]
            beam = self._ranked(longer, growing.base)[:_BEAM]
            found += beam
        settled = [self._settled(rule) for rule in dict.fromkeys(map(self._pruned, found))]
        rules = self._ranked(settled, self._sample.base, ties=True)
        best = next(filter(self._is_useful, rules), None)
        if best is None:
            return []
        return [best, *[rule for rule in rules if self._is_synonym(rule, best)][:1]]

    @cached_property
    def _sample(self) -> _Sample:
        left = np.where(self.covered, self.values[~self.high].mean(), self.values)
        features = np.column_stack([np.ones(len(left)), left])
        least = max(_LEAST_ROWS, round(_LEAST_GAIN * self.high.sum()))
        weight = max(_LEAST_ROWS, int((self.high & ~self.covered).sum()) // 4)
        return _Sample(
            self.tests, self.rows, self.slots, features, least, base=self.values.mean(), weight=weight
        )

    def _branches(
        self, rule: Rule, sample: _Sample, among: Flags | None = None, attribute: int | None = None
    ) -> list[int]:
        """The tests that could follow a rule, best first. `among` limits the instances."""
        met = self.meets(rule)
        places = np.flatnonzero((met if among is None else among) & self.high & ~self.covered)
        if not len(places):
            return []
        places = places[:: len(places) // _INSTANCES + 1]
        binned = self.tests.binned
        cells = binned.data.cells[:, self.rows[places]].T
        batch = InstanceBatch(np.zeros(len(places), np.intp), cells, self.codes[:, places].T.astype(np.intp))
        weights = np.tile([1.0, -1.0], (len(places), 1))
        node = Nodes.one(binned, self.rows[met])
        candidates = GuidedCandidates(sample, node, batch, weights)
        columns = slice(None) if attribute is None else attribute
        best, scores = candidates.best[:, columns].ravel(), candidates.scores[:, columns].ravel()
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
        # Each instance has its own best cut, so only the first test on each side of an attribute is kept.
        sides = 2 * self.tests.attribute[best[order] // 2] + best[order] % 2
        return best[order[np.sort(np.unique(sides, return_index=True)[1])]].tolist()

    def _ranked(self, rules: list[Rule], base: float, *, ties: bool = False) -> list[Rule]:
        """The best first. Of rules with the same rows, only the first is kept, unless `ties` is set."""
        sample, qualities = self._sample, dict[object, tuple[float, Rule]]()
        ample = max(_AMPLE_ROWS, sample.weight)
        for rule in sorted(filter(None, rules), key=len):
            met = self.meets(rule)
            size = met.sum() * ample / (met.sum() + ample)
            quality = (sample.features[met, 1].mean() - base) * np.sqrt(size)
            quality -= _TEST_PRICE * len(rule) * self.values.std()
            qualities.setdefault(frozenset(rule) if ties else met.tobytes(), (quality, rule))
        return [rule for _, rule in sorted(qualities.values(), key=lambda pair: -pair[0])]

    def _settled(self, rule: Rule) -> Rule:
        """With the weight of the rule's own rows, the search puts a cut where the mean is halfway to the base."""
        for place, branch in enumerate(rule):
            others, met = rule[:place] + rule[place + 1 :], self.meets(rule)
            sample = replace(self._sample, weight=int(met.sum()))
            better = self._branches(others, sample, met, self.tests.attribute[branch // 2])
            rule = (*rule[:place], (better or [branch])[0], *rule[place + 1 :])
        return self._pruned(rule)

    def _pruned(self, rule: Rule) -> Rule:
        """A test stays if the new rows that it removes have clearly lower values, or if it prevents much overlap."""
        if len(rule) < 2:
            return rule
        met, shorter = self.meets(rule), [rule[:place] + rule[place + 1 :] for place in range(len(rule))]
        much = max(_LITTLE_OVERLAP, self.covered[met].mean() + _LITTLE_OVERLAP / 2)
        p_values = []
        for wider in map(self.meets, shorter):
            new = wider & ~self.covered
            p_values.append(
                0 if self.covered[wider].mean() > much else self.measure.p_value(self.rows[new], met[new])
            )
        if max(p_values) <= _TEST_LEVEL / met.sum():
            return rule
        return self._pruned(shorter[int(np.argmax(p_values))])

    def _is_useful(self, rule: Rule) -> bool:
        met = self.meets(rule)
        added = met & ~self.covered
        return (
            added.sum() >= (1 - _MOST_OVERLAP) * met.sum()
            and self.high[added].sum() >= _LEAST_GAIN * self.high.sum()
            and self.values[added].mean() > self._sample.base
            and self.measure.p_value(self.rows[~self.covered], met[~self.covered]) <= _RULE_LEVEL
        )

    def _is_synonym(self, rule: Rule, best: Rule) -> bool:
        """Whether a rule that is no longer selects nearly the same rows by another attribute."""
        used, known = ({self.tests.attribute[branch // 2] for branch in each} for each in (rule, best))
        first, second = self.meets(rule), self.meets(best)
        return (
            len(rule) <= len(best)
            and not used <= known
            and (first & second).sum() >= _SAME * (first | second).sum()
        )
