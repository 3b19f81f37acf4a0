"""The steps from a column's cells to the values that were read, in a form that a database can follow.

A general step is tried on the distinct cells, and each cell that it would get wrong is listed with its value.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Column, flags
from lazypath.core.data.reading.options import DATE, DURATION, NOMINAL, NUMERIC, TIME
from lazypath.core.data.stored import StoredColumn
from lazypath.core.data.times import column_seconds, time_text

from .column_text import ColumnText
from .numbers import as_number, cast

# Oracle takes no longer list after IN.
MOST_LISTED = 1_000
_MOST_LAYOUTS = 12
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_NOT_FINITE = r"(?i)^[-+]?(nan|inf|infinity)$"
_SIGNS = {**dict.fromkeys(" \u00a0\u202f\u2009'’)", ""), **dict.fromkeys("(−–", "-")}
_CLOCK, _ZONE = r"\d\d:\d\d(:\d\d(\.\d+)?)?", r"(Z|[-+]\d\d:\d\d)"
_ISO = {DATE: rf"^\d{{4}}-\d\d-\d\d([ T]{_CLOCK})?$", TIME: rf"^{_CLOCK}$"}
_ISO_ZONED = rf"^\d{{4}}-\d\d-\d\d[ T]{_CLOCK}{_ZONE}$"
_INTERVAL = r"^\d+ days? \d+:\d\d:\d\d(\.\d+)?$"
# In a shape, every digit is a 9.
_DATE_SHAPE = re.compile(r"(?:9999([-/.])99?\1(?:99?)|99?([-/.])99?\2(?:9999))(?: 99?:99(?::99)?)?")
_CLOCK_SHAPE = re.compile(r"9{1,6}:99(:99)?")
# What pandas.read_csv takes for missing by default.
_PANDAS_BLANKS = pa.array(
    ["NA", "N/A", "n/a", "NaN", "nan", "-NaN", "-nan", "NULL", "null", "None", "<NA>", "#NA", "#N/A"]
)


def describe_column(column: Column, source: ColumnText | None, values: pd.Series, kind: str) -> StoredColumn:
    """`source` is the text that the `values` were read from, if they were read from text."""
    if source is None:
        not_finite = pa.types.is_floating(column.cells.type) and values.isna().sum() > column.cells.null_count
        return StoredColumn(not_finite=bool(not_finite))
    if source.bare and kind == NUMERIC and source.mark == "." and not column.is_text:
        # Only the cells that became missing need a look, which saves a long file a second pass.
        cells = pc.unique(source.cells.filter(values.isna().to_numpy())).drop_null()
        read = pd.Series(np.full(len(cells), np.nan))
    else:
        cells, rows = source.encoded.dictionary, np.empty(len(source.encoded.dictionary) + 1, np.intp)
        rows[source.codes] = np.arange(len(values))
        filled = flags(cells.is_valid())
        cells, read = cells.filter(filled), values.take(rows[:-1][filled])
    blanks, sign = bool(source.cells.null_count), source.notation.sign
    stored = describe_cells(cells, read, kind, loose=not column.is_text, blanks=blanks, sign=sign)
    floats = column.float32 or pa.types.is_floating(column.cells.type)
    if floats and stored.not_finite and all(re.match(_NOT_FINITE, cell) for cell, _ in stored.listed):
        stored = StoredColumn(not_finite=True)  # these cells are numbers, and were text only on the way
    padded = column.padded and not stored.obstacle and (stored.form or (kind == NOMINAL and not stored.loose))
    return replace(stored, trim=stored.trim or bool(padded), float32=column.float32 and kind == NUMERIC)


def with_header(stored: StoredColumn, column: Column, headers: Mapping[str | None, int]) -> StoredColumn:
    """`headers` counts the columns that have each header."""
    if not column.header:
        return StoredColumn(obstacle="it has no name there")
    if headers[column.header] > 1 and column.name.rstrip(")0123456789").endswith(" ("):
        return StoredColumn(obstacle=f"an earlier column is also called '{column.header}' there")
    return stored if column.header == column.name else replace(stored, header=column.header)


def describe_cells(
    cells: pa.Array, values: pd.Series, kind: str, *, loose: bool, blanks: bool = True, sign: str = ""
) -> StoredColumn:
    """`values` are what the distinct `cells` were read as. `blanks` says whether any cell is empty."""
    cells, values = cells.cast(pa.string()), values.reset_index(drop=True)
    if loose:
        filled = flags(pc.not_equal(cells, ""))
        cells, values, blanks = cells.filter(filled), values[filled], blanks or not filled.all()
    trimmed = pc.utf8_trim(cells, " ")
    if kind == NOMINAL:
        stored, general = _categories(trimmed, values, loose, blanks)
    elif kind == NUMERIC:
        stored, general = _numbers(trimmed, values.to_numpy(float, na_value=np.nan), sign, loose)
    else:
        stored, general = _times(trimmed, values, kind, loose)
    if kind == NUMERIC and not stored.form:
        return stored
    if kind == NOMINAL and flags(pc.equal(cells, _texts(values))).all():
        return stored  # any spaces are part of the values
    if kind == NOMINAL and values.astype("str").str.contains("^ | $").any():
        trimmed, general = cells, flags(pc.equal(cells, _texts(values)))
    if len(odd := trimmed.filter(~general)) > MOST_LISTED:
        example = f"such as '{odd[0].as_py()[:40]}'"
        return StoredColumn(obstacle=f"its cells, {example}, are written in a way that cannot be converted")
    listed = dict(zip(odd.to_pylist(), _plain(values[~general], kind), strict=True))
    if stored.not_finite:
        listed |= dict.fromkeys(("Inf", "-Inf"))  # as SQLite writes them
    return replace(stored, trim=not trimmed.equals(cells), listed=tuple(sorted(listed.items())))


def with_codes(stored: StoredColumn, codes: Sequence[str], kind: str) -> StoredColumn:
    """The column once its codes for a missing value are known."""
    if not codes or stored.obstacle:
        return stored
    if kind == NOMINAL:
        listed = {cell: None if value in codes else value for cell, value in stored.listed}
        return replace(stored, listed=tuple(sorted((listed | dict.fromkeys(codes)).items())), blank_word="")
    usable = [code for code in codes if _is_value(code, kind)]
    coded = list(map(float, usable)) if kind == NUMERIC else usable
    return replace(
        stored,
        listed=tuple((cell, None if value in coded else value) for cell, value in stored.listed),
        codes=tuple(dict.fromkeys([*stored.codes, *usable])),
    )


def _is_value(code: str, kind: str) -> bool:
    if kind == NUMERIC:
        return bool(re.match(_NUMBER, code))
    return bool(re.match(_ISO.get(kind, _INTERVAL), code))


def _texts(values: pd.Series) -> pa.Array:
    return pa.chunked_array(pa.array(values.astype("str"), pa.string())).combine_chunks()


def _seconds(values: pd.Series, kind: str) -> np.ndarray:
    if kind != DATE:
        return column_seconds(values, kind)
    return (values.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def _plain(values: pd.Series, kind: str) -> list[object]:
    if kind in (NOMINAL, NUMERIC):
        return values.astype(object).where(values.notna(), None).tolist()
    return [None if np.isnan(each) else time_text(each, kind) for each in _seconds(values, kind)]


def _categories(
    cells: pa.Array, values: pd.Series, loose: bool, blanks: bool
) -> tuple[StoredColumn, np.ndarray]:
    texts = _texts(values)
    general = flags(pc.equal(cells, texts))
    if not loose:
        return StoredColumn(), general
    known = pc.unique(texts.drop_null())
    if len(known) <= 2 and sorted(pc.utf8_lower(known).to_pylist()) in (
        ["false", "true"],
        ["true"],
        ["false"],
    ):
        return StoredColumn(form="flag", loose=True), flags(texts.is_valid())
    words = pc.unique(texts.filter(pc.is_in(cells, _PANDAS_BLANKS))).to_pylist()
    numbers = cast(known, pa.float64())
    twins = numbers is not None and len(pc.unique(numbers)) < len(known)
    alone = len(words) == 1 and not blanks
    return StoredColumn(
        loose=numbers is not None,
        blank_word=(words[0] or "") if alone else "",
        merged_by_pandas=twins or (any(words) and not alone),
    ), general


def _numbers(cells: pa.Array, values: np.ndarray, sign: str, loose: bool) -> tuple[StoredColumn, np.ndarray]:
    tried = []
    for marks in ({",": ""}, {".": "", ",": "."}):
        stripped, replaced = cells, []
        for old, new in {sign: "", **_SIGNS, **marks}.items():
            # A cell that is missing is listed anyway, so it needs no step.
            if old and flags(pc.match_substring(stripped, old))[~np.isnan(values)].any():
                stripped = pc.replace_substring(stripped, old, new)
                replaced.append((old, new))
        parsed = pc.if_else(pc.match_substring_regex(stripped, _NUMBER), stripped, None).cast(pa.float64())
        tried.append((tuple(replaced), parsed.to_numpy(zero_copy_only=False) == values))
        if (tried[-1][1] | np.isnan(values)).all():
            break
    steps, general = max(tried, key=lambda pair: pair[1].sum())
    if loose and not steps and general.all():
        return StoredColumn(), general  # every loader reads these as numbers
    not_finite = loose and bool(pc.match_substring_regex(cells, _NOT_FINITE).true_count)
    # A sign keeps a column text in every loader.
    typed = loose and all(old in ".," for old, _ in steps)
    return StoredColumn(form="number", replaced=steps, loose=typed, not_finite=not_finite), general


def _times(cells: pa.Array, values: pd.Series, kind: str, loose: bool) -> tuple[StoredColumn, np.ndarray]:
    known = values.notna().to_numpy()

    def fitting(pattern: str) -> np.ndarray:
        return flags(pc.match_substring_regex(cells, pattern)) & known

    standard = fitting(_INTERVAL if kind == DURATION else _ISO[kind])
    if kind == DATE and (standard != known).any() and (zoned := fitting(_ISO_ZONED)).any():
        standard = zoned
    options = []
    if standard.any():
        layouts = () if kind == DURATION else _sortable(cells.filter(standard))
        form = "interval" if kind == DURATION else "iso"
        options.append((StoredColumn(form=form, layouts=layouts, loose=loose), standard))
    if (standard != known).any():
        for order in ("DMY", "MDY") if kind == DATE else ("",):
            layouts, general = _layouts(cells, _seconds(values, kind), order)
            options.append((StoredColumn(form="layouts", layouts=layouts, loose=loose), general))
    best = max(options, key=lambda pair: pair[1].sum(), default=None)
    if best and best[1].any():
        return best
    as_numbers = loose and all(as_number(cell) is not None for cell in cells[:20].to_pylist())
    return StoredColumn(form="listed", loose=as_numbers), np.zeros(len(cells), bool)


def _sortable(cells: pa.Array) -> tuple[str, ...]:
    """The longest cell's shape, with its zone, if the order of the texts is that of their times."""
    lengths = pc.binary_length(cells)
    examples = [cells[pc.index(lengths, each).as_py()].as_py() for each in pc.unique(lengths)]
    longest = max(examples, key=len)
    zone = found[0] if (found := re.search(f"{_ZONE}$", longest)) else ""
    if zone and (len(examples) > 1 or not pc.all(pc.ends_with(cells, zone)).as_py()):
        return ()
    if all(pc.match_substring(cells, mark).true_count for mark in " T"):
        return ()
    return (re.sub(r"\d", "9", longest.removesuffix(zone)) + zone,)


