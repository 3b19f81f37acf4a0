"""The early stop that an uneven cost matrix needs.

A lazy walk nearly always ends in rows of one class, where no cost matrix can change the label. So where
some mistakes cost more than others, these functions set `min_node="sqrt"`. They set it as an ordinary option
of the `Setup`, so that it is shown, can be changed, and goes into every export.
"""

from collections.abc import Sequence
from dataclasses import replace

from lazypath.core.costs import CostModel, Costs
from lazypath.core.estimators import Setup


def uneven(costs: Costs | None, classes: Sequence[str]) -> bool:
    """Whether some mistakes cost more than others."""
    return CostModel(costs or Costs(), classes, ()).uneven


def suited_to_costs(setup: Setup, classes: Sequence[str]) -> Setup:
    """The setup with the early stop, if its matrix is uneven and no `min_node` was chosen."""
    if uneven(setup.costs, classes) and "min_node" in setup.settings:
        return replace(setup, options={"min_node": "sqrt", **setup.options})
    return setup


def with_costs(setup: Setup, costs: Costs | None, classes: Sequence[str]) -> Setup:
    """The setup under other costs. The early stop changes only when the matrix becomes uneven, or even."""
    before, after = uneven(setup.costs, classes), uneven(costs, classes)
    changed = replace(setup, costs=costs)
    if after and not before:
        return suited_to_costs(changed, classes)
    if before and not after and setup.options.get("min_node") == "sqrt":
        options = {name: value for name, value in setup.options.items() if name != "min_node"}
        return replace(changed, options=options)
    return changed
