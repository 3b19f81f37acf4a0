"""The words for the amounts at a step: recorded amounts, or a user's model's predictions for the rows."""

from dataclasses import replace

from lazypath.core.trace import WORDS, Distribution, Trace

SCORES = (
    "A test scores well if it keeps many rows, and if the guide estimates them as it estimates this row. "
    "The Hellinger scores compare classes; to see them, cut the target into classes."
)


def amounts_at(trace: Trace, i: int) -> Distribution:
    amounts = trace.steps[i].amounts
    assert amounts is not None
    return amounts


def between(trace: Trace, i: int) -> str:
    """Where 80% of the amounts at step `i` lie."""
    amounts = amounts_at(trace, i)
    if amounts.low == amounts.high:
        return f"at {trace.format_amount(amounts.low, exact=not trace.fidelity)}"
    return f"between {trace.format_amount(amounts.low)} and {trace.format_amount(amounts.high)}"


def difference(trace: Trace, value: float) -> str:
    return replace(trace, unit=difference_unit(trace.unit)).format_amount(value)


def difference_unit(unit: str) -> str:
    """An error of 2% would be read as a fraction of the amount."""
    return "percentage points" if unit == "%" else unit


def moved(trace: Trace, i: int, what: str) -> str:
    """How step `i`'s test moved the mean, which is called `what`, as the end of a sentence."""
    before, after = amounts_at(trace, i).mean, amounts_at(trace, i + 1).mean
    old, new = trace.format_amount(before), trace.format_amount(after)
    if old == new:
        return f"leaves {what} at {new}"
    return f"{'raises' if after > before else 'lowers'} {what} from {old} to {new}"


def shift_sentence(trace: Trace, i: int) -> str:
    chosen = trace.steps[i].chosen
    assert chosen is not None
    return (
        f"Before this test, 80% of the rows lay {between(trace, i)}. "
        f"Of those where {chosen.phrase(WORDS)}, 80% lie {between(trace, i + 1)}."
    )
