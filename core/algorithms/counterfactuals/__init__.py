"""What a row would get with other values. The search asks a function about changed rows, so it suits any model."""

from .features import ChangeLimits
from .results import Counterfactual, Counterfactuals
from .sweep import Sweep

__all__ = ["ChangeLimits", "Counterfactual", "Counterfactuals", "Sweep"]
