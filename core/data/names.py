"""Names that must not collide."""

from collections.abc import Iterable


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """A name that is taken gets a number."""
    kept: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in range(2, len(kept) + 2))
        kept.append(next(each for each in (name, *numbered) if each not in kept))
    return tuple(kept)
