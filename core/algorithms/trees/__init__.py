"""Whole trees, grown by the criteria and the counting of the lazy walk."""

from .growth import Growth, NodeSplits, TreeRoot, grow, score_splits
from .model import TreeModel
from .pruning import CostPruning, EarlyStop, ErrorPruning
from .tree import Tree

__all__ = [
    "CostPruning",
    "EarlyStop",
    "ErrorPruning",
    "Growth",
    "NodeSplits",
    "Tree",
    "TreeModel",
    "TreeRoot",
    "grow",
    "score_splits",
]
