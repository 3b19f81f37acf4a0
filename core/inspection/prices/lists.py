"""Costs as two tables that a person edits, in the app or in a spreadsheet, and back again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import pandas as pd

from lazypath.core.costs import CostModel, Costs, read_costs
from lazypath.core.costs.costs import class_name
from lazypath.core.costs.file import is_cost_file
from lazypath.core.errors import InputError

PREDICTED = "Predicted"
_ACTUALLY = "Actually "
_AMOUNTS = {"Price": "tests", "Wait": "waits", "Check": "checks", "Repair": "repairs"}


def matrix_frame(costs: Costs, classes: Sequence[str]) -> pd.DataFrame:
    """A row for each predicted class. Every row and column says which it is, so no reader can turn it."""
    frame = pd.DataFrame(
        CostModel(costs, classes, ()).mistakes, columns=[_ACTUALLY + name for name in classes]
    )
    frame.insert(0, "Label given", [f"{PREDICTED} {name}" for name in classes])
    return frame


def prices_frame(costs: Costs, attributes: Sequence[str]) -> pd.DataFrame:
    amounts = {
        heading: [getattr(costs, part).get(name, 0.0) for name in attributes]
        for heading, part in _AMOUNTS.items()
    }
    groups = [costs.groups.get(name, ("", float("nan"))) for name in attributes]
    columns = {
        "Attribute": list(attributes),
        "Price": amounts["Price"],
        "Group": [group for group, _ in groups],
        "Discounted": [price for _, price in groups],
        "Wait": amounts["Wait"],
        "Blocking": [name in costs.blocking for name in attributes],
        "Check": amounts["Check"],
        "Repair": amounts["Repair"],
    }
    return pd.DataFrame(columns)


def with_mistakes(costs: Costs, classes: Sequence[str], changes: Mapping[tuple[str, str], Any]) -> Costs:
    """`changes` are by (predicted, actual)."""
    named = {
        (class_name(predicted, classes), class_name(actual, classes)): cost
        for (predicted, actual), cost in costs.mistakes.items()
    }
    return replace(costs, mistakes={**named, **changes})


def matrix_edited(costs: Costs, classes: Sequence[str], edits: Mapping[int, Mapping[str, Any]]) -> Costs:
    """`edits` hold new cells of `matrix_frame`, by row and heading."""
    changes = {
        (classes[int(row)], heading.removeprefix(_ACTUALLY)): cost
        for row, cells in edits.items()
        for heading, cost in cells.items()
    }
    return with_mistakes(costs, classes, changes)


def prices_edited(costs: Costs, attributes: Sequence[str], edits: Mapping[int, Mapping[str, Any]]) -> Costs:
    """`edits` hold new cells of `prices_frame`, by row and heading. A test joins a group at full price."""
    parts: dict[str, Any] = {part: dict(getattr(costs, part)) for part in (*_AMOUNTS.values(), "groups")}
    blocking = set(costs.blocking)
    for row, cells in edits.items():
        name = attributes[int(row)]
        for heading in _AMOUNTS.keys() & cells.keys():
            parts[_AMOUNTS[heading]][name] = cells[heading]
        if "Blocking" in cells:
            (blocking.add if cells["Blocking"] else blocking.discard)(name)
        group, discounted = parts["groups"].pop(name, ("", parts["tests"].get(name, 0.0)))
        if group := (cells.get("Group", group) or "").strip():
            parts["groups"][name] = (group, cells.get("Discounted", discounted))
        elif cells.get("Discounted") is not None and "Group" not in cells:
            raise InputError(f"'{name}' is in no group, so it has no discounted price. Name its group first.")
    return replace(costs, blocking=blocking, **parts)


def files_loaded(costs: Costs, files: Mapping[str, bytes]) -> Costs:
    """A cost file replaces all the costs; a sheet only the prices or the matrix, whichever it holds."""
    found = []
    for name, data in sorted(files.items(), key=lambda file: not is_cost_file(file[1])):
        try:
            found.append(read_costs(data))
        except InputError as fault:
            raise InputError(f"{name}: {fault}") from fault
    new = reduce(Costs.overlaid, found)
    if any(map(is_cost_file, files.values())):
        return new
    tests = new if new.attributes else costs
    return replace(tests, mistakes=new.mistakes or costs.mistakes, resources=costs.resources)
