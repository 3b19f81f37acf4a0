"""One row's two answers, and the reasons that account for the difference."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lazypath.core.errors import InputError
from lazypath.core.trace import Trace

from .sides import Side, are_two_models

# A difference that is this small beside the largest is left out.
_LEAST_SHARE = 0.05


@dataclass(frozen=True)
class ReasonChange:
    """An attribute's `Reason.effect` in each answer. It is 0 where the attribute is no reason."""

    attribute: str
    value: Any
    before: float
    after: float

    @property
    def change(self) -> float:
        return self.after - self.before


@dataclass(frozen=True, eq=False)
class RowDiff:
    """`position` is in the new table. `reasons` are None if the two scores do not measure the same thing."""

    position: int
    old: Trace
    new: Trace
    reasons: tuple[ReasonChange, ...] | None


def diff_row(old: Side, new: Side, position: int) -> RowDiff:
    """A method answers from the rows of its own period, and never from the row itself."""
    after = _explained(new, position)
    if old.table is new.table or are_two_models(old.predictor, new.predictor):
        before = _explained(old, position)
    elif old.predictor.can_predict:
        values = {name: value for name, value in after.instance.items() if name in old.table.X}
        before = old.predictor.model.explain(values)
    else:
        raise InputError("The old table's column of predictions has no answer for a row of the new table.")
    return RowDiff(position, before, after, _reason_changes(before, after))


def _explained(side: Side, position: int) -> Trace:
    others = np.delete(np.arange(len(side.table.frame)), side.rows) if side.predictor.can_refit else ()
    return side.predictor.model.explain_row(position, leave_out=others)


def _reason_changes(old: Trace, new: Trace) -> tuple[ReasonChange, ...] | None:
    """The largest change first."""
    if not (old.risk and new.risk) or old.risk.is_probability != new.risk.is_probability:
        return None
    sign = 1
    if old.risk.label != new.risk.label:
        if len({*old.classes, *new.classes}) != 2:
            return None
        sign = -1  # what makes one of two classes more likely makes the other less so
    before = {each.attribute: sign * each.effect for each in old.reasons}
    after = {each.attribute: each.effect for each in new.reasons}
    values = {each.attribute: each.value for each in (*old.reasons, *new.reasons)}
    changes = [
        ReasonChange(name, value, before.get(name, 0.0), after.get(name, 0.0))
        for name, value in values.items()
    ]
    changes.sort(key=lambda each: -abs(each.change))
    return tuple(each for each in changes if abs(each.change) > _LEAST_SHARE * abs(changes[0].change))
