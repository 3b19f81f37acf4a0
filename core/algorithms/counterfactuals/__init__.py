"""What a row would get with other values. The search asks a function about changed rows, so it suits any model."""

from .goals import Estimates
from .limits import ChangeLimits
from .results import Counterfactual, Counterfactuals
from .search import Oracle, find_changes
from .sweep import Sweep

__all__ = [
    "ChangeLimits",
    "Counterfactual",
    "Counterfactuals",
    "Estimates",
    "Oracle",
    "Sweep",
    "find_changes",
]
