"""One reader for the app, the command line and Python."""

from .options import ReadOptions
from .reader import read_table
from .table import Table

__all__ = ["ReadOptions", "Table", "read_table"]
