"""Writing a file so that a failure leaves the earlier one whole."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write under another name, and then rename. A link is followed, and the file keeps its permissions."""
    chunks = [data] if isinstance(data, bytes) else data
    if is_stream(path):
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    with _temporary_beside(path) as temporary:
        with temporary.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(os.path.realpath(path))


def check_replaceable(path: Path) -> None:
    """Raise the OSError that `replace_file` would meet before it writes, and change nothing."""
    if not is_stream(path):
        with _temporary_beside(path):
            pass


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device such as /dev/stdout, which is written to and never replaced."""
    return path.exists() and (not path.is_file() or path.absolute().parent in (Path("/dev"), Path("/dev/fd")))


@contextmanager
def _temporary_beside(path: Path) -> Iterator[Path]:
    # Renaming needs only the folder's permission, and so would pass over a file's own.
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = Path(os.path.realpath(path)).with_name(f".lazypath-{uuid.uuid4().hex}.partial")
    temporary.touch(exist_ok=False)
    try:
        if path.exists():
            shutil.copymode(path, temporary)
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)
