"""A table that stays in its database. A sample chooses the tests, and the engine counts them in all rows.

Ibis is imported only where it is needed, because it comes with the extra `databases`.
"""

from .connection import Database, dialect_for, is_database, open_database

__all__ = ["Database", "dialect_for", "is_database", "open_database"]
