"""One row's two answers side by side, and the reasons that account for the difference."""

from lazypath.core.inspection.diff import Diff, ReasonChange
from lazypath.core.report.common.numbers import listed
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.report.path.risk_wording import score_text
from lazypath.core.trace import Trace
from lazypath.core.trace.conditions import WORDS, rule_text
from lazypath.core.trace.selection import matches

from .sections import TableSection, side_headings

_MOST_NAMED, _MOST_SHOWN = 3, 8


def row_section(diff: Diff) -> TableSection:
    row = diff.row
    assert row is not None
    traces = (row.old, row.new)
    before, after = map(_answer, traces)
    headline = f"The answer for row {diff.table.row_name(row.position)} " + (
        f"stays {after}." if before == after else f"goes from {before} to {after}."
    )
    cells = [["Predicted", before, after, ""]]
    if row.new.amount is None and any(each.score is not None for each in traces):
        cells.append(["Score", *map(_score, traces), ""])
    cells.append(["Rule", *(rule_text(each.conditions, WORDS) or "(no single rule)" for each in traces), ""])
    cells += [
        [_fact(each), *(_effect(row.new, size) for size in (each.before, each.after, each.change))]
        for each in (row.reasons or ())[:_MOST_SHOWN]
    ]
    method = []
    if row.reasons and row.new.risk:
        unit = f"the log-odds of '{row.new.risk.label}'" if row.new.risk.is_probability else "the score"
        method.append(
            f"Each number is how far the fact moves {unit if row.new.amount is None else 'the estimate'}."
        )
    if diff.periods and diff.new.predictor.can_refit:
        method.append("Each answer is learned from the rows of its own period.")
    return TableSection(
        headline,
        [_account(row.reasons), *_segments(diff, row.position)],
        headings=["", *side_headings(diff), "Change"],
        cells=cells,
        method=method,
    )


def _account(reasons: tuple[ReasonChange, ...] | None) -> str:
    if reasons is None:
        return "The two scores do not measure the same thing, so their reasons cannot be compared."
    if not reasons:
        return "Both answers have the same reasons."
    return f"The reasons differ most in {listed([each.attribute for each in reasons[:_MOST_NAMED]])}."


def _segments(diff: Diff, position: int) -> list[str]:
    """Two short rules may both miss the change that the row's segment shows."""
    values = diff.table.all_columns.iloc[[position]]
    return [
        f"The row is in segment {number}, where {rule_text(each.conditions, WORDS)}."
        for number, each in enumerate(diff.search.segments, 1)
        if matches(each.conditions, values)[0]
    ]


def _answer(trace: Trace) -> str:
    return f"'{trace.label_name}'" if trace.amount is None else trace.format_amount(trace.amount)


def _score(trace: Trace) -> str:
    if trace.risk is None or trace.score is None:
        return ""
    return f"{score_text(trace.risk, trace.score)} for '{trace.risk.label}'"


def _fact(reason: ReasonChange) -> str:
    return f"{reason.attribute} is {value_text(reason.value)}"


def _effect(trace: Trace, size: float) -> str:
    if not size:
        return "no effect"
    return f"{size:+.2f}" if trace.amount is None else f"{'+' if size > 0 else ''}{trace.format_amount(size)}"
