"""An overview as HTML that needs no network and runs no script: in pieces for the app, and as one page."""

from typing import Any

from lazypath.core.inspection.overview import Overview
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.report.common.templates import ASSETS, environment

from .groups import groups_section
from .parts import provenance, segment_parts
from .public import public_overview
from .segments import counts_sentences

STYLE = ASSETS / "overview" / "overview.css"


def piece(macro: str, *arguments: Any) -> str:
    """One of the macros of tables.html.jinja, for a page that has `STYLE`."""
    return str(getattr(environment().get_template("overview/tables.html.jinja").module, macro)(*arguments))


def overview_fragment(overview: Overview) -> str:
    """The answers and their tables, with their own styles, for a notebook."""
    overview = public_overview(overview)
    pieces = [f"<style>{STYLE.read_text(encoding='utf-8')}</style>"]
    for _, section, found in segment_parts(overview):
        pieces.append(piece("answer", section))
        if found.segments:
            pieces.append(piece("segments", section))
    if overview.groups:
        pieces += [piece(macro, groups_section(overview)) for macro in ("answer", "groups")]
    return "".join(pieces)


def overview_html(overview: Overview) -> str:
    overview = public_overview(overview)
    parts = [
        (
            title,
            section,
            [
                (
                    each,
                    counts_sentences(each, overview, errors=found is overview.errors),
                    WrittenSql.by(each.to_sql, overview.dialect),
                )
                for each in found.segments
            ],
        )
        for title, section, found in segment_parts(overview)
    ]
    return (
        environment()
        .get_template("overview/page.html.jinja")
        .render(
            name=overview.table.name,
            subject="overview",
            cautions=overview.table.leaks.values(),
            parts=parts,
            row_name=overview.table.row_name if overview.list_rows else None,
            groups=overview.groups and groups_section(overview),
            settings=list(provenance(overview)),
        )
    )
