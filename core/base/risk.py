"""The class of interest, the threshold that flags a row, and the risk and reasons that a path gives."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.algorithms.lazy.events import without_override
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.data.labels import evident_class
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.errors import InputError, Option
from lazypath.core.trace import Reason, Risk, Step, Trace
from lazypath.core.trace.risk import ranked, rate_effects, step_effects

# Scores that are this close are tied. A batch and a single row may round differently.
_TIED = 1e-12


@dataclass(frozen=True)
class Interest:
    """The class that scores and reasons are about. With no `label`, it is each row's own.

    A score of at least `threshold` gives that label. `top` is the fraction of rows that it was chosen to flag.
    """

    label: str | None = None
    threshold: float | None = None
    top: float | None = None

    def classes(self, names: tuple[str, ...], given: Ints) -> Ints:
        """For rows with the labels `given`. It is -1 if the training rows lack the class."""
        if self.label is None:
            return given
        return np.full(len(given), names.index(self.label) if self.label in names else -1)

    def labels(self, names: tuple[str, ...], probabilities: Floats, given: Ints) -> Ints:
        """A row under the threshold gets the likeliest of the other classes."""
        if self.threshold is None or self.label not in names:
            return given
        wanted = names.index(self.label)
        others = np.where(np.arange(len(names)) == wanted, -1, probabilities).argmax(axis=1)
        return np.where(probabilities[:, wanted] >= self.threshold - _TIED, wanted, others)


def usual_interest(names: tuple[str, ...], counts: np.ndarray) -> Interest:
    """Of two classes, it is 1 or True, or else the rarer. Of more, it is each row's own label."""
    if len(names) != 2:
        return Interest()
    place = evident_class(names)
    if place is None:
        place = 0 if counts[0] < counts[1] else 1
    return Interest(names[place])


def which_class(names: Sequence[Any]) -> InputError:
    return InputError(
        f"A threshold belongs to one class, and it is not clear to which of {quoted_list(names)}. Name it with ",
        Option("pos_label"),
        ".",
    )


def check_probability(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        hint = f" For {threshold:g}%, give {threshold / 100:g}." if 1 < threshold <= 100 else ""
        raise InputError(
            "The scores are probabilities, so ", Option("threshold"), f" must be between 0 and 1.{hint}"
        )


def cut_option(threshold: float | None, top: float | None) -> str | None:
    """The name of the option that says which rows are flagged, if one does."""
    if top is None:
        return None if threshold is None else "threshold"
    if threshold is not None:
        raise InputError(
            Option("top"), " chooses a threshold itself, so leave out ", Option("threshold"), "."
        )
    if isinstance(top, bool) or not isinstance(top, Real) or not 0 < float(top) <= 1:
        raise InputError(
            Option("top"), f" must be a fraction over 0 and up to 1, such as 0.05, and not {top!r}."
        )
    return "top"


def percentiles(table_scores: Floats, scores: Floats) -> Floats:
    """For each of the `scores`, the percentage of the table's scores that are lower. Those must be sorted."""
    lower = table_scores.searchsorted(scores - _TIED * np.maximum(np.abs(scores), 1))
    return np.where(np.isnan(scores), np.nan, 100 * lower / len(table_scores))


def scores_of(probabilities: Floats, classes: Ints) -> Floats:
    """Each row's probability of its class of interest."""
    return np.where(classes >= 0, probabilities[np.arange(len(classes)), classes], 0)


def many_reasons(effects: Floats, instances: Rows, usual: Mapping[str, Any]) -> np.ndarray:
    """A tuple of reasons for each row, from `effects[row, attribute]`."""
    reasons = np.empty(len(instances), dtype=object)
    for row, own in enumerate(effects):
        found = []
        for place in np.flatnonzero(own):
            attribute, effect = instances.attributes[place], float(own[place])
            value = attribute.value(float(instances.cells[place, row]))
            found.append(Reason(attribute.name, value, effect, usual.get(attribute.name)))
        reasons[row] = ranked(found)
    return reasons


def assess_outcomes(found: Outcomes, instances: Rows, data: Dataset, interest: Interest) -> Outcomes:
    """A method's answers with their scores, the labels that a threshold gives, and any reasons."""
    classes: Ints
    if found.amounts is not None:
        classes, found = np.zeros(len(instances), dtype=np.intp), replace(found, scores=found.amounts)
    else:
        given = interest.labels(data.class_names, found.probabilities, found.given)
        classes = interest.classes(data.class_names, given)
        found = replace(found, given=given, scores=scores_of(found.probabilities, classes))
    if found.effects is None:
        return found
    effects = found.effects[np.arange(len(classes)), :, classes] * (classes >= 0)[:, None]
    return replace(found, effects=None, reasons=many_reasons(effects, instances, data.medians))


def assess_trace(trace: Trace, table: Dataset, classes: np.ndarray, interest: Interest) -> Trace:
    """As `assess_outcomes`, for one trace. `classes` are those of the trace, with their own type."""
    if table.amounts is not None:
        risk = Risk(None, trace.amount, float(table.amounts.mean()), is_probability=False)
        return with_path_reasons(replace(trace, risk=risk), table.medians)
    if interest.threshold is not None:
        probabilities, given = (
            np.array([[*trace.probabilities.values()]]),
            trace.classes.index(trace.label_name),
        )
        (label,) = interest.labels(trace.classes, probabilities, np.array([given]))
        last = without_override(trace.steps[-1])
        trace = replace(trace, label=classes.tolist()[label], steps=(*trace.steps[:-1], last))
    name = trace.label_name if interest.label is None else interest.label
    rates = dict(zip(table.class_names, (np.bincount(table.y) / len(table)).tolist(), strict=False))
    score, usual = trace.probabilities.get(name, 0.0), rates.get(name, 0.0)
    risk = Risk(name, score, usual, threshold=interest.threshold, top=interest.top)
    return with_path_reasons(replace(trace, risk=risk), table.medians)


def with_path_reasons(trace: Trace, usual: Mapping[str, Any]) -> Trace:
    """Each tested attribute, with the change that its tests made in the rate or in the mean amount."""
    assert trace.risk is not None
    effects = _path_effects(trace, trace.risk.label)
    tested = ((name, value) for name, value in trace.instance.items() if name in effects)
    reasons = (Reason(name, value, effects[name], usual.get(name)) for name, value in tested)
    return replace(trace, reasons=ranked(reasons))


def _path_effects(trace: Trace, label: str | None) -> Mapping[str, float]:
    def effect(before: Step, after: Step) -> float:
        if before.amounts and after.amounts:
            return after.amounts.mean - before.amounts.mean
        held = (np.array([each.counts.get(label or "", 0), each.size]) for each in (before, after))
        return float(rate_effects(*(np.diff(each, prepend=0) for each in held))[0])

    if not trace.members:
        return step_effects(trace.steps, effect)
    total, effects = sum(each.weight for each in trace.members), Counter[str]()
    for member in trace.members:
        own: Any = _path_effects(member.trace, label)
        effects.update({name: size * member.weight / total for name, size in own.items()})
    return effects
