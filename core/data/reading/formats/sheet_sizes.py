"""An .xlsx file's sheets, measured before they are loaded.

The library that loads a sheet sets memory aside for every cell between its corners, and copies a shared text
into each cell that uses it. With these measures, such a sheet is passed over, or refused with its cause.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.parsers import expat

from lazypath.core.data.reading.limits import MEGABYTE, check_bytes, check_shape
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError

from .archives import open_zip

_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]*?\br=["']([A-Za-z]{1,3})(\d{1,10})["'][^<>]*+(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]{0,200}+>\s*+<(?:\w{1,20}:)?v>\s*+(\d{1,10})""")
_TEXT_START = re.compile(rb"<(?:\w{1,20}:)?si[\s>/]")
_SHORT_TEXT = 100  # bytes, below which a text takes no more room than the cell itself
_EMPTY_CELLS, _EMPTY_RATIO = 10_000_000, 50


@dataclass(frozen=True)
class SheetSize:
    rows: int
    last_column: str
    filled: int
    text: int  # the bytes of long shared texts, once for each cell that shows one

    @property
    def width(self) -> int:
        return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(self.last_column)))

    @property
    def is_costly(self) -> bool:
        """Whether it takes too much memory to load only for a look."""
        return self.rows * self.width > max(100_000, _EMPTY_RATIO * self.filled) or self.text > 20 * MEGABYTE

    def check(self, options: ReadOptions) -> None:
        check_bytes(self.text, options, unpacked=True)
        if self.rows * self.width > max(_EMPTY_CELLS, _EMPTY_RATIO * self.filled):
            check_shape(self.rows, self.width, options)
            raise InputError(
                f"The sheet reaches to column {self.last_column} and row {self.rows:,}, but is "
                "nearly empty. Delete the stray cells far from the table, or save the table as CSV."
            )


def sheet_sizes(data: bytes, options: ReadOptions) -> dict[str, SheetSize]:
    with open_zip(data) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), options, unpacked=True)
        parts = {PurePosixPath(name.lower()).name: name for name in archive.namelist()}
        lengths = _text_lengths(archive, parts.get("sharedstrings.xml"))
        # Every part is read to its end, which fails if one is longer than the archive says.
        sizes = {short: _measure(archive, name, lengths) for short, name in parts.items()}
        links = _elements(archive, parts.get("workbook.xml.rels"), "Relationship")
        targets = {link.get("Id"): PurePosixPath(link.get("Target", "").lower()).name for link in links}
        sheets = _elements(archive, parts.get("workbook.xml"), "sheet")
        found = {sheet.get("name", ""): targets.get(sheet.get("id")) for sheet in sheets}
        return {name: sizes[part] for name, part in found.items() if part in sizes}


def _elements(archive: zipfile.ZipFile, part: str | None, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element, without their prefixes."""
    found = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] == tag:
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    try:
        for chunk in _chunks(archive, part):
            parser.Parse(chunk)
    except (expat.ExpatError, LookupError) as fault:
        raise InputError(f"The workbook is damaged ({fault}). Save it again.") from None
    return found


def _chunks(archive: zipfile.ZipFile, part: str | None) -> Iterator[bytes]:
    """A part in pieces that end between two cells or two texts, where there are any."""
    if part is None:
        return
    rest = b""
    with archive.open(part) as file:
        while chunk := file.read(4 * MEGABYTE):
            end = max(chunk.rfind(b"c>") + 2, chunk.rfind(b"si>") + 3)
            end = end if end > 2 else len(chunk)
            yield rest + chunk[:end]
            rest = chunk[end:]
    yield rest


def _text_lengths(archive: zipfile.ZipFile, part: str | None) -> dict[int, int]:
    lengths: Counter[int] = Counter()
    number = -1
    for chunk in _chunks(archive, part):
        texts = _TEXT_START.split(chunk)
        lengths.update(
            {place: len(text) for place, text in enumerate(texts, number) if len(text) > _SHORT_TEXT}
        )
        number += len(texts) - 1
    lengths.pop(-1, None)
    return lengths


def _measure(archive: zipfile.ZipFile, part: str, lengths: dict[int, int]) -> SheetSize:
    letters: set[bytes] = set()
    rows = filled = text = 0
    for chunk in _chunks(archive, part):
        if found := _FILLED_CELL.findall(chunk):
            columns, numbers = zip(*found, strict=True)
            letters.update(columns)
            rows, filled = max(rows, *map(int, set(numbers))), filled + len(found)
        if lengths:
            text += sum(lengths.get(int(place), 0) for place in _SHARED_TEXT.findall(chunk))
    last = max(letters, key=lambda name: (len(name), name.upper()), default=b"A")
    return SheetSize(rows, last.decode().upper(), filled, text)
