"""Bounded caches.

What comes of a sample, or of the file that the server was started on, is shared. What comes of an upload is
its visitor's alone, and ends with the session.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Keeps the `size` values used last. Threads that ask for one key at once compute it once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._computing: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def peek(self, key: Hashable) -> Any:
        """The value if it is here, else None."""
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            turn = self._computing.setdefault(key, threading.Lock())
        try:
            with turn:
                with self._lock:
                    if key in self._values:
                        self._values.move_to_end(key)
                        return self._values[key]
                value = compute()
                self.put(key, value)
                return value
        finally:
            with self._lock:
                self._computing.pop(key, None)


class Store:
    """A cache for each kind of value, so that many small ones never push out a costly one."""

    def __init__(self, *, tables: int, models: int, results: int, jobs: int) -> None:
        self.tables, self.models = Cache(tables), Cache(models)
        self.results, self.jobs = Cache(results), Cache(jobs)


SHARED = Store(tables=24, models=48, results=256, jobs=128)
# The store of the server's own file, under its fingerprint.
HANDOUT = Cache(1)


def hand_out(fingerprint: str) -> None:
    """Have all visitors share one table's work. It may be large, so few models are kept."""
    HANDOUT.get(fingerprint, lambda: Store(tables=1, models=8, results=256, jobs=32))


def private_store() -> Store:
    """Room for a table, its second file and a refused upload; and for four methods side by side."""
    return Store(tables=3, models=5, results=48, jobs=16)
