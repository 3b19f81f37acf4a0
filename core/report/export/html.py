"""The report: one page that needs no network, with the player in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment

from lazypath.core.criteria import CRITERIA
from lazypath.core.inspection.evidence import deciding_rows, tested
from lazypath.core.report.common.frames import written
from lazypath.core.report.common.numbers import amount, score
from lazypath.core.report.common.templates import environment
from lazypath.core.report.data.provenance import closing_lines, table_line
from lazypath.core.report.evidence import wording as evidence
from lazypath.core.report.path import receipt_wording, step_wording, tables, verdict_wording
from lazypath.core.report.path.picture import label_colour
from lazypath.core.report.path.reasons import reasons_chart, source_sentence
from lazypath.core.report.path.summary import summary
from lazypath.core.report.player import pages

from .findings import Findings

# What a page can bear. The trace's JSON holds the rest.
_MOST_ROWS, _MOST_CHANGES, _MOST_COLUMNS = 30, 10, 9


def report_html(found: Findings) -> str:
    """One file that opens offline and prints: a summary for anybody, then all that it rests on."""
    found = found.public()
    trace, table = found.trace, found.table
    rows = deciding_rows(trace, table).iloc[:_MOST_ROWS, :_MOST_COLUMNS] if found.list_rows else None
    on_path = tested(trace)
    values = sorted(trace.instance.items(), key=lambda pair: pair[0] not in on_path)
    code = pages.script("start.js")
    return (
        templates()
        .get_template("report.html.jinja")
        .render(
            trace=trace,
            said=verdict_wording.verdict(trace),
            colour=label_colour(trace),
            player=pages.embedded(trace, with_answer=False),
            script=code,
            policy=pages.policy(code),
            found=found,
            subject=found.case.subject(table),
            source=found.case.source.title if found.case.source.sample else table.name,
            summary=summary(trace),
            reasons=reasons_chart(trace),
            reasons_source=source_sentence(trace),
            rows=None if rows is None else rows.astype(object).map(evidence.value_text),
            values=[(name, evidence.value_text(value), name in on_path) for name, value in values],
            settings=list(_settings(found)),
            most_changes=_MOST_CHANGES,
        )
    )


@dataclass(frozen=True)
class _HtmlTable:
    numeric: list[bool]
    headings: list[str]
    lines: list[list[str]]


def _grid(frame: pd.DataFrame, fraction: Callable[[float], str] = score) -> _HtmlTable:
    numeric = [kind.kind in "iuf" for kind in frame.dtypes]
    columns = [written(column, fraction) for _, column in frame.items()]
    return _HtmlTable(
        numeric, list(map(str, frame.columns)), [list(line) for line in zip(*columns, strict=True)]
    )


def _settings(found: Findings) -> Iterator[tuple[str, str]]:
    trace, table, sample = found.trace, found.table, found.case.source.sample
    setup = found.case.setup.for_amounts if table.amount else found.case.setup
    yield "Method", _own_model(found) if table.explains_model else setup.title
    if criterion := CRITERIA.get(trace.criterion):
        yield "Criterion", f"{criterion.title} ({criterion.symbol}). {criterion.about}"
    yield "Options", _pairs(trace.settings)
    yield table_line(table)
    if sample:
        yield "Source", sample.credit
    yield "Training", verdict_wording.verdict(trace).training
    if found.checks:
        yield (
            "Held-out rows",
            f"Rows labelled by a model that had not seen them: {found.checks.held.description}.",
        )
    yield "Read with", _pairs(table.options.given())
    yield from closing_lines(table)


def _own_model(found: Findings) -> str:
    model = found.case.source.model
    whose = (
        f"the model {model.title}" if model else f"the predictions in the column {found.table.predictions}"
    )
    return f"The guided walk on {whose}"


def _pairs(options: Any) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


@cache
def templates() -> Environment:
    shared = {
        "receipt_wording": receipt_wording,
        "step_wording": step_wording,
        "verdict_wording": verdict_wording,
        "tables": tables,
        "evidence": evidence,
        "as_grid": _grid,
        "amount": amount,
    }
    environment().globals.update(shared)
    return environment()
