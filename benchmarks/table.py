"""The tables in docs/benchmarks.md. Each run has one, below the comment `<!-- RUN -->`."""

import re
from collections.abc import Sequence
from pathlib import Path

from .figures import Figure

PAGE = Path(__file__).resolve().parent.parent / "docs" / "benchmarks.md"
_HEADER = ("Work", "Lazypath", "Peer", "Result")


def record(run: str, figures: Sequence[Figure]) -> None:
    """Replace the run's table. A weak figure is shown even if it is not listed."""
    rows = [figure.cells for figure in figures if figure.in_docs or figure.missed]
    mark = f"<!-- {run} -->\n"
    before, after = re.split(rf"{mark}(?:\n(?:\|.*\n)+)?", PAGE.read_text(encoding="utf-8"))
    table = f"\n{_markdown(rows)}\n" if rows else ""
    PAGE.write_text(before + mark + table + after, encoding="utf-8")


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    """A column in which every cell is empty is left out."""
    used = [place for place in range(len(_HEADER)) if any(row[place] for row in rows)]
    header, *lines = ("| " + " | ".join(row[place] for place in used) + " |" for row in (_HEADER, *rows))
    return "\n".join([header, "|" + "---|" * len(used), *lines])
