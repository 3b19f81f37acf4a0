"""The words for a user's own model. The label is the model's, and the rule only describes where it gives it."""

from collections.abc import Iterator

from lazypath.core.data.reading.roles.predictions import score_names
from lazypath.core.report.common.numbers import count, counted, largest, listed, percent
from lazypath.core.trace import Fidelity, Trace

LEAD = "Your model predicts"


def probability(fidelity: Fidelity) -> str:
    if fidelity.probability is not None:
        return percent(fidelity.probability)
    return "" if fidelity.score is None else f"score {_score(fidelity.score, fidelity.threshold)}"


def around_rule(trace: Trace, fidelity: Fidelity) -> tuple[str, str]:
    """The words before and after the conditions. With no conditions, the first is the whole sentence."""
    label, root = trace.label_name, trace.steps[0]
    if fidelity.faithful is False:
        return around_unfaithful_rule(trace)
    if trace.conditions:
        return f"The model {'usually says' if fidelity.faithful else 'tends to say'} '{label}' when ", "."
    if root.counts[label] == root.size:
        return f"The model gives '{label}' to every row of the table, so no rule sets this row apart.", ""
    return f"No test was taken. The model gives '{label}' to most rows of the table.", ""


def around_unfaithful_rule(trace: Trace) -> tuple[str, str]:
    none = "No short rule is faithful to the model for this row."
    return f"{none} The closest one is: " if trace.conditions else none, "."


def support(trace: Trace, fidelity: Fidelity) -> str:
    return " ".join([*_agreement(trace, fidelity), *_right(trace, fidelity), *_threshold(fidelity)])


def _agreement(trace: Trace, fidelity: Fidelity) -> Iterator[str]:
    last, root, label = trace.steps[-1], trace.steps[0], trace.label_name
    if not trace.conditions:
        yield f"It gives '{label}' to {count(root.counts[label])} of {counted(root.size)}."
        return
    yield f"{counted(last.size, 'real row meets', 'real rows meet')} this rule."
    if fidelity.agreement is not None:
        yield (
            f"The model agrees on {count(fidelity.agreed)} of the {count(fidelity.checked)} that played no part "
            f"in choosing it ({percent(fidelity.agreement)}), while it gives '{label}' to "
            f"{percent(root.counts[label] / root.size)} of all rows."
        )


def _right(trace: Trace, fidelity: Fidelity) -> Iterator[str]:
    if fidelity.recorded and fidelity.right is not None:
        yield (
            f"Where it said '{trace.label_name}'{' for such rows' * bool(trace.conditions)}, it was right "
            f"{count(fidelity.right)} of {counted(fidelity.recorded, 'time')} "
            f"({percent(fidelity.right / fidelity.recorded)})."
        )


def _threshold(fidelity: Fidelity) -> Iterator[str]:
    if fidelity.score is None or fidelity.threshold is None:
        return
    meaning = f", and a score of {fidelity.threshold:g} or more counts as '{fidelity.positive}'"
    named = fidelity.positive != score_names(fidelity.threshold)[1]
    yield f"This row's score is {_score(fidelity.score, fidelity.threshold)}{meaning * named}."


def _score(score: float, threshold: float | None) -> str:
    """With enough digits to stay on its side of the threshold."""
    cut = threshold or 0
    texts = (f"{score:.{digits}g}" for digits in range(max(3, len(f"{abs(score):.0f}")), 18))
    return next((text for text in texts if (float(text) >= cut) == (score >= cut)), repr(score))


def doubts(trace: Trace, fidelity: Fidelity) -> Iterator[str]:
    last = trace.steps[-1]
    if fidelity.faithful is False and trace.conditions:
        yield "Do not give this rule as the model's reason: the model often says something else for rows that meet it."
    elif fidelity.faithful is None and trace.conditions:
        yield (
            f"{few_checks(fidelity)} The model gives '{trace.label_name}' "
            f"to {count(last.counts[trace.label_name])} of all the {count(last.size)} that meet it."
        )


def few_checks(fidelity: Fidelity) -> str:
    few = f"Only {counted(fidelity.checked)}" if fidelity.checked else "No row"
    return f"{few} could check this rule, so it may not hold for new rows."


def training(trace: Trace, fidelity: Fidelity) -> str:
    rows = counted(trace.training_rows, "other row" if trace.left_out else "row")
    text = f"The rule was found from the model's {'labels' if trace.amount is None else 'predictions'} for {rows}"
    if fidelity.called and trace.amount is not None:
        return f"{text}. It may name a column that only goes with one that the model uses."
    if fidelity.called:
        return f"{text}, and for synthetic rows. Only real rows are counted."
    return f"{text}. The model could not be called, so the rule may name a column that only goes with one that it uses."


def estimate_sentence(trace: Trace, fidelity: Fidelity) -> str:
    each = listed([f"'{name}' {percent(rate)}" for name, rate in largest(trace.probabilities, 4).items()])
    if fidelity.probability is None:
        return f"The model gives no probabilities. Its labels for these rows are {each}."
    return f"The model's own probabilities for this row are {each}."


def approach(trace: Trace) -> str:
    return (
        "The prediction comes from your model. To describe it, we looked at what the model predicts for "
        f"{counted(trace.training_rows)}."
    )
