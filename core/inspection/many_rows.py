"""A label or an amount, with its rule, support, cost, score and reasons, for every row of a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Ints
from lazypath.core.data.names import distinct_names, with_columns
from lazypath.core.data.reading import Table
from lazypath.core.data.reading.changed_columns import refuse_changed_columns
from lazypath.core.data.reading.raw import RawColumns
from lazypath.core.data.target import Amount, Target
from lazypath.core.errors import InputError
from lazypath.core.evaluation.cross_validation import Answerer, Batch, in_batches
from lazypath.core.evaluation.held_out import MOST_ROWS, AmountErrors, HeldOut, HeldOutAmounts, gathered
from lazypath.core.evaluation.table_scores import TableScores
from lazypath.core.predictors import Predictor
from lazypath.core.progress import Progress, portion, unwatched
from lazypath.core.trace import Reason, amount_text, rule_text
from lazypath.core.trace.risk import strength

REASONS = ("reason_1", "reason_2", "reason_3", "reason_4")
_FAITHFUL = {True: "yes", False: "no", None: "unchecked"}


@dataclass(frozen=True, eq=False)
class Labelled:
    """`frame` has a line for each row, indexed by its position. `usage` counts the rows that tested each
    attribute, most first. `held` is there if the rows were held out.
    """

    frame: pd.DataFrame
    target: Target
    usage: Mapping[str, int]
    id_heading: str | None
    # The paths then leave out the attributes that chose the neighbours, so `usage` would mislead.
    among_neighbors: bool
    held: HeldOut | None = None
    # For an amount, on the rows that have a recorded one.
    errors: AmountErrors | None = None
    # Whether the answers can be compared with what was recorded.
    can_judge: bool = True
    # Whether one of our methods took its labels from a threshold, and so did not aim to be accurate.
    by_threshold: bool = False

    @property
    def answered(self) -> pd.DataFrame:
        """The lines that have an answer. A user's model may leave a row without one."""
        return self.frame.dropna(subset="rule")

    @property
    def labels(self) -> Mapping[str, int]:
        """How many rows got each label."""
        return self.answered["label"].astype(str).value_counts().to_dict()

    @property
    def checked(self) -> tuple[int, int]:
        """(agreeing, all) over the rows that have a recorded class."""
        if "recorded" not in self.frame or not self.can_judge:
            return 0, 0
        known = self.answered.dropna(subset="recorded")
        pairs = zip(known["label"], known["recorded"], strict=True)
        return sum(bool(one == other) or str(one) == str(other) for one, other in pairs), len(known)

    @property
    def faithful(self) -> Mapping[str, int]:
        """For a user's model, how many rules are marked "yes", "no" and "unchecked"."""
        return self.frame["faithful"].value_counts().to_dict() if "faithful" in self.frame else {}

    @property
    def spread(self) -> float:
        """For an amount, the width of a typical range, which says how many digits are worth writing."""
        return float((self.frame["high"] - self.frame["low"]).median())

    def after(self, raw: RawColumns, *, for_workbook: bool = False) -> pd.DataFrame:
        """The input's own columns as they were written, followed by the answers."""
        own = raw.for_workbook if for_workbook else raw.verbatim
        answers = self.frame.drop(columns=[self.id_heading] if self.id_heading else [])
        return with_columns(own.iloc[self.frame.index], answers)

    def left_out(self, row: int) -> tuple[int, ...]:
        """The rows that the model which answered this row did not see."""
        return self.held.left_out(row) if self.held else ()


def label_rows(predictor: Predictor, rows: pd.DataFrame, progress: Progress = unwatched) -> Labelled:
    """New rows, as `read_instances` gives them. A renamed, emptied or recoded column is refused."""
    refuse_changed_columns(rows)
    return _by_whole_model(predictor, rows, predictor.answered(rows), progress, every_row=True)


def label_unlabelled(predictor: Predictor, progress: Progress = unwatched) -> Labelled:
    """The table's own rows that have no class."""
    table = predictor.table
    return _by_whole_model(predictor, _with_ids(table), np.flatnonzero(table.y.isna()), progress)


