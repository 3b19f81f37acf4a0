"""Columns and values as a letter writes them: in the analyst's words if there are any, and otherwise as they are."""

import re
from collections.abc import Mapping
from typing import Any

from lazypath.core.data.dependencies.one_hot import group_names
from lazypath.core.data.reading import Table
from lazypath.core.inspection.what_if import one_hot_columns
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.trace import amount_text
from lazypath.core.workspace.letter_wording import LetterWording

_UNIT_IN_NAME = re.compile(r"\s*[(\[]([%$€£¥]|[^\W\d_]+)[)\]]$")
_UNLISTED = "none of those listed"
# A number is higher or lower "than in most cases" if that is true of this share of the rows.
_MOST = 0.6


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
        bare = _UNIT_IN_NAME.sub("", column) if self.takes_unit(column) else column
        return " ".join(bare.replace("_", " ").split()) or column

    def unit(self, column: str) -> str:
        return self._wording.column(column).unit or self.default_unit(column)

    def default_unit(self, column: str) -> str:
        in_name, notation = _UNIT_IN_NAME.search(column), self._table.notations.get(column)
        if column == self._table.target and self._table.unit:
            return self._table.unit
        return in_name[1] if in_name else notation.sign if notation else ""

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
        return self._number(column, value) if is_number else text

    def place_among_rows(self, row: Mapping[str, Any], column: str) -> str:
        """For a number, whether it is "higher" or "lower" than that of most rows. Otherwise it is empty."""
        if not self.takes_unit(column) or row[column] is None:
            return ""
        cells = self._table.frame[column].dropna()
        if cells.nunique() <= 2:
            return ""
        # Effects are measured from the table's mean, so a value between that and the median has no clear side.
        if row[column] > cells.mean():
            return "higher" if (cells < row[column]).mean() >= _MOST else ""
        return "lower" if (cells > row[column]).mean() >= _MOST else ""

    def _number(self, column: str, value: float) -> str:
        unit = self.unit(column)
        text = amount_text(value, unit)
        may_be_years = not unit and self._table.frame[column].dropna().between(1_000, 2_200).all()
        return text.replace(",", "") if may_be_years else text
