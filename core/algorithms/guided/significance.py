"""Whether a further test adds anything to a rule, by a G-test on the classes of the rows that it separates.

The guide's estimates are noisy, so after the real causes a search still finds small gains in other attributes.
A reader would take those for reasons. Quinlan stops a tree in the same way in "Induction of Decision Trees" (1986).
"""

import numpy as np
from scipy.special import chdtrc, xlogy

from lazypath.core.data.arrays import Flags, Floats, ratio

_LEVEL = 0.01
# With fewer rows than this outside a node's most common class, the test cannot show a real difference either.
_LEAST_ROWS = 10


def adds_nothing(branch: Floats, node: Floats) -> Flags:
    """From `[class, instance]` counts: where a branch has the node's label, and its rates within chance."""
    g = 2 * (_log_likelihood(branch) + _log_likelihood(node - branch) - _log_likelihood(node))
    by_chance = chdtrc(np.count_nonzero(node, axis=0) - 1, g.clip(min=0)) > _LEVEL
    testable = node.sum(axis=0) - node.max(axis=0) >= _LEAST_ROWS
    return by_chance & testable & (branch.argmax(axis=0) == node.argmax(axis=0))


def _log_likelihood(counts: Floats) -> Floats:
    return xlogy(counts, ratio(counts, counts.sum(axis=0))).sum(axis=0)
