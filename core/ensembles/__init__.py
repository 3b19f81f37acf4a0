"""Answers that many paths vote on."""

from .cost_ensemble import grow_ensemble
from .forest import sow

__all__ = ["grow_ensemble", "sow"]
