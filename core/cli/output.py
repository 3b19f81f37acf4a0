"""Results go to standard output or a file, and progress to standard error."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.progress import Progress

from ..errors import InputError

_FILE_WIDTH = 120


def output_options(*formats: str) -> Callable[..., Any]:
    """Add --format and --output. The format follows the file's ending, or else is the first of `formats`."""

    def chosen(context: click.Context, _: click.Parameter, given: str | None) -> str:
        ending = (context.params.get("output") or Path()).suffix.lstrip(".").lower()
        return given or (ending if ending in formats else formats[0])

    path = click.Path(dir_okay=False, path_type=Path)
    output = click.option("--output", type=path, metavar="FILE", is_eager=True, help="Write to this file.")
    form = click.option(
        "--format", "form", type=click.Choice(formats), callback=chosen, help=f"({formats[0]})"
    )
    return lambda command: form(output(command))


def write(result: str | bytes | RenderableType, output: Path | None) -> None:
    """Text and bytes go out as they are; anything else is drawn by Rich, in colour on a terminal."""
    if not isinstance(result, str | bytes):
        if output is None and Console().is_terminal:
            Console().print(result)
            return
        Console(file=(drawn := io.StringIO()), width=_FILE_WIDTH, color_system=None).print(result)
        result = "".join(f"{line.rstrip()}\n" for line in drawn.getvalue().splitlines())
    data = result.encode() if isinstance(result, str) else result
    if output is None:
        click.echo(data, nl=False)
        return
    try:
        output.write_bytes(data)
    except OSError as fault:
        raise InputError(f"'{output}' cannot be written: {fault.strerror}.") from fault


def as_json(plain: Any) -> str:
    return json.dumps(plain, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of (done, total). The bar shows on a terminal only."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
