"""Results go to standard output or a file, and progress to standard error."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.progress import Progress

from lazypath.core.errors import InputError, Option
from lazypath.core.trace.sql import dialect_named

from .destinations import DESTINATION, save

_FILE_WIDTH = 120
_TEXT_ENDINGS = ("", "txt", "log", "out")


output_option = click.option(
    "--output", type=DESTINATION, metavar="FILE", is_eager=True, help="Write to this file."
)


dialect_option = click.option(
    "--dialect",
    metavar="NAME",
    callback=lambda _context, _flag, name: None if name is None else dialect_named(name),
    help="Write SQL for this database, such as mysql, postgres, sqlite, tsql, bigquery or spark.",
)


def output_options(*formats: str) -> Callable[..., Any]:
    """Add --format and --output. The format follows the file's ending, or else is the first of `formats`."""

    def chosen(context: click.Context, _: click.Parameter, given: str | None) -> str:
        output = context.params.get("output")
        if given == "xlsx" and output is None and sys.stdout.isatty():
            raise InputError("A workbook cannot be shown in a terminal. Name a file with --output.")
        ending = (output or Path()).suffix.lstrip(".").lower()
        if given or ending in formats:
            return given or ending
        if ending not in _TEXT_ENDINGS:
            raise InputError(
                f"This command cannot write a .{ending} file. Choose a --format: {', '.join(formats)}."
            )
        return formats[0]

    about = f"Unset, it follows --output's ending, or is {formats[0]}."
    form = click.option("--format", "form", type=click.Choice(formats), callback=chosen, help=about)
    return lambda command: form(output_option(command))


def write(result: str | bytes | RenderableType, output: Path | None) -> None:
    """Text and bytes go out as they are; anything else is drawn by Rich, in colour on a terminal."""
    if not isinstance(result, str | bytes):
        if output is None and Console().is_terminal:
            Console().print(result)
            return
        Console(file=(drawn := io.StringIO()), width=_FILE_WIDTH, color_system=None).print(result)
        result = "".join(f"{line.rstrip()}\n" for line in drawn.getvalue().splitlines())
    data = result.encode() if isinstance(result, str) else result
    if output is not None:
        save(data, output)
        return
    if sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with ", Option("output"), ".")
    # An unbuffered stream takes only what fits on a full disk, and fails when it is given the rest.
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def as_json(plain: Any) -> str:
    return json.dumps(plain, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


@contextmanager
def progress(what: str) -> Iterator[Callable[[float, float], None]]:
    """Yields a function of (done, total). The bar shows on a terminal only."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
