"""All that an export may hold: a case, its trace, and the further checks that were asked for."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.data.reading import Table
from lazypath.core.inspection.stability import Checks, LabelStability
from lazypath.core.inspection.what_if import NO_LIMITS
from lazypath.core.report.common.privacy import LEAST_NAMED, common_in
from lazypath.core.report.common.sql import WrittenSql
from lazypath.core.report.path.public import Redaction, public_trace
from lazypath.core.trace import Trace
from lazypath.core.workspace import Case


@dataclass(frozen=True, eq=False)
class Findings:
    """`list_rows` says whether a file may show other rows of the table: their IDs, and values that few have."""

    case: Case
    table: Table
    trace: Trace
    list_rows: bool = False
    dialect: str | None = None  # with this, the rule's SQL is added
    changes: Counterfactuals | None = None
    limits: ChangeLimits = NO_LIMITS
    checks: Checks | None = None

    @property
    def is_private(self) -> bool:
        """Our samples are public."""
        return not (self.list_rows or self.case.source.sample)

    @property
    def least_rows(self) -> int:
        """How many rows must have a value before a change may suggest it."""
        return LEAST_NAMED if self.is_private else 1

    def public(self) -> "Findings":
        """As they may be handed on. `changes` must have been searched for with `least_rows`."""
        if not self.is_private:
            return self
        is_common = common_in(self.table.X)
        redaction, changes, checks = Redaction.of(self.trace, is_common), copy(self.changes), self.checks
        if changes:
            changes[:] = [each for each in changes if str(each.label) not in redaction.classes]
        if checks and isinstance(checks.stability, LabelStability):
            stability = replace(checks.stability, labels=redaction.by_class(checks.stability.labels))
            votes = {title: redaction.trace(each) for title, each in checks.votes.items()}
            checks = replace(checks, stability=stability, votes=votes)
        return replace(self, trace=public_trace(self.trace, is_common), changes=changes, checks=checks)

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
