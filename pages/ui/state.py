"""The one owner of the visitor's choices. Widgets only show them.

They are one immutable `core.workspace.Case`, and a `TableHistory` for each table that was opened. Every change is
tried first: the table is read, the model fitted and the instance explained. If that raises InputError, nothing
has changed.

Call these functions from a callback, with `widgets.mirror` or `widgets.action`, which show the error; or from
a page's body, inside `widgets.showing_errors()` and followed by `st.rerun()`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import streamlit as st

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.analysis import choose_setup
from lazypath.core.costs import Costs
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.errors import OUT_OF_MEMORY, InputError
from lazypath.core.estimators import Setup
from lazypath.core.inspection.prices import early_stop
from lazypath.core.samples import SAMPLES, Suggestion
from lazypath.core.workspace import Case, Instance, LetterWording, Source
from lazypath.core.workspace.case import costs_for
from lazypath.core.workspace.history import TableHistory, unedited, without_absent_classes

from .cache import HANDOUT, PrivateStore
from .navigation import script
from .open_tables import FILE, LESSON, WORKSPACE, OpenTables, from_lesson, table_key
from .view import View

OPENING = "weather"
TAB = "explain-tab"
_MOST_OWN = 10  # each holds its file's bytes


class Report(NamedTuple):
    message: str | InputError
    refusal: bool


@dataclass
class _Visit:
    case: Case = field(default_factory=lambda: Case.suggested(OPENING))
    store: PrivateStore = field(default_factory=PrivateStore)
    tables: OpenTables = field(default_factory=OpenTables)
    attachments: dict[str, dict[str, Source]] = field(default_factory=dict)
    refused: Source | None = None
    report: Report | None = None
    shown_report: Report | None = None
    present: bool = False
    guessing: bool = False
    row_scope: str = "app"


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _Visit()
    return st.session_state["visit"]


def tables() -> OpenTables:
    return _visit().tables


def _history() -> TableHistory:
    """The open table's."""
    now = case()
    if known := tables().histories.get(table_key(now.source)):
        return replace(known, case=now)
    return TableHistory(now).after(now, view().table)


def arriving() -> bool:
    """Whether this is the session's first run."""
    return "visit" not in st.session_state


def case() -> Case:
    return _visit().case


def view() -> View:
    """As `frame()` returns it. A fragment calls this to see what its own callbacks changed."""
    visit = _visit()
    return View(
        visit.case,
        visit.store,
        dark=st.context.theme.type == "dark",
        present=visit.present,
        guessing=visit.guessing,
    )


def open_case(new: Case, history: TableHistory | None = None) -> None:
    """Every other change goes through this one. `history` takes the place of the one that the table has."""
    visit, histories = _visit(), tables().histories
    trial = View(new, visit.store)
    _ = trial.second, trial.trace
    if not (new.source.sample or new.source.identity):
        new = replace(new, source=tables().as_new(new.source))
    tables().keep(_history())
    history = history or histories.get(table_key(new.source)) or TableHistory(new)
    visit.case, visit.refused = new, None
    tables().keep(history.after(new, trial.table))
    if trial.store is visit.store:
        visit.store.note_opened(new.source.fingerprint)
    if len(own := tables().own()) > _MOST_OWN:
        oldest = histories.pop(next(iter(own))).case.source.title
        notify(f"{oldest} was closed, because only {_MOST_OWN} of your own tables can be open at once.")


def open_in(page: str, new: Case | None = None, *, tab: str | None = None, **changes: Any) -> None:
    """Go to "explain" (on a `tab`, by its name in links) or another page, with a case or changes to this one.

    open_in("compare", instance=Instance(row, leave_out=held.left_out(row)), rivals=(Setup("c45"),))
    """
    open_case(replace(new or replace(case(), step=0), **changes))
    st.session_state[TAB] = tab
    st.switch_page(script(page))


def open_table(key: str) -> None:
    """Come back to a table as it was left, or open a sample for the first time."""
    if key == table_key(case().source):
        return
    if known := tables().histories.get(key):
        open_case(known.case)
    elif key in SAMPLES:
        open_case(Case.suggested(key))


