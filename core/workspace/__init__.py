"""All that a visitor has chosen, as one value that fits in a link or a file."""

from .case import Case, Instance, Source

__all__ = ["Case", "Instance", "Source"]
