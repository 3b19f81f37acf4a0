"""Dates as people write them, each turned into ISO 8601 for pandas to read."""

import re
from dataclasses import dataclass
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .numbers import cast

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_YEARS_APART, _YEARS_AHEAD = 5, 30
_SERIAL_OF_1970 = 25_569
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<name>[a-z]{3,9})\.?"
_DAYS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<year>[12]\d{3}|9999)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)",
        r"(?P<first>\d\d?)([-/.]) ?(?P<second>\d\d?)\2 ?(?P<year>[12]\d{3}|9999)",
        # With a short year, 1.2.10 is more likely a version, so only slashes may go without padding.
        r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)([-.])(?P<second>\d\d)\2(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        rf"{_NAME}[- ](?P<year>\d{{4}})",
    )
]
_PARTS = r"^(?P<day>.+?)(?:(?:T|,? +)(?P<time>\d\d?:\d\d.*))?$"
_TIME = re.compile(
    r"(\d\d?)(:\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:([ap])\.?m\.?)?\s?(z|utc|gmt)?([-+]\d\d(?::?\d\d)?)?", re.I
)
_JAVA = {"yyyy": "%Y", "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A", "EEE": "%a"}
_JAVA_LETTERS = {
    **{"M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f"},
    **{"a": "%p", "D": "%j", "Z": "%z", "z": "%z", "X": "%z"},
}


@dataclass(frozen=True)
class Dates:
    moments: pd.DatetimeIndex  # NaT where a cell is no date
    day_first: bool | None = None  # None if no cell needs an order
    either_way: str | None = None  # a cell that could be read in the other order, if all could
    zoned: bool = False
    latest_year: int | None = None  # that two digits could mean, if any year had only two


def _match(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in _DAYS)), None)


def looks_like_date(text: str) -> bool:
    parts = re.match(_PARTS, text) if len(text) < 60 else None
    match = _match(parts["day"]) if parts else None
    return bool(_iso_day(match, True) or _iso_day(match, False))


def read_dates(cells: pa.Array, day_first: bool | None, latest_year: int | None = None) -> Dates:
    """`day_first` decides only if both orders fit. Times with a zone are moved to UTC."""
    if (moments := cast(cells, pa.timestamp("us"))) is not None:
        return Dates(pd.DatetimeIndex(moments.to_pandas()))
    parts = pc.extract_regex(cells, _PARTS)
    days, times = (pc.struct_field(parts, name).dictionary_encode() for name in ("day", "time"))
    matches = [_match(text) for text in days.dictionary.to_pylist()]
    short = {int(match["year"]) for match in matches if match and len(match["year"]) == 2}
    latest = latest_year or _likeliest_end(short)
    read = {order: [_iso_day(match, order, latest) for match in matches] for order in (True, False)}
    order, either_way = None, None
    if read[True] != read[False]:
        faults = {each: read[each].count(None) for each in read}
        order = faults[True] < faults[False]
        if faults[True] == faults[False]:
            texts = zip(days.dictionary.to_pylist(), read[True], read[False], strict=True)
            either_way = next(text for text, one, other in texts if one != other)
            order = _likelier_day_first(read, either_way) if day_first is None else day_first
    clock = [_iso_time(text) for text in times.dictionary.to_pylist()]
    iso = pc.binary_join_element_wise(
        pa.array(read[bool(order)], pa.string()).take(days.indices),
        pa.array(clock, pa.string()).take(times.indices),
        "T",
    )
    zoned = any("+" in text or "-" in text for text in clock if text)
    return Dates(_moments(iso, "ISO8601"), order, either_way, zoned, latest if short else None)


def _likeliest_end(years: set[int]) -> int:
    """Years of two digits lie in the past, except for a run that starts about now and soon ends."""
    now = end = date.today().year
    for year in range(now + 1, now + 100):
        if year % 100 in years and year - end <= _YEARS_APART:
            end = year
    return end if end <= now + _YEARS_AHEAD else now


def from_numbers(cells: pa.Array) -> pa.Array:
    """20240331, and a spreadsheet's day numbers such as 45382, as ISO 8601. Other cells stay as they are."""
    cells = pc.replace_substring_regex(cells.cast(pa.string()), r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    serial = pc.match_substring_regex(cells, r"^\d{5}$")
    days = pc.subtract(pc.if_else(serial, cells, None).cast(pa.int32()), _SERIAL_OF_1970)
    return pc.if_else(serial, days.cast(pa.int32()).cast(pa.date32()).cast(pa.string()), cells)


def _likelier_day_first(read: dict[bool, list[str | None]], example: str) -> bool:
    # The first of every month is a common series; the first twelve days of every January is not.
    monthly = {order: all(day.endswith("-01") for day in days if day) for order, days in read.items()}
    return monthly[True] if monthly[True] != monthly[False] else "/" not in example


def read_declared_dates(cells: pa.Array, pattern: str) -> Dates:
    if "%z" in pattern:
        cells = pc.replace_substring_regex(cells, r"(UTC|GMT)$", "+0000")
    try:
        return Dates(_moments(cells, pattern), zoned="%z" in pattern)
    except (ValueError, re.error):  # a pattern that strptime cannot follow
        return read_dates(cells, None)


def _moments(cells: pa.Array, pattern: str) -> pd.DatetimeIndex:
    moments = pd.to_datetime(cells.to_pandas(), format=pattern, errors="coerce", utc=True)
    return pd.DatetimeIndex(moments).tz_localize(None).as_unit("us")


def _iso_day(match: re.Match[str] | None, day_first: bool, latest_year: int = 2000) -> str | None:
    if match is None:
        return None
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = latest_year - (latest_year - year) % 100
    if "first" in parts:
        day, month = (parts["first"], parts["second"])[:: 1 if day_first else -1]
    else:
        day, month = parts.get("day") or 1, parts.get("month") or _MONTHS.get(parts["name"].lower(), 0)
    try:
        return date(year, int(month), int(day)).isoformat()
    except ValueError:
        return None


def _iso_time(text: str) -> str | None:
    match = _TIME.fullmatch(text or "0:00")
    if match is None:
        return None
    hour, minutes, seconds, half, utc, zone = match.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    if utc and not zone:
        zone = "+00:00"
    return f"{hours:02}{minutes}{seconds.replace(',', '.') or ':00'}{zone}"


def from_java(pattern: str) -> str:
    """A SimpleDateFormat pattern, as ARFF declares them, for strptime."""

    def part(match: re.Match[str]) -> str:
        run = match[0]
        return run[1:-1] if run[0] == "'" else _JAVA.get(run) or _JAVA_LETTERS.get(run[0], run)

    return re.sub(r"'[^']*'|([A-Za-z])\1*", part, pattern)
