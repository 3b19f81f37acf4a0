"""Candidate tests and their counts, for many nodes at once. Walks and whole trees both stand on this."""

from .candidates import SplitCandidates, Splits
from .conditions import branch_condition, instance_condition
from .nodes import Nodes, node_batches
from .recorder import ContingencyTable, SplitRecorder
from .scoring import InstanceBatch, Scoring
from .shortlist import can_shortlist

__all__ = [
    "ContingencyTable",
    "InstanceBatch",
    "Nodes",
    "Scoring",
    "SplitCandidates",
    "SplitRecorder",
    "Splits",
    "branch_condition",
    "can_shortlist",
    "instance_condition",
    "node_batches",
]
