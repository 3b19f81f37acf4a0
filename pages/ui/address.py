"""The browser's address. It is followed on arrival and on Back, and at all other times it follows the state.

A click or a poll also carries an address, but that one is out of date whenever replies are late.
"""

from dataclasses import dataclass, replace

import streamlit as st

from lazypath.core.errors import InputError
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Instance, from_query, to_query

from . import internals, state
from .open_tables import LAUNCHED
from .table_picker import open_at_launch

# No link can hold a visitor's own table, so its address has the table's mark in this session. So has that of
# a sample which is open for a second time, from a lesson or a workspace.
_OWN = "own"
_GONE = (
    "Your own table is no longer open. A file is kept only in the server's memory, and only for the browser tab "
    "that opened it, so it is lost when the page is reloaded or the tab has been offline for some minutes. Open "
    "the file again. To keep your choices too, download a workspace from the Export tab."
)


@dataclass
class _Address:
    written: dict[str, str] | None = None
    # The link that the visitor came by, and its long form. Writing that would add an entry to the history.
    arrived_by: dict[str, str] | None = None
    first: dict[str, str] | None = None
    start: str = state.OPENING  # the mark of the table that an address without one stands for


def _address() -> _Address:
    return st.session_state.setdefault("address", _Address())


def follow() -> None:
    """Open what the address names. A new visitor who names nothing gets the file that the app was started on."""
    arriving = state.arriving()
    if not (arriving or internals.went_back()):
        return
    address, given = _address(), st.query_params.to_dict()
    if arriving:
        address.arrived_by = given
    elif given == address.arrived_by:
        given = address.first or given
    state.set_present(_is_on(given.get("present", "0")))
    state.set_guessing(_is_on(given.get("guess", "0")))
    st.session_state[state.TAB] = given.get("tab")
    if arriving:
        internals.close_when_left()
    try:
        linked = from_query(given)
        if arriving and linked is None and open_at_launch():
            address.start = LAUNCHED
            state.tables().marks[LAUNCHED] = state.table_key(state.case().source)
        if linked is not None and arriving:
            state.open_case(linked)
        elif linked is not None:
            _return_to_sample(linked, given)
        elif arriving and given.get(_OWN) in SAMPLES:
            state.notify(_GONE)  # a sample with a second file
        elif _OWN in given or not arriving:
            _return_to(given.get(_OWN, address.start), given)
    except (InputError, MemoryError) as fault:
        state.report(fault)


def _return_to_sample(linked: Case, given: dict[str, str]) -> None:
    """The address belongs to the sample itself, to a copy of it, or to a table that has been edited since."""
    mark, sample = given.get(_OWN, linked.source.name), linked.source.sample
    key = state.tables().marks.get(mark, "")
    left = state.tables().own().get(key)
    if key == linked.source.name:
        state.open_case(linked)
    elif left and left.source.sample is sample:
        state.open_case(replace(linked, source=replace(linked.source, identity=key)))
    elif left and left.source.original and left.source.original.sample is sample:
        _return_to(mark, given)
    else:
        state.open_lesson(linked)  # which was closed when it was left


def _return_to(mark: str, given: dict[str, str]) -> None:
    key = state.tables().marks.get(mark)
    if key is None or not (key in SAMPLES or key in state.tables().own()):
        state.notify(_GONE)
        return
    state.open_table(key)
    row, now = given.get("row", ""), state.case().instance
    if row.isdecimal() and not (now.in_table and now.row == int(row) - 1):
        # An edit may have deleted rows since.
        state.set_instance(Instance(min(int(row), len(state.view().table.frame)) - 1))


def _is_on(text: str) -> bool:
    return text.lower() not in ("0", "false", "no")


def _query(case: Case) -> dict[str, str]:
    query, mark = to_query(case), state.tables().mark(state.table_key(case.source))
    if query and mark in SAMPLES:
        return query
    if not query and case.instance.in_table:
        query = {"row": str((case.instance.row or 0) + 1)}
    return {_OWN: mark, **query}


def write(with_tab: bool = True) -> None:
    """A fragment that changes the row, the step or the tab calls this too."""
    address, view = _address(), state.view()
    query = _query(view.case)
    if with_tab and (tab := st.session_state.get(state.TAB)):
        query["tab"] = tab
    if view.present:
        query["present"] = "1"
    if view.guessing:
        query["guess"] = "1"
    address.first, shown = address.first or query, st.query_params.to_dict()
    at_start = address.written in (None, query) and (shown, query) == (address.arrived_by, address.first)
    if not at_start and not query == address.written == shown:
        st.query_params.from_dict(query)
    address.written = query
    if query == address.arrived_by != address.first:
        address.arrived_by = None  # It named a table that was gone, and now names another.
