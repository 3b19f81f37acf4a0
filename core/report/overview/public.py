"""An overview as it may be handed on. Its figures describe groups of at least five rows."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from lazypath.core.data.target import class_names
from lazypath.core.inspection.overview import GroupComparison, Overview, Segment, Segmentation, Subgroup
from lazypath.core.inspection.overview.segments import Mistake
from lazypath.core.report.common.frames import unused
from lazypath.core.report.common.privacy import (
    OTHER,
    IsCommon,
    common_in,
    is_small,
    public_columns,
    public_rule,
    rare_classes,
)


def public_overview(overview: Overview) -> Overview:
    """The writers leave out each segment's typical row themselves."""
    if overview.list_rows:
        return overview
    table, is_common = overview.table, common_in(overview.table.X)
    sizes = {} if table.amount else class_names(table.y).value_counts(sort=False).to_dict()
    rare = rare_classes(sizes, own=[overview.target.label])

    def public(found: Segmentation) -> Segmentation:
        return replace(
            found,
            segments=tuple(_segment(each, is_common, rare) for each in found.segments),
            rest=None if found.rest is None or is_small(found.rest.rows) else found.rest,
            mistakes=_mistakes(found.mistakes, rare),
        )

    return replace(
        overview,
        segments=public(overview.segments),
        errors=overview.errors and public(overview.errors),
        groups=overview.groups and _groups(overview.groups),
    )


def _segment(segment: Segment, is_common: IsCommon, rare: Collection[str]) -> Segment:
    counts = Counter[str]()
    for name, rows in segment.counts.items():
        counts[OTHER if name in rare else name] += rows
    return replace(
        segment,
        conditions=public_rule(segment.conditions, is_common),
        same_rows_as=public_rule(segment.same_rows_as, is_common),
        stored_columns=public_columns(segment.conditions, segment.stored_columns, is_common),
        counts=dict(counts),
        mistakes=_mistakes(segment.mistakes, rare),
    )


def _mistakes(mistakes: Iterable[Mistake], rare: Collection[str]) -> tuple[Mistake, ...]:
    rows = Counter[tuple[str, str]]()
    for each in mistakes:
        predicted, recorded = (OTHER if name in rare else name for name in (each.predicted, each.recorded))
        rows[predicted, recorded] += each.rows
    return tuple(Mistake(*pair, size) for pair, size in rows.most_common())


def _groups(found: GroupComparison) -> GroupComparison:
    """The small groups are only counted. Even together they may be one person, so they get no figures."""
    named = [each for each in found.groups if not is_small(each.rows)]
    if rows := sum(each.rows for each in found.groups if is_small(each.rows)):
        name = unused(OTHER, [each.name for each in named])
        named.append(Subgroup(name, rows, True, dict.fromkeys(found.whole.figures)))
    return replace(found, groups=tuple(named))
