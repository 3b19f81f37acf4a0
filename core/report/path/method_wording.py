"""The `Facts` of an answer in plain sentences: counts before percentages, and nothing that the rows do not show.

`Verdict` words a single path to a class. Each other kind of answer is a subclass that replaces what differs.
Those for a user's model are in `model_wording`.
"""

from collections.abc import Iterator

from lazypath.core.report.common.numbers import count, counted, largest, listed, percent
from lazypath.core.trace import WORDS, Step, Trace

from .amount_wording import amounts_at, between
from .cautions import caution
from .facts import Facts
from .risk_wording import comparison, own_score, rate, threshold_sentence

_STOPS = {
    "pure": "All the rows here share one class, so the path ends.",
    "pure_sample": "All the sample's rows here are alike, so the path ends.",
    "no_candidates": "No attribute is left that tells these rows apart, so the path ends.",
    "zero_score": "No test here is worth taking, so the path ends.",
    "empty_subset": "The chosen test leaves no training rows, so the path goes back.",
    "min_node": "The chosen test would leave too few rows, so the path ends.",
    "not_significant": "The chosen test changes the class rates no more than chance would, so it is undone.",
    "max_depth": "The path has as many tests as it is allowed, so it ends.",
    "early_stop": "So few rows of any one class are here that the tree was not grown further.",
    "pruned": "The tree was pruned here, since further tests did not pay their way.",
    "no_branch": "The tree has no branch for this row's value.",
    "no_signal": "The guide predicts no better than chance on this table, so no test is made.",
    "agreement": "The model gives this row's label to nearly all the rows here, so the path ends.",
    "vote": "Several paths were followed, and their answers were combined.",
}
_CUT_SHORT = ("empty_subset", "min_node", "not_significant", "no_branch")
_SIDES = {
    "": ".",
    "agrees": ". The prediction agrees.",
    "differs": ". The prediction differs; the path explains the prediction, not what was recorded.",
    "below": ", which is below that range.",
    "inside": ", which is inside that range.",
    "above": ", which is above that range.",
}


