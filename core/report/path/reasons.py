"""A trace's ranked reasons, in words and as a small chart. What raises the score stands apart from what lowers it."""

from dataclasses import dataclass

from markupsafe import Markup

from lazypath.core.report.common.numbers import listed, shortened
from lazypath.core.report.common.templates import environment
from lazypath.core.trace import Reason, Trace
from lazypath.core.trace.risk import strength

from .amount_wording import difference
from .risk_wording import score_text

# Beside the rule there is room for this many. A reason that is this small beside the largest is left out.
_MOST_SHOWN, _LEAST_SHARE = 5, 0.05


@dataclass(frozen=True)
class Bar:
    """`size` is the effect in words, and `length` its fraction of the largest."""

    reason: Reason
    size: str
    length: float


@dataclass(frozen=True)
class Side:
    heading: str
    raises: bool
    bars: tuple[Bar, ...]


def sides(trace: Trace, most: int = _MOST_SHOWN) -> list[Side]:
    """The side with the largest reason comes first."""
    if not trace.reasons:
        return []
    largest = abs(trace.reasons[0].effect)
    shown = [each for each in trace.reasons[:most] if abs(each.effect) >= _LEAST_SHARE * largest]
    bars: dict[bool, list[Bar]] = {}
    for each in shown:
        bars.setdefault(each.effect > 0, []).append(Bar(each, _size(trace, each), abs(each.effect) / largest))
    return [Side(_heading(trace, raises), raises, tuple(own)) for raises, own in bars.items()]


def reasons_sentences(trace: Trace) -> list[str]:
    return [
        f"{side.heading}: {'; '.join(f'{bar.reason}, {bar.size}' for bar in side.bars)}."
        for side in sides(trace)
    ]


def source_sentence(trace: Trace) -> str:
    """Where the reasons come from, and which of them are not shown."""
    if not (trace.risk and trace.reasons):
        return ""
    text = "The reasons are the path's own steps, each with the change that it made."
    if trace.risk.from_model:
        text = "The reasons come from asking the model about mixtures of this row and other rows."
    hidden = trace.reasons[sum(len(side.bars) for side in sides(trace)) :]
    return (
        f"{text} Smaller effects come from {listed([each.attribute for each in hidden], 5)}."
        if hidden
        else text
    )


def reasons_chart(trace: Trace) -> Markup:
    """HTML for `reasons.css`. It is empty if there are no reasons."""
    if not (found := sides(trace, _MOST_SHOWN)):
        return Markup()
    return Markup(environment().get_template("reasons.html.jinja").render(sides=found, shortened=shortened))


def _heading(trace: Trace, raises: bool) -> str:
    assert trace.risk is not None
    if trace.risk.is_probability:
        return f"What makes '{trace.risk.label}' {'more' if raises else 'less'} likely"
    return f"What {'raises' if raises else 'lowers'} the {'score' if trace.amount is None else 'estimate'}"


def _size(trace: Trace, reason: Reason) -> str:
    assert trace.risk is not None
    if trace.too_few_cases:
        return "uncertain"  # its size could be chance
    if trace.risk.is_probability:
        return strength(reason.effect)
    size = abs(reason.effect)
    return f"by {score_text(trace.risk, size) if trace.amount is None else difference(trace, size)}"
