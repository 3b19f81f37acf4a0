"""A branch as a condition that can be applied by hand."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from lazypath.core.data.attributes import Attribute
from lazypath.core.data.binned import AttributeEncoder
from lazypath.core.data.times import CLOCK_UNITS, DAY, time_text
from lazypath.core.trace import Condition

_LEAST_DIGITS = 6


def instance_condition(
    encoder: AttributeEncoder, attribute: Attribute, cell: float, cuts: tuple[float, float, float]
) -> Condition:
    """The branch that holds `cell`. `attribute` is the instance's, which may know more values than `encoder`."""
    if math.isnan(cell):
        return Condition(attribute.name, "is_missing")
    if attribute.nominal:
        return Condition(attribute.name, "==", attribute.value(cell))
    if encoder.edges is not None:
        return bin_condition(encoder, int(np.searchsorted(encoder.edges, cell)), cell)
    return with_only_value(threshold_conditions(attribute, cuts, cell)[cell > cuts[1]], encoder, cell)


def branch_condition(
    encoder: AttributeEncoder, code: int, cuts: tuple[float, float, float], cell: float
) -> Condition:
    """Any branch, by its code; a threshold's are 0 and 1. `cell` is the instance's, which rounding respects."""
    if code == encoder.missing_code:
        return Condition(encoder.attribute.name, "is_missing")
    if encoder.ordered:
        return with_only_value(threshold_conditions(encoder.attribute, cuts, cell)[code], encoder, cell)
    if encoder.edges is not None:
        return bin_condition(encoder, code, cell)
    return Condition(encoder.attribute.name, "==", encoder.attribute.values[code])


# Both branches of a test ask for the same pair in turn.
@lru_cache(maxsize=1)
def threshold_conditions(
    attribute: Attribute, cuts: tuple[float, float, float], cell: float
) -> tuple[Condition, Condition]:
    text = _printed(*cuts, cell, attribute.kind)
    return ordered_condition(attribute, "<=", cuts[1], text), ordered_condition(attribute, ">", cuts[1], text)


def ordered_condition(attribute: Attribute, op: str, value: Any, printed: Any) -> Condition:
    """A condition that knows how its attribute's values are written."""
    date = attribute.kind == "date"
    return Condition(attribute.name, op, value, printed, date, clock=attribute.clock, zone=attribute.zone)


def bin_condition(encoder: AttributeEncoder, code: int, cell: float) -> Condition:
    edges, kind = () if encoder.edges is None else encoder.edges, encoder.attribute.kind
    ends: list[tuple[float | None, str | None]] = []
    for edge in (code - 1, code):
        if 0 <= edge < len(edges):
            under, over = encoder.highest[: edge + 1].max(), encoder.lowest[edge + 1 :].min()
            ends.append((float(edges[edge]), _printed(under, float(edges[edge]), over, cell, kind)))
        else:
            ends.append((None, None))
    value, printed = zip(*ends, strict=True)
    return with_only_value(ordered_condition(encoder.attribute, "in", value, printed), encoder, cell)


def with_only_value(condition: Condition, encoder: AttributeEncoder, cell: float) -> Condition:
    """Note the value if a branch can hold only one: in a column of two values, or of zeros and larger ones."""
    is_zero = condition.value == 0 and condition.op == "<=" and encoder.lowest[0] == 0
    if not (is_zero or (encoder.size == 2 and (encoder.lowest == encoder.highest).all())):
        return condition
    low, high = condition.bounds
    value = float(encoder.lowest[0] if low is None else encoder.highest[-1])
    holds_instance = cell <= high if low is None else cell > low
    if condition.date or (holds_instance and cell != value):
        return condition
    return replace(condition, only=str(encoder.attribute.value(value)))


def _printed(under: float, cut: float, over: float, cell: float, kind: str) -> str:
    """The cut, rounded as far as leaves `under` at or below it, `over` above it, and `cell` on its own side."""
    if cell <= cut:
        under = max(under, cell)
    elif cell > cut:
        over = min(over, cell)
    if kind != "number":
        units = (DAY, 60, 1) if kind == "date" else CLOCK_UNITS
        rounded = ((math.floor(cut / unit) if kind == "date" else round(cut / unit)) * unit for unit in units)
        return time_text(next((each for each in rounded if under <= each < over), cut), kind)
    whole_digits = len(str(int(abs(cut)))) if abs(cut) < 1e15 else 0
    for digits in range(max(_LEAST_DIGITS, whole_digits + 1), 18):
        text = f"{cut:z.{digits}g}"
        if under <= float(text) < over:
            return text
    return repr(cut)
