"""A column of text on its way to a type: its distinct cells, its missing values, and its findings."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Column, counted, flags, quoted, quoted_list
from lazypath.core.data.reading.findings import Finding, Remedy, Severity
from lazypath.core.data.reading.options import NOMINAL, TYPE_NAMES, ReadOptions
from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import InputError, Message, Option

from . import missing

SAMPLE, UNIQUE_TOP = 200, 10_000
# A column of measurements outlives a few stray words; a column of codes such as 1, 2b, 3 does not.
_STRAY_SHARE, _STRAY_WORDS, _MEASURED_VALUES = 0.05, 3, 20


@dataclass
class Notation:
    """How a column was written, so that a later value can be taken to mean the same."""

    sign: str = ""  # the currency, unit or percent sign that was left out
    day_first: bool | None = None
    zone: str = ""
    missing_words: tuple[str, ...] = ()  # such as NA, where they stood among numbers
    stored: StoredColumn = field(default_factory=StoredColumn)


@dataclass
class Style:
    """How one file writes its cells, and what was noticed while reading them."""

    options: ReadOptions
    mark: str
    mark_is_sure: bool
    day_first: bool | None
    findings: list[Finding]
    notations: dict[str, Notation] = field(default_factory=dict)


class ColumnText:
    """`wanted` is the user's type, under which a cell that does not fit is missing."""

    def __init__(self, column: Column, cells: pa.Array, wanted: str | None, style: Style) -> None:
        self.column, self.cells, self.wanted, self.style = column, cells, wanted, style
        self.name, self.kind = quoted(column.name), wanted or column.kind
        self.notation = style.notations.setdefault(column.name, Notation())
        self.bare = False  # whether the cells were read as plain numbers, all at once
        self.mark = "." if column.point else style.mark
        markers = style.options.gap_markers
        self.markers = self.number_markers = ("", *(marker.strip() for marker in markers or ()))
        if markers is None:
            self.markers, self.number_markers = (
                ("",) if column.verbatim else missing.ALWAYS,
                missing.AMONG_NUMBERS,
            )

    @cached_property
    def encoded(self) -> pa.DictionaryArray:
        """Work is done once for each distinct text, and then spread over the rows."""
        top = self.cells[:UNIQUE_TOP]
        if len(self.cells) > UNIQUE_TOP and len(pc.unique(top)) == len(top):
            # Looking for repeats among a million IDs would take longer than the rest of the file.
            return pa.DictionaryArray.from_arrays(
                np.arange(len(self.cells), dtype=np.int32), self.cells, safe=False
            )
        return self.cells.dictionary_encode()

    @cached_property
    def texts(self) -> pa.Array:
        distinct = self.encoded.dictionary
        if not self.column.verbatim and len(distinct) and pc.starts_with(distinct[:1], '="').true_count:
            # Exports write ="007" so that a spreadsheet keeps the zeros.
            distinct = pc.replace_substring_regex(distinct, '^="(.*)"$', r"\1")
        return missing.without(
            distinct if self.column.verbatim else pc.utf8_trim_whitespace(distinct), self.markers
        )

    @cached_property
    def known(self) -> pa.Array:
        """`texts` if the column holds numbers or dates, where more words mean a missing value."""
        return missing.without(self.texts, self.number_markers)

    @cached_property
    def codes(self) -> np.ndarray:
        indices = self.encoded.indices
        return (indices.fill_null(len(self.texts)) if indices.null_count else indices).to_numpy()

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts) + 1)[:-1]

    @cached_property
    def sample(self) -> list[str]:
        top = missing.without(self.texts[: 2 * SAMPLE], self.number_markers)
        return top.drop_null()[:SAMPLE].to_pylist()

    def may_lose(self, fits: np.ndarray, noun: str, kind: str) -> bool:
        """Whether the cells that do not fit the type may become missing values. Says so either way."""
        strays = flags(self.known.is_valid()) & ~fits
        if not strays.any():
            return True
        first = int(strays.argmax())
        row = int((self.codes == first).argmax()) + 1
        fault = f"{self.name} has {quoted(self.known[first])} in row {row:,}, which is not {noun}"
        lost, kept = int(self.counts[strays].sum()), int(self.counts[fits].sum())
        if self.kind and not (self.wanted and kept):
            raise InputError(
                f"{fault}. If it means a missing value, list it in ",
                Option("gap_markers"),
                "; or change the column's type with ",
                Option("types"),
                ".",
            )
        words = pc.unique(self.known.filter(strays))
        few = lost <= _STRAY_SHARE * (lost + kept) and len(words) <= _STRAY_WORDS
        if self.wanted or (few and fits.sum() > _MEASURED_VALUES):
            cells = f"{counted(lost, 'cell')} of this kind ({quoted_list(words[:3])})"
            self.offer_type(f"{fault}. The reader took {cells} as missing.", NOMINAL)
            return True
        if kept > lost:
            self.offer_type(f"{fault}, so the column was read as categories.", kind, "warning")
        return False

    def offer_type(self, evidence: str, kind: str, level: Severity = "note") -> None:
        types = {**dict(self.style.options.types), self.column.name: kind}
        advice = Message(f"To read it as {TYPE_NAMES[kind]}, make it {kind} with ", Option("types"), ".")
        self.note(evidence, advice, level, Remedy(f"Read it as {TYPE_NAMES[kind]}", {"types": types}))

    def note(
        self, evidence: str, advice: str = "", level: Severity = "note", remedy: Remedy | None = None
    ) -> None:
        self.style.findings.append(Finding(evidence, advice, level, remedy))
