"""The columns of a scored file that restate a model's output. A rule on one would explain the score by itself."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from lazypath.core.data.reading.options import NOMINAL, NUMERIC
from lazypath.core.data.reading.types.frame import kind_of

from .guessing import FEW_CLASSES, distinct, is_measured

PREDICTED = re.compile(
    r"\b(y ?)?(pred(s|icted|ictions?)?|y ?hat|scored (labels|probabilities)|model (score|output|decision|label))\b"
)
# These are also the names of ordinary measurements, so the values must look like probabilities.
_PROBABILITY = re.compile(r"\b(probas?|probs?|probability|propensity|confidence|score)\b|^p \w")
# And these count only for a column whose values follow the output.
_DERIVED = re.compile(
    r"\b(p(rob[a-z]*)?\d*|scores?\d*|risk|rank(ing)?|(dec|percent|quint|quart|quant)ile|pct|percent|points|band|bucket|tier"
    r"|logit|odds|margin|decision|flag(ged)?|alert|label)\b"
)
_CONFIDENCE = re.compile(r"\b(prediction score|confidence)$")
_MOST_ROWS, _LEAST_ROWS = 5_000, 20
# The correlation of ranks that rounding leaves.
_SAME_ORDER = 0.999


def words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()


def are_probabilities(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool(column.count()) and column.min() >= 0 and column.max() <= 1


def are_scores(column: pd.Series) -> bool:
    return kind_of(column) == NUMERIC and (is_measured(column) or bool((column.dropna() % 1).any()))


def likely_predictions(read: pd.DataFrame) -> list[str]:
    """The columns that look like a model's output, with those first whose names say so."""
    named = [
        name
        for name in read
        if PREDICTED.search(words(name))
        and (kind_of(read[name]) == NUMERIC or distinct(read[name], FEW_CLASSES) <= FEW_CLASSES)
    ]
    scores = (name for name in read if name not in named and _PROBABILITY.search(words(name)))
    return [*named, *(name for name in scores if are_probabilities(read[name]) and are_scores(read[name]))]


def confident_in(read: pd.DataFrame, name: str) -> str | None:
    """The column of labels, if `name` holds the confidence in each row's own label. It is "" if there is none.

    Such a number is never under one in k, and unlike the probability of one class it does not tell the label.
    """
    scores = read[name]
    if not are_probabilities(scores) or scores.count() < _LEAST_ROWS:
        return None
    # Until its version 3, PyCaret wrote Label and Score.
    others = [*likely_predictions(read), *(["Label"] if name == "Score" and "Label" in read else [])]
    for each in others:
        if each != name and not are_scores(read[each]) and (classes := read[each].nunique()) > 1:
            is_high = scores.min() >= 1 / classes - 0.01 or words(name) == "prediction score"
            return each if is_high and _boundaries(scores, read[each]) is None else None
    return "" if scores.min() >= 0.5 and _CONFIDENCE.search(words(name)) else None


def restating(read: pd.DataFrame, name: str, exempt: Collection[str | None]) -> list[str]:
    """The columns whose values follow from the predictions in `name`, or from the model's other outputs."""
    rows = read.iloc[:: len(read) // _MOST_ROWS + 1].dropna(subset=name)
    if len(rows) < _LEAST_ROWS:
        return []
    free = [each for each in rows if each != name and each not in exempt]
    found = {each for group in _adding_up(rows) if _gives_output(rows, group, name) for each in group}
    if not are_scores(rows[name]):
        found.update(each for each in free if _DERIVED.search(words(each)) and _tells(rows[each], rows[name]))
    scores = [rows[each] for each in rows if (each in found or each == name) and are_scores(rows[each])]
    inputs = [
        each for each in rows.columns[: rows.columns.get_loc(name)] if _is_sole_input(rows[each], rows[name])
    ]
    following = (
        each for each in free if each not in inputs and any(_follows(rows[each], one) for one in scores)
    )
    found.update(following)
    return [each for each in free if each in found]


def _is_sole_input(column: pd.Series, scores: pd.Series) -> bool:
    """The scores follow an input too, if the model uses no other. It then gives one score for each age or grade."""
    values = column.nunique()
    if _DERIVED.search(words(str(column.name))) or not scores.nunique() <= values <= len(column) / 2:
        return False
    return not (column.dropna() % 1).any() if kind_of(column) == NUMERIC else values <= FEW_CLASSES


def _adding_up(rows: pd.DataFrame) -> Iterator[list[str]]:
    """Columns of probabilities that follow each other and add up to 1, as those of all classes do."""
    names = [name for name in rows if are_probabilities(rows[name]) and are_scores(rows[name])]
    values = rows[names].dropna().iloc[:200].to_numpy(float)
    for start in range(len(names) if len(values) else 0):
        whole = (np.abs(values[:, start:].cumsum(axis=1) - 1) < 0.02).all(axis=0)
        if whole.argmax():
            yield names[start : start + whole.argmax() + 1]


def _gives_output(rows: pd.DataFrame, group: list[str], name: str) -> bool:
    """The parts of a mixture add up to 1 too, but the largest of them is not the label."""
    if name in group or are_scores(rows[name]):
        return name in group
    known = rows.dropna(subset=group)
    by_threshold = any(_boundaries(known[each], known[name]) is not None for each in group)
    return by_threshold or _tells(known[group].idxmax(axis=1), known[name])


def _tells(column: pd.Series, labels: pd.Series) -> bool:
    """Whether the labels can be read off the column, but for a few ties."""
    if labels.nunique() < 2:
        return False
    if are_scores(column):
        return _boundaries(column, labels) is not None
    if column.nunique() > FEW_CLASSES:
        return False
    return bool(pd.crosstab(column, labels).max(axis=1).sum() >= 0.99 * len(labels))


def _follows(column: pd.Series, scores: pd.Series) -> bool:
    """Whether the column is the scores in another form, such as their rank, or their bands."""
    known = column.notna() & scores.notna()
    column, scores = column[known], scores[known]
    values, is_named = column.nunique(), bool(_DERIVED.search(words(str(column.name))))
    if values < 2 or len(column) < _LEAST_ROWS:
        return False
    if values <= len(column) / 2 and (gaps := _boundaries(scores, column)) is not None:
        # A band is cut out of the scores. An input that decides much leaves a gap between them.
        return is_named or bool(np.median(gaps) <= 20 * (scores.max() - scores.min()) / len(scores))
    if kind_of(column) == NOMINAL:
        column = pd.to_numeric(column.astype("str").str.extract(r"(\d*\.?\d+)")[0], errors="coerce")
    if kind_of(column) != NUMERIC or column.nunique() <= FEW_CLASSES:
        return False
    return bool(abs(column.astype(float).rank().corr(scores.astype(float).rank())) >= _SAME_ORDER)


def _boundaries(scores: pd.Series, groups: pd.Series) -> np.ndarray | None:
    """The gaps between the groups' ranges of scores, or None if some ranges overlap."""
    ranges = scores.astype(float).groupby(groups, observed=True).agg(["min", "max"]).dropna()
    low, high = ranges.sort_values(["min", "max"]).to_numpy().T
    gaps = low[1:] - high[:-1]
    return gaps if len(gaps) and (gaps >= 0).all() else None
