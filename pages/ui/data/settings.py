"""Overruling the reader's guesses, for the open file or for one that was refused."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from lazypath.core.data.reading import Table
from lazypath.core.data.reading.formats.text import ENCODINGS
from lazypath.core.data.reading.limits import ceiling, limit
from lazypath.core.data.reading.options import SEPARATORS, by_column
from lazypath.core.errors import InputError
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.data.profile import settings
from lazypath.core.workspace import Source
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action

from . import choices
from .labels import LABELS
from .questions import open_upload

_GUESS, _NONE = "guess", "\0none"
_MENUS: dict[str, Mapping[Any, str]] = {
    "separator": {mark: word for word, mark in SEPARATORS.items()},
    "decimal": {".": "point (1.5)", ",": "comma (1,5)"},
    "encoding": {"utf-16": "UTF-16"} | {name: f"{title} ({name})" for name, title in ENCODINGS.items()},
    "day_first": {True: "day first (31/12)", False: "month first (12/31)"},
}
_OPEN_MENUS = ("separator", "encoding")
_LIMITS = [name for name in LABELS if name.startswith("max_")]


def draw(view: View) -> None:
    with st.expander("Read it another way", icon=":material/tune:"):
        _form("open", view.source, view.table, state.set_source)


def second_try() -> None:
    if (source := state.refused()) is None:
        st.empty()  # so that what follows keeps its place
        return
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(f"Read {markdown(source.name)} another way", anchor=False, width="stretch")
            st.button("Discard it", icon=":material/close:", on_click=state.forget_refused)
        _form("refused", source, None, open_upload)


def _form(name: str, source: Source, table: Table | None, opened: Callable[[Source], None]) -> None:
    """One form, since a file may need two changes at once before it can be read at all."""
    given, guessed = source.options, settings(table) if table else {}
    keys: dict[str, str] = {}

    def control(widget: Callable[..., Any], option: str, *args: Any, **more: Any) -> None:
        keys[option] = f"{name}-{option}-{source.fingerprint[:12]}"
        widget(LABELS[option], *args, key=keys[option], **more)

    def guess(option: str) -> str:
        shown = option in guessed and getattr(given, option) is None
        return f"Guess: {terminal(guessed[option])}" if shown else "Guess"

    def menu(option: str, offered: Mapping[Any, str]) -> None:
        now = _NONE if getattr(given, option) == "" else getattr(given, option)
        words = {_GUESS: guess(option), **offered} | ({} if now in (None, *offered) else {now: terminal(now)})
        control(
            st.selectbox,
            option,
            list(words),
            index=0 if now is None else list(words).index(now),
            format_func=lambda each: words.get(each, each),
            accept_new_options=option in _OPEN_MENUS,
        )

    def read() -> None:
        values = {option: st.session_state[key] for option, key in keys.items()}
        values = {option: None if value in (_GUESS, "", []) else value for option, value in values.items()}
        if codes := values.get("missing_codes"):
            values["missing_codes"] = by_column(codes)
        values["count_column"] = "" if values["count_column"] == _NONE else values["count_column"]
        values |= {each: getattr(given, each) for each in _LIMITS if values[each] == limit(each, given)}
        opened(choices.reread(source, given.replace(**values)))

    with st.form(f"read-{name}", border=False):
        with st.container(horizontal=True, key=f"settings-{name}"):
            for option, offered in _MENUS.items():
                if table is None or option in guessed or option == "day_first":
                    menu(option, offered)
            if table is None or "header_row" in guessed:
                control(
                    st.number_input,
                    "header_row",
                    min_value=0,
                    value=given.header_row,
                    placeholder=guess("header_row"),
                    help="The row that holds the columns' names, from 1. Enter 0 if there is none.",
                )
            if table is None:
                control(st.text_input, "sheet", value=given.sheet or "", placeholder="A name or a number")
                if names := _columns(source):
                    menu("target", {each: terminal(each) for each in names})
        with st.container(horizontal=True):
            menu("skip_extra_rows", {True: "skip them", False: "keep them"})
            numbers = table.all_columns.select_dtypes("number") if table else _columns(source)
            menu("count_column", {_NONE: "(none)", **{each: terminal(each) for each in numbers}})
            codes = [f"{column}={code}" for column, own in given.missing_codes for code in own or [""]]
            control(
                st.multiselect,
                "missing_codes",
                codes,
                default=codes,
                accept_new_options=True,
                placeholder="Such as age=-999",
                help="A code for one column only. With nothing after the =, none is guessed for that column.",
            )
            control(
                st.number_input,
                "latest_year",
                min_value=1000,
                max_value=9999,
                value=given.latest_year,
                placeholder="Guess",
                help="With 2030, the year 30 is 2030 and 31 is 1931.",
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            control(
                st.multiselect,
                "gap_markers",
                list(dict.fromkeys([*(given.gap_markers or ()), "?", "NA", "-", "-999"])),
                default=given.gap_markers,
                accept_new_options=True,
                placeholder="The usual: ? everywhere, and NA or - among numbers",
                help="What means “not known”. Yours replace the usual ones. An empty cell is always missing.",
            )
            control(
                st.checkbox,
                "merge_spellings",
                value=given.merge_spellings,
                help="Values that differ only in letter case or spacing count as one.",
            )
        with st.container(horizontal=True):
            for option in _LIMITS:
                control(
                    st.number_input,
                    option,
                    min_value=1,
                    max_value=ceiling(option),
                    value=limit(option, given),
                )
        st.form_submit_button("Read again", key=f"read-again-{name}", type="primary", on_click=action(read))


def _columns(source: Source) -> list[str]:
    """A refused file's columns, if it can be split into any."""

    def find() -> list[str]:
        try:
            return choices.columns_of(source)
        except InputError:
            return []

    return state.view().private.results.get(("columns", source.fingerprint), find)
