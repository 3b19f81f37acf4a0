"""Numbers that are worked out from others: a total, a copy in another unit, a product or a ratio.

A product is a sum of logarithms, so one search finds both kinds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lazypath.core.data.arrays import Flags, Floats

# The parts must leave less than this share of a column's variance unexplained.
_UNEXPLAINED = 0.01
_MOST_ROWS, _LEAST_ROWS, _ROWS_PER_COLUMN = 2_000, 20, 4
_MOST_DECIMALS = 6
_NOISE = 1e-9  # of floating point, relative to a number's size


@dataclass(frozen=True, eq=False)
class Formula:
    """`result` is `constant` plus the weighted `parts`, or for a `product`, times the parts to those powers.

    If it is not `exact`, each row is off by an error of its own, and keeps that error when its parts change.
    """

    result: int
    parts: tuple[int, ...]
    weights: Floats
    constant: float
    product: bool
    decimals: int | None
    exact: bool = True

    @property
    def columns(self) -> tuple[int, ...]:
        return (*self.parts, self.result)

    @property
    def tolerance(self) -> float:
        """The error that rounding explains. Each rounded column can add half a unit."""
        return len(self.columns) / 2 + _NOISE

    def of(self, values: Floats) -> Floats:
        parts = values[list(self.parts)]
        with np.errstate(all="ignore"):
            if self.product:
                return self.constant * (parts ** self.weights[:, None]).prod(axis=0)
            return self.constant + self.weights @ parts

    def holds(self, values: Floats) -> Flags:
        errors = self._errors(values)
        return ~(errors > self.tolerance) if self.exact else ~np.isinf(errors)

    def follow(self, values: Floats, own: Floats, moved: Flags) -> None:
        new = self.of(values)
        if not self.exact:
            old = self.of(own[:, None])[0]
            scales = self.product and old != 0
            new = new * own[self.result] / old if scales else new + own[self.result] - old
        rows = moved[list(self.parts)].any(axis=0) & np.isfinite(new)
        values[self.result, rows] = new[rows] if self.decimals is None else new[rows].round(self.decimals)

    def error(self, values: Floats) -> float:
        """The largest in any row."""
        errors = self._errors(values)
        return float(errors[np.isfinite(errors)].max(initial=0))

    def _errors(self, values: Floats) -> Floats:
        """In units of the result's last digit."""
        result = values[self.result]
        unit = _NOISE * (1 + np.abs(result)) if self.decimals is None else 10.0**-self.decimals
        return np.abs(self.of(values) - result) / unit


def formulas(values: Floats, numbers: Sequence[int]) -> list[Formula]:
    """Among the attributes `numbers` of `values[attribute, row]`. No result has two formulas, or feeds itself."""
    rows = np.random.default_rng(0).permutation(values.shape[1])[:_MOST_ROWS]
    sample = values[:, rows]
    terms = sample[list(numbers)]
    found = []
    with np.errstate(all="ignore"):
        for product in (False, True):
            for places, weights in _relations(
                np.log(np.where(terms > 0, terms, np.nan)) if product else terms
            ):
                columns = [numbers[place] for place in places]
                if each := _solved(sample, columns, weights, product):
                    found.append(replace(each, exact=each.error(values) <= each.tolerance))
    kept: list[Formula] = []
    for each in sorted(found, key=lambda each: (not each.exact, len(each.parts))):
        taken = {column for other in kept for column in other.columns}
        if each.result not in taken and (each.exact or taken.isdisjoint(each.parts)):
            kept.append(each)
        elif each.exact and _feeds_only(each, kept):
            kept.insert(0, each)
    return kept


def decimals_of(cells: Floats) -> int | None:
    """How many decimal places a column is written with, or None if it is not rounded."""
    known = cells[~np.isnan(cells)]
    with np.errstate(all="ignore"):
        return next((n for n in range(_MOST_DECIMALS + 1) if (known.round(n) == known).all()), None)


