"""A table whose every name and value is an instruction to some output, and a check that each stayed text."""

import re

import numpy as np
import pandas as pd

# Short, so that no view cuts them. Each holds "zq", by which it is found again if it was mangled.
MARKUP = [
    *("<i>zq</i>", "<img src=zq>", "&amp;zq"),  # HTML, DOT and Plotly
    *("*zq*", "![](/zq)", ":red[zq]", "`zq`"),  # Markdown
    *("$zq^2$", "\\zq{"),  # LaTeX
    *('"zq\\N\\', "%{zq}", "[b]zq[/b]", "=zq(1)"),  # DOT, Plotly, Rich and spreadsheets
]
CLASSES = [MARKUP[0], "$*zq*$", "=zq(1)"]
ID, TARGET = "<b>zq</b> ID", "_zq_<br>"
_WHOLE = re.compile("|".join(map(re.escape, sorted([*MARKUP, *CLASSES, ID, TARGET], key=len, reverse=True))))


def hostile_table(rows=48):
    """The first four columns are numbers. Each column tells a little about the class."""
    random = np.random.default_rng(0)
    y = np.arange(rows) % 3
    columns = {ID: [f"{MARKUP[row % len(MARKUP)]} {row}" for row in range(rows)]}
    for place, name in enumerate(MARKUP):
        codes = y + random.integers(3, size=rows)
        values = np.roll(MARKUP, -place)[codes]
        columns[name] = (codes + random.random(rows)).round(1) if place < 4 else values
    return pd.DataFrame({**columns, TARGET: np.array(CLASSES)[y]})


def mangled(text):
    """The places where a name lost or gained a character on its way into this text."""
    return re.findall(r".{0,40}zq.{0,40}", _WHOLE.sub("§", text))


def assert_verbatim(text):
    assert "zq" in text and not mangled(text)
