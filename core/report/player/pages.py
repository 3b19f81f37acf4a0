"""The player where there is no server: in a notebook, in a report and on a page of its own."""

import base64
import gzip
import hashlib
import json
from typing import Any

from markupsafe import Markup

from lazypath.core.report.common.notebook import notebook_output
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.report.path.picture import label_colour
from lazypath.core.report.path.reasons import reasons_chart, source_sentence
from lazypath.core.report.path.text import plain_text
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import Trace

from .player import Player, asset, macros

_MOST_VALUES = 40


def packed(plain: Any) -> str:
    """JSON, compressed and in base 64. It is a tenth of the size, and no name in it can end the element."""
    return base64.b64encode(
        gzip.compress(json.dumps(plain, separators=(",", ":")).encode(), 6, mtime=0)
    ).decode()


def script(*names: str) -> Markup:
    """The player's script, and then those that start it. They share one scope, and add no global name."""
    return Markup("{{\n{}}}").format(
        Markup().join(map(asset, ("drawing.js", "player.js", "saved.js", *names)))
    )


def policy(code: str) -> str:
    """A Content-Security-Policy under which a page runs this script and no other, and loads nothing."""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"


def answer(trace: Trace, subject: str = "", table: str = "your file") -> Markup:
    """The row's values and the verdict. `table` is what the reader would call it."""
    values = [(name, value_text(value)) for name, value in list(trace.instance.items())[:_MOST_VALUES]]
    more, reasons = len(trace.instance) - len(values), (reasons_chart(trace), source_sentence(trace))
    return macros("pages").answer(subject, table, values, more, verdict(trace), label_colour(trace), *reasons)


def embedded(trace: Trace, *, with_answer: bool = True) -> Markup:
    """The player with all its pieces, for a page that also runs `script("start.js")`."""
    player, lead = Player(trace), answer(trace) if with_answer else ""
    return macros("pages").embedded(
        asset("player.css"), lead, player.shell(whole=True), packed(player.pieces())
    )


def notebook_html(trace: Trace) -> str:
    full = embedded(trace) + Markup("<script>{}</script>").format(script("start.js"))
    return notebook_output(full, plain_text(trace))


def page(title: str, body: Markup, starter: str) -> str:
    code = script(starter)
    return str(macros("pages").page(title, policy(code), asset("page.css"), body, code))


def page_html(trace: Trace) -> str:
    return page(f"How {trace.target} was predicted", embedded(trace), "start.js")