def label_own_rows(predictor: Predictor, progress: Progress = unwatched) -> Labelled:
    """Every row of the table. One of our methods answers each without the row's fold.

    In a table with times it answers from earlier rows, so the earliest get no answer.
    """
    rows, every_row = _with_ids(predictor.table), not predictor.can_refit
    labelled, batches = _labelled(predictor, *predictor.own_rows(), rows, progress, every_row)
    if not predictor.can_refit:
        return _with_percentiles(labelled, predictor, predictor.table_scores())
    method = predictor.refittable()
    folds = method.folds
    held = gathered(folds, (batch for batch in batches if folds.folds[batch[0][0]] >= 0))
    labelled = _with_percentiles(labelled, predictor, TableScores.held_out(held))
    labelled = replace(labelled, by_threshold=method.interest.threshold is not None)
    return replace(labelled, held=held, errors=held.errors if isinstance(held, HeldOutAmounts) else None)


def label_some_rows(predictor: Predictor, places: Ints, scores: TableScores | None) -> Labelled:
    """The table's last rows, at these `places`, by their own predictions. They are numbered from 0 again."""
    rows, start = _with_ids(predictor.table).iloc[places], int(places[0])
    answerers = [(ask, own[own >= start] - start) for ask, own in predictor.own_rows()[0]]
    total = sum(len(own) for _, own in answerers)
    labelled, _ = _labelled(predictor, iter(answerers), total, rows, unwatched, every_row=True)
    return _with_percentiles(labelled, predictor, scores)


def rows_labelled(predictor: Predictor, label: str | None) -> Ints:
    """The rows that get this label. For None, those whose label is not the recorded class."""
    given, target = predictor.predictions().values, predictor.target
    chosen = (
        target.errors(given, predictor.recorded)
        if label is None
        else replace(target, label=label).values(given)
    )
    return np.flatnonzero(chosen == 1)


def _by_whole_model(
    predictor: Predictor, rows: pd.DataFrame, places: Ints, progress: Progress, every_row: bool = False
) -> Labelled:
    total, start = len(places), 0.0
    if not predictor.has_table_scores:
        held = min(len(predictor.table.frame), MOST_ROWS)
        start = total * held / (held + total)
    scores = predictor.scores_to_rank_by(portion(progress, 0, start, total))
    answerers = iter([(predictor.outcomes, places)])
    labelled, _ = _labelled(
        predictor, answerers, total, rows, portion(progress, start, total, total), every_row
    )
    return _with_percentiles(labelled, predictor, scores)


def _with_percentiles(labelled: Labelled, predictor: Predictor, scores: TableScores | None) -> Labelled:
    if scores is None:
        return labelled
    frame, labels = labelled.frame, [predictor.pos_label] * len(labelled.frame)
    if predictor.pos_label is None and "label" in frame:
        labels = [*map(str, frame["label"])]
    return replace(
        labelled, frame=frame.assign(percentile=scores.percentiles(frame["score"].to_numpy(), labels))
    )


def _with_ids(table: Table) -> pd.DataFrame:
    return table.frame if table.ids is None else table.frame.assign(**{str(table.id_column): table.ids})


def _labelled(
    predictor: Predictor,
    answerers: Iterator[tuple[Answerer, Ints]],
    total: int,
    rows: pd.DataFrame,
    progress: Progress,
    every_row: bool,
) -> tuple[Labelled, list[Batch]]:
    """With `every_row`, those without an answer stay. The batches come without their paths, which take much memory."""
    if not total:
        raise InputError("There are no rows to label.")
    table, model, target = predictor.table, predictor.model, predictor.target
    X, frames, batches = rows[table.X.columns], [], []
    tabulate = _amounts if isinstance(target, Amount) else partial(_answers, model, tuple(X.columns))
    for places, answer in in_batches(answerers, X, total, progress, predictor.rows_at_once):
        frames.append(tabulate(answer).set_axis(places))
        if answer.too_few_cases:
            frames[-1]["caution"] = "too few cases to tell"
        frames[-1] = frames[-1].assign(**_risk_columns(predictor, answer))
        batches.append((places, replace(answer, paths=(), reasons=None, faithful=None)))
    frame = pd.concat(frames).sort_index()
    if "paths" in frame and (frame["paths"] == 1).all():
        del frame["paths"]
    if every_row and len(frame) < len(rows):
        # As floats, the labels 0 and 1 would be written as 0.0 and 1.0.
        whole = {name: object for name in ("label", "paths") if name in frame}
        frame = frame.astype(whole).reindex(range(len(rows)))
    if table.recorded is not None and table.target in rows:
        recorded = rows[table.target].iloc[frame.index]
        if recorded.notna().any():
            frame.insert(1, "recorded", recorded.array)
    frame.insert(0, "row", frame.index + 1)
    name = None
    if table.id_column in rows:
        name = distinct_names([*frame.columns, str(table.id_column)])[-1]
        frame.insert(1, name, rows[table.id_column].iloc[frame.index].array)
    usage = pd.Series(sum(answer.tested.sum(axis=0) for _, answer in batches), X.columns)
    usage = usage[usage > 0].sort_values(ascending=False, kind="stable")
    local = bool(getattr(model, "neighbors", None))
    errors, can_judge = _errors(predictor, frame), predictor.can_judge
    return Labelled(frame, target, usage.to_dict(), name, local, errors=errors, can_judge=can_judge), batches


