"""The numbers of the Learn page. Each lesson builds the very cases that it links to, and walks them."""

from .walks import Walk

__all__ = ["Walk"]
