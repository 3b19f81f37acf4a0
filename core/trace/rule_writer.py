"""A rule as a test of the user's raw table. The steps are written once here, and each language spells them.

A missing value meets no condition except "is missing".
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import time
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import InputError

from .conditions import Condition
from .selection import comparisons, cut_of, matches

_FLAG_CELLS = {"true": ["true", "1"], "false": ["false", "0"]}
# How a database writes a date or a time that it has been given a type for.
_TYPED_DATES, _TYPED_CLOCKS = ("YYYY-MM-DD hh:mm:ss", "YYYY-MM-DD"), ("hh:mm:ss",)
_DATE_TEXT, _CLOCK_TEXT = "YYYY-MM-DD hh:mm:ss", "hhhhhh:mm:ss"


class Inexpressible(InputError):
    """A condition cannot be written for the user's own table."""


@dataclass(frozen=True)
class Cut:
    """One side of a comparison: a condition's `printed` number or time, or a code for a missing value."""

    condition: Condition
    stored: StoredColumn
    printed: str

    @property
    def number(self) -> str:
        """A single-precision 0.1 is a little more than 0.1, so the cut moves up to include it."""
        if not self.stored.float32:
            return self.printed
        with np.errstate(over="ignore"):
            narrow = np.float32(self.printed)
        if float(str(narrow)) > float(self.printed):
            narrow = np.nextafter(narrow, np.float32(-np.inf))
        moved = max(float(narrow), float(str(narrow)))
        return self.printed if moved == float(self.printed) or not np.isfinite(moved) else repr(moved)

    @property
    def seconds(self) -> float:
        return cut_of(self.condition, self.printed)

    @property
    def moment(self) -> pd.Timestamp:
        moment, zone = pd.Timestamp(self.printed).as_unit("us"), self.condition.zone
        if not zone:
            return moment
        if pd.isna(local := moment.tz_localize(zone, "NaT", "shift_backward")):
            raise Inexpressible(
                f"The rule cannot be written for your own table, because it cuts '{self.condition.attribute}' at "
                f"{self.printed}, which the clocks of {zone} showed twice."
            )
        return local.floor("us") if local.nanosecond else local

    @property
    def text(self) -> str:
        """A date or a time as text that sorts among the cells, or among what `layout_cases` makes of them."""
        if self.stored.form == "layouts" and not self.condition.date:
            minutes, seconds = divmod(int(self.seconds), 60)
            return f"{minutes // 60:06}:{minutes % 60:02}:{seconds:02}"
        if (
            self.stored.form == "iso"
            and self.stored.layouts
            and re.search(r"[T.Z+]|9-\d\d:", self.stored.layouts[0])
        ):
            return self._shaped(self.stored.layouts[0])
        if self.condition.date:
            return self.moment.isoformat(" ")
        return time.fromisoformat(self.printed).isoformat()

    def _shaped(self, shape: str) -> str:
        zone = found[0] if (found := re.search(r"(Z|[-+]\d\d:\d\d)$", shape)) else ""
        if self.condition.date:
            moment = (
                self.moment.tz_convert(zone.replace("Z", "UTC")).tz_localize(None) if zone else self.moment
            )
            text = moment.isoformat(shape[10], "microseconds")
        else:
            text = time.fromisoformat(self.printed).isoformat("microseconds")
        length = len(shape) - len(zone)
        return text.ljust(length, "0")[:length] + zone


