"""A comparison of groups in words and marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lazypath.core.inspection.overview import GroupComparison, Overview, Subgroup
from lazypath.core.inspection.overview.comparison import LEAST_FIGURE_ROWS, LEAST_GROUP_ROWS
from lazypath.core.report.common.numbers import counted

from .marks import Mark, Scale
from .segments import source_sentence
from .terms import terms_of


@dataclass(frozen=True)
class FigureColumn:
    """One figure. `base` is the place on its scale of the figure for all rows."""

    heading: str
    about: str
    base: float | None


@dataclass(frozen=True)
class GroupLine:
    """Each cell is a mark, or None without rows; whether it can be judged; and its rows, or why there is no mark."""

    name: str
    rows: int
    too_small: bool
    cells: Sequence[tuple[Mark | None, bool, str]]


@dataclass(frozen=True)
class GroupSection:
    """The last line is that of all rows."""

    headline: str
    sentences: list[str]
    column: str
    columns: list[FigureColumn]
    lines: list[GroupLine]
    colour: str
    method: list[str]


def groups_section(overview: Overview) -> GroupSection:
    found, terms = overview.groups, terms_of(overview)
    assert found is not None and overview.predictions is not None
    titles, write = terms.figures, terms.write
    recorded, predicted, *errors = titles
    if overview.table.recorded is None:
        titles, errors = {predicted: titles[predicted]}, []
    columns, scales = [], {}
    for figure, (heading, about) in titles.items():
        # The recorded and the predicted figure share a scale, so that they can be compared by eye.
        alike = [figure] if figure in errors else [recorded, predicted]
        whole, judged = (
            found.whole.figures[figure],
            [each.judged(name) for each in found.groups for name in alike],
        )
        scales[figure] = Scale.around(
            [*judged, *map(found.whole.figures.get, alike)], whole.value if whole else 0, terms
        )
        columns.append(FigureColumn(heading, about, scales[figure].place(whole.value) if whole else None))

    def line(group: Subgroup) -> GroupLine:
        cells = [
            (scales[name].mark(each), bool(group.judged(name)), counted(each.rows))
            if (each := group.figures[name])
            else (None, False, "no such rows" if any(group.figures.values()) else "not shown")
            for name in titles
        ]
        return GroupLine(group.name, group.rows, group.too_small, cells)

    headline = (
        _range(found, predicted, terms.predicted, write)
        or f"'{found.column}' does not have two groups that are large enough to compare."
    )
    sentences = [_chance(found, predicted)]
    if not sentences[0] and (pair := found.extremes(predicted)):
        top, bottom = (group.judged(recorded) for group, _ in pair)
        if top and bottom:
            sentences = [f"Your file records {write(bottom.value)} and {write(top.value)} for those groups."]
    for figure in errors:
        said = _range(found, figure, f"The {titles[figure][0].lower()}", write)
        unsure = f"The {titles[figure][0].lower()}s of the groups have intervals that overlap."
        sentences.append(unsure if _chance(found, figure) else said)
    method = [
        "These figures describe the predictions. They do not show that a model is fair or unfair.",
        source_sentence(overview.predictions),
        f"The intervals are 95% intervals, each taken by itself. A group is too small to judge with fewer than "
        f"{LEAST_GROUP_ROWS} independent rows, and one figure with fewer than {LEAST_FIGURE_ROWS} rows.",
    ]
    if population := overview.table.population:
        exact = "The rows and the recorded figures are counted in the whole table. The predictions rest"
        method.append(f"{exact if found.all_rows else 'These figures rest'} on {population.about}.")
    lines = [line(group) for group in (*found.groups, found.whole)]
    return GroupSection(
        headline, list(filter(None, sentences)), found.column, columns, lines, terms.colour, method
    )


def _chance(found: GroupComparison, figure: str) -> str:
    """A warning if no two groups that can be judged have intervals that are apart."""
    judged = [each for group in found.groups if (each := group.judged(figure))]
    overlap = len(judged) > 1 and max(each.low for each in judged) <= min(each.high for each in judged)
    return "The intervals overlap, so this difference may be chance." if overlap else ""


def _range(found: GroupComparison, figure: str, subject: str, write: Callable[[float], str]) -> str:
    if not (pair := found.extremes(figure)):
        return ""
    (high, first), (low, second) = pair
    if write(first.value) == write(second.value):
        return f"{subject} is {write(first.value)} in every group that can be judged."
    return (
        f"{subject} runs from {write(second.value)} where {found.column} is '{low.name}' "
        f"to {write(first.value)} where it is '{high.name}'."
    )
