"""How a file was read, in words: for the Data page, the terminal and JSON."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType

from lazypath.core.data.profile import ColumnProfile, class_counts
from lazypath.core.data.reading import Table
from lazypath.core.data.reading.options import SEPARATORS
from lazypath.core.report.common.frames import unused
from lazypath.core.report.common.numbers import counted, listed, percent, shortened
from lazypath.core.report.common.terminal import grid, line
from lazypath.core.trace import amount_text

FORMAT_VERSION = 1
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 8


def size_sentence(table: Table) -> str:
    rows, columns = table.all_columns.shape
    used = counted(table.frame.shape[1] - 1, "attribute")
    job = "Explaining your model's labels" if table.explains_model else f"Predicting '{table.target}'"
    size = (
        counted(rows)
        if table.population is None
        else f"{counted(table.size)} (a sample of {rows:,} was read)"
    )
    return f"{size} and {counted(columns, 'column')}. {job} from {used}."


def amounts_sentence(table: Table) -> str:
    amounts = table.y.dropna().astype(float)
    spread = amounts.quantile(0.9) - amounts.quantile(0.1)
    least, most = (amount_text(each, table.unit) for each in (amounts.min(), amounts.max()))
    mean, median = (amount_text(each, table.unit, spread) for each in (amounts.mean(), amounts.median()))
    return f"{table.target} runs from {least} to {most}. Its mean is {mean}, and its median is {median}."


def settings(table: Table) -> dict[str, str]:
    """The options that applied to this file's format, guessed or given, in plain words."""
    options = table.options
    marks = {mark: word for word, mark in SEPARATORS.items()}
    found = {
        "sheet": options.sheet if table.sheets else None,
        "encoding": options.encoding,
        "separator": options.separator and marks.get(options.separator, options.separator),
        "decimal": options.decimal and {".": "point", ",": "comma"}[options.decimal],
        "header_row": "none" if options.header_row == 0 else options.header_row,
    }
    return {name: str(value) for name, value in found.items() if value}


def holds(column: ColumnProfile) -> str:
    if column.extent:
        return " to ".join(dict.fromkeys(column.extent))
    return counted(column.distinct, "value") if column.distinct else "nothing"


def missing_text(column: ColumnProfile, rows: int) -> str:
    if not column.missing:
        return "no missing values"
    return f"{counted(column.missing, 'missing value')} ({percent(column.missing / rows)})"


def spread_table(column: ColumnProfile, classes: Sequence[str]) -> pd.DataFrame:
    groups = [*column.spread, *([column.missing_group] if column.missing_group else [])]
    frame = pd.DataFrame({name: [group.counts.get(name, 0) for group in groups] for name in classes})
    frame.insert(0, unused(column.name, classes), [group.label for group in groups])
    return frame


def profile_text(
    table: Table, columns: Sequence[ColumnProfile], spread: bool, word: Callable[[str], str]
) -> Group:
    """`word` puts a message into the caller's own terms."""
    return Group(*_overview(table, columns, word), *(_spreads(table, columns) if spread else _preview(table)))


def _heading(text: str) -> tuple[RenderableType, ...]:
    return "", line(text, "bold cyan")


def _overview(
    table: Table, columns: Sequence[ColumnProfile], word: Callable[[str], str]
) -> Iterator[RenderableType]:
    yield line(f"{table.name}: {size_sentence(table)}", "bold")
    if read := [f"{name.replace('_', ' ')} {value}" for name, value in settings(table).items()]:
        yield line(f"Read with {listed(read)}.")
    yield from (line(warning, "yellow") for warning in table.leaks.values())
    others = [finding for finding in table.findings if finding.level != "warning"]
    for title, findings in (("What could change the answer", table.warnings), ("What was guessed", others)):
        if findings:
            yield from _heading(title)
            yield from (line(f"- {word(finding.message)}") for finding in findings)
    counts = class_counts(table)
    shares = [percent(count / sum(counts.values())) for count in counts.values()]
    yield from (*_heading("Amounts"), line(amounts_sentence(table))) if table.amount else _heading("Classes")
    yield grid(
        pd.DataFrame(
            {"Amount" if table.amount else "Class": list(counts), "Rows": counts.values(), "Share": shares}
        )
    )
    yield from _heading("Columns")
    rows = [(each.name, each.kind, each.role, each.missing, _holds_in_full(each)) for each in columns]
    yield grid(pd.DataFrame(rows, columns=["Column", "Type", "Role", "Missing", "Holds"]))


def _holds_in_full(column: ColumnProfile) -> str:
    if column.extent or not column.distinct:
        return holds(column)
    shown = [shortened(group.label, 20) for group in column.spread[:4]]
    return f"{holds(column)}: {', '.join(shown)}{', …' if column.distinct > len(shown) else ''}"


def _spreads(table: Table, columns: Sequence[ColumnProfile]) -> Iterator[RenderableType]:
    classes = list(class_counts(table))
    for column in columns:
        if column.role == "attribute":
            yield from (
                *_heading(f"{column.name}, by {'amount' if table.amount else 'class'}"),
                grid(spread_table(column, classes)),
            )


def _preview(table: Table) -> Iterator[RenderableType]:
    top = table.all_columns.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].astype("str")
    yield from _heading("First rows")
    yield grid(top.map(lambda text: shortened(text, 30), na_action="ignore"))
    if hidden := table.all_columns.shape[1] - top.shape[1]:
        yield line(f"and {counted(hidden, 'more column')}", "dim")


def profile_dict(table: Table, columns: Sequence[ColumnProfile]) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "name": table.name,
        "rows": len(table.frame),
        "target": table.target,
        "id_column": table.id_column,
        "classes": {} if table.amount else class_counts(table),
        "options": table.options.to_dict(),
        "sheets": table.sheets,
        "notes": table.notes,
        "leaks": table.leaks,
        "columns": [_column_dict(column) for column in columns],
    }


def _column_dict(column: ColumnProfile) -> dict[str, Any]:
    released = {"missing": "gaps", "missing_group": "blank"}
    return {released.get(name, name): value for name, value in asdict(column).items()}
