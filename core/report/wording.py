"""A trace in plain sentences: counts before percentages, and nothing claimed that the rows do not show."""

from dataclasses import dataclass

from ..trace import SIGNS, WORDS, Candidate, Event, Step, Trace, rule_text
from .measures import margin, measures, runner_up
from .numbers import amount, count, counted, counts_text, largest, listed, percent, score

# Fewer matching rows than this earn a warning.
THIN_SUPPORT = 5

_STOPS = {
    "pure": "All the rows here share one class, so the path ends.",
    "no_candidates": "No attribute is left that tells these rows apart, so the path ends.",
    "zero_score": "No test here is worth taking, so the path ends.",
    "empty_subset": "The next test left no training rows, so the path went back and these rows decide.",
    "min_node": "The next test would leave too few rows, so the path ends and these rows decide.",
    "max_depth": "The path has as many tests as it is allowed, so it ends.",
    "early_stop": "So few rows of any one class are here that the tree was not grown further.",
    "pruned": "The tree was pruned here, since further tests did not pay their way.",
    "no_branch": "The tree has no branch for this row's value, so these rows decide.",
    "vote": "Several paths were followed, and their answers were combined.",
}
_STATUSES = {
    "scored": "Scored",
    "missing": "No candidate: this row's value is blank",
    "constant": "No candidate: all the rows here take one branch",
    "used": "No candidate: already tested above",
    "too_few_rows": "Refused: too few rows on this row's branch",
    "abandoned": "Given up: no rows on this row's branch",
    "blocking": "Held back: it would hold up all other tests",
    "not_drawn": "No candidate: not among those drawn at random",
    "uninformative": "Left out: under 2/5 of the top attribute's information",
    "below_average": "Passed over: its gain is below average",
}
_EVENTS = {
    "empty_subset": "Backtrack",
    "missing_value": "Blank value",
    "cost_override": "Costs change the label",
}


@dataclass(frozen=True)
class Verdict:
    """`recorded` is empty for a row that has no class in the table."""

    headline: str
    rule: str
    support: str
    stop: str
    training: str
    recorded: str
    cautions: tuple[str, ...]


def verdict(trace: Trace) -> Verdict:
    return Verdict(
        headline=f"Predicted from similar rows: {trace.target} = {trace.label_name}",
        rule=_rule(trace),
        support=_vote(trace) if trace.members else _support(trace),
        stop=stop_sentence(trace),
        training=_training(trace),
        recorded=_recorded(trace),
        cautions=(*_doubts(trace), *trace.cautions),
    )


def _rule(trace: Trace) -> str:
    if trace.members:
        return f"The answer combines {counted(len(trace.members), 'path')}, each with a rule of its own."
    near = f"the {counted(len(trace.neighbors), 'nearest row')}" if trace.neighbors else ""
    if not trace.path:
        return f"No test was taken, so {near or 'all the training rows'} decide."
    return f"Because {rule_text(trace.path, WORDS)}{near and ', among ' + near}."


def _support(trace: Trace) -> str:
    if not trace.steps:
        return ""
    last, label = trace.steps[-1], trace.label_name
    held = last.counts.get(label, 0)
    share, was = count(held), "was" if held == 1 else "were"
    if last.joined:
        matched = last.size - last.joined
        text = (
            f"{counted(matched, 'row matches', 'rows match')}; "
            f"{counted(last.joined, 'more counts', 'more count')} because the value is blank. "
            f"{share} of these {count(last.size)} {was} '{label}'."
        )
    else:
        text = f"{share} of {counted(last.size, 'matching row')} {was} '{label}'."
    top = max(last.counts, key=lambda name: last.counts[name], default=label)
    if last.counts.get(top, 0) > held:
        text += f" More were '{top}' ({count(last.counts[top])})"
        overridden = any(event.kind == "cost_override" for event in trace.events)
        text += f", but '{label}' is the cheaper label to give." if overridden else "."
    return text


def _vote(trace: Trace) -> str:
    label, members = trace.label_name, trace.members
    agreeing = [member.weight for member in members if member.trace.label_name == label]
    text = f"{len(agreeing):,} of {counted(len(members), 'path')} ended in '{label}'"
    if len({member.weight for member in members}) > 1:
        text += f", with {percent(sum(agreeing) / sum(member.weight for member in members))} of the weight"
    return text + "."


def _doubts(trace: Trace) -> list[str]:
    if trace.members or not trace.steps:
        return []
    last = trace.steps[-1]
    matched = last.size - last.joined
    if last.joined and matched < 1e-9:
        return ["No training row really matches this rule: all of them count only because a value is blank."]
    if matched < THIN_SUPPORT:
        return [f"Thin support: the label rests on only {counted(matched, 'matching row')}."]
    return []


def _training(trace: Trace) -> str:
    rows = trace.training_rows
    if not trace.left_out:
        return f"No row was left out of training: all {count(rows)} were used." if rows else ""
    numbers = [f"{position + 1:,}" for position in trace.left_out]
    which = f"Row {numbers[0]} was" if len(numbers) == 1 else f"Rows {listed(numbers)} were"
    return f"{which} left out of training, which used {counted(rows, 'other row')}."


def _recorded(trace: Trace) -> str:
    if trace.recorded is None:
        return ""
    text = f"Recorded in your file: {trace.recorded}."
    if trace.recorded == trace.label_name:
        return f"{text} The prediction agrees."
    return f"{text} The prediction differs; the path explains the prediction, not what was recorded."


