"""Where a table starts in a grid of cells, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.data.reading.spellings import folded
from lazypath.core.data.reading.types.dates import looks_like_date
from lazypath.core.data.reading.types.missing import AMONG_NUMBERS
from lazypath.core.data.reading.types.numbers import looks_like_number
from lazypath.core.errors import InputError, Message, Option

from .extra_rows import SURVEY_WORDS, is_import_ids

HEAD_ROWS = 300  # how much of the top is looked at
_MISSING = frozenset(AMONG_NUMBERS)
_JUDGED_COLUMNS = 100


@dataclass(frozen=True)
class HeaderPosition:
    """Positions from 0. `header` is None if the first row is data."""

    header: int | None
    body: int
    findings: tuple[Finding, ...] = ()


def find_start(head: list[list[str]], options: ReadOptions, expected: Collection[str] = ()) -> HeaderPosition:
    """`expected` holds names that the header is known to have some of."""
    header_row = options.header_row
    rows = {place: [cell.strip() for cell in row] for place, row in enumerate(head)}
    rows = {place: row for place, row in rows.items() if any(row) and not is_rule("".join(row))}
    if not rows:
        raise InputError("The file holds no table: it is empty.")
    if header_row and header_row - 1 not in rows:
        raise InputError(
            f"Row {header_row:,} is empty, so it cannot be the header. Change ", Option("header_row"), "."
        )
    top = _TopRows(rows)
    findings = []
    if header_row:
        first, named = header_row - 1, True
    elif header_row is None and (known := _naming(rows, expected)) is not None:
        first, named = known, True
    else:
        first = top.first_row()
        if options.skip_extra_rows is not False:
            first = _first_survey_row(rows, first)
        named = header_row is None and top.is_header(first)
        if skipped := sum(place < first for place in rows):
            what = "The line above it was" if skipped == 1 else f"The {skipped} lines above it were"
            findings.append(
                Finding(f"The table starts in row {first + 1}. {what} skipped.", change_with("header_row"))
            )
        if header_row is None and not named:
            findings.append(
                Finding(
                    f"Row {first + 1} looks like data, so the columns are numbered.",
                    Message("If it holds their names, set ", Option("header_row"), f" to {first + 1}."),
                    remedy=Remedy("Use it as the header", {"header_row": first + 1}),
                )
            )
    no_units = {cell.strip() for row in head[first + 1 : first + 2] for cell in row} == {"", "-"}
    if named and (no_units or (first + 1 in rows and top.holds_units(first + 1))):
        findings.append(Finding(f"Row {first + 2} holds units or a second header, and was skipped."))
        return HeaderPosition(first, first + 2, tuple(findings))
    return HeaderPosition(first if named else None, first + named, tuple(findings))


def is_rule(text: str) -> bool:
    """Whether the text is a line drawn across a table."""
    return not text.strip("-=_*~:+ ") and bool(re.search(r"[-=_*~]{3}", text))


def _naming(rows: dict[int, list[str]], expected: Collection[str]) -> int | None:
    names = set(map(folded, expected))
    if not names:
        return None
    hits = {place: len(names.intersection(map(folded, row))) for place, row in list(rows.items())[:50]}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None


def _first_survey_row(rows: dict[int, list[str]], first: int) -> int:
    """A survey's last header row looks like the only one, but the names stand above it."""
    above = [place for place, row in rows.items() if place < first and _filled(row) > 1]
    count = 2 if is_import_ids(rows[first]) else int(not SURVEY_WORDS.isdisjoint(rows[first]))
    return above[-count:][0] if count and above else first


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


