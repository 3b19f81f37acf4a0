"""The methods to compare: set up alike, so that only the method differs, and named."""

from collections.abc import Sequence
from dataclasses import replace

from lazypath.core.costs import Costs
from lazypath.core.data.names import distinct_names
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup

MOST_PATHS = 4


def choice_of(setup: Setup) -> str:
    """The method's or the criterion's name, as `Setup.named` takes it."""
    return setup.method or setup.settings["criterion"]


def alike(rival: Setup, setup: Setup) -> Setup:
    """The rival with `setup`'s costs and, if both are plain walks, any options that it leaves unset."""
    options = dict(rival.options)
    if setup.method is None and rival.method is None:
        suited = Setup.named(choice_of(setup)).options
        options = {
            name: value for name, value in setup.options.items() if suited.get(name) != value
        } | options
    return replace(rival, options=options, costs=setup.costs)


def same_method(first: Setup, second: Setup) -> bool:
    return first.method == second.method and first.settings == second.settings


def swapped(rivals: Sequence[Setup], old: Setup, new: Setup) -> tuple[Setup, ...]:
    """The rivals once `new` is the main method. If it was one of them, `old` takes its place."""

    def is_new(rival: Setup) -> bool:
        return same_method(rival, Setup.named(choice_of(new))) or same_method(alike(rival, new), new)

    # A plain walk gets its options from the main method.
    former = old if old.method or new.method else Setup.named(choice_of(old))
    return tuple(former if is_new(rival) else rival for rival in rivals)


def usual_rival(setup: Setup) -> Setup:
    return Setup.named("hellinger" if choice_of(setup) == "info-gain" else "info-gain")


def setups_named(methods: Sequence[str | Setup], costs: Costs | None = None) -> list[Setup]:
    """Two to four methods or criteria. A single one gets its usual rival."""
    given = dict.fromkeys([methods] if isinstance(methods, str) else methods)
    setups = [each if isinstance(each, Setup) else Setup.named(each, costs) for each in given]
    if len(setups) > MOST_PATHS:
        raise InputError(f"At most {MOST_PATHS} fit side by side, not {len(setups)}. For more, use evaluate.")
    return [*setups, replace(usual_rival(setups[0]), costs=costs)] if len(setups) == 1 else setups


def setup_names(setups: Sequence[Setup]) -> tuple[str, ...]:
    """Short titles, with their options only where two would otherwise be the same."""
    short = [setup.short_title for setup in setups]
    return distinct_names(
        name if short.count(name) == 1 else setup.title for name, setup in zip(short, setups, strict=True)
    )
