"""What a user's model prints. A command's standard output holds its CSV or JSON, so there it must go elsewhere.

In Python and in the app, standard output is the user's own, and nothing is moved.
"""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar

_STDOUT, _STDERR = 1, 2
_IS_RESERVED = ContextVar("standard output is reserved", default=False)


@contextmanager
def reserving_stdout() -> Iterator[None]:
    """For the whole of a command."""
    token = _IS_RESERVED.set(True)
    try:
        yield
    finally:
        _IS_RESERVED.reset(token)


@contextmanager
def users_code() -> Iterator[None]:
    """Around loading a model or calling it. If standard output is reserved, it leads to standard error meanwhile."""
    with ExitStack() as stack:
        if _IS_RESERVED.get() and sys.stdout and sys.__stdout__ and sys.__stderr__:
            stack.enter_context(_descriptor_moved())
            stack.enter_context(redirect_stdout(sys.stderr))
        yield


@contextmanager
def _descriptor_moved() -> Iterator[None]:
    """Compiled code and child processes write past `sys.stdout`."""
    _flush()
    saved = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        yield
    finally:
        _flush()
        os.dup2(saved, _STDOUT)
        os.close(saved)


def _flush() -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
    ctypes.CDLL(None if os.name == "posix" else "ucrtbase").fflush(None)
