"""A form for a new row's values. It starts from the row on screen."""

from typing import Any

import pandas as pd
import streamlit as st

from lazypath.core.data.reading import Table, kind_of
from lazypath.core.inspection.typed import standard_text
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.workspace import Instance
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action

from .rows import page_of

_MOST_CHOICES = 200


def enter_values(view: View) -> None:
    values, left_out = view.trace.instance, tuple(view.trace.left_out)
    page = page_of(len(values), key="values-page")
    prefix = f"typed-{hash(view.key(view.instance))}"
    keys = {name: f"{prefix}-{place}" for place, name in list(enumerate(values))[page]}

    def explain() -> None:
        typed = {name: st.session_state[key] for name, key in keys.items()}
        read = {name: _read(view.table, name, text) for name, text in typed.items()}
        kept_out = left_out if st.session_state.get(f"{prefix}-left-out") else ()
        state.set_instance(Instance(values={**values, **read}, leave_out=kept_out))

    with st.form("values", border=False):
        with st.grid(min_column_width=170, gap="small"):
            for name, key in keys.items():
                _field(view, name, "" if values[name] is None else str(values[name]), key)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Explain these values", type="primary", on_click=action(explain))
            if left_out:
                rows = (
                    f"row {left_out[0] + 1:,}" if len(left_out) == 1 else f"the same {len(left_out):,} rows"
                )
                st.checkbox(
                    f"Keep {rows} out of training",
                    True,
                    key=f"{prefix}-left-out",
                    help="This gives the answer that What if gives. Untick it to learn from the whole table.",
                )
            st.caption(
                "Leave a field empty if its value is missing. You can type a value that the table lacks."
            )


def _field(view: View, name: str, value: str, key: str) -> None:
    column = view.table.frame[name]
    if kind_of(column) != "nominal":
        st.text_input(markdown(name), value, key=key, placeholder="missing")
        return
    known = view.cached(
        ("values", name), lambda: sorted(map(str, column.value_counts().index[:_MOST_CHOICES]))
    )
    # With no preset choice, the box can be cleared.
    st.session_state.setdefault(key, value or None)
    st.selectbox(
        markdown(name),
        known if value in known or not value else [value, *known],
        index=None,
        format_func=terminal,
        key=key,
        placeholder="missing",
        accept_new_options=True,
    )


def _read(table: Table, name: str, text: str | None) -> Any:
    """Text that is no number stays text, for the model to refuse by name."""
    text = standard_text(table, name, (text or "").strip())
    if kind_of(table.frame[name]) != "numeric":
        return text
    number = pd.to_numeric(text, errors="coerce")
    return text if pd.isna(number) else number.item()
