"""A rule's SQL as it is shown: with the database that it is written for, or with the reason why there is none."""

from collections.abc import Callable
from dataclasses import dataclass

from lazypath.core.errors import InputError
from lazypath.core.trace.sql import DIALECTS


@dataclass(frozen=True)
class WrittenSql:
    """`sql` is None if there is a `problem`."""

    dialect: str
    sql: str | None
    problem: str = ""

    @classmethod
    def by(cls, write: Callable[[str], str], dialect: str) -> "WrittenSql":
        """`write` is the `to_sql` of a trace or a segment."""
        try:
            return cls(dialect, write(dialect))
        except InputError as fault:
            return cls(dialect, None, str(fault))

    @property
    def text(self) -> str:
        return self.sql or self.problem

    @property
    def line(self) -> str:
        return f"{sql_heading(self.dialect)}: {self.sql}" if self.sql else f"No SQL. {self.problem}"

    def to_dict(self) -> dict[str, str | None]:
        return {"sql": self.sql} if self.sql else {"sql": None, "sql_problem": self.problem}


def sql_heading(dialect: str) -> str:
    return f"SQL for {DIALECTS[dialect]}" if dialect else "SQL"