def suggested(sample: str, suggestion: Suggestion) -> Case:
    """A sample's suggestion, with the costs, reading options and files that the visitor has given that sample."""
    new = Case.suggested(sample, suggestion)
    source = case().source
    is_open = source.sample is SAMPLES[sample] and not from_lesson(source)
    history = _history() if is_open else tables().histories.get(sample)
    if history is None:
        return new
    new = history.with_suggestion(new, read(history.case.source), read(new.source).target)
    return new.fitted_to(read(new.source))


def open_file(source: Source) -> None:
    """Open a user's own table at its first row. If it cannot be used, it is kept as `refused()`."""
    try:
        table = read(source)
        open_beside(Case(source, choose_setup(table)).fitted_to(table), FILE)
    except InputError:
        _visit().refused = source
        raise


def open_beside(new: Case, origin: str) -> None:
    """Open a case that comes from outside as a table of its own, so that it replaces nothing."""
    open_case(tables().untouched(new) or replace(new, source=tables().as_new(new.source, origin)))


def open_workspace(new: Case) -> None:
    open_beside(new, WORKSPACE)


def open_lesson(new: Case) -> None:
    open_beside(new, LESSON)


def read(source: Source) -> Table:
    """Any table, through the cache."""
    return View(Case(source), _visit().store).table


def refused() -> Source | None:
    """The last upload, if it failed: other reading options may yet open it, through `open_file`."""
    return _visit().refused


def forget_refused() -> None:
    _visit().refused = None


def own_cases() -> dict[str, Case]:
    """The visitor's own tables as they were left, by `table_key`."""
    return {key: each for key, each in tables().own().items() if not each.source.sample}


def attachments(purpose: str) -> dict[str, Source]:
    """Files that are not part of a case, such as the Lab's further tables. The caller adds to the dictionary."""
    return _visit().attachments.setdefault(purpose, {})


def has_uploads() -> bool:
    """Whether the end of the session would lose a file. The one that the server was started on is not lost."""
    visit = _visit()
    files = (each.source for each in own_cases().values() if not from_lesson(each.source))
    own = any(not HANDOUT.peek(source.fingerprint) for source in files)
    return own or visit.case.second is not None or any(visit.attachments.values())


def key_for_table(name: str) -> str:
    """A widget's key, under which each table and sheet keeps its own entry. An edit does not lose the entry."""
    file = case().source.original or case().source
    return f"{name}-{table_key(file)}-{read(file).options.sheet or ''}"


def set_source(source: Source, instance: Instance | None = None) -> None:
    """The same table, edited or read in another way. The other choices stay, as far as they still apply."""
    old, history = case(), _history()
    try:
        table = read(source)
    except InputError:
        earlier = [old.source.options, *history.readings.values()]
        source = without_absent_classes(source, earlier)
        table = read(source)
    new = replace(old, source=source, instance=instance or old.instance, step=0)
    if history.costs_on:
        priced = [replace(each, costs=history.costs) for each in (new.setup, *new.rivals)]
        new = replace(new, setup=priced[0], rivals=tuple(priced[1:]))
    if known := tables().histories.get(table_key(source)):
        history = replace(history, readings=known.readings)
    open_case(new.fitted_to(table), history)


def undo_edits(instance: Instance | None = None) -> None:
    """Return to the file that the open table was edited from, and close the edited one."""
    source = case().source
    if source.original is None:
        return
    restored = unedited(source, read(source.original))
    if tables().original_has_own_work(source):
        restored = tables().as_new(restored)
    set_source(restored, instance)
    tables().close_in_favour_of(table_key(source), table_key(restored))


def sheet_as_left(sheet: str) -> Case | Source | None:
    """A sheet of the open workbook that was open before: its edited copy's case, or else how it was read."""
    book = case().source.original or case().source
    for each in reversed(own_cases().values()):
        original = each.source.original
        if original and table_key(original) == table_key(book) and original.options.sheet == sheet:
            return each
    history = tables().histories.get(table_key(book))
    options = history.options_for_sheet(sheet) if history else None
    return replace(book, options=options) if options else None


def set_read_options(options: ReadOptions) -> None:
    """`view.source.options` holds those that the user gave, `view.table.options` the guesses too."""
    set_source(replace(case().source, options=options))


