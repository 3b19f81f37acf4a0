"""All that an export may hold: a case, its trace, and the further checks that were asked for."""

from dataclasses import dataclass
from typing import Any

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.data.reading import Table
from lazypath.core.inspection.stability import Checks
from lazypath.core.inspection.what_if import NO_LIMITS
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.trace import Trace
from lazypath.core.workspace import Case


@dataclass(frozen=True, eq=False)
class Findings:
    """`list_rows` says whether a report may show other rows of the table, with their IDs."""

    case: Case
    table: Table
    trace: Trace
    list_rows: bool = True
    dialect: str | None = None  # with this, the rule's SQL is added
    changes: Counterfactuals | None = None
    limits: ChangeLimits = NO_LIMITS
    checks: Checks | None = None

    @property
    def sql(self) -> WrittenSql | None:
        return None if self.dialect is None else WrittenSql.by(self.trace.to_sql, self.dialect)

    def to_dict(self) -> dict[str, Any]:
        """The trace, with further keys that `Trace.from_dict` passes over."""
        plain = self.trace.to_dict() | (self.sql.to_dict() if self.sql else {})
        if self.changes is not None:
            plain["counterfactuals"] = [
                {"changes": dict(each.changes), "label": str(each.label), "size": each.size}
                | ({"amount": each.label} if self.changes.bounds else {})
                for each in self.changes
            ]
            plain["counterfactual_search"] = {
                **self.limits.to_dict(),
                "tried": self.changes.tried,
                "omitted": list(self.changes.omitted),
            }
        if checks := self.checks:
            plain["evidence"] = checks.to_dict(self.trace)
        return plain
