"""The numbers of the Learn page. Each lesson builds the very cases that it links to, and walks them."""

from .walks import MADE_UP, Walk

__all__ = ["MADE_UP", "Walk"]
