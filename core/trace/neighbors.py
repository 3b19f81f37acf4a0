"""The nearest rows, for a path that was built on those only."""

from collections.abc import Mapping
from dataclasses import dataclass

from .conditions import Condition


@dataclass(frozen=True)
class Neighbor:
    """One of the training rows nearest to the explained row.

    Attributes
    ----------
    row : int
        Its position in the table that was given to ``fit``, or -1 in a trace that is handed on.
    distance : float
        Its distance from the explained row.
    label : str
        Its class.
    """

    row: int
    distance: float
    label: str


@dataclass(frozen=True)
class NeighborSummary:
    """How the nearest rows differ from the whole table.

    Attributes
    ----------
    shared : tuple of Condition
        Up to three conditions that are each met by at least 80% of the nearest rows, and by fewer of the others.
    table_counts : mapping of str to float
        The number of rows of each class in the whole training set.
    """

    shared: tuple[Condition, ...]
    table_counts: Mapping[str, float]