class RuleWriter(ABC):
    """Each abstract method takes and returns expressions of its language."""

    language: ClassVar[str]

    def rule(self, conditions: Iterable[Condition], columns: Mapping[str, StoredColumn]) -> list[Any]:
        """The tests that must all hold. `columns` are those that the reader corrected."""
        tests, totals = [], dict[str, list[str]]()
        for condition in conditions:
            stored = columns.get(condition.attribute, StoredColumn())
            totals |= stored.total_labels
            if stored.obstacle:
                raise self.refusal(condition, stored.obstacle)
            tests += self._tests(condition, stored)
        return [*tests, *(self._no_total(header, labels) for header, labels in totals.items())]

    def _no_total(self, header: str, labels: list[str]) -> Any:
        """As text, because the column may hold numbers in a table that was loaded without its totals."""
        loose = StoredColumn(loose=True)
        cell = self.column(header, loose)
        return self.either(
            [self.missing(cell), self.outside(self.as_text(cell, loose), labels, StoredColumn())]
        )

    def refusal(self, condition: Condition, reason: str) -> Inexpressible:
        return Inexpressible(
            f"The column '{condition.attribute}' prevents {self.language} that selects the same rows in your own "
            f"table: {reason}."
        )

    def cell(self, condition: Condition, stored: StoredColumn) -> Any:
        """The cell, as `stored.listed` spells it."""
        cell = self.column(stored.header or condition.attribute, stored)
        if stored.form in ("flag", "number", "layouts") or (
            stored.form == "iso" and (stored.listed or stored.trim)
        ):
            cell = self.as_text(cell, stored)
        return self.trimmed(cell) if stored.trim else cell

    def _tests(self, condition: Condition, stored: StoredColumn) -> list[Any]:
        cell, listed = self.cell(condition, stored), dict(stored.listed)
        if stored.form == "flag":
            cell, listed = self.lowered(cell), {text.lower(): value for text, value in listed.items()}
        if condition.op in ("==", "!=") and not isinstance(condition.shown, tuple):
            return [self._category_test(condition, stored, cell, listed)]
        meets = _meet(condition, list(listed.values()))
        inside = [text for text, met in zip(listed, meets, strict=True) if met]
        if stored.form in ("", "flag", "listed") and (listed or stored.form):
            return [self._listed_test(condition, stored, cell, inside, [*listed.keys() - inside])]
        tests = self._value_tests(condition, stored, self.value(condition, stored, cell, list(listed)))
        if condition.op == "is_missing":
            # Every listed cell has been made missing, and so has passed.
            if valued := [text for text in listed if text not in inside]:
                tests.append(self.either([self.missing(cell), self.outside(cell, valued, stored)]))
            return tests
        return [self.either([self.both(tests), self.among(cell, inside, stored)])] if inside else tests

    def _category_test(
        self, condition: Condition, stored: StoredColumn, cell: Any, listed: dict[str, Any]
    ) -> Any:
        value = condition.shown
        cells = _FLAG_CELLS.get(str(value).lower(), [value]) if stored.form == "flag" else [value]
        cells = [*cells, *(text for text, each in listed.items() if each == value)]
        if condition.op == "==":
            return self.among(cell, cells, stored)
        return self.outside(cell, [*cells, *(text for text, each in listed.items() if each is None)], stored)

    def _listed_test(
        self, condition: Condition, stored: StoredColumn, cell: Any, inside: list[str], others: list[str]
    ) -> Any:
        if condition.op == "is_missing":
            return self.either([self.missing(cell), *([self.among(cell, inside, stored)] if inside else [])])
        if stored.form == "listed" and inside:
            return self.among(cell, inside, stored)
        return self.outside(cell, sorted(others), stored) if others else self.known(cell)

    def value(self, condition: Condition, stored: StoredColumn, cell: Any, listed: list[str]) -> Any:
        """The number or the time in a cell. It is missing for the `listed` ones."""
        value = self.unless_among(cell, listed) if listed else cell
        if stored.form == "number":
            value = self.number(value, stored.replaced)
        elif stored.form:
            value = self.timed(value, condition, stored)
        return self.finite(value) if stored.not_finite else value

    def _value_tests(self, condition: Condition, stored: StoredColumn, value: Any) -> list[Any]:
        codes = [Cut(_typed_for(condition, code), stored, code) for code in stored.codes]
        if condition.op == "is_missing":
            return [self.either([self.missing(value), *(self.compare(value, "==", each) for each in codes)])]
        tests = [
            self.either(
                [
                    self.known(value)
                    if cut is None
                    else self.compare(value, op, Cut(condition, stored, str(cut)))
                    for op, cut in group
                ]
            )
            for group in comparisons(condition)
        ]
        passing = (code for code, met in zip(codes, _meet(condition, stored.codes), strict=True) if met)
        return [*tests, *(self.compare(value, "!=", each) for each in passing)]

    @abstractmethod
    def column(self, header: str, stored: StoredColumn) -> Any: ...

    @abstractmethod
    def as_text(self, cell: Any, stored: StoredColumn) -> Any: ...

    @abstractmethod
    def trimmed(self, text: Any) -> Any: ...

    @abstractmethod
    def lowered(self, text: Any) -> Any: ...

    @abstractmethod
    def unless_among(self, cell: Any, cells: Sequence[str]) -> Any:
        """The cell, or a missing value if it is one of these."""

    @abstractmethod
    def number(self, text: Any, replaced: Sequence[tuple[str, str]]) -> Any: ...

    @abstractmethod
    def timed(self, text: Any, condition: Condition, stored: StoredColumn) -> Any:
        """Dates, times or durations that are held as text, in a form that `compare` takes."""

    @abstractmethod
    def finite(self, number: Any) -> Any:
        """The number, or a missing value for NaN and infinity."""

    @abstractmethod
    def compare(self, value: Any, op: str, cut: Cut) -> Any:
        """`op` is "<=", ">", "==" or "!="."""

    @abstractmethod
    def among(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any: ...

    @abstractmethod
    def outside(self, cell: Any, cells: Sequence[Any], stored: StoredColumn) -> Any:
        """Whether the cell is filled, and is none of these."""

    @abstractmethod
    def missing(self, value: Any) -> Any: ...

    @abstractmethod
    def known(self, value: Any) -> Any: ...

    @abstractmethod
    def both(self, tests: Sequence[Any]) -> Any: ...

    @abstractmethod
    def either(self, tests: Sequence[Any]) -> Any: ...


def _meet(condition: Condition, values: Sequence[Any]) -> list[bool]:
    if not values:
        return []
    return matches([condition], pd.DataFrame({condition.attribute: pd.Series(values, dtype=object)})).tolist()


def _typed_for(condition: Condition, code: str) -> Condition:
    """A test for a missing value does not say what its column holds, but the code does."""
    if condition.date or condition.clock or not re.search(r"\d[-:]\d", code):
        return condition
    date = bool(re.match(r"\d{4}-", code))
    return replace(condition, date=date, clock="" if date else "duration" if "day" in code else "time")


def layout_cases(stored: StoredColumn) -> list[tuple[str, list[str | slice]]]:
    """For each layout, a pattern for LIKE, and the texts and slices of a cell that join into a text that sorts."""
    dates = "Y" in stored.layouts[0]
    typed = _TYPED_DATES if dates else _TYPED_CLOCKS
    layouts = dict.fromkeys([*stored.layouts, *(typed if stored.loose else ())])
    wanted = _DATE_TEXT if dates else _CLOCK_TEXT
    return [(re.sub("[YMDhms]", "_", layout), _pieces(layout, wanted)) for layout in layouts]


def _pieces(layout: str, wanted: str) -> list[str | slice]:
    if wanted.startswith(layout):
        return [slice(0, len(layout)), *filter(None, [re.sub("[hms]", "0", wanted[len(layout) :])])]
    pieces: list[str | slice] = []
    text = ""
    for part in re.finditer(r"([YMDhms])\1*|.", wanted):
        if not part[1]:
            text += part[0]
        elif run := re.search(f"{part[1]}+", layout):
            pieces += [text + "0" * (len(part[0]) - len(run[0])), slice(*run.span())]
            text = ""
        else:
            text += "0" * len(part[0])
    return [each for each in (*pieces, text) if each != ""]
