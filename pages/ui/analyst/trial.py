"""The values and forced tests that a visitor is trying on the current row."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.data.reading import kind_of
from lazypath.core.inspection.typed import standard_text
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.evidence.wording import value_text
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

_MOST_LISTED = 1_000  # A category with more values than this is typed.


@dataclass
class Trial:
    """Values outlast a change of method."""

    row: Hashable = None
    method: Hashable = None
    changes: dict[str, Any] = field(default_factory=dict)
    force: dict[int, str] = field(default_factory=dict)
    opened: list[str] = field(default_factory=list)  # attributes off the path that get a field
    step: int = 0
    allowed: tuple[str, ...] = ()  # personal attributes that this row's letter may give as reasons
    addressee: str = ""

    def put(self, changes: Mapping[str, Any]) -> None:
        """Other values may take another path, on which a forced test makes no sense."""
        self.changes, self.force = dict(changes), {}

    def force_at(self, step: int, attribute: str) -> None:
        """No attribute lets the method choose again."""
        kept = {each: name for each, name in self.force.items() if each < step}
        self.force = kept | ({step: attribute} if attribute else {})


def trial(view: View) -> Trial:
    held: Trial = st.session_state.get("what-if") or Trial()
    if held.row != (row := view.key(view.instance)):
        # A new one, so that what a late browser sends about the last row cannot reach this row.
        held = st.session_state["what-if"] = Trial(row)
    if held.method != view.setup:
        held.method, held.force = view.setup, {}
    return held


def value_field(view: View, held: Trial, name: str) -> None:
    """Emptying the field makes the value missing."""
    column, own = view.table.frame[name], view.trace.instance[name]
    now = held.changes.get(name, own)

    def change(typed: str) -> None:
        text = standard_text(view.table, name, typed)
        others = {each: was for each, was in held.changes.items() if each != name}
        same = text == ("" if own is None else value_text(own))
        held.put(others if same else others | {name: text or None})

    label = markdown(name) + (f" :violet[(was {markdown(value_text(own))})]" if name in held.changes else "")
    field = partial(mirror, key=f"what-if-value-{name}", on_change=change, about=held.row)
    text = "" if now is None else value_text(now)
    few = view.cached(("few-values", name), lambda: column.nunique() <= _MOST_LISTED)
    if not few or (kind_of(column) != "nominal" and column.notna().any()):
        # As text, since a number field can be neither emptied nor shown with all its digits.
        field(st.text_input, label, value=text, placeholder="missing")
    else:
        known = view.cached(("every-value", name), lambda: sorted(map(value_text, column.dropna().unique())))
        options = list(dict.fromkeys([*known, *([] if own is None else [value_text(own)]), text, ""]))
        field(
            st.selectbox, label, options, value=text, format_func=lambda each: terminal(each) or "(missing)"
        )
