"""From a column's text to the first type that fits it, which in the end is categories."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.data.reading.findings import Remedy, change_with, lost_nanoseconds
from lazypath.core.data.reading.options import DATE, DURATION, NUMERIC, TIME
from lazypath.core.data.reading.spellings import composed, folded, usual_spellings

from .column_text import ColumnText
from .number_columns import read_numbers
from .time_columns import read_clocks, read_date_column, read_epochs

_NANOSECONDS = r":\d\d[.,]\d{6}0*[1-9]"
_UNIQUE_ROWS, _UNIQUE_SHARE = 30, 0.9


def read_column(source: ColumnText) -> pd.Series:
    series = read_clocks(source) if source.kind in (None, TIME, DURATION) else None
    if series is None and source.column.epoch and source.kind in (None, DATE):
        series = read_epochs(source)
    if series is None and source.kind in (None, NUMERIC):
        series = read_numbers(source)
    if series is None and source.kind in (None, DATE):
        series = read_date_column(source)
    if series is None:
        return _categories(source)
    if series.dtype.kind not in "iuf" and pc.match_substring_regex(source.known, _NANOSECONDS).true_count:
        source.style.findings.append(lost_nanoseconds(source.name))
    if (absent := series.isna().to_numpy()).sum() > source.cells.null_count:
        source.notation.missing_words = tuple(
            pc.unique(source.cells.filter(absent)).drop_null()[:20].to_pylist()
        )
    return series


def _categories(source: ColumnText) -> pd.Series:
    rows = len(source.cells) - source.cells.null_count
    if rows >= _UNIQUE_ROWS and len(source.texts) > _UNIQUE_SHARE * rows and not source.column.values:
        # IDs and prose: categories would save nothing, and 'aB3' need not be 'Ab3'.
        every = len(source.texts) == len(source.cells)
        return pd.Series(source.texts if every else source.texts.take(source.encoded.indices), dtype="str")
    texts = source.texts.to_pylist()
    if not source.column.verbatim:
        texts = [text if text is None or text.isascii() else composed(text) for text in texts]
    present = set(texts) - {None}
    changes = (
        _spellings(source, texts)
        if source.column.values or len(set(map(folded, present))) < len(present)
        else {}
    )
    present = {changes.get(text, text) for text in present}
    declared = [value for value in dict.fromkeys(source.column.values) if value in present]
    others = sorted(present.difference(declared))
    if source.column.values and others:
        source.note(f"{source.name} holds values that its header does not declare: {quoted_list(others)}.")
    if not declared and (twin := next((text for text in others if f"{text}." in present), None)):
        source.note(f"{source.name} holds both {quoted(twin)} and {quoted(twin + '.')}, as two values.")
    places = {value: place for place, value in enumerate(declared + others)}
    small = np.min_scalar_type(-len(places) - 1)
    lookup = np.array([*(places.get(changes.get(text, text), -1) for text in texts), -1], small)
    kind = pd.CategoricalDtype(pd.Index(list(places), dtype="str"))
    return pd.Series(
        pd.Categorical.from_codes(lookup.take(source.codes), dtype=kind, validate=False), copy=False
    )


def _spellings(source: ColumnText, texts: list[str | None]) -> dict[str, str]:
    declared = dict.fromkeys(source.column.values, len(source.cells) + 1)
    if not source.style.options.merge_spellings or (source.column.verbatim and not declared):
        return {}
    counts: Counter[str] = Counter()
    for text, count in zip(texts, source.counts.tolist(), strict=True):
        if text is not None:
            counts[text] += count
    weights = {**counts, **declared}
    changes = usual_spellings(list(weights), list(weights.values()))
    changes = {old: new for old, new in changes.items() if old not in declared}
    if changes:
        pairs = ", ".join(f"{quoted(old)} as {quoted(new)}" for old, new in list(changes.items())[:3])
        source.note(
            f"In {source.name}, values that differ only in case or spacing count as one: {pairs}"
            f"{' and more' if len(changes) > 3 else ''}.",
            change_with("merge_spellings"),
            remedy=Remedy("Keep them apart", {"merge_spellings": False}),
        )
    return changes
