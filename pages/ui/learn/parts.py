"""What every lesson is made of: a question, an answer that follows the controls, and a way into Explain."""

from typing import Any

import streamlit as st

from lazypath.core.lessons import Walk
from lazypath.core.report.common.escape import markdown
from lazypath.core.workspace import Case
from lazypath.pages.ui import player, state
from lazypath.pages.ui.widgets import showing_errors

# A lesson's controls stay as they were left, for whoever comes back from Explain.
KEEP: dict[str, Any] = {"persist_state": "session"}


def ask(question: str, idea: str) -> None:
    st.subheader(question, anchor=False)
    st.markdown(idea)


def answer(sentence: str) -> None:
    with st.container(key="verdict"):
        st.markdown(f"**{markdown(sentence)}**")


def try_this(text: str) -> None:
    st.caption(f":material/lightbulb: **Try this.** {text}")


def path(walk: Walk, title: str) -> None:
    player.drawing(walk.trace, key=title)


def link(case: Case, label: str = "Open this case in Explain", tab: str | None = None) -> None:
    """The lesson's table opens beside the visitor's, also where both are the same sample."""
    if st.button(label, icon=":material/route:"):
        with showing_errors():
            state.open_lesson(case)
            state.open_in("explain", tab=tab)
