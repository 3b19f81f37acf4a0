"""Paths that are built for one instance, and what every method reports about its paths."""

from .estimates import Estimate, Laplace, Shrinkage
from .journal import Journal
from .model import LazyModel, Model
from .near_ties import NearTieModel
from .neighbors import DISTANCES, Neighborhood
from .outcomes import Outcomes
from .votes import vote_trace
from .walk import Rules

__all__ = [
    "DISTANCES",
    "Estimate",
    "Journal",
    "Laplace",
    "LazyModel",
    "Model",
    "NearTieModel",
    "Neighborhood",
    "Outcomes",
    "Rules",
    "Shrinkage",
    "vote_trace",
]
