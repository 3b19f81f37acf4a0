"""A column that holds a model's predictions: noticing one, its threshold, and the outcome that goes with it."""

import re

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import top_threshold
from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.data.reading.findings import Finding, Remedy, change_with
from lazypath.core.data.reading.options import NOMINAL, NUMERIC, ReadOptions
from lazypath.core.data.reading.types.frame import kind_of
from lazypath.core.errors import InputError, Message, Option

from .amounts import are_fractions, has_many_numbers
from .classes import class_name
from .guessing import distinct, is_named_target
from .model_outputs import (
    PREDICTED,
    are_probabilities,
    are_scores,
    confident_in,
    likely_predictions,
    restating,
    words,
)

OFFER = "My table has a model's predictions"
USUAL_THRESHOLD = 0.5
_RECORDED = re.compile(r"\b(actual|true|truth|observed|recorded|outcome)\b")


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
    """With the column of recorded outcomes as the target, and with the threshold for probabilities.

    Other scores are an amount until the user gives a threshold.
    """
    if not given.predictions:
        return given
    name = _one_class_or_labels(read, given.predictions, given, findings)
    given = given.replace(predictions=name)
    column, threshold = read[name], given.threshold
    if kind_of(column) not in (NUMERIC, NOMINAL) or not column.count():
        raise InputError(
            f"{quoted(name)} holds neither labels nor scores. Change ", Option("predictions"), "."
        )
    cut = "top" if given.top else "threshold" if threshold is not None else None
    if (cut or given.amount) and kind_of(column) != NUMERIC:
        raise InputError(
            f"{quoted(name)} holds labels, and not scores, so leave out ",
            Option(cut or "amount"),
            ".",
        )
    if given.amount:
        return given.replace(target=given.target or _recorded_amount(read, name, given, findings))
    if given.top and threshold is None:
        scores = column.to_numpy(float, na_value=np.nan)
        is_low = given.classes[:1] == (given.pos_label,)
        threshold = top_threshold((1 - scores).round(15) if is_low else scores, given.top)
    if threshold is None and are_scores(column):
        if not are_probabilities(column):
            return _as_amount(read, name, given, findings)
        if estimated := _recorded_fractions(read, name, given, findings):
            return given.replace(amount=True, target=estimated)
        threshold = USUAL_THRESHOLD
        evidence = f"The scores in {quoted(name)} become two classes at {class_name(threshold)}."
        findings.append(Finding(evidence, change_with("threshold")))
    if given.target:
        return given.replace(threshold=threshold)
    outcome = _outcome(read, name, threshold is not None, given)
    if outcome:
        advice = Message("If the table has none, name ", quoted(name), " in ", Option("target"), ".")
        evidence = f"Took {quoted(outcome)} as the outcome that was recorded."
        findings.append(Finding(evidence, advice, remedy=Remedy("There is no outcome", {"target": name})))
    return given.replace(threshold=threshold, target=outcome or name)


def _one_class_or_labels(read: pd.DataFrame, name: str, given: ReadOptions, findings: list[Finding]) -> str:
    """The column `name`, unless it is the confidence in each row's label. Those labels are then explained."""
    labels = None if given.amount else confident_in(read, name)
    if labels is None or (not labels and given.pos_label is not None):
        return name
    evidence = (
        f"{quoted(name)} holds the confidence in each row's own label, and not the probability of one class"
    )
    if not labels:
        raise InputError(
            f"It seems that {evidence}. Give the labels in ",
            Option("predictions"),
            ". If it is the probability of one class, name that class with ",
            Option("pos_label"),
            ".",
        )
    if given.threshold is not None or given.top:
        raise InputError(f"{evidence}, so leave out ", Option("top" if given.top else "threshold"), ".")
    findings.append(Finding(f"{evidence}. So the labels in {quoted(labels)} are explained."))
    return labels


def _as_amount(read: pd.DataFrame, name: str, given: ReadOptions, findings: list[Finding]) -> ReadOptions:
    """An outcome of classes cannot be compared with an amount, and it must not become an attribute."""
    if given.cut_target or given.merge_classes or given.drop_classes:
        raise InputError(f"The scores in {quoted(name)} have no classes yet. Set ", Option("threshold"), ".")
    evidence = f"The scores in {quoted(name)} are not probabilities, so they are explained as an amount."
    findings.append(
        Finding(evidence, Message("To turn them into two classes, set ", Option("threshold"), "."))
    )
    outcome = given.target or _recorded_amount(read, name, given, findings)
    if outcome != name and has_many_numbers(read[outcome]):
        return given.replace(amount=True, target=outcome)
    unused = given.target or _outcome(read, name, True, given)
    ignore = [*given.ignore, unused] if unused not in (None, name) else given.ignore
    return given.predicting(name, amount=True).replace(ignore=ignore)


