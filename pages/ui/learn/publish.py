"""A lesson as one file, from the open table."""

from functools import partial

import streamlit as st

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison_setups import alike, choice_of, usual_rival
from lazypath.core.lessons.publishing import Lesson, instances_in, usual_instances
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.export.formats import file_stem
from lazypath.core.report.lessons.published import contents_sentences, lesson_html
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download, showing_errors

from .parts import KEEP, ask


def draw(view: View) -> None:
    if needs_classes(view, "A lesson on the criteria"):
        return
    ask(
        "A lesson for your course page",
        "This makes one file that needs no server, for any number of pupils. In it they choose a row and a "
        "criterion, step through the path, and can guess each split.",
    )
    own = choice_of(view.setup)
    with st.container(horizontal=True):
        rows = st.text_input(
            "Rows",
            placeholder="The open row and a few others",
            help="Write numbers and ranges such as 3, 7-9, or write all.",
            key=state.key_for_table("lesson-rows"),
            **KEEP,
        )
        names = st.multiselect(
            "Criteria or methods",
            list(dict.fromkeys([*CRITERIA, *METHODS])),
            default=[own, choice_of(usual_rival(view.setup))],
            format_func=lambda name: (METHODS.get(name) or CRITERIA[name]).title,
            key="lesson-criteria",
            **KEEP,
        )
        title = st.text_input(
            "Title of the lesson",
            placeholder=view.source.title,
            key=state.key_for_table("lesson-title"),
            **KEEP,
        )
    with st.container(horizontal=True, gap="medium"):
        guess = st.checkbox("Open with the answers hidden", key="lesson-guess", **KEEP)
        list_rows = st.checkbox(
            "List the training rows at each step", key=state.key_for_table("lesson-list-rows"), **KEEP
        )
    with showing_errors():
        table, open_row = view.table, [] if view.instance.second else [view.instance]
        instances = instances_in(rows, table) or (*open_row, *usual_instances(view.source, table))
        setups = (view.setup if name == own else alike(Setup.named(name), view.setup) for name in names)
        lesson = Lesson(view.source, tuple(dict.fromkeys(instances)), tuple(setups), title, guess, list_rows)
        st.caption(markdown(" ".join(contents_sentences(lesson, table))))
        key = (lesson.instances, lesson.setups, title, guess, list_rows)
        work = partial(lesson_html, lesson, table)
        if page := jobs.run(view, "lesson", key, work, text="Explaining the rows…", button="Make the lesson"):
            label = f"Download the lesson ({len(page) / 1e6:.2f} MB)"
            download(label, page, f"{file_stem(view.source.name)}-lesson.html", "text/html", type="primary")
