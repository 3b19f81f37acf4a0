"""A rule applied to the rows of a frame, as it is printed. A missing value meets no condition except "is missing"."""

import operator
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags
from lazypath.core.data.attributes import Attribute, Kind, encode
from lazypath.core.data.matching import FLAGS, KnownValues, spelling
from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import InputError

from .conditions import Condition

_OPERATORS = {"<=": operator.le, ">": operator.gt}


class Comparison(NamedTuple):
    """`op` is "==", "!=", "<=", ">", "missing" or "known". A cut's `value` is its printed text."""

    op: str
    value: Any = None


def matches(
    conditions: Iterable[Condition], rows: Any, columns: Mapping[str, StoredColumn] | None = None
) -> Flags:
    """Which rows meet every condition. With `columns`, they may have their raw headers, spellings and codes."""
    frame = pd.DataFrame(rows.to_pandas() if hasattr(rows, "to_pandas") else rows).rename(columns=str)
    met = np.ones(len(frame), dtype=bool)
    for condition in conditions:
        stored = (columns or {}).get(condition.attribute, StoredColumn())
        name = stored.header if stored.header and stored.header in frame else condition.attribute
        column = _corrected(_column(frame, name), stored)
        for header, labels in stored.total_labels.items():
            if header in frame:
                met &= ~_column(frame, header).isin(labels).to_numpy()
        for group in comparisons(condition):
            met &= np.any([_meets(condition, each, column) for each in group], axis=0)
    return met


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    """A rule calls the columns of an array x0, x1 and so on."""
    numbered = [f"x{each}" for each in frame.columns] if all(map(str.isdigit, frame.columns)) else []
    for names in (list(frame.columns), numbered):
        if name in names:
            return frame.iloc[:, names.index(name)]
    raise InputError(f"The rule tests '{name}', but these rows have no such column.")


def _corrected(column: pd.Series, stored: StoredColumn) -> pd.Series:
    """Cells that have been corrected already stay as they are."""
    if (stored.trim or stored.listed or stored.form == "number") and column.dtype.kind == "O":
        column = column.astype(object).map(partial(_value, stored, dict(stored.listed)), na_action="ignore")
    if stored.codes:
        as_text = column.astype("str").str.removesuffix(".0")
        column = column.astype(object).mask(as_text.isin(stored.codes))
    return column


def _value(stored: StoredColumn, listed: Mapping[str, Any], cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    cell = cell.strip(" ") if stored.trim else cell
    if cell in listed:
        return listed[cell]
    for old, new in stored.replaced:
        cell = cell.replace(old, new)
    return cell


def comparisons(condition: Condition) -> list[list[Comparison]]:
    """Groups that must all hold. A group holds if any of its comparisons does."""
    op, shown = condition.op, condition.shown
    if op == "is_missing":
        return [[Comparison("missing")]]
    if op == "in":
        ends = zip((">", "<="), shown, strict=True)
        return [[Comparison(*end)] for end in ends if end[1] is not None] or [[Comparison("known")]]
    if op == "!=" and isinstance(shown, tuple):
        return [[Comparison(*end) for end in zip(("<=", ">"), shown, strict=True) if end[1] is not None]]
    if op == "not_rare":
        raise InputError(
            f"This rule leaves a rare value of '{condition.attribute}' unnamed. Export it with --list-rows to apply it."
        )
    if op not in ("==", "!=", *_OPERATORS):
        raise InputError(f"This rule has a test of the kind '{op}'. Upgrade Lazypath to apply it.")
    return [[Comparison(op, shown)]]


def _meets(condition: Condition, comparison: Comparison, column: pd.Series) -> Flags:
    """The column is encoded as the model would encode it, so that a value means the same in both."""
    op, value = comparison.op, comparison.value
    if op in _OPERATORS:
        attribute = _ordered(condition)
        return _OPERATORS[op](encode(attribute, column)[1], cut_of(condition, value))
    own, codes = encode(Attribute(condition.attribute, "nominal"), column)
    if value is None:
        return np.isnan(codes) == (op == "missing")
    place = KnownValues(own.name, own.values).places.get(spelling(value))
    flag = FLAGS.get(spelling(value).lower()) if len(own.values) <= 2 else None
    if place is None and flag is not None:
        equal = np.isin(
            codes, [i for i, each in enumerate(own.values) if FLAGS.get(spelling(each).lower()) is flag]
        )
    elif place is None and column.dtype.kind in "iuf":
        equal = encode(Attribute(own.name, "nominal", (value,)), column)[1] == 0  # a code that lost its zeros
    else:
        equal = codes == place
    return equal if op == "==" else ~equal & ~np.isnan(codes)


def _ordered(condition: Condition) -> Attribute:
    kind = "date" if condition.date else condition.clock or "number"
    return Attribute(condition.attribute, cast(Kind, kind), zone=condition.zone)


def cut_of(condition: Condition, printed: str) -> float:
    attribute = _ordered(condition)
    return float(printed if attribute.kind == "number" else encode(attribute, pd.Series([printed]))[1][0])
