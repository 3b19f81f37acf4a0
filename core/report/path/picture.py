"""What a picture of a path shows, apart from how it is laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix

from lazypath.core.report.common.colours import AMOUNT, NEUTRAL, class_colours
from lazypath.core.report.common.numbers import count, counted, largest, percent, shortened
from lazypath.core.trace import SIGNS, Candidate, Condition, Distribution, Event, Step, Trace, rule_text

from .facts import Facts
from .risk_wording import own_score, score_text
from .verdict_wording import verdict as verdict_of

_MOST_OTHERS = 3
_MOST_DETOURS = 3
_MOST_MEMBERS = 8
_NAME_LETTERS = 22
_BACKTRACKS = ("empty_subset", "no_branch")


@dataclass(frozen=True)
class Card:
    """A node, a branch not taken, or a member of a vote."""

    heading: str
    counts: Mapping[str, float]
    note: str = ""
    label: str = ""  # that a member votes for
    mean: str = ""  # of the rows, if the target is an amount
    amounts: Distribution | None = None

    @property
    def size(self) -> float:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Detour:
    """A branch that led nowhere. If it was `walked`, there is a way back. `others` are its test's other branches."""

    title: str
    lines: tuple[str, ...]
    walked: bool
    others: tuple[Card, ...] = ()


@dataclass(frozen=True)
class PathNode:
    """A node, with what leaves it beside the path: `others` are the other branches of the attribute `tested`."""

    card: Card
    tested: str
    others: tuple[Card, ...]
    detours: tuple[Detour, ...]


@dataclass(frozen=True)
class Picture:
    levels: tuple[PathNode, ...]
    members: tuple[Card, ...]
    label: str
    verdict: str
    colours: Mapping[str, str]
    names: Mapping[str, str]  # each class, short enough for a card
    ends: tuple[str, str] | None = None  # of the axis under the histograms, if the target is an amount

    def stripes(self, counts: Mapping[str, float], width: int) -> list[tuple[str, int]]:
        """(colour, width) for each class, filling `width`. However rare, a class that is shown gets 1."""
        shown = largest(counts, min(12, width))
        parts = [(self.colours.get(name, NEUTRAL), n) for name, n in shown.items()]
        size = sum(counts.values())
        if (rest := size - sum(shown.values())) > 1e-9 and len(parts) < width:
            parts.append((NEUTRAL, rest))
        widths = [max(1, round(width * n / size)) for _, n in parts]
        while widths and (excess := sum(widths) - width):
            widths[widths.index(max(widths))] -= 1 if excess > 0 else -1
        return [(colour, each) for (colour, _), each in zip(parts, widths, strict=True)]

    def legend(self, counts: Mapping[str, float], letters: int) -> list[list[tuple[str, str]]]:
        """Lines of (colour, a class with its count), each of about so many `letters`."""
        if self.ends:
            return []
        shown = largest(counts, 4)
        items = [
            (self.colours.get(name, NEUTRAL), f"{self.names[name]}: {count(n)}") for name, n in shown.items()
        ]
        if hidden := sum(map(bool, counts.values())) - len(shown):
            rest = sum(counts.values()) - sum(shown.values())
            items.append((NEUTRAL, f"{counted(hidden, 'more class', 'more classes')}: {count(rest)}"))
        lines: list[list[tuple[str, str]]] = []
        for item in items:
            if not lines or sum(len(text) + 4 for _, text in [*lines[-1], item]) > letters + 2:
                lines.append([])
            lines[-1].append(item)
        return lines


def picture(trace: Trace) -> Picture:
    levels = tuple(
        PathNode(
            _card(trace, i),
            step.chosen.attribute if step.chosen else "",
            _others(step, step.winner, trace),
            _detours(trace, i),
        )
        for i, step in enumerate(trace.steps)
    )
    if amounts := trace.steps[0].amounts:
        verdict = shortened(f"{trace.target}: {verdict_of(trace).value}", 54)
        # The rows are counted under one name, which carries the colour of the ribbons and of the answer.
        (rows,) = trace.steps[0].counts
        return Picture(levels, (), rows, verdict, {rows: AMOUNT}, {rows: rows}, axis_ends(trace, amounts))
    facts, classes, verdict = Facts(trace), trace.classes, f"{trace.target} = {trace.label_name}"
    if facts.risk_leads:
        verdict = f"{facts.risk.label if facts.risk.is_probability else 'Score'}: {own_score(facts.risk)}"
    return Picture(
        levels,
        _members(trace),
        facts.shown_class,
        shortened(verdict, 54),
        class_colours(classes),
        _short(classes),
    )


def label_colour(trace: Trace) -> str:
    return (
        class_colours(trace.classes).get(Facts(trace).shown_class, NEUTRAL)
        if trace.amount is None
        else AMOUNT
    )


def axis_ends(trace: Trace, amounts: Distribution) -> tuple[str, str]:
    """The first and the last bar also hold the rows beyond them."""
    low, high = amounts.edges[0], amounts.edges[-1]
    return (
        trace.format_amount(low, exact=True) + (" or less" if amounts.minimum < low else ""),
        trace.format_amount(high, exact=True) + (" or more" if amounts.maximum > high else ""),
    )