def _recorded_fractions(read: pd.DataFrame, name: str, given: ReadOptions, findings: list[Finding]) -> str:
    """The recorded amount that numbers from 0 to 1 estimate. It is empty if they are probabilities."""
    guessed: list[Finding] = []
    outcome = given.target or _recorded_amount(read, name, given, guessed)
    if speaks_of_classes(given) or outcome == name or not are_fractions(read[outcome]):
        return ""
    if not given.target and _outcome(read, name, True, given):
        return ""
    evidence = f"{quoted(outcome)} holds amounts, so {quoted(name)} is explained as an amount too."
    advice = Message("If it holds probabilities, name the recorded classes in ", Option("target"), ".")
    findings += [*guessed, Finding(evidence, advice)]
    return outcome


def speaks_of_classes(given: ReadOptions) -> bool:
    """Whether the user has named classes, or said how to make them."""
    about = (given.threshold, given.top, given.pos_label, given.cut_target)
    return any(each is not None for each in about) or bool(
        given.classes or given.merge_classes or given.drop_classes
    )


def _recorded_amount(read: pd.DataFrame, name: str, given: ReadOptions, findings: list[Finding]) -> str:
    """The numbers that the predictions are named after, or that are named as recorded. Otherwise the predictions."""
    own = " ".join(PREDICTED.sub("", words(name)).split())
    for each in read.select_dtypes("number").columns.drop(
        [name, *given.ignore, *given.keep], errors="ignore"
    ):
        if (words(each) == own or _RECORDED.search(words(each))) and (
            given.amount or has_many_numbers(read[each])
        ):
            findings.append(
                Finding(f"Took {quoted(each)} as the amount that was recorded.", change_with("target"))
            )
            return str(each)
    return name


def _outcome(read: pd.DataFrame, name: str, scores: bool, given: ReadOptions) -> str | None:
    """A column with as many classes as the predictions, if its name, values or place make it the outcome."""
    named = [each for each in read if is_named_target(each) or _RECORDED.search(words(each))]
    outputs = [*likely_predictions(read), *restating(read, name, named)]
    taken = {name, given.id_column, *given.ignore, *given.keep, *outputs}
    labels = set() if scores else {*map(class_name, read[name].dropna().unique())}
    size, others = max(len(labels), 2), [each for each in reversed(read.columns) if each not in taken]
    fitting = [each for each in others if distinct(read[each], size) == size]
    for each in fitting:
        if each in named:
            return each
    for each in fitting if labels - {"0", "1", "yes", "no", "True", "False"} else ():
        if {*map(class_name, read[each].dropna().unique())} == labels:
            return each
    return others[0] if fitting[:1] == others[:1] and len(others) > 1 else None


def score_names(threshold: float) -> tuple[str, str]:
    """The two classes of a score, where no outcome gives them names."""
    return f"under {class_name(threshold)}", f"{class_name(threshold)} or more"


def score_classes(column: pd.Series, threshold: float, options: ReadOptions) -> pd.Series:
    """The classes of scores that are their own target."""
    scores, label = column.to_numpy(float, na_value=np.nan), options.pos_label
    names = (f"not {label}", label) if label else score_names(threshold)
    if len(options.classes) == 2:
        names = (options.classes[0], options.classes[1])
    high = (1 - scores).round(15) < threshold if label == names[0] else scores >= threshold
    return pd.Series(pd.Categorical.from_codes(np.where(np.isnan(scores), -1, high), names), name=column.name)


def outputs_set_aside(read: pd.DataFrame, given: ReadOptions, findings: list[Finding]) -> dict[str, str]:
    """The predictions, and the model's other outputs, such as a probability beside a label. Each has its reason."""
    if not given.predictions:
        return {}
    said = {given.predictions, given.target, *given.keep, *given.ignore}
    likely = [name for name in likely_predictions(read) if name not in said]
    same = [
        name for name in restating(read, given.predictions, {*said, given.id_column}) if name not in likely
    ]
    reasons = {given.predictions: "it holds the model's predictions"}
    for names, why in (
        (likely, "it looks like a model's output too"),
        (same, "it restates the model's output"),
    ):
        if names:
            each = " each" if len(names) > 1 else ""
            remedy = Remedy("Use them" if each else "Use it", {"keep": (*given.keep, *names)})
            evidence = f"Set aside {quoted_list(names)},{each} because {why}."
            findings.append(Finding(evidence, change_with("keep"), remedy=remedy))
        reasons |= dict.fromkeys(names, why)
    return reasons
