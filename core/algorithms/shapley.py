"""Sampled Shapley values: how far each attribute moves a model's output from its mean over the table.

1. Take a real row, the reference, and an order of the attributes.
2. Give the reference the instance's values, one attribute at a time. Each is credited with the change that it makes.
3. Do the same in the reverse order. That makes the credit exact for attributes that act in pairs.
4. Average over references. Where the leading attributes are close, take more of them.

Steps 1 and 2 are from Štrumbelj and Kononenko (2014), and step 3 from Mitchell and others (2022). Most of the error
comes from the choice of references, so they are chosen and weighted to resemble the whole table. All instances get
the same references and orders, so an instance's values do not depend on the others in its batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.attributes import Attribute
from lazypath.core.data.dataset import Rows

# The model's output for each of any rows.
Outputs = Callable[[Rows], Floats]

_FIRST, _LEAST, _GROWTH = 64, 8, 4
# A wide table gets fewer references, so that the first round of one instance has at most this many cells.
_ROUND_CELLS = 1_000_000
_CALL_CELLS = 1_000_000
# The leaders are close if they differ by less than this many standard errors.
_CLOSE = 1.0
_QUANTILES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98)
_MOST_VALUES, _MOST_CANDIDATES, _LEAST_CANDIDATES, _CANDIDATE_CELLS = 20, 2_000, 200, 4_000_000
# In the weighting, the mean of a number counts this many times as much as any other feature.
_MEANS, _RIDGE, _PASSES = 30.0, 5.0, 6


@dataclass(frozen=True, eq=False)
class Shapley:
    """Attributes with the same number in `players` move together. `orders[reference]` lists the players.

    `rounds` has the weights of the first few references, and then those of all of them.
    """

    references: Rows
    players: Ints
    orders: Ints
    rounds: tuple[Floats, ...]

    @classmethod
    def of(cls, table: Rows, players: Ints, seed: int) -> Self:
        random, count = np.random.default_rng(seed), int(players.max()) + 1
        first = int(np.clip(_ROUND_CELLS // (2 * count * len(players)), _LEAST, _FIRST))
        size = int(np.clip(_CANDIDATE_CELLS // (10 * len(players)), _LEAST_CANDIDATES, _MOST_CANDIDATES))
        candidates = random.choice(len(table), min(size, len(table)), replace=False)
        columns = zip(table.attributes, table.cells, strict=True)
        parts = [_features(attribute, cells, candidates) for attribute, cells in columns]
        features, importance = np.vstack([each for each, _ in parts]), np.hstack([each for _, each in parts])
        chosen = _herd(features, _GROWTH * first)
        weighted = features[:, chosen] * importance[:, None]
        rounds = (_weights(weighted[:, :first]), _weights(weighted))
        orders = random.random((len(chosen), count)).argsort(axis=1)
        return cls(table.pick(candidates[chosen]), players, orders, rounds)

    def values(self, instances: Rows, outputs: Outputs) -> Floats:
        """`[instance, player]`."""
        step = max(_CALL_CELLS // self.orders.size, 1)
        pieces = (slice(start, start + step) for start in range(0, len(instances), step))
        return np.vstack([self._values(instances.pick(each), outputs) for each in pieces])

    def _values(self, instances: Rows, outputs: Outputs) -> Floats:
        few, every = self.rounds
        credits = self._credits(instances, np.arange(len(few)), outputs)
        values = few @ credits
        if len(close := np.flatnonzero(_leaders_are_close(values, credits))):
            further = np.arange(len(few), len(every))
            more = self._credits(instances.pick(close), further, outputs)
            values[close] = every @ np.concatenate([credits[close], more], axis=1)
        return values

    def _credits(self, instances: Rows, references: Ints, outputs: Outputs) -> Floats:
        """`[instance, reference, player]`."""
        count = self.orders.shape[1]
        instance, reference = (
            np.repeat(np.arange(len(instances)), len(references)),
            np.tile(references, len(instances)),
        )
        step = max(_CALL_CELLS // (2 * count * len(self.players)), 1)
        pieces = (slice(start, start + step) for start in range(0, len(instance), step))
        credits = [
            self._pair_credits(instances.pick(instance[each]), reference[each], outputs) for each in pieces
        ]
        return np.vstack(credits).reshape(len(instances), len(references), count)

    def _pair_credits(self, instances: Rows, references: Ints, outputs: Outputs) -> Floats:
        """`[pair, player]` for pairs of an instance and a reference, from one call of the model."""
        own, other, orders = instances.cells, self.references.cells[:, references], self.orders[references]
        differs, credits = np.zeros(orders.shape, dtype=bool), np.zeros(orders.shape)
        attribute, pair = np.nonzero((own != other) & ~(np.isnan(own) & np.isnan(other)))
        differs[pair, self.players[attribute]] = True
        # A player whose values the two rows share changes nothing, so it needs no step.
        pair, place = np.nonzero(np.take_along_axis(differs, orders, axis=1))
        if not len(pair):
            return credits
        moved = orders.argsort(axis=1).T[self.players][:, pair] <= place
        own, other = own[:, pair], other[:, pair]
        mixed = np.hstack([np.where(moved, own, other), np.where(moved, other, own)])
        forward, backward = outputs(Rows(instances.attributes, mixed)).reshape(2, -1)
        # The two orders swap the rows, so the gap between them ends as the opposite of what it was at the start.
        gap = forward - backward
        before, starts = np.roll(gap, 1), np.flatnonzero(np.diff(pair, prepend=-1))
        before[starts] = -gap[np.r_[starts[1:], len(gap)] - 1]
        credits[pair, orders[pair, place]] = np.nan_to_num(gap - before) / 2
        return credits


def _leaders_are_close(values: Floats, credits: Floats) -> np.ndarray:
    """Whether the two largest effects of an instance could be in the other order."""
    if values.shape[1] < 2:
        return np.zeros(len(values), dtype=bool)
    leaders = np.argsort(-np.abs(values), axis=1, kind="stable")[:, :2]
    signed = np.take_along_axis(values, leaders, axis=1)
    sizes = np.take_along_axis(credits, leaders[:, None], axis=2) * np.sign(signed)[:, None]
    error = (sizes[..., 0] - sizes[..., 1]).std(axis=1) / np.sqrt(credits.shape[1])
    return np.abs(signed[:, 0]) - np.abs(signed[:, 1]) < _CLOSE * error


def _features(attribute: Attribute, cells: Floats, candidates: Ints) -> tuple[Floats, Floats]:
    """`[feature, candidate]`, whose means are 0 over the whole table, and how much each counts in the weighting."""
    known, own = np.sort(cells[~np.isnan(cells)]), cells[candidates]
    flags, counts = [np.isnan(own)], [len(cells) - len(known)]
    if attribute.nominal:
        values, times = np.unique(known, return_counts=True)
        common = np.argsort(-times, kind="stable")[:_MOST_VALUES]
        flags, counts = [*flags, *(own == values[common, None])], [*counts, *times[common]]
    elif len(known):
        cuts = np.unique(known[(np.array(_QUANTILES) * len(known)).astype(int)])
        flags, counts = [*flags, *(own <= cuts[:, None])], [*counts, *known.searchsorted(cuts, side="right")]
    rates = np.array(counts)[:, None] / len(cells)
    # A rare value gets a larger scale, since it often has a large effect.
    features = (np.array(flags) - rates) / (rates * (1 - rates) + 0.01) ** 0.25
    importance = np.ones(len(features))
    if attribute.nominal or not len(known) or known[0] == known[-1]:
        return features, importance
    size = np.abs(known).max()
    standard = np.nan_to_num((own / size - (known / size).mean()) / (known / size).std())
    return np.vstack([features, standard]), np.r_[importance, _MEANS]


def _herd(features: Floats, size: int) -> Ints:
    """Welling's herding (2009): each next row is the one that brings the mean of the features closest to 0."""
    lengths, total = (features**2).sum(axis=0), np.zeros(len(features))
    chosen, used = np.zeros(size, dtype=np.intp), np.zeros(features.shape[1], dtype=bool)
    for place in range(size):
        if used.all():
            used[:] = False
        row = np.where(used, np.inf, 2 * total @ features + lengths).argmin()
        chosen[place], used[row] = row, True
        total += features[:, row]
    return chosen


def _weights(features: Floats) -> Floats:
    """Nearly equal weights under which the means of the features are nearly 0, as in the calibration of a survey."""
    size = features.shape[1]
    centred = features - features.mean(axis=1, keepdims=True)
    correction = np.linalg.solve(centred.T @ centred + _RIDGE * size * np.eye(size), centred.T)
    weights = np.full(size, 1 / size)
    # No weight may be negative, so it takes a few passes.
    for _ in range(_PASSES):
        weights = (weights - correction @ (features @ weights)).clip(min=0)
        weights /= weights.sum()
    return weights