def _errors(predictor: Predictor, frame: pd.DataFrame) -> AmountErrors | None:
    if not isinstance(predictor.target, Amount) or "recorded" not in frame or not predictor.can_judge:
        return None
    known, mean = frame.dropna(subset=["recorded", "amount"]), float(predictor.table.y.mean())
    # The range of a user's model is about its own predictions, and says nothing of what is recorded.
    intervals = known[["low", "high"]].to_numpy() if predictor.can_refit else None
    return AmountErrors.of(known["recorded"].to_numpy(float), known["amount"].to_numpy(), intervals, mean)


def _risk_columns(predictor: Predictor, answer: Outcomes) -> dict[str, Any]:
    """The percentiles are filled in later."""
    target, size = predictor.target, len(answer.given)
    unit = target.unit if isinstance(target, Amount) else None if predictor.gives_odds else ""
    reasons = [()] * size if answer.reasons is None else answer.reasons
    raising = [[each for each in own if each.effect > 0][: len(REASONS)] for own in reasons]
    columns: dict[str, Any] = {
        "score": np.nan if answer.scores is None else answer.scores,
        "percentile": np.nan,
    }
    for place, name in enumerate(REASONS):
        columns[name] = pd.array(
            [_cell(own[place], unit) if place < len(own) else None for own in raising], "str"
        )
    if answer.faithful is not None:
        columns["faithful"] = [_FAITHFUL[each] for each in answer.faithful]
    return columns


def _cell(reason: Reason, unit: str | None) -> str:
    """Without a `unit`, the effect is on the log-odds."""
    if unit is None:
        return f"{reason}: {strength(reason.effect)}"
    return f"{reason}: +{amount_text(reason.effect, 'points' if unit == '%' else unit, reason.effect)}"


def _amounts(answer: Outcomes) -> pd.DataFrame:
    assert answer.intervals is not None
    text, (low, high) = cache(rule_text), answer.intervals.T
    rules = [text(tuple(path)) or "(no test)" for path in answer.paths]
    support = _counts(answer.counts.sum(axis=1))
    return pd.DataFrame(
        {"amount": answer.amounts, "low": low, "high": high, "rule": rules, "support": support}
    )


def _answers(model: Any, attributes: tuple[str, ...], answer: Outcomes) -> pd.DataFrame:
    each = np.arange(len(answer.given))
    single, sizes, text = answer.voters == 1, answer.counts.sum(axis=1), cache(rule_text)
    columns = {
        "label": model.classes_[answer.given],
        "estimate": answer.probabilities[each, answer.given],
        "rule": [
            f"(a vote of {voters} paths)" if voters > 1 else text(tuple(path)) or "(no test)"
            for path, voters in zip(answer.paths, answer.voters.tolist(), strict=True)
        ],
        "support": _counts(np.where(single, sizes, np.nan)),
        "agreeing": _counts(np.where(single, answer.counts[each, answer.given], np.nan)),
        "paths": answer.voters,
        "test_cost": answer.spent,
    }
    if not getattr(model, "gives_probabilities", True):
        del columns["estimate"]
    if getattr(model, "neighbors", None):
        # Without this, a reader would apply the rule to the whole table and find other counts.
        columns["counted_among"] = "the nearest rows"
    if (model.costs or Costs()).mistakes:
        names = tuple(map(str, model.classes_.tolist()))
        mistakes = CostModel(model.costs or Costs(), names, attributes).mistakes[answer.given]
        # A vote, and a walk with shrinkage, choose the label by the probabilities and not by the counts.
        by_counts = single & (not getattr(model, "shrinkage", 0))
        rates = np.where(by_counts[:, None], answer.counts / sizes[:, None], answer.probabilities)
        columns["expected_mistake_cost"] = (rates * mistakes).sum(axis=1)
    return pd.DataFrame(columns)


def _counts(values: np.ndarray) -> Any:
    """Whole numbers where they are whole: only C4.5 divides a row."""
    return pd.array(values, "Float64" if np.nansum(values % 1) else "Int64")
