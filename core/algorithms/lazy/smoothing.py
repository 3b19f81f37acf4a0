"""Class probabilities, estimated from the counts at every node of a path. Arrays are `[class, path]`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lazypath.core.data.arrays import Floats

# A pseudo-count, divided among the classes, so that no probability is 0 or 1.
_PRIOR = 0.5


class Smoothing(Protocol):
    def start(self, counts: Floats) -> Floats:
        """At the root."""

    def after(self, probabilities: Floats, above: Floats, counts: Floats) -> Floats:
        """One step down, from a node with the counts `above`."""

    def deciding(self, counts: Floats, probabilities: Floats) -> Floats:
        """Whichever of the two gives the label, and so the expected cost of each label."""


@dataclass(frozen=True)
class Laplace:
    """Each node's counts, plus one pseudo-count that is divided by the parent's probabilities."""

    def start(self, counts: Floats) -> Floats:
        return self.after(np.full(counts.shape, 1 / len(counts)), counts, counts)

    def after(self, probabilities: Floats, above: Floats, counts: Floats) -> Floats:
        return (counts + probabilities) / (counts.sum(axis=0) + 1)

    def deciding(self, counts: Floats, probabilities: Floats) -> Floats:
        return counts


@dataclass(frozen=True)
class Shrinkage:
    """A step changes the probabilities by its change in the class rates, times n / (n + strength) for the n rows
    above it. So a step that was chosen on few rows counts for little.

    Agarwal and others, "Hierarchical Shrinkage: improving the accuracy and interpretability of tree-based
    methods" (2022).
    """

    strength: float

    def start(self, counts: Floats) -> Floats:
        return (counts + _PRIOR / len(counts)) / (counts.sum(axis=0) + _PRIOR)

    def after(self, probabilities: Floats, above: Floats, counts: Floats) -> Floats:
        rows = above.sum(axis=0)
        return probabilities + (self.start(counts) - self.start(above)) * rows / (rows + self.strength)

    def deciding(self, counts: Floats, probabilities: Floats) -> Floats:
        return probabilities
