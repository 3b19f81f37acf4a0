"""A letter's reasons. A rule is given as the reason only where it is one, and the letter says where it is not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lazypath.core.inspection.evidence import paths_of
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.path.facts import Facts

from .terms import Terms

_MOST_FACTS = 5
_CLEAR_SHIFT = 0.05  # in the label's rate, or as a fraction of the range that holds most amounts
_LEADS = {
    "path": "The result rests on these facts about you, taken together:",
    "amount": "The estimate is the average of earlier cases that share these facts with you:",
    "model": "The model usually gives this result when these facts come together:",
    "model_amount": "The model usually gives a similar amount when these facts come together:",
}


@dataclass(frozen=True)
class Fact:
    name: str
    text: str


@dataclass(frozen=True)
class Reasons:
    lead: str
    facts: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()


def reasons(facts: Facts, terms: Terms) -> Reasons:
    trace = facts.trace
    if facts.kind == "vote":
        return _of_a_vote(facts, terms)
    if trace.stop == "no_signal":
        why = (
            "had too few earlier cases to find a pattern"
            if trace.too_few_cases
            else "found no pattern in earlier cases"
        )
        return Reasons(
            f"The model {why}, so it gave its default answer. No fact about you led to this result."
        )
    if trace.fidelity and trace.fidelity.faithful is False:
        return Reasons(
            "We looked for a short list of facts that describes how the model reached this result, and found none "
            "that is reliable. We do not list reasons here, because they could mislead you."
        )
    if not trace.conditions:
        among = "the earlier cases most like yours" if trace.neighbors else "all the other cases"
        lead = f"We found no single fact that sets your case apart from {among}."
        return Reasons(lead, notes=tuple(_not_the_likeliest(facts)))
    lines = list(_by_column(facts, terms))
    notes = [*_evidence(facts), *_not_the_likeliest(facts)]
    if len(lines) > _MOST_FACTS:
        notes.insert(0, f"The model also looked at {counted(len(lines) - _MOST_FACTS, 'other fact')}.")
    return Reasons(_lead(facts), tuple(lines[:_MOST_FACTS]), tuple(notes))


def _lead(facts: Facts) -> str:
    if "unchecked" in facts.doubts:
        return "These facts about you seem to go with this result:"
    if facts.against:
        return (
            "The model looked at the facts below. They are not the reason for the result: taken together, they "
            "spoke against it, but not strongly enough to change it."
        )
    return _LEADS[facts.kind]


def _by_column(facts: Facts, terms: Terms) -> Iterator[Fact]:
    """The column that moved the result most comes first."""
    trace, is_amount = facts.trace, facts.trace.amount is not None
    shifts: dict[str, float] = defaultdict(float)
    for attribute, effect in facts.effects.items():
        shifts[terms.column(attribute)] += effect
    for column in sorted(shifts, key=lambda each: -(abs(shifts[each]) if is_amount else shifts[each])):
        conditions = [each for each in trace.conditions if terms.column(each.attribute) == column]
        clause = next(filter(None, (terms.clause(each, trace.instance) for each in conditions)), "")
        text = ", ".join(filter(None, [terms.value_in(trace.instance, column), clause])) + "."
        if is_amount and abs(shifts[column]) >= _CLEAR_SHIFT:
            text += f" This {'raised' if shifts[column] > 0 else 'lowered'} the estimate."
        elif shifts[column] <= -_CLEAR_SHIFT:
            text += " This spoke against the result."
        yield Fact(terms.name(column), text)


def _evidence(facts: Facts) -> Iterator[str]:
    doubts, fidelity, size = set(facts.doubts), facts.trace.fidelity, facts.last.size
    if facts.trace.too_few_cases:
        yield "There were too few earlier cases to tell whether these facts really matter, so the result is a guess."
    if "only_nearest" in doubts:
        yield "The model first picked the earlier cases most like yours overall. These facts count only among those."
    if "unchecked" in doubts:
        yield "Too few other cases share them for us to check this, so they may not be the model's real reasons."
    elif doubts & {"no_real_match", "few_rows", "few_cases"}:
        yield "Only a few earlier cases share these facts, so the result is uncertain."
    elif facts.kind == "path":
        same = round(facts.held)
        yield f"Of the {round(size):,} earlier cases that were compared with yours, {same:,} had this result."
    elif facts.kind == "amount":
        yield f"Your case was compared with {counted(size, 'earlier case')}."
    elif facts.kind == "model" and fidelity:
        yield (
            f"We checked {counted(fidelity.checked, 'other case')} with these facts, and the model gave the same "
            f"result in {'all' if fidelity.agreed == fidelity.checked else f'{fidelity.agreed:,}'} of them."
        )
    if doubts & {"close_call", "says_little", "chance", "less_likely"}:
        yield "The evidence for the result is weak."
    if fidelity and fidelity.called:
        yield "The model may also use other information."
    elif fidelity:
        yield "We found these facts by studying the model's results, so the model itself may rely on related ones."


def _not_the_likeliest(facts: Facts) -> Iterator[str]:
    if facts.likelier:
        text = "This was not the most likely result."
        if facts.trace.receipt and facts.trace.receipt.mistakes:
            text += (
                " The model chose it because it was set to count some mistakes as more costly than others."
            )
        yield text


def _of_a_vote(facts: Facts, terms: Terms) -> Reasons:
    trace, paths = facts.trace, paths_of(facts.trace)
    agreeing = [each for each in paths if each.label_name == trace.label_name]
    uses = Counter(
        column for each in agreeing for column in dict.fromkeys(terms.column(c.attribute) for c in each.path)
    )
    lines = tuple(
        Fact(terms.name(column), terms.value_in(trace.instance, column) + ".")
        for column, _ in uses.most_common(_MOST_FACTS)
    )
    lead = (
        f"The model assessed your case in {counted(len(paths), 'way')} and combined the answers, so there "
        f"is no single list of reasons. This result came from {len(agreeing):,} of them."
    )
    if lines:
        lead += " Those looked most often at the facts below, which did not all have to speak for the result:"
    return Reasons(lead, lines, tuple(_not_the_likeliest(facts)))