def set_target(column: str) -> None:
    """A column of measurements is cut into classes, which the Data page can change."""
    set_read_options(_history().predicting(view().table, column))


def ignore_column(column: str) -> None:
    given = case().source.options
    keep = [name for name in given.keep if name != column]
    set_read_options(given.replace(ignore=[*given.ignore, column], keep=keep))


def set_second(source: Source | None) -> None:
    """Open a second file of instances at its first row, or close it."""
    now = case()
    instance = Instance(0, second=True) if source else Instance(0) if now.instance.second else now.instance
    open_case(replace(now, second=source, instance=instance, step=0))


def open_second(files: dict[str, bytes]) -> None:
    """For `widgets.uploader`."""
    (name, data), *others = files.items()
    if others:
        raise InputError("Choose one file of new rows at a time.")
    try:
        set_second(Source(name, data))
    except InputError as fault:
        raise InputError(f"{name} could not be opened. ", fault) from fault


def set_instance(instance: Instance) -> None:
    open_case(replace(case(), instance=instance, step=0))


def set_setup(setup: Setup) -> None:
    open_case(replace(case(), setup=setup, step=0))


def set_rivals(rivals: Iterable[Setup]) -> None:
    """The methods that Compare shows beside the current one. They travel in links and workspaces, untried."""
    _visit().case = replace(case(), rivals=tuple(rivals))


def set_focus(label: str) -> None:
    """The class that the Overview looks for. It is kept while the table lacks it, and so is the group."""
    _visit().case = replace(case(), focus=label)


def set_group(column: str | None) -> None:
    _visit().case = replace(case(), group=column)


def set_comparison(**choices: str | None) -> None:
    """What the Changes tab compares: the case's `against`, `at` or `new_predictions`."""
    _visit().case = replace(case(), **choices)  # type: ignore[arg-type]


def set_limits(limits: ChangeLimits) -> None:
    _visit().case = replace(case(), limits=limits)


def set_wording(wording: LetterWording) -> None:
    _visit().case = replace(case(), wording=wording)


def set_costs(costs: Costs | None) -> None:
    """The method's early stop follows the cost matrix, as `core.inspection.prices.early_stop` describes."""
    setup = early_stop.with_costs(case().setup, costs, view().classes)
    rivals = tuple(replace(rival, costs=costs) for rival in case().rivals)
    open_case(replace(case(), setup=setup, rivals=rivals, step=0))


def entered_costs() -> Costs | None:
    """The costs in use, or those that are switched off."""
    return case().setup.costs or costs_for(_history().costs, view().table)


def use_costs(wanted: bool) -> None:
    """Costs that are switched off are kept. If none were entered, a sample's own are switched on."""
    now = view()
    published = now.sample.costs() if now.sample else None
    set_costs((entered_costs() or costs_for(published, now.table)) if wanted else None)


def clear_costs() -> None:
    set_costs(None)
    open_case(case(), replace(_history(), costs=None, costs_on=False))


def suited_to_costs(setup: Setup) -> Setup:
    """A newly chosen method, with the early stop that `set_costs` would have given it."""
    return early_stop.suited_to_costs(setup, view().classes)


def set_step(step: int) -> None:
    _visit().case = replace(case(), step=step)


def set_present(present: bool) -> None:
    _visit().present = present


def set_guessing(guessing: bool) -> None:
    _visit().guessing = guessing


def row_scope() -> str:
    """What `st.rerun` must draw again when only the instance has changed."""
    return _visit().row_scope


def set_row_scope(scope: str) -> None:
    _visit().row_scope = scope


def report(message: str | InputError | MemoryError) -> None:
    """Have the frame show an error once, at the top of the next run."""
    _visit().report = Report(OUT_OF_MEMORY if isinstance(message, MemoryError) else message, refusal=True)


def notify(message: str) -> None:
    """As `report`, for something that the visitor must know and did not do wrong."""
    _visit().report = Report(message, refusal=False)


def take_report() -> Report | None:
    visit = _visit()
    visit.shown_report, visit.report = visit.report, None
    return visit.shown_report


def repeat_report() -> None:
    """Call before a rerun that the visitor did not ask for, so that it does not take a message away."""
    visit = _visit()
    visit.report = visit.report or visit.shown_report
