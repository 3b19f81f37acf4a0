"""A trace as it may be handed on. Every view is drawn from the trace, so no view needs to know the rule."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

from lazypath.core.report.common.privacy import (
    LEAST_NAMED,
    OTHER,
    PRIVACY_NOTE,
    IsCommon,
    is_small,
    public_columns,
    public_condition,
    rare_classes,
)
from lazypath.core.trace import (
    Branch,
    Candidate,
    Condition,
    Curve,
    Event,
    Frozen,
    Histogram,
    Reason,
    Step,
    Trace,
)

from . import rounding

V = TypeVar("V")

# The paths of a vote may count a row several times, so they need more to show that a value is common.
_LEAST_REDRAWN = 4 * LEAST_NAMED
# The parts of a caution that quote the highest or the lowest value of the training rows, and what is left of them.
_EXTREMES = {
    r"(outside the training range) of .* to .*\.$": r"\1.",
    r"(those of the training rows), which run from .*\.$": r"\1.",
    r"^(One extreme value|[\d,]+ extreme values), .*?, (pulls? the mean)": r"\1 \2",
}


def public_trace(trace: Trace, is_common: IsCommon | None = None) -> Trace:
    """The same answer, rule and scores, without the positions or the rare values of other rows.

    Without the table's `is_common`, a value is common only if a branch of the trace shows that it is.
    """
    public = Redaction.of(trace, is_common).trace(trace)
    return replace(public, notes=(*public.notes, PRIVACY_NOTE))


@dataclass(frozen=True, eq=False)
class Redaction:
    """`classes` gives each rare class a stand-in. They are not added up, because the scores tell them apart."""

    is_common: IsCommon
    classes: Mapping[str, str]

    @classmethod
    def of(cls, trace: Trace, is_common: IsCommon | None = None) -> "Redaction":
        counts = trace.neighborhood.table_counts if trace.neighborhood else trace.steps[0].counts
        own = (trace.label_name, trace.recorded, trace.risk.label if trace.risk else None)
        # The labels of a model that can be called are its own words, and nobody's record.
        rare = [] if trace.fidelity and trace.fidelity.called else rare_classes(counts, own)
        numbered = (f"{OTHER} ({number})" for number in range(1, 2 * len(counts)))
        names = (name for name in ([OTHER, *numbered] if len(rare) == 1 else numbered) if name not in counts)
        return cls(is_common or _common_in_trace(trace), dict(zip(rare, names, strict=False)))

    def trace(self, trace: Trace) -> Trace:
        receipt, near = trace.receipt, trace.neighborhood
        if receipt:
            mistakes = {name: self.by_class(costs) for name, costs in receipt.mistakes.items()}
            costs = self.by_class(receipt.expected_costs)
            receipt = replace(receipt, expected_costs=costs, mistakes=self.by_class(mistakes))
        if near:
            shared = tuple(map(rounding.rounded_condition, near.shared))
            near = replace(near, shared=shared, table_counts=self.by_class(near.table_counts))
        return replace(
            trace,
            label=self.classes.get(trace.label_name, trace.label),
            probabilities=self.by_class(trace.probabilities),
            steps=tuple(self._step(each, trace) for each in trace.steps),
            members=tuple(replace(each, trace=self.trace(each.trace)) for each in trace.members),
            neighbors=tuple(replace(each, row=-1, label=self.name(each.label)) for each in trace.neighbors),
            neighborhood=near,
            receipt=receipt,
            reasons=tuple(_reason(each, trace.steps[0]) for each in trace.reasons),
            notes=tuple(map(self._text, trace.notes)),
            cautions=tuple(map(self._text, trace.cautions)),
            stored_columns=Frozen(public_columns(trace.conditions, trace.stored_columns, self.is_common)),
        )

    def name(self, label: str) -> str:
        return self.classes.get(label, label)

    def by_class(self, values: Mapping[str, V]) -> Frozen[str, V]:
        return Frozen({self.name(label): value for label, value in values.items()})

    def _text(self, text: str) -> str:
        for pattern, rest in _EXTREMES.items():
            text = re.sub(pattern, rest, text)
        for label, name in self.classes.items():
            text = text.replace(f"'{label}'", f"'{name}'")
        return text

    def _condition(self, condition: Condition | None) -> Condition | None:
        return condition and public_condition(condition, self.is_common)

    def _step(self, step: Step, trace: Trace) -> Step:
        amounts = step.amounts and rounding.rounded_amounts(step.amounts, step.size, trace.label)
        return replace(
            step,
            counts=self.by_class(step.counts),
            candidates=tuple(self._candidate(each, step, trace) for each in step.candidates),
            chosen=self._condition(step.chosen),
            events=tuple(self._event(each, step, trace) for each in step.events),
            probabilities=self.by_class(step.probabilities),
            expected_costs=self.by_class(step.expected_costs),
            rows=(),
            amounts=amounts,
            mean_score=None if is_small(step.size) else step.mean_score,
        )

    def _event(self, event: Event, step: Step, trace: Trace) -> Event:
        text, quoted = self._text(event.text), filter(None, (event.condition, step.chosen))
        for each in sorted(quoted, key=lambda each: -len(str(each))):
            text = text.replace(str(each), str(self._condition(each)))
        steps = tuple(self._step(each, trace) for each in event.steps)
        return replace(event, text=text, condition=self._condition(event.condition), steps=steps)

    def _candidate(self, candidate: Candidate, step: Step, trace: Trace) -> Candidate:
        chosen = bool(step.chosen and step.chosen.attribute == candidate.attribute)
        # The rule must stay exact, and the guided walk's cuts are round numbers already.
        test = _Test(self, candidate, chosen, exact=chosen or trace.criterion == "guided")
        return replace(
            candidate,
            focus=candidate.focus and self.name(candidate.focus),
            hellinger_focus=candidate.hellinger_focus and self.name(candidate.hellinger_focus),
            branches=test.branches,
            histogram=test.histogram,
            curve=test.curve,
        )


@dataclass(frozen=True, eq=False)
class _Test:
    """The parts of a candidate that are made when they are first read."""

    redaction: Redaction
    candidate: Candidate
    chosen: bool
    exact: bool

    @property
    def step(self) -> float | None:
        histogram = self.candidate.histogram
        return rounding.grid_step(histogram) if histogram else None

    @property
    def is_withheld(self) -> bool:
        """Whether the test was not taken, and does nothing but set a few rows apart."""
        tests = [(each.condition, each.size) for each in self.candidate.branches if each.condition]
        two_way = any(test.op in ("<=", ">", "!=") for test, _ in tests)
        few = any(is_small(rows) and test.op != "is_missing" for test, rows in tests)
        owned = any(
            each.own and each.condition and each.condition.op == "==" for each in self.candidate.branches
        )
        return two_way and few and not (self.chosen or owned)

    def branches(self) -> tuple[Branch, ...]:
        named, others, withheld = [], [], self.is_withheld
        for each in self.candidate.branches:
            mean = None if is_small(each.size) else each.mean
            branch = replace(each, counts=self.redaction.by_class(each.counts), mean=mean)
            if each.folds or not (each.own or withheld or self._may_name(each)):
                others.append(branch)
            else:
                named.append(replace(branch, condition=None if withheld else self._condition(each)))
        return (*named, _together(others)) if others else tuple(named)

    def _may_name(self, branch: Branch) -> bool:
        test = branch.condition
        is_rare = test and test.op == "==" and not self.redaction.is_common(test.attribute, test.value)
        return not (is_rare or is_small(branch.size))

    def _condition(self, branch: Branch) -> Condition | None:
        if branch.condition is None:
            return None
        condition = public_condition(branch.condition, self._is_common_or_own)
        return condition if self.exact else rounding.rounded_condition(condition, self.step)

    def _is_common_or_own(self, attribute: str, value: object) -> bool:
        own = self.candidate.own and self.candidate.own.condition
        is_own = bool(own and own.op == "==" and own.value == value)
        return is_own or self.redaction.is_common(attribute, value)

    def histogram(self) -> Histogram | None:
        whole, step = self.candidate.histogram, self.step
        if whole is None or step is None or (pooled := rounding.pooled_histogram(whole)) is None:
            return None
        marks = () if self.is_withheld else whole.marks
        if not self.exact:
            timed = bool(whole.date or whole.clock)
            marks = tuple(rounding.rounded_cut(each, step, timed=timed) for each in marks)
        return replace(pooled, counts=self.redaction.by_class(pooled.counts), marks=marks)

    def curve(self) -> Curve | None:
        curve, histogram, step = self.candidate.curve, self.histogram(), self.step
        return rounding.pooled_curve(curve, histogram, step) if curve and histogram and step else None


def _reason(reason: Reason, root: Step) -> Reason:
    """The usual value is a median, and so some row's own."""
    if not isinstance(reason.usual, int | float) or reason.usual == reason.value:
        return reason
    test = root.candidate(reason.attribute)
    step = rounding.grid_step(test.histogram) if test and test.histogram else 1
    return replace(reason, usual=rounding.rounded_cut(reason.usual, step, timed=False))


def _together(branches: list[Branch]) -> Branch:
    if len(branches) == 1:
        return replace(branches[0], condition=None)
    counts = Frozen({name: sum(each.counts[name] for each in branches) for name in branches[0].counts})
    return Branch(None, counts, folds=sum(each.folds or 1 for each in branches))


def _common_in_trace(trace: Trace) -> IsCommon:
    paths = [(trace, LEAST_NAMED), *((each.trace, _LEAST_REDRAWN) for each in trace.members)]

    @cache
    def common(attribute: str) -> set[object]:
        found = set()
        for path, least in paths:
            for test in filter(None, (step.candidate(attribute) for step in path.steps)):
                large = filter(None, (each.condition for each in test.branches if each.size >= least))
                found |= {each.only or each.value for each in large if each.op == "==" or each.only}
        return found

    return lambda attribute, value: value in common(attribute)
