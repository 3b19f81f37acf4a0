"""Paths that are built for one instance, and what every method reports about its paths."""

from .distances import DISTANCES
from .model import LazyModel, Model
from .near_ties import NearTieModel
from .neighbors import Neighborhood
from .outcomes import Outcomes
from .smoothing import Laplace, Shrinkage, Smoothing
from .trace_builder import TraceBuilder
from .tuning import tune_shrinkage
from .votes import vote_trace
from .walk import WalkOptions

__all__ = [
    "DISTANCES",
    "Laplace",
    "LazyModel",
    "Model",
    "NearTieModel",
    "Neighborhood",
    "Outcomes",
    "Shrinkage",
    "Smoothing",
    "TraceBuilder",
    "WalkOptions",
    "tune_shrinkage",
    "vote_trace",
]
