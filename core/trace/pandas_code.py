"""A rule as pandas code, for a frame called `df` as pandas reads it from the user's file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import time
from typing import Any

from lazypath.core.data.stored import StoredColumn

from .conditions import Condition
from .rule_writer import Cut, RuleWriter

_DIRECTIVES = {"Y": "%Y", "M": "%m", "D": "%d", "h": "%H", "m": "%M", "s": "%S"}


def to_pandas(conditions: Iterable[Condition], columns: Mapping[str, StoredColumn]) -> str:
    """One expression, which may use `pd`. `columns` are those that the reader corrected."""
    conditions, writer = tuple(conditions), _PandasWriter()
    if not conditions:
        return "df"
    code = f"df[{' & '.join(writer.rule(conditions, columns))}]"
    tested = {each.attribute: columns.get(each.attribute, StoredColumn()) for each in conditions}
    if merged := {stored.header or name: "str" for name, stored in tested.items() if stored.merged_by_pandas}:
        how = f"dtype={merged!r}, keep_default_na=False, na_values=['']"
        return f"# pandas would read different values as one. Read the file with {how}.\n{code}"
    return code


class _PandasWriter(RuleWriter):
    language = "pandas code"

    def column(self, header: str, stored: StoredColumn) -> str:
        return f"df[{header!r}].fillna({stored.blank_word!r})" if stored.blank_word else f"df[{header!r}]"

    def as_text(self, cell: str, stored: StoredColumn) -> str:
        # pd.to_datetime passes over dates that have been parsed already.
        dates = stored.form == "layouts" and "Y" in stored.layouts[0]
        return cell if dates else f"{cell}.astype('str')"

    def trimmed(self, text: str) -> str:
        return (
            f"{text}.str.strip(' ')" if text.endswith("('str')") else f"{text}.astype('str').str.strip(' ')"
        )

    def lowered(self, text: str) -> str:
        return f"{text}.str.lower()"

    def unless_among(self, cell: str, cells: Sequence[str]) -> str:
        return f"{cell}.mask(lambda cells: cells.isin({list(cells)!r}))"

    def number(self, text: str, replaced: Sequence[tuple[str, str]]) -> str:
        steps = "".join(f".str.replace({old!r}, {new!r})" for old, new in replaced)
        return f"{text}{steps}.astype(float)"

    def timed(self, text: str, condition: Condition, stored: StoredColumn) -> str:
        if stored.form == "interval":
            return f"pd.to_timedelta({text})"
        if stored.form == "iso":
            if not condition.date:
                return text
            return f"pd.to_datetime({text}, format='ISO8601'{', utc=True' if condition.zone else ''})"
        first = stored.layouts[0]
        if "Y" not in first:
            return f"pd.to_timedelta({text})" if "s" in first else f"pd.to_timedelta({text} + ':00')"
        formats = {re.sub(r"([YMDhms])\1*", lambda run: _DIRECTIVES[run[1]], each) for each in stored.layouts}
        if len(formats) == 1:
            return f"pd.to_datetime({text}, format={formats.pop()!r})"
        return f"pd.to_datetime({text}, format='mixed', dayfirst={first.startswith('D')})"

    def finite(self, number: str) -> str:
        return f"{number}.where(lambda cells: cells.abs() < 1e308)"

    def compare(self, value: str, op: str, cut: Cut) -> str:
        condition = cut.condition
        if condition.date:
            other = repr(cut.moment.isoformat(" ") if condition.zone else cut.printed)
        elif condition.clock == "time" and cut.stored.form != "layouts":
            value = f"{value}.astype('str')"
            other = repr(cut.text if cut.stored.form else time.fromisoformat(cut.printed).isoformat())
        elif condition.clock:
            other = repr(f"{cut.printed}:00" if cut.printed.count(":") == 1 else cut.printed)
        else:
            other = cut.number
        return f"({value} {op} {other})"

    def among(self, cell: str, cells: Sequence[Any], stored: StoredColumn) -> str:
        values = _with_numbers(cells, stored)
        return f"({cell} == {values[0]!r})" if len(values) == 1 else f"{cell}.isin({values!r})"

    def outside(self, cell: str, cells: Sequence[Any], stored: StoredColumn) -> str:
        values = _with_numbers(cells, stored)
        test = f"({cell} != {values[0]!r})" if len(values) == 1 else f"~{cell}.isin({values!r})"
        return f"{test} & {cell}.notna()"

    def missing(self, value: str) -> str:
        return f"{value}.isna()"

    def known(self, value: str) -> str:
        return f"{value}.notna()"

    def both(self, tests: Sequence[str]) -> str:
        return " & ".join(tests)

    def either(self, tests: Sequence[str]) -> str:
        return tests[0] if len(tests) == 1 else f"({' | '.join(tests)})"


def _with_numbers(cells: Sequence[Any], stored: StoredColumn) -> list[Any]:
    """pandas reads the code 007 as the number 7."""
    values = list(cells)
    if stored.loose and stored.form in ("", "listed") and not stored.merged_by_pandas:
        for cell in cells:
            with suppress(ValueError):
                values.append(int(cell) if str(cell).isdecimal() else _finite(float(cell)))
    return list(dict.fromkeys(values))


def _finite(number: float) -> float:
    if not abs(number) < 1e308:
        raise ValueError
    return number
