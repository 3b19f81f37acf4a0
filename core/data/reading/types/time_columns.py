"""A column of text as dates, times of day or durations."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import quoted
from lazypath.core.data.reading.findings import Remedy, change_with
from lazypath.core.data.reading.options import DATE, DURATION, NOMINAL, NUMERIC, TIME, TYPE_NAMES
from lazypath.core.data.times import DAY, clock_column, clock_seconds

from . import dates, missing
from .column_text import SAMPLE, ColumnText

# POSIX takes two digits under 69 for this century.
_OLD_YEAR = 1969
# In milliseconds since 1970. A smaller number than that of 1973 is more likely a count or a duration.
_YEAR_1, _YEAR_1973, _YEAR_1990, _YEAR_2100, _YEAR_10000 = (
    np.datetime64(year, "ms").astype(np.int64) for year in ("0001", "1973", "1990", "2100", "10000")
)
_DATE_NAMES = re.compile(
    r"(?i:(^|[\W_])(date|time|datetime|timestamp|created|modified|updated)($|[\W_])|_at$)|[a-z](At|Date|Time)$"
)


def read_date_column(source: ColumnText) -> pd.Series | None:
    if not source.kind and sum(map(dates.looks_like_date, source.sample[:20])) <= len(source.sample[:20]) / 2:
        return None
    if source.column.date_format:
        read = dates.read_declared_dates(source.known, source.column.date_format)
    else:
        known = dates.from_numbers(source.known) if source.wanted else source.known
        read = dates.read_dates(known, source.style.day_first, source.style.options.latest_year)
    if not source.may_lose(read.moments.notna(), "a date", DATE):
        return None
    if read.either_way and source.style.options.day_first is None:
        first, second = ("day", "month") if read.day_first else ("month", "day")
        source.note(
            f"In {source.name}, {quoted(read.either_way)} is ambiguous and was read with the {first} first.",
            change_with("day_first"),
            "warning",
            Remedy(f"Read the {second} first", {"day_first": not read.day_first}),
        )
    elif read.day_first is not None and read.day_first != source.style.options.day_first:
        source.note(f"The dates in {source.name} have the {'day' if read.day_first else 'month'} first.")
    source.notation.day_first = read.day_first
    if read.zoned:
        source.notation.zone = "UTC"
        source.note(f"The times in {source.name} were moved to UTC.")
    if read.latest_year:
        _note_century(source, read.moments.min().year, read.moments.max().year)
    return pd.Series(np.append(read.moments.to_numpy(), np.datetime64("NaT", "us"))[source.codes])


def read_epochs(source: ColumnText) -> pd.Series | None:
    """Milliseconds since 1970, as pandas and JavaScript write a date in JSON."""
    if not pc.all(pc.match_substring_regex(source.known, r"^-?\d{1,15}$")).as_py():
        return None
    counts = source.known.cast(pa.int64())
    known = counts.drop_null().to_numpy()
    possible = known.min() >= _YEAR_1 and known.max() < _YEAR_10000 and np.median(known) < _YEAR_2100
    if not possible or np.abs(known).max() < _YEAR_1973:
        return None
    if not source.kind:
        recent = known.min() >= _YEAR_1990 and known.max() < _YEAR_2100
        # Sums of this size are rounded to millions, and codes are not rounded at all.
        whole_seconds = not (known % 1000).any() and (known % 1_000_000).any()
        whole_days = not (known % (DAY * 1000)).any()
        if not (whole_days or (recent and whole_seconds) or _DATE_NAMES.search(source.column.name)):
            if recent:
                source.offer_type(
                    f"The numbers in {source.name} may be dates, in milliseconds since 1970.", DATE
                )
            return None
        source.offer_type(
            f"The numbers in {source.name} were read as dates, in milliseconds since 1970.", NUMERIC
        )
    moments = counts.cast(pa.timestamp("ms")).cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
    return pd.Series(np.append(moments, np.datetime64("NaT", "us"))[source.codes])


def _note_century(source: ColumnText, first: int, last: int) -> None:
    now, guessed = date.today().year, source.style.options.latest_year is None
    other = now if last > now else _OLD_YEAR + 99 if first < _OLD_YEAR else None
    source.note(
        f"{source.name} has years of two digits. Its dates were taken to run from {first} to {last}.",
        change_with("latest_year"),
        "warning" if other and guessed and not _OLD_YEAR <= last <= now else "note",
        Remedy(f"Let the years run up to {other}", {"latest_year": other}) if other and guessed else None,
    )


def read_clocks(source: ColumnText) -> pd.Series | None:
    if not source.kind and not _look_like_clocks(source.cells[:SAMPLE], source.number_markers):
        return None
    texts = [text or "" for text in source.known.to_pylist()]
    kinds = [source.kind] if source.kind else [TIME, DURATION]
    read = {kind: np.array([clock_seconds(text, kind) for text in texts], float) for kind in kinds}
    kind = min(read, key=lambda each: np.isnan(read[each]).sum())
    short = next((text for text in texts if text.count(":") == 1), None) if kind == DURATION else None
    if short and not source.kind and any(text.count(":") == 2 for text in texts):
        evidence = f"In {source.name}, {quoted(short)} may be hours and minutes, or minutes and seconds."
        source.offer_type(
            f"{evidence} The column was read as categories. As a duration, it is hours.", kind, "warning"
        )
        return None
    if not source.may_lose(~np.isnan(read[kind]), "a time of day" if kind == TIME else "a duration", kind):
        return None
    if not source.kind:
        hours = f", with {quoted(short)} as hours and minutes" if short else ""
        source.offer_type(f"{source.name} was read as {TYPE_NAMES[kind]}{hours}.", NOMINAL)
    return clock_column(np.append(read[kind], np.nan)[source.codes], kind)


def _look_like_clocks(top: pa.Array, markers: tuple[str, ...]) -> bool:
    """Numbers with one and the same unit, such as 5 h, stay numbers."""
    if not pc.match_substring_regex(top, r"\d(:\d| ?[dhmsDHMS])").true_count:
        return False
    texts = missing.without(pc.utf8_trim_whitespace(top), markers).drop_null().to_pylist()
    read = [
        text for text in texts if any(np.isfinite(clock_seconds(text, kind)) for kind in (TIME, DURATION))
    ]
    units = {tuple(re.findall(r"(?<=\d) ?([a-z:])", text.lower())) for text in read}
    return len(read) > len(texts) / 2 and (
        len(units) > 1 or any(len(each) > 1 or each == (":",) for each in units)
    )
