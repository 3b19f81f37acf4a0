"""A letter's reasons: those of the trace's ranked reasons that count towards the result, with the person's values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lazypath.core.report.common.numbers import counted
from lazypath.core.report.path.facts import Facts
from lazypath.core.trace import Trace

from .terms import Terms

_MOST_REASONS = 4
# A reason with less than this share of the first one's effect is not a main reason.
_LEAST_SHARE = 0.1


@dataclass(frozen=True)
class MainReason:
    """`columns` are as `Terms` names them. There are several if they go together."""

    columns: tuple[str, ...]
    effect: float


@dataclass(frozen=True)
class Fact:
    name: str
    text: str


@dataclass(frozen=True)
class Reasons:
    lead: str
    facts: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()


def main_reasons(trace: Trace, terms: Terms) -> list[MainReason]:
    """The strongest first. For an amount, they may raise or lower it."""
    if trace.risk is None or _only_an_unfaithful_rule(trace):
        return []
    effects: dict[tuple[str, ...], float] = defaultdict(float)
    for each in trace.reasons:
        effects[tuple(dict.fromkeys(map(terms.column, each.columns or [each.attribute])))] += each.effect

    def weight(columns: tuple[str, ...]) -> float:
        if trace.amount is not None:
            return abs(effects[columns])
        return effects[columns] if trace.risk and trace.risk.label == trace.label_name else -effects[columns]

    ranked = sorted((each for each in effects if weight(each) > 0), key=weight, reverse=True)[:_MOST_REASONS]
    return [
        MainReason(each, effects[each]) for each in ranked if weight(each) >= _LEAST_SHARE * weight(ranked[0])
    ]


def worded_reasons(facts: Facts, main: Sequence[MainReason], terms: Terms) -> Reasons:
    trace = facts.trace
    if not main:
        return Reasons(_why_none(trace), notes=tuple(_not_the_likeliest(facts)))
    lead = "These facts about you counted most towards this result, with the strongest first:"
    if trace.amount is not None:
        lead = "These facts mattered most for the estimate, with the strongest first:"
    if _from_model(trace):
        notes = ["The model also used other facts."] if len(trace.reasons) > len(main) else []
    else:
        notes = [*_evidence(facts), *_not_the_likeliest(facts)]
    return Reasons(lead, tuple(_fact(trace, each, terms) for each in main), tuple(notes))


def _from_model(trace: Trace) -> bool:
    return bool(trace.risk and trace.risk.from_model)


def _only_an_unfaithful_rule(trace: Trace) -> bool:
    return not _from_model(trace) and trace.fidelity is not None and trace.fidelity.faithful is False


def _why_none(trace: Trace) -> str:
    if trace.stop == "no_signal" and not _from_model(trace):
        why = (
            "had too few earlier cases to find a pattern"
            if trace.too_few_cases
            else "found no pattern in earlier cases"
        )
        return f"The model {why}, so it gave its default answer. No fact about you led to this result."
    if _only_an_unfaithful_rule(trace):
        return (
            "We looked for a short list of facts that describes how the model reached this result, and found none "
            "that is reliable. We do not list reasons here, because they could mislead you."
        )
    return "No single fact about you made this result more likely than it is for other people."


def _fact(trace: Trace, reason: MainReason, terms: Terms) -> Fact:
    # Of columns that go together, a name says more than its code, and a result comes after its parts.
    names = [each for each in reason.columns if not terms.takes_unit(each)]
    first = names[0] if names else reason.columns[-1]
    text = terms.value_in(trace.instance, first)
    if others := [each for each in reason.columns if each != first]:
        text += f" ({'; '.join(f'{terms.name(each)}: {terms.value_in(trace.instance, each)}' for each in others)})"
    elif place := terms.place_among_rows(trace.instance, first):
        text += f", which is {place} than in most cases"
    if trace.amount is not None:
        text += f". This {'raised' if reason.effect > 0 else 'lowered'} the estimate"
    return Fact(terms.name(first), text + ".")


def _evidence(facts: Facts) -> Iterator[str]:
    doubts, fidelity, size = set(facts.doubts), facts.trace.fidelity, facts.last.size
    if facts.trace.too_few_cases:
        yield "There were too few earlier cases to tell whether these facts really matter, so the result is a guess."
    if facts.kind == "vote":
        yield "The model assessed your case in several ways, and combined the answers."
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
            f"We checked {counted(fidelity.checked, 'other case')} like yours, and the model gave the same "
            f"result in {'all' if fidelity.agreed == fidelity.checked else f'{fidelity.agreed:,}'} of them."
        )
    if doubts & {"close_call", "says_little", "chance", "less_likely"}:
        yield "The evidence for the result is weak."
    if fidelity:
        yield "We found these facts by studying the model's results, so the model itself may rely on related ones."


def _not_the_likeliest(facts: Facts) -> Iterator[str]:
    # Under a threshold, the result is a flag, which does not claim to be the likeliest class.
    if facts.likelier and not (facts.trace.risk and facts.trace.risk.threshold is not None):
        text = "This was not the most likely result."
        if facts.trace.receipt and facts.trace.receipt.mistakes:
            text += (
                " The model chose it because it was set to count some mistakes as more costly than others."
            )
        yield text
