"""Rows inside a table that are not cases: a survey's further header rows, and subtotals."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Column, counted, flags, quoted_list
from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.spellings import composed
from lazypath.core.data.reading.types import numbers
from lazypath.core.data.reading.types.dates import looks_like_date
from lazypath.core.data.reading.types.missing import AMONG_NUMBERS

_TOTAL = (
    r"(?:grand |sub[- ]?|sous[- ]|zwischen|gesamt)?(?:totals?|totale|totaal|summe)"
    r"|sum|gesamt(?:ergebnis)?|итого|小计|小計|合计|总计|合計"
)
# What SurveyMonkey puts under a question that has one answer.
SURVEY_WORDS = frozenset(("Response", "Open-Ended Response"))
_TOTAL_LABEL = rf"(?i)^\s*(?:(?:{_TOTAL})(?:[\s:].*)?|.*[\s(](?:{_TOTAL}|ergebnis)[\s:)]*)$"
_SURE_LABEL = re.compile(r"(?i)(grand |sub[- ]?)total:?")
_TOP, _LABEL_COLUMNS, _SUM_COLUMNS = 5_000, 10, 30
_JUDGED_ROWS, _JUDGED_COLUMNS = 60, 100


def skip_extra_rows(columns: list[Column], keep: np.ndarray, wanted: bool | None) -> list[Finding]:
    """Clear such rows in `keep`: all that are suspected if `wanted`, the clear ones if None, and none if False."""
    findings = []

    def settle(rows: np.ndarray, what: str, clear: bool) -> bool:
        skipped = clear if wanted is None else wanted
        if len(rows) and skipped:
            keep[rows] = False
            undo = Remedy("Keep them", {"skip_extra_rows": False})
            findings.append(Finding(f"Skipped {what}.", change_with("skip_extra_rows"), remedy=undo))
        elif len(rows):
            skip = Remedy("Skip them", {"skip_extra_rows": True})
            evidence = f"The table may have {what}. They were read as data."
            findings.append(Finding(evidence, change_with("skip_extra_rows"), "warning", skip))
        return skipped

    rows = np.flatnonzero(keep)[:_JUDGED_ROWS]
    top = [_texts(column, rows) for column in columns[:_JUDGED_COLUMNS]]
    if count := _header_rows(columns, top):
        cells = [_texts(column, rows[:1])[0] for column in columns]
        what = f"{counted(count, 'more header row')}, with {quoted_list(filter(None, cells), 3)}"
        if settle(rows[:count], what, True):
            _name_answers(columns, cells)
    rows, labels, adding_up = _subtotals(columns, keep)
    for clear in (True, False):
        named = quoted_list(dict.fromkeys(labels[adding_up == clear]), 3)
        settle(
            rows[adding_up == clear],
            f"{counted((adding_up == clear).sum(), 'row')} of totals: {named}",
            clear,
        )
    return findings


def is_import_ids(row: Sequence[str]) -> bool:
    """Whether this is the third header row of a Qualtrics export."""
    return any(cell.startswith('{"ImportId"') for cell in row)


def _texts(column: Column, rows: np.ndarray) -> list[str]:
    top = column.cells[: int(rows.max(initial=0)) + 1]
    return [(text or "").strip() for text in top.take(rows).cast(pa.string()).to_pylist()]


def _header_rows(columns: list[Column], top: list[list[str]]) -> int:
    """How many of the first rows say more about the columns."""
    grid = list(zip(*top, strict=True))
    if len(grid) < 3 or not any(column.name for column in columns):
        return 0
    for place in (1, 0):
        if is_import_ids(grid[place]):
            return place + 1
    unnamed = [cells for column, cells in zip(columns[1:], top[1:], strict=False) if not column.name]
    if any(cells[0] in SURVEY_WORDS and cells[0] not in cells[1:] for cells in top) and (
        unnamed or sum(cell in SURVEY_WORDS for cell in grid[0]) > 1 or not grid[0][0]
    ):
        return 1
    if len(grid) < 6:
        return 0
    # Otherwise it has no number or date where the data has them, and no word that the data repeats.
    over = [cells[0] for cells in top if _are_measures(cells[2:])]
    words = [cell for cell in over if cell not in AMONG_NUMBERS]
    if not over or any(map(_is_measure, words)):
        return 0
    if unnamed and all(cells[0] for cells in unnamed) and not all(grid[0]):
        return 1
    return int(len(words) == len(over) > 1 and not any(cells[0] in cells[1:] for cells in top))


def _is_measure(text: str) -> bool:
    return numbers.looks_like_number(text) or looks_like_date(text)


def _are_measures(cells: list[str]) -> bool:
    known = [cell for cell in cells[:12] if cell not in AMONG_NUMBERS]
    return bool(known) and all(map(_is_measure, known))


def _name_answers(columns: list[Column], cells: list[str]) -> None:
    """Under a question that spans several columns, the second row names each of them."""
    names = [column.name for column in columns]
    uses, question = Counter([*cells, *names]), ""
    for column, cell, following in zip(columns, cells, [*names[1:], "."], strict=True):
        question = column.name or question
        if cell and cell not in SURVEY_WORDS and not (column.name and following):
            name = " ".join(composed(cell).split())
            column.name = name if uses[cell] == 1 else f"{question} {name}".strip()


def _subtotals(columns: list[Column], keep: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that are labelled as totals, their labels, and whether each is beyond doubt."""
    labels: dict[int, str] = {}
    for column in columns[:_LABEL_COLUMNS]:
        cells = column.cells
        if cells.type == pa.string() and is_total_label(pc.unique(cells[:_TOP])).any():
            rows = np.flatnonzero(is_total_label(cells) & keep)
            labels |= dict(zip(rows.tolist(), _texts(column, rows), strict=True))
    rows = np.array(sorted(labels), int)
    texts = np.array([labels[row][:100] for row in sorted(labels)])
    if not len(rows):
        return rows, texts, np.zeros(0, bool)
    # In a table with margins, or with a firm called Total, most of these rows add up to nothing.
    adding_up = _add_up(columns[:_SUM_COLUMNS], keep, rows)
    clear = adding_up | (adding_up.mean() >= 0.8) if adding_up.mean() >= 0.5 else np.zeros(len(rows), bool)
    clear |= [bool(_SURE_LABEL.fullmatch(text)) for text in texts]
    shown = clear | [bool(re.fullmatch(f"(?i){_TOTAL}", text)) for text in texts]
    return rows[shown], texts[shown], clear[shown]


