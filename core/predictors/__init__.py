"""Who predicts: one of our methods, a user's model, or a column of its predictions.

A new kind of predictor is a subclass of `Predictor`, and a line in `predictor_of`.
"""

from lazypath.core.data.reading import Table
from lazypath.core.estimators import Setup

from .base import Predictions, Predictor
from .methods import MethodPredictor
from .models import ColumnPredictor, ModelPredictor

__all__ = ["ColumnPredictor", "MethodPredictor", "ModelPredictor", "Predictions", "Predictor", "predictor_of"]


def predictor_of(table: Table, setup: Setup) -> Predictor:
    """The user's own model if the table has one, and otherwise the method."""
    if table.model is not None:
        return ModelPredictor(table)
    return ColumnPredictor(table) if table.predictions else MethodPredictor(table, setup)
