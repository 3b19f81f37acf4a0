"""Connects `print(trace)` and notebooks to the views, so that the trace itself imports none of them."""

from .trace import Trace
from .trace.trace import RENDERERS


def install() -> None:
    """Each view is imported on first use, because it needs pandas."""
    RENDERERS.update(text=_text, notebook=_notebook, page=_page)


def _text(trace: Trace) -> str:
    from .report.path.text import plain_text

    return plain_text(trace)


def _notebook(trace: Trace) -> str:
    from .report.player.pages import notebook_html

    return notebook_html(trace)


def _page(trace: Trace, list_rows: bool) -> str:
    from .report.path.public import public_trace
    from .report.player.pages import page_html

    return page_html(trace if list_rows else public_trace(trace))
