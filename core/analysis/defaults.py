"""The method that a table gets, from whatever the user has said about it."""

from collections.abc import Mapping
from typing import Any

from lazypath.core.costs import Costs
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError, Message, Option
from lazypath.core.estimators import Setup
from lazypath.core.inspection.prices.early_stop import suited_to_costs
from lazypath.core.samples import Sample
from lazypath.core.trace import Frozen

# A smaller table has too few rows for a guide to learn from.
GUIDED_ROWS = 100


def choose_setup(
    table: Table,
    method: str | None = None,
    options: Mapping[str, Any] = Frozen(),
    costs: Costs | None = None,
    sample: Sample | None = None,
) -> Setup:
    """`method` may also name a criterion. A choice that would have no effect is refused."""
    if table.explains_model and (method or options or costs):
        way_out = (
            "" if table.model is not None else Message(" To use them, set ", Option("predictions"), " to ''.")
        )
        raise InputError(
            "The labels come from your model here, so a method, its options and costs do not apply.", way_out
        )
    if table.options.classes and not table.explains_model:
        raise InputError(
            Option("classes"),
            " names a model's classes, so it needs ",
            Option("predictions"),
            " or ",
            Option("model"),
            ".",
        )
    named = Setup.named(method) if method else _default(table, options, sample)
    setup = Setup(named.method, {**named.options, **options}, costs)
    if costs:
        table.require_classes("A cost file")
    if setup.method != "guided":
        table.require_classes(setup.short_title)
    if costs and not method and "criterion" not in options:
        # A walk that the user named runs as published.
        return suited_to_costs(setup, [str(label) for label in table.y.dropna().unique()])
    return setup


def _default(table: Table, options: Mapping[str, Any], sample: Sample | None) -> Setup:
    guided = Setup("guided")
    suits_guided = options.keys() <= guided.settings.keys()
    # Most samples were chosen for what the plain walk shows on them.
    is_for_guided = sample.suggestions[0].method == "guided" if sample else table.y.count() >= GUIDED_ROWS
    return guided if suits_guided and (table.amount or is_for_guided) else Setup()
