"""The files that an explanation can be saved as. The app and the command line both write these."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from lazypath.core.data.export import to_csv_bytes
from lazypath.core.report.path.graph import path_dot
from lazypath.core.report.path.svg import path_svg
from lazypath.core.report.path.tables import all_scores_table
from lazypath.core.workspace import Case, python_lines

from .findings import Findings
from .html import report_html


@dataclass(frozen=True)
class Export:
    title: str
    mime: str
    make: Callable[[Findings], str | bytes]


def _json(found: Findings) -> str:
    return json.dumps(found.public().to_dict(), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


# By file ending.
EXPORTS = {
    "json": Export("Trace (JSON)", "application/json", _json),
    "html": Export("Report (HTML)", "text/html", report_html),
    "dot": Export("Path (DOT)", "text/vnd.graphviz", lambda found: path_dot(found.public().trace)),
    "svg": Export("Path (SVG)", "image/svg+xml", lambda found: path_svg(found.public().trace)),
    "csv": Export(
        "Scores (CSV)", "text/csv", lambda found: to_csv_bytes(all_scores_table(found.public().trace))
    ),
    "py": Export("Python script", "text/x-python", lambda found: python_lines(found.case, found.table)),
}


def file_stem(name: str) -> str:
    """A table's name, fit to begin a download's name on any system."""
    return re.sub(r"\W+", "-", PurePath(name.removesuffix(".gz")).stem).strip("-")[:60] or "table"


def export_name(case: Case, ending: str, kind: str = "") -> str:
    row = case.instance.row
    source = case.second if case.instance.second and case.second else case.source
    subject = "new-row" if row is None else f"row-{row + 1}"
    if lookup := case.instance.lookup:
        subject = f"row-{(lookup.position or 0) + 1}" if lookup.key is None else file_stem(lookup.key)
    parts = (file_stem(source.name), subject, kind)
    return f"{'-'.join(filter(None, parts))}.{ending}"
