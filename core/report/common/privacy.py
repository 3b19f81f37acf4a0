"""What is handed on does not name a category or a group that is so small that it could point to a person.

Reports, letters, overviews and diffs all ask this module. `list_rows` lifts the rule.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from lazypath.core.data.reading.types.missing import AMONG_NUMBERS
from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import InputError
from lazypath.core.trace import Condition
from lazypath.core.trace.sql import to_sql

LEAST_NAMED = 5
OTHER = "other"
PRIVACY_NOTE = (
    "To protect the people in the table, categories and groups of fewer than five rows are not named, "
    "but counted under 'other'."
)
_LISTS_CELLS = "it would have to quote a value that fewer than five rows have. Add --list-rows to allow that"

# An attribute and a value -> whether enough rows have it.
IsCommon = Callable[[str, Any], bool]


def is_small(rows: float) -> bool:
    """A group of no rows points to nobody."""
    return 0 < rows < LEAST_NAMED


def public_names(
    rows: Mapping[str, float], *, list_rows: bool = False, own: Collection[str | None] = ()
) -> dict[str, str]:
    """What each category is called, from its number of `rows`. The explained row's `own` are always named."""
    return {
        name: name if list_rows or size >= LEAST_NAMED or name in own else OTHER
        for name, size in rows.items()
    }


def public_counts(rows: Mapping[str, int], *, list_rows: bool = False) -> dict[str, int]:
    """The same counts, with the small categories added up under "other", which comes last."""
    counts = Counter[str]()
    for name, shown in public_names(rows, list_rows=list_rows).items():
        counts[shown] += rows[name]
    return dict(sorted(counts.items(), key=lambda pair: pair[0] == OTHER))


def rare_classes(rows: Mapping[str, float], own: Collection[str | None] = ()) -> list[str]:
    """The classes that are not named. With two classes, a name says only that a row lacks the other one."""
    names = public_names(rows, own=own) if len(rows) > 2 else {}
    return [name for name, shown in names.items() if shown != name]


def common_in(*frames: pd.DataFrame) -> IsCommon:
    @cache
    def common(attribute: str) -> set[str]:
        if not (columns := [each[attribute] for each in frames if attribute in each]):
            return set()
        counts = pd.concat(columns).value_counts()
        return set(map(_spelt, counts.index[counts >= LEAST_NAMED]))

    return lambda attribute, value: _spelt(value) in common(attribute)


def _spelt(value: Any) -> str:
    return str(value).removesuffix(".0")


def public_condition(condition: Condition, is_common: IsCommon) -> Condition:
    """A condition that shuts out one rare value no longer says which."""
    value = condition.only or condition.value
    if condition.op != "!=" or isinstance(value, tuple) or is_common(condition.attribute, value):
        return condition
    return Condition(condition.attribute, "not_rare")


def public_rule(conditions: Iterable[Condition], is_common: IsCommon) -> tuple[Condition, ...]:
    return tuple(dict.fromkeys(public_condition(each, is_common) for each in conditions))


def public_columns(
    conditions: Sequence[Condition], columns: Mapping[str, StoredColumn], is_common: IsCommon
) -> dict[str, StoredColumn]:
    """The corrections without the cells that few rows have. SQL that needs such a cell is refused, not changed."""
    found = dict(columns)
    for name in dict.fromkeys(each.attribute for each in conditions):
        tests, stored = [each for each in conditions if each.attribute == name], columns.get(name)
        if list(public_rule(tests, is_common)) != tests:
            found[name] = StoredColumn(obstacle=_LISTS_CELLS)
        elif stored is not None:
            found[name] = _public_column(tests, stored, is_common)
    return {name: each for name, each in found.items() if any(name == test.attribute for test in conditions)}


def _public_column(tests: Sequence[Condition], stored: StoredColumn, is_common: IsCommon) -> StoredColumn:
    """Another spelling of a value that may be named, or a usual sign for a missing value, tells nothing."""
    name, own = tests[0].attribute, [each.shown for each in tests if each.op == "=="]
    listed = tuple(
        (cell, value)
        for cell, value in stored.listed
        if (cell.strip() in AMONG_NUMBERS if value is None else value in own or is_common(name, value))
    )
    if stored.obstacle:
        return StoredColumn(obstacle=re.sub(r", such as '.*',", "", stored.obstacle, flags=re.DOTALL))
    totals = tuple(
        (header, cell) for header, cell in stored.totals if _is_public_total(header, cell, is_common)
    )
    public = replace(stored, listed=listed, totals=totals)
    try:
        same = public == stored or to_sql(tests, {name: public}) == to_sql(tests, {name: stored})
    except InputError:
        same = False
    return public if same else replace(public, obstacle=_LISTS_CELLS)


def _is_public_total(header: str, label: str, is_common: IsCommon) -> bool:
    """A subtotal such as "North Total" names its group."""
    words = label.strip(" :").split()
    if len(words) == 1 or words[0].lower() in ("grand", "sub"):
        return len(words) <= 2
    return any(is_common(header, " ".join(group)) for group in (words[:-1], words[1:]))
