"""From a path, bytes, an open file or a frame to what the formats read."""

import copy
import hashlib
import io
import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa

from lazypath.core.data.reading.limits import MEGABYTE, check_bytes
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError

from .archives import SUFFIXES, unpacked, zipped_table
from .frames import as_arrow, is_frame

TABLE_ENDINGS = {
    ".arff", ".csv", ".dat", ".data", ".dta", ".json", ".jsonl", ".ods", ".parquet", ".sas7bdat", ".sav",
    ".tab", ".tsv", ".xls", ".xlsb", ".xlsm", ".xlsx", ".xpt", ".zip",
}  # fmt: skip


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    names: bytes | None  # the .names half of a C4.5 pair
    inner_name: str  # in a ZIP file, or else the name itself
    tables: tuple[str, ...]  # all that the ZIP file holds
    frame: pa.Table | None = None  # the cells, if a frame was given; `data` then only tells frames apart
    given: Any = None  # that frame as it was given

    @property
    def suffix(self) -> str:
        path = PurePath(self.inner_name.lower())
        return PurePath(path.stem).suffix if path.suffix in SUFFIXES else path.suffix


def load(source: Any, name: str | None, names: bytes | None, options: ReadOptions) -> File:
    """Only a path leads to the disk: `name` is never opened."""
    if isinstance(source, File):
        return source
    if is_frame(source):
        # The copy shares the cells, but does not follow later changes to the user's frame.
        return arrow_file(as_arrow(source, options), name or "table", copy.copy(source))
    if isinstance(source, str) and "\n" in source:
        source, name = source.encode(errors="replace"), name or "pasted cells"
    if isinstance(source, str) and re.match(r"[\w+]{2,}://", source):
        # The message does not repeat the URL, which may hold a password.
        raise InputError("A file is needed here, and not a URL. Analysis takes the URL of a database.")
    if isinstance(source, str | os.PathLike):
        path, partner = file_pair(Path(source))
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
            f"A table is read from a path, bytes, an open file or a frame, not a {type(source).__name__}."
        )
    check_bytes(len(data) + len(names or b""), options)
    name, tables = name or "table", tuple[str, ...]()
    inner, data = name, unpacked(data, options)
    if zipped := zipped_table(data, options):
        inner, data, names, tables = zipped
        data = unpacked(data, options)
    return File(name, data, names and unpacked(names, options), inner, tables)


def arrow_file(cells: pa.Table, name: str, given: Any = None) -> File:
    """Cells that are in memory already. `given` is the frame that they came from, if there is one."""
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, cells.schema) as writer:
        writer.write_table(cells.combine_chunks())
    digest = hashlib.sha256(stream.getvalue()).digest()
    return File(name, digest, None, "", (), cells, cells if given is None else given)


def visible_in(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files and the lock files of spreadsheets."""
    return [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]


def tables_in(folder: Path) -> list[Path]:
    """The folder's files that are tables by their ending."""
    files = filter(Path.is_file, visible_in(folder))
    return [path for path in files if TABLE_ENDINGS & set(map(str.lower, path.suffixes))]


def file_pair(path: Path) -> tuple[Path, Path | None]:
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


def _read_capped(file: Any, options: ReadOptions) -> bytes:
    held = io.BytesIO()
    while chunk := file.read(4 * MEGABYTE):
        held.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_bytes(held.tell(), options)
    return held.getvalue()
