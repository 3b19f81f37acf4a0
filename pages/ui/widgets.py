"""Widgets that follow the state, and errors that become messages.

With every click and every poll of a job, a browser sends the values of all the widgets that it shows. When replies
are late, those can belong to an earlier row or table, and Streamlit takes them for the user's changes. So a widget
gets a new key whenever the state changes it, and a value that a key has already sent is not taken again.
"""

import re
import zlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lazypath.core.errors import InputError
from lazypath.core.report.common.frames import unused

from . import internals, markup, state
from .memory import within_memory

_UNSET = object()
_MOST_LEAKS = 3


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show an InputError or a lack of memory as a message, here, and go on after the block."""
    try:
        with within_memory():
            yield
    except InputError as fault:
        markup.refuse(fault)


def action(change: Callable[..., object], *args: Any, **kwargs: Any) -> Callable[[], None]:
    """A callback: `st.button("Open", on_click=action(state.set_instance, Instance(6)))`.

    An InputError is shown at the top of the page. If the case changed, all that depends on it is drawn
    again, also from inside a fragment.
    """

    def callback() -> None:
        with internals.uninterrupted():
            before = state.case()
            try:
                change(*args, **kwargs)
            except (InputError, MemoryError) as fault:
                state.report(fault)
                st.rerun()
            now = state.case()
            if any(getattr(now, part) is not getattr(before, part) for part in ("source", "setup", "second")):
                st.rerun()
            scope = state.row_scope()
            if now.instance is not before.instance and (scope == "app" or not internals.is_running(scope)):
                st.rerun(scope)

    return callback


@dataclass
class Version:
    """One key of a widget. `about` is what its value belongs to, and `sent` the last value that it sent."""

    key: str
    number: int
    about: object
    sent: Any

    def callback(self, on_change: Callable[[Any], object]) -> Callable[[], None]:
        """Hands each new value to `on_change` once, as an `action`."""

        def take() -> None:
            value = st.session_state.get(self.key, _UNSET)
            if value is not _UNSET and value != self.sent:
                self.sent = deepcopy(value)
                on_change(value)

        return action(take)


def version(key: str, about: object, value: Any, *, outdated: bool = False) -> Version:
    """The widget's current version, or a new one that starts with `value` if it is `outdated` or `about` changed."""
    versions = st.session_state.setdefault("widget-versions", {})
    old = versions.get(key)
    if old is None:
        versions[key] = Version(key, 0, about, deepcopy(value))
    elif outdated or old.about != about or old.key not in st.session_state:
        versions[key] = Version(f"{key}--{old.number + 1}", old.number + 1, about, deepcopy(value))
    return versions[key]


def mirror(
    widget: Callable[..., Any],
    *args: Any,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    about: Hashable = None,
    **kwargs: Any,
) -> Any:
    """Draw a widget that always shows `value`, and hands the user's new one to `on_change` as an `action`.

    mirror(st.toggle, "Use costs", key="use-costs", value=bool(view.costs), on_change=state.use_costs)

    `about` names what the value belongs to, if a half-typed one must not carry over to the next row or table.
    """
    now = version(key, about, value)
    if st.session_state.get(now.key, value) != value:
        now = version(key, about, value, outdated=True)
    if now.key not in st.session_state:
        st.session_state[now.key] = value
    changed = now.callback(on_change)
    return widget(*args, key=now.key, on_change=changed, **(_default(widget.__name__, args, value) | kwargs))


def _default(widget: str, args: tuple[Any, ...], value: Any) -> dict[str, Any]:
    """A browser hears of a value set through the state only once. A widget that is still loading misses it,
    shows its default instead, and sends that back as the user's choice.
    """
    if widget in ("selectbox", "radio"):
        options = list(args[1])
        return {"index": options.index(value) if value in options else None}
    if widget in ("pills", "segmented_control", "multiselect"):
        return {"default": value}
    return {} if widget == "tabs" else {"value": value}


