"""The target as an amount, which stays a number and is not cut into classes."""

import pandas as pd

from lazypath.core.data.amounts import as_amounts
from lazypath.core.data.reading.cells import counted, quoted
from lazypath.core.data.reading.findings import Finding, Remedy
from lazypath.core.data.reading.options import DURATION, NUMERIC, ReadOptions
from lazypath.core.data.reading.types.frame import kind_of
from lazypath.core.errors import InputError, Message, Option

from .guessing import distinct, is_measured

# Grades from 1 to 10 are as much an amount as they are classes.
_FEW = 6
OFFER = "Predict the amount"
AS_AMOUNT = Remedy(OFFER, {"amount": True})
OR_AMOUNT = Message(" To predict the number itself, use ", Option("amount"), ".")


def read_amounts(column: pd.Series, options: ReadOptions, findings: list[Finding]) -> pd.Series:
    """Durations become numbers, in the `duration_unit`."""
    name = quoted(column.name)
    for option in ("cut_target", "merge_classes", "drop_classes", "top", "threshold"):
        if getattr(options, option) not in (None, ()):
            raise InputError(
                "An amount has no classes, so ",
                Option("amount"),
                " and ",
                Option(option),
                " cannot both be used.",
            )
    if not column.count():
        raise InputError(f"No row has an amount in {name}. Change ", Option("target"), ".")
    if kind_of(column) not in (NUMERIC, DURATION):
        raise InputError(
            f"{name} does not hold numbers, so it is not an amount. Predict another column with ",
            Option("target"),
            ", make this one numeric with ",
            Option("types"),
            ", or leave out ",
            Option("amount"),
            ".",
        )
    if column.min() == column.max():
        findings.append(Finding(f"{name} is the same in every row, so that is the answer for any row."))
    if missing := int(column.isna().sum()):
        findings.append(
            Finding(f"{counted(missing, 'row')} without an amount can be explained, but not learned from.")
        )
    numbers = as_numbers(column, duration_unit(column))
    as_amounts(numbers, str(column.name))  # It refuses a number that is too large to have a mean.
    return numbers


def has_many_numbers(column: pd.Series) -> bool:
    """Whether a column could well be an amount."""
    return kind_of(column) in (NUMERIC, DURATION) and (is_measured(column) or distinct(column, _FEW) > _FEW)


def are_fractions(column: pd.Series) -> bool:
    """Whether these are amounts such as shares, so that predictions from 0 to 1 estimate them."""
    return (
        column.dtype.kind == "f"
        and has_many_numbers(column)
        and column.between(0, 1).sum() > column.count() / 2
    )


def duration_unit(column: pd.Series) -> str:
    """The largest unit of which the median holds at least two. It is empty for a column of numbers."""
    if kind_of(column) != DURATION:
        return ""
    median = column.abs().median()
    return next(
        (unit for unit in ("days", "hours", "minutes") if median >= pd.Timedelta(**{unit: 2})), "seconds"
    )


def as_numbers(column: pd.Series, unit: str) -> pd.Series:
    return column / pd.Timedelta(**{unit: 1}) if kind_of(column) == DURATION else column
