"""A worksheet, or its answer key, as one printable HTML file."""

from collections.abc import Iterator
from dataclasses import dataclass

from lazypath.core.criteria import Criterion
from lazypath.core.criteria.notation import latex_to_text
from lazypath.core.lessons.worksheet import Exercise, Worksheet
from lazypath.core.report.common.numbers import count, listed, score
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.report.export.html import templates
from lazypath.core.report.path import step_wording, verdict_wording
from lazypath.core.trace import Receipt, Trace


@dataclass(frozen=True)
class _Block:
    """One attribute's lines of a grid. On the worksheet, all but the names are empty."""

    attribute: str
    lines: list[tuple[str, list[str], bool]]  # a branch, its counts, and whether the new row takes it
    numbers: list[str]
    remark: str = ""
    working: tuple[str, ...] = ()


def worksheet_html(sheet: Worksheet, title: str, *, key: bool = False) -> str:
    """Only with `key` does the file hold any answer."""
    trace, criterion = sheet.trace, sheet.criterion
    steps = sheet.steps if key else sheet.padded
    template = templates().get_template("worksheet.html.jinja")
    return template.render(
        title=title,
        key=key,
        trace=trace,
        said=verdict_wording.verdict(trace),
        criterion=criterion,
        formulas=criterion.formulas or (criterion.about,),
        rules=list(_rules(sheet)),
        training=sheet.training[[*trace.instance, trace.target]].astype(object).map(value_text),
        new_row=[value_text(value) for value in trace.instance.values()],
        columns=[*criterion.part_names.values(), criterion.symbol],
        steps=[[_block(task, trace, criterion, key) for task in tasks] for tasks in steps],
        rows=[listed([str(row + 1) for row in step.rows], len(step.rows)) for step in trace.steps],
    )


def _rules(sheet: Worksheet) -> Iterator[str]:
    """What a student must be told in order to reach the key's numbers."""
    trace, root, criterion = sheet.trace, sheet.trace.steps[0], sheet.criterion
    yield "Take the attribute with the highest score; among equals, the first."
    yield "Keep the rows on the new row's branch."
    yield (
        "Stop when the rows all have one class, "
        + ("no score is above 0, " if criterion.stops_at_zero else "")
        + "or no attribute is left that splits them. If the new row's branch is empty, go back and stop."
    )
    cheapest = trace.receipt and trace.receipt.mistakes
    yield (
        f"The label is {'the cheapest for' if cheapest else 'the most common class of'} the rows where you "
        "stop. If classes tie, the step before decides."
    )
    if any(each.focus for each in root.candidates):
        if len(trace.classes) == 2:
            yield "The rarer class is +, and the other is −."
        else:
            yield "Try each class as +, against all the rest as −, and keep the highest score."
    if any(each.curve for each in root.candidates):
        yield "For a number, each step gives you its best cut. It may be tested again further down."
    if missing := [name for name, value in trace.instance.items() if value is None]:
        yield f"The new row has no value for {listed(missing)}, so that cannot be tested."
    if beyond := [each.attribute for each in root.candidates if each.status == "beyond_range"]:
        yield f"The new row's {listed(beyond)} lies outside the dates of the table, so that cannot be tested."
    if sheet.training.isna().any(axis=None):
        yield "A training row with a missing value counts on the new row's branch."
    if trace.settings["numeric"] != "threshold" and any(each.histogram for each in root.candidates):
        yield "Numbers are cut once into the bins shown, which are then values like any other."


def _block(task: Exercise, trace: Trace, criterion: Criterion, key: bool) -> _Block:
    answer, blanks = task.answer, [""] * len(trace.classes)
    if not key or answer is None:
        return _Block(task.attribute, [(name, blanks, False) for name in task.branches], [])
    if answer.score is None:
        return _Block(task.attribute, [], [], step_wording.status_text(answer))
    lines = [(each.label, [count(n) for n in each.counts.values()], each.own) for each in answer.branches]
    numbers = [
        score(value) for value in (*(answer.parts[name] for name in criterion.part_names), answer.score)
    ]
    working = tuple(map(latex_to_text, criterion.working(answer, trace.receipt or Receipt())))
    plus = f"+ is '{answer.focus}'" if answer.focus else ""
    return _Block(task.attribute, lines, numbers, plus, working)
