"""How the held-out total cost moves as the price of a mistake moves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.costs import CostModel, Costs
from lazypath.core.errors import InputError, unknown
from lazypath.core.estimators import Setup
from lazypath.core.evaluation.held_out import Groups, HeldOutLabels, held_out
from lazypath.core.progress import Progress, portion, unwatched

from .early_stop import with_costs
from .lists import with_mistakes

FACTORS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)

Mistake = tuple[str, str]  # (predicted, actual)


@dataclass(frozen=True)
class PricePoint:
    """The method at one price, and three held-out totals, each of mistakes and tests together."""

    price: float
    setup: Setup
    total: float
    accuracy: float
    test_nothing: float
    ignore_costs: float
    beats_trivial: bool


@dataclass(frozen=True)
class PriceSweep:
    """`mistake` is None where all mistakes moved in proportion; a price is then the dearest one's."""

    mistake: Mistake | None
    now: float
    points: tuple[PricePoint, ...]
    description: str
    min_node_added: bool

    @property
    def current(self) -> PricePoint:
        return min(self.points, key=lambda point: abs(point.price - self.now))


def price_sweep(
    setup: Setup,
    X: pd.DataFrame,
    y: pd.Series,
    mistake: Mistake | None,
    *,
    groups: Groups = "copies",
    times: pd.Series | None = None,
    factors: Sequence[float] = FACTORS,
    progress: Progress = unwatched,
) -> PriceSweep:
    """Refit the method at each multiple of a mistake's price.

    "Test nothing" gives every row the one label that costs least in all. "Ignore the costs" is the
    same method, fitted without any costs and then billed for its tests and mistakes.
    """
    runs, done = len(factors) + 1, 0

    def labelled(method: Setup) -> HeldOutLabels:
        nonlocal done
        part = portion(progress, done, done + 1, runs)
        held = held_out(method.build(), X, y, groups=groups, times=times, progress=part)
        done += 1
        return held

    ignoring = labelled(replace(setup, costs=None))
    base = CostModel(setup.costs or Costs(), ignoring.class_names, tuple(map(str, X.columns)))
    now, points, added = _price(base, mistake), [], False
    # A free mistake has no multiples, so it moves around the dearest one's price instead.
    centre = now or float(base.mistakes.max()) or 1.0
    for price in sorted({now, *(centre * factor for factor in factors[now == 0 :])}):
        cost_model = replace(base, costs=_repriced(base, mistake, price))
        method = with_costs(setup, cost_model.costs, base.classes)
        added |= "min_node" in method.options.keys() - setup.options.keys()
        held = labelled(method)
        billed = (
            cost_model.mistakes[ignoring.outcomes.given, ignoring.actual].sum()
            + cost_model.total(ignoring.outcomes.tested).sum()
        )
        points.append(
            PricePoint(
                price=price,
                setup=method,
                total=held.total_cost,
                accuracy=held.accuracy,
                test_nothing=held.trivial.total_cost,
                ignore_costs=float(billed),
                beats_trivial=held.beats_trivial,
            )
        )
    return PriceSweep(mistake, now, tuple(points), ignoring.description, added)


def testing_nothing(costs: Costs | None) -> Setup:
    """The baseline that gives every row the cheapest label."""
    return Setup(options={"max_depth": 0}, costs=costs)


def dearest_mistakes(costs: Costs, classes: Sequence[str], label: str, most: int = 50) -> list[Mistake]:
    """The mistakes to offer for a sweep: the dearest first and, among equals, those that give `label`."""
    matrix = CostModel(costs, classes, ()).mistakes
    pairs = np.argwhere(~np.eye(len(classes), dtype=bool)).tolist()
    pairs.sort(key=lambda pair: (-matrix[*pair], classes[pair[0]] != label, classes[pair[1]] != label))
    return [(classes[predicted], classes[actual]) for predicted, actual in pairs[:most]]


def _price(cost_model: CostModel, mistake: Mistake | None) -> float:
    if mistake is None:
        if not cost_model.mistakes.any():
            raise InputError("Every mistake is free, so there is no price to move in proportion.")
        return float(cost_model.mistakes.max())
    for name in mistake:
        if name not in cost_model.classes:
            raise unknown("class", name, cost_model.classes)
    return float(cost_model.mistakes[*map(cost_model.classes.index, mistake)])


def _repriced(cost_model: CostModel, mistake: Mistake | None, price: float) -> Costs:
    classes, matrix = cost_model.classes, cost_model.mistakes
    if price == _price(cost_model, mistake):
        return cost_model.costs
    if mistake:
        return with_mistakes(cost_model.costs, classes, {mistake: price})
    scaled = matrix * price / matrix.max()
    changes = {(classes[p], classes[a]): float(scaled[p, a]) for p, a in np.argwhere(matrix)}
    return with_mistakes(cost_model.costs, classes, changes)