def is_total_label(cells: pa.ChunkedArray) -> np.ndarray:
    return flags(pc.match_substring_regex(cells, _TOTAL_LABEL))


def _add_up(columns: list[Column], keep: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Which rows hold the sum of the block above them, of the block below them, or of all rows above."""
    found = np.zeros(len(rows), bool)
    data = keep.copy()
    data[rows] = False
    sizes = _blocks(data.astype(float), rows)
    for column in columns:
        text = pc.utf8_trim_whitespace(column.cells.cast(pa.string())).combine_chunks()
        if (read := numbers.parse_bare(numbers.strip_formatting(text, ".").digits)) is not None:
            values = np.nan_to_num(read.to_numpy(zero_copy_only=False).astype(float))
            with np.errstate(all="ignore"):
                equal = np.isclose(_blocks(values * data, rows), values[rows], rtol=1e-3, atol=0)
            # Small numbers, and the sum of one row, are equal by chance.
            telling = (sizes > 1) & (
                np.abs(values[rows]) > np.median(np.abs(values[data]) if data.any() else 0)
            )
            if (equal & telling).any(axis=0).mean() >= 0.5:
                found |= (equal & (values[rows] != 0)).any(axis=0)
    return found


def _blocks(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    running = values.cumsum()
    sums = np.diff(np.r_[0, running[rows], running[-1]])
    return np.array([sums[:-1], sums[1:], running[rows]])
