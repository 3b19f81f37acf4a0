"""Prices or a cost matrix, from a CSV file or a sheet as a spreadsheet saves it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from lazypath.core.data.reading import read_grid
from lazypath.core.data.reading.types.numbers import is_unit, strip_formatting
from lazypath.core.errors import InputError, unknown

from .costs import LARGEST_COST, TOO_LARGE, Costs
from .headings import HEADINGS, Matrix, Row, axis_of, matrix_at, part_of

_FLAGS = {"yes": 1, "y": 1, "true": 1, "x": 1, "1": 1, "no": 0, "n": 0, "false": 0, "0": 0}
_WAITS = {**_FLAGS, "delayed": 1, "immediate": 0}
_MOST_FAULTS = 8
_MOST_TITLES = 20  # lines that may stand above the headings
_LAYOUTS = (
    "This file holds neither prices nor a cost matrix. Prices need a line of headings, such as "
    "'attribute, price'. A matrix has the same classes across its top and down its side, and "
    "'predicted \\ actual' in its corner."
)


def costs_from_sheet(data: bytes) -> Costs:
    """Every bad cell is named in the one error."""
    rows = [(n, list(map(_restored, cells))) for n, cells in enumerate(read_grid(data), 1) if any(cells)]
    sheet = _Sheet(rows, semicolons=data.count(b";") >= len(rows))
    for at, (_, cells) in enumerate(rows[:_MOST_TITLES]):
        if {"predicted", "actual"} <= set(map(axis_of, cells)) and "tests" in map(part_of, cells):
            return sheet.mistake_list(at)
        parts = set(map(part_of, cells if "name" in map(part_of, cells) else cells[1:]))
        if parts - {None, "name", "note"} and not matrix_at(rows, at):
            return sheet.prices(at)
    for at in range(min(len(rows), _MOST_TITLES)):
        if layout := matrix_at(rows, at):
            return sheet.matrix(at, layout)
    raise InputError(_LAYOUTS)


@dataclass
class _Sheet:
    rows: list[Row]
    semicolons: bool
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        texts = list(dict.fromkeys(cell for _, cells in self.rows for cell in cells))
        found = strip_formatting(pa.array(texts, pa.string()), "," if self.semicolons else ".")
        units = tuple(sign for sign in found.signs if sign == "%" or is_unit(sign))
        pairs = zip(texts, found.digits.to_pylist(), strict=True)
        self._numbers = {text: float(bare) for text, bare in pairs if bare and not text.endswith(units)}
        # With commas between the cells the decimal mark is a point; with semicolons it may be either.
        self._doubtful = self.semicolons and found.either_way is not None

    def prices(self, at: int) -> Costs:
        headings = self.rows[at][1]
        places = self._price_columns(at)
        parts: dict[str, Any] = {part: {} for part in ("tests", "waits", "checks", "repairs", "groups")}
        blocking, seen = [], dict[str, int]()
        for number, cells in self.rows[at + 1 :]:
            given = {part: cells[place] for part, place in places.items()}
            name = given["name"]
            where = {part: f"Row {number} ('{name}'), column '{headings[n]}'" for part, n in places.items()}
            if not name or seen.setdefault(name, number) != number:
                problem = f"repeats '{name}' from row {seen[name]}" if name else "names no attribute"
                self.faults.append(f"Row {number} {problem}.")
                continue
            for part in ("tests", "waits", "checks", "repairs"):
                if part == "waits" and given.get(part, "").lower() in _WAITS:
                    parts[part][name] = _WAITS[given[part].lower()]
                elif given.get(part) or (part == "tests" and part in given):
                    parts[part][name] = self._amount(given[part], where[part])
            cheaper = where.get("discounted", f"Row {number} ('{name}'), the discounted price of its group,")
            if given.get("group"):
                parts["groups"][name] = (given["group"], self._amount(given.get("discounted", ""), cheaper))
            elif given.get("discounted") and (
                self._numbers.get(given["discounted"], -1) != self._numbers.get(given.get("tests", ""))
            ):
                self.faults.append(f"{cheaper} gives a discount, but the test is in no group.")
            if (flag := _FLAGS.get(given.get("blocking", "").lower() or "no")) is None:
                self.faults.append(f"{where['blocking']} must be yes or no, not '{given['blocking']}'.")
            blocking += [name] if flag else []
        return self._costs(at, blocking=blocking, **parts)

    def _price_columns(self, at: int) -> dict[str, int]:
        number, headings = self.rows[at]
        places: dict[str, int] = {}
        for place, heading in enumerate(headings):
            part = part_of(heading)
            if part is None and place == 0 and "name" not in map(part_of, headings):
                part = "name"
            if part is None and (heading or any(cells[place] for _, cells in self.rows[at:])):
                raise unknown(f"heading in row {number}:", heading, (each[0] for each in HEADINGS.values()))
            if part in places:
                raise InputError(f"The columns '{headings[places[part]]}' and '{heading}' mean the same.")
            if part and part != "note":
                places[part] = place
        if "name" not in places:
            raise InputError(f"Row {number} has no heading 'attribute', for the column that names the tests.")
        return places

    def mistake_list(self, at: int) -> Costs:
        """A line for each mistake, under the headings predicted, actual and cost."""
        headings = self.rows[at][1]
        predicted, actual = (list(map(axis_of, headings)).index(axis) for axis in ("predicted", "actual"))
        cost, mistakes = list(map(part_of, headings)).index("tests"), dict[tuple[str, str], float]()
        for number, cells in self.rows[at + 1 :]:
            pair = (cells[predicted], cells[actual])
            if not all(pair):
                self.faults.append(f"Row {number} lacks its predicted or its actual class.")
            elif pair in mistakes:
                self.faults.append(f"Row {number} repeats predicting '{pair[0]}' when it is '{pair[1]}'.")
            mistakes[pair] = self._mistake(pair, cells[cost], f"Row {number}, column '{headings[cost]}'")
        return self._costs(at, mistakes=mistakes)

    def matrix(self, at: int, layout: Matrix) -> Costs:
        headings, body = self.rows[at][1], self.rows[at + 1 :]
        side, across, down, said = layout
        if sorted(down) != sorted(across) or len(set(down)) < len(down):
            raise InputError(
                f"A matrix needs each class once across its top and once down its side. This one has "
                f"{_quoted(across)} across, and {_quoted(down)} down."
            )
        costs = {
            (row, column): self._mistake((row, column), text, f"Row {n} ('{cells[side]}'), column '{top}'")
            for row, (n, cells) in zip(down, body, strict=True)
            for column, top, text in zip(across, headings[side + 1 :], cells[side + 1 :], strict=True)
        }
        self._raise_faults()
        if len(said) > 1:
            raise InputError(
                "The matrix's labels disagree on whether its rows are predicted or actual classes."
            )
        if not said and any(cost != costs[column, row] for (row, column), cost in costs.items()):
            raise InputError(
                "The matrix does not say which way round it is, and tools disagree on that. In its corner "
                f"(row {self.rows[at][0]}) write 'predicted \\ actual' if each row is a predicted class, or "
                "'actual \\ predicted' if each row is an actual class."
            )
        turn = -1 if said == {"actual"} else 1
        return self._costs(at, mistakes={pair[::turn]: cost for pair, cost in costs.items()})

    def _mistake(self, pair: Sequence[str], text: str, where: str) -> float:
        if pair[0] != pair[1]:
            return self._amount(text, where)
        if text.strip("-–—") and self._numbers.get(text) != 0:
            self.faults.append(f"{where} must be 0, not '{text}': that is no mistake.")
        return 0.0

    def _amount(self, text: str, where: str) -> float:
        value = self._numbers.get(text)
        if not text:
            self.faults.append(f"{where} is missing. Give a number, 0 or more.")
        elif value is None:
            self.faults.append(f"{where} must be a number, not '{text}'.")
        elif abs(value) > LARGEST_COST:
            self.faults.append(f"{where} {TOO_LARGE}")
        elif not value >= 0:
            self.faults.append(f"{where} is {text}, but a cost cannot be negative or infinite.")
        elif self._doubtful and re.search(r"(?<!\d)[1-9]\d{0,2}[.,]\d{3}(?!\d)", text):
            self.faults.append(
                f"{where} is '{text}', whose mark could be for thousands or for decimals. "
                "Leave the mark out, or write another number of decimals."
            )
        return value or 0.0

    def _raise_faults(self) -> None:
        more = len(self.faults) - _MOST_FAULTS
        if self.faults:
            raise InputError(
                " ".join(self.faults[:_MOST_FAULTS]) + (f" And {more:,} more." if more > 0 else "")
            )

    def _costs(self, at: int, **parts: Any) -> Costs:
        if at == len(self.rows) - 1:
            raise InputError(f"There are no costs under the headings in row {self.rows[at][0]}.")
        self._raise_faults()
        parts["mistakes"] = {
            pair: cost for pair, cost in parts.get("mistakes", {}).items() if len({*pair}) > 1
        }
        return Costs(**parts)


def _restored(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[-=+@])", "", cell)


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
