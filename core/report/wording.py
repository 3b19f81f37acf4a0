"""A trace in plain sentences: counts before percentages, and nothing claimed that the rows do not show."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..criteria import CRITERIA
from ..trace import SIGNS, WORDS, Candidate, Event, Step, Trace, rule_text
from .measures import Measures, margin, measures, runner_up
from .numbers import amount, count, counted, counts_text, largest, listed, percent, score

# Fewer matching rows than this earn a warning.
THIN_SUPPORT = 5

_STOPS = {
    "pure": "All the rows here share one class, so the path ends.",
    "no_candidates": "No attribute is left that tells these rows apart, so the path ends.",
    "zero_score": "No test here is worth taking, so the path ends.",
    "empty_subset": "The chosen test leaves no training rows, so the path goes back and these rows decide.",
    "min_node": "The chosen test would leave too few rows, so the path ends and these rows decide.",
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
    "informative": "Informative attributes",
}
_GLOSSARY = {
    "hellinger": (
        "D_H: how far apart a test sends the classes. W_H-v: how much they differ on this row's own branch. "
        "Split_H: the geometric mean of the two."
    ),
    "benefit": (
        "ClassCost: what the mistakes cost under the cheapest label. ArrCost: the tests' prices so far. "
        "NodeCost: ClassCost, plus ArrCost for every row. Benefit: the fall in NodeCost."
    ),
    "multi-cost": (
        "averagegain: information gain per branch. ZTC: the test's price and wait, against the dearest. "
        "Rmc: the mistakes that it leaves, against the worst. f weighs the first against the other two; "
        "a tie goes to the smaller Rmc, then the smaller ZTC. These formulas are our reconstruction."
    ),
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
        tested = any(member.trace.path for member in trace.members)
        rules = "each with a rule of its own" if tested else "none of which took a test"
        return f"The answer combines {counted(len(trace.members), 'path')}, {rules}."
    near = f"the {counted(len(trace.neighbors), 'nearest row')}" if trace.neighbors else ""
    if not trace.path:
        return f"No test was taken, so {near or 'all the training rows'} decide."
    lead = "On its path" if _outweighed(trace) else "Because"
    return f"{lead} {rule_text(trace.path, WORDS)}{near and ', among ' + near}."


def _shrunk(trace: Trace) -> bool:
    """Whether the label follows an estimate made along the whole path, and not the last node's counts."""
    return bool(trace.settings.get("shrinkage")) and len(trace.steps) > 1 and not trace.members


def _outweighed(trace: Trace) -> bool:
    """Whether the likeliest class is the label, although it is not the commonest at the last node."""
    counts, shares, label = trace.steps[-1].counts, trace.probabilities, trace.label_name
    return (
        _shrunk(trace)
        and counts.get(label, 0) < max(counts.values())
        and shares[label] == max(shares.values())
    )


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
    if last.counts.get(top, 0) <= held:
        return text
    text += f" More were '{top}' ({count(last.counts[top])})"
    if _outweighed(trace):
        first = trace.steps[0]
        return (
            f"{text}, but this method trusts a step less the fewer rows it had, so the label comes from "
            f"higher up: of the {counted(first.size)} at the start, {count(first.counts.get(label, 0))} were '{label}'."
        )
    overridden = _shrunk(trace) or any(event.kind == "cost_override" for event in trace.events)
    return text + (f", but '{label}' is the cheaper label to give." if overridden else ".")


def _vote(trace: Trace) -> str:
    label, members = trace.label_name, trace.members
    agreeing = [member.weight for member in members if member.trace.label_name == label]
    text = f"{len(agreeing):,} of {counted(len(members), 'path')} ended in '{label}'"
    if len({member.weight for member in members}) > 1:
        text += f", with {percent(sum(agreeing) / sum(member.weight for member in members))} of the weight"
    votes = vote_shares(trace)
    costly = trace.probabilities[label] < max(trace.probabilities.values())
    if votes.get(label, 0) < max(votes.values()) - 1e-9:
        why = "is the cheaper label to give" if costly else "leads once the paths' estimates are averaged"
        return f"{text}. That is not the largest vote, but '{label}' {why}."
    cheaper = costly and trace.receipt and trace.receipt.mistakes
    return text + (", which is not the likeliest class but the cheaper label to give." if cheaper else ".")


