"""Packed files: gzip, bzip2, xz and ZIP. Each is measured before it is kept, so a refusal needs no memory."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lazypath.core.data.reading.limits import MEGABYTE, check_bytes
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.data.reading.spellings import find
from lazypath.core.errors import InputError, unknown

SUFFIXES = (".gz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_TABLE = re.compile(r"(?i)\.([ct]sv|xlsx?|parquet|arff|tab|data|dta|z?sav|sas7bdat|xpt|jsonl?)$")


def unpacked(data: bytes, options: ReadOptions) -> bytes:
    opener = next((opener for start, opener in _OPENERS.items() if re.match(start, data[:10])), None)
    if opener is None:
        return data
    with _blaming_the_file(), opener(io.BytesIO(data)) as file:
        while file.read(4 * MEGABYTE):
            check_bytes(file.tell(), options, unpacked=True)
        file.seek(0)
        return file.read()


@contextmanager
def open_zip(data: bytes) -> Iterator[zipfile.ZipFile]:
    with _blaming_the_file(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        # Python unpacks the other methods without regard to the size that was asked for.
        if any(
            part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            for part in archive.infolist()
        ):
            raise InputError(
                "The ZIP file is packed in an unusual way. Unpack it, and open the table itself."
            )
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise InputError("The ZIP file has a password. Unpack it, and open the table itself.")
        yield archive


def read_part(archive: zipfile.ZipFile, name: str, options: ReadOptions) -> bytes:
    size = archive.getinfo(name).file_size
    check_bytes(size, options, unpacked=True)
    with archive.open(name) as file:
        return file.read(size + 1)


def zipped_table(
    data: bytes, options: ReadOptions
) -> tuple[str, bytes, bytes | None, tuple[str, ...]] | None:
    """The chosen table's name and bytes, its C4.5 .names file, and every table's name. None for a workbook."""
    if not data.startswith(b"PK\x03\x04"):
        return None
    with open_zip(data) as archive:
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return None
        sizes = {part.filename: part.file_size for part in archive.infolist() if not part.is_dir()}
        files = [name for name in sizes if not re.search(r"(^|/)(\.[^/]|__MACOSX/)", name)]
        tables = list(filter(_TABLE.search, files)) or files
        if not tables:
            raise InputError("The ZIP file holds no table: it is empty.")
        name = max(tables, key=sizes.__getitem__)
        if options.sheet is not None and len(tables) > 1:
            name = choose("file", options.sheet, tuple(tables))
        partner = name.removesuffix(".data") + ".names"
        names = read_part(archive, partner, options) if partner in sizes else None
        return name, read_part(archive, name, options), names, tuple(tables)


def choose(what: str, wanted: str, known: tuple[str, ...]) -> str:
    """A sheet or a file, by its name or by its number from 1."""
    if name := find(wanted, known):
        return name
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(known):
        return known[int(wanted) - 1]
    raise unknown(what, wanted, known)


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ) as fault:
        raise InputError(f"The file is damaged or cut short ({fault}). Save or copy it again.") from None
