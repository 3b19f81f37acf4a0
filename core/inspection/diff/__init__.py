"""What changed between two periods or two models: overall, in segments, in the attributes, and for one row."""

from .diff import Diff, Models, Periods, make_diff
from .effects import Change
from .row import ReasonChange, RowDiff, diff_row
from .segments import ChangedSegment
from .shifts import Shift
from .sides import Side, paired, read_as, two_periods

__all__ = [
    "Change",
    "ChangedSegment",
    "Diff",
    "Models",
    "Periods",
    "ReasonChange",
    "RowDiff",
    "Shift",
    "Side",
    "diff_row",
    "make_diff",
    "paired",
    "read_as",
    "two_periods",
]
