"""A row's score beside those of the table, and the threshold that turns it into a label."""

import math

from lazypath.core.data.reading.roles.predictions import USUAL_THRESHOLD, score_names
from lazypath.core.report.common.numbers import percent
from lazypath.core.trace import Risk

from .facts import Facts

# A score is "close to" the usual rate within the first factor, and is given as a multiple from the second.
_CLOSE, _MULTIPLE = 1.15, 1.5


def rate(value: float) -> str:
    """A small rate keeps a decimal, since 3.5% and 4% would give different multiples."""
    if 0 < value < 0.001:
        return "under 0.1%"
    return f"{100 * value:.1f}".removesuffix(".0") + "%" if value < 0.0995 else percent(value)


def score_text(risk: Risk, score: float) -> str:
    return rate(score) if risk.is_probability else f"{score:,.0f}" if abs(score) >= 100 else f"{score:.3g}"


def own_score(risk: Risk) -> str:
    """The row's score, with enough digits to stay on its side of the threshold."""
    assert risk.score is not None
    scale, sign = (100, "%") if risk.is_probability else (1, "")
    text, cut = score_text(risk, risk.score), risk.threshold
    if cut is None or risk.score == cut or text != score_text(risk, cut):
        return text
    texts = ([f"{scale * each:.{digits}g}" for each in (risk.score, cut)] for digits in range(3, 13))
    return next((own + sign for own, other in texts if own != other), text)


def comparison(facts: Facts) -> str:
    """Such as "about 12 times the usual rate (3.5%), and higher than 99% of rows"."""
    risk = facts.risk
    assert risk.score is not None
    assert risk.usual is not None
    times, usual = risk.score / (risk.usual or 1), score_text(risk, risk.usual)
    if not risk.is_probability:
        side = "above" if risk.score > risk.usual else "below" if risk.score < risk.usual else "at"
        text = f"{side} the table's mean ({usual})"
    elif times >= _MULTIPLE:
        multiple = f"{times:.1f}".removesuffix(".0") if times < 3 else f"{times:,.0f}"
        text = f"about {multiple} times the usual rate ({usual})"
    else:
        side = "above" if times > _CLOSE else "below" if times < 1 / _CLOSE else "close to"
        text = f"{side} the usual rate ({usual})"
    return text if facts.percentile is None else f"{text}, and {standing(facts.percentile)}"


def standing(percentile: float) -> str:
    if percentile < 1:
        return "among the lowest in the table"
    return f"higher than {min(math.floor(percentile + 1e-9), 99)}% of rows"


def threshold_sentence(facts: Facts) -> str:
    """Empty if no threshold was chosen."""
    trace, risk = facts.trace, facts.risk
    cut = risk.threshold
    if cut is None or (trace.fidelity and cut == USUAL_THRESHOLD and risk.top is None):
        return ""
    least = f"{100 * cut:.3g}%" if risk.is_probability else f"{cut:g}"
    if risk.top is not None:
        text = f"The top {100 * risk.top:g}% of rows get '{risk.label}', which takes {least} or more."
    elif risk.label == score_names(cut)[1]:
        return ""
    else:
        text = f"A score of {least} or more counts as '{risk.label}'."
    if trace.receipt and trace.receipt.mistakes:
        text += " This overrules the cost matrix."
    return text