class Verdict:
    """The `lead` introduces the `answer`, which may have a `probability`. Any sentence may be empty."""

    stops = _STOPS
    counts_are = ""  # the words before a step's counts
    mean_is = "the estimate"  # what a step's mean amount is called

    def __init__(self, facts: Facts) -> None:
        self.facts, self.trace, self.label = facts, facts.trace, facts.trace.label_name

    @property
    def headline(self) -> str:
        text = f"{self.lead}: {self.answer}"
        return f"{text} ({self.probability})" if self.probability else text

    @property
    def lead(self) -> str:
        if self.trace.too_few_cases:
            return f"Too few cases to tell. {'Best guess' if self.trace.conditions else 'Default answer'}"
        if self.trace.stop == "no_signal":
            return "No pattern found. Default answer"
        return f"{'Estimated' if self.facts.risk_leads else 'Predicted'} from similar rows"

    @property
    def value(self) -> str:
        return self.label

    @property
    def answer(self) -> str:
        risk, target = self.facts.risk, self.trace.target
        if not self.facts.risk_leads:
            return f"{target} is '{self.value}'"
        if risk.is_probability:
            return f"{own_score(risk)} chance that {target} is '{risk.label}'"
        return f"a score of {own_score(risk)}"

    @property
    def probability(self) -> str:
        if self.facts.probability is None or self.facts.risk_leads:
            return ""
        is_score = self.facts.risk.label == self.label and self.facts.has_score
        return own_score(self.facts.risk) if is_score else percent(self.facts.probability)

    @property
    def risk(self) -> str:
        """As it follows the headline."""
        return self.risk_sentences(is_stated=bool(self.probability))

    def risk_sentences(self, is_stated: bool) -> str:
        """The score beside the table's, and the threshold that made it a label.

        `is_stated` says whether the reader has just seen the label's probability.
        """
        facts, risk = self.facts, self.facts.risk
        if not facts.has_score:
            return ""
        if facts.risk_leads or (risk.label == self.label and is_stated):
            subject = "That is"
        elif risk.is_probability:
            subject = f"The chance of '{risk.label}' is {own_score(risk)}, which is"
        else:
            subject = f"The score is {own_score(risk)}, which is"
        label = (
            f"The label is {'' if risk.label == self.label else 'still '}'{self.label}'."
            if facts.risk_leads
            else ""
        )
        return " ".join(filter(None, [f"{subject} {comparison(facts)}.", label, threshold_sentence(facts)]))

    @property
    def missing(self) -> str:
        if not (names := self.facts.untestable):
            return ""
        them = "it" if len(names) == 1 else "them"
        return f"This row has a missing value for {listed(names, 4)}, so the rule could not use {them}."

    @property
    def rule(self) -> str:
        return "".join(self.rule_parts)

    @property
    def rule_parts(self) -> tuple[str, ...]:
        """Every second part is a condition, which a page may highlight."""
        if not self.trace.conditions:
            return (self._no_rule(),)
        before, after = self._around_rule()
        parts = [part for each in self.trace.conditions for part in (" and ", each.phrase(WORDS))]
        return (before, *parts[1:], after)

    def _around_rule(self) -> tuple[str, str]:
        because = "Perhaps because " if self.trace.too_few_cases else "Because "
        because = "This comes from the rows where " if self.facts.risk_leads else because
        before = "On its path " if self.facts.outweighed else "Although " if self.facts.against else because
        return before, f", among {self._deciding()}." if self.trace.neighbors else "."

    def _no_rule(self) -> str:
        if self.trace.stop == "no_signal" and self.trace.too_few_cases:
            return "The search found nothing, but with so few cases it could have missed a real pattern."
        if self.trace.stop == "no_signal":
            return f"The search found nothing: the columns do not predict {self.trace.target} better than chance."
        if undone := self.facts.last.chosen:
            return f"The test on {undone.attribute} left too few rows, so {self._deciding()} decide."
        return f"No test was taken, so {self._deciding()} decide."

    def _deciding(self) -> str:
        near = len(self.trace.neighbors)
        return f"the {counted(near, 'nearest row')}" if near else "all the training rows"

    @property
    def brief_support(self) -> str:
        """The `support` in a few words, for a table."""
        last = self.facts.last
        missing = f" ({count(last.joined)} with a missing value)" if last.joined else ""
        return f"{count(self.facts.held)} of {counted(last.size)}{missing}"

    @property
    def support(self) -> str:
        return " ".join(filter(None, self._support()))

    @property
    def evidence(self) -> str:
        """The part of the `support` that stands beside the rule."""
        return " ".join(filter(None, self._evidence()))

    @property
    def details(self) -> str:
        """The rest of the `support`, which is a click away."""
        return self.support.removeprefix(self.evidence).strip()

    def _support(self) -> Iterator[str]:
        yield from self._evidence()
        if self.probability and (interval := self.trace.probability_interval):
            low, high = map(percent, interval)
            yield f"The estimated probability is {self.probability} (95% interval: {low} to {high})."

    def _evidence(self) -> Iterator[str]:
        last = self.facts.last
        yield self._counts()
        if last.joined:
            yield (
                f"Of these rows, {counted(last.size - last.joined, 'matches', 'match')} the rule, and "
                f"{counted(last.joined, 'is', 'are')} counted because a tested value is missing."
            )
        else:
            yield fractions_sentence(last)
        yield self._minority()

    def _counts(self) -> str:
        facts, size = self.facts, self.facts.last.size
        label, share = facts.shown_class, rate if facts.risk_leads else percent
        held = facts.last.counts.get(label, 0)
        were = f"{'was' if held == 1 else 'were'} '{label}'"
        base, total = facts.table_counts.get(label, 0), sum(facts.table_counts.values())
        if facts.counts_only:
            rows = f"{count(held)} of the {counted(size)}"
            if held == size:
                rows = "The only row" if size == 1 else "Both rows" if size == 2 else f"All {counted(size)}"
            text = f"{rows} at the end of this path {were}"
            table = f"{count(base)} of {count(total)} in the whole table"
        else:
            rows = counted(size, "matching row" if self.trace.conditions and not facts.last.joined else "row")
            text, table = (
                f"{count(held)} of {rows} ({share(held / size)}) {were}",
                f"{share(base / total)} of all rows",
            )
        if self.trace.base_rate is None or size == self.trace.training_rows:
            return f"{text}."
        return f"{text}, against {table}."

    def _minority(self) -> str:
        """Why the label is not the commonest class among the matching rows."""
        facts, label, first = self.facts, self.label, self.trace.steps[0]
        if facts.commoner is None or facts.by_threshold:
            return ""
        text = f"More were '{facts.commoner}' ({count(facts.last.counts[facts.commoner])})"
        if not facts.shrunk:
            overridden = any(event.kind == "cost_override" for event in self.trace.events)
            return f"{text}, but '{label}' is the cheaper label to give." if overridden else f"{text}."
        cheaper = f" With that, '{label}' is the cheaper label to give." if facts.likelier else ""
        return (
            f"{text}, but this method also weighs the larger groups before them: of the {counted(first.size)} at "
            f"the start, {count(first.counts.get(label, 0))} were '{label}'.{cheaper}"
        )

    @property
    def recorded(self) -> str:
        return self.recorded_in("your file")

    def recorded_in(self, place: str) -> str:
        recorded = self.facts.recorded
        return f"Recorded in {place}: {recorded.text}{_SIDES[recorded.side]}" if recorded else ""

    @property
    def cautions(self) -> tuple[str, ...]:
        """The most serious comes first."""
        return (*(caution(self.facts, each) for each in self.facts.doubts), *self.trace.cautions)

    @property
    def stop(self) -> str:
        stop = self.trace.stop
        text = self.stops.get(stop, f"The path ends here ({stop.replace('_', ' ')}).")
        return f"{text} These rows decide." if stop in _CUT_SHORT and not self.facts.shrunk else text

    @property
    def origin(self) -> str:
        known = count(self.trace.training_rows or self.trace.steps[0].size)
        return (
            f"The prediction comes from similar rows, out of the {known} whose {self.trace.target} is known."
        )

    @property
    def training(self) -> str:
        rows, numbers = self.trace.training_rows, [f"{position + 1:,}" for position in self.trace.left_out]
        if self.trace.sample_rows:
            own = " The explained row is not among them." if self.trace.recorded is not None else ""
            return f"The counts come from {counted(rows)}.{own}"
        if not numbers:
            return f"No row was left out of training: all {count(rows)} were used." if rows else ""
        which = f"Row {numbers[0]} was" if len(numbers) == 1 else f"Rows {listed(numbers)} were"
        return f"{which} left out of training, which used {counted(rows, 'other row')}."

    @property
    def estimate(self) -> str:
        """How the rows at the last step become the answer."""
        if self.facts.counts_only:
            return (
                "No probability is given. A path is chosen to make its rows agree, so new rows usually agree "
                "less often than these do."
            )
        text = f"The estimated probabilities are {self._probabilities()}."
        if self.trace.criterion == "guided":
            return (
                f"{text} They are the rates in these rows, moved a little towards the guide's estimate for the same "
                "rows, because rows that a search has picked look more alike than they are."
            )
        if self.facts.shrunk:
            return (
                f"{text} A step that was chosen on few rows counts for less: a step on n rows counts for "
                f"n / (n + {count(self.trace.settings['shrinkage'])}) of its change in the class rates."
            )
        return f"{text} They are often too extreme, because the path was chosen to make its rows agree."

    def _probabilities(self) -> str:
        return listed(
            [f"'{name}' {percent(rate)}" for name, rate in largest(self.trace.probabilities, 4).items()]
        )


