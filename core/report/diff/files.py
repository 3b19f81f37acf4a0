"""A diff as JSON and as a workbook. Rows count from 1 in both."""

from typing import Any

import pandas as pd

from lazypath.core.data.export import to_workbook_bytes
from lazypath.core.inspection.diff import Change, ChangedSegment, Diff, RowDiff, Shift
from lazypath.core.inspection.diff.segments import Contest
from lazypath.core.inspection.overview import Estimate
from lazypath.core.report.common.privacy import public_counts
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.trace import rule_text

from .pages import diff_parts, provenance
from .public import public_diff
from .sections import TableSection, label_changes

FORMAT_VERSION = 1


def diff_to_dict(diff: Diff) -> dict[str, Any]:
    """docs/formats.md describes the keys."""
    diff = public_diff(diff)
    plain: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "kind": "models" if diff.models else "periods",
        "target": diff.target.name,
        "amount": diff.table.amount,
        "label": None if diff.table.amount else diff.target.label,
        "compared": "scores" if diff.scored else "predicted" if diff.own else "recorded",
        "old": {"name": diff.old.name, "table": diff.old.table.name, "rows": diff.before.rows},
        "new": {"name": diff.new.name, "table": diff.new.table.name, "rows": diff.after.rows},
        "dialect": diff.dialect or None,
        "sampled": diff.sampled,
        "changed": diff.changed,
        **_figures(diff.before, diff.after, diff.change),
        "segments": [_segment(diff, each) for each in diff.search.segments],
        "attributes": [_shift(diff, each) for each in diff.shifts],
    }
    if periods := diff.periods:
        plain |= {
            "mix": periods.mix,
            **_estimate("rates", periods.rates),
            "rates_changed": periods.rates_changed,
            "added_columns": list(periods.added),
            "removed_columns": list(periods.removed),
        }
    if models := diff.models:
        flips = label_changes(diff, models).items()
        plain |= {
            "label_changes": [{"before": old, "after": new, "rows": rows} for (old, new), rows in flips],
            "rows_that_rose": models.rose,
            "rows_that_fell": models.fell,
            **_errors(models.errors),
        }
    if diff.row:
        plain["row"] = _row(diff, diff.row)
    return plain


def _number(diff: Diff, row: int) -> int | None:
    """In the whole table, of which this may be a sample."""
    position = diff.table.position_of(row)
    return None if position is None else position + 1


def _estimate(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_interval": [estimate.low, estimate.high]}


def _figures(before: Estimate, after: Estimate, change: Change) -> dict[str, Any]:
    figures = _estimate("before", before) | _estimate("after", after) | _estimate("change", change)
    return figures | {"p_value": change.p_value}


def _errors(errors: Contest | None) -> dict[str, Any]:
    if errors is None:
        return {}
    return {"error_before": errors.before, "error_after": errors.after, "better": errors.better}


def _segment(diff: Diff, segment: ChangedSegment) -> dict[str, Any]:
    periods = {"old_rows": segment.rows - segment.new_rows, "new_rows": segment.new_rows}
    return {
        "rule": rule_text(segment.conditions),
        **WrittenSql.by(segment.to_sql, diff.dialect).to_dict(),
        "rows": segment.rows,
        **(periods if diff.periods else {}),
        **_figures(segment.before, segment.after, segment.change),
        "confirming_rows": segment.change.rows,
        "typical_row": _number(diff, segment.typical_row) if diff.list_rows else None,
        **_errors(segment.errors),
    }


def _shift(diff: Diff, shift: Shift) -> dict[str, Any]:
    return {
        "attribute": shift.attribute,
        "shift": shift.size,
        "rule": rule_text([shift.condition]),
        "before": shift.before,
        "after": shift.after,
        "new_categories": public_counts(shift.new, list_rows=diff.list_rows),
        "vanished_categories": public_counts(shift.vanished, list_rows=diff.list_rows),
    }


def _row(diff: Diff, row: RowDiff) -> dict[str, Any]:
    answers = {
        name: {
            "predicted": trace.label_name if trace.amount is None else trace.amount,
            "score": trace.score,
            "rule": trace.rule,
        }
        for name, trace in (("before", row.old), ("after", row.new))
    }
    reasons = None if row.reasons is None else [vars(each) | {"change": each.change} for each in row.reasons]
    return {"row": _number(diff, row.position), **answers, "reasons": reasons}


def diff_workbook(diff: Diff) -> bytes:
    """A summary, and a sheet for each table. It lists no rows."""
    summary, sheets = [], {}
    for title, section in diff_parts(public_diff(diff)).items():
        summary += [(title, each) for each in (section.headline, *section.sentences, *section.method)]
        if isinstance(section, TableSection) and section.cells:
            sheets[title] = pd.DataFrame(section.cells, columns=section.headings)
    plain = diff_to_dict(diff)
    for title in ("Segments", "Attributes"):
        if lines := plain[title.lower()]:
            sheets[title] = pd.DataFrame(map(_sheet_line, lines))
    findings = pd.DataFrame([*summary, *provenance(diff)], columns=["Part", "Finding"])
    return to_workbook_bytes({"Summary": findings, **sheets})


def _sheet_line(plain: dict[str, Any]) -> dict[str, Any]:
    """The same figures as in the JSON, with one value in each cell."""
    line: dict[str, Any] = {}
    for key, value in plain.items():
        heading = key.removesuffix("_interval").replace("_", " ").capitalize().replace("Sql", "SQL")
        if isinstance(value, list):
            line[f"{heading}, low"], line[f"{heading}, high"] = value
        elif isinstance(value, dict):
            line[heading] = "; ".join(f"{name}: {rows:,}" for name, rows in value.items())
        else:
            line[heading] = value
    return line
