"""A rule as an Ibis expression. It takes the same steps as the rule's SQL, so both select the same rows."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import time
from functools import reduce
from typing import Any

import ibis

from lazypath.core.data.stored import StoredColumn
from lazypath.core.trace import Condition
from lazypath.core.trace.rule_writer import Cut, RuleWriter, layout_cases

_COMPARISONS = {"<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
_NUMBER = r"^\s*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?\s*$"


@ibis.udf.scalar.builtin(name="julianday")
def _julian_day(moment: str) -> float:  # type: ignore[empty-body]
    """SQLite's own function."""


class IbisWriter(RuleWriter):
    """Writes tests of `rows`, which `engine` will run."""

    language = "a query"

    def __init__(self, rows: Any, engine: str) -> None:
        self.rows, self.engine = rows, engine

    def test(self, conditions: Iterable[Condition], columns: Mapping[str, StoredColumn]) -> Any:
        return self.both(self.rule(conditions, columns) or [ibis.literal(True)])

    def amount(self, name: str, stored: StoredColumn) -> Any:
        """A column of numbers as the reader reads it."""
        known = Condition(name, "in", (None, None))
        cell, listed = self.cell(known, stored), dict(stored.listed)
        value = self.value(known, stored, cell, list(listed)).cast("float64")
        if valued := [(cell == text, float(each)) for text, each in listed.items() if each is not None]:
            value = ibis.cases(*valued, else_=value)
        return self.test([known], {name: stored}).ifelse(value, ibis.null("float64"))

    def is_stray(self, text: Any, replaced: Sequence[tuple[str, str]]) -> Any:
        """Whether `number` would fail on this text."""
        return ~_replaced(text, replaced).re_search(_NUMBER)

    def column(self, header: str, stored: StoredColumn) -> Any:
        return self.rows[header]

    def as_text(self, cell: Any, stored: StoredColumn) -> Any:
        return cell.cast("string")

    def trimmed(self, text: Any) -> Any:
        return text.cast("string").strip()

    def lowered(self, text: Any) -> Any:
        return text.lower()

    def unless_among(self, cell: Any, cells: Sequence[str]) -> Any:
        return cell.isin(list(cells)).ifelse(ibis.null("string"), cell)

    def number(self, text: Any, replaced: Sequence[tuple[str, str]]) -> Any:
        return _replaced(text, replaced).cast("float64")

    def timed(self, text: Any, condition: Condition, stored: StoredColumn) -> Any:
        if stored.form == "interval":
            raise self.refusal(condition, "it holds durations as text")
        if stored.form != "layouts":
            return text
        cases = []
        for pattern, pieces in layout_cases(stored):
            parts = [ibis.literal(each) if isinstance(each, str) else text[each] for each in pieces]
            cases.append((text.like(pattern), reduce(operator.add, parts)))
        return ibis.cases(*cases)

    def finite(self, number: Any) -> Any:
        return (number.cast("float64").abs() < 1e308).ifelse(number, ibis.null(number.type()))

    def compare(self, value: Any, op: str, cut: Cut) -> Any:
        condition = cut.condition
        other: Any
        if cut.stored.form == "layouts":
            other = cut.text
        elif condition.clock == "duration":
            other = ibis.interval(microseconds=round(cut.seconds * 1e6))
        elif condition.date or condition.clock:
            value, other = self._moments(value, cut)
        elif value.type().is_integer() and float(cut.number).is_integer():
            other = int(float(cut.number))
        else:
            value, other = value.cast("float64"), float(cut.number)
        return _COMPARISONS[op](value, other)

    def _moments(self, value: Any, cut: Cut) -> tuple[Any, Any]:
        date, zone = cut.condition.date, cut.condition.zone
        if self.engine == "sqlite":
            written = cut.moment.isoformat(" ") if date else cut.text
            return _julian_day(value.cast("string")), _julian_day(written)
        if value.type().is_string() and (cut.stored.layouts or not date):
            return value, cut.text
        if not date:
            return value, time.fromisoformat(cut.text)
        if not value.type().is_timestamp():
            value = value.cast("timestamp('UTC')" if zone else "timestamp")
        return value, (cut.moment.tz_convert("UTC") if zone else cut.moment).to_pydatetime()

    def among(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any:
        values = list(cells)
        if cell.type().is_numeric() and not cell.type().is_boolean():
            values = _numbers(cells, int if cell.type().is_integer() else float)
        elif any(isinstance(each, str) for each in cells):
            cell = cell.cast("string")
        return cell == values[0] if len(values) == 1 else cell.isin(values)

    def outside(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any:
        return cell.notnull() & ~self.among(cell, cells, stored)

    def missing(self, value: Any) -> Any:
        return value.isnull()

    def known(self, value: Any) -> Any:
        return value.notnull()

    def both(self, tests: Sequence[Any]) -> Any:
        return reduce(operator.and_, tests)

    def either(self, tests: Sequence[Any]) -> Any:
        return reduce(operator.or_, tests)


def _replaced(text: Any, replaced: Sequence[tuple[str, str]]) -> Any:
    for old, new in replaced:
        text = text.replace(old, new)
    return text


def _numbers(cells: Sequence[Any], kind: type) -> list[Any]:
    """For a column of numbers that is read as categories."""
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(kind(cell))
    return numbers
