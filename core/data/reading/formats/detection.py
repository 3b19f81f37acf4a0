"""Which format a file has. Its content decides, since names lie: a .csv may be a workbook."""

import re
from collections.abc import Collection
from contextlib import suppress

from lazypath.core.data.reading.cells import (
    Cells,
    choose_another,
    name_columns,
    naming_the_sheet,
    quoted,
    quoted_list,
)
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError, Message, Option

from .arff import is_arff, read_arff
from .c45 import declared_columns, read_c45
from .delimited import read_delimited
from .excel import is_workbook, read_excel
from .frames import read_frame
from .json_records import is_json, read_json
from .orange import orange_header, read_orange
from .parquet import is_parquet, read_parquet
from .source import File, load
from .statistical import read_statistical
from .text import ENCODINGS, as_utf8, foreign_words

_NOT_TABLES = {
    "a web page or XML": rb"\s*<(!doctype|html|\?xml|table|head|meta)",
    "a PDF": rb"%PDF-",
}


def read_cells(file: File, options: ReadOptions, expected: Collection[str] = ()) -> Cells:
    """The file's columns, each with a name of its own. `expected` holds names to find the header by."""
    several = len(file.tables) > 1
    with naming_the_sheet(file.inner_name, file.tables):
        cells = _by_format(file, options.replace(sheet=None) if several else options, expected)
    if several:
        cells.sheets, cells.settled["sheet"] = file.tables, file.inner_name
        if options.sheet is None:
            evidence = f"Read {quoted(file.inner_name)}, the largest table in the ZIP file."
            cells.findings.insert(0, Finding(evidence, choose_another(file.inner_name, file.tables)))
    with naming_the_sheet(cells.settled.get("sheet", ""), cells.sheets):
        if not cells.columns or not len(cells.columns[0].cells):
            hint = Message(" If its first row is data, set ", Option("header_row"), " to 0.")
            raise InputError("The file has no rows of data.", hint if "header_row" in cells.settled else "")
    name_columns(cells)
    return cells


def _by_format(file: File, options: ReadOptions, expected: Collection[str]) -> Cells:
    if file.frame is not None:
        return read_frame(file.frame)
    if is_workbook(file.data):
        return read_excel(file.data, options, expected)
    if is_parquet(file.data):
        return read_parquet(file.data, options)
    return read_statistical(file.data, options) or _decoded(file, options, expected)


def text_of(file: File, options: ReadOptions) -> tuple[bytes, str]:
    """The file as UTF-8, and the encoding that it had."""
    if not file.data:
        raise InputError("The file holds no table: it is empty.")
    text, encoding = as_utf8(file.data, options.encoding)
    for what, start in _NOT_TABLES.items():
        if re.match(start, text[:1000], re.IGNORECASE):
            raise InputError(f"The file is {what}, not a table. Save the table as CSV or .xlsx.")
    if (place := text.find(b"\0")) >= 0:
        line = text.count(b"\n", 0, place) + 1
        raise InputError(
            f"Line {line:,} holds a zero byte, so the file is damaged or is not {encoding} text. Name its "
            f"encoding with ",
            Option("encoding"),
            ".",
        )
    return text.removesuffix(b"\x1a"), encoding  # DOS programs end a file so


def _decoded(file: File, options: ReadOptions, expected: Collection[str]) -> Cells:
    text, encoding = text_of(file, options)
    cells = _read_text(file, text, options, expected)
    cells.settled["encoding"] = encoding
    if not options.encoding and not encoding.startswith("utf"):
        words = [word.decode(errors="replace") for word in foreign_words(text)]
        evidence = (
            f"The text was read as {encoding}{f', which gives {quoted_list(words[:3])}' if words else ''}."
        )
        cells.findings.insert(
            0, Finding(evidence, Message("If letters look wrong, set ", Option("encoding"), "."))
        )
    return cells


def encoding_previews(data: bytes, options: ReadOptions) -> dict[str, str]:
    """Some words of a text file in each usual encoding that can read them. Of those that agree, the first."""
    words = foreign_words(load(data, None, None, options).data)
    previews: dict[str, str] = {}
    for encoding in dict.fromkeys(filter(None, (options.encoding, *ENCODINGS))) if words else ():
        with suppress(UnicodeError):
            previews.setdefault(b", ".join(words).decode(encoding), encoding)
    return {encoding: preview for preview, encoding in previews.items()}


def _read_text(file: File, text: bytes, options: ReadOptions, expected: Collection[str]) -> Cells:
    if is_json(text):
        return read_json(text, options)
    if is_arff(text):
        return read_arff(text, options)
    if file.names is not None:
        if columns := declared_columns(as_utf8(file.names, options.encoding)[0]):
            return read_c45(text, columns, options)
        cells = read_delimited(text, options, expected)
        cells.findings.insert(
            0, Finding("The .names file does not declare columns as C4.5 does, so it was not used.")
        )
        return cells
    if file.suffix == ".names":
        raise InputError("A .names file only describes the columns. Give it together with its .data file.")
    if options.header_row is None and (header := orange_header(text, file.suffix)):
        return read_orange(text, *header, options)
    return read_delimited(text, options, expected)
