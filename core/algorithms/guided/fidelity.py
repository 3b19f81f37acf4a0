"""A rule for a model's label. Some rows choose the rule, and the others measure how faithful it is.

Where too few of those others meet the rule, new synthetic rows check it in their place.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.algorithms.splitting import Nodes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import bin_dataset
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.errors import InputError
from lazypath.core.trace import Condition, Fidelity, Frozen, Trace

from .agreement_walk import AgreementWalk, class_features, class_weights
from .binary_splits import BinarySplits
from .cuts import round_cuts
from .search import SearchSample
from .synthetic import SyntheticRows

# One row in this many is kept to check the rule.
_CHECK_EVERY = 3
# A rule is faithful if the model follows it this often, on at least this many of those rows.
_FAITHFUL, LEAST_CHECKED = 0.9, 10
_LEAST_CHOOSING, _MOST_CHOOSING, _MOST_CELLS = 2_000, 20_000, 2_000_000

# The branches that a path takes.
Rule = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RuleFinder:
    """The classes of the data are the model's labels. `recorded` has the table's own, with -1 for none.

    `choosing` are the rows that may choose a rule, rising, and `slots` are theirs.
    """

    root: Nodes
    tests: BinarySplits
    choosing: Ints
    slots: Ints
    synthetic: SyntheticRows | None
    recorded: np.ndarray | None
    min_support: int
    min_agreement: float
    max_depth: int | None

    def without(self, kept: Flags) -> "RuleFinder":
        stays = kept[self.choosing]
        if not stays.any():
            raise InputError("Too few other rows are left to find a rule. Use a table with more rows.")
        root = Nodes.one(self.root.binned, np.flatnonzero(kept))
        return replace(self, root=root, choosing=self.choosing[stays], slots=self.slots[stays])

    def outcomes(self, instances: Rows, labels: Ints, with_paths: bool) -> Outcomes:
        """The probabilities are the rates of the labels among the rows that meet each rule."""
        found, _ = self._walk.outcomes(instances, self._weights(labels), lambda _: np.empty(0), with_paths)
        return replace(found, given=labels, probabilities=rates(found.counts.T).T)

    def explain(self, instance: Rows, label: int, force: Mapping[int, int]) -> Trace:
        weights, data = self._weights(np.array([label])), self.root.binned.data
        trace, rows = self._walk.explain(instance, weights, force, lambda counts, _: rates(counts))
        agrees, last = data.y[rows[self._chose[rows]]] == label, trace.steps[-1]
        if trace.stop != "max_depth" and agrees.mean() >= self.min_agreement - 1e-9:
            trace = replace(trace, stop="agreement", steps=(*trace.steps[:-1], replace(last, candidates=())))
        fidelity = self.fidelity(self.rule(trace.path), rows, label)
        return self._labelled(trace, rows, label, fidelity)

    def faithful(self, paths: Sequence[Sequence[Condition]], answers: np.ndarray) -> np.ndarray:
        """`Fidelity.faithful` for each path, whose instance got that one of the model's `answers`."""

        @cache
        def judged(rule: Rule, answer: Any) -> bool | None:
            return self.fidelity(rule, self.nodes(rule)[-1], answer).faithful

        pairs = zip(paths, answers.tolist(), strict=True)
        return np.array([judged(self.rule(path), answer) for path, answer in pairs], dtype=object)

    def fidelity(self, rule: Rule, rows: Ints, label: Any) -> Fidelity:
        """`rows` meet the rule. Those that chose it flatter it, so they can only speak against it."""
        agrees = self.root.binned.data.y[rows] == label
        checks = agrees[~self._chose[rows]]
        found = Fidelity(len(checks), int(checks.sum()), None, bool(self.synthetic))
        if len(checks) >= LEAST_CHECKED:
            return replace(found, faithful=bool(checks.mean() >= _FAITHFUL))
        if agrees.mean() < _FAITHFUL:
            return replace(found, faithful=False)
        if (labels := self._synthetic_answers(rule)) is None:
            return found
        agreed = int((labels == label).sum())
        faithful = agreed >= _FAITHFUL * len(labels)
        return replace(found, faithful=faithful, synthetic=len(labels), synthetic_agreed=agreed)

    def rule(self, path: Iterable[Condition]) -> Rule:
        return tuple(map(self.tests.branch, path))

    def nodes(self, rule: Rule) -> list[Ints]:
        """The rows at each step."""
        return list(
            accumulate(rule, lambda rows, each: self.tests.taking(each, rows), initial=self.root.rows)
        )

    def _labelled(self, trace: Trace, rows: Ints, label: int, fidelity: Fidelity) -> Trace:
        """With the model's label, and how often that was right for the `rows` that meet the rule."""
        data = self.root.binned.data
        if self.recorded is not None:
            known = self.recorded[rows[(data.y[rows] == label) & (self.recorded[rows] >= 0)]]
            fidelity = replace(fidelity, recorded=len(known), right=int((known == label).sum()))
        return replace(trace, label=data.classes.tolist()[label], fidelity=fidelity, settings=Frozen())

    def _synthetic_answers(self, rule: Rule) -> np.ndarray | None:
        """The model's answers for rows that meet the rule and played no part in choosing it."""
        return self._checking.meeting(rule)[1] if self._checking else None

    @cached_property
    def _checking(self) -> SyntheticRows | None:
        return replace(self.synthetic, seed=self.synthetic.seed + 1) if self.synthetic else None

    @cached_property
    def _chose(self) -> Flags:
        chose = np.zeros(len(self.root.binned.data), dtype=bool)
        chose[self.choosing] = True
        return chose

    def _weights(self, labels: Ints) -> Floats:
        return class_weights(labels, len(self.root.counts))

    @cached_property
    def _walk(self) -> AgreementWalk:
        data = self.root.binned.data
        features = class_features(data.y[self.choosing], len(data.classes))
        return AgreementWalk(
            self.root,
            SearchSample(self.tests, self.choosing, self.slots, features, self.min_support),
            CostModel(Costs(), data.class_names, data.names),
            self.max_depth,
            synthetic=self.synthetic,
            min_agreement=self.min_agreement,
        )


def rates(counts: Floats) -> Floats:
    return counts / counts.sum(axis=0)


def rule_finder(
    data: Dataset,
    label: Callable[[Rows], Ints] | None,
    recorded: np.ndarray | None,
    *,
    min_support: int,
    min_agreement: float,
    max_depth: int | None,
    seed: int,
) -> RuleFinder:
    """`label` calls the model, if there is one to call."""
    binned = bin_dataset(data, numeric=round_cuts)
    tests, choosing = BinarySplits(binned), _choosing_rows(data, seed)
    synthetic = SyntheticRows(tests, choosing, label, seed) if label else None
    root, slots = Nodes.one(binned), tests.slots(choosing)
    return RuleFinder(
        root, tests, choosing, slots, synthetic, recorded, min_support, min_agreement, max_depth
    )


def _choosing_rows(data: Dataset, seed: int) -> Ints:
    """Whole groups, drawn without a look at the labels. On a large table most rows are left for the check."""
    groups = np.arange(len(data)) if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    order = np.random.default_rng(seed).permutation(groups.max() + 1)
    widest = max(len(data.attributes), len(data.classes))
    most = min(
        len(data) - len(data) // _CHECK_EVERY, np.clip(_MOST_CELLS // widest, _LEAST_CHOOSING, _MOST_CHOOSING)
    )
    enough = np.bincount(groups)[order].cumsum().searchsorted(most) + 1
    return np.flatnonzero(np.isin(groups, order[:enough]))
