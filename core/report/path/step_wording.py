"""Each step of a trace in plain sentences: what it chose, by how much, and what befell it."""

from collections.abc import Sequence

from lazypath.core.report.common.numbers import count, counted, counts_text, listed, percent, score
from lazypath.core.trace import SIGNS, WORDS, Candidate, Event, Step, Trace

from . import amount_wording
from .facts import Facts
from .measures import margin, measures, runner_up
from .method_wording import fractions_sentence
from .risk_wording import score_text
from .verdict_wording import verdict

_STATUSES = {
    "scored": "Scored",
    "missing": "No candidate: this row's value is missing",
    "constant": "No candidate: all the rows here take one branch",
    "beyond_range": "No candidate: this row's date lies outside the training rows' dates",
    "used": "No candidate: already tested above",
    "too_few_rows": "Refused: too few rows on this row's branch",
    "abandoned": "Given up: no rows on this row's branch",
    "blocking": "Held back: it would hold up all other tests",
    "not_drawn": "No candidate: not among those drawn at random",
    "uninformative": "Left out: under 2/5 of the top attribute's information",
    "by_chance": "Passed over: its effect could be chance",
    "unused": "Passed over: changing it does not move the model",
    "below_average": "Passed over: its gain is below average",
}
_EVENTS = {
    "empty_subset": "Backtrack",
    "missing_value": "Missing value",
    "cost_override": "Costs change the label",
    "blank_branch": "No branch for this value",
    "informative": "Informative attributes",
}


def step_title(trace: Trace, i: int) -> str:
    chosen = trace.steps[i].chosen
    taken = f"test {chosen.attribute}" if chosen and i < len(trace.steps) - 1 else "the path ends"
    return f"Step {i + 1}: {'the paths vote' if trace.members and i == len(trace.steps) - 1 else taken}"


def step_sentence(trace: Trace, i: int) -> str:
    """What step `i` (from 0) had, what it chose, and by how much."""
    step, said = trace.steps[i], verdict(trace)
    parts = [f"{counted(step.size, 'row is', 'rows are')} here ({said.counts_are}{_rows_here(trace, i, 4)})."]
    parts += filter(None, [fractions_sentence(step)])
    if step.chosen:
        parts.append(_choice(step, step.chosen.attribute, measures(trace, i=i).symbol))
    if any(event.kind == "branch_abandoned" for event in step.events):
        parts.append("Every near-tie was followed to its end, and none ended better than this one.")
    if i == len(trace.steps) - 1:
        # A backtrack's own event, which follows, says how the path ends.
        parts += [] if trace.stop in (event.kind for event in step.events) else [said.stop]
    elif step.chosen:
        moved = f" and {amount_wording.moved(trace, i, said.mean_is)}" if step.amounts else ""
        parts.append(
            f"For this row {step.chosen.phrase(WORDS)}, which keeps {_kept(step, trace.steps[i + 1])}{moved}."
        )
    return " ".join(parts)


def _rows_here(trace: Trace, i: int, most_classes: int) -> str:
    step = trace.steps[i]
    return (
        f"mean {trace.format_amount(step.amounts.mean)}"
        if step.amounts
        else counts_text(step.counts, most_classes)
    )


def _choice(step: Step, attribute: str, symbol: str) -> str:
    winner, rival, ahead_by = step.winner, runner_up(step), margin(step)
    scored = f" ({symbol} {score(winner.score)})" if winner and winner.score is not None else ""
    if step.forced:
        lead = f"The test on {attribute}{scored} was forced"
    elif not scored or (ahead_by is not None and ahead_by < 0):
        lead = f"The test on {attribute}{scored} is taken"
    elif ahead_by is None:
        return f"The only candidate is {attribute}{scored}."
    else:
        lead = f"The best test is on {attribute}{scored}"
    if ahead_by is None or rival is None:
        return f"{lead}."
    place = (
        "level with"
        if ahead_by == 0
        else f"{score(abs(ahead_by))} {'ahead of' if ahead_by > 0 else 'behind'}"
    )
    return f"{lead}, {place} {rival.attribute}."


def _kept(step: Step, after: Step) -> str:
    own = step.winner.own if step.winner else None
    joined = (
        f", {count(own.joined)} of them only because their value is missing" if own and own.joined else ""
    )
    return counted(after.size) + joined