def _short(names: Sequence[str]) -> dict[str, str]:
    """Names that differ only in the middle, where they would be cut, lose their common start instead."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(shortened(name, _NAME_LETTERS), []).append(name)
    short = {}
    for text, alike in groups.items():
        start = len(commonprefix(alike)) - _NAME_LETTERS // 3  # noqa: RUF071 (names, not paths)
        for name in alike:
            short[name] = shortened(f"…{name[start:]}", _NAME_LETTERS) if len(alike) > 1 else text
    return short


def _card(trace: Trace, i: int) -> Card:
    step = trace.steps[i]
    note = f"{count(step.joined)} with a missing value" if step.joined else ""
    if step.mean_score is not None and (facts := Facts(trace)).risk_leads:
        note = f"mean score {score_text(facts.risk, step.mean_score)}"
    mean = trace.format_amount(step.amounts.mean) if step.amounts else ""
    if i == 0:
        # Only a vote's own paths name no method.
        rows = "All training rows" if trace.method else "This path's sample"
        rows = "The model on all rows" if trace.fidelity else rows
        return Card(
            "Nearest rows" if trace.neighbors else rows, step.counts, note, mean=mean, amounts=step.amounts
        )
    above = trace.steps[i - 1]
    heading = above.chosen.phrase(SIGNS) if above.chosen else "Same rows, next attribute"
    note = "; ".join(filter(None, ["forced test" if above.forced else "", note]))
    return Card(heading, step.counts, note, mean=mean, amounts=step.amounts)


def _others(step: Step, test: Candidate | None, trace: Trace | None = None) -> tuple[Card, ...]:
    """The largest branches not taken, and the rest folded into one. The `trace` writes their means."""
    branches = [each for each in test.branches if not each.own and each.size] if test else []
    named = sorted((each for each in branches if not each.folds), key=lambda each: -each.size)
    fits = len(branches) == len(named) <= _MOST_OTHERS
    shown = {id(each) for each in (named if fits else named[: _MOST_OTHERS - 1])}
    cards = [
        Card(
            each.label,
            each.counts,
            mean=trace.format_amount(each.mean) if trace and each.mean is not None else "",
        )
        for each in branches
        if id(each) in shown
    ]
    if rest := [each for each in branches if id(each) not in shown]:
        counts = {name: sum(each.counts.get(name, 0) for each in rest) for name in step.counts}
        cards.append(Card(counted(sum(each.folds or 1 for each in rest), "other value"), counts))
    return tuple(cards)


def _detours(trace: Trace, i: int) -> tuple[Detour, ...]:
    step = trace.steps[i]
    # A last step's test was undone. An event may tell of the same test, which is drawn once.
    undone = step.chosen if i == len(trace.steps) - 1 else None
    events = [each for each in step.events if not (undone and each.attribute == undone.attribute)]
    detours = list(filter(None, (_detour(event, step) for event in events)))
    detours += [_undone(trace.stop, step, undone)] if undone else []
    if len(detours) > _MOST_DETOURS:
        rest = detours[_MOST_DETOURS - 1 :]
        folded = Detour(f"{len(rest):,} more branches given up", (), any(each.walked for each in rest))
        return (*detours[: _MOST_DETOURS - 1], folded)
    return tuple(detours)


def _undone(stop: str, step: Step, condition: Condition) -> Detour:
    own, others = step.winner.own if step.winner else None, _others(step, step.winner)
    if stop in _BACKTRACKS:
        return Detour("✕ Dead end: no rows", (condition.phrase(SIGNS),), True, others)
    lines = (condition.phrase(SIGNS), *([counted(own.size)] if own else []))
    return Detour(
        {"min_node": "Too few rows", "not_significant": "Could be chance"}.get(stop, "Not followed"),
        lines,
        False,
        others,
    )


def _detour(event: Event, step: Step) -> Detour | None:
    candidate = step.candidate(event.attribute) if event.attribute else None
    condition = event.condition or (candidate.own.condition if candidate and candidate.own else None)
    test = (condition.phrase(SIGNS),) if condition else (event.attribute,) if event.attribute else ()
    if event.kind in _BACKTRACKS:
        return Detour("✕ Dead end: no rows", test, True, _others(step, candidate))
    if event.kind == "backtrack_avoided":
        return Detour("Dead end avoided", (*test, "0 rows"), walked=False)
    ended = (
        (f"{counted(len(event.steps), 'step')}, to {counted(event.steps[-1].size)}",) if event.steps else ()
    )
    if event.kind == "pruned":
        return Detour("Pruned away", (*test, *ended), walked=False)
    if event.steps or event.kind == "branch_abandoned":
        return Detour("Tried and given up", (*test, *ended), walked=True)
    return None


def _members(trace: Trace) -> tuple[Card, ...]:
    """The heaviest paths of a vote, each with the rows at its end."""
    total = sum(member.weight for member in trace.members)
    uneven = len({member.weight for member in trace.members}) > 1
    heaviest = sorted(enumerate(trace.members, 1), key=lambda pair: -pair[1].weight)[:_MOST_MEMBERS]
    cards = [
        Card(
            f"Path {number} → {member.trace.label_name}"
            + (f" ({percent(member.weight / total)})" if uneven else ""),
            member.trace.steps[-1].counts if member.trace.steps else {},
            rule_text(member.trace.path, SIGNS) or "no test",
            member.trace.label_name,
        )
        for number, member in heaviest
    ]
    if hidden := len(trace.members) - len(cards):
        cards.append(Card(f"and {counted(hidden, 'more path')}", {}))
    return tuple(cards)
