"""What a published lesson is made of: some rows of a table, each explained under some criteria."""

import re
from dataclasses import dataclass

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError, no_such_row
from lazypath.core.estimators import Setup
from lazypath.core.workspace import Case, Instance, Source

USUAL_CRITERIA = ("hellinger", "info-gain")
MOST_EXPLANATIONS = 300
_USUAL_ROWS = 5


@dataclass(frozen=True)
class Lesson:
    """With `guess` it opens with the answers hidden. With `list_rows`, each step lists its training rows."""

    source: Source
    instances: tuple[Instance, ...]
    setups: tuple[Setup, ...]
    title: str = ""
    guess: bool = False
    list_rows: bool = False

    def __post_init__(self) -> None:
        if not self.instances or not self.setups:
            raise InputError("A lesson needs at least one row and one criterion.")
        _check_size(len(self.instances) * len(self.setups))


def _check_size(size: int, *, at_least: bool = False) -> None:
    if size > MOST_EXPLANATIONS:
        raise InputError(
            f"A lesson holds up to {MOST_EXPLANATIONS} explanations, one for each row under each criterion. "
            f"This one would hold {'at least ' if at_least else ''}{size:,}, so choose fewer rows or criteria."
        )


def usual_instances(source: Source, table: Table) -> tuple[Instance, ...]:
    """The rows that a sample suggests, or else the first few rows."""
    if (sample := source.sample) and table.target == sample.target and not source.options.given():
        return tuple(dict.fromkeys(Case.suggested(sample.name, each).instance for each in sample.suggestions))
    return tuple(Instance(row) for row in range(min(len(table.frame), _USUAL_ROWS)))


def instances_in(text: str, table: Table) -> tuple[Instance, ...]:
    """The rows that a text such as "3, 7-9" or "all" names. Rows count from 1."""
    size, rows = len(table.frame), dict[int, None]()
    for part in filter(None, map(str.strip, text.split(","))):
        span = re.fullmatch(
            r"(\d{1,12})(?:\s*[-–]\s*(\d{1,12}))?", f"1-{size}" if part.lower() == "all" else part
        )
        if span is None:
            raise InputError(
                f"'{part}' does not name rows. Write numbers and ranges such as 3, 7-9, or write all."
            )
        first, last = sorted([int(span[1]), int(span[2] or span[1])])
        if first < 1 or last > size:
            raise no_such_row(last if first else 0, size)
        # A short text can name millions of rows, so they are counted before they are listed.
        _check_size(max(last - first + 1, len(rows)), at_least=True)
        rows |= dict.fromkeys(range(first - 1, last))
    return tuple(map(Instance, rows))
