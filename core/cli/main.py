"""The group of commands. Each is imported when it is asked for, so that the app opens without delay."""

import errno
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from lazypath.core.errors import OUT_OF_MEMORY, InputError
from lazypath.core.report.common.escape import terminal

from .destinations import check_destinations
from .flags import with_flags

_COMMANDS = {
    "app": "Open the app.",
    "inspect": "Show how a file was read.",
    "explain": "Explain one row's label, step by step.",
    "predict": "Give every row of a file a label and a rule.",
    "overview": "Show a table's segments, errors and groups.",
    "diff": "Show what changed between two periods or two models.",
    "compare": "Show where criteria or methods part ways on one row.",
    "evaluate": "Cross-validate methods on one or more tables.",
    "study": "Rerun a paper's study.",
    "clean": "Spend a budget on cleaning dirty data.",
    "publish": "Write a lesson as one file that needs no server.",
    "worksheet": "Write a printable worksheet, or its answer key.",
}


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f".{name}", __package__), name) if name in _COMMANDS else None

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def resolve_command(self, context: click.Context, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(context, args)
        if command and not context.resilient_parsing:
            check_destinations(click.Context(command, context, resilient_parsing=True), arguments)
        return name, command, arguments

    def main(self, *args: Any, **how: Any) -> Any:
        try:
            with _exiting_on_sigterm():
                return super().main(*args, **how)
        except MemoryError:
            message = OUT_OF_MEMORY
        except OSError as fault:
            if fault.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            message = f"The result cannot be written: {fault.strerror}."
            sys.stdout = None  # Otherwise Python tries to write it again as it exits.
        click.echo(f"Error: {message}", err=True)
        sys.exit(1)

    def invoke(self, context: click.Context) -> Any:
        told: set[str] = set()

        def tell_once(message: Warning | str, *_: Any, **__: Any) -> None:
            if str(message) not in told:
                told.add(str(message))
                self._tell(context, "Warning", message)

        with warnings.catch_warnings():
            warnings.showwarning = tell_once
            try:
                return super().invoke(context)
            except InputError as fault:
                self._tell(context, "Error", fault)
                context.exit(2)

    def _tell(self, context: click.Context, kind: str, fault: Exception | str) -> None:
        # An exception's first argument is its message, which may name options.
        message = fault if isinstance(fault, str) or len(fault.args) != 1 else fault.args[0]
        command = self.get_command(context, context.invoked_subcommand or "app")
        text = with_flags(message if isinstance(message, str) else str(message), command)
        click.echo(f"{kind}: {terminal(text)}", err=True)


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """SIGTERM unwinds as Ctrl+C does, which ends any workers and removes a half-written file."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="lazypath", prog_name="lazypath")
@click.pass_context
def main(context: click.Context) -> None:
    """See why a row got its label. Without a command, the app opens.

    DATA is a file, or the name of a sample. Try: lazypath explain iris --row 51
    """
    if context.invoked_subcommand is None:
        from .app import app

        app.invoke(app.make_context("app", [], context))
