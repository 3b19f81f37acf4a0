"""Candidate tests and their counts, for many nodes at once. Walks and whole trees both stand on this."""

from .describe import Describer, Table
from .nodes import Nodes, shares
from .offers import Offers, Tests
from .printing import branch_condition, condition
from .scoring import Scoring, Standing

__all__ = [
    "Describer",
    "Nodes",
    "Offers",
    "Scoring",
    "Standing",
    "Table",
    "Tests",
    "branch_condition",
    "condition",
    "shares",
]
