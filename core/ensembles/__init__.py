"""Answers that many paths vote on."""

from .cost_ensemble import CostEnsemble, grow_ensemble
from .forest import LazyForest, sow

__all__ = ["CostEnsemble", "LazyForest", "grow_ensemble", "sow"]
