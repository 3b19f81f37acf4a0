"""What our estimators and the explainer of a user's model share."""

from .path_model import PathModel

__all__ = ["PathModel"]
