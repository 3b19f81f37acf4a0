"""Visitors' clicks are answered one at a time, in the order of their coming.

Threads that share the interpreter slow one another by more than their own work, and all end as late as the last.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Seconds after which slow work goes on beside the next click, so that nobody can hold up the class.
_LONGEST = 0.1


class _Turn:
    def __init__(self) -> None:
        self.begun, self.ended, self.lapses = threading.Event(), threading.Event(), 0.0


_latest: deque[_Turn] = deque(maxlen=1)
_joining = threading.Lock()
_inside = ContextVar("inside", default=False)


@contextmanager
def turn() -> Iterator[None]:
    """Wait for those who came earlier. Within a turn, a further one waits for nobody."""
    if _inside.get():
        yield
        return
    mine = _Turn()
    with _joining:
        before = _latest[0] if _latest else None
        _latest.append(mine)
    if before:
        before.begun.wait()
        before.ended.wait(before.lapses - time.monotonic())
    mine.lapses = time.monotonic() + _LONGEST
    mine.begun.set()
    outside = _inside.set(True)
    try:
        yield
    finally:
        _inside.reset(outside)
        mine.ended.set()
