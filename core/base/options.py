"""An estimator's options: the kinds of constraint that it declares in `_constraints`, and how a trace holds them."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from lazypath.core.algorithms.lazy import DISTANCES
from lazypath.core.costs import Costs
from lazypath.core.criteria import CRITERIA, Criterion
from lazypath.core.data.binning import NUMERIC
from lazypath.core.data.reading.limits import ceiling, who_can_raise
from lazypath.core.errors import InputError, Option, unknown
from lazypath.core.trace import Member, Receipt, Trace

# The options whose value is one of a few names. The app offers them as lists.
CHOICES: dict[str, Collection[str]] = {
    "criterion": CRITERIA.keys(),
    "numeric": tuple(NUMERIC),
    "distance": tuple(DISTANCES),
    "on_empty": ("stop", "retry"),
    "missing": ("join", "category"),
}

# The options that multiply the work, with the most that a `Setup` takes unless LAZYPATH_MAX_PATHS or the like
# says otherwise. Bins and neighbours need no default, since the table bounds them, as it does all other options.
_USUAL_CEILINGS = {"paths": 10_000, "trees": 1_000, "bins": None, "neighbors": None}

# Takes an option's name and value, and raises InputError if the value cannot be used.
Constraint = Callable[[str, Any], None]


def check_ceilings(options: Mapping[str, Any]) -> None:
    """Refuse more work than whoever started the program allows. The options have passed their constraints."""
    for name, usual in _USUAL_CEILINGS.items():
        if (value := options.get(name)) and (most := ceiling(f"max_{name}") or usual) and value > most:
            raise InputError(
                "The value of ",
                Option(name),
                f" is over the limit of {most:,}. ",
                who_can_raise(f"max_{name}"),
            )


def _requiring(allows: Callable[[Any], bool], wanted: str, words: Collection[str | None] = ()) -> Constraint:
    """`words` are allowed too, such as "auto" or None."""

    def check(name: str, value: Any) -> None:
        if not (value in words if value is None or isinstance(value, str) else allows(value)):
            choices = " or ".join([wanted, *map(repr, words)])
            raise InputError("The value of ", Option(name), f" must be {choices}, not {value!r}.")

    return check


def _is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def whole(least: int, *words: str | None) -> Constraint:
    return _requiring(lambda value: _is_whole(value, least), f"a whole number from {least} up", words)


def number(low: float, high: float, *words: str | None) -> Constraint:
    return _requiring(
        lambda value: isinstance(value, Real) and low <= cast(float, value) <= min(high, 1e300),
        f"a number from {low} {'up' if high == math.inf else f'to {high}'}",
        words,
    )


def choice(name: str, value: Any) -> None:
    """One of the option's `CHOICES`."""
    if not isinstance(value, str) or value not in CHOICES[name]:
        what = "criterion" if name == "criterion" else "value"
        raise InputError("Check ", Option(name), ". ", unknown(what, value, CHOICES[name]))


def criterion_or_name(name: str, value: Any) -> None:
    if isinstance(value, type) and issubclass(value, Criterion):
        raise InputError("Give ", Option(name), f" an instance, {value.__name__}(), and not the class.")
    if not isinstance(value, Criterion):
        choice(name, value)


FLAG = _requiring(lambda value: isinstance(value, bool | np.bool_), "True or False")
COSTS = _requiring(lambda value: isinstance(value, Costs), "a Costs", [None])
SEED = _requiring(
    lambda value: isinstance(value, np.random.RandomState) or _is_whole(value, 0),
    "a whole number from 0 up or a RandomState",
    [None],
)
BINNING: dict[str, Constraint] = {"numeric": choice, "bins": whole(2), "max_cuts": whole(1, "auto", None)}


def text(name: str, value: Any) -> None:
    if not isinstance(value, str):
        raise InputError("The value of ", Option(name), f" must be text, not {value!r}.")


def plain_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as JSON can hold them. An object, such as a criterion, is written as its repr."""
    values = {name: each.item() if isinstance(each, np.generic) else each for name, each in options.items()}
    return {name: each if _is_plain(each) else repr(each) for name, each in values.items()}


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))


def with_legend(trace: Trace, criterion: Criterion) -> Trace:
    """Views cannot look up a criterion that was given as an object, so the trace carries its words."""
    receipt, steps = trace.receipt or Receipt(), []
    for step in trace.steps:
        candidates = tuple(
            each if each.score is None else replace(each, working=tuple(criterion.working(each, receipt)))
            for each in step.candidates
        )
        steps.append(replace(step, candidates=candidates))
    members = tuple(Member(each.weight, with_legend(each.trace, criterion)) for each in trace.members)
    return replace(trace, steps=tuple(steps), members=members, legend=criterion.legend)
