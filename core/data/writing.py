"""A new number, date or time, written as a column of text writes its own: 17%, $1,250.00 or 31/01/2024."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .attributes import Attribute

Writer = Callable[[float], str]
# Each is a cell, and its text in the column.
Examples = list[tuple[float, str]]

_AROUND = re.compile(r"(\D*?)[\d.,](?:.*\d)?(\D*)", re.DOTALL)
_SIGNS = ("{before}-{digits}{after}", "-{before}{digits}{after}", "({before}{digits}{after})")
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p")
# pandas guesses no format with a year of two digits.
_SHORT_DATES = [
    mark.join(parts) + time
    for parts in (("%d", "%m", "%y"), ("%m", "%d", "%y"), ("%d", "%b", "%y"), ("%b", "%y"))
    for mark in "/.- "
    for time in ("", " %H:%M", " %H:%M:%S")
]


def writer_like(attribute: Attribute, examples: Examples) -> Writer:
    """Of the ways to write the attribute's cells, the one that fits most of the examples."""
    if attribute.kind in ("date", "time"):
        return _moment_writer(attribute, examples)
    writers = _number_writers(examples) if attribute.kind == "number" else _duration_writers(attribute)
    return max(writers, key=lambda write: sum(write(cell) == text for cell, text in examples))


def _number_writers(examples: Examples) -> Iterable[Writer]:
    found = (_AROUND.fullmatch(text) for cell, text in examples if cell >= 0)
    around = Counter(each.groups() for each in found if each)
    before, after = max(around, key=around.__getitem__, default=("", ""))
    for point, thousands, decimals, sign in product(".,", ("", ",", ".", " ", "'"), range(5), _SIGNS):
        if point != thousands:
            yield partial(_number, before, after, str.maketrans({",": thousands, ".": point}), decimals, sign)


def _number(before: str, after: str, marks: dict[int, str], decimals: int, sign: str, cell: float) -> str:
    """With at least so many `decimals`."""
    whole, _, fraction = np.format_float_positional(abs(cell)).partition(".")
    digits = f"{int(whole):,}.{fraction.ljust(decimals, '0')}".removesuffix(".").translate(marks)
    return sign.format(before=before, digits=digits, after=after) if cell < 0 else before + digits + after


def _duration_writers(attribute: Attribute) -> Iterable[Writer]:
    yield attribute.value
    yield lambda cell: str(pd.Timedelta(seconds=cell))
    for form in (
        "{:.0f}:{:02.0f}",
        "{:.0f}:{:02.0f}:{:02.0f}",
        "{:02.0f}:{:02.0f}:{:02.0f}",
        "{:.0f}h {:.0f}m",
    ):
        yield partial(_duration, form)


def _duration(form: str, cell: float) -> str:
    minutes, seconds = divmod(abs(cell), 60)
    return ("-" if cell < 0 else "") + form.format(*divmod(minutes, 60), seconds)


def _moment_writer(attribute: Attribute, examples: Examples) -> Writer:
    """A format fits if it reads the examples as we did. So 1/2/2024 fits one that writes 01/02/2024."""
    texts = pd.Series([text.strip() for _, text in examples], dtype="str")
    start = pd.Timestamp("1900-01-01" if attribute.kind == "time" else "1970-01-01").as_unit("us")
    zone = attribute.zone or None

    def moment(cell: float) -> pd.Timestamp:
        local = start + np.timedelta64(round(cell * 1e6), "us")
        return local.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")

    moments = pd.Series([moment(cell) for cell, _ in examples])

    def fitting(form: str) -> int:
        return int((pd.to_datetime(texts, format=form, errors="coerce", utc=bool(zone)) == moments).sum())

    with warnings.catch_warnings(
        action="ignore"
    ):  # about the order of day and month, which is tried both ways
        guesses = [guess_datetime_format(text, first) for text in texts[:5] for first in (False, True)]
    known = [each for each in dict.fromkeys(guesses) if each and (zone or "%z" not in each.lower())]
    for forms in [_TIMES] if attribute.kind == "time" else [known, _SHORT_DATES]:
        if forms and fitting(form := max(forms, key=fitting)):
            return lambda cell: moment(cell).strftime(form)
    return attribute.value
