"""The analyst's own words for a letter: names, units, and what each label means to the person concerned."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lazypath.core.errors import InputError, unknown
from lazypath.core.trace import Frozen

FORMAT_VERSION = 2
# The most characters in each kind of text, so that a letter fits on one page.
LONGEST = {"sender": 100, "subject": 100, "contact": 300, "label": 120, "name": 60, "unit": 24, "value": 60}
_TEXTS = ("sender", "subject", "contact")
_NAMES = ("addressee", "approval")
_LARGEST_FILE = 2**20


@dataclass(frozen=True)
class ColumnWording:
    """`values` has words for categories, by their text in the table. An empty text means the default.

    `personal` says whether the column is a personal attribute. With None, that is guessed.
    """

    name: str = ""
    unit: str = ""
    values: Mapping[str, str] = field(default_factory=Frozen)
    personal: bool | None = None

    def __post_init__(self) -> None:
        for kind in ("name", "unit"):
            object.__setattr__(self, kind, _text(getattr(self, kind), kind))
        object.__setattr__(self, "values", _texts(self.values, "value"))
        if not isinstance(self.personal, bool | None):
            raise InputError(
                f"In the letter's wording, 'personal' must be true or false, not {self.personal!r:.40}."
            )


@dataclass(frozen=True)
class LetterWording:
    """`labels` has the decision that each label stands for. `contact` ends the letter.

    `addressee` is the column that holds each person's name, and `approval` the label that they hope for.
    """

    sender: str = ""
    subject: str = ""
    contact: str = ""
    labels: Mapping[str, str] = field(default_factory=Frozen)
    columns: Mapping[str, ColumnWording] = field(default_factory=Frozen)
    addressee: str = ""
    approval: str = ""

    def __post_init__(self) -> None:
        for kind in _TEXTS:
            object.__setattr__(self, kind, _text(getattr(self, kind), kind))
        for kind in _NAMES:
            if not isinstance(name := getattr(self, kind), str):
                raise InputError(
                    f"In the letter's wording, '{kind}' must be a name in quotes, not {name!r:.40}."
                )
        object.__setattr__(self, "labels", _texts(self.labels, "label"))
        used = {name: each for name, each in self.columns.items() if each != ColumnWording()}
        object.__setattr__(self, "columns", Frozen(used))

    def __bool__(self) -> bool:
        return self != LetterWording()

    def column(self, column: str) -> ColumnWording:
        return self.columns.get(column, ColumnWording())

    def with_column(self, column: str, **changes: Any) -> "LetterWording":
        return replace(self, columns={**self.columns, column: replace(self.column(column), **changes)})

    def to_dict(self) -> dict[str, Any]:
        columns = {
            name: _filled({**vars(each), "values": dict(each.values)}) for name, each in self.columns.items()
        }
        plain = {**vars(self), "labels": dict(self.labels), "columns": columns}
        return {"format_version": FORMAT_VERSION, **_filled(plain)}

    @classmethod
    def from_dict(cls, plain: Any) -> "LetterWording":
        plain = dict(
            _entries(plain, "The wording", ("format_version", "labels", "columns", *_TEXTS, *_NAMES))
        )
        if (version := plain.pop("format_version", FORMAT_VERSION)) not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"The wording has format_version {version!r}, and this Lazypath reads up to {FORMAT_VERSION}. "
                "Upgrade Lazypath to open it."
            )
        columns = {
            name: ColumnWording(
                **_entries(each, f"The column '{name}'", ("name", "unit", "values", "personal"))
            )
            for name, each in _entries(plain.pop("columns", {}), "'columns'").items()
        }
        return cls(**plain, columns=columns)


def save_wording(wording: LetterWording) -> str:
    return json.dumps(wording.to_dict(), indent=2, ensure_ascii=False) + "\n"


def load_wording(data: bytes) -> LetterWording:
    if len(data) > _LARGEST_FILE:
        raise InputError("A wording file may hold 1 MB at most.")
    try:
        plain = json.loads(data)
    except json.JSONDecodeError as fault:
        raise InputError(
            f"The wording file is not valid JSON, at line {fault.lineno}: {fault.msg}."
        ) from fault
    except (ValueError, RecursionError) as fault:
        raise InputError("The wording file cannot be read. Save it as JSON, in UTF-8.") from fault
    return LetterWording.from_dict(plain)


def _entries(plain: Any, what: str, keys: tuple[str, ...] = ()) -> Mapping[str, Any]:
    if not isinstance(plain, Mapping):
        raise InputError(f"{what} must be written in braces, as names with their values.")
    for key in plain if keys else ():
        if key not in keys:
            raise unknown("key", key, keys)
    return plain


def _text(text: Any, kind: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"In the letter's wording, a {kind} must be text in quotes, not {text!r:.40}.")
    if len(text := " ".join(text.split())) > LONGEST[kind]:
        raise InputError(
            f"The {kind} '{text[:30]}…' has {len(text):,} characters. To fit on one page, it may have {LONGEST[kind]}."
        )
    return text


def _texts(plain: Any, kind: str) -> Mapping[str, str]:
    return Frozen(_filled({key: _text(text, kind) for key, text in _entries(plain, f"'{kind}s'").items()}))


def _filled(plain: Mapping[str, Any]) -> dict[str, Any]:
    return {key: each for key, each in plain.items() if each or each is False}
