"""The answer, before anything else: the label, its rule, the counts behind it, and reasons for doubt."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import streamlit as st

from lazypath.core.evaluation.held_out import HeldOutAmounts, HeldOutLabels
from lazypath.core.report.common.escape import html
from lazypath.core.report.common.numbers import counted, shortened
from lazypath.core.report.evidence.wording import record_sentences
from lazypath.core.report.path import verdict_wording
from lazypath.core.report.path.facts import Recorded
from lazypath.core.report.path.method_wording import Verdict
from lazypath.core.report.path.picture import label_colour
from lazypath.core.report.path.reasons import reasons_chart, reasons_sentences, source_sentence
from lazypath.core.report.path.training_wording import left_out_reason
from lazypath.core.trace import Trace
from lazypath.pages.ui.held_out import finished_record, measure_record
from lazypath.pages.ui.markup import swatch
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import leak_warnings

from . import twins

_LETTERS = 105  # about one line
_SIGNS = {
    "": "",
    "agrees": "✓ agrees",
    "differs": "✗ differs",
    "below": "✗ below the range",
    "inside": "✓ in the range",
    "above": "✗ above the range",
}


def draw(view: View) -> Any:
    """Returns the place for the held-out record, or None if it is not wanted or is already shown."""
    trace, place = _ranked_if_ready(view), None
    colour = label_colour(trace)
    with st.container(key="verdict", gap="xxsmall"):
        if view.guessing:
            st.html(f'<div class="lp-verdict">{subject_line(view, hidden=True)}</div>')
            return None
        answer = _answer(trace, colour, left_out_reason(trace, view.instance, view.table), brief=view.present)
        st.html(f'<div class="lp-verdict" style="--lp-class:{colour}">{subject_line(view)}{answer}</div>')
        if view.predictor.can_refit and not view.present:
            twins.draw(view)
            place = st.container(key="record")
            if held := finished_record(view):
                _record(place, trace, held)
                place = None
    with st.container(key="leaks"):
        leak_warnings({} if view.present else view.table.leaks)
    return place


def _ranked_if_ready(view: View) -> Trace:
    """A method's percentile needs the held-out record, and the page does not wait for that."""
    trace, predictor = view.trace, view.predictor
    if not predictor.has_table_scores and (held := finished_record(view)):
        predictor.refittable().keep(held)
    if predictor.has_table_scores or trace.risk is None:
        return trace
    return replace(trace, risk=replace(trace.risk, percentile=None))


def fill_in_record(view: View, place: Any) -> None:
    """Last on the page, so that the path is painted before this work begins."""
    if place is None:
        return
    with place:
        held = measure_record(view)
    if held:
        _record(place, view.trace, held)


def _record(place: Any, trace: Trace, held: HeldOutLabels | HeldOutAmounts) -> None:
    brief, detail, alarming = record_sentences(trace, held)
    place.html(_folded(f"<b>{html(brief)}</b>" if alarming else html(brief), "More", [detail]))


def _folded(summary: str, more: str, sentences: Sequence[str], first: str = "") -> str:
    """`summary` and `first` are HTML. That and the sentences appear when the summary is clicked."""
    return (
        f'<details class="lp-small"><summary>{summary} <span class="lp-more">{more}</span></summary>'
        f"{first}{html(' '.join(sentences))}</details>"
    )


def subject_line(view: View, hidden: bool = False) -> str:
    """The row's values: those on the path first, unless that would give the path away."""
    values = view.trace.instance
    texts = {
        name: "missing" if value is None else shortened(str(value), 60) for name, value in values.items()
    }
    lengths = {name: len(shortened(name, 40)) + len(text) + 4 for name, text in texts.items()}
    fits = sum(lengths.values()) <= _LETTERS
    names = list(
        dict.fromkeys([*(each.attribute for each in view.trace.path if not hidden and not fits), *values])
    )
    shown = max(1, sum(total <= _LETTERS for total in accumulate(lengths[name] for name in names)))
    items = [
        f'<span class="lp-value">{html(shortened(name, 40))} '
        + ("<i>missing</i>" if values[name] is None else f"<b>{html(texts[name])}</b>")
        + "</span> "
        for name in names
    ]
    line = f'<span class="lp-who">{html(view.subject)}</span> {"".join(items[:shown])}'
    if not (rest := items[shown:]):
        return f'<div class="lp-subject">{line}</div>'
    return (
        f'<details class="lp-subject"><summary>{line}<span class="lp-more">{len(rest):,} more</span>'
        f"</summary>{''.join(rest)}</details>"
    )


def _recorded(recorded: Recorded | None) -> str:
    if recorded is None:
        return ""
    mark = f'<b class="lp-{"alarm" if recorded.differs else "good"}">{_SIGNS[recorded.side]}</b>'
    return f'<span class="lp-recorded">Recorded in your file: <b>{html(recorded.text)}</b> {mark}</span>'


def _answer(trace: Trace, colour: str, why_left_out: str, brief: bool) -> str:
    said = verdict_wording.verdict(trace)
    rule = "".join(
        f"<mark>{html(part)}</mark>" if place % 2 else html(part)
        for place, part in enumerate(said.rule_parts)
    )
    if brief and len(said.rule) > _LETTERS:
        rule = ""  # The picture has it, and the step needs the room.
    head = (
        f'<div class="lp-head"><h2><span class="lp-lead">{html(said.lead)}:</span> '
        f'{swatch(colour)}{html(said.answer)} <span class="lp-probability">{html(said.probability)}</span>'
        f"</h2>{_recorded(said.facts.recorded)}</div>"
    )
    why = (
        f'<p class="lp-rule"><span class="lp-why">{rule}</span> '
        f'<span class="lp-support">{html(said.evidence)}</span></p>'
    )
    if brief:
        return head + why
    parts = [
        *(f'<p class="lp-risk">{html(each)}</p>' for each in [said.risk] if each),
        why,
        *(f'<p class="lp-missing">{html(each)}</p>' for each in [said.missing] if each),
        *(f'<p class="lp-caution">{html(each)}</p>' for each in said.cautions[:1]),
        _more(said, why_left_out),
    ]
    return f'{head}<div class="lp-beside"><div>{"".join(parts)}</div>{reasons_chart(trace)}</div>'


def _more(said: Verdict, why_left_out: str) -> str:
    """All that is a click away."""
    trace, others, recorded = said.trace, said.cautions[1:], said.facts.recorded
    training = f"{said.training} {why_left_out}".strip()
    notes = [*others, said.details, source_sentence(trace), *trace.notes]
    if recorded and recorded.differs:
        notes.append("The path explains the prediction, not what was recorded.")
    more = counted(len(others), "more caution") if others else "More"
    if trace.fidelity:
        training, notes = "", [*notes, training]
    if not any(notes):
        return f'<p class="lp-small">{html(training)}</p>'
    reasons = f'<span class="lp-narrow">{html(" ".join(reasons_sentences(trace)))}</span>'
    return _folded(html(training), more, [*filter(None, notes)], reasons)
