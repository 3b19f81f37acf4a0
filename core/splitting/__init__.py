"""Candidate tests and their counts, for many nodes at once. Walks and whole trees both stand on this."""

from .describe import Describer
from .nodes import Nodes
from .offers import Offers, Tests
from .printing import condition
from .scoring import Scoring, Standing

__all__ = ["Describer", "Nodes", "Offers", "Scoring", "Standing", "Tests", "condition"]
