"""A column of text as numbers, unless they are codes or cannot be compared."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.matching import BOUND, beyond
from lazypath.core.data.reading.cells import counted, flags, quoted, quoted_list
from lazypath.core.data.reading.findings import Remedy
from lazypath.core.data.reading.options import NOMINAL, NUMERIC
from lazypath.core.errors import Message, Option

from . import missing, numbers
from .column_text import SAMPLE, UNIQUE_TOP, ColumnText

_PLAIN_VALUES = 8
_CODE_NAMES = re.compile(r"icd|code|diag|version", re.IGNORECASE)


def read_numbers(source: ColumnText) -> pd.Series | None:
    cells = source.cells
    quick = numbers.parse_bare(cells, source.mark) if source.style.options.gap_markers is None else None
    if (
        quick is None
        and numbers.parse_bare(missing.without(cells[:50], source.number_markers), source.mark) is not None
    ):
        cells = missing.without(cells, source.number_markers)
        quick = numbers.parse_bare(cells, source.mark)
    sure = source.style.mark_is_sure or source.column.point
    if quick is not None and quick.null_count < len(quick) and (sure or not _has_thousands(cells)):
        source.bare = True
        return _unless_codes(source, cells, quick, quick)
    if not source.sample:
        empty = source.kind or source.texts.null_count == len(source.texts)
        return pd.Series(np.full(len(cells), np.nan)) if empty else None
    if (
        not source.kind
        and sum(any(map(str.isdigit, text)) for text in source.sample) < len(source.sample) / 2
    ):
        return None
    if (read := numbers.parse_bare(source.known, source.mark)) is not None and sure:
        return _unless_codes(source, source.known, read, read.take(source.encoded.indices))
    return _formatted_numbers(source)


def _formatted_numbers(source: ColumnText) -> pd.Series | None:
    unbounded = pc.replace_substring_regex(source.known, f"^({BOUND}) ?", "")
    top = numbers.strip_formatting(unbounded.drop_null()[:SAMPLE], source.mark).digits
    if not source.kind and top.null_count > len(top) / 2:
        return None
    bare = numbers.strip_formatting(unbounded, source.mark)
    fits = flags(bare.digits.is_valid())
    read = numbers.parse_bare(bare.digits)
    bounded = fits & flags(pc.not_equal(unbounded, source.known))
    if read is not None and bounded.any():
        plain = read.filter(fits & ~bounded).to_numpy(zero_copy_only=False)
        # Where the other numbers are few and whole, as in 1, 2, >2, these are the names of groups.
        if source.kind or (len(plain) > bounded.sum() and (len(plain) >= _PLAIN_VALUES or (plain % 1).any())):
            read = _beyond_limits(source, read, bounded)
        else:
            fits &= ~bounded
    if read is None or not (_signs_agree(source, bare, read) and source.may_lose(fits, "a number", NUMERIC)):
        return None
    spelled = pc.if_else(fits, source.known, None)
    series = _unless_codes(source, spelled, read, read.take(source.encoded.indices))
    if series is None:
        return None
    if bare.signs:
        source.notation.sign = bare.signs[0] if len(bare.signs) == 1 else ""
        source.note(f"{source.name} was read as numbers, without {quoted_list(bare.signs)}.")
    if bare.either_way is not None and not (source.style.mark_is_sure or source.column.point):
        text, value = source.known[bare.either_way], read[bare.either_way]
        other = "," if bare.mark == "." else "."
        source.note(
            f"In {source.name}, {quoted(text)} is ambiguous and was read as {value}.",
            Message(f"If '{bare.mark}' is not the decimal mark, set ", Option("decimal"), "."),
            "warning",
            Remedy(f"Use '{other}' as the decimal mark", {"decimal": other}),
        )
    elif bare.mark != source.mark:
        source.note(f"In {source.name}, the decimal mark is '{bare.mark}'.")
    return series


def _beyond_limits(source: ColumnText, read: pa.Array, bounded: np.ndarray) -> pa.Array:
    values, texts = (
        read.to_numpy(zero_copy_only=False).astype(float),
        source.known.filter(bounded).to_pylist(),
    )
    bounds = (re.findall(BOUND, text)[0] for text in texts)
    values[bounded] = moved = list(map(beyond, bounds, values[bounded].tolist()))
    pairs = ", ".join(
        f"{quoted(text)} as {value:.12g}" for text, value in zip(texts[:3], moved, strict=False)
    )
    evidence = f"In {source.name}, a value beyond a limit is ordered just past that limit: {pairs}."
    source.offer_type(evidence, NOMINAL)
    return pa.array(values, from_pandas=True)


def _signs_agree(source: ColumnText, bare: numbers.StrippedNumbers, read: pa.Array) -> bool:
    """Whether the numbers can be compared once their currencies, units or percent signs are gone."""
    if source.wanted or not bare.signs:
        return True
    if any(map(numbers.is_unit, bare.signs)) and len(source.known) < 10:
        return bool(source.kind)  # '36 months' and '60 months' read better as they are
    unsigned = np.abs(read.to_numpy(zero_copy_only=False)[~bare.signed])
    shares = bare.signs == ("%",) and ((unsigned > 0) & (unsigned < 1)).any()
    if len(bare.signs) == 1 and not shares:
        return True
    mixed = "percentages and shares" if shares else quoted_list(bare.signs)
    source.offer_type(f"{source.name} mixes {mixed}, so it was read as categories.", NUMERIC, "warning")
    return False


def _unless_codes(source: ColumnText, texts: pa.Array, read: pa.Array, rows: pa.Array) -> pd.Series | None:
    if not source.kind and (code := numbers.first_code(texts, read) or _decimal_code(source, read)):
        source.offer_type(
            f"{source.name} holds codes such as {quoted(code)}, which were kept as text.", NUMERIC
        )
        source.markers, source.kind = source.number_markers, NOMINAL
        source.texts = source.known
        return None
    if pa.types.is_floating(rows.type) and (count := pc.is_inf(rows).true_count):
        source.note(f"{source.name} has {counted(count, 'infinite value')}, read as missing.")
        rows = pc.if_else(pc.is_inf(rows), None, rows)
    return numbers.as_series(rows)


def _decimal_code(source: ColumnText, read: pa.Array) -> str | None:
    if not pa.types.is_floating(read.type):
        return None
    padded, twins = numbers.decimal_code(source.cells[:UNIQUE_TOP])
    if padded or (twins and _CODE_NAMES.search(source.column.name)):
        return padded or twins[1]
    if twins:
        evidence = (
            f"In {source.name}, {quoted(twins[0])} and {quoted(twins[1])} were read as the same number."
        )
        source.offer_type(f"{evidence} They may be different codes.", NOMINAL, "warning")
    return None


def _has_thousands(cells: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells[:SAMPLE], r"^-?[1-9]\d{0,2}[.,]\d{3}$")).as_py())
