"""What a row would get with other values. The search asks a function about changed rows, so it suits any model."""

from .goals import Estimates
from .limits import ChangeLimits
from .results import Counterfactual, Counterfactuals
from .search import Oracle, find_changes
from .second_opinion import second_opinion
from .sweep import Sweep
from .trials import Guide

__all__ = [
    "ChangeLimits",
    "Counterfactual",
    "Counterfactuals",
    "Estimates",
    "Guide",
    "Oracle",
    "Sweep",
    "find_changes",
    "second_opinion",
]
