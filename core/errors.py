"""The error and the warning that blame the input and not the program, and messages that name an option."""

import difflib
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

OUT_OF_MEMORY = (
    "There is not enough memory for this. Use fewer rows or columns, leave out columns that have very many "
    "different values, or choose a method that follows a single path."
)


class TableWarning(UserWarning):
    """A remark about a table that is being learned from."""


def refitting() -> warnings.catch_warnings:
    """For a fit on a fold or a resample, which would repeat the whole table's warnings with other counts."""
    return warnings.catch_warnings(action="ignore", category=TableWarning)


@dataclass(frozen=True)
class Option:
    """An option inside a message, by its name in the library."""

    name: str

    def __str__(self) -> str:
        return f"the option {self.name}"


class Message(str):
    """Text in the library's words. It keeps its parts, so that `worded` can name its options in other terms.

    A part is text, an `Option`, or another message or `InputError`. An f-string would lose the parts.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: "str | Option | InputError") -> Self:
        flat = tuple(each for part in parts for each in _parts(part))
        message = super().__new__(cls, "".join(map(str, flat)))
        message.parts = flat
        return message


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause.

    Parameters
    ----------
    *parts : str or Option
        The pieces of the message, in order.

    Attributes
    ----------
    option : str or None
        The name of the option that would fix the error, if there is one.

    Examples
    --------
    >>> from lazypath import InputError, make_method
    >>> try:
    ...     make_method("hlazydt", bins=1)
    ... except InputError as error:
    ...     print(error.option)
    bins
    """

    def __init__(self, *parts: "str | Option | InputError") -> None:
        self.message = Message(*parts)
        self.option = next((part.name for part in self.message.parts if isinstance(part, Option)), None)
        super().__init__(self.message)


def worded(message: str | InputError, name_of: Callable[[str], str]) -> str:
    """The message with each option as `name_of` calls it: a flag, or the label of a control."""
    return "".join(name_of(part.name) if isinstance(part, Option) else part for part in _parts(message))


def unknown(what: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among `known`, with the likeliest fix."""
    names = [str(each) for each in known]
    close = difflib.get_close_matches(str(name), names, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    listed = ", ".join(names[:20]) + (f" and {len(names) - 20:,} more" if len(names) > 20 else "")
    return InputError(f"Unknown {what} '{name}'.{hint} The choices are: {listed}.")


def no_such_row(number: int, rows: int) -> InputError:
    """For a row that the user named by its `number`, from 1."""
    return InputError(f"There is no row {number:,}: the rows run from 1 to {rows:,}.")


def _parts(part: str | Option | InputError) -> tuple[str | Option, ...]:
    part = part.message if isinstance(part, InputError) else part
    return part.parts if isinstance(part, Message) else (part,)
