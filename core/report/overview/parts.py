"""What the page, the workbook and the terminal all take from an overview."""

from collections.abc import Iterator

from lazypath.core.inspection.overview import Overview, Segmentation
from lazypath.core.report.common.privacy import PRIVACY_NOTE
from lazypath.core.report.data.provenance import closing_lines, table_line
from lazypath.core.trace.sql import DIALECTS

from .segments import Section, errors_section, segments_section


def segment_parts(overview: Overview) -> list[tuple[str, Section, Segmentation]]:
    parts = [("Segments", segments_section(overview), overview.segments)]
    return [*parts, ("Errors", errors_section(overview), overview.errors)] if overview.errors else parts


def provenance(overview: Overview) -> Iterator[tuple[str, str]]:
    yield table_line(overview.table)
    if overview.table.groups is not None:
        yield "Related rows", "Rows that share an ID, or are copies, were kept in the same half."
    yield (
        "SQL",
        f"The conditions are written {'for' if overview.dialect else 'in'} {DIALECTS[overview.dialect]}.",
    )
    if not overview.list_rows:
        yield "Small groups", PRIVACY_NOTE
    yield from closing_lines(overview.table)
