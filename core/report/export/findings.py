"""All that an export may hold: a case, its trace, and the further checks that were asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.base import PathModel
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.evaluation.held_out_amounts import AmountErrors, held_out_errors
from lazypath.core.evaluation.trivial import TrivialAnswer
from lazypath.core.inspection.amount_evidence import AmountStability, resample_amount
from lazypath.core.inspection.evidence import Stability, criteria_votes, resample
from lazypath.core.inspection.what_if import NO_LIMITS, label_changes
from lazypath.core.progress import Progress, portion, unwatched
from lazypath.core.report.evaluation.wording import record_sentence, trivial_caution
from lazypath.core.report.evidence.amounts import coverage_sentence, error_sentence
from lazypath.core.report.evidence.wording import stability_sentence, votes_sentence
from lazypath.core.trace import Trace
from lazypath.core.workspace import Case


@dataclass(frozen=True, eq=False)
class Checks:
    """`record` is the method's held-out record for the label: (right, given, base rate, how it was made)."""

    record: tuple[int, int, float, str]
    stability: Stability
    votes: Mapping[str, Trace]
    trivial: TrivialAnswer
    total_cost: float  # the method's, on the same held-out rows

    def sentences(self, trace: Trace) -> list[str]:
        record = record_sentence(trace.label_name, *self.record[:3])
        return [
            f"{record} {trivial_caution(self.trivial, self.total_cost)}".rstrip(),
            stability_sentence(trace, self.stability),
            votes_sentence(trace, self.votes),
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "held_out": dict(zip(("right", "given", "base_rate", "description"), self.record, strict=True)),
            "trivial": vars(self.trivial),
            "beats_trivial": self.trivial.beaten_by(self.total_cost),
            "resampling": vars(self.stability),
            "criteria": {each.criterion: each.label_name for each in self.votes.values()},
        }

    @property
    def description(self) -> str:
        return self.record[-1]


@dataclass(frozen=True, eq=False)
class AmountChecks:
    """The criteria need classes, so they have no `votes`."""

    errors: AmountErrors
    stability: AmountStability
    votes: None = None

    def sentences(self, trace: Trace) -> list[str]:
        record = f"{error_sentence(self.errors, trace.unit)} {coverage_sentence(self.errors)}"
        return [record, stability_sentence(trace, self.stability)]

    def to_dict(self) -> dict[str, Any]:
        errors = self.errors
        return {
            "held_out": vars(errors),
            "beats_trivial": errors.beats_trivial,
            "resampling": vars(self.stability),
        }

    @property
    def description(self) -> str:
        return self.errors.description


@dataclass(frozen=True, eq=False)
class Findings:
    """`list_rows` says whether a report may show other rows of the table, with their IDs."""

    case: Case
    table: Table
    trace: Trace
    list_rows: bool = True
    changes: Counterfactuals | None = None
    limits: ChangeLimits = NO_LIMITS
    checks: Checks | AmountChecks | None = None

    def with_changes(
        self,
        model: PathModel,
        more: ChangeLimits = NO_LIMITS,
        progress: Progress = unwatched,
        goal: float | None = None,
    ) -> Self:
        """Within the case's limits, and any `more`."""
        limits = self.case.limits_in(self.table) | more
        return replace(self, changes=label_changes(model, self.trace, limits, progress, goal), limits=limits)

    def with_checks(self, progress: Progress = unwatched) -> Self:
        setup, table, trace = self.case.setup, self.table, self.trace
        if table.explains_model:
            raise InputError(
                "These checks fit a method again, which cannot be done with your model. "
                "The answer itself says how often the model follows the rule."
            )

        first, second, third = (portion(progress, stage, stage + 1, 3) for stage in range(3))
        if table.amount:
            errors = held_out_errors(setup, table, progress=first)
            return replace(self, checks=AmountChecks(errors, resample_amount(setup, table, trace, second)))
        held = held_out(setup, table.X, table.y, groups=table.groups, progress=first)
        record = (*held.record(trace.label), held.base_rate(trace.label), held.description)
        stability = resample(setup, table, trace, second)
        votes = criteria_votes(setup, table, trace, third)
        return replace(self, checks=Checks(record, stability, votes, held.trivial, held.total_cost))

    def to_dict(self) -> dict[str, Any]:
        """The trace, with further keys that `Trace.from_dict` passes over."""
        plain = self.trace.to_dict()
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
            plain["evidence"] = checks.to_dict()
        return plain
