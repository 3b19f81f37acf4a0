"""From a path, bytes or an open file to unpacked bytes, and from those to text."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa

from ...errors import InputError
from .limits import MEGABYTE, check_bytes, check_shape
from .options import ReadOptions, option

# Left to choose among all that it knows, chardet takes short cp1252 files for cp1250.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp1251", "cp932", "cp949", "big5"),
)
_BLOCK = 100_000


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    names: bytes | None = None  # the .names half of a C4.5 pair

    @property
    def suffix(self) -> str:
        return PurePath(self.name.lower().removesuffix(".gz")).suffix


def load(source: Any, name: str | None, names: bytes | None, options: ReadOptions) -> File:
    """Only a path leads to the disk: `name` is never opened."""
    if isinstance(source, str) and "\n" in source:
        source, name = source.encode(errors="replace"), name or "pasted cells"
    if isinstance(source, str | os.PathLike):
        path, partner = _pair(Path(source))
        data, name = _read_path(path, options), name or path.name
        if names is None and partner:
            names = _read_path(partner, options)
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    elif hasattr(source, "read"):
        # An upload that was read before is left at its end.
        if hasattr(source, "seekable") and source.seekable():
            source.seek(0)
        read = _read_capped(source, options)
        data, name = read, name or PurePath(str(getattr(source, "name", "table"))).name
    else:
        raise InputError(
            f"A table is read from a path, bytes or an open file, not a {type(source).__name__}."
        )
    check_bytes(len(data) + len(names or b""), options)
    return File(name or "table", _unpacked(data, options), names and _unpacked(names, options))


def _pair(path: Path) -> tuple[Path, Path | None]:
    """The file that holds the rows, and the C4.5 .names file beside it."""
    suffix = path.suffix.lower()
    spell = str.upper if path.suffix.isupper() else str.lower
    if suffix == ".names" and (data := path.with_suffix(spell(".data"))).is_file():
        return data, path
    if suffix in (".data", ".test") and (names := path.with_suffix(spell(".names"))).is_file():
        return path, names
    return path, None


def _read_path(path: Path, options: ReadOptions) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            check_bytes(size, options)
            return file.read() if size else _read_capped(file, options)  # a pipe has no size
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as fault:
        cause = getattr(fault, "strerror", None) or fault
        raise InputError(f"The file '{path}' cannot be opened: {cause}.") from None


def _read_capped(file: Any, options: ReadOptions, *, unpacked: bool = False) -> bytes:
    held = io.BytesIO()
    while chunk := file.read(4 * MEGABYTE):
        held.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_bytes(held.tell(), options, unpacked=unpacked)
    return held.getvalue()


def _unpacked(data: bytes, options: ReadOptions) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # Measured before it is kept, so that a refusal needs no memory.
            while file.read(4 * MEGABYTE):
                check_bytes(file.tell(), options, unpacked=True)
            file.seek(0)
            return _read_capped(file, options, unpacked=True)
    except (OSError, EOFError, zlib.error) as fault:
        raise InputError(f"The gzip file is damaged or cut short: {fault}.") from None


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding that it had."""
    if encoding is None:
        import chardet

        telling = _telling_part(data)
        found = chardet.detect(
            telling, max_bytes=_BLOCK * 2, include_encodings=_ENCODINGS, compat_names=False
        )
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(
            "The file is neither text, Excel nor Parquet. Save the table as CSV or .xlsx; "
            f"if it is text, name its encoding with {option('encoding')}."
        )
    if encoding in ("ascii", "utf-8", "utf-8-sig") and _is_utf8(data):
        return data.removeprefix(b"\xef\xbb\xbf"), "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(errors="replace"), encoding
    except UnicodeError as fault:
        line = data.count(b"\n", 0, getattr(fault, "start", 0)) + 1
        raise InputError(
            f"Line {line:,} is not {encoding} text. Name the file's encoding with {option('encoding')}."
        ) from None


def _telling_part(data: bytes) -> bytes:
    """From the first lines that are not ASCII: chardet takes longer over a whole file than parsing does."""
    if data.isascii():
        return data[: _BLOCK // 10]
    start = next(start for start in range(0, len(data), _BLOCK) if not data[start : start + _BLOCK].isascii())
    start = (
        0 if b"\0" in data[:_BLOCK] else data.rfind(b"\n", max(start - _BLOCK // 2, 0), start) + 1 or start
    )
    return data[start : start + _BLOCK * 3]


def _is_utf8(data: bytes) -> bool:
    """Checked in place, where decoding would make a copy of up to four times the size."""
    ends = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def lines(text: bytes) -> Iterator[str]:
    """Lines with their ends, whichever kind those are."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace", newline="")


def check_lines(text: bytes, not_rows: bytes, width: int, options: ReadOptions) -> None:
    """Refuse too many rows before parsing any. Lines that start with one of `not_rows` do not count."""
    most = min(options.max_rows, options.max_cells // width)
    if text.count(b"\n") >= most:
        rows = re.finditer(rb"(?m)^[ \t]*[^\s" + re.escape(not_rows) + rb"]", text)
        check_shape(sum(1 for _ in islice(rows, most + 1)), width, options)
