"""The changes that give a row another label, and what the search for them left out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Counterfactual:
    """A change to a row that gives it another label.

    Attributes
    ----------
    changes : mapping
        The new value of each attribute that changes.
    label : object
        The label that the changed row gets, or its amount.
    size : float
        How large the change is. A number counts as a fraction of its training range. Another category, or a
        value in place of a missing one, counts as 1.
    parts : tuple of tuple of str
        The names in `changes`, grouped so that each column stands with those that had to move with it.
    narrow : bool
        Whether the change is only just enough.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> model.counterfactuals({"age": 70})
    [Counterfactual(changes={'age': 30}, label='no', size=0.8)]
    """

    changes: Mapping[str, Any]
    label: Any
    size: float
    parts: tuple[tuple[str, ...], ...] = field(default=(), repr=False, compare=False)
    narrow: bool = field(default=False, repr=False, compare=False)


class Counterfactuals(list[Counterfactual]):
    """A list of `Counterfactual` that also says how complete the search was.

    Parameters
    ----------
    found : iterable of Counterfactual
        The changes.
    tried : int
        How many changed rows the model was asked about.
    omitted : tuple of str
        A sentence for each kind of change that the search left out to keep within its bound.

    Attributes
    ----------
    bounds : tuple of float or None
        For an amount, a change counts if it takes the estimate down to the first or up to the second.
    guided : bool
        Whether a change also had to move the guide of the guided walk.
    at_goal : bool
        Whether the row has the class of ``goal`` already, so that nothing was searched for.
    """

    bounds: tuple[float, float] | None = None
    guided = at_goal = False

    def __init__(
        self, found: Iterable[Counterfactual] = (), tried: int = 0, omitted: tuple[str, ...] = ()
    ) -> None:
        super().__init__(found)
        self.tried, self.omitted = tried, omitted

    def __repr__(self) -> str:
        notes = ("The row has that class already.",) if self.at_goal else self.omitted
        return "\n# ".join([super().__repr__(), *notes])
