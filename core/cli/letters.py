"""The flags that limit a search for changes, and those of a letter."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.analysis.letters import Letters
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.inspection.typed import standard_text, typed_number
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import counted

from .destinations import save
from .flags import with_flags
from .row import assignment

_ATTRIBUTE: dict[str, Any] = {"metavar": "ATTRIBUTE", "multiple": True}

wording_option = click.option(
    "--wording",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A letter's names, units, decisions and personal attributes, as JSON.",
)
allow_option = click.option(
    "--allow", **_ATTRIBUTE, help="Let a letter give this personal attribute as a reason."
)


@dataclass(frozen=True)
class LimitFlags:
    """As they were typed. Only a table can say what they mean."""

    lock: tuple[str, ...]
    increase_only: tuple[str, ...]
    decrease_only: tuple[str, ...]
    within: tuple[str, ...]
    goal: str | None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def limits(self, table: Table) -> ChangeLimits:
        named = (assignment(text, table, "--within takes NAME=LOW:HIGH") for text in self.within)
        ranges = {name: _range(table, name, text) for name, text in named}
        goal = typed_number(self.goal, "--goal", table.options.decimal) if table.amount else self.goal
        return ChangeLimits(self.lock, self.increase_only, self.decrease_only, ranges, goal)


def _range(table: Table, name: str, text: str) -> tuple[str | None, str | None]:
    """A time has colons of its own, so with two of them the middle one parts the ends."""
    pieces = text.split(":")
    middle = 1 if not pieces[0] else len(pieces) - 1 if not pieces[-1] else len(pieces) // 2
    if len(pieces) < 2 or (len(pieces) % 2 and pieces[0] and pieces[-1]):
        raise InputError(f"--within takes NAME=LOW:HIGH, and '{text}' is no such range.")
    low, high = (standard_text(table, name, ":".join(each)) for each in (pieces[:middle], pieces[middle:]))
    return low or None, high or None


def limit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags, and pass them on as `limit_flags`."""

    @click.option("--goal", metavar="CLASS|AMOUNT", help="The class or the amount that a change must reach.")
    @click.option("--lock", **_ATTRIBUTE, help="Suggest no change to this one. Repeatable.")
    @click.option("--increase-only", **_ATTRIBUTE, help="A change may only raise this one.")
    @click.option("--decrease-only", **_ATTRIBUTE, help="A change may only lower this one.")
    @click.option(
        "--within",
        metavar="NAME=LOW:HIGH",
        multiple=True,
        help="The range of a new value. An end may be empty.",
    )
    @functools.wraps(command)
    def with_limits(*args: Any, **flags: Any) -> Any:
        given = {name: flags.pop(name) for name in LimitFlags.__annotations__}
        return command(*args, limit_flags=LimitFlags(**given), **flags)

    return with_limits


def check_folder(folder: Path) -> None:
    """A letter left from an earlier run could be sent to somebody who is no longer flagged."""
    if not folder.parent.is_dir():
        raise InputError(f"'{folder}' cannot be made, because its folder does not exist.")
    if any(folder.glob("*.html")):
        raise InputError(
            f"'{folder}' holds HTML files already. Name a new folder, so that no old letter is sent."
        )


def save_letters(letters: Letters, folder: Path) -> None:
    """Write each to a file of its own, and list the rows that got none."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as fault:
        raise InputError(f"'{folder}' cannot be made: {fault.strerror}.") from fault
    for name, page in letters.written.items():
        save(page.encode(), folder / f"{name}.html")
    lines = [f"Wrote {counted(len(letters.written), 'letter')} to '{folder}'."]
    if letters.withheld:
        lines.append(f"{counted(len(letters.withheld), 'flagged row')} got none:")
    for each in letters.withheld:
        reference = f" ({each.reference})" if each.reference else ""
        lines.append(f"Row {each.row + 1:,}{reference}: {with_flags(each.why)}")
    click.echo("\n".join(map(terminal, lines)), err=True)
