"""Several traces lined up: the first step at which they diverge, and why.

The traces may be of one instance under several methods, of one method on two instances, or of one walk with
and without a forced test. `core.report.comparison` puts the result into words and pictures.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from lazypath.core.data.names import distinct_names
from lazypath.core.errors import InputError
from lazypath.core.trace import Condition, Step, Trace

FORMAT_VERSION = 1
_BACKTRACKS = ("empty_subset", "branch_abandoned")


class Cause(StrEnum):
    """Why paths diverge. Where several hold, the first in this order is given."""

    forced = "forced"
    values = "values"  # the instances differ
    rows = "rows"  # the paths are at different training rows
    vote = "vote"
    stop = "stop"
    cut = "cut"  # one attribute, tested in different ways
    blank = "blank"  # one path tests an attribute that the instance lacks, and another sets it aside
    dead_end = "dead_end"  # one path meets an empty branch that another avoids
    tie = "tie"
    scores = "scores"
    numbers = "numbers"  # one criterion, on numbers that are cut in different ways
    rules = "rules"  # one criterion, under different rules for which test may be taken


@dataclass(frozen=True)
class Comparison:
    """A name and a trace for each path. Steps count from 0, and a path is known by its place."""

    names: tuple[str, ...]
    traces: tuple[Trace, ...]

    @property
    def length(self) -> int:
        return max(len(trace.steps) for trace in self.traces)

    @property
    def agree(self) -> bool:
        return len({trace.label_name for trace in self.traces}) == 1

    @property
    def classes(self) -> tuple[str, ...]:
        """Those of all the traces: leaving rows out can lose a class."""
        fullest = sorted(self.traces, key=lambda trace: -len(trace.classes))
        return tuple(dict.fromkeys(name for trace in fullest for name in trace.classes))

    @cached_property
    def single(self) -> "Comparison":
        """Without the votes, if the single paths diverge later: a vote differs from every path at once."""
        places = [place for place, trace in enumerate(self.traces) if not trace.members]
        if not 2 <= len(places) < len(self.traces):
            return self
        rest = Comparison(tuple(self.names[i] for i in places), tuple(self.traces[i] for i in places))
        return rest if (rest.parting or 0) > (self._first_parting or 0) else self

    def groups(self, step: int) -> list[list[int]]:
        """The paths that reach a step, gathered by what they have done up to it and do at it."""
        found: dict[Hashable, list[int]] = {}
        for place, trace in enumerate(self.traces):
            if step < len(trace.steps):
                found.setdefault(tuple(self._move(trace, i) for i in range(step + 1)), []).append(place)
        return list(found.values())

    @property
    def parting(self) -> int | None:
        """The first step at which the paths do not all do the same."""
        return self.single._first_parting

    @cached_property
    def _first_parting(self) -> int | None:
        return next((step for step in range(self.length) if len(self.groups(step)) > 1), None)

    def same_rows(self, step: int) -> bool:
        """Whether all the paths reach this step with the same training rows."""
        return all(step < len(trace.steps) for trace in self.traces) and _alike(
            (trace.steps[step].rows, trace.steps[step].size) for trace in self.traces
        )

    @cached_property
    def changed(self) -> tuple[str, ...]:
        """The attributes in which the instances differ."""
        names = dict.fromkeys(name for trace in self.traces for name in trace.instance)
        return tuple(name for name in names if not _alike(each.instance.get(name) for each in self.traces))

    @cached_property
    def cause(self) -> Cause | None:
        return None if self.parting is None else next(self.single._causes(self.parting))

    def _causes(self, at: int) -> Iterator[Cause]:
        traces, steps = self.traces, [trace.steps[at] for trace in self.traces]
        tested = {step.chosen.attribute for step in steps if step.chosen}
        if not _alike(step.chosen if step.forced else None for step in steps):
            yield Cause.forced
        if self.changed and (tested.intersection(self.changed) or self.same_rows(at)):
            yield Cause.values
        single = [place for place, trace in enumerate(traces) if not _votes(trace, at)]
        if not _alike((steps[place].rows, steps[place].size) for place in single):
            yield Cause.rows
        if _alike(self._move(traces[place], at) for place in single):
            yield Cause.vote
        if len(tested) == 1:
            tests = (self._test(trace, at) for trace in traces if trace.steps[at].chosen)
            yield Cause.stop if _alike(tests) else Cause.cut
        if any(each.status == "missing" and each.attribute in tested for s in steps for each in s.candidates):
            yield Cause.blank
        if not _alike(_dead_end(step) for step in steps if step.chosen):
            yield Cause.dead_end
        if _tied([step for step in steps if step.chosen], tested):
            yield Cause.tie
        choosing = [trace for trace in traces if trace.steps[at].chosen]
        if not _alike(trace.criterion for trace in choosing):
            yield Cause.scores
        scores = (tuple(_score(trace.steps[at], name) for name in tested) for trace in choosing)
        cuts = ((trace.settings.get("numeric"), trace.settings.get("bins")) for trace in choosing)
        yield Cause.rules if _alike(scores) or _alike(cuts) else Cause.numbers

    def _move(self, trace: Trace, i: int) -> Hashable:
        if _votes(trace, i):
            return tuple(tuple(map(condition_key, member.trace.path)) for member in trace.members)
        return self._test(trace, i), i < len(trace.steps) - 1

    def _test(self, trace: Trace, i: int) -> Hashable:
        """Where "≠ yes" keeps the very rows that another path keeps by "= no", it is the same test."""
        chosen = trace.steps[i].chosen
        if chosen and chosen.op == "!=" and (kept := _kept(trace, i)):
            twins = (each.steps[i].chosen for each in self.traces if _kept(each, i) == kept)
            chosen = next((each for each in twins if each and each.op != "!="), chosen)
        return chosen and condition_key(chosen)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "parting_step": None if self.parting is None else self.parting + 1,
            "cause": self.cause and self.cause.value,
            "paths": [
                {"name": name, "trace": trace.to_dict()}
                for name, trace in zip(self.names, self.traces, strict=True)
            ],
        }


def compare_traces(names: Iterable[str], traces: Iterable[Trace]) -> Comparison:
    """Line traces up, as in `compare_traces(["As it is", "Changed"], [before, after])`."""
    comparison = Comparison(distinct_names(names), tuple(traces))
    if len(comparison.traces) < 2 or len(comparison.names) != len(comparison.traces):
        raise InputError("A comparison takes two or more traces, and a name for each.")
    return comparison


def condition_key(condition: Condition) -> Hashable:
    """Equal for conditions that select the same values, however they are printed."""
    op, value = condition.op, condition.value
    if op in ("<=", ">"):
        op, value = "in", ((None, value) if op == "<=" else (value, None))
    return condition.attribute, op, value


def backtracks(trace: Trace) -> int:
    """Dead ends met, and branches tried and given up; for a vote, over all its paths."""
    if trace.members:
        return sum(backtracks(member.trace) for member in trace.members)
    return sum(event.kind in _BACKTRACKS for event in trace.events)


def path_length(trace: Trace) -> float:
    """Tests followed; for a vote, the weighted mean over its paths."""
    if not trace.members:
        return len(trace.path)
    weight = sum(member.weight for member in trace.members)
    return sum(member.weight * path_length(member.trace) for member in trace.members) / weight


def _kept(trace: Trace, i: int) -> Hashable:
    """The attribute that step `i` tests and the rows that it keeps; None if the path does not go on."""
    if i >= len(trace.steps) - 1 or not (chosen := trace.steps[i].chosen):
        return None
    return chosen.attribute, trace.steps[i + 1].rows, trace.steps[i + 1].size


def _votes(trace: Trace, i: int) -> bool:
    return bool(trace.members) and i == len(trace.steps) - 1


def _dead_end(step: Step) -> bool:
    return bool(step.winner and step.winner.own and not step.winner.own.size)


def _score(step: Step, attribute: str) -> float | None:
    candidate = step.candidate(attribute)
    return None if candidate is None or candidate.score is None else round(candidate.score, 9)


def _tied(steps: Sequence[Step], tested: set[str]) -> bool:
    """Whether some path scores all the tests in question alike, so that only its tie rule chose."""
    return any(
        None not in (scores := [_score(step, name) for name in tested]) and _alike(scores) for step in steps
    )


def _alike(values: Iterable[Hashable]) -> bool:
    return len(set(values)) <= 1
