"""What each threshold would catch among the table's rows, and how many false alarms it would raise."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Floats
from lazypath.core.evaluation.held_out import HeldOutLabels
from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.predictors import Predictor

# The fractions of the rows for which a threshold is listed.
_TOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """`frame` has a line for each threshold that flags other rows than the last, from the highest down.

    Its columns are `threshold`, `flagged`, `caught`, `false_alarms` and, with a cost matrix, the `cost` per row.
    They count the `rows` that have a recorded class, of which `cases` have the `label`.
    """

    label: str
    rows: int
    cases: int
    frame: pd.DataFrame

    @property
    def cheapest(self) -> int | None:
        """The line with the lowest cost. Among equals, it flags the fewest rows."""
        return int(self.frame["cost"].round(12).argmin()) if "cost" in self.frame else None

    def line_of(self, threshold: float) -> int:
        """The line that flags the same rows as this threshold."""
        return max(int((self.frame["threshold"] >= threshold - 1e-12).sum()) - 1, 0)

    def listed(self, threshold: float | None) -> list[int]:
        """A few lines that span the range, with the cheapest and that of the threshold in use."""
        spread = self.frame["flagged"].searchsorted(np.array(_TOPS) * self.rows - 1e-9)
        cuts = self.frame["threshold"].to_numpy()[1:]
        # Each gives way to a round threshold just below it.
        sizes = (min(abs(cuts[each - 1]) / 10, np.ptp(cuts) / 50) or 1 for each in spread)
        steps = 10 ** np.floor(np.log10(list(sizes)))
        rounded = map(self.line_of, np.floor((cuts[spread - 1] / steps).round(6)) * steps)
        special = (self.cheapest, None if threshold is None else self.line_of(threshold))
        return sorted({*rounded, *(each for each in special if each is not None)})


def thresholds(predictor: Predictor, scores: TableScores, label: str) -> Thresholds | None:
    """None if no row that has a score has a recorded class."""
    target = replace(predictor.target, label=predictor.as_recorded(label))
    is_case = target.values(predictor.recorded)[scores.positions]
    known = ~np.isnan(is_case)
    if not known.any():
        return None
    falling, place = np.unique(-scores.of(label)[known].round(12), return_inverse=True)
    # The first line flags no row.
    flagged = np.r_[0, np.bincount(place).cumsum()]
    caught = np.r_[0, np.bincount(place, is_case[known]).cumsum()].astype(int)
    cuts = np.r_[np.inf, _roundest(-falling)]
    frame = pd.DataFrame(
        {"threshold": cuts, "flagged": flagged, "caught": caught, "false_alarms": flagged - caught}
    )
    held = scores.held
    if isinstance(held, HeldOutLabels) and held.cost_model.costs.mistakes and len(scores.names) == 2:
        case = scores.names.index(label)
        order = [case, 1 - case]
        missed, passed = caught[-1] - caught, flagged[-1] - caught[-1] - frame["false_alarms"].to_numpy()
        counts = np.array([[caught, flagged - caught], [missed, passed]])
        frame["cost"] = np.tensordot(held.cost_model.mistakes[np.ix_(order, order)], counts) / flagged[-1]
    return Thresholds(label, int(flagged[-1]), int(caught[-1]), frame)


def _roundest(falling: Floats) -> Floats:
    """For each score, the number with the fewest decimals that it reaches and the next score does not."""
    cuts, below = falling.copy(), np.r_[falling[1:], falling[-1] - 0.01]
    for decimals in range(12, -1, -1):
        rounded = np.floor((falling * 10**decimals).round(3)) / 10**decimals
        cuts = np.where((rounded > below) & (rounded <= falling), rounded, cuts)
    return cuts
