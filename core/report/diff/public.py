"""A diff as it may be handed on. Its sections and files leave out rare categories and typical rows themselves."""

from dataclasses import replace

from lazypath.core.inspection.diff import Diff
from lazypath.core.report.common.privacy import common_in, public_columns, public_rule
from lazypath.core.report.path.public import public_trace


def public_diff(diff: Diff) -> Diff:
    """No rule names a rare value, and no SQL quotes one."""
    if diff.list_rows:
        return diff
    sides = [diff.new] if diff.models else [diff.old, diff.new]
    is_common, row = common_in(*(each.table.all_columns for each in sides)), diff.row
    segments = tuple(
        replace(
            each,
            conditions=public_rule(each.conditions, is_common),
            stored_columns=public_columns(each.conditions, each.stored_columns, is_common),
        )
        for each in diff.search.segments
    )
    if row:
        row = replace(row, old=public_trace(row.old, is_common), new=public_trace(row.new, is_common))
    return replace(diff, search=replace(diff.search, segments=segments), row=row)
