"""What every page starts with: `view = frame()` draws the menu, the sidebar and any message."""

from pathlib import Path

import streamlit as st

from lazypath.core.report.common.templates import ASSETS

from . import address, browser, markup, state
from .data.questions import ask_after_upload, unanswered
from .method_picker import method_picker
from .model_picker import model_picker
from .navigation import navigation
from .table_picker import table_picker
from .view import View

_HERE = Path(__file__).resolve().parent
# These pages are about Lazypath's own methods, even where the table has a model.
_OWN_METHODS = ("Compare", "Learn", "Lab")


def frame(row_fragment: str | None = None) -> View:
    """`row_fragment` is the key of a fragment that holds all that depends on the instance."""
    page = navigation()
    st.set_page_config(page_title=f"{page.title} · Lazypath", page_icon=_HERE / "icon.svg", layout="wide")
    address.follow()
    view = state.view()
    asking = page.title == "Explain" and unanswered(view)
    st.html(_HERE / "style.css")
    st.html(ASSETS / "reasons.css")
    if view.present:
        st.html(_HERE / "present.css")
        if page.title != "Explain":  # whose player has this button
            icon = ":material/fullscreen_exit:"
            st.button("Leave", icon=icon, key="leave", on_click=state.set_present, args=(False,))
    else:
        st.logo(_HERE / "logo.svg", icon_image=_HERE / "icon.svg", size="large")
        with st.sidebar:
            table_picker(view, with_target=not asking and page.title != "Data")
            model_picker(view)
            if page.title in _OWN_METHODS or view.predictor.can_refit:
                method_picker(view)
    if page.title not in ("Overview", "Learn", "Lab"):  # which write it with their own tabs
        address.write(with_tab=page.title != "Data")
    browser.connect()
    # One slot, filled or not, so that a message does not move and redraw all that follows it.
    place = st.empty()
    if message := state.take_report():
        (markup.refuse if message.refusal else markup.warn)(message.message, place)
    # Another row also clears these two, which lie outside the fragment.
    lingering = message or state.refused()
    state.set_row_scope(row_fragment if row_fragment and not lingering else "app")
    ask_after_upload(view, asking)
    return view