def _feeds_only(formula: Formula, others: Sequence[Formula]) -> bool:
    """Whether it can be worked out before all the others, as a subtotal is."""
    return {each.result for each in others}.isdisjoint(formula.columns)


def _relations(terms: Floats) -> Iterator[tuple[list[int], Floats]]:
    """Columns whose weighted sum is nearly constant, with the weights. The last weight is -1."""
    places, complete = _complete_block(terms)
    block = terms[places][:, complete]
    scale = np.linalg.norm(block - block.mean(axis=1, keepdims=True), axis=1) if places else np.empty(0)
    varies = np.isfinite(scale) & (scale > 0) & (np.ptp(block, axis=1) > 0) if places else scale > 0
    if varies.sum() < 2:
        return
    places, block, scale = np.compress(varies, places).tolist(), block[varies], scale[varies]
    block = (block - block.mean(axis=1, keepdims=True)) / scale[:, None]
    unexplained = np.diag(np.linalg.qr(block.T, mode="r")) ** 2
    for last in np.flatnonzero(unexplained < _UNEXPLAINED):
        earlier = np.flatnonzero(unexplained[:last] > _NOISE)
        weights, left, worth = _regression(block[earlier], block[last])
        parts = earlier[worth > max(left, _NOISE**2)]
        weights, left, _ = _regression(block[parts], block[last])
        if left < _UNEXPLAINED:
            yield (
                [places[each] for each in (*parts, last)],
                np.append(weights * scale[last] / scale[parts], -1),
            )


def _complete_block(terms: Floats) -> tuple[list[int], Flags]:
    """As many columns as leave enough rows with no missing value, and those rows."""
    known, places = ~np.isnan(terms), list[int]()
    complete = np.ones(terms.shape[1], dtype=bool)
    for place in np.argsort(-known.sum(axis=1), kind="stable").tolist():
        if (complete & known[place]).sum() >= max(_LEAST_ROWS, _ROWS_PER_COLUMN * (len(places) + 1)):
            places.append(place)
            complete &= known[place]
    return sorted(places), complete


def _regression(parts: Floats, result: Floats) -> tuple[Floats, float, Floats]:
    """The weights, the sum of squared errors, and how much that sum would grow without each part."""
    inverse = np.linalg.pinv(parts.T)
    weights = inverse @ result
    return weights, float(((weights @ parts - result) ** 2).sum()), weights**2 / (inverse**2).sum(axis=1)


def _solved(values: Floats, columns: list[int], weights: Floats, product: bool) -> Formula | None:
    """The relation as a formula for the column that most looks like its result, if it has such a form."""
    found = []
    for place, result in enumerate(columns):
        own = np.delete(-weights / weights[place], place)
        if product and (np.abs(own - own.round()).max() > 0.1 or not own.round().all()):
            continue
        parts = tuple(each for each in columns if each != result)
        rough = Formula(
            result, parts, own.round() if product else own, 0, product, decimals_of(values[result])
        )
        found.append(_plainest(rough, values))

    def likeness(formula: Formula) -> tuple[int, ...]:
        fits = formula.error(values) <= formula.tolerance
        if product:
            return fits, formula.decimals is None, len(np.unique(values[formula.result])), formula.result
        return fits, bool((formula.weights > 0).all()), formula.result

    return max(found, key=likeness, default=None)


def _plainest(formula: Formula, values: Floats) -> Formula:
    """With its constant, and with the number of digits in its weights that fits best: 2.54, not 2.5399."""
    tries = []
    for digits in (1, 2, 3, 4, 6, 12):
        weights = np.array([float(f"{each:.{digits}g}") for each in formula.weights])
        bare = replace(formula, weights=weights, constant=float(formula.product))
        result, given = values[formula.result], bare.of(values)
        constants = result / given if formula.product else result - given
        constant = np.median(constants[np.isfinite(constants)])
        tries += [bare, replace(bare, constant=float(f"{constant:.{digits}g}"))]
    return min(tries, key=lambda each: max(each.error(values), 0.5 + _NOISE))
