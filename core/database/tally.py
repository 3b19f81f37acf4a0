"""What an engine has counted for one test, and the query that counts it for many tests at once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

# What the rows that have an amount are counted under, as in a trace.
ALL = "rows"


@dataclass(frozen=True)
class Tally:
    """`rows` meet a test, and `counts` has those of each class. Amounts have their `total` and their `squares`."""

    rows: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)
    total: float = 0.0
    squares: float = 0.0

    @property
    def known(self) -> int:
        return sum(self.counts.values())

    def __sub__(self, other: "Tally") -> "Tally":
        counts = {name: rows - other.counts.get(name, 0) for name, rows in self.counts.items()}
        return Tally(self.rows - other.rows, counts, self.total - other.total, self.squares - other.squares)


def count_tests(
    rows: Any,
    tests: Sequence[Any],
    key: Any,
    classes: Mapping[Any, str | None],
    amount: Any,
    fetch: Callable[[Any], pa.Table],
) -> list[Tally]:
    """One query on the Ibis table `rows`. A test that is None takes every row. `classes` has each `key`'s class."""
    flags = {f"test_{place}": test for place, test in enumerate(tests) if test is not None}
    chosen, sums = rows.select(key=key, **flags, **({} if amount is None else {"amount": amount})), {}
    for place, test in enumerate(tests):
        met = None if test is None else chosen[f"test_{place}"]
        sums[f"rows_{place}"] = chosen.count(where=met)
        if amount is not None:
            sums[f"total_{place}"] = chosen.amount.sum(where=met)
            sums[f"squares_{place}"] = (chosen.amount * chosen.amount).sum(where=met)
    found = fetch(chosen.group_by("key").aggregate(**sums)).to_pydict()
    names = [classes.get(each) for each in found["key"]]
    return [
        tally_of(names, *(found.get(f"{name}_{place}", []) for name in ("rows", "total", "squares")))
        for place in range(len(tests))
    ]


def tally_of(
    classes: list[str | None], rows: list[int], totals: Sequence[Any] = (), squares: Sequence[Any] = ()
) -> Tally:
    counts = Counter[str]()
    for name, size in zip(classes, rows, strict=True):
        if name is not None:
            counts[name] += int(size or 0)
    sums = (float(sum(filter(None, each))) for each in (totals, squares))
    return Tally(int(sum(filter(None, rows))), dict(counts), *sums)
