"""A process for the libraries that a file can crash, or can make ask for any amount of memory.

Its end does not stop a server, and it is ended when it grows too large.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from lazypath.core.data.reading.limits import MEGABYTE

from . import worker

_OWN_BYTES = 150 * MEGABYTE  # for Python and the libraries themselves
_LOOK_SECONDS = 0.01


@contextmanager
def isolated(data: bytes, room: int) -> Iterator[Callable[..., Any]]:
    """A function that calls a method of `Worker(data)`, by its name, in a process that may take `room` bytes.

    It raises a MemoryError beyond that, a ChildProcessError after a crash, and a ValueError for other faults.
    """
    process = subprocess.Popen(
        [sys.executable, "-P", worker.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    requests, replies = process.stdin, process.stdout
    assert requests and replies
    too_large, done = threading.Event(), threading.Event()

    def call(method: str, *arguments: Any) -> Any:
        try:
            pickle.dump((method, arguments), requests)
            requests.flush()
            result = pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise MemoryError if too_large.is_set() else ChildProcessError("it is damaged") from None
        if isinstance(result, Exception):
            raise result
        return result

    def watch(pid: int) -> None:
        # Only Linux enforces a limit that is set beforehand.
        with suppress(psutil.Error):
            child = psutil.Process(pid)
            while not done.wait(_LOOK_SECONDS):
                if child.memory_info().rss > room + _OWN_BYTES:
                    too_large.set()
                    child.kill()

    try:
        # The worker names its own process, since on Windows a virtual environment's Python only starts another.
        threading.Thread(target=watch, args=(pickle.load(replies),), daemon=True).start()
        pickle.dump(data, requests)
        yield call
    finally:
        done.set()
        process.kill()
        with suppress(OSError):  # a request that the worker did not live to read
            requests.close()
        replies.close()
        process.wait()
