"""A second file's column, or a typed value, read so that it means what it meant in the table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.matching import KnownValues, spelling
from lazypath.core.errors import InputError

from .cells import Column, quoted, quoted_list
from .findings import Finding
from .options import DATE, NOMINAL, NUMERIC
from .spellings import folded
from .table import Table
from .types.column_text import Notation, Style
from .types.frame import kind_of, typed_column
from .types.missing_codes import suspect_number, without_codes

_CURRENCIES = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "lbs": "lb"}
# Where both readings of a percentage fit the table's range, one must be within this factor of its median.
_NEAR = 5


def read_like(column: Column, name: str, table: Table, style: Style) -> pd.Series:
    """The cells in the type, unit, zone and spelling of the table's column `name`."""
    model, written = table.all_columns[name], table.notations.get(name, Notation())
    kind, codes = kind_of(model), dict(table.options.missing_codes).get(name, ())
    if kind == NOMINAL:
        return _categories(column, model, codes, table, style)
    if kind == DATE:
        options = style.options.replace(latest_year=style.options.latest_year or _latest_year(model))
        known = written.day_first is not None and style.options.day_first is None
        style = replace(style, options=options, day_first=written.day_first if known else style.day_first)
    if kind == NUMERIC and model.dropna().isin((0, 1)).all():
        column = replace(column, cells=_as_zero_and_one(column.cells))
    # As if the file declared the type, so that a misfit is refused, unless the user forced it.
    read = typed_column(replace(column, kind=kind), dict(table.options.types).get(name), style).rename(name)
    own = style.notations[column.name]
    if kind == DATE and own.zone and own.zone != written.zone:
        return _in_zone(read, own.zone, written.zone, style)
    if kind == DATE and written.zone and not own.zone:
        style.findings.append(
            Finding(f"The times in {quoted(name)} have no zone, and were taken to be in {written.zone}.")
        )
    read = without_codes(read, codes)
    if kind != NUMERIC:
        return read
    if (found := suspect_number(pd.concat([model, read]))) and found[2] and not suspect_number(model):
        style.findings.append(
            Finding(f"In {quoted(name)}, {found[0]} was read as a code for a missing value.")
        )
        read = without_codes(read, found[:1])
    return _in_unit(read, model, own.sign, written.sign, style)


def _latest_year(model: pd.Series) -> int | None:
    """The end of a century that holds the table's dates, and has them in its middle."""
    years = model.dt.year.dropna()
    if years.empty or years.max() - years.min() > 99 or years.max() > 9900 or years.min() < 1000:
        return None
    return int(np.clip(years.median() + 50, years.max(), years.min() + 99))


def _as_zero_and_one(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    cells = cells.cast(pa.string())
    for words, digit in (("true|yes", "1"), ("false|no", "0")):
        cells = pc.replace_substring_regex(cells, rf"(?i)^\s*({words})\s*$", digit)
    return cells


def _in_zone(read: pd.Series, own: str, zone: str, style: Style) -> pd.Series:
    if not zone:
        raise InputError(
            f"{quoted(read.name)} has no time zone in the table, but these times have one. Give the times as the "
            "table would, without a zone."
        )
    style.findings.append(
        Finding(f"The table's times in {quoted(read.name)} are in {zone}, so these are too.")
    )
    return read.dt.tz_localize(own, np.ones(len(read), bool)).dt.tz_convert(zone).dt.tz_localize(None)


def _in_unit(read: pd.Series, model: pd.Series, own: str, sign: str, style: Style) -> pd.Series:
    name = quoted(read.name)
    if own and sign and len({_CURRENCIES.get(each.lower(), each.lower()) for each in (own, sign)}) > 1:
        raise InputError(
            f"{name} is in '{sign}' in the table, but in '{own}' here. Convert the values first."
        )
    if (own == "%") == (sign == "%") or read.isna().all() or model.isna().all():
        return read
    values = read.to_numpy(float, na_value=np.nan)
    if sign == "%" and not (values % 1 > 0).any():
        return read
    # A spreadsheet shows 30% and stores 0.3. Rounding undoes the error of the multiplication.
    scaled = np.array([float(f"{value:.15g}") for value in (values * 100 if sign else values / 100)])
    example = np.nanargmax(np.abs(values))
    said, meant = f"{spelling(values[example])}{own}", f"{spelling(scaled[example])}{sign}"
    match _fits_better(scaled, values, model.dropna().to_numpy(float)):
        case None:
            raise InputError(
                f"In {name}, {said} could mean {meant} or {spelling(values[example])}{sign} of the table. Write "
                f"the values {'with' if sign else 'without'} a percent sign, as the table does."
            )
        case True:
            style.findings.append(Finding(f"In {name}, {said} was read as {meant}, as the table writes it."))
            return pd.Series(scaled, name=read.name)
    return read


def _fits_better(one: np.ndarray, other: np.ndarray, known: np.ndarray) -> bool | None:
    """Whether the first reading is more like the table's values than the second; None if it is unclear."""
    inside = [np.count_nonzero((each >= known.min()) & (each <= known.max())) for each in (one, other)]
    if inside[0] != inside[1]:
        return bool(inside[0] > inside[1])
    sizes = [np.abs(each[np.abs(each) > 0]) for each in (one, other, known)]
    if not all(map(len, sizes)):
        return False  # zeros mean the same either way
    first, second, usual = (np.log(np.median(each)) for each in sizes)
    near = [abs(each - usual) < np.log(_NEAR) for each in (first, second)]
    if any(near):
        return bool(near[0])
    # Fractions never pass 1, so a percentage that is read as one of them can only be scaled down.
    return bool(first < second) if np.abs(known).max() <= 1 else None


def _categories(
    column: Column, model: pd.Series, codes: tuple[str, ...], table: Table, style: Style
) -> pd.Series:
    categorical = isinstance(model.dtype, pd.CategoricalDtype)
    values = list(model.cat.categories) if categorical else [False, True] if model.dtype.kind == "b" else []
    quiet = replace(style, options=style.options.replace(merge_spellings=False), findings=[])
    read = without_codes(typed_column(replace(column, values=()), NOMINAL, quiet).rename(model.name), codes)
    if not values:
        return read.astype("str")
    rows, texts = pd.factorize(read)
    known = KnownValues(str(model.name), values)
    spellings = _spellings(values) if table.options.merge_spellings or not categorical else {}
    # A file that stores them as numbers cannot tell 250.1 from 250.10.
    given = map(float, texts) if column.kind == NUMERIC and column.cells.type != pa.string() else texts
    spelled = [
        spellings.get(folded(str(text)), text) if (place := known.place(value)) is None else values[place]
        for text, value in zip(texts, given, strict=True)
    ]
    places = {value: place for place, value in enumerate(dict.fromkeys([*values, *spelled]))}
    if unseen := list(places)[len(values) :]:
        style.findings.append(Finding(f"The table has no row with {quoted_list(unseen)} in '{model.name}'."))
    lookup = np.array([*(places[text] for text in spelled), -1])
    return pd.Series(pd.Categorical.from_codes(lookup[rows], list(places)), name=model.name)


def _spellings(values: list[Any]) -> dict[str, Any]:
    """Each value by its folded spelling, where no other value has the same."""
    alike: dict[str, list[Any]] = {}
    for value in values:
        alike.setdefault(folded(str(value)), []).append(value)
    return {key: each[0] for key, each in alike.items() if len(each) == 1}
