"""An answer that is made of several paths."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lazypath.core.costs import CostModel
from lazypath.core.trace import Frozen, Member, Trace

from .events import without_override
from .outcomes import Outcomes


def vote_trace(
    shared: Trace, members: Sequence[Member], outcome: Outcomes, classes: np.ndarray, cost_model: CostModel
) -> Trace:
    """`shared` is the part that all members have in common, if only the root. A test is paid once."""
    probabilities = outcome.probabilities[0]
    tests = [(int(attribute), 0, False) for attribute in np.flatnonzero(outcome.tested[0])]
    reads_all = any(each.trace.receipt and each.trace.receipt.all_tests is not None for each in members)
    known = np.array([value is not None for value in shared.instance.values()])
    return replace(
        shared,
        label=classes.tolist()[outcome.given[0]],
        probabilities=Frozen(zip(shared.classes, probabilities.tolist(), strict=True)),
        stop="vote",
        steps=(*shared.steps[:-1], without_override(shared.steps[-1])),
        members=tuple(members),
        receipt=cost_model.receipt(tests, probabilities, known if reads_all else None),
    )
