"""What would change an estimated amount, and how far to trust it, in sentences."""

import math

from lazypath.core.algorithms.counterfactuals import Sweep
from lazypath.core.data.profile import cell_text
from lazypath.core.evaluation.held_out import AmountErrors
from lazypath.core.inspection.many_rows import Labelled
from lazypath.core.inspection.stability import KEPT, AmountStability
from lazypath.core.report.common.numbers import counted, percent
from lazypath.core.report.path.amount_wording import difference_unit
from lazypath.core.trace import Trace, amount_text


def error_sentence(errors: AmountErrors, unit: str, where: str = "On held-out rows of this table") -> str:
    """Beside the answer that needs no model."""
    error, trivial = (
        amount_text(each, difference_unit(unit), errors.trivial_error)
        for each in (errors.error, errors.trivial_error)
    )
    text = (
        f"{where}, the estimate is off by {error} on average. Always predicting the mean is off by {trivial}"
    )
    return (
        f"{text}." if errors.beats_trivial or not errors.error else f"{text}, so the estimates do not help."
    )


def coverage_sentence(errors: AmountErrors) -> str:
    text = f"The 80% range held the recorded amount for {percent(errors.coverage or 0)} of {counted(errors.rows)}"
    how = f" The rows were held out in {errors.description}." if errors.description else ""
    return text + ("." if errors.r2 is None else f", and R² is {errors.r2:z.2f}.") + how


def stability_sentence(trace: Trace, stability: AmountStability) -> str:
    low, high = map(trace.format_amount, (stability.lowest, stability.highest))
    return (
        f"Asked again {stability.times} times, each time on a random {percent(KEPT)} of the training rows, the "
        f"method {f'always estimated {low}' if low == high else f'gave estimates from {low} to {high}'}."
    )


def goal_phrase(trace: Trace, bounds: tuple[float, float]) -> str:
    ways = [
        f"{way} to {trace.format_amount(bound)}"
        for way, bound in zip(("down", "up"), bounds, strict=True)
        if math.isfinite(bound)
    ]
    return f"takes the estimate {' or '.join(ways)}" if ways else "moves the estimate"


def sweep_sentence(trace: Trace, sweep: Sweep) -> str:
    if sweep.amounts is None or not len(sweep.amounts):
        return f"No training row has a value of {sweep.attribute}."
    low, high = (int(each) for each in (sweep.amounts.argmin(), sweep.amounts.argmax()))
    least, most = (trace.format_amount(sweep.amounts[each]) for each in (low, high))
    if least == most:
        return f"With all else as it is, the estimate stays at {least}, whatever {sweep.attribute} is."
    return (
        f"With all else as it is, the estimate runs from {least}, when {sweep.attribute} is "
        f"{cell_text(sweep.values[low])}, to {most}, when it is {cell_text(sweep.values[high])}."
    )


def moved_sentence(old: Trace, new: Trace) -> str:
    before, after = old.format_amount(old.label), old.format_amount(new.label)
    if before == after:
        return f"The estimate stays at {after}."
    return f"The estimate {'rises' if new.label > old.label else 'falls'} from {before} to {after}."


def estimated_sentences(labelled: Labelled, unit: str) -> list[str]:
    amounts = labelled.answered["amount"]
    low, high = (
        amount_text(each, unit, amounts.max() - amounts.min()) for each in (amounts.min(), amounts.max())
    )
    sentences = [
        f"Estimated {counted(len(amounts))}, {f'at {low}' if low == high else f'from {low} to {high}'}."
    ]
    if errors := labelled.errors:
        sentences.append(
            error_sentence(errors, unit, f"On the {counted(errors.rows)} with a recorded amount")
        )
        if errors.coverage is not None:
            sentences.append(coverage_sentence(errors))
    return sentences
