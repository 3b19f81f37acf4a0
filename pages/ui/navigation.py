"""The app's pages."""

from pathlib import Path
from typing import Any

import streamlit as st

FOLDER = Path(__file__).resolve().parent.parent
_ICONS = {
    "explain": "route",
    "compare": "compare_arrows",
    "data": "table_chart",
    "learn": "school",
    "lab": "science",
}


def script(page: str) -> Path:
    """A page's file, as `st.switch_page` and `st.page_link` take it."""
    return FOLDER / f"{page}.py"


def navigation() -> Any:
    """Draw the menu, and return the page that the visitor asked for."""
    pages = [
        st.Page(script(name), title=name.title(), icon=f":material/{icon}:", default=name == "explain")
        for name, icon in _ICONS.items()
    ]
    return st.navigation(pages, position="top")
