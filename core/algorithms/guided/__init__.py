"""The guided walk: a short rule for the largest group of rows that a guide rates as it rates the instance."""

from .model import GuidedModel, fit_guided

__all__ = ["GuidedModel", "fit_guided"]
