"""Each file that a command will write can be written, and is none of those that it reads.

A command needs no check of its own. It writes to its parameters of the type `DESTINATION`. It reads its
arguments, and each option that is a `click.Path` or has FILE in its metavar.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from lazypath.core.errors import InputError
from lazypath.core.files import check_replaceable, is_stream, replace_file

DESTINATION = click.Path(dir_okay=False, readable=False, path_type=Path)


def check_destinations(context: click.Context, arguments: list[str]) -> None:
    """Called before the command starts, so that no work is lost to a mistyped folder."""
    command = context.command
    # The words as typed: a parameter's callback may replace a file's name by its content.
    typed = command.make_parser(context).parse_args(list(arguments))[0]
    named = [(each, word) for each in command.params for word in _words(typed.get(str(each.name)))]
    written = {each.opts[0]: Path(word) for each, word in named if each.type is DESTINATION}
    if not written or typed.get("help") is True:
        return
    read = [path for each, word in named if _is_read(each) for path in _files_behind(word)]
    flags: dict[str, str] = {}
    for flag, path in written.items():
        with _writing(path):
            _refuse_if_among(path, read)
            check_replaceable(path)
        if (other := flags.setdefault(os.path.realpath(path), flag)) != flag:
            raise InputError(f"{other} and {flag} name the same file, '{path}'.")


def check_not_imported(path: Path) -> None:
    """A model may come from a module, or import some, which no parameter names as files."""
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    with _writing(path):
        _refuse_if_among(path, (Path(name) for name in modules if isinstance(name, str)))


def save(data: bytes | Iterable[bytes], path: Path) -> None:
    """Replace the file in one step."""
    check_not_imported(path)
    with _writing(path):
        replace_file(path, data)


def _words(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)]


def _is_read(parameter: click.Parameter) -> bool:
    names_a_file = isinstance(parameter.type, click.Path) or "FILE" in (parameter.metavar or "")
    return (names_a_file or isinstance(parameter, click.Argument)) and parameter.type is not DESTINATION


def _files_behind(word: str) -> list[Path]:
    """A sample's files, a folder's tables, or a file and the other half of its C4.5 pair."""
    from lazypath.core.data.reading.formats.source import file_pair, tables_in
    from lazypath.core.samples import SAMPLES

    path = Path(os.path.expanduser(word))  # noqa: PTH111  Path's own raises for an unknown user.
    with suppress(OSError, ValueError):  # The command itself says why it cannot read this.
        if word in SAMPLES and not path.is_file():
            return [each for each in (SAMPLES[word].path, SAMPLES[word].costs_path) if each]
        tables = tables_in(path) if path.is_dir() else [path]
        return [each for table in tables for each in file_pair(table) if each]
    return []


def _refuse_if_among(path: Path, read: Iterable[Path]) -> None:
    if not path.is_file():
        return
    for each in read:
        if os.path.exists(each) and path.samefile(each):  # noqa: PTH110  Path's own may raise.
            same = "" if path == each else f" as '{each}'"
            raise InputError(f"This would overwrite '{path}', which is being read{same}. Name another file.")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        cause = "Its folder does not exist" if isinstance(fault, FileNotFoundError) else fault.strerror
        kept = os.path.isfile(path) and not is_stream(path)  # noqa: PTH113
        raise InputError(
            f"'{path}' cannot be written: {cause}." + (" The earlier file is unchanged." if kept else "")
        ) from fault