def record_sentence(label: object, right: int, given: int, description: str = "") -> str:
    """A method's held-out record for one label: it was `given` so often, and `right` so often."""
    where = f"On held-out rows of this table{f' ({description})' if description else ''}"
    if not given:
        return f"{where}, this method never predicted '{label}', so it has no record for that label."
    return (
        f"{where}, this method predicted '{label}' {counted(given, 'time')}, "
        f"and that was the recorded class {counted(right, 'time')} ({percent(right / given)})."
    )


def stop_sentence(trace: Trace) -> str:
    return _STOPS.get(trace.stop, f"The path ends here ({trace.stop.replace('_', ' ')}).")


def step_title(trace: Trace, i: int) -> str:
    chosen = trace.steps[i].chosen
    taken = chosen.phrase(SIGNS) if chosen and i < len(trace.steps) - 1 else "the path ends"
    return f"Step {i + 1}: {taken}"


def step_sentence(trace: Trace, i: int) -> str:
    """What step `i` (from 0) had, what it chose, and by how much."""
    step = trace.steps[i]
    parts = [f"{counted(step.size, 'row is', 'rows are')} here ({counts_text(step.counts)})."]
    if step.chosen:
        parts.append(_choice(step, step.chosen.attribute, measures(trace).symbol))
    if i == len(trace.steps) - 1:
        parts.append(stop_sentence(trace))
    elif step.chosen:
        parts.append(
            f"For this row {step.chosen.phrase(WORDS)}, which keeps {_kept(step, trace.steps[i + 1])}."
        )
    return " ".join(parts)


def _choice(step: Step, attribute: str, symbol: str) -> str:
    winner, rival, gap = step.winner, runner_up(step), margin(step)
    scored = f" ({symbol} {score(winner.score)})" if winner and winner.score is not None else ""
    if step.forced:
        lead = f"The test on {attribute}{scored} was forced"
    elif not scored or (gap is not None and gap < 0):
        lead = f"The test on {attribute}{scored} is taken"
    elif gap is None:
        return f"The only candidate is {attribute}{scored}."
    else:
        lead = f"The best test is on {attribute}{scored}"
    if gap is None or rival is None:
        return f"{lead}."
    place = "level with" if gap == 0 else f"{score(abs(gap))} {'ahead of' if gap > 0 else 'behind'}"
    return f"{lead}, {place} {rival.attribute}."


def _kept(step: Step, after: Step) -> str:
    own = step.winner.own if step.winner else None
    blank = f", {count(own.joined)} of them only because the value is blank" if own and own.joined else ""
    return counted(after.size) + blank


def shift_sentence(trace: Trace, i: int) -> str:
    """How step `i`'s condition moved the class shares. Empty for the last step, which keeps its rows."""
    if i >= len(trace.steps) - 1:
        return ""
    before, after, label = trace.steps[i], trace.steps[i + 1], trace.label_name
    if before.chosen is None or not before.size or not after.size:
        return ""
    old, new = (step.counts.get(label, 0) / step.size for step in (before, after))
    was, now = (f"{count(step.counts.get(label, 0))} of {count(step.size)}" for step in (before, after))
    knowing = f"Knowing that {before.chosen.phrase(WORDS)}"
    if abs(new - old) < 1e-9:
        return f"{knowing} left the share of '{label}' at {percent(new)} ({was} rows, then {now})."
    points = round(100 * abs(new - old))
    return (
        f"{knowing} {'raised' if new > old else 'lowered'} the share of '{label}' from {was} rows "
        f"({percent(old)}) to {now} ({percent(new)}): {'up' if new > old else 'down'} "
        f"{counted(points, 'point') if points else 'under 1 point'}."
    )


def status_text(candidate: Candidate) -> str:
    """Why an attribute was, or was not, a candidate."""
    return _STATUSES.get(candidate.status, f"No candidate: {candidate.status.replace('_', ' ')}")


def event_title(event: Event) -> str:
    return _EVENTS.get(event.kind, event.kind.replace("_", " ").capitalize())


def event_sentence(event: Event) -> str:
    """The event's own sentence, or its name for a trace that has none."""
    return event.text or f"{event_title(event)}{f': {event.attribute}' if event.attribute else ''}."


def has_costs(trace: Trace) -> bool:
    """Whether any test or mistake was given a cost of its own."""
    receipt = trace.receipt
    return bool(receipt and (receipt.total or receipt.all_tests or receipt.mistakes))


def receipt_sentences(trace: Trace) -> tuple[str, ...]:
    """What the tests cost, and what the label is expected to."""
    receipt, label = trace.receipt, trace.label_name
    if receipt is None:
        return ()
    bought = counted(len(receipt.purchases), "test")
    price = f"for {amount(receipt.total)} in all" if receipt.total else "at no cost"
    sentences = [f"The answer took {bought}, {price}." if receipt.purchases else "The answer took no test."]
    if receipt.all_tests:
        sentences.append(
            "This method reads the row's values in order to choose its tests, so it has in truth used every "
            f"test. Together they cost {amount(receipt.all_tests)}."
        )
    if label in receipt.expected_costs:
        sentences.append(
            f"On the rows that decided, the mistakes of answering '{label}' cost "
            f"{amount(receipt.expected_costs[label])} per row."
        )
    if receipt.mistakes and trace.stop == "pure":
        sentences.append("Those rows all share one class, so no cost of a mistake could change the label.")
    return tuple(sentences)


def estimate_sentence(trace: Trace) -> str:
    shares = [f"'{name}' {percent(share)}" for name, share in largest(trace.probabilities, 4).items()]
    return f"Estimated shares: {listed(shares)}. A path ends in few rows, so such estimates run too sure."
