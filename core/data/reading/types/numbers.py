"""Numbers as people write them: decimal commas, thousands separators, currencies, percent signs, units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import flags

EXACT = 2**53  # floats hold every whole number below this
_SPACE = "[ \u00a0\u202f\u2009]"
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪฿₫₴₦元円]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł)"
)
_UNIT = rf"(?:[kmcµ]?[gml]|lbs?|°[CF]?|{_SPACE}[A-Za-zµ°][A-Za-z/²³]{{0,9}})"
_BEFORE = rf"[-+−–(]?{_SPACE}*(?P<before>{_CURRENCY})?{_SPACE}*[-−–(]?"
_AFTER = rf"\)?{_SPACE}*(?P<after>{_CURRENCY}|%|{_UNIT})?[-)]?"
_FORMATTED = (
    rf"^{_BEFORE}(?P<digits>[.,]?\d(?:[\d.,'’{_SPACE[1:-1]}]*\d)?\.?)(?P<power>[eE][-+]?\d+)?{_AFTER}$"
)
_LONGEST = 60  # of a cell that Python's own patterns are tried on, since they backtrack
_OTHER = {".": ",", ",": "."}
_NUMBER_LIKE = re.compile(_FORMATTED)


def _grammar(mark: str) -> str:
    group = f"[{_OTHER[mark]}]"
    western = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:(?:{_SPACE}|['’])\d{{3}})+)"
    indian = r"[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else western
    return rf"^(?:\d+|{western}|{indian})?(?:[{mark}]\d*)?$"


_GRAMMARS = {mark: _grammar(mark) for mark in _OTHER}
_EITHER_WAY = r"^[1-9]\d{0,2}[.,]\d{3}$"


def looks_like_number(text: str) -> bool:
    """A quick test of one cell, for finding the header."""
    match = _NUMBER_LIKE.match(text) if len(text) < _LONGEST else None
    return match is not None and not (match["after"] or "").isalpha()


def as_number(text: str) -> float | None:
    """The number, if the text is one as a program writes it."""
    read = parse_bare(pa.array([text.strip()]))
    return None if read is None else read[0].as_py()


def cast(cells: pa.Array, to: pa.DataType) -> pa.Array | None:
    try:
        # Arrow goes on to the end after a failure, and slowly, so the first cells go ahead alone.
        cells[:50].cast(to)
        return cells.cast(to)
    except pa.ArrowInvalid:
        return None


def parse_bare(cells: pa.Array, mark: str = ".") -> pa.Array | None:
    """The cells as numbers, if each is bare digits with at most a sign, this decimal mark and a power."""
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    whole = cast(cells, pa.int64())
    if whole is not None:
        return whole
    numbers = cast(cells, pa.float64())
    # Arrow takes neither +5 nor 5.0 for an integer, and a float would round a long one.
    if (
        numbers is not None
        and _seem_whole(numbers)
        and pc.greater_equal(pc.abs(numbers), float(EXACT)).true_count
    ):
        whole = cast(pc.replace_substring_regex(cells, r"^\+|\.0*$", ""), pa.int64())
    return numbers if whole is None else whole


def _seem_whole(numbers: pa.Array) -> bool:
    return not any(pc.greater(part, pc.floor(part)).true_count for part in (numbers[:50], numbers))


def first_code(cells: pa.Array, numbers: pa.Array) -> str | None:
    """A cell that a number would spoil, among whole numbers: it has a leading zero, or too many digits."""
    if pa.types.is_floating(numbers.type):
        if not _seem_whole(numbers):
            return None
        suspects = cells
    else:
        padded = _zero_padded(cells)
        if not padded.any():
            return None
        suspects = cells.filter(padded)
    pattern = r"^0[\dxX]\w*$" + (r"|^[-+]?\d{17,}$" if pa.types.is_floating(numbers.type) else "")
    codes = suspects.filter(pc.match_substring_regex(suspects, pattern))
    return codes[0].as_py() if len(codes) else None


def decimal_code(top: pa.Array) -> tuple[str | None, tuple[str, ...]]:
    """Signs of codes such as a diagnosis has: a cell like 008.8, and a pair like 250.1 and 250.10."""
    distinct = pc.unique(top).drop_null()
    if (
        len(distinct) > len(top) / 2
        or not pc.all(pc.match_substring_regex(distinct, r"^\d+(\.\d+)?$")).as_py()
    ):
        return None, ()
    texts = distinct.to_pylist()
    present = set(texts)
    twin = next((text for text in texts if "." in text and text[-1] != "0" and f"{text}0" in present), None)
    return next(filter(re.compile(r"0\d").match, texts), None), (twin, f"{twin}0") if twin else ()


def _zero_padded(cells: pa.Array) -> np.ndarray:
    """Read straight from Arrow's buffers: its own kernels take as long as parsing the numbers."""
    _, ends, text = cells.buffers()
    wide = "int64" if pa.types.is_large_string(cells.type) else "int32"
    starts = np.frombuffer(ends, wide)[cells.offset : cells.offset + len(cells) + 1]
    if text is None or not text.size:
        return np.zeros(len(cells), bool)
    return (np.frombuffer(text, np.uint8).take(starts[:-1], mode="clip") == ord("0")) & (np.diff(starts) > 1)


