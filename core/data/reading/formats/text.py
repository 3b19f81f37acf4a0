"""From bytes to text, and from text to lines."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator

import chardet

from lazypath.core.errors import InputError, Option

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "iso8859-2": "Central European (ISO)",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_UTF8 = ("ascii", "utf-8", "utf-8-sig")
# Left to choose among all that it knows, chardet takes short cp1252 files for cp1250.
_ENCODINGS = (
    *_UTF8,
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp1251", "cp932", "cp949", "big5"),
)


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding that it had."""
    plain = data.isascii()
    # One accent in the last line counts. Where there is none, the top tells as much as the whole.
    most = 10_000 if plain else len(data)
    if encoding is None:
        found = chardet.detect(data, max_bytes=most, include_encodings=_ENCODINGS, compat_names=False)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(
            "The file is neither text nor a table in a known format. Save the table as CSV or .xlsx; "
            "if it is text, name its encoding with ",
            Option("encoding"),
            ".",
        )
    if plain and encoding in _UTF8:
        return data, "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeError as fault:
        line = data.count(b"\n", 0, getattr(fault, "start", 0)) + 1
        raise InputError(
            f"Line {line:,} is not {encoding} text. Name the file's encoding with ", Option("encoding"), "."
        ) from None
    if encoding in _UTF8:
        return data.removeprefix(BOM_UTF8), "utf-8"
    return text.removeprefix("\ufeff").encode(errors="replace"), encoding


def foreign_words(data: bytes, most: int = 5) -> list[bytes]:
    """The first few words that hold a letter outside ASCII, by which a person can judge an encoding."""
    if not (first := re.search(rb"[\x80-\xff]", data)):
        return []
    cells = re.split(rb'[\r\n\t,;" ]+', data[max(first.start() - 60, 0) : first.start() + 100_000])
    return list(dict.fromkeys(cell for cell in cells if len(cell) < 60 and not cell.isascii()))[:most]


def lines(text: bytes) -> Iterator[str]:
    """Lines with their ends, whichever kind those are."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace", newline="")
