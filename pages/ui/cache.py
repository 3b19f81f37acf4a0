"""Bounded caches.

What comes of a sample, or of the file that the server was started on, is shared. What comes of an upload is
its visitor's alone, and ends with the session.
"""

from lazypath.core.cache import Cache

_PRIVATE_TABLES = 3


class Store:
    """A cache for each kind of value, so that many small ones never push out a costly one."""

    def __init__(self, *, tables: int, models: int, results: int, jobs: int) -> None:
        self.tables, self.models = Cache(tables), Cache(models)
        self.results, self.jobs = Cache(results), Cache(jobs)


class PrivateStore(Store):
    """Room for a table, its second file and a refused upload; and for four methods side by side."""

    def __init__(self) -> None:
        super().__init__(tables=_PRIVATE_TABLES, models=5, results=48, jobs=16)
        self._opened: list[str] = []  # the latest first

    def note_opened(self, fingerprint: str) -> None:
        """Keep the work on the latest tables only, because a model or a result may hold its whole table.

        The key of such work starts with the table's fingerprint.
        """
        self._opened = list(dict.fromkeys([fingerprint, *self._opened]))
        if len(self._opened) > _PRIVATE_TABLES:
            oldest = self._opened.pop()
            for cache in (self.models, self.results, self.jobs):
                cache.discard(lambda key: key[0] == oldest)


SHARED = Store(tables=24, models=48, results=256, jobs=128)
# The store of the server's own file, under its fingerprint.
HANDOUT = Cache(1)


def hand_out(fingerprint: str) -> None:
    """Have all visitors share one table's work. It may be large, so few models are kept."""
    HANDOUT.get(fingerprint, lambda: Store(tables=1, models=8, results=256, jobs=32))
