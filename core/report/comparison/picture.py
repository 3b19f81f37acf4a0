"""Paths side by side, as an HTML table: a column for each path and a line for each step.

Text keeps its size however many paths there are, which it would not in a scaled drawing.
"""

from dataclasses import dataclass, replace

from lazypath.core.inspection.comparison import Comparison
from lazypath.core.report.common.colours import ACCENT, DARK, LIGHT, class_colours
from lazypath.core.report.common.numbers import counted, listed, shortened
from lazypath.core.report.common.templates import environment
from lazypath.core.report.path.picture import Card, Detour, Picture, label_colour, picture
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import SIGNS, Trace

from .wording import reason, stop_phrase

_MOST_MEMBERS = 4
_MOST_LETTERS = 120
_MOST_SHARED = 4


@dataclass(frozen=True)
class _Cell:
    """A node's rows, and what the path does with them. It spans all columns while the paths are one."""

    node: Card
    facts: tuple[str, ...]
    move: str
    notes: tuple[str, ...]
    detours: tuple[Detour, ...]
    span: int = 1


def comparison_html(comparison: Comparison, *, dark: bool = False) -> str:
    """A fragment with its own styles, for `st.html` or a report."""
    colours = class_colours(comparison.classes)
    pictures = [replace(each, colours=colours or each.colours) for each in map(picture, comparison.traces)]
    verdicts = [
        (said.value, colours.get(said.label) or label_colour(said.trace), said.brief_support)
        for said in map(verdict, comparison.traces)
    ]
    lines = [_line(comparison, pictures, at) for at in range(comparison.length)]
    return (
        environment()
        .get_template("comparison.html.jinja")
        .render(
            counted=counted,
            names=comparison.names,
            lines=lines,
            folded=_folded(lines[: comparison.parting or 0]),
            parting=comparison.parting,
            verdicts=verdicts,
            picture=pictures[0],
            theme=DARK if dark else LIGHT,
            accent=ACCENT,
        )
    )


def path_html(name: str, trace: Trace, *, dark: bool = False) -> str:
    """One path as a narrow column."""
    return comparison_html(Comparison((name,), (trace,)), dark=dark)


def _line(comparison: Comparison, pictures: list[Picture], at: int) -> list[_Cell | None]:
    cells = [
        _cell(comparison, place, each, at) if at < len(each.levels) else None
        for place, each in enumerate(pictures)
    ]
    shared = comparison.parting is None or at < comparison.parting
    if shared and cells[0] and comparison.same_rows(at) and len(set(map(repr, cells))) == 1:
        return [replace(cells[0], span=len(cells))]
    return cells


def _folded(before_parting: list[list[_Cell | None]]) -> list[str]:
    """The moves of a long common start, which take one line so that the parting stays in sight."""
    moves = []
    for cell, *others in before_parting:
        if others or cell is None or cell.detours:
            break
        moves.append(cell.move)
    return moves if len(moves) > _MOST_SHARED else []


def _cell(comparison: Comparison, place: int, drawn: Picture, at: int) -> _Cell:
    trace, level = comparison.traces[place], drawn.levels[at]
    chosen, facts, notes = (
        trace.steps[at].chosen,
        [level.card.note, level.card.mean and f"Their mean is {level.card.mean}."],
        [],
    )
    if at == 0 and trace.neighbors:
        facts.append(f"The {counted(len(trace.neighbors), 'nearest row')} only.")
    if chosen and at < len(trace.steps) - 1:
        move = f"↓ {shortened(chosen.phrase(SIGNS), _MOST_LETTERS)}"
    elif trace.members:
        move = f"Combines {counted(len(trace.members), 'path')}"
        shown = [card for card in drawn.members if card.note][:_MOST_MEMBERS]
        notes += [f"{card.heading}: {shortened(card.note, _MOST_LETTERS)}" for card in shown]
        if hidden := len(trace.members) - len(shown):
            notes.append(f"and {hidden:,} more")
    else:
        move = f"Stops: {stop_phrase(trace)}" if stop_phrase(trace) else "Stops"
    if comparison.parting is not None and at >= comparison.parting:
        group = next(each for each in comparison.groups(at) if place in each)
        if at == comparison.parting:
            notes.append(reason(comparison, place, at))
        elif others := [comparison.names[each] for each in group if each != place]:
            notes.append(f"Still with {listed(others)}.")
    return _Cell(level.card, tuple(filter(None, facts)), move, tuple(filter(None, notes)), level.detours)
