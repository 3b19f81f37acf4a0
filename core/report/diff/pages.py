"""A diff for the terminal, and as HTML that needs no network and runs no script."""

from collections.abc import Iterator

from lazypath.core.inspection.diff import Diff
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import aligned, counted
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.report.common.templates import environment
from lazypath.core.report.data.provenance import closing_lines, table_line
from lazypath.core.report.overview.html import STYLE, piece
from lazypath.core.report.overview.segments import Section

from .public import public_diff
from .row import row_section
from .sections import (
    ChangesSection,
    TableSection,
    counts_sentence,
    overall_section,
    segments_section,
    shifts_section,
)

_WIDEST = 50


def diff_parts(diff: Diff) -> dict[str, Section]:
    """By title. A row that was asked about comes first. If nothing changed, there is no more to say."""
    parts: dict[str, Section] = {"One row": row_section(diff)} if diff.row else {}
    parts["Overall"] = overall_section(diff)
    if diff.changed:
        parts["Segments"] = segments_section(diff)
        if diff.periods:
            parts["Attributes"] = shifts_section(diff)
    return parts


def provenance(diff: Diff) -> Iterator[tuple[str, str]]:
    if diff.old.table.name != diff.table.name:
        yield "Old table", table_line(diff.old.table)[1]
    yield table_line(diff.table)
    yield "Compared", f"{diff.old.name}, and {diff.new.name}"
    # The line on a sample is about rules that a database counts.
    yield from (line for line in closing_lines(diff.table) if line[0] != "Sample")


def diff_text(diff: Diff) -> str:
    """A rule has a line of its own, so that no width cuts it."""
    diff = public_diff(diff)
    lines: list[str] = []
    for title, section in diff_parts(diff).items():
        lines += [f"{title}: {section.headline}", *filter(None, [" ".join(section.sentences)]), ""]
        if isinstance(section, ChangesSection):
            lines += _segment_lines(diff, section)
        if isinstance(section, TableSection) and section.cells:
            lines += [*_table_lines(section), ""]
        if section.method:
            lines += [" ".join(section.method), ""]
    return "\n".join(map(terminal, lines)).rstrip() + "\n"


def _table_lines(section: TableSection) -> Iterator[str]:
    """A line whose cells are too wide for columns, such as two rules, follows the table with a line for each."""
    rows = [[*map(terminal, row)] for row in (section.headings, *section.cells)]
    wide = [row for row in rows if max(map(len, row[1:-1])) > _WIDEST]
    rows = [row for row in rows if row not in wide]
    yield from aligned(rows)
    for name, *cells in wide:
        pairs = zip(section.headings[1:], cells, strict=True)
        yield from (f"{name}, {heading.lower()}: {cell}" for heading, cell in pairs if cell)


def _segment_lines(diff: Diff, section: ChangesSection) -> Iterator[str]:
    for line, segment in zip(section.changes, diff.search.segments, strict=True):
        marks = zip(section.sides, (line.before, line.after), strict=True)
        figures = " ".join(f"{side}: {mark.text} ({mark.interval})." for side, mark in marks)
        yield f"{line.number:>2}. {line.rule}"
        typical = f" Typical row: {diff.table.row_name(segment.typical_row)}." if diff.list_rows else ""
        yield f"    {counted(line.rows)}. {figures} Change: {line.change} ({line.interval}).{typical}"
        if line.note:
            yield f"    {line.note}"
        yield from (f"    {WrittenSql.by(segment.to_sql, diff.dialect).line}", "")


def section_html(section: Section, chosen: int | None = None) -> str:
    """Its answer and its table, for a page that has the overview's `STYLE`."""
    html = piece("answer", section)
    if isinstance(section, ChangesSection) and section.changes:
        html += piece("changes", section, chosen)
    if isinstance(section, TableSection) and section.cells:
        html += piece("plain", section)
    return html


def diff_fragment(diff: Diff) -> str:
    """With its own styles, for a notebook."""
    return f"<style>{STYLE.read_text(encoding='utf-8')}</style>" + "".join(
        map(section_html, diff_parts(public_diff(diff)).values())
    )


def diff_html(diff: Diff) -> str:
    diff = public_diff(diff)
    details = [
        (each, [counts_sentence(diff, each)], WrittenSql.by(each.to_sql, diff.dialect))
        for each in diff.search.segments
    ]
    parts = [
        (title, section, details if isinstance(section, ChangesSection) else [])
        for title, section in diff_parts(diff).items()
    ]
    return (
        environment()
        .get_template("overview/page.html.jinja")
        .render(
            name=diff.table.name,
            subject="what changed",
            cautions=(),
            row_name=diff.table.row_name if diff.list_rows else None,
            parts=parts,
            groups=None,
            settings=list(provenance(diff)),
        )
    )
