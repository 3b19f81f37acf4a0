"""A column that holds a model's predictions: noticing one, its threshold, and the outcome that goes with it."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.options import NOMINAL, NUMERIC, ReadOptions
from lazypath.core.data.reading.types.frame import kind_of
from lazypath.core.errors import InputError, Message, Option

from .classes import class_name
from .guessing import FEW_CLASSES, distinct, is_measured, is_named_target

OFFER = "My table has a model's predictions"
USUAL_THRESHOLD = 0.5
_PREDICTED = re.compile(
    r"\b(y ?)?(pred(s|icted|ictions?)?|y ?hat|scored (labels|probabilities)|model (score|output|decision|label))\b"
)
# These are also the names of ordinary measurements, so the values must look like probabilities.
_PROBABILITY = re.compile(r"\b(probas?|probs?|probability|propensity|confidence|score)\b|^p \w")
_RECORDED = re.compile(r"\b(actual|true|truth|observed|recorded|outcome)\b")


def _words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold().strip()


def _are_probabilities(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool(column.count()) and column.min() >= 0 and column.max() <= 1


def _are_scores(column: pd.Series) -> bool:
    return kind_of(column) == NUMERIC and (is_measured(column) or bool((column.dropna() % 1).any()))


def likely_predictions(read: pd.DataFrame) -> list[str]:
    """The columns that look like a model's output, with those first whose names say so."""
    named = [
        name
        for name in read
        if _PREDICTED.search(_words(name))
        and (kind_of(read[name]) == NUMERIC or distinct(read[name], FEW_CLASSES) <= FEW_CLASSES)
    ]
    scores = (name for name in read if name not in named and _PROBABILITY.search(_words(name)))
    return [*named, *(name for name in scores if _are_probabilities(read[name]) and _are_scores(read[name]))]


def offer_predictions(read: pd.DataFrame, given: ReadOptions, findings: list[Finding]) -> None:
    """Unless the user has said what the column is."""
    said = {given.target, given.id_column, *given.ignore, *given.keep}
    name = next((each for each in likely_predictions(read) if each not in said), None)
    if name and given.predictions is None:
        findings.append(
            Finding(
                f"{quoted(name)} looks like a model's predictions. As an attribute, it would leak the answer.",
                Message("To explain that model, name the column in ", Option("predictions"), "."),
                "warning",
                Remedy(OFFER, {"predictions": name}),
            )
        )


def settle_predictions(read: pd.DataFrame, given: ReadOptions, findings: list[Finding]) -> ReadOptions:
    """With the threshold if the predictions are scores, and with the column of recorded outcomes as the target."""
    if not (name := given.predictions):
        return given
    column, threshold = read[name], given.threshold
    if kind_of(column) not in (NUMERIC, NOMINAL) or not column.count():
        raise InputError(
            f"{quoted(name)} holds neither labels nor scores. Change ", Option("predictions"), "."
        )
    if (threshold is not None or given.amount) and kind_of(column) != NUMERIC:
        raise InputError(
            f"{quoted(name)} holds labels, and not scores, so leave out ",
            Option("amount" if given.amount else "threshold"),
            ".",
        )
    if given.amount:
        return given if given.target else given.replace(target=_recorded_amount(read, name, given, findings))
    if threshold is None and _are_scores(column):
        usual = _are_probabilities(column)
        threshold = USUAL_THRESHOLD if usual else float(column.median())
        why = "" if usual else ", which is only a guess: it is their median"
        evidence = f"The scores in {quoted(name)} become two classes at {class_name(threshold)}{why}."
        findings.append(Finding(evidence, change_with("threshold"), "note" if usual else "warning"))
    if given.target:
        return given.replace(threshold=threshold)
    taken = {name, given.id_column, *given.ignore, *given.keep, *likely_predictions(read)}
    outcome = _outcome(read, name, threshold is not None, taken)
    if outcome:
        advice = Message("If the table has none, name ", quoted(name), " in ", Option("target"), ".")
        evidence = f"Took {quoted(outcome)} as the outcome that was recorded."
        findings.append(Finding(evidence, advice, remedy=Remedy("There is no outcome", {"target": name})))
    return given.replace(threshold=threshold, target=outcome or name)


def _recorded_amount(read: pd.DataFrame, name: str, given: ReadOptions, findings: list[Finding]) -> str:
    """The numbers that the predictions are named after, or that are named as recorded. Otherwise the predictions."""
    own = " ".join(_PREDICTED.sub("", _words(name)).split())
    for each in read.select_dtypes("number").columns.drop(
        [name, *given.ignore, *given.keep], errors="ignore"
    ):
        if _words(each) == own or _RECORDED.search(_words(each)):
            findings.append(
                Finding(f"Took {quoted(each)} as the amount that was recorded.", change_with("target"))
            )
            return str(each)
    return name


def _outcome(read: pd.DataFrame, name: str, scores: bool, taken: Collection[str | None]) -> str | None:
    """A column with as many classes as the predictions, if its name, values or place make it the outcome."""
    labels = set() if scores else {*map(class_name, read[name].dropna().unique())}
    size, others = max(len(labels), 2), [each for each in reversed(read.columns) if each not in taken]
    fitting = [each for each in others if distinct(read[each], size) == size]
    for each in fitting:
        if is_named_target(each) or _RECORDED.search(_words(each)):
            return each
    for each in fitting if labels - {"0", "1", "yes", "no", "True", "False"} else ():
        if {*map(class_name, read[each].dropna().unique())} == labels:
            return each
    return others[0] if fitting[:1] == others[:1] and len(others) > 1 else None


def score_names(threshold: float) -> tuple[str, str]:
    """The two classes of a score, where no outcome gives them names."""
    return f"under {class_name(threshold)}", f"{class_name(threshold)} or more"


def score_classes(column: pd.Series, threshold: float) -> pd.Series:
    scores = column.to_numpy(float, na_value=np.nan)
    codes = np.where(np.isnan(scores), -1, scores >= threshold)
    return pd.Series(pd.Categorical.from_codes(codes, score_names(threshold)), name=column.name)


def outputs_set_aside(read: pd.DataFrame, given: ReadOptions, findings: list[Finding]) -> dict[str, str]:
    """The predictions, and the model's other outputs, such as a probability beside a label. Each has its reason."""
    if not given.predictions:
        return {}
    said = {given.predictions, given.target, *given.keep, *given.ignore}
    others, why = (
        [name for name in likely_predictions(read) if name not in said],
        "it looks like a model's output",
    )
    if others:
        findings.append(Finding(f"Set aside {quoted_list(others)}, because {why} too.", change_with("keep")))
    return {given.predictions: "it holds the model's predictions", **dict.fromkeys(others, why)}
