"""The Steps tab: the player. It steps in the browser, and reports where it stands so that the link follows."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from lazypath.core.explainer import Explainer
from lazypath.core.report.player.player import TABS, Place, Player
from lazypath.core.report.player.rows import readable_rows
from lazypath.pages.ui import address, player, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action

from .row_bar import row_number

_KEY, _REPORT, _HELD = "player", "player-report", "player-holds"


@dataclass(frozen=True, eq=False)
class _Made:
    """The pieces of one trace that have been made so far. The browser knows the trace by this `name`."""

    name: str = field(default_factory=lambda: uuid4().hex)
    pieces: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Report:
    """The last that was heard from the browser. Its reports are numbered."""

    trace: str = ""
    number: int = 0
    place: Place = field(default_factory=Place)


def draw(view: View) -> None:
    _steps()
    if view.present:
        with st.container(key="present-row"):
            row_number(view)


@st.fragment
def _steps() -> None:
    view = state.view()
    address.write()
    shown, made, report = _player(view), _made(view), st.session_state.get(_REPORT, _Report())
    # Another row opens on the same tab, but not on the same path of a vote or the same attribute.
    place = report.place if report.trace == made.name else replace(report.place, path=0, item=0)
    path = place.path or int(view.guessing and bool(view.trace.members))
    place = replace(place, path=path, step=min(view.case.step, len(shown.paths[path].steps) - 1))
    near = shown.in_view(place, guessing=view.guessing, at_first=report.trace != made.name)
    wanted = {each.name: partial(shown.panel, each) for each in near}
    # The answer to a report leaves out what the browser has said that it holds.
    held, pieces = st.session_state.pop(_HELD, ()) if report.trace == made.name else (), {}
    for name, make in {str(path): partial(shown.stage, path), **wanted}.items():
        if name not in held:
            pieces[name] = made.pieces[name] = made.pieces.get(name) or make()
    data = {
        "trace": made.name,
        "shell": shown.shell(),
        "pieces": pieces,
        "place": {**asdict(place), "guessing": view.guessing},
        "heard": report.number,
        "present": view.present,
    }
    player.mount(_KEY, data, on_place_change=partial(_hear, "place"), on_asked_change=action(_do))


def _player(view: View) -> Player:
    labels = view.model.labels_ if isinstance(view.model, Explainer) else None
    return Player(view.trace, partial(readable_rows, view.table, labels=labels), in_app=True)


def _made(view: View) -> _Made:
    return view.cached(("player", view.setup, view.instance), _Made)


def _hear(kind: str) -> dict[str, Any] | None:
    """A report about an earlier row, or one that a later report has overtaken, is passed over."""
    said, view = st.session_state[_KEY].get(kind), state.view()
    last = st.session_state.get(_REPORT, _Report())
    if (
        not said
        or said["trace"] != _made(view).name
        or said["number"] <= last.number
        or said["tab"] not in TABS
    ):
        return None
    place = Place(said["path"], said["step"], said["tab"], said["hellinger"], said["item"])
    st.session_state[_REPORT] = _Report(said["trace"], said["number"], place)
    st.session_state[_HELD] = set(said.get("held", ()))
    state.set_step(place.step)
    return said


def _do() -> None:
    if not (said := _hear("asked")):
        return
    if said["action"] == "ignore":
        state.ignore_column(_player(state.view()).attribute(st.session_state[_REPORT].place))
        return
    state.set_guessing(said["guessing"])
    if said["action"] == "present":
        state.set_present(not state.view().present)
    st.rerun()
