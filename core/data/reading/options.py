"""What the user may say about a file. Whatever is left unset is guessed."""

import codecs
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

from lazypath.core.errors import InputError, Option, unknown

FORMAT_VERSION = 3
# Version 1 kept these rows as they stood, and what was stored with it points at rows by their numbers.
_AS_VERSION_1 = {"count_column": "", "skip_extra_rows": False}
NUMERIC, NOMINAL, DATE, TIME, DURATION = TYPES = ("numeric", "nominal", "date", "time", "duration")
TYPE_NAMES = dict(zip(TYPES, ("numbers", "categories", "dates", "times of day", "durations"), strict=True))
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
_TYPE_ALIASES = {"number": NUMERIC, "text": NOMINAL, "category": NOMINAL}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `read_table`. Lists and dicts are accepted, and stored as tuples."""

    target: str | None = None
    id_column: str | None = None  # "" says that there is none
    count_column: str | None = None  # says how many cases each row stands for; "" says that there is none
    time: str | None = None  # the column that orders the rows; "" says that there is none
    predictions: str | None = None  # a model's labels or scores; "" says that there are none
    threshold: float | None = None  # a score of at least this gives `pos_label`
    top: float | None = None  # the fraction of the table's rows that get `pos_label`, which fixes a threshold
    pos_label: str | None = None  # the class of interest; "" says that it is the model's second class
    classes: tuple[str, ...] = ()  # names for a model's classes 0, 1 and so on
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # columns that must not be set aside
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # from 1; 0 says that there is none
    sheet: str | None = None  # a name, or a number from 1
    skip_extra_rows: bool | None = None  # further header rows and subtotals; None skips the clear ones
    types: tuple[tuple[str, str], ...] = ()  # column -> one of TYPES
    gap_markers: tuple[str, ...] | None = None  # replace the usual ones; an empty cell is always missing
    missing_codes: tuple[tuple[str, tuple[str, ...]], ...] = ()  # column -> further markers of its own
    day_first: bool | None = None
    latest_year: int | None = None  # that a year of two digits can mean
    merge_spellings: bool = True
    amount: bool = False  # the target is a number to estimate, and has no classes
    cut_target: int | tuple[float, ...] | None = None  # so many equally full classes, or their edges
    merge_classes: tuple[tuple[str, str], ...] = ()  # class -> its new name
    drop_classes: tuple[str, ...] = ()
    max_megabytes: int = 500
    max_rows: int = 5_000_000
    max_columns: int = 2_000
    max_cells: int = 200_000_000
    max_classes: int = 200

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            check, expected = _CHECKS[field.name]
            try:
                object.__setattr__(self, field.name, field.default if value is None else check(value))
            except InputError:
                raise
            except (TypeError, ValueError, LookupError, OverflowError):
                raise InputError(
                    "The value of ", Option(field.name), f" must be {expected}, not {value!r}."
                ) from None

    def replace(self, **changes: Any) -> "ReadOptions":
        """A copy with some options changed."""
        known = [field.name for field in fields(self)]
        for name in changes:
            if name not in known:
                raise unknown("reading option", name, known)
        return ReadOptions(**{**vars(self), **changes})

    def given(self) -> dict[str, Any]:
        """The options that are set, as keywords for `read_table`."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}

    def for_columns(self, columns: Collection[str]) -> "ReadOptions":
        """Without what is said about other columns, as after a change of sheet or header."""
        kept = self.replace(
            id_column=self.id_column if self.id_column in ("", *columns) else None,
            count_column=self.count_column if self.count_column in ("", *columns) else None,
            time=self.time if self.time in ("", *columns) else None,
            predictions=self.predictions if self.predictions in ("", *columns) else None,
            missing_codes={name: codes for name, codes in self.missing_codes if name in columns},
            ignore=[name for name in self.ignore if name in columns],
            keep=[name for name in self.keep if name in columns],
            types={name: kind for name, kind in self.types if name in columns},
        )
        return kept if self.target in (None, *columns) else kept.predicting(None)

    def predicting(
        self, target: str | None, cut: int | None = None, *, amount: bool = False
    ) -> "ReadOptions":
        """With another column to predict, and without what was said about the old one's classes."""
        return self.replace(
            target=target,
            ignore=[name for name in self.ignore if name != target],
            id_column=None if self.id_column == target else self.id_column,
            count_column="" if target and self.count_column == target else self.count_column,
            time="" if target and self.time == target else self.time,
            amount=amount,
            cut_target=cut,
            merge_classes=None,
            drop_classes=None,
        )

    def to_dict(self) -> dict[str, Any]:
        """The options that are set, as JSON values."""
        plain: dict[str, Any] = {"format_version": FORMAT_VERSION}
        for name, value in self.given().items():
            if name in ("types", "merge_classes"):
                plain[name] = dict(value)
            elif name == "missing_codes":
                plain[name] = {column: list(codes) for column, codes in value}
            else:
                plain[name] = list(value) if isinstance(value, tuple) else value
        return plain

    @classmethod
    def from_dict(cls, stored: Any) -> "ReadOptions":
        if not isinstance(stored, Mapping) or not all(isinstance(key, str) for key in stored):
            raise InputError("The reading options are damaged: they must be names with values.")
        values = dict(stored)
        if (version := values.pop("format_version", FORMAT_VERSION)) not in (1, 2, FORMAT_VERSION):
            raise InputError(
                f"The reading options have format version {version!r}; this Lazypath reads {FORMAT_VERSION}."
            )
        if version < 3 and values.get("threshold") is not None:
            values["pos_label"] = ""  # a threshold then went to the second class
        return cls().replace(**(_AS_VERSION_1 if version == 1 else {}) | values)


