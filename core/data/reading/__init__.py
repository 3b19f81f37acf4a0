"""One reader for the app, the command line and Python."""

from .frame import kind_of
from .grid import read_grid
from .instances import read_instances
from .options import ReadOptions
from .reader import column_names, read_table
from .table import Table

__all__ = ["ReadOptions", "Table", "column_names", "kind_of", "read_grid", "read_instances", "read_table"]