class VoteVerdict(Verdict):
    @property
    def rule_parts(self) -> tuple[str, ...]:
        members = self.trace.members
        if len(members) == 1:
            return ("The answer comes from a single path, which has no other to vote with.",)
        tested = any(each.trace.path for each in members)
        rules = "each with a rule of its own" if tested else "none of which took a test"
        return (f"The answer combines {counted(len(members), 'path')}, {rules}.",)

    @property
    def brief_support(self) -> str:
        agreeing = sum(each.trace.label_name == self.label for each in self.trace.members)
        return f"{agreeing:,} of {counted(len(self.trace.members), 'path')}"

    def _evidence(self) -> Iterator[str]:
        yield self._votes()

    def _votes(self) -> str:
        trace, label, votes = self.trace, self.label, vote_shares(self.trace)
        text = f"{self.brief_support} ended in '{label}'"
        if len({each.weight for each in trace.members}) > 1:
            text += f", with {percent(votes[label])} of the weight"
        if votes[label] < max(votes.values()) - 1e-9 and not self.facts.by_threshold:
            why = (
                "is the cheaper label to give"
                if self.facts.likelier
                else "leads once the paths' estimates are averaged"
            )
            return f"{text}. That is not the largest vote, but '{label}' {why}."
        if self.facts.likelier and trace.receipt and trace.receipt.mistakes:
            return f"{text}, which is not the likeliest class but the cheaper label to give."
        return f"{text}."

    @property
    def estimate(self) -> str:
        if self.facts.counts_only:
            return super().estimate
        return f"The probabilities, averaged over all the paths, are {self._probabilities()}."


