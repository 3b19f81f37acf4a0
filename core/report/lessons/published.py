"""A lesson as one page that needs no server: a choice of rows and criteria, the player and guess mode."""

from functools import partial

from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.inspection.comparison_setups import setup_names
from lazypath.core.lessons.publishing import Lesson
from lazypath.core.progress import Progress, unwatched
from lazypath.core.report.common.numbers import count, counted
from lazypath.core.report.player import pages
from lazypath.core.report.player.player import Player, asset, macros
from lazypath.core.report.player.rows import MOST_COLUMNS, readable_rows
from lazypath.core.trace.steps import MOST_ROWS
from lazypath.core.workspace import Case


def lesson_html(lesson: Lesson, table: Table, progress: Progress = unwatched) -> str:
    source, explanations = lesson.source, list[tuple[int, int, str]]()
    listing, subjects = partial(readable_rows, table) if lesson.list_rows else None, _subjects(lesson, table)
    for criterion, setup in enumerate(lesson.setups):
        model = setup.fit(table)
        for row, instance in enumerate(lesson.instances):
            progress(len(explanations), len(lesson.setups) * len(lesson.instances))
            try:
                player = Player(instance.explain(model, table), listing)
            except InputError as fault:
                raise InputError(f"{subjects[row]} cannot be explained. ", fault) from fault
            root = pages.answer(player.trace, subjects[row], "the table") + player.shell()
            explanations.append((row, criterion, pages.packed({"root": root, **player.pieces()})))
    body = macros("pages").lesson(
        about=source.sample.about if source.sample else "",
        credit=source.sample.credit if source.sample else "",
        subjects=subjects,
        criteria=setup_names(lesson.setups),
        guess=lesson.guess,
        explanations=explanations,
        contents=contents_sentences(lesson, table),
        css=asset("player.css"),
    )
    return pages.page(lesson.title or source.title, body, "lesson.js")


def _subjects(lesson: Lesson, table: Table) -> list[str]:
    subjects = [Case(lesson.source, instance=each).subject(table) for each in lesson.instances]
    return list(distinct_names(subjects))


def contents_sentences(lesson: Lesson, table: Table) -> list[str]:
    """Which of the table's data the file contains."""
    size, chosen = len(table.frame), sum(each.row is not None for each in lesson.instances)
    ids = ", its ID" if table.id_column is not None else ""
    said = ["This file contains the names of the table's attributes and classes."]
    if chosen:
        said.append(
            f"It contains {count(chosen)} of the {counted(size)} in full, "
            f"each with its values{ids} and its recorded class."
        )
    if lesson.list_rows:
        some = size > MOST_ROWS or table.frame.shape[1] >= MOST_COLUMNS
        limit = f", up to {counted(MOST_ROWS)} and {counted(MOST_COLUMNS, 'column')}" if some else ""
        said.append(
            f"It also lists the training rows at each step{limit}, each with its values{ids} and its class."
        )
    elif chosen < size:
        said.append(
            "The other rows are not listed, but they are summarised: how many of each class have each value, and "
            "histograms of the numbers with their smallest and largest values. A small count can point to one row."
        )
    if any(each.costs for each in lesson.setups):
        said.append("It contains the costs that were used.")
    return said
