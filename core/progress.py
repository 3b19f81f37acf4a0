"""How long work says how far it is. The listener may raise, to stop it."""

from collections.abc import Callable

Progress = Callable[[float, float], None]  # (done, total)


def unwatched(done: float, total: float) -> None:
    """Progress that nobody looks at."""