class AmountVerdict(Verdict):
    stops = _STOPS | {
        "pure": "All the rows here have the same amount, so the path ends.",
        "no_candidates": "No test is left that keeps enough rows, so the path ends.",
    }

    @property
    def value(self) -> str:
        last = amounts_at(self.trace, -1)
        if last.minimum < last.maximum:
            return f"about {self.trace.format_amount(self.trace.label)}"
        return self.trace.format_amount(self.trace.label, exact=True)

    @property
    def answer(self) -> str:
        return f"{self.trace.target} is {self.value}"

    @property
    def brief_support(self) -> str:
        return f"80% lie {between(self.trace, -1)}"

    def _evidence(self) -> Iterator[str]:
        yield self._spread("the", "have the amount")

    def _spread(self, whose: str, equal: str) -> str:
        """`whose` stands before the number of rows, and `equal` before an amount that most of them share."""
        trace, last, size = self.trace, amounts_at(self.trace, -1), self.facts.last.size
        subject = f"{'All' if last.minimum == last.maximum else 'Most'} of {whose} {counted(size)}"
        whole = ""
        if trace.conditions:
            subject += " like this"
            whole = f"; the whole table averages {trace.format_amount(amounts_at(trace, 0).mean)}"
        if last.low < last.high:
            return f"{subject} lie {between(trace, -1)}{whole}."
        value = between(trace, -1).removeprefix("at ")
        return (
            f"{subject} {equal} {value}{whole}."
            if size > 1
            else f"The only row has the amount {value}{whole}."
        )

    @property
    def estimate(self) -> str:
        return self._mean("The estimate is the mean of these rows,")

    def _mean(self, lead: str) -> str:
        last = amounts_at(self.trace, -1)
        mean, median = map(self.trace.format_amount, (last.mean, last.median))
        return f"{lead} {mean}. Their median is {median}, and 80% of them lie {between(self.trace, -1)}."


def fractions_sentence(step: Step) -> str:
    """Why a node's counts are not whole numbers. Empty if they are."""
    if all(abs(rows - round(rows)) < 1e-9 for rows in step.counts.values()):
        return ""
    return (
        "The counts are not whole numbers, because a training row whose tested value is missing is divided "
        "among the branches, in proportion to their sizes."
    )


def vote_shares(trace: Trace) -> dict[str, float]:
    """Each label's share of the paths' weight, in the order of the classes."""
    total = sum(member.weight for member in trace.members)
    shares = dict.fromkeys(trace.classes, 0.0)
    for member in trace.members:
        shares[member.trace.label_name] += member.weight / total
    return shares
