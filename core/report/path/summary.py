"""An answer for somebody who has never seen a tree: no signs, no scores, no terms of art."""

from dataclasses import dataclass

from lazypath.core.inspection.evidence import paths_of, tested
from lazypath.core.report.common.numbers import count, counted, listed
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.trace import WORDS, Trace

from .facts import Facts
from .method_wording import Verdict
from .receipt_wording import weighing_sentence
from .risk_wording import score_text
from .verdict_wording import verdict


@dataclass(frozen=True)
class Summary:
    answer: str
    approach: str
    questions: tuple[str, ...]
    outcome: str
    cautions: tuple[str, ...]


def summary(trace: Trace) -> Summary:
    said = verdict(trace)
    risk = said.risk_sentences(is_stated=False)
    outcome = [risk, said.support, weighing_sentence(said.facts), said.missing, said.recorded]
    return Summary(
        answer=f"{said.headline}." if said.facts.risk_leads else f"The predicted {said.answer}.",
        approach=_approach(said),
        questions=tuple(_question(trace, i) for i, step in enumerate(trace.steps[:-1]) if step.chosen),
        outcome=" ".join(filter(None, outcome)),
        cautions=said.cautions,
    )


def _approach(said: Verdict) -> str:
    trace, text = said.trace, said.origin
    if trace.members:
        asked = f" Between them they asked about {listed(tested(trace))}." if tested(trace) else ""
        return (
            f"{text} The search for similar rows was made along {len(paths_of(trace))} paths, each a short "
            f"list of questions, and their answers were combined.{asked}"
        )
    if trace.neighbors:
        text += f" First the {count(len(trace.neighbors))} most like this one were picked."
    text += f" Of those, {_were(trace, 0)}."
    if trace.stop == "no_signal":
        return f"{text} {said.rule}"
    if not trace.path:
        return f"{text} No question narrowed them down further."
    return (
        f"{text} They were then narrowed down, one question at a time, to those that answer as this row does:"
    )


def _question(trace: Trace, i: int) -> str:
    chosen = trace.steps[i].chosen
    assert chosen is not None
    told = chosen.phrase(WORDS)
    if chosen.op in ("<=", ">", "in", "!=") and chosen.only is None:
        told += f" (here it is {value_text(trace.instance.get(chosen.attribute))})"
    return f"{told}. That leaves {counted(trace.steps[i + 1].size)}, of which {_were(trace, i + 1)}."


def _were(trace: Trace, i: int) -> str:
    if amounts := trace.steps[i].amounts:
        average = "the average prediction" if trace.fidelity else "the average"
        return f"{average} is {trace.format_amount(amounts.mean)}"
    facts, step = Facts(trace), trace.steps[i]
    if facts.risk_leads and step.mean_score is not None:
        return f"the average score is {score_text(facts.risk, step.mean_score)}"
    held = step.counts.get(facts.shown_class, 0)
    return f"{count(held)} {'was' if held == 1 else 'were'} '{facts.shown_class}'"
