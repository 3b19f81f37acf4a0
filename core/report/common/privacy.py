"""What is handed on does not name a category or a group that is so small that it could point to a person."""

from collections import Counter
from collections.abc import Collection, Mapping

LEAST_NAMED = 5
OTHER = "other"


def public_names(
    rows: Mapping[str, int], *, list_rows: bool = False, own: Collection[str] = ()
) -> dict[str, str]:
    """What each category is called, from its number of `rows`. The explained row's `own` are always named."""
    return {
        name: name if list_rows or size >= LEAST_NAMED or name in own else OTHER
        for name, size in rows.items()
    }


def public_counts(
    rows: Mapping[str, int], *, list_rows: bool = False, own: Collection[str] = ()
) -> dict[str, int]:
    """The same counts, with the small categories added up under "other", which comes last."""
    counts = Counter[str]()
    for name, shown in public_names(rows, list_rows=list_rows, own=own).items():
        counts[shown] += rows[name]
    return dict(sorted(counts.items(), key=lambda pair: pair[0] == OTHER))
