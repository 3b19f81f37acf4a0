"""A value that somebody types as their own file writes it."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table, kind_of
from lazypath.core.data.reading.cells import Column
from lazypath.core.data.reading.same_meaning import read_like
from lazypath.core.data.reading.types.column_text import Style
from lazypath.core.data.reading.types.dates import read_dates
from lazypath.core.data.reading.types.numbers import as_number, is_unit, strip_formatting
from lazypath.core.errors import InputError
from lazypath.core.explainer.table_model import raw_spellings


def standard_text(table: Table, name: str, text: str) -> str:
    """2.713,5 as 2713.5, 24.12.2021 as 2021-12-24, and 30% as the table holds it.

    Other text stays, for the model to take or refuse. What could mean two things is refused here.
    """
    typed = text.strip()
    if name not in table.X or not typed:
        return text
    if table.model is not None and text in raw_spellings(table, name):
        return text  # the model may tell it from other spellings of the same value
    kind, mark, cell = kind_of(table.frame[name]), table.options.decimal or ".", pa.array([typed])
    # Fields show numbers as programs write them, whatever the file does.
    plain = as_number(typed)
    if kind == "numeric" and plain is not None and table.frame[name].isin([plain]).any():
        return text
    if kind == "numeric" and plain is None:
        bare = strip_formatting(pc.utf8_ltrim(cell, "<>=≤≥ "), mark)
        if not bare.digits[0].is_valid or (
            "," in typed and mark == "." and (bare.mark, bare.either_way) != (".", None)
        ):
            return text
    if kind == "date":
        dates, order = read_dates(cell, None), table.notations[name].day_first
        # With dots the day comes first; 01/02/2024 is not guessed at.
        unsure = dates.either_way and "." not in dates.either_way and order is table.options.day_first is None
        if unsure or pd.isna(dates.moments[0]):
            return text
    if kind in ("time", "duration"):
        return text
    if kind == "nominal" and (known := [each for each in (text, typed) if each in table.frame[name].values]):
        return known[0]
    style = Style(table.options, mark if plain is None else ".", True, table.options.day_first, [])
    value = read_like(Column(name, pa.chunked_array([cell])), name, table, style).iloc[0]
    if kind == "numeric" and plain is not None and pd.notna(value):
        if value != plain:
            raise InputError(
                f"'{name}' holds percentages. Type {typed}% or {cell_text(value)}%, whichever you mean."
            )
        return text
    if pd.isna(value) and style.findings:
        # A file's notes say when a number is taken for a missing value, but a field has no notes.
        return text
    return "" if pd.isna(value) else cell_text(value)


def typed_number(text: str | None, what: str, decimal: str | None = None) -> float | None:
    """The number in a grid's cell, with either decimal mark; None if the cell is empty.

    `1,234` could mean two things, so it is refused unless the file's `decimal` mark is a comma.
    """
    if not (text := (text or "").strip()):
        return None
    read = strip_formatting(pa.array([text]), ".")
    if read.either_way is not None and "," in text:
        if decimal != ",":
            thousands, fraction = text.replace(",", ""), text.replace(",", ".")
            raise InputError(
                f"{what} is '{text}', which could be {thousands} or {fraction}. Type one of those."
            )
        read = strip_formatting(pa.array([text]), ",")
    number = pd.to_numeric(read.digits[0].as_py(), errors="coerce")
    if pd.isna(number) or any(sign == "%" or is_unit(sign) for sign in read.signs):
        raise InputError(f"{what} must be a number, not '{text}'.")
    return float(read.digits[0].as_py())