def vote_shares(trace: Trace) -> dict[str, float]:
    """Each label's share of the paths' weight, in the order of the classes."""
    total = sum(member.weight for member in trace.members)
    shares = dict.fromkeys(trace.classes, 0.0)
    for member in trace.members:
        shares[member.trace.label_name] += member.weight / total
    return shares


def _doubts(trace: Trace) -> list[str]:
    if trace.members or not trace.steps:
        return []
    last = trace.steps[-1]
    matched = last.size - last.joined
    if last.joined and matched < 1e-9:
        return ["No training row really matches this rule: all of them count only because a value is blank."]
    if matched < THIN_SUPPORT and _shrunk(trace):
        only = counted(matched, "row matches", "rows match")
        return [f"Thin support: only {only} the whole rule, so the label also leans on the steps above."]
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
    text = _STOPS.get(trace.stop, f"The path ends here ({trace.stop.replace('_', ' ')}).")
    return text.replace(" and these rows decide", "") if _shrunk(trace) else text


def step_title(trace: Trace, i: int) -> str:
    chosen = trace.steps[i].chosen
    taken = f"test {chosen.attribute}" if chosen and i < len(trace.steps) - 1 else "the path ends"
    return f"Step {i + 1}: {taken}"


def step_sentence(trace: Trace, i: int) -> str:
    """What step `i` (from 0) had, what it chose, and by how much."""
    step = trace.steps[i]
    parts = [f"{counted(step.size, 'row is', 'rows are')} here ({counts_text(step.counts, 4)})."]
    if step.chosen:
        parts.append(_choice(step, step.chosen.attribute, measures(trace, i=i).symbol))
    if any(event.kind == "branch_abandoned" for event in step.events):
        parts.append("Every near-tie was followed to its end, and none ended better than this one.")
    if i == len(trace.steps) - 1:
        # A backtrack's own event, which follows, says how the path ends.
        parts += [] if trace.stop in (event.kind for event in step.events) else [stop_sentence(trace)]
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


def uncounted_sentence(step: Step, candidate: Candidate) -> str:
    """C4.5 scores a test on the rows that have a value. Empty if the branches hold every row."""
    blank = step.size - sum(branch.size for branch in candidate.branches)
    return (
        f"Left out, since the value is blank: {counted(blank)}."
        if blank > 1e-9 and candidate.branches
        else ""
    )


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
    if receipt.mistakes and trace.stop == "pure" and not _shrunk(trace):
        sentences.append("Those rows all share one class, so no cost of a mistake could change the label.")
    return tuple(sentences)


def estimate_sentence(trace: Trace) -> str:
    shares = [f"'{name}' {percent(share)}" for name, share in largest(trace.probabilities, 4).items()]
    if trace.members:
        return f"Estimated shares, over all the paths: {listed(shares)}."
    text = f"Estimated shares: {listed(shares)}."
    if _shrunk(trace):
        strength = count(trace.settings["shrinkage"])
        return (
            f"{text} They trust a step less the fewer rows it had: a step on n rows counts for "
            f"n / (n + {strength}) of its change in the class shares."
        )
    return f"{text} Estimates from the end of a path tend to be too confident."


def glossary(shown: Measures) -> str:
    """What the columns of a table of scores mean."""
    name = shown.criterion.removesuffix("-printed")
    return _GLOSSARY.get(name) or (f"{shown.symbol}: {CRITERIA[name].about}" if name in CRITERIA else "")


def blanks_sentence(events: Sequence[Event]) -> str:
    """Several `missing_value` events as one."""
    names = listed([each.attribute or "" for each in events])
    return f"This row has no value for {names}, so they are set aside and every choice is made without them."


def abandoned_title(event: Event) -> str:
    tried = event.condition.phrase(SIGNS) if event.condition else event.attribute
    return f"Tried and given up: {tried}"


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
