"""The whole table at a glance: the segments of a class or an amount, where predictions fail, and groups."""

from .comparison import GroupComparison, Subgroup, compare_groups
from .overview import Overview, error_segments, make_overview, outcome_segments
from .segments import Segment, Segmentation
from .statistics import Estimate

__all__ = [
    "Estimate",
    "GroupComparison",
    "Overview",
    "Segment",
    "Segmentation",
    "Subgroup",
    "compare_groups",
    "error_segments",
    "make_overview",
    "outcome_segments",
]
