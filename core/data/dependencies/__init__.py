"""Which values of a table go together, so that a changed or made-up row is one that could exist."""

from .learned import ColumnGroup, Dependencies, column_groups, dependencies_of, differs
from .one_hot import is_flag

__all__ = ["ColumnGroup", "Dependencies", "column_groups", "dependencies_of", "differs", "is_flag"]
