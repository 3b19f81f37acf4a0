"""Every method as a scikit-learn estimator that can explain a row."""

# Users' exported scripts import it from here.
from lazypath.core.explainer import table_explainer

from .base import PathClassifier, PathEstimator
from .lazy import LazyTreeClassifier
from .methods import METHODS, Method, Setup, make_method
from .regressor import LazyTreeRegressor
from .trees import WholeTreeClassifier

__all__ = [
    "METHODS",
    "LazyTreeClassifier",
    "LazyTreeRegressor",
    "Method",
    "PathClassifier",
    "PathEstimator",
    "Setup",
    "WholeTreeClassifier",
    "make_method",
    "table_explainer",
]
