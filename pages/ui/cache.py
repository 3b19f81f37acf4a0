"""Bounded caches.

What comes of a sample, or of the file that the server was started on, is shared. What comes of an upload is
its visitor's alone, and ends with the session.
"""

from lazypath.core.cache import Cache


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
