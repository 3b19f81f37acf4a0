"""The one entry, for the app, the command line and Python."""

from .analysis import Analysis
from .defaults import choose_setup

__all__ = ["Analysis", "choose_setup"]
