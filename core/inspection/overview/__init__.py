"""The whole table at a glance: the segments of a class or an amount, where predictions fail, and groups."""

from .comparison import GroupComparison, Subgroup, compare_groups
from .focus import Focus, choose_focus, labels_to_choose
from .overview import Overview, error_segments, make_overview, outcome_segments
from .predictions import Predictions, cross_validate, own_predictions
from .segments import Segment, Segmentation
from .statistics import Estimate

__all__ = [
    "Estimate",
    "Focus",
    "GroupComparison",
    "Overview",
    "Predictions",
    "Segment",
    "Segmentation",
    "Subgroup",
    "choose_focus",
    "compare_groups",
    "cross_validate",
    "error_segments",
    "labels_to_choose",
    "make_overview",
    "outcome_segments",
    "own_predictions",
]
