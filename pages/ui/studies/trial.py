"""The visitor's own evaluation: choose tables and methods, and follow the run."""

import uuid
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lazypath.core.costs import Costs
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.names import distinct_names
from lazypath.core.errors import InputError, Message
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.evaluation import BASELINES
from lazypath.core.evaluation.background import run_in_background
from lazypath.core.evaluation.fold import Answers
from lazypath.core.evaluation.folds import SCHEMES
from lazypath.core.evaluation.run import DEFAULT_METHODS, Plan, plan
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.common.numbers import listed
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Source
from lazypath.pages.ui import jobs, markup, state
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.cache import Store
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror, showing_errors, uploader

from . import outcome

_OPEN, _SIDEBAR = "open table", "sidebar method"  # Nothing else has these names.
_ADDED, _CHOSEN = "lab-tables", "trial-chosen"
_TITLES = {
    **{name: method.title for name, method in METHODS.items()},
    **{name: baseline.title for name, baseline in BASELINES.items()},
    **{name: f"Walk by {criterion.title}" for name, criterion in CRITERIA.items()},
}


@dataclass(frozen=True)
class _Asked:
    """All that a result depends on. Each table comes with its costs."""

    tables: tuple[tuple[Source, Costs | None], ...]
    methods: tuple[tuple[str, str | Setup], ...]
    folds: str


@dataclass(frozen=True, eq=False)
class _Request:
    plan: Plan
    notes: list[str]
    cautions: list[Message]  # about the tables
    finished: dict[str, Answers]
    asked: _Asked
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


class _Apart(View):
    """A run may hold uploads, so it stays with its visitor; and it goes on when another table is opened."""

    @property
    def store(self) -> Store:
        return self.private

    def key(self, key: Hashable) -> Hashable:
        return key


def draw(view: View) -> None:
    st.subheader("Which method does best on your tables?", anchor=False)
    asked = _ask(view)
    request: _Request | None = st.session_state.get("trial")
    if request is None:
        return
    if asked != request.asked:
        titles = listed([source.title for source, _ in request.asked.tables])
        markup.warn(
            f"This result is out of date. It is for {titles}, and the tables, costs, methods or folds have "
            "changed since. Press “Cross-validate” for a new one."
        )
    for caution in (*request.cautions, *request.plan.cautions):
        markup.warn(caution)
    for note in request.notes:
        st.caption(markdown(note))
    evaluation = jobs.run(
        _Apart(view.case, view.private),
        "evaluation",
        request.key,
        lambda progress: run_in_background(request.plan, request.finished, progress),
        text="Cross-validating. If you stop, finished folds are kept.",
        resumes=True,
    )
    if evaluation:
        outcome.draw(evaluation, request.key)


def _ask(view: View) -> _Asked:
    methods = {_SIDEBAR: "The method in the sidebar"} | _TITLES
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(border=True):
        left, right = st.columns(2)
        with left:
            sources = _tables(view)
        named = right.multiselect(
            "Methods", methods, DEFAULT_METHODS, methods.__getitem__, key="trial-methods", **kept
        )
        folds = right.radio(
            "Folds", SCHEMES, 1, lambda name: SCHEMES[name].title, key="trial-folds", horizontal=True, **kept
        )
        priced = right.checkbox(
            "Use the samples' costs",
            key="trial-costs",
            help="The table in the sidebar always keeps the costs that you gave it.",
            **kept,
        )
        pressed = st.button("Cross-validate", type="primary", icon=":material/play_arrow:")

    def costs(source: Source) -> Costs | None:
        published = source.sample.costs() if priced and source.sample else None
        return (view.costs if source is view.source else None) or published

    sidebar = Setup(view.setup.method, view.setup.options)
    asked = _Asked(
        tuple((source, costs(source)) for source in sources),
        tuple((_TITLES.get(name, sidebar.title), sidebar if name == _SIDEBAR else name) for name in named),
        folds,
    )
    if pressed:
        with showing_errors():
            st.session_state["trial"] = _request(view, asked)
    return asked


def _tables(view: View) -> list[Source]:
    """Draw the choice of tables. Files that are added here join the list, and stay for the whole visit."""
    own = {key: case.source for key, case in state.own_cases().items()}
    added = {f"added:{name}": source for name, source in state.attachments(_ADDED).items()}
    sources = {
        _OPEN: view.source,
        **added,
        **own,
        **{name: Source(name) for name, each in SAMPLES.items() if not each.amount},
    }
    names = (
        "The table in the sidebar" if key == _OPEN else terminal(each.title) for key, each in sources.items()
    )
    titles = dict(zip(sources, distinct_names(names), strict=True))
    chosen = [key for key in st.session_state.get(_CHOSEN, [_OPEN]) if key in sources]

    if _OPEN in chosen:
        needs_classes(view, "Comparing methods")

    def choose(keys: list[str]) -> None:
        st.session_state[_CHOSEN] = list(dict.fromkeys(keys))

    def add(files: dict[str, bytes]) -> None:
        kept = state.attachments(_ADDED)
        names = distinct_names([*kept, *files])[len(kept) :]
        kept.update(zip(names, (Source(*file) for file in files.items()), strict=True))
        choose([*chosen, *(f"added:{name}" for name in names)])

    mirror(
        st.multiselect,
        "Tables",
        list(titles),
        format_func=titles.get,
        key="trial-tables",
        value=chosen,
        on_change=choose,
    )
    uploader(
        "More tables of your own",
        key="trial-files",
        on_files=add,
        help="Each is read with Lazypath's guesses. To choose the class or correct a guess, open the "
        "file in the sidebar instead. Ranks need two tables or more.",
    )
    twice = state.table_key(view.source) if _OPEN in chosen else None
    return [sources[key] for key in chosen if key != twice]


def _request(view: View, asked: _Asked) -> _Request:
    entries, notes, cautions = [], [], list[Message]()
    for source, costs in asked.tables:
        try:
            table = view.table if source is view.source else source.read()
        except InputError as fault:
            raise InputError(f"{source.name} could not be opened. ", fault) from fault
        entries.append((terminal(source.title), table, costs))
        if not source.sample and source is not view.source:
            notes.append(f"{source.name}: predicting '{table.target}'.")
        doubts = [*table.leaks.values(), *(each.message for each in table.warnings)]
        cautions += [Message(f"{source.title}: ", doubt) for doubt in doubts]
    tables = dict(zip(distinct_names(name for name, *_ in entries), entries, strict=True))
    planned = plan(
        {name: table for name, (_, table, _) in tables.items()},
        dict(asked.methods),
        folds=asked.folds,
        costs={name: costs for name, (*_, costs) in tables.items()},
    )
    before: _Request | None = st.session_state.get("trial")
    return _Request(planned, notes, cautions, planned.reusable(before.finished) if before else {}, asked)
