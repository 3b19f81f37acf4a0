"""The sentence for each of `Facts.doubts`. A page shows the first beside the answer."""

from lazypath.core.report.common.numbers import counted, listed, percent
from lazypath.core.trace import WORDS, Trace

from .facts import Facts


def caution(facts: Facts, doubt: str) -> str:
    trace, label = facts.trace, facts.trace.label_name
    match doubt:
        case "no_real_match":
            return "No training row really matches this rule. All of them are counted only because a value is missing."
        case "only_nearest":
            return _only_among_neighbors(trace)
        case "few_rows":
            rows = counted(facts.last.size - facts.last.joined, "row matches", "rows match")
            return f"Only {rows} this rule, so it may not hold for new rows."
        case "few_cases":
            cases = counted(trace.independent_rows or 0, "case")
            return f"The matching rows are repeats of only {cases}, so the rule may not hold for others."
        case "close_call":
            figure = "" if facts.counts_only else f" ({percent(trace.probabilities[facts.rival])})"
            return f"This is a close call: '{facts.rival}' may be just as likely{figure}."
        case "says_little":
            return f"This rule says little: '{label}' is about as likely here as in the whole table."
        case "chance":
            label = facts.shown_class
            return f"This rule could be chance: it has too few rows to show that it changes the odds of '{label}'."
        case "less_likely":
            return f"This rule makes '{label}' less likely than in the whole table, but it is still the best answer."
        case "unfaithful" if facts.risk_leads:
            return "Do not give this rule as the model's reason: rows that meet it often get quite different scores."
        case "unfaithful":
            return (
                "Do not give this rule as the model's reason: the model often says something else for rows "
                "that meet it."
            )
        case "unchecked":
            return _few_checks(facts)
    side = "more" if facts.last.amounts and trace.label > facts.last.amounts.maximum else "less"
    return f"The model predicts {side} for this row than for any other row that meets the rule."


def _only_among_neighbors(trace: Trace) -> str:
    text = f"The rule holds only among the {counted(len(trace.neighbors), 'nearest row')}, not in the whole table."
    if trace.neighborhood is None:
        return text
    if shared := [each.phrase(WORDS) for each in trace.neighborhood.shared]:
        return f"{text} In most of them, {listed(shared)}."
    return f"{text} They resemble this row overall, but share no single value or narrow range."


def _few_checks(facts: Facts) -> str:
    trace = facts.trace
    few = f"Only {counted(trace.fidelity.checked)}" if trace.fidelity and trace.fidelity.checked else "No row"
    text = f"{few} could check this rule, so it may not hold for new rows."
    if facts.kind == "model" and not facts.risk_leads:
        text += f" The model gives '{trace.label_name}' to {facts.held:,} of all the {facts.last.size:,} that meet it."
    return text
