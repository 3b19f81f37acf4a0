"""Several methods' held-out labels, in sentences and tables."""

import numpy as np
import pandas as pd

from lazypath.core.data.names import distinct_names
from lazypath.core.evaluation.held_out import HeldOutLabels
from lazypath.core.inspection.comparison_rows import RowsComparison
from lazypath.core.report.common.numbers import amount, counted, listed, percent, shortened
from lazypath.core.report.costs.prices import TEST_NOTHING
from lazypath.core.report.evaluation.wording import trivial_sentence

RECORDED = "Recorded in your file"


def agreement_sentence(rows: RowsComparison) -> str:
    who = "The two" if len(rows.names) == 2 else f"All {len(rows.names)}"
    differ = len(rows.disagreeing)
    if not differ:
        return f"{who} give the same label to every one of the {counted(len(rows))}."
    same = len(rows) - differ
    return (
        f"{who} give the same label to {same:,} of {counted(len(rows))} ({percent(same / len(rows))}), "
        f"and disagree on {differ:,}."
    )


def accuracy_sentence(rows: RowsComparison) -> str:
    """Who leads, in rows: a lead of a few is easily chance."""
    right = [int(each.right.sum()) for each in rows.held]
    most, behind = _best(rows, right), [each for each in right if each < max(right)]
    recorded = pd.Series(np.take(rows.held[0].class_names, rows.held[0].actual)).value_counts()
    blind = f"Always answering '{recorded.index[0]}' would match {recorded.iloc[0]:,}."
    if not behind:
        return f"Each matches the recorded class on {counted(max(right))}. {blind}"
    return (
        f"{listed(most)} {'matches' if len(most) == 1 else 'match'} the recorded class most often: "
        f"on {counted(max(right))}, {max(right) - max(behind):,} more than the next. {blind}"
    )


def trivial_warning(rows: RowsComparison) -> str:
    """Which methods do no better than the trivial answer; empty if all do better."""
    names = [name for name, each in zip(rows.names, rows.held, strict=True) if not each.beats_trivial]
    return trivial_sentence(names, rows.held[0].trivial) if names else ""


def cost_sentence(rows: RowsComparison, nothing: HeldOutLabels) -> str:
    """Who is cheapest, and whether that beats the baseline that tests `nothing`."""
    totals, baseline = [round(each.total_cost, 6) for each in rows.held], round(nothing.total_cost, 6)
    cheapest, least = _best(rows, [-each for each in totals]), amount(min(totals))
    if min(totals) >= baseline:
        return f"None costs less than testing nothing: {least} at best, against {amount(baseline)}."
    verb = "costs" if len(cheapest) == 1 else "cost"
    who = "Each costs" if len(cheapest) == len(totals) else f"{listed(cheapest)} {verb} least:"
    return f"{who} {least} in all, against {amount(baseline)} for testing nothing."


def scores_table(rows: RowsComparison, nothing: HeldOutLabels | None = None) -> pd.DataFrame:
    """A line for each method. Given the baseline that tests `nothing`, costs stand beside accuracy."""
    shown = RowsComparison((*rows.names, TEST_NOTHING), (*rows.held, nothing)) if nothing else rows
    columns = {
        "Method": shown.names,
        "Accuracy (%)": [100 * each.right.mean() for each in shown.held],
        "Total cost": [each.total_cost for each in shown.held],
        "Of which tests": [each.outcomes.spent.sum() for each in shown.held],
        f"Recall of '{shortened(rows.rare_name, 20)}' (%)": [100 * each for each in shown.recalls],
        "Path length": [each.outcomes.depth.mean() for each in shown.held],
        "Backtrack rate (%)": [100 * each.outcomes.backtracked.mean() for each in shown.held],
    }
    table = pd.DataFrame(columns)
    idle = [] if table["Of which tests"].any() else ["Of which tests"]
    return table.drop(columns=idle if nothing else ["Total cost", "Of which tests"])


def agreement_table(rows: RowsComparison) -> pd.DataFrame:
    shares = dict(zip(rows.names, 100 * rows.agreement, strict=True))
    return pd.DataFrame({"Same label (%)": rows.names, **shares})


def labels_table(rows: RowsComparison, ids: pd.Series | None = None) -> pd.DataFrame:
    """Every labelled row: its number, its ID, its recorded class and each method's label."""
    first = rows.held[0]
    classes = np.array(first.class_names, dtype=object)
    names = ["Row", RECORDED, *rows.names]
    columns = [first.positions + 1, classes[first.actual], *classes[rows.given]]
    if ids is not None:
        names.insert(1, str(ids.name))
        columns.insert(1, ids.to_numpy()[first.positions])
    return pd.DataFrame(dict(zip(distinct_names(names), columns, strict=True)))


def _best(rows: RowsComparison, values: list[float] | list[int]) -> list[str]:
    return [name for name, value in zip(rows.names, values, strict=True) if value == max(values)]
