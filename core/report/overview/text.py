"""An overview for the terminal. A rule has a line of its own, so that no width cuts it."""

from collections.abc import Iterator

from lazypath.core.inspection.overview import Overview
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import aligned, counted
from lazypath.core.report.common.sql import WrittenSql

from .groups import GroupSection, groups_section
from .parts import segment_parts
from .public import public_overview


def overview_text(overview: Overview) -> str:
    return "".join(terminal(line) + "\n" for line in _lines(public_overview(overview))).rstrip() + "\n"


def _lines(overview: Overview) -> Iterator[str]:
    for title, section, found in segment_parts(overview):
        yield from (f"{title}: {section.headline}", " ".join(section.sentences), "")
        for line, segment in zip(section.lines, found.segments, strict=False):
            assert line.mark is not None
            yield f"{line.number:>2}. {line.rule}"
            typical = f" Typical row: {overview.table.row_name(segment.typical_row)}."
            yield (
                f"    {counted(line.rows)}. {section.measure}: {line.mark.text} ({line.mark.interval}). "
                f"{section.share}: {line.share}.{typical if overview.list_rows else ''}"
            )
            if line.note:
                yield f"    {line.note}"
            yield from (f"    {WrittenSql.by(segment.to_sql, overview.dialect).line}", "")
        yield from (" ".join(section.method), "") if section.method else ()
    if overview.groups:
        yield from _groups(groups_section(overview))


def _groups(section: GroupSection) -> Iterator[str]:
    yield from (f"Groups: {section.headline}", " ".join(section.sentences), "")
    rows = [[terminal(section.column), "Rows", *(terminal(each.heading) for each in section.columns), ""]]
    for line in section.lines:
        cells = [
            f"{mark.text} ({mark.interval}){'' if judged else f', only {rows_text}'}" if mark else rows_text
            for mark, judged, rows_text in line.cells
        ]
        rows.append(
            [terminal(line.name), f"{line.rows:,}", *cells, "too small to judge" if line.too_small else ""]
        )
    yield from aligned(rows)
    yield from ("", " ".join(section.method))
