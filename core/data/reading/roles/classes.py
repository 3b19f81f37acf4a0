"""The class column as the user wants it: cut from numbers, merged, or with classes dropped."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from lazypath.core.data.reading.cells import quoted
from lazypath.core.data.reading.limits import how_to_raise, limit
from lazypath.core.data.reading.options import NOMINAL, NUMERIC, ReadOptions
from lazypath.core.data.reading.spellings import find
from lazypath.core.data.reading.types.frame import kind_of
from lazypath.core.errors import InputError, Message, Option, unknown

from .amounts import OR_AMOUNT
from .guessing import distinct, is_measured

USUAL_CUT = 3


def parse_cut(text: str) -> int | list[float]:
    """The option `cut_target` as it is typed. Between semicolons, a comma is a decimal mark."""
    parts = text.replace(",", ".").split(";") if ";" in text else text.replace(",", " ").split()
    try:
        if text.strip().isdecimal():
            return int(text)
        edges = [float(part) for part in parts if part.strip()]
    except ValueError:
        raise InputError(f"{quoted(text)} is neither a count such as 3 nor edges such as 10,20.") from None
    if ";" not in text and edges != sorted(edges) and (pair := re.search(r"(\d+),(\d+)", text)):
        raise InputError(
            f"Is {quoted(pair[0])} one edge or two? For one, write {pair[1]}.{pair[2]}. For several, write them "
            "in rising order, or with semicolons between them."
        )
    return edges


def cut_edges(column: pd.Series, options: ReadOptions) -> tuple[float, ...]:
    """The highest value of each class but the last; none if the target is not cut."""
    cut = options.cut_target
    if cut is None:
        return ()
    if kind_of(column) != NUMERIC:
        raise InputError(
            f"{quoted(column.name)} does not hold numbers, so it cannot be cut. Leave out ",
            Option("cut_target"),
            ", or make the column numeric with ",
            Option("types"),
            ".",
        )
    if (len(cut) + 1 if isinstance(cut, tuple) else cut) > limit("max_classes", options):
        raise _too_many(column, options)
    if isinstance(cut, tuple):
        return cut
    known = column.dropna().to_numpy(float)
    if not len(known) or known.min() == known.max():
        raise InputError(f"{quoted(column.name)} has no two different values, so it cannot be cut.")
    edges = np.quantile(known, np.arange(1, cut) / cut, method="inverted_cdf")
    # An edge at the very top would leave the last class empty.
    return tuple(np.unique(np.minimum(edges, known[known < known.max()].max())).tolist())


def shape_classes(
    column: pd.Series, edges: tuple[float, ...], options: ReadOptions, *, strict: bool = True
) -> pd.Series:
    """Cut, then merge, then drop. If `strict`, a class that the options name must exist."""
    if edges:
        column = _cut(column, edges)
    elif kind_of(column) not in (NUMERIC, NOMINAL):
        column = column.astype("str").astype("category")
    elif column.dtype.kind == "f" and not is_measured(column):
        # Grades such as 1.5 and 2 are classes, but an estimator takes fractions for measurements.
        column = column.astype("category").cat.rename_categories(class_name)
    if not (options.merge_classes or options.drop_classes):
        return column
    codes, values = pd.factorize(column, sort=True)
    names = [class_name(value) for value in values]

    def named(text: str, known: list[str]) -> str | None:
        found = find(text, known) or find(class_name(pd.to_numeric(text, errors="coerce")), known)
        if found is None and strict:
            raise unknown("class", text, dict.fromkeys(known))
        return found

    merges = {named(old, names): new for old, new in options.merge_classes}
    merged = [merges.get(name, name) for name in names]
    dropped = {named(text, names + merged) for text in options.drop_classes}
    kept = [None if {old, new} & dropped else new for old, new in zip(names, merged, strict=True)]
    if not merges and kind_of(column) == NUMERIC:
        gone = np.array([*(name is None for name in kept), True])[codes]
        return column.astype("Int64" if column.dtype.kind == "i" else column.dtype).mask(gone)
    places = {name: place for place, name in enumerate(dict.fromkeys(filter(None, kept)))}
    lookup = np.array([*(places.get(name or "", -1) for name in kept), -1])
    return pd.Series(pd.Categorical.from_codes(lookup[codes], list(places)), name=column.name)


def class_name(value: object) -> str:
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e16
    return str(value).removesuffix(".0") if whole else str(value)


def _cut(column: pd.Series, edges: tuple[float, ...]) -> pd.Series:
    texts = [class_name(edge) for edge in edges]
    names = [f"up to {texts[0]}", *(f"over {a} to {b}" for a, b in pairwise(texts)), f"over {texts[-1]}"]
    values = column.to_numpy(float, na_value=np.nan)
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, values))
    return pd.Series(pd.Categorical.from_codes(codes, names).remove_unused_categories(), name=column.name)


def check_classes(column: pd.Series, options: ReadOptions) -> int:
    """How many classes there are, if that is neither none nor too many."""
    count = distinct(column, limit("max_classes", options))
    if count > limit("max_classes", options):
        raise _too_many(column, options)
    if count == 0:
        cause = Option("drop_classes" if options.drop_classes else "target")
        raise InputError(f"No row has a class in {quoted(column.name)}. Change ", cause, ".")
    return count


def _too_many(column: pd.Series, options: ReadOptions) -> InputError:
    cut = (
        Message(", or cut its numbers into a few with ", Option("cut_target"))
        if kind_of(column) == NUMERIC
        else ""
    )
    return InputError(
        f"{quoted(column.name)} has more than the limit of {limit('max_classes', options):,} classes. ",
        how_to_raise("max_classes", options),
        " You can also predict another column with ",
        Option("target"),
        cut,
        ".",
        OR_AMOUNT if cut else "",
    )