def as_series(numbers: pa.Array | pa.ChunkedArray) -> pd.Series:
    """Whole numbers become integers, with or without missing values; the rest floats. None may be infinite."""
    if pa.types.is_floating(numbers.type):
        values = np.require(numbers.to_numpy(zero_copy_only=False), requirements="W")
        if not _whole(values[:50]) or not _whole(values) or (missing := np.isnan(values)).all():
            return pd.Series(values, copy=False)
        numbers = pa.array(values, mask=missing).cast(pa.int64())
    wide = np.uint64 if numbers.type == pa.uint64() else np.int64
    if not numbers.null_count:
        return pd.Series(np.require(numbers.to_numpy(), wide, "W"), copy=False)
    return pd.Series(
        pd.arrays.IntegerArray(numbers.fill_null(0).to_numpy().astype(wide), flags(numbers.is_null()))
    )


def _whole(values: np.ndarray) -> bool:
    """Missing values pass, since every comparison with them is false."""
    return not ((values > np.floor(values)) | (np.abs(values) >= EXACT)).any()


@dataclass(frozen=True)
class StrippedNumbers:
    """Cells as bare digits for `parse_bare`; null where a cell is no number."""

    digits: pa.Array
    mark: str
    signs: tuple[str, ...]  # the currencies, units and percent signs that were left out
    signed: np.ndarray  # which cells had one
    either_way: int | None  # a cell such as 1,234, if nothing in the column tells what its mark is


def strip_formatting(cells: pa.Array, mark: str) -> StrippedNumbers:
    """`mark` is the decimal mark unless the cells themselves speak for the other one."""
    wide = pc.match_substring_regex(cells, "[０-９]")
    cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
    parts = pc.extract_regex(cells, _FORMATTED)
    before, digits, power, after = (
        pc.struct_field(parts, name).cast(pa.string()) for name in ("before", "digits", "power", "after")
    )
    fits = {each: flags(pc.match_substring_regex(digits, _GRAMMARS[each])) for each in _OTHER}
    only = {each: fits[each] & ~fits[_OTHER[each]] for each in _OTHER}
    doubtful = flags(pc.match_substring_regex(digits, _EITHER_WAY))
    # A lone slip of the pen must not turn every 1.234 into a thousand.
    if only[_OTHER[mark]].sum() > max(only[mark].sum(), doubtful.sum() / 20):
        mark = _OTHER[mark]
    bare = pc.if_else(fits[mark], _bare(digits, mark), None)
    if not doubtful.any():
        bare = pc.if_else(only[_OTHER[mark]], _bare(digits, _OTHER[mark]), bare)
    minus = pc.match_substring_regex(cells, r"^[^\d]*[-−–(]|-$")
    paired = pc.equal(pc.count_substring(cells, "("), pc.count_substring(cells, ")"))
    bare = pc.if_else(paired, pc.binary_join_element_wise(pc.if_else(minus, "-", ""), bare, power, ""), None)
    signs = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
    signed = flags(pc.not_equal(signs, "")) & flags(bare.is_valid())
    told = only["."].any() or only[","].any()
    return StrippedNumbers(
        digits=bare,
        mark=mark,
        signs=tuple(pc.unique(signs.filter(signed)).to_pylist()),
        signed=signed,
        either_way=int(doubtful.argmax()) if doubtful.any() and not told else None,
    )


def _bare(digits: pa.Array, mark: str) -> pa.Array:
    return pc.replace_substring(pc.replace_substring_regex(digits, rf"[^\d{mark}]", ""), mark, ".")


def is_unit(sign: str) -> bool:
    return sign != "%" and not re.fullmatch(_CURRENCY, sign)


def guess_mark(samples: Iterable[list[str]], separator: str | None) -> tuple[str, bool]:
    """The file's decimal mark from the top of each column, and whether it is beyond doubt."""
    votes = dict.fromkeys(_OTHER, 0)
    hints = []
    for sample in samples:
        if not any("." in text or "," in text for text in sample):
            continue
        digits = [
            match["digits"] for text in sample if (match := _NUMBER_LIKE.match(text.strip()[:_LONGEST]))
        ]
        if len(digits) < len(sample) / 2:
            continue
        fits = [mark for mark in _OTHER if all(map(re.compile(_GRAMMARS[mark]).match, digits))]
        if len(fits) == 1:
            votes[fits[0]] += 1
        elif fits and (marked := [text for text in digits if re.match(_EITHER_WAY, text)]):
            # 950 beside 1.234 speaks for thousands: a column of three decimals would have 950.000.
            thousands = any(len(text) == 3 for text in digits)
            hints.append((marked[0][-4], thousands))
    if any(votes.values()):
        return max(votes, key=votes.__getitem__), not all(votes.values())
    if not hints or separator == ",":
        return ".", separator == "," and not any(mark == "," or thousands for mark, thousands in hints)
    mark, thousands = max(hints, key=lambda hint: hint[1])
    return (_OTHER[mark] if thousands else mark if separator == ";" else "."), False