class _TopRows:
    """The rows at the top that are not blank, by position."""

    def __init__(self, rows: dict[int, list[str]]) -> None:
        self.rows = rows
        self.is_measure = cache(lambda text: looks_like_number(text) or looks_like_date(text))
        # The lower half is taken to be data, whatever stands above it.
        lower = list(rows.values())[max(len(rows) // 2, 1) :][-60:]
        widths, overall = Counter(map(len, lower)), Counter(map(len, rows.values()))
        self.fields = max(overall, key=lambda width: (widths[width], overall[width], width))
        self.full = max(_filled(row) for row in rows.values() if len(row) <= self.fields)
        self.measured = []
        for column in range(min(self.fields, _JUDGED_COLUMNS)):
            known = [cell for row in lower if (cell := _cell(row, column)) not in _MISSING]
            if known and sum(map(self.is_measure, known)) >= 0.8 * len(known):
                self.measured.append(column)

    def count_kinds(self, row: list[str]) -> tuple[int, int]:
        """How many words, and how many numbers or dates, a row has in the columns of numbers or dates."""
        known = [cell for column in self.measured if (cell := _cell(row, column)) not in _MISSING]
        numbers = sum(map(self.is_measure, known))
        return len(known) - numbers, numbers

    def is_wordy(self, row: list[str]) -> bool:
        words, numbers = self.count_kinds(row)
        return words > numbers

    def first_row(self) -> int:
        """The first row that is not a title, a comment or a line of facts about the file."""
        places = list(self.rows)
        for place, following in pairwise(places[self._preface(places) :]):
            if not self._is_title(place, following):
                return place
        return places[-1] if len(places) > 2 else places[0]

    def _preface(self, places: list[int]) -> int:
        """How many rows stand above a blank line that has a full header under it."""
        for count, (above, place) in enumerate(pairwise(places[:21]), 1):
            row = self.rows[place]
            starts = place > above + 1 and _filled(row) >= self.full and self.is_wordy(row)
            if starts and count < len(places) - 2 and row != self.rows[places[0]]:
                data = sum(self._is_data(self.rows[each]) for each in places[:count])
                return count if data <= count / 2 and data < 2 and not self.holds_units(place) else 0
        return 0

    def _is_data(self, row: list[str]) -> bool:
        words, numbers = self.count_kinds(row)
        return numbers > 0 and not words and _filled(row) > self.full / 2

    def _is_title(self, place: int, following: int) -> bool:
        row, below = self.rows[place], self.rows[following]
        filled, (words, numbers) = _filled(row), self.count_kinds(row)
        if row[0].startswith("#") and (below[0].startswith("#") or self.is_wordy(below)):
            return True
        if filled >= self.full:
            # A sentence that happens to hold the separator: longer than the table, or over a plain header.
            longer = filled > self.fields and len(below) <= self.fields and self.is_wordy(below)
            return longer or self._is_plain_header(following)
        if self.is_wordy(below) and not self.holds_units(following):
            return True
        if len(row) < self.fields:
            # R leaves out the name of the column of row names.
            short_header = len(row) == filled == self.fields - 1 > 1 and len(below) == self.fields
            return not (short_header and following == place + 1 and self._repeats(following))
        if numbers > 1 and not words and not row[0].endswith(":"):
            return False  # data with missing values
        if following == place + 1 and self._is_data(below) and words and (filled > 1 or not row[0]):
            return False  # a header with blank names
        return filled <= self.full / 2 or (following > place + 1 and not self._is_data(below))

    def _is_plain_header(self, place: int) -> bool:
        """A name of its own over every column, which a row of data with a stray word does not have."""
        row = self.rows[place]
        words, numbers = self.count_kinds(row)
        if not words or numbers or len(set(row) - _MISSING) < self.full or self.holds_units(place):
            return False
        below = [other for each, other in self.rows.items() if each > place]
        alone = words == 1 and len(below) < 20  # so few rows may well have no word in common
        return (
            len(below) > 2 and not alone and not self._recurring(place) and self.count_kinds(below[0])[0] == 0
        )

    def _repeats(self, place: int) -> bool:
        """Whether a row looks like the data under it, rather than like a header."""
        return self._is_data(self.rows[place]) or self._recurring(place) > 0 or len(self.rows) < 6

    def _recurring(self, place: int) -> float:
        """The share of a row's words that turn up again lower in their columns."""
        row = self.rows[place]
        lower = [other for each, other in self.rows.items() if each > place]
        if lower.count(row) <= max(len(lower) / 10, 1):
            lower = [other for other in lower if other != row]  # the header of a second page
        columns = [c for c, cell in enumerate(row[:_JUDGED_COLUMNS]) if cell and c not in self.measured]
        again = sum(any(_cell(other, column) == row[column] for other in lower) for column in columns)
        return again / len(columns) if columns else 0.0

    def is_header(self, place: int) -> bool:
        row = self.rows[place]
        (words, numbers), recurring = self.count_kinds(row), self._recurring(place)
        if words:
            return words >= numbers or recurring < 0.5
        if not numbers:
            return recurring <= 0.5
        return not recurring and self._numbers_are_names(place)

    def _numbers_are_names(self, place: int) -> bool:
        """Years, dates, or 0, 1, 2 as pandas numbers columns, over cells that are not of that kind."""
        row = self.rows[place]
        lower = [other for each, other in self.rows.items() if each > place]
        names = [_cell(row, column) for column in self.measured if _cell(row, column)]
        if len(names) > 2 and names in ([str(n + base) for n in range(len(names))] for base in (0, 1)):
            return not any(set(names) == {_cell(other, c) for c in self.measured} for other in lower)

        def is_period(text: str) -> bool:
            return bool(re.fullmatch(r"(19|20)\d\d", text)) or looks_like_date(text)

        periods = [is_period(_cell(other, column)) for other in lower[:20] for column in self.measured]
        if all(map(is_period, names)) and sum(periods) <= len(periods) / 4:
            return True
        # Words that never return, over columns whose other words all do.
        worded = [column for column, cell in enumerate(row) if cell and column not in self.measured]
        counters = [Counter(_cell(other, column) for other in lower) for column in worded[:_JUDGED_COLUMNS]]
        return len(lower) >= 20 and sum(min(counter.values()) >= 5 for counter in counters) >= 2

    def holds_units(self, place: int) -> bool:
        """Units over the numbers, and nothing but brackets or dashes over the words."""
        row = self.rows[place]
        words, numbers = self.count_kinds(row)
        above = self.rows.get(place - 1)
        if above is None or numbers or not words or _filled(row) > _filled(above) or len(self.rows) < 4:
            return False
        rest = [cell for column, cell in enumerate(row[:_JUDGED_COLUMNS]) if column not in self.measured]
        return all(cell in _MISSING or re.fullmatch(r"[(\[].*[)\]]", cell) for cell in rest)
