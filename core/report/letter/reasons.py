"""A letter's reasons. A rule is given as the reason only where it is one, and the letter says where it is not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lazypath.core.inspection.evidence import paths_of
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.path.cautions import counts_against, few_rows, weak_evidence
from lazypath.core.trace import Fidelity, Trace

from .terms import Terms

_MOST_FACTS = 5
_CLEAR_SHIFT = 0.05  # in the label's rate, or as a fraction of the range that holds most amounts


@dataclass(frozen=True)
class Fact:
    name: str
    text: str


@dataclass(frozen=True)
class Reasons:
    lead: str
    facts: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()


def reasons(trace: Trace, terms: Terms) -> Reasons:
    if trace.members:
        return _of_a_vote(trace, terms)
    if trace.stop == "no_signal":
        return Reasons(
            "The model found no pattern in earlier cases, so it gave its default answer. "
            "No fact about you led to this result."
        )
    if trace.fidelity and trace.fidelity.faithful is False:
        return Reasons(
            "We looked for a short list of facts that describes how the model reached this result, and found none "
            "that is reliable. We do not list reasons here, because they could mislead you."
        )
    if not trace.conditions:
        among = "the earlier cases most like yours" if trace.neighbors else "all the other cases"
        lead = f"We found no single fact that sets your case apart from {among}."
        return Reasons(lead, notes=tuple(_not_the_likeliest(trace)))
    facts = _facts(trace, terms)
    more = [f"The model also looked at {counted(len(facts) - _MOST_FACTS, 'other fact')}."] * (
        len(facts) > _MOST_FACTS
    )
    notes = _model_notes(trace, trace.fidelity) if trace.fidelity else _method_notes(trace)
    return Reasons(_lead(trace), tuple(facts[:_MOST_FACTS]), (*more, *notes))


def _lead(trace: Trace) -> str:
    if trace.fidelity:
        if trace.fidelity.faithful is None:
            return "These facts about you seem to go with this result:"
        result = "a similar amount" if trace.amount is not None else "this result"
        return f"The model usually gives {result} when these facts come together:"
    if trace.amount is not None:
        return "The estimate is the average of earlier cases that share these facts with you:"
    if _against(trace):
        return (
            "The model looked at the facts below. They are not the reason for the result: taken together, they "
            "spoke against it, but not strongly enough to change it."
        )
    return "The result rests on these facts about you, taken together:"


def _against(trace: Trace) -> bool:
    """The first case is that of a method that lets the whole table outweigh a small group."""
    counts, label = trace.steps[-1].counts, trace.label_name
    outweighed = counts.get(label, 0) < max(counts.values()) and _rate(trace, -1) < _rate(trace, 0)
    return outweighed or counts_against(trace)


def _rate(trace: Trace, step: int) -> float:
    here = trace.steps[step]
    if here.amounts and (root := trace.steps[0].amounts):
        return here.amounts.mean / (root.high - root.low or 1)
    return here.counts.get(trace.label_name, 0) / here.size if here.size else 0


def _facts(trace: Trace, terms: Terms) -> list[Fact]:
    """One for each column. The one that moved the result most comes first."""
    shifts: dict[str, float] = {terms.column(each.attribute): 0 for each in trace.conditions}
    for place, step in enumerate(trace.steps[:-1]):
        if step.chosen and (column := terms.column(step.chosen.attribute)) in shifts:
            shifts[column] += _rate(trace, place + 1) - _rate(trace, place)
    facts, is_amount = [], trace.amount is not None
    for column in sorted(shifts, key=lambda each: -(abs(shifts[each]) if is_amount else shifts[each])):
        conditions = [each for each in trace.conditions if terms.column(each.attribute) == column]
        clause = next(filter(None, (terms.clause(each, trace.instance) for each in conditions)), "")
        text = ", ".join(filter(None, [terms.value_in(trace.instance, column), clause])) + "."
        if is_amount and abs(shifts[column]) >= _CLEAR_SHIFT:
            text += f" This {'raised' if shifts[column] > 0 else 'lowered'} the estimate."
        elif shifts[column] <= -_CLEAR_SHIFT:
            text += " This spoke against the result."
        facts.append(Fact(terms.name(column), text))
    return facts


def _model_notes(trace: Trace, fidelity: Fidelity) -> Iterator[str]:
    if fidelity.faithful is None:
        yield "Too few other cases share them for us to check this, so they may not be the model's real reasons."
    elif trace.amount is None:
        yield (
            f"We checked {counted(fidelity.checked, 'other case')} with these facts, and the model gave the same "
            f"result in {'all' if fidelity.agreed == fidelity.checked else f'{fidelity.agreed:,}'} of them."
        )
    if fidelity.called:
        yield "The model may also use other information."
    else:
        yield "We found these facts by studying the model's results, so the model itself may rely on related ones."


def _method_notes(trace: Trace) -> Iterator[str]:
    last = trace.steps[-1]
    if trace.neighbors:
        yield "The model first picked the earlier cases most like yours overall. These facts count only among those."
    if few_rows(trace):
        yield "Only a few earlier cases share these facts, so the result is uncertain."
    elif trace.amount is not None:
        yield f"Your case was compared with {counted(last.size, 'earlier case')}."
    else:
        same = round(last.counts.get(trace.label_name, 0))
        yield f"Of the {round(last.size):,} earlier cases that were compared with yours, {same:,} had this result."
        if weak_evidence(trace):
            yield "The evidence for the result is weak."
    yield from _not_the_likeliest(trace)


def _not_the_likeliest(trace: Trace) -> Iterator[str]:
    probabilities = trace.probabilities
    if not trace.fidelity and probabilities and probabilities[trace.label_name] < max(probabilities.values()):
        priced = trace.receipt and trace.receipt.mistakes
        why = " The model chose it because it was set to count some mistakes as more costly than others."
        yield "This was not the most likely result." + why * bool(priced)


def _of_a_vote(trace: Trace, terms: Terms) -> Reasons:
    paths = paths_of(trace)
    agreeing = [each for each in paths if each.label_name == trace.label_name]
    uses = Counter(
        column for each in agreeing for column in dict.fromkeys(terms.column(c.attribute) for c in each.path)
    )
    facts = [
        Fact(terms.name(column), terms.value_in(trace.instance, column) + ".")
        for column, _ in uses.most_common(_MOST_FACTS)
    ]
    lead = (
        f"The model assessed your case in {counted(len(paths), 'way')} and combined the answers, so there is no "
        f"single list of reasons. This result came from {len(agreeing):,} of them."
    )
    often = " Those looked most often at the facts below, which did not all have to speak for the result:"
    return Reasons(lead + often * bool(facts), tuple(facts), tuple(_not_the_likeliest(trace)))
