"""An overview as JSON and as a workbook. Rows count from 1 in both."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.editing import with_classes
from lazypath.core.data.export import SHEET_ROWS, to_workbook_bytes
from lazypath.core.data.names import with_columns
from lazypath.core.inspection.overview import Estimate, Overview, Segment, Segmentation, Subgroup
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.trace import rule_text

from .groups import groups_section
from .parts import provenance, segment_parts
from .public import public_overview
from .segments import Section, rule_words
from .terms import terms_of

FORMAT_VERSION = 1


def overview_to_dict(overview: Overview) -> dict[str, Any]:
    """docs/formats.md describes the keys."""
    overview = public_overview(overview)
    target, predictions, errors = overview.target, overview.predictions, overview.errors
    assert predictions is not None and errors is not None
    measure = target.measure
    plain = {
        "format_version": FORMAT_VERSION,
        "target": overview.table.target,
        "amount": overview.table.amount,
        "label": target.label,
        "rows": overview.table.size,
        **({"sample_rows": len(overview.table.frame)} if overview.table.population else {}),
        "predictions": {
            "source": predictions.source,
            "folds": None if predictions.folds is None else int(predictions.folds.max()) + 1,
        },
        "dialect": overview.dialect or None,
        "segments_of": "predicted" if overview.own else "recorded",
        "segments": [_segment(each, overview) for each in overview.segments.segments],
        "segments_summary": _summary(overview.segments, measure),
        "errors": [_segment(each, overview) for each in errors.segments],
        "errors_summary": _summary(errors, measure),
    }
    if groups := overview.groups:
        plain |= {
            "group_column": groups.column,
            "groups": list(map(_group, groups.groups)),
            "all_groups": _group(groups.whole),
        }
    return plain


def _segment(segment: Segment, overview: Overview) -> dict[str, Any]:
    estimate, measure, dialect = segment.estimate, overview.target.measure, overview.dialect
    return {
        "rule": rule_text(segment.conditions),
        **WrittenSql.by(segment.to_sql, dialect).to_dict(),
        "rows": segment.rows,
        "counts": dict(segment.counts),
        "cases": segment.cases,
        "new_cases": segment.new_cases,
        measure: estimate.value,
        "interval": [estimate.low, estimate.high],
        "confirming_rows": estimate.rows,
        "p_value": segment.p_value,
        **_typical(segment, overview),
        "same_rows_as": rule_text(segment.same_rows_as) or None,
        **({"mistakes": list(map(asdict, segment.mistakes))} if segment.mistakes else {}),
        **({} if segment.bias is None else {"mean_error": segment.bias}),
    }


def _typical(segment: Segment, overview: Overview) -> dict[str, Any]:
    """A sample's row is named by its ID if its place in the table is not known."""
    table = overview.table
    if not overview.list_rows:
        return {"typical_row": None}
    if (position := table.position_of(segment.typical_row)) is not None:
        return {"typical_row": position + 1}
    return {
        "typical_row": None,
        "typical_id": None if table.ids is None else str(table.ids.iloc[segment.typical_row]),
    }


def _summary(found: Segmentation, measure: str) -> dict[str, Any]:
    return {
        "status": "too_small" if found.too_small else "found" if found.segments else "none_found",
        f"base_{measure}": found.base if found.known else None,
        "known_rows": found.known,
        "cases": found.cases,
        "uncovered_cases": found.cases - found.covered_cases,
        "covered_rows": found.covered,
        "overlapping_rows": found.overlap,
        "searched_rows": found.searched,
        "confirming_rows": int(found.confirming.sum()),
        "rules_tried": found.tried,
        **({} if found.table_rows is None else {"cases_counted_in": "table" if found.all_rows else "sample"}),
    }


def _group(group: Subgroup) -> dict[str, Any]:
    plain: dict[str, Any] = {"group": group.name, "rows": group.rows, "too_small": group.too_small}
    for name, each in group.figures.items():
        plain[name] = each and each.value
        plain[f"{name}_interval"] = each and [each.low, each.high]
        plain[f"{name}_rows"] = each.rows if each else 0
    return plain


def overview_workbook(whole: Overview) -> bytes:
    """A summary, a sheet for each part, and the table's own rows with their segments."""
    overview, summary, sheets = public_overview(whole), [], {}
    for title, section, found in segment_parts(overview):
        summary += [(title, each) for each in (section.headline, *section.sentences, *section.method)]
        if found.segments:
            sheets[title] = _segments_sheet(section, found, overview)
    if overview.groups:
        groups = groups_section(overview)
        summary += [("Groups", each) for each in (groups.headline, *groups.sentences, *groups.method)]
        sheets["Groups"] = _groups_sheet(overview)
    summary += [("Caution", each) for each in overview.table.leaks.values()]
    if len(overview.table.frame) <= SHEET_ROWS:
        sheets["Rows of the sample" if overview.table.population else "Rows"] = _rows_sheet(whole)
    else:
        summary.append(
            ("Rows", "The table has more rows than a sheet can hold. Select them with each segment's SQL.")
        )
    return to_workbook_bytes(
        {"Summary": pd.DataFrame([*summary, *provenance(overview)], columns=["Part", "Finding"]), **sheets}
    )


def _interval(heading: str, estimate: Estimate | None) -> dict[str, float | None]:
    names = (heading, f"{heading}, low", f"{heading}, high")
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    return dict(zip(names, values, strict=True))


def _typical_cell(segment: Segment, overview: Overview) -> dict[str, Any]:
    named = next(filter(None, _typical(segment, overview).values()), None)
    return {"Typical row": named} if overview.list_rows else {}


def _segments_sheet(section: Section, found: Segmentation, overview: Overview) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Segment": line.number,
            "Rule": line.rule,
            "Rows": each.rows,
            **{f"Count: {name}": rows for name, rows in each.counts.items()},
            "Confirming rows": each.estimate.rows,
            **_interval(section.measure, each.estimate),
            "Whole table": found.base,
            section.share: each.new_cases / found.cases,
            **({"Direction": line.note} if line.note else {}),
            **_typical_cell(each, overview),
            "SQL": WrittenSql.by(each.to_sql, overview.dialect).text,
            "Nearly the same rows": rule_words(each.same_rows_as) or None,
        }
        for line, each in zip(section.lines, found.segments, strict=False)
    )


def _groups_sheet(overview: Overview) -> pd.DataFrame:
    assert overview.groups is not None
    lines = []
    for group in (*overview.groups.groups, overview.groups.whole):
        line: dict[str, Any] = {
            "Group": group.name,
            "Rows": group.rows,
            "Too small to judge": group.too_small,
        }
        for name, (heading, _) in terms_of(overview).figures.items():
            each = group.figures[name]
            line |= {**_interval(heading, each), f"{heading}, rows": each.rows if each else 0}
        lines.append(line)
    return pd.DataFrame(lines)


def _rows_sheet(overview: Overview) -> pd.DataFrame:
    """A row of two segments has the number of the first."""
    table = overview.table
    added = pd.DataFrame({"Row": np.arange(len(table.frame)) + 1})
    if overview.predictions:
        added["Predicted"] = overview.predictions.values.array
    for title, found in (("Segment", overview.segments), ("Segment of errors", overview.errors)):
        if found and found.segments:
            met = [each.matches(table.X) for each in found.segments]
            added[title] = pd.array(np.select(met, np.arange(len(met)) + 1, np.nan), "Int64")
            added[f"{title}: confirming row"] = found.confirming
    return with_columns(with_classes(table), added)
