"""Which column is the class, which identifies a row, and which are no use as attributes."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from lazypath.core.data.reading.options import NOMINAL, NUMERIC, ReadOptions
from lazypath.core.data.reading.types.frame import kind_of

SMALL_TABLE = 30  # under this many rows, only an ID with an ID's name is set aside on a guess
FEW_CLASSES = 20
_FEW_PERSONS = 7
_SAMPLE = 5_000
_CLASS_NAMES = re.compile(r"(class|target|label)(es|s|label|name|variable)?|klasse|classe|clase|类别|标签")
_OUTCOME_NAMES = re.compile(
    r"y|outcome|result|response|diagnosis|species|survived|churn(ed)?|default(ed)?|(is)?fraud|attrition|approved"
)
_PRICE_NAMES = re.compile(
    r"price|preis|prix|precio|价格"
    r"|(\b|_)(costs?|fees?|fare|rent|salary|wages?|revenue|sales|profit|charges|value)(\b|_)"
)
_ID_NAMES = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|identifier)$|^id[\W_]|^(key|index|idx|row|no\.?|nr\.?|#|编号|序号|unnamed: 0)$)"
    r"|[a-z](Id|ID)$"
    r"|(?i:^(row|record|serial|case|account|customer|patient|order|invoice|sample)"
    r"[\W_]?(id|no\.?|nr|number|#)$)"
)
# Whoever is seen in several rows. A shop or a product may be an attribute, but these never are.
_PERSON_NAMES = re.compile(
    r"(?i)(patient|subj(ect)?|participant|person|respondent|customer|client|user|student|employee|animal|speaker)"
    r"[\W_]?(id|no\.?|nr|number|code|#)?"
)


def distinct(column: pd.Series, enough: int) -> int:
    """How many values a column has, or any number over `enough`. The top rows often tell."""
    top = column.iloc[: 2 * enough + 100].nunique()
    return top if top > enough else column.nunique()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is_named_class(name: str) -> bool:
    return bool(_CLASS_NAMES.fullmatch(_letters(name)))


def is_named_target(name: str) -> bool:
    return _is_named_class(name) or bool(_OUTCOME_NAMES.fullmatch(_letters(name)))


def _last_filled(frame: pd.DataFrame, from_the_right: list[str]) -> str:
    filled = (name for name in from_the_right if frame[name].first_valid_index() is not None)
    return next(filled, from_the_right[0])


def is_measured(column: pd.Series) -> bool:
    """Whether a column's numbers are amounts, to be cut into classes, and not the classes' own labels."""
    if kind_of(column) != NUMERIC:
        return False
    values, rows = column.nunique(), column.count()
    if column.dtype.kind == "f":
        return values > min(FEW_CLASSES, max(rows / 2, 5))
    if values <= FEW_CLASSES:
        return False
    numbered = column.min() in (0, 1) and column.max() < 1.2 * values and values <= ReadOptions.max_classes
    named = _is_named_class(str(column.name)) and values <= rows / 3
    return values > rows / 2 or not (numbered or named)


def guess_target(frame: pd.DataFrame, taken: Collection[str]) -> str:
    """A column named as a class; else the last that looks like one; else the last that varies."""
    names = [name for name in reversed(frame.columns) if name not in taken] or list(frame.columns)

    def is_classes(name: str, most: int = FEW_CLASSES) -> bool:
        column = frame[name]
        if kind_of(column) not in (NOMINAL, NUMERIC) or _ID_NAMES.search(name):
            return False
        count = distinct(column, most)
        return 2 <= count <= most and (len(column) < SMALL_TABLE or count <= column.count() / 2)

    last = _last_filled(frame, names)
    named = list(filter(is_named_target, names))
    if last in named and _letters(last) != "y":
        return last
    # "class" may be a cabin's, beside "survived"; and "y" may be a coordinate.
    named.sort(key=lambda name: (_letters(name) == "y", _letters(name) == "class"))
    for name in named:
        if is_classes(name, 200 if kind_of(frame[name]) == NOMINAL else FEW_CLASSES):
            return name
    # Whoever named a column so wants to hear that it has one class, and not to get another predicted.
    for name in named:
        if (name == last or _is_named_class(name)) and distinct(frame[name], 1) == 1:
            return name
    if (
        is_classes(last, 200)
        if kind_of(frame[last]) == NOMINAL
        else frame[last].dtype.kind != "f" and is_classes(last)
    ):
        return last
    for name in names:
        if kind_of(frame[name]) == NOMINAL and is_classes(name, 30):
            return name
    if len(frame) >= SMALL_TABLE and not is_classes(last) and is_classes(names[-1], 10):
        return names[-1]
    for name in names:
        if kind_of(frame[name]) == NUMERIC and distinct(frame[name], 1) > 1:
            return name
    return last


def last_amount(frame: pd.DataFrame, target: str, taken: Collection[str]) -> str | None:
    """The last column, if it holds amounts and lost to a `target` that only looks like classes."""
    last = _last_filled(frame, list(reversed(frame.columns)))
    if last == target or last in taken or is_named_target(target) or _ID_NAMES.search(last):
        return None
    return last if is_measured(frame[last]) else None


def is_price(name: str, sign: str) -> bool:
    """By a column's name, or by the `sign` that its numbers were written with."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return bool(_PRICE_NAMES.search(words)) or any(unicodedata.category(each) == "Sc" for each in sign)