def shift_sentence(trace: Trace, i: int) -> str:
    """How step `i`'s condition moved the rate of the label. Empty for the last step, which keeps its rows."""
    if i >= len(trace.steps) - 1:
        return ""
    before, after = trace.steps[i], trace.steps[i + 1]
    if before.chosen is None or not before.size or not after.size:
        return ""
    if before.amounts:
        return amount_wording.shift_sentence(trace, i)
    knowing, facts = f"Knowing that {before.chosen.phrase(WORDS)}", Facts(trace)
    if facts.risk_leads and before.mean_score is not None and after.mean_score is not None:
        was, now = (score_text(facts.risk, each) for each in (before.mean_score, after.mean_score))
        return f"{knowing} moved the model's mean score from {was} to {now}."
    label = facts.shown_class
    old, new = (step.counts.get(label, 0) / step.size for step in (before, after))
    was, now = (f"{count(step.counts.get(label, 0))} of {count(step.size)}" for step in (before, after))
    if abs(new - old) < 1e-9:
        return f"{knowing} left the rate of '{label}' at {percent(new)} ({was} rows, then {now})."
    # Of the percentages as they are shown, so that the sentence adds up.
    points = abs(round(100 * new) - round(100 * old))
    return (
        f"{knowing} {'raised' if new > old else 'lowered'} the rate of '{label}' from {was} rows "
        f"({percent(old)}) to {now} ({percent(new)}): {'up' if new > old else 'down'} "
        f"{counted(points, 'point') if points else 'under 1 point'}."
    )


def status_text(candidate: Candidate) -> str:
    """Why an attribute was, or was not, a candidate."""
    return _STATUSES.get(candidate.status, f"No candidate: {candidate.status.replace('_', ' ')}")


def uncounted_sentence(step: Step, candidate: Candidate) -> str:
    """C4.5 scores a test on the rows that have a value. Empty if the branches hold every row."""
    missing = step.size - sum(branch.size for branch in candidate.branches)
    if missing < 1e-9 or not candidate.branches:
        return ""
    return f"This table leaves out {counted(missing)} with a missing value."


def event_title(event: Event) -> str:
    return _EVENTS.get(event.kind, event.kind.replace("_", " ").capitalize())


def event_sentence(event: Event) -> str:
    """The event's own sentence, or its name for a trace that has none."""
    return event.text or f"{event_title(event)}{f': {event.attribute}' if event.attribute else ''}."


def missing_values_sentence(events: Sequence[Event]) -> str:
    """Several `missing_value` events as one."""
    names = listed([each.attribute or "" for each in events])
    return f"This row has no value for {names}, so they are set aside and every choice is made without them."


def abandoned_title(event: Event) -> str:
    tried = event.condition.phrase(SIGNS) if event.condition else event.attribute
    return f"Tried and given up: {tried}"


def tried_nodes(event: Event) -> tuple[str, ...]:
    """The nodes of a branch that was tried and given up, each with the condition that led to it."""
    conditions = [event.condition, *(step.chosen for step in event.steps)]
    return tuple(
        f"{condition.phrase(SIGNS) if condition else 'This'} leaves {counted(step.size)} ({counts_text(step.counts)})."
        for condition, step in zip(conditions, event.steps, strict=False)
    )


def guess_question(trace: Trace, i: int) -> str:
    step = trace.steps[i]
    return (
        f"{counted(step.size, 'row is', 'rows are')} here ({_rows_here(trace, i, 6)}). Choose an attribute to "
        f"see how it splits them. Which one has the best {measures(trace, i=i).symbol}?"
    )


def guess_sentence(trace: Trace, i: int, attribute: str) -> tuple[bool, str]:
    """Whether a guess at step `i`'s test was right or tied, and where it came."""
    step, symbol = trace.steps[i], measures(trace, i=i).symbol
    scores = {each.attribute: each.score or 0 for each in step.ranked}
    own, winner = scores[attribute], step.chosen.attribute if step.chosen else attribute
    if attribute == winner:
        return True, f"The path tests {attribute}, with {symbol} {score(own)}."
    if abs(own - scores[winner]) <= 1e-9:
        return (
            True,
            f"{attribute} ties with {winner} at {symbol} {score(own)}, though the path takes {winner}.",
        )
    place = 1 + sum(each > own + 1e-9 for each in scores.values())
    return False, (
        f"{attribute} ranks {place} of {len(scores)} with {symbol} {score(own)}; "
        f"the path takes {winner}, with {score(scores[winner])}."
    )
