"""The browser's address: followed when a visitor arrives, and kept up to date after that."""

import streamlit as st

from . import state

_OWN = ("tab", "present")


def follow() -> bool:
    """Open the case that the address names, if it names one. A stale link raises InputError."""
    given = st.query_params.to_dict()
    state.set_present(given.get("present", "0").lower() not in ("0", "false", "no"))
    st.session_state[state.TAB] = given.get("tab")
    try:
        from core.workspace.links import from_query
    except ImportError:
        return False
    case = from_query({name: value for name, value in given.items() if name not in _OWN})
    if case is not None:
        state.open_case(case)
    return case is not None


def write() -> None:
    try:
        from core.workspace.links import to_query
    except ImportError:
        return
    query = to_query(state.case())
    if tab := st.session_state.get(state.TAB):
        query["tab"] = tab
    if state.view().present:
        query["present"] = "1"
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
