"""What was chosen for one table, including the choices that do not apply at the moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.costs import Costs
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.roles.classes import USUAL_CUT, class_name
from lazypath.core.data.reading.roles.guessing import is_measured
from lazypath.core.data.reading.spellings import find

from .case import Case, Source, costs_for
from .letter_wording import LetterWording

_ABOUT_CLASSES = ("amount", "cut_target", "merge_classes", "drop_classes")


class Work(NamedTuple):
    """What would take the user effort to enter again. `second` is the second file's fingerprint."""

    costs: Costs | None
    limits: ChangeLimits
    wording: LetterWording
    second: str | None
    options: ReadOptions


@dataclass(frozen=True)
class TableHistory:
    """A table's latest case, and what comes back with an earlier sheet, target or column.

    `costs` holds every cost that was entered, also for classes and columns that the table lacks now, and also
    while costs are switched off. `readings` holds the options by sheet and target, with the latest last.
    """

    case: Case
    costs: Costs | None = None
    costs_on: bool = False
    readings: Mapping[tuple[str | None, str], ReadOptions] = field(default_factory=dict)

    @property
    def work(self) -> Work:
        case = self.case
        second = case.second.fingerprint if case.second else None
        return Work(self.costs, case.limits, case.wording, second, case.source.options)

    def after(self, case: Case, table: Table) -> "TableHistory":
        """With `case` as the latest. `table` is its source, read."""
        costs, on = self.costs, self.costs_on
        if not case.setup.costs:
            on = on and not costs_for(costs, table)
        elif not on or case.setup.costs is not self.case.setup.costs:
            others = costs_for(costs, table, others=True) or Costs()
            costs, on = replace(others, resources=1).overlaid(case.setup.costs), True
        key = (table.options.sheet, table.target)
        earlier = {each: options for each, options in self.readings.items() if each != key}
        return TableHistory(case, costs, on, {**earlier, key: case.source.options})

    def predicting(self, table: Table, target: str) -> ReadOptions:
        """The options for another target, with its classes as they were left, or else its measurements cut."""
        cut = USUAL_CUT if is_measured(table.all_columns[target]) else None
        options = self.case.source.options.predicting(target, cut)
        if not table.explains_model:
            # They were for the old target.
            options = options.replace(pos_label=None, threshold=None, top=None)
        if earlier := self.readings.get((table.options.sheet, target)):
            return options.replace(**{name: getattr(earlier, name) for name in _ABOUT_CLASSES})
        return options

    def with_suggestion(self, suggested: Case, table: Table, usual_target: str) -> Case:
        """A sample's `suggested` method and row, with all else that the user has chosen for that sample."""
        source, setup = self.case.source, suggested.setup
        if table.target != usual_target:
            source = replace(source, options=self.predicting(table, usual_target))
        published = suggested.source.sample.costs() if suggested.source.sample else None
        if self.costs not in (None, published) and (self.costs_on or setup.costs):
            setup = replace(setup, costs=self.costs)
        return replace(self.case, source=source, setup=setup, instance=suggested.instance, step=0)

    def options_for_sheet(self, sheet: str) -> ReadOptions | None:
        """How this sheet was read last, if it was ever open."""
        found = [options for (each, _), options in self.readings.items() if each == sheet]
        return found[-1].replace(sheet=sheet) if found else None


def without_absent_classes(source: Source, earlier: Sequence[ReadOptions]) -> Source:
    """Without the `earlier` merges and drops whose classes are gone, as on another sheet or after an edit."""
    options = source.options
    if not (options.merge_classes or options.drop_classes):
        return source
    unmerged = replace(source, options=options.replace(merge_classes=None, drop_classes=None)).read()
    names = [class_name(value) for value in unmerged.y.dropna().unique().tolist()]
    merges = {
        old: new
        for old, new in options.merge_classes
        if find(old, names) or not any((old, new) in each.merge_classes for each in earlier)
    }
    known = [*names, *merges.values()]
    dropped = {name for each in earlier for name in each.drop_classes}
    drops = [name for name in options.drop_classes if find(name, known) or name not in dropped]
    return replace(source, options=options.replace(merge_classes=merges, drop_classes=drops))


def unedited(source: Source, table: Table) -> Source:
    """The file that an edited `source` came from, with the options that were changed since. `table` is that file's."""
    original = source.original or source
    start = vars(original.edited_options(table))
    changes: dict[str, Any] = {name: now for name, now in vars(source.options).items() if now != start[name]}
    if "target" not in changes:
        # A merge goes when its class is edited away, so it must come back with the cell.
        changes["merge_classes"] = dict(start["merge_classes"]) | dict(source.options.merge_classes)
        changes["drop_classes"] = [*start["drop_classes"], *source.options.drop_classes]
    if "types" in changes:
        changes["types"] = dict(original.options.types) | dict(changes["types"])
    return replace(original, options=original.options.replace(**changes))