def passed_over(frame: pd.DataFrame, target: str) -> str | None:
    """The last column, if it may be the class and lost to a mere guess for having one value."""
    last = _last_filled(frame, list(reversed(frame.columns)))
    return last if last != target and not is_named_target(target) and distinct(frame[last], 1) == 1 else None


def _sample(column: pd.Series) -> pd.Series:
    return column.iloc[:_SAMPLE].dropna()


def _is_prose(known: pd.Series) -> bool:
    texts = known.iloc[:200].astype(str).tolist()
    words = np.mean([len(text.split()) for text in texts])
    # Chinese and Japanese put no spaces between words.
    wide = np.mean([sum(letter >= "\u2e80" for letter in text) for text in texts])
    return bool(words >= 5 or wide >= 12)


def _uniqueness(column: pd.Series) -> float:
    """The share of rows that bring a new value; 0 if too few have one to tell."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        known, values = column.count(), len(column.cat.categories)
    else:
        known, values = len(top := _sample(column)), top.nunique()
    return values / known if known >= min(len(column), SMALL_TABLE) / 2 else 0.0


def _counts_rows(column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or column.hasnans or column.min() not in (0, 1):
        return False
    return column.max() - column.min() == len(column) - 1 and column.is_unique


def is_person(name: str, column: pd.Series) -> bool:
    """Whether the column says who each row is about, however many rows each person has."""
    named = _PERSON_NAMES.fullmatch(name)
    if not named or kind_of(column) not in (NOMINAL, NUMERIC) or column.dtype.kind in "fb":
        return False
    # A subject may be history or biology.
    numbered = named[3] or _sample(column).iloc[:50].astype(str).str.contains(r"\d").all()
    return bool(numbered) and distinct(column, _FEW_PERSONS) > _FEW_PERSONS


def may_be_id(name: str, column: pd.Series) -> bool:
    """Whether an attribute has an ID's name and many values, or a different text in each row."""
    if kind_of(column) == NOMINAL and _FEW_PERSONS < len(column) < SMALL_TABLE and column.is_unique:
        return True
    return bool(_ID_NAMES.search(name)) and column.dtype.kind in "iuO" and distinct(column, 15) > 15


def id_reason(name: str, column: pd.Series, *, first: bool) -> str | None:
    """Why a column seems to identify the rows, if it does."""
    kind, small = kind_of(column), len(column) < SMALL_TABLE
    if kind not in (NOMINAL, NUMERIC) or column.dtype.kind in "fb":
        return None
    if _ID_NAMES.search(name):
        # Several rows may share a patient's ID; a handful of shop IDs are categories.
        bare = not re.search(r"(?i)id|identifier", name)
        if _uniqueness(column) >= (0.9 if small or bare else 0.2) and (small or distinct(column, 15) > 15):
            return "its name and values are those of an ID"
    if is_person(name, column):
        return "its name and values are those of an ID"
    if small:
        return None
    if kind == NOMINAL:
        unique = _uniqueness(column) > 0.9 and not _is_prose(_sample(column))
        return "nearly every row has a value of its own, like an ID" if unique else None
    unnamed = name == "column 1" and column.is_monotonic_increasing and column.is_unique
    return "it numbers the rows" if first and (unnamed or _counts_rows(column)) else None


def useless_reason(column: pd.Series) -> str | None:
    """Why a column that is no ID cannot help to classify, if it cannot."""
    values = distinct(column, 1)
    if values == 0:
        return "it is empty"
    if values == 1:
        # A tick and an empty cell are two values.
        return None if column.hasnans else "it is constant: every row has the same value"
    if kind_of(column) == NOMINAL and _uniqueness(column) > 0.5 and _is_prose(_sample(column)):
        return "it is free text"
    return None


def likeliest_id(frame: pd.DataFrame, candidates: Collection[str]) -> str | None:
    """Of the columns that look like IDs, the fullest and most telling; of equals, the first."""

    def merit(name: str) -> tuple[bool, bool, float]:
        column = frame[name]
        return column.count() > 0.9 * len(column), bool(_ID_NAMES.search(name)), round(_uniqueness(column), 1)

    best = max(candidates, key=merit, default=None)
    return best if best is not None and merit(best)[0] else None