def by_column(assignments: Iterable[str]) -> dict[str, list[str]]:
    """The option `missing_codes` as it is typed, such as age=-999."""
    codes: dict[str, list[str]] = {}
    for text in assignments:
        name, equals, code = text.rpartition("=")
        if not equals:
            raise InputError(f"'{text}' must name a column and its code, such as age=-999.")
        codes.setdefault(name.strip(), []).append(code.strip())
    return codes


def _text(value: Any) -> str:
    if not isinstance(value, str | Real):
        raise TypeError
    return str(value)


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, str | Real):
        return (_text(value),)
    if isinstance(value, Mapping):
        raise TypeError
    texts = [_text(each) for each in value]
    return tuple(dict.fromkeys(sorted(texts) if isinstance(value, set | frozenset) else texts))


def _class(value: Any) -> str:
    return _text(value.item() if hasattr(value, "item") else value)  # NumPy's True is no Real


def _class_names(value: Any) -> tuple[str, ...]:
    """From a list, or from names with commas between them."""
    given = [each.strip() for each in value.split(",")] if isinstance(value, str) else value
    names = tuple(map(_class, given))
    if isinstance(value, set | frozenset) or len(set(names)) < len(names) or "" in names:
        raise ValueError
    return names


def _pairs(value: Any) -> Iterable[Any]:
    pairs = list(value.items() if isinstance(value, Mapping) else value)
    if not all(isinstance(pair, list | tuple) for pair in pairs):
        raise TypeError
    return pairs


def _types(value: Any) -> tuple[tuple[str, str], ...]:
    types = {_text(name): _TYPE_ALIASES.get(kind, kind) for name, kind in _pairs(value)}
    for kind in types.values():
        if kind not in TYPES:
            raise unknown("column type", kind, TYPES)
    return tuple(sorted(types.items()))


def _codes(value: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple(
        sorted({_text(name): tuple(filter(None, _texts(codes))) for name, codes in _pairs(value)}.items())
    )


def _year(value: Any) -> int:
    if (year := _whole(1000)(value)) > 9999:
        raise ValueError
    return year


def _merges(value: Any) -> tuple[tuple[str, str], ...]:
    """From {old: new}, or from {new: [old, ...]}."""
    merges = {}
    for key, other in _pairs(value):
        if isinstance(other, str | Real):
            merges[_text(key)] = _text(other)
        else:
            merges.update(dict.fromkeys(_texts(other), _text(key)))
    if not all(new.strip() for new in merges.values()):
        raise ValueError
    return tuple(sorted(merges.items()))


def _whole(least: int) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        whole = int(value)
        if isinstance(value, bool) or whole != value or whole < least:
            raise ValueError
        # Nothing is this large, and sums of such numbers still fit in 64 bits.
        return min(whole, 10**18)

    return check


def _finite(value: Any) -> float:
    if isinstance(value, str | bool) or not math.isfinite(value):
        raise ValueError
    return float(value)


def _share(value: Any) -> float:
    if isinstance(value, str):
        value = round(float(value[:-1]) / 100, 15) if value.endswith("%") else float(value)
    if not 0 < _finite(value) <= 1:
        raise ValueError
    return float(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError
    return value


def _separator(value: Any) -> str:
    mark = {**SEPARATORS, "\\t": "\t"}.get(value, value)
    if not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n\0' or not mark.isascii():
        raise ValueError
    return mark


def _decimal(value: Any) -> str:
    return {".": ".", ",": ",", "point": ".", "comma": ","}[value]


def _encoding(value: Any) -> str:
    "".encode(value)  # refuses codecs that are not text encodings, such as zlib
    return codecs.lookup(value).name


def _cut(value: Any) -> int | tuple[float, ...]:
    if isinstance(value, Integral):
        return _whole(2)(value)
    if isinstance(value, str):
        raise TypeError
    edges = tuple(sorted(float(edge) for edge in value))
    if not edges or not all(map(math.isfinite, edges)) or any(a == b for a, b in pairwise(edges)):
        raise ValueError
    return edges


_LIMIT = (_whole(1), "a whole number from 1")
_CHECKS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "target": (_text, "a column's name"),
    "id_column": (_text, "a column's name"),
    "count_column": (_text, "a column's name"),
    "time": (_text, "a column's name"),
    "skip_extra_rows": (_flag, "true or false"),
    "missing_codes": (_codes, "column names, each with a list of codes"),
    "latest_year": (_year, "a year of four digits"),
    "predictions": (_text, "a column's name"),
    "threshold": (_finite, "a number"),
    "top": (_share, "a share of the rows, such as 5% or 0.05"),
    "pos_label": (_class, "a class"),
    "classes": (_class_names, "a list of different names"),
    "ignore": (_texts, "a list of column names"),
    "keep": (_texts, "a list of column names"),
    "separator": (_separator, f"one character, or one of {', '.join(SEPARATORS)}"),
    "decimal": (_decimal, "'.' or ','"),
    "encoding": (_encoding, "the name of a text encoding, such as utf-8, cp1252 or gbk"),
    "header_row": (_whole(0), "a row number from 1, or 0 for no header"),
    "sheet": (_text, "a sheet's name or number"),
    "types": (_types, "column names, each with a type"),
    "gap_markers": (_texts, "a list of texts"),
    "day_first": (_flag, "true or false"),
    "merge_spellings": (_flag, "true or false"),
    "amount": (_flag, "true or false"),
    "cut_target": (_cut, "a number of classes from 2, or a list of different edges"),
    "merge_classes": (_merges, "classes, each with its new name"),
    "drop_classes": (_texts, "a list of classes"),
    "max_megabytes": _LIMIT,
    "max_rows": _LIMIT,
    "max_columns": _LIMIT,
    "max_cells": _LIMIT,
    "max_classes": _LIMIT,
}
