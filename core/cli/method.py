"""The flags that choose a method."""

import ast
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import click

from lazypath.core.analysis.defaults import GUIDED_ROWS, choose_setup
from lazypath.core.costs import Costs, read_costs
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.binning import NUMERIC
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison_setups import setup_names
from lazypath.core.samples import SAMPLES, sample_named

from .reading import assignments, is_sample

costs_option = click.option(
    "--costs",
    metavar="FILE",
    multiple=True,
    callback=lambda _, __, files: _costs(files),
    help="A cost file (TOML), a CSV of prices or mistakes, or a sample's name. Repeatable.",
)
_FLAGS = [
    click.option("--criterion", metavar="NAME", help=f"One of {', '.join(CRITERIA)}."),
    click.option("--numeric", metavar="WAY", help=f"How numbers are tested: {', '.join(NUMERIC)}."),
    click.option("--bins", type=int, metavar="N", help="How many bins (5)."),
    click.option("--neighbors", type=int, metavar="K", help="Walk on the K nearest rows only."),
    click.option(
        "--option",
        "others",
        metavar="NAME=VALUE",
        multiple=True,
        callback=assignments,
        help="Any other option of the method, such as max_depth=3. Repeatable.",
    ),
    costs_option,
]


def tuning_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags for a method's options, and pass them on as `options` and `costs`."""

    @functools.wraps(command)
    def with_options(*args: Any, others: dict[str, str], **flags: Any) -> Any:
        named = {name: flags.pop(name, None) for name in ("criterion", "numeric", "bins", "neighbors")}
        options = {name: _typed(text) for name, text in others.items()}
        return command(
            *args, options=options | {name: each for name, each in named.items() if each is not None}, **flags
        )

    for flag in reversed(_FLAGS):
        with_options = flag(with_options)
    return with_options


@dataclass(frozen=True)
class MethodFlags:
    """What the user said about the method. It is false if that is nothing."""

    name: str | None
    options: Mapping[str, Any]
    costs: Costs | None

    def __bool__(self) -> bool:
        return bool(self.name or self.options or self.costs)

    def setup(self, data: str, table: Table) -> Setup:
        return choose_setup(table, self.name, self.options, self.costs, sample_named(data))


def method_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --method and its options, and pass them on as `method`."""

    @click.option(
        "--method",
        metavar="NAME",
        help=f"One of {', '.join(METHODS)}, or a criterion. Unset, guided from {GUIDED_ROWS} rows up, and the "
        "plain walk for a smaller table or a sample.",
    )
    @tuning_options
    @functools.wraps(command)
    def with_method(
        *args: Any, method: str | None, options: dict[str, Any], costs: Costs | None, **flags: Any
    ) -> Any:
        return command(*args, method=MethodFlags(method, options, costs), **flags)

    return with_method


def tuned(setups: Sequence[Setup], options: Mapping[str, Any], costs: Costs | None) -> list[Setup]:
    """Give each option to those of the setups that have it, and the costs to all."""
    for name in options:
        if not any(name in setup.settings for setup in setups):
            raise InputError(f"None of {', '.join(setup_names(setups))} has the option '{name}'.")
    given = [{name: each for name, each in options.items() if name in setup.settings} for setup in setups]
    return [
        Setup(setup.method, {**setup.options, **own}, costs) for setup, own in zip(setups, given, strict=True)
    ]


def _typed(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize())
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return text


def _costs(files: tuple[str, ...]) -> Costs | None:
    found = []
    for name in files:
        try:
            costs = SAMPLES[name].costs() if is_sample(name) else read_costs(name)
        except InputError as fault:
            raise InputError(f"--costs {name}: ", fault) from fault
        if costs is None:
            raise InputError(f"The sample '{name}' comes with no costs.")
        found.append(costs)
    return functools.reduce(Costs.overlaid, found) if found else None
