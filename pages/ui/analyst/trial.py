"""The values, forced tests and locks that a visitor is trying on the current row."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from core.data.reading import kind_of
from core.report.escape import markdown, terminal
from core.report.evidence import value_text

from ..view import View
from ..widgets import mirror


@dataclass
class Trial:
    """Values outlast a change of method, and locks a change of row."""

    row: Hashable = None
    method: Hashable = None
    changes: dict[str, Any] = field(default_factory=dict)
    force: dict[int, str] = field(default_factory=dict)
    locked: list[str] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)  # attributes off the path that get a field
    step: int = 0

    def put(self, changes: Mapping[str, Any]) -> None:
        """Other values may take another path, on which a forced test makes no sense."""
        self.changes, self.force = dict(changes), {}

    def force_at(self, step: int, attribute: str) -> None:
        """No attribute lets the method choose again."""
        kept = {each: name for each, name in self.force.items() if each < step}
        self.force = kept | ({step: attribute} if attribute else {})


def trial(view: View) -> Trial:
    held: Trial = st.session_state.setdefault("what-if", Trial())
    if held.row != (row := view.key(view.instance)):
        held.row, held.changes, held.force, held.opened, held.step = row, {}, {}, [], 0
    if held.method != view.setup:
        held.method, held.force = view.setup, {}
    held.locked = [name for name in held.locked if name in view.trace.instance]
    return held


def value_field(view: View, held: Trial, name: str) -> None:
    """A field of the attribute's own type. Emptying it makes the value blank."""
    column, own = view.table.frame[name], view.trace.instance[name]
    now = held.changes.get(name, own)

    def change(value: Any) -> None:
        value = None if value == "" else str(value) if isinstance(value, date) else value
        others = {each: was for each, was in held.changes.items() if each != name}
        same = value is own or (None not in (value, own) and value_text(value) == value_text(own))
        held.put(others if same else others | {name: value})

    label = markdown(name) + (f" :violet[(was {markdown(value_text(own))})]" if name in held.changes else "")
    field = partial(mirror, key=f"what-if-{view.source.fingerprint[:8]}-{name}", on_change=change)
    kind = kind_of(column) if column.notna().any() else "nominal"
    if kind == "numeric":
        step = 1.0 if column.dtype.kind in "iu" else 0.1
        number = partial(st.number_input, value=None, step=step, format="%g", placeholder="blank")
        field(number, label, value=None if now is None else float(now))
    elif kind == "date" and len(now or "") <= len("2024-03-31"):
        day = partial(st.date_input, value=None, min_value=date.min, max_value=date.max, format="YYYY-MM-DD")
        field(day, label, value=now and date.fromisoformat(now))
    elif kind == "date":
        field(st.text_input, label, value=now)
    else:
        known = view.cached(("every-value", name), lambda: sorted(map(value_text, column.dropna().unique())))
        options = list(dict.fromkeys([*known, *([] if own is None else [value_text(own)]), ""]))
        shown = partial(st.selectbox, format_func=lambda text: terminal(text) or "(blank)")
        field(shown, label, options, value="" if now is None else value_text(now))
