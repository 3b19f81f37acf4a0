"""Where on a path it would have been cheaper to stop than to take the next test."""

from collections.abc import Mapping
from dataclasses import dataclass

from lazypath.core.trace import Receipt, Trace


@dataclass(frozen=True)
class StopOrTest:
    """The choice at one step (from 0), in costs per row. Tests already bought count on neither side.

    `after` is what mistakes would cost once the test's result is known, over all of its branches.
    """

    step: int
    attribute: str
    label: str
    stop: float
    price: float
    after: float

    @property
    def test(self) -> float:
        return self.price + self.after

    @property
    def saving(self) -> float:
        """What stopping saves; below 0, the test pays."""
        return 0.0 if abs(self.test - self.stop) <= 1e-9 * self.stop else self.test - self.stop


def stop_or_test(trace: Trace) -> list[StopOrTest]:
    """One for each test that the path took, looking one test ahead. A vote has only the tests before it."""
    receipt, choices = trace.receipt or Receipt(), list[StopOrTest]()
    dead_end = trace.stop == "empty_subset"
    for i, step in enumerate(trace.steps if dead_end else trace.steps[:-1]):
        if not (winner := step.winner) or not (rows := sum(branch.size for branch in winner.branches)):
            continue
        label, cost = _cheapest(receipt, step.counts)
        after = sum(_cheapest(receipt, branch.counts)[1] for branch in winner.branches) / rows
        bought = (each for each in receipt.purchases if each.attribute == winner.attribute)
        first = not any(each.attribute == winner.attribute for each in choices)
        price = sum(each.price for each in bought) if first else 0.0
        choices.append(StopOrTest(i, winner.attribute, label, cost / step.size, price, after))
    return choices


def _cheapest(receipt: Receipt, counts: Mapping[str, float]) -> tuple[str, float]:
    costs = {
        label: sum(rows * receipt.mistake(label, actual) for actual, rows in counts.items() if rows)
        for label in counts
    }
    label = min(costs, key=lambda each: (costs[each], -counts[each]))
    return label, costs[label]
