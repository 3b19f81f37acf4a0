"""A rule as a SQL condition, in any dialect of sqlglot, which quotes the names and the values."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from sqlglot import Dialects, exp

from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import unknown

from .conditions import Condition
from .rule_writer import Cut, RuleWriter, layout_cases

_TITLES = {
    "": "standard SQL",
    "bigquery": "BigQuery",
    "clickhouse": "ClickHouse",
    "duckdb": "DuckDB",
    "mysql": "MySQL",
    "postgres": "PostgreSQL",
    "sqlite": "SQLite",
    "tsql": "SQL Server",
}
_OTHER_NAMES = {
    "standard": "",
    "postgresql": "postgres",
    "mssql": "tsql",
    "sqlserver": "tsql",
    "pyspark": "spark",
}
# The title of each dialect, by its name.
DIALECTS = {each.value: _TITLES.get(each.value, each.value.capitalize()) for each in Dialects}
_COMPARISONS = {"<=": exp.LTE, ">": exp.GT, "==": exp.EQ, "!=": exp.NEQ}
_INTERVALS = ((86_400, "DAY"), (3600, "HOUR"), (60, "MINUTE"))
_MYSQL_LIKE, _TSQL_LIKE = ("mysql", "doris", "starrocks"), ("tsql", "fabric")
_STANDARD_TYPES = {"DOUBLE": "DOUBLE PRECISION", "TIMESTAMPTZ": "TIMESTAMP WITH TIME ZONE"}


def dialect_named(name: str | None) -> str:
    """sqlglot's name for it. Standard SQL is ""."""
    lowered = str(name or "").lower()
    if (found := _OTHER_NAMES.get(lowered, lowered)) not in DIALECTS:
        common = [each for each in _TITLES if each]
        raise unknown("SQL dialect", name, dict.fromkeys([*common, "spark", *filter(None, DIALECTS)]))
    return found


def to_sql(
    conditions: Iterable[Condition], columns: Mapping[str, StoredColumn], dialect: str | None = None
) -> str:
    """A condition without WHERE. `columns` are those that the reader corrected."""
    writer = _SqlWriter(dialect_named(dialect))
    tests = writer.rule(conditions, columns)
    return writer.both(tests).sql(writer.dialect or None) if tests else "1 = 1"


