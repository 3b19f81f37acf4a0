"""What a verdict states, worked out from a trace. The page, the text, the report and the letter word these facts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lazypath.core.trace import Risk, Step, Trace

# A rule that rests on fewer rows than this is in doubt.
_FEW_ROWS = 10
# A probability hardly differs from the base rate if it is this close, both in points and in odds.
_POINTS, _ODDS = 0.05, 1.5
# A class is rare up to this rate. A row stands out if its score is this many times the rate.
_RARE, _STANDS_OUT = 0.15, 1.5
# The ends of a path that an option or pruning brought about before its rows could agree.
_HELD_BACK = ("max_depth", "min_node", "not_significant", "early_stop", "pruned")


Kind = Literal["path", "vote", "amount", "model", "model_amount"]


@dataclass(frozen=True)
class Recorded:
    """The row's value in the table. `side` is "agrees" or "differs" for a class, and "below", "inside" or "above"
    for the range of an amount. It is empty if there is no range to set the value against.
    """

    text: str
    side: str = ""

    @property
    def differs(self) -> bool:
        return self.side in ("differs", "below", "above")


@dataclass(frozen=True)
class Facts:
    """Each fact is worked out when it is first asked for."""

    trace: Trace

    @cached_property
    def kind(self) -> Kind:
        if self.trace.amount is not None:
            return "model_amount" if self.trace.fidelity else "amount"
        if self.trace.fidelity:
            return "model"
        return "vote" if self.trace.members else "path"

    @property
    def last(self) -> Step:
        return self.trace.steps[-1]

    @property
    def held(self) -> float:
        """How many rows at the end of the path have the label."""
        return self.last.counts.get(self.trace.label_name, 0)

    @property
    def table_counts(self) -> Mapping[str, float]:
        near = self.trace.neighborhood
        return near.table_counts if near else self.trace.steps[0].counts

    @cached_property
    def counts_only(self) -> bool:
        """Whether the path ran until its rows agreed. Their rates then flatter it, so no probability is stated."""
        if self.kind == "vote":
            return all(Facts(each.trace).counts_only for each in self.trace.members)
        if self.kind != "path" or self.trace.criterion == "guided" or self.shrunk:
            return False
        return self.trace.stop not in _HELD_BACK or self.held == self.last.size

    @property
    def probability(self) -> float | None:
        """The probability of the label, if there is one that is fit to be stated."""
        if self.trace.fidelity:
            return self.trace.fidelity.probability
        return None if self.counts_only else self.trace.probabilities.get(self.trace.label_name)

    @property
    def risk(self) -> Risk:
        """A trace from an earlier release, or a path of a vote, has one that says nothing."""
        return self.trace.risk or Risk(None, None, None)

    @property
    def by_threshold(self) -> bool:
        """Whether a threshold gave one of our methods its label, whatever the counts and the costs say."""
        return self.risk.threshold is not None and not self.trace.fidelity

    @property
    def has_score(self) -> bool:
        """Whether there is a score for a class that is fit to be stated."""
        if self.risk.label is None or self.risk.score is None:
            return False
        if self.trace.fidelity or self.by_threshold:
            return True
        return not (self.counts_only or self.trace.stop == "no_signal" or self.trace.too_few_cases)

    @property
    def risk_leads(self) -> bool:
        """Whether the label alone says little: nearly every row has it, but this row's score is high."""
        if self.trace.fidelity:
            return self.trace.fidelity.of_score
        risk = self.risk
        if not self.has_score or risk.label == self.trace.label_name:
            return False
        return (risk.usual or 0) <= _RARE and (risk.score or 0) >= _STANDS_OUT * (risk.usual or 1)

    @property
    def shown_class(self) -> str:
        """The one that the headline names."""
        return (self.risk.label or "") if self.risk_leads else self.trace.label_name

    @property
    def states_percentile(self) -> bool:
        """One of our methods must label held-out rows to find it, so it does so only where rows are ranked."""
        if self.trace.fidelity:
            return self.risk.score is not None
        return self.has_score and (self.by_threshold or (self.risk.usual or 0) <= _RARE)

    @property
    def percentile(self) -> float | None:
        return self.risk.percentile if self.states_percentile else None

    @property
    def untestable(self) -> list[str]:
        """The attributes that a new row has no value for, and whose values could otherwise have been tested."""
        trace = self.trace
        if trace.recorded is not None or (
            len(trace.steps) == 1 and not self.last.candidates and not trace.members
        ):
            return []
        if trace.criterion != "guided":
            return [
                *dict.fromkeys(each.attribute or "" for each in trace.events if each.kind == "missing_value")
            ]
        tested = {each.attribute for each in trace.path}
        return [name for name, value in trace.instance.items() if value is None and name not in tested]

    @property
    def shrunk(self) -> bool:
        """Whether the label follows an estimate made along the whole path, and not the last node's counts."""
        trace = self.trace
        return bool(trace.settings.get("shrinkage")) and len(trace.steps) > 1 and not trace.members

    @property
    def rival(self) -> str:
        """The likeliest of the other classes."""
        others = [name for name in self.trace.classes if name != self.trace.label_name]
        return max(others, key=self.trace.probabilities.__getitem__)

    @property
    def likelier(self) -> bool:
        """Whether one of our methods passed over a likelier class, as costs can make it do."""
        if self.kind not in ("path", "vote") or self.by_threshold:
            return False
        return self.trace.probabilities[self.trace.label_name] < max(self.trace.probabilities.values())

    @property
    def commoner(self) -> str | None:
        """The commonest class at the end of a single path, if that is not the label."""
        top = max(self.last.counts, key=self.last.counts.__getitem__)
        return top if self.kind == "path" and self.last.counts[top] > self.held else None

    @property
    def outweighed(self) -> bool:
        """Whether the larger groups earlier on the path gave the label, against the rows at its end."""
        return self.shrunk and self.commoner is not None and not (self.likelier or self.by_threshold)

    @property
    def against(self) -> bool:
        """Whether the conditions, taken together, speak against the label."""
        if self.kind != "path" or self.risk_leads:
            return False
        lowered = self.trace.probabilities[self.trace.label_name] <= (self.trace.base_rate or 0) - _POINTS
        return lowered or (self.commoner is not None and self._level(-1) < self._level(0))

    @cached_property
    def effects(self) -> dict[str, float]:
        """How far the tests on each attribute of the rule moved the label's rate, or the amount across its range."""
        effects = {each.attribute: 0.0 for each in self.trace.conditions}
        for i, step in enumerate(self.trace.steps[:-1]):
            if step.chosen and step.chosen.attribute in effects:
                effects[step.chosen.attribute] += self._level(i + 1) - self._level(i)
        return effects

    def _level(self, i: int) -> float:
        step, root = self.trace.steps[i], self.trace.steps[0]
        if step.amounts and root.amounts:
            return step.amounts.mean / (root.amounts.high - root.amounts.low or 1)
        return step.counts.get(self.trace.label_name, 0) / step.size if step.size else 0

    @cached_property
    def recorded(self) -> Recorded | None:
        trace, amounts = self.trace, self.last.amounts
        if trace.recorded is None:
            return None
        if amounts is None:
            return Recorded(trace.recorded, "agrees" if trace.recorded == trace.label_name else "differs")
        value = float(trace.recorded)
        text = trace.format_amount(value, exact=True)
        # A model's range holds its predictions, and says nothing about what was recorded.
        if self.kind == "model_amount" or amounts.low == amounts.high:
            return Recorded(text)
        return Recorded(
            text, "below" if value < amounts.low else "above" if value > amounts.high else "inside"
        )

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """Reasons to doubt the rule, with the most serious first. `cautions.py` has a sentence for each."""
        return () if self.kind == "vote" else tuple(self._doubts())

    def _doubts(self) -> Iterator[str]:
        trace, last = self.trace, self.last
        unmatched = last.joined and last.size - last.joined < 1e-9
        if unmatched:
            yield "no_real_match"
        if trace.neighbors:
            yield "only_nearest"
        if unmatched or not trace.conditions:
            return
        if trace.fidelity and not trace.fidelity.faithful:
            yield "unchecked" if trace.fidelity.faithful is None else "unfaithful"
        elif self.kind != "model" and (doubt := self._size_doubt() or self._evidence_doubt()):
            yield doubt
        if (
            trace.fidelity
            and last.amounts
            and not last.amounts.minimum <= trace.label <= last.amounts.maximum
        ):
            yield "beyond_the_rule"

    def _size_doubt(self) -> str | None:
        if self.last.size - self.last.joined < _FEW_ROWS:
            return "few_rows"
        return "few_cases" if (self.trace.independent_rows or _FEW_ROWS) < _FEW_ROWS else None

    def _evidence_doubt(self) -> str | None:
        trace, base = self.trace, self.trace.base_rate
        if trace.probability_interval is None:
            return None
        low, high = trace.probability_interval
        own, rival = trace.probabilities[trace.label_name], trace.probabilities[self.rival]
        if self.risk_leads:
            return "chance" if base is not None and low <= base <= high else None
        if not self.by_threshold and rival <= own and low <= (own + rival) / 2 <= high:
            return "close_call"
        if base is None:
            return None
        if abs(own - base) < _POINTS:
            lower, higher = sorted([own * (1 - base), base * (1 - own)])
            return "says_little" if higher < _ODDS * lower else None
        if low <= base <= high:
            return "chance"
        return "less_likely" if own < base else None
