"""A bounded cache that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")


class Cache:
    """Keeps the `size` values used last. Threads that ask for one key at once compute it once."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(size)
        self._guard = threading.Condition()
        remembered = cached(self._values, key=lambda key, _: key, condition=self._guard)
        self._get = remembered(lambda _, compute: compute())

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._get(key, compute)

    def peek(self, key: Hashable) -> Any:
        """The value if it is here, else None."""
        with self._guard:
            return self._values.get(key)

    def discard(self, is_outdated: Callable[[Any], bool]) -> None:
        """Drop the values whose keys pass this test."""
        with self._guard:
            for key in [each for each in self._values if is_outdated(each)]:
                del self._values[key]

    def __reduce__(self) -> tuple[type, tuple[int]]:
        """A copy starts empty, since a lock cannot be pickled."""
        return Cache, (int(self._values.maxsize),)