def open_tab(titles: dict[str, str], *, key: str) -> tuple[str, Any]:
    """Tabs of which only the open one is drawn: its name and its container. The session's `key` names it."""
    name = st.session_state.get(key)
    name = name if name in titles else next(iter(titles))
    names = {title: each for each, title in titles.items()}
    tabs = mirror(
        st.tabs,
        list(titles.values()),
        key=f"{key}-titles",
        value=titles[name],
        on_change=lambda title: st.session_state.update({key: names[title]}),
    )
    return name, tabs[list(titles).index(name)]


def uploader(label: str, *, key: str, on_files: Callable[[dict[str, bytes]], object], **kwargs: Any) -> None:
    """Hands {name: bytes} to `on_files` as an `action`, then empties itself: the state keeps the file."""
    taken = st.session_state.get(f"{key}-taken", 0)

    def take() -> None:
        # A late browser sends the files again, after they were taken and deleted.
        if st.session_state.get(f"{key}-taken", 0) != taken or not (
            chosen := st.session_state[f"{key}-{taken}"]
        ):
            return
        files = {file.name: file.getvalue() for file in chosen}
        for file in chosen:
            internals.forget_upload(file.file_id)
        st.session_state[f"{key}-taken"] = taken + 1
        on_files(files)

    st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}-{taken}", on_change=action(take), **kwargs
    )


def editor_version(key: str, about: object) -> Version:
    """For `st.data_editor`, which keeps its edits under its key and sends them all each time."""
    return version(key, about, {"edited_rows": {}, "added_rows": [], "deleted_rows": []})


def with_buttons(
    frame: Any, label: str, key: str, on_click: Callable[[int], object]
) -> tuple[Any, dict[str, Any]]:
    """The frame with a button in each row, and its `column_config`. `on_click` gets the row's position.

    A selection would not do: the Tab key, or a tap on a heading, selects the first row.
    """

    def click() -> None:
        if clicked := st.session_state.get(key):
            on_click(clicked["row"])

    name, shown = unused(label, frame.columns), frame.copy(deep=False)
    shown.insert(1, name, label)
    button = st.column_config.ButtonColumn("", pinned=True, width=84, key=key, on_click=action(click))
    return shown, {name: button}


def download(
    label: str, data: str | bytes | Callable[[], str | bytes], name: str, mime: str | None = None, **look: Any
) -> None:
    """A function makes the file when it is asked for, in a thread of its own.

    Give a small file as it is. Streamlit forgets a function at the next run, so a click that crosses the end of a
    job gets an error under the button and must be repeated.
    """
    st.download_button(label, data, name, mime, on_click="ignore", icon=":material/download:", **look)


def leak_warnings(leaks: Mapping[str, str]) -> int:
    """Warn of the first few columns that give the target away. Returns how many more there are."""
    for column, warning in list(leaks.items())[:_MOST_LEAKS]:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.warn(warning)
            st.button(
                "Ignore this column", key=f"leak-{column}", on_click=action(state.ignore_column, column)
            )
    return max(len(leaks) - _MOST_LEAKS, 0)


def day_columns(frame: Any) -> dict[str, Any]:
    """A grid's `column_config`, so that dates without a time of day are shown without one."""
    return {
        name: st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, column in frame.select_dtypes(["datetime", "datetimetz"]).items()
        if (column.dropna() == column.dropna().dt.normalize()).all()
    }


def chart(figure: Any, *, key: str, alt: str) -> None:
    """A Plotly figure without its toolbar."""
    st.plotly_chart(figure, key=key, alt=alt, config={"displayModeBar": False})


def graph(dot: str, *, alt: str) -> None:
    """Each graph gets a name of its own. Under the last one's name, the browser would first work out how to
    morph every outline into the new one, which takes longer than all the rest of a click and is never shown.
    """
    st.graphviz_chart(re.sub(r"^digraph \w+", f"digraph {zlib.crc32(dot.encode())}", dot), alt=alt)