class _SqlWriter(RuleWriter):
    """Standard SQL keeps to what SQLite also understands, and otherwise to what SQLite refuses outright."""

    language = "SQL"

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect

    def column(self, header: str, stored: StoredColumn) -> Any:
        column = exp.column(header, quoted=True)
        if stored.blank_word:  # a table that was loaded through pandas has NULL for it
            return exp.Coalesce(this=column, expressions=[self._literal(stored.blank_word)])
        return column

    def as_text(self, cell: Any, stored: StoredColumn) -> Any:
        return exp.cast(cell, "VARCHAR(100)") if stored.loose else cell

    def trimmed(self, text: Any) -> Any:
        return exp.Trim(this=text.copy())

    def lowered(self, text: Any) -> Any:
        return exp.Lower(this=text.copy())

    def unless_among(self, cell: Any, cells: Sequence[str]) -> Any:
        if len(cells) == 1:
            return exp.Nullif(this=cell.copy(), expression=self._literal(cells[0]))
        return exp.case().when(self.outside(cell, cells, StoredColumn()), cell)

    def number(self, text: Any, replaced: Sequence[tuple[str, str]]) -> Any:
        for old, new in replaced:
            text = exp.Anonymous(this="REPLACE", expressions=[text.copy(), *map(self._literal, (old, new))])
        return self._cast(text, "DOUBLE")

    def timed(self, text: Any, condition: Condition, stored: StoredColumn) -> Any:
        if stored.form != "layouts":
            return text
        cases = exp.case()
        for pattern, pieces in layout_cases(stored):
            parts = [self._literal(each) if isinstance(each, str) else _slice(text, each) for each in pieces]
            joined = reduce(lambda left, right: exp.DPipe(this=left, expression=right), parts)
            cases = cases.when(text.like(pattern), joined)
        return cases

    def finite(self, number: Any) -> Any:
        # An engine either orders NaN above every number, or lets every comparison with it fail.
        return exp.case().when(exp.Abs(this=number.copy()) < exp.Literal.number("1e308"), number)

    def compare(self, value: Any, op: str, cut: Cut) -> Any:
        condition = cut.condition
        if cut.stored.form == "layouts":
            other = self._literal(cut.text)
        elif condition.clock == "duration":
            value, other = self._durations(value, cut)
        elif condition.date or condition.clock:
            value, other = self._moments(value, cut)
        else:
            other = _number(cut.number)
        return _COMPARISONS[op](this=value.copy(), expression=other)

    def _moments(self, value: Any, cut: Cut) -> tuple[Any, Any]:
        condition, as_text = cut.condition, cut.stored.form == "iso"
        written = cut.moment.isoformat(" ") if condition.date else cut.text
        if self.dialect == "sqlite":
            # SQLite keeps times as text, in which neither a T nor a zone would sort.
            day, limit = (
                exp.Anonymous(this="JULIANDAY", expressions=[each])
                for each in (value.copy(), self._literal(written))
            )
            return day, limit
        if not condition.date or not (self.dialect or (as_text and not cut.stored.layouts)):
            return value, self._literal(cut.text)
        kind = "TIMESTAMPTZ" if condition.zone else "TIMESTAMP"
        if self.dialect:
            other: Any = exp.cast(self._literal(written), kind)
        else:
            other = exp.var(f"{_STANDARD_TYPES.get(kind, kind)} {self._literal(written).sql()}")
        return (self._cast(value, kind) if as_text else value), other

    def _durations(self, value: Any, cut: Cut) -> tuple[Any, Any]:
        as_text, title = bool(cut.stored.form), DIALECTS[self.dialect]
        if self.dialect in ("sqlite", *_TSQL_LIKE) or (
            as_text and self.dialect not in ("", "duckdb", "postgres")
        ):
            raise self.refusal(cut.condition, f"it holds durations, and {title} has no type for these")
        if self.dialect in _MYSQL_LIKE:
            return exp.Anonymous(this="TIME_TO_SEC", expressions=[value.copy()]), _number(
                f"{cut.seconds:.15g}"
            )
        size, unit = next((each for each in _INTERVALS if cut.seconds % each[0] == 0), (1, "SECOND"))
        other = exp.Interval(this=self._literal(f"{cut.seconds / size:.15g}"), unit=exp.var(unit))
        return (self._cast(value, "INTERVAL") if as_text else value), other

    def among(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any:
        cell, values = self._exact(cell, stored), list(map(self._literal, cells))
        return cell.eq(values[0]) if len(values) == 1 else cell.isin(*values)

    def outside(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any:
        if len(cells) == 1:
            return self._exact(cell, stored).neq(self._literal(cells[0]))
        return exp.Not(this=exp.paren(self.among(cell, cells, stored)))

    def missing(self, value: Any) -> Any:
        return value.is_(exp.null())

    def known(self, value: Any) -> Any:
        return exp.Not(this=exp.paren(self.missing(value)))

    def both(self, tests: Sequence[Any]) -> Any:
        return exp.and_(*tests, wrap=False)

    def either(self, tests: Sequence[Any]) -> Any:
        return tests[0] if len(tests) == 1 else exp.paren(exp.or_(*tests))

    def _exact(self, cell: Any, stored: StoredColumn) -> Any:
        """By default, MySQL and SQL Server take 'a' and 'A' to be equal."""
        if stored.cased and self.dialect in _MYSQL_LIKE:
            return exp.cast(cell, "BINARY")
        if stored.cased and self.dialect in _TSQL_LIKE:
            return exp.paren(exp.Collate(this=cell.copy(), expression=exp.var("Latin1_General_100_BIN2")))
        return cell

    def _literal(self, value: Any) -> Any:
        if isinstance(value, str) and not value.isascii() and self.dialect in _TSQL_LIKE:
            return exp.National(this=value)  # without the N, letters outside the code page are lost
        return exp.convert(value)

    def _cast(self, value: Any, kind: str) -> Any:
        if self.dialect:
            return exp.cast(value, kind)
        named = exp.DataType(this=exp.DataType.Type.USERDEFINED, kind=_STANDARD_TYPES.get(kind, kind))
        return exp.Cast(this=value.copy(), to=named)


def _slice(text: Any, part: slice) -> Any:
    start, length = exp.convert(part.start + 1), exp.convert(part.stop - part.start)
    return exp.Substring(this=text.copy(), start=start, length=length)


def _number(printed: str) -> Any:
    """Without a power, an engine reads a decimal, and may round a long one on its way to a float."""
    long = len(printed) > 15 and "." in printed and "e" not in printed
    return exp.Literal(this=f"{printed}e0" if long else printed, is_string=False)
