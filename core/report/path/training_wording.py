"""Which training rows a walk used: those left out, those that are the same as a new row, and the nearest."""

from collections import Counter
from collections.abc import Sequence

from lazypath.core.data.reading import Table
from lazypath.core.report.common.numbers import count, counted, counts_text, listed
from lazypath.core.trace import Trace
from lazypath.core.workspace import Instance

_DISTANCES = {
    "euclidean": "Distance is Euclidean, with each number divided by its range.",
    "hamming": "Distance is the number of attributes that differ.",
    "weighted": "Distance runs from 0 to 1, and attributes that say more about the class weigh more in it.",
}


def left_out_reason(trace: Trace, instance: Instance, table: Table) -> str:
    """Follows the sentence that names the rows. Empty if only the explained row was left out."""
    if trace.sample_rows:
        return ""
    if instance.row is None:
        they = "That row was" if len(trace.left_out) == 1 else "Those rows were"
        reason = (
            f"{they} left out because these values were taken from the table, or changed from a row of it."
        )
        return reason if trace.left_out else ""
    if len(trace.left_out) < 2:
        return ""
    if instance.leave_out:
        return (
            "They form one fold of the cross-validation that this row was opened from, so this is the same "
            "prediction as in that list."
        )
    if table.ids is not None and table.ids.iloc[list(trace.left_out)].nunique() == 1:
        return f"They have the same '{table.id_column}', so they may describe the same person or thing."
    return "They are copies of one another, so each would give away the class of the others."


def twins_sentence(rows: Sequence[int]) -> str:
    numbers = listed([f"{row + 1:,}" for row in rows])
    if len(rows) == 1:
        return f"Row {numbers} of the table has exactly these values, and the method was trained on it."
    return f"Rows {numbers} of the table have exactly these values, and the method was trained on them."


def neighbors_sentence(trace: Trace) -> str:
    classes = Counter(sorted(each.label for each in trace.neighbors))
    return (
        f"Of {count(trace.training_rows)} training rows, the walk used only the {len(trace.neighbors):,} "
        f"most like this one ({counts_text(classes)}). {_DISTANCES[trace.settings['distance']]}"
    )


def neighbors_effect(near: Trace, everyone: Trace) -> str:
    """What walking on the nearest rows changed, against the same walk on all rows."""
    label, (tests, others) = near.label_name, (len(each.path) for each in (near, everyone))
    length = f" The path has {counted(tests, 'test')} in place of {others:,}." if tests != others else ""
    if label == everyone.label_name:
        return f"The label is '{label}' either way.{length}"
    return f"The nearest rows changed the label from '{everyone.label_name}' to '{label}'.{length}"
