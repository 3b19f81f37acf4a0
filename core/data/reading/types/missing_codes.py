"""Values that stand for a missing one in one column: -999 among temperatures, or R's NA among words."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lazypath.core.data.matching import spelling
from lazypath.core.data.reading.cells import counted, quoted
from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.options import NOMINAL, NUMERIC
from lazypath.core.errors import Message, Option

from .column_text import Style
from .frame import kind_of
from .numbers import as_number

_NINES = re.compile(r"-9|-?9{2,}(\.9+)?")
_WRITTEN_BY_PROGRAMS = ("NA", "N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N")
_GAP = 2  # a code lies this many times the range of the other values away from them


def settle_codes(read: pd.DataFrame, target: str, style: Style) -> dict[str, tuple[str, ...]]:
    """Make the given codes, and those that are clear, missing in `read`. Returns them by column."""
    given = dict(style.options.missing_codes)
    codes = dict(given)
    words = {word for notation in style.notations.values() for word in notation.missing_words}
    for name in read:
        if name not in given and style.options.gap_markers is None:
            column = read[name]
            found = (
                suspect_number(column) if kind_of(column) == NUMERIC else _suspect_word(column, words, target)
            )
            if found:
                code, why, clear = found
                codes |= {name: (code,)} if clear else {}
                style.findings.append(_finding(column, code, why, clear, given))
        if codes.get(name):
            read[name] = without_codes(read[name], codes[name])
    return codes


def suspect_number(column: pd.Series) -> tuple[str, str, bool] | None:
    """A row of nines at either end of a column, why it is suspect, and whether that is beyond doubt."""
    for end in (column.min(), column.max()):
        if pd.isna(end) or not _NINES.fullmatch(code := spelling(end)):
            continue
        rest = column[column != end].dropna()
        if rest.nunique() < 2:
            continue
        low, high = float(rest.min()), float(rest.max())
        far = max(low - end, end - high) > _GAP * (high - low)
        if (far and (end < 0 or end >= 999 or len(rest) < column.count() - 1)) or end <= -99 < 0 <= low:
            return code, f"the other values run from {low:.10g} to {high:.10g}", bool(end <= -999)
    return None


def _suspect_word(column: pd.Series, words: set[str], target: str) -> tuple[str, str, bool] | None:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return None
    values = column.cat.categories
    code = next((word for word in _WRITTEN_BY_PROGRAMS if word in values), None)
    if code in words:
        # Among DE and FR it is Namibia, and among EU and APAC North America.
        others = values.drop(code)
        abbreviation = code == "NA" and len(others) and others.str.fullmatch("[A-Z]{2,5}").all()
        return code, "it marks the missing numbers in this file", not abbreviation or column.name == target
    return (code, "programs write it for one", False) if code and column.name == target else None


def _finding(
    column: pd.Series, code: str, why: str, clear: bool, given: Mapping[str, Sequence[str]]
) -> Finding:
    seen = (
        f"{quoted(column.name)} has {quoted(code)} in {counted(int(_is_code(column, [code]).sum()), 'row')}"
    )
    changes = {"missing_codes": {**given, column.name: () if clear else (code,)}}
    if clear:
        evidence = f"{seen}. It was read as a code for a missing value, because {why}."
        return Finding(evidence, change_with("missing_codes"), remedy=Remedy("Keep it as a value", changes))
    advice = Message("If so, list it in ", Option("missing_codes"), ".")
    evidence = f"{seen}. It may be a code for a missing value, because {why}."
    return Finding(evidence, advice, "warning", Remedy("Read it as missing", changes))


def _is_code(column: pd.Series, codes: Sequence[str]) -> np.ndarray:
    if kind_of(column) == NUMERIC:
        return column.isin([number for code in codes if (number := as_number(code)) is not None]).to_numpy(
            bool
        )
    return (column if kind_of(column) == NOMINAL else column.astype("str")).isin(codes).to_numpy(bool)


def without_codes(column: pd.Series, codes: Sequence[str]) -> pd.Series:
    if not (coded := _is_code(column, codes)).any():
        return column
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_categories(column.cat.categories.intersection(codes))
    return (column.convert_dtypes() if column.dtype.kind in "iu" else column).mask(coded)
