"""Columns and values as a letter writes them: in the analyst's words if there are any, and without symbols."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lazypath.core.data.dependencies.one_hot import group_names
from lazypath.core.data.reading import Table
from lazypath.core.inspection.what_if import one_hot_columns
from lazypath.core.report.common.numbers import shortened
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.trace import WORDS, Condition, amount_text
from lazypath.core.workspace.letter_wording import LONGEST, LetterWording

_SPELLED = {
    **dict.fromkeys(("<=", "≤"), "at most"),
    **dict.fromkeys((">=", "≥"), "at least"),
    **dict.fromkeys(("!=", "≠"), "not"),
    "<": "under",
    ">": "over",
    "=": "is",
    "%": "percent",
    "&": "and",
    "#": "number",
    "_": "",
}
_SYMBOL = re.compile("|".join(map(re.escape, _SPELLED)))
_UNIT_IN_NAME = re.compile(r"\s*[(\[]([%$€£¥]|[^\W\d_]+)[)\]]$")
_UNLISTED = "none of those listed"


def spelled(text: str, most: int = LONGEST["value"]) -> str:
    return shortened(" ".join(_SYMBOL.sub(lambda sign: f" {_SPELLED[sign[0]]} ", text).split()), most)


class Terms:
    """A group of one-hot columns counts as one column, under the name that its columns share.

    `used` collects the columns that were written, each with the categories that were.
    """

    def __init__(self, wording: LetterWording, table: Table) -> None:
        self._wording, self._table = wording, table
        self.used: dict[str, list[str]] = {}
        self._groups: dict[str, dict[str, str]] = {}
        for columns in one_hot_columns(table):
            name, categories = group_names(columns)
            if name and name not in (*table.X, *self._groups):
                self._groups[name] = dict(zip(columns, categories, strict=True))

    @property
    def known(self) -> set[str]:
        return {*self._table.all_columns, *self._groups, self._table.target}

    def column(self, attribute: str) -> str:
        return next((name for name, members in self._groups.items() if attribute in members), attribute)

    def name(self, column: str) -> str:
        self.used.setdefault(column, [])
        return self._wording.column(column).name or self.default_name(column)

    def default_name(self, column: str) -> str:
        return spelled(_UNIT_IN_NAME.sub("", column) if self.takes_unit(column) else column) or column

    def unit(self, column: str) -> str:
        return spelled(self._wording.column(column).unit) or self.default_unit(column)

    def default_unit(self, column: str) -> str:
        in_name, notation = _UNIT_IN_NAME.search(column), self._table.notations.get(column)
        if column == self._table.target and self._table.unit:
            return spelled(self._table.unit)
        return spelled(in_name[1] if in_name else notation.sign if notation else "")

    def takes_unit(self, column: str) -> bool:
        frame = self._table.frame
        if column == self._table.target:
            return self._table.amount
        return column in frame and frame[column].dtype.kind in "iuf"

    def value_in(self, row: Mapping[str, Any], column: str) -> str:
        if members := self._groups.get(column):
            held = [each for name, each in members.items() if str(row[name]).lower() in ("1", "true", "yes")]
            missing = all(row[name] is None for name in members)
            return self.value(column, held[0] if held else None if missing else _UNLISTED)
        return self.value(column, row[column])

    def value(self, column: str, value: Any) -> str:
        if value is None:
            return "not known"
        text = value_text(value)
        is_number = self.takes_unit(column) and not isinstance(value, str | bool)
        if (not is_number or self._table.frame[column].nunique() <= 2) and text not in self.used.setdefault(
            column, []
        ):
            self.used[column].append(text)
        if own := self._wording.column(column).values.get(text):
            return own
        if isinstance(value, bool):
            return "yes" if value else "no"
        return self._number(column, value) if is_number else spelled(text) or text

    def clause(self, condition: Condition, row: Mapping[str, Any]) -> str:
        """What a test found, as in "which is over 40 years". It is empty if the row's value says it all."""
        name, column = condition.attribute, self.column(condition.attribute)
        own = self.value_in(row, column)
        if column != name:
            other = self.value(column, self._groups[column][name])
            return f"which is not '{other}'" if other != own else ""
        if condition.only is not None or condition.op in ("==", "is_missing") or row[name] is None:
            return ""
        shown = condition.shown
        if isinstance(shown, tuple):
            printed: Any = tuple(None if end is None else self._bound(name, end) for end in shown)
        else:
            printed = self.value(name, condition.value) if condition.op == "!=" else self._bound(name, shown)
        if printed in (own, (None, own), (None, None)):
            return ""
        return replace(condition, attribute="which", printed=printed).phrase(WORDS)

    def _bound(self, column: str, printed: Any) -> str:
        if not self.takes_unit(column):
            return str(printed)
        # Among whole numbers, "over 2.5" is "over 2".
        whole = (self._table.frame[column].dropna() % 1 == 0).all()
        return self._number(column, math.floor(float(printed)) if whole else float(printed))

    def _number(self, column: str, value: float) -> str:
        unit = self.unit(column)
        text = amount_text(abs(value), unit)
        may_be_years = not unit and self._table.frame[column].abs().max() < 10_000
        return ("minus " if value < 0 else "") + (text.replace(",", "") if may_be_years else text)
