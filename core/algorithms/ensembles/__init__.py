"""Answers that many paths vote on."""

from .cost_ensemble import grow_ensemble
from .forest import build_forest

__all__ = ["build_forest", "grow_ensemble"]
