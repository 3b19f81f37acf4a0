"""One reader for the app, the command line and Python."""

from .findings import Finding
from .formats.raw_rows import read_grid
from .instances import read_instances
from .options import ReadOptions
from .reader import column_names, read_table
from .table import Table
from .types.frame import kind_of

__all__ = [
    "Finding",
    "ReadOptions",
    "Table",
    "column_names",
    "kind_of",
    "read_grid",
    "read_instances",
    "read_table",
]