def _layouts(cells: pa.Array, seconds: np.ndarray, order: str) -> tuple[tuple[str, ...], np.ndarray]:
    """The layouts that give all their cells the right time, and which cells those are. A clock has no `order`."""
    shapes = pc.replace_substring_regex(cells, r"\d", "9").dictionary_encode()
    places, general, layouts = shapes.indices.to_numpy(), np.zeros(len(cells), bool), list[str]()
    for place in np.argsort(-np.bincount(places), kind="stable")[:_MOST_LAYOUTS].tolist():
        shape, rows = shapes.dictionary[place].as_py(), places == place
        if not (_DATE_SHAPE if order else _CLOCK_SHAPE).fullmatch(shape):
            continue
        letters = iter(("YMD" if order and shape.startswith("9999") else order) + "hms")
        layout = re.sub("9+", lambda run: next(letters) * len(run[0]), shape)  # noqa: B023
        # pandas reads a whole column in one way.
        alike = not layouts or (
            layout[0] == layouts[0][0] and (order or ("s" in layout) == ("s" in layouts[0]))
        )
        right = _laid_out_seconds(cells.filter(rows), layout) == seconds[rows]
        if alike and (right | np.isnan(seconds[rows])).all() and right.any():
            layouts.append(layout)
            general[rows] = right
    return tuple(layouts), general


def _laid_out_seconds(cells: pa.Array, layout: str) -> np.ndarray:
    def part(letter: str) -> np.ndarray:
        if not (run := re.search(f"{letter}+", layout)):
            return np.zeros(len(cells), np.int64)
        return pc.utf8_slice_codeunits(cells, *run.span()).cast(pa.int64()).to_numpy()

    seconds = part("h") * 3600 + part("m") * 60 + part("s")
    if "Y" not in layout:
        return seconds
    months = ((part("Y") - 1970) * 12 + part("M") - 1).astype("datetime64[M]")
    return (months.astype("datetime64[D]").astype(np.int64) + part("D") - 1) * 86_400 + seconds
