"""An explanation with its further checks, for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from lazypath.core.inspection.evidence import deciding_rows
from lazypath.core.inspection.stability import Checks
from lazypath.core.report.common.terminal import grid, line
from lazypath.core.report.evidence import wording
from lazypath.core.report.path.text import rich_text

from .findings import Findings

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHANGES = 20, 8, 30


def findings_text(found: Findings) -> Group:
    found = found.public()
    return Group(
        rich_text(found.trace),
        *(("", line(found.sql.line)) if found.sql else ()),
        *_changes(found),
        *(_checks(found, found.checks) if found.checks else ()),
    )


def _changes(found: Findings) -> Iterator[RenderableType]:
    if found.changes is not None:
        yield from ("", line(f"What would change the {wording.answer_word(found.trace)}", "bold cyan"))
        yield line(wording.changes_sentence(found.trace, found.changes, found.limits))
        if len(found.changes) > 1:
            yield grid(wording.changes_table(found.trace, found.changes[:_MOST_CHANGES]))
        if len(found.changes) > _MOST_CHANGES:
            yield line(f"These are the first {_MOST_CHANGES} of {len(found.changes):,}. JSON lists them all.")
        if found.changes.omitted:
            yield line(wording.omitted_sentences(found.changes))
        yield line(wording.NOT_ADVICE, "dim")


def _checks(found: Findings, checks: Checks) -> Iterator[RenderableType]:
    trace = found.trace
    record, stability, *rest = map(line, wording.checks_sentences(trace, checks))
    yield from ("", line("Evidence", "bold cyan"), record)
    if found.list_rows:
        rows = deciding_rows(trace, found.table).iloc[:_MOST_ROWS, :_MOST_COLUMNS]
        yield from ("", line(wording.rows_sentence(trace, len(rows))))
        yield grid(rows.astype(object).map(wording.value_text))
    yield from ("", stability, grid(wording.survival_table(trace, checks.stability)))
    if checks.votes:
        yield from ("", rest[0], grid(wording.votes_table(checks.votes)))
