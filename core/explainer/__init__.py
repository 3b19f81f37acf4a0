"""A user's own model, or its stored predictions: loading it, calling it, and explaining what it says."""

from .explainer import Explainer
from .model_file import NamedModel, load_model
from .table_model import read_for_model, table_explainer

__all__ = ["Explainer", "NamedModel", "load_model", "read_for_model", "table_explainer"]
