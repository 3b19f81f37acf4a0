"""What a model's answers mean: their kind, the names of its classes, and the class that a threshold belongs to.

These decide labels, so none is guessed. Each is given or evident, or else it stays open or is asked for.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from lazypath.core.base.risk import check_probability, which_class
from lazypath.core.data.arrays import Floats, top_threshold
from lazypath.core.data.labels import (
    are_among,
    as_array,
    class_codes,
    distinct,
    evident_class,
    place_of,
    plain,
)
from lazypath.core.data.reading.roles.amounts import are_fractions
from lazypath.core.data.reading.roles.predictions import USUAL_THRESHOLD
from lazypath.core.errors import InputError, Message, Option, unknown

from .model_output import AMOUNTS, Output, OutputFormat, as_floats, as_probabilities

# Whole numbers with more different values than this are amounts, and so are fewer if nearly each row has its own.
_MOST_CLASSES, _MOST_NUMBERED_CLASSES = 200, 20
# Agreement is clear if chance gives it about once in a thousand tables, and if it is not slight.
_LEAST_Z, _LEAST_AUC, _LEAST_CORRELATION = 3.0, 0.6, 0.2
# As `pos_label`, this stands for the model's second class. Stored options from before release 3 mean that.
SECOND_CLASS = ""


@dataclass(frozen=True, eq=False)
class Meaning:
    """What is known about a model's answers: the user's options, and `y` if outcomes were recorded.

    `is_regressor` is the model's own word. `unnamed` names the low and high scores, if nothing else does.
    """

    y: pd.Series | None = None
    classes: Sequence[Any] | None = None
    pos_label: Any = None
    threshold: float | None = None
    amount: bool | None = None
    is_regressor: bool = False
    unnamed: Callable[[float], tuple[Any, Any]] | None = None
    top: float | None = None

    def format_of(self, output: Output, probabilities: Callable[[], Floats | None]) -> OutputFormat:
        """From the output for a whole table. `probabilities` gives those of an estimator that returned labels."""
        values = output.values
        if self.top is not None:
            return self._with_threshold(self.top, output, probabilities).format_of(output, probabilities)
        if values.ndim == 2 and not self.amount:
            return self._of_probabilities(output)
        if not (seen := distinct(values.ravel())):
            raise InputError("No row has a prediction: all of them are missing.")
        if self.amount:
            if values.ndim == 2 or self.threshold is not None or self.classes:
                raise InputError("An amount is one number for each row, with no classes and no threshold.")
            return AMOUNTS
        if not all(isinstance(each, int | float) for each in seen):
            if self.threshold is not None:
                raise InputError(
                    f"The predictions are labels such as '{seen[-1]}', so leave out ",
                    Option("threshold"),
                    ".",
                )
            return self._of_labels(output, seen, probabilities)
        fractions = any(isinstance(each, float) for each in seen)
        bounded = seen[0] >= 0 and seen[-1] <= 1 and not self.is_regressor
        if fractions and not output.classes and self._estimates_fractions:
            return AMOUNTS
        if self.threshold is not None or (bounded and fractions and not output.classes):
            return self._of_scores(as_floats(values), bounded)
        if output.classes or not (fractions or self.is_regressor or _are_many(seen, len(values))):
            return self._of_labels(output, seen, probabilities)
        if self.amount is None and not self.classes:
            return AMOUNTS
        raise InputError(
            f"The predictions are numbers from {seen[0]:g} to {seen[-1]:g}, and not classes or probabilities. "
            "To turn them into two classes, set ",
            Option("threshold"),
            ".",
        )

    def _with_threshold(
        self, top: float, output: Output, probabilities: Callable[[], Floats | None]
    ) -> "Meaning":
        """Any threshold shows which scores it would be compared with."""
        trial = replace(self, top=None, threshold=USUAL_THRESHOLD)
        try:
            scores = trial.format_of(output, probabilities).read(output.values).scores
        except InputError as fault:
            parts = (Option("top") if each == Option("threshold") else each for each in fault.message.parts)
            raise InputError(*parts) from None
        assert scores is not None
        return replace(trial, threshold=top_threshold(scores, top))

    @property
    def _estimates_fractions(self) -> bool:
        """Beside recorded amounts from 0 to 1, such numbers are no probabilities, unless the user says so."""
        is_open = not self.classes and all(
            each is None for each in (self.amount, self.threshold, self.pos_label)
        )
        return is_open and self.y is not None and are_fractions(self.y)

    @cached_property
    def _recorded(self) -> list[Any]:
        return [] if self.y is None else distinct(self.y.to_numpy())

    def _of_labels(
        self, output: Output, seen: list[Any], probabilities: Callable[[], Floats | None]
    ) -> OutputFormat:
        if not output.classes and _are_many(seen, len(output.values)):
            raise InputError(f"The predictions have {len(seen):,} different values, so they are not classes.")
        own = output.classes or self._all_labels(seen)

        def scores() -> Floats:
            given = probabilities()
            return _indicators(output.values, own) if given is None else given

        return self._named(OutputFormat("labels", tuple(own)), scores, is_declared=True)

    def _all_labels(self, seen: list[Any]) -> list[Any]:
        """A function need not give each of its labels to some row."""
        listed = [plain(each) for each in self.classes or self._recorded]
        if are_among(seen, listed):
            return [*seen, *(each for each in listed if place_of(each, seen) is None)]
        if _are_numbered(seen) and {*seen} < {*range(len(listed))}:
            return [False, True] if isinstance(seen[0], bool) else list(range(len(listed)))
        return seen

    def _of_probabilities(self, output: Output) -> OutputFormat:
        probabilities, width = as_probabilities(output.values), output.values.shape[1]
        if self.threshold is not None and width != 2:
            raise InputError(f"The model has {width} classes, but ", Option("threshold"), " is for two.")
        check_probability(self.threshold)
        found = OutputFormat("probabilities", tuple(output.classes or range(width)), threshold=self.threshold)
        found = self._named(found, lambda: probabilities, is_declared=bool(output.classes))
        if self.threshold is not None and found.positive is None:
            raise which_class(found.names)
        return found

    def _of_scores(self, scores: Floats, bounded: bool) -> OutputFormat:
        if bounded:
            check_probability(self.threshold)
        threshold = USUAL_THRESHOLD if self.threshold is None else self.threshold
        names = self.classes or self._agreeing(np.column_stack([-scores, scores])) or self._sides(threshold)
        found = OutputFormat("scores", (0, 1), _counted(names, 2), threshold=threshold, bounded=bounded)
        found = replace(found, positive=self._positive(found.names, 1), comparable=self._are_recorded(names))
        if found.positive == 0 and not bounded:
            raise InputError(
                f"High scores go with '{names[1]}', and a score at or over the threshold gives the class in ",
                Option("pos_label"),
                f". So name '{names[1]}' there, and not '{names[0]}'.",
            )
        return found

    def _sides(self, threshold: float) -> Sequence[Any]:
        """The classes of low and high scores, where the outcomes do not show them."""
        recorded, label = self._recorded, self.pos_label
        if label not in (None, SECOND_CLASS):
            for pair in [recorded] if recorded else [(0, 1), (False, True)]:
                if len(pair) == 2 and (place := place_of(label, pair)) is not None:
                    return pair[1 - place], pair[place]
            if len(recorded) > 1 and place_of(label, recorded) is None:
                raise unknown("class", label, recorded)
            return f"not {label}", label
        if (evident := evident_class(recorded)) is not None:
            return recorded[1 - evident], recorded[evident]
        if len(recorded) == 2 and self.threshold is not None and label is None:
            raise which_class(recorded)
        return self.unnamed(threshold) if self.unnamed else (0, 1)

    def _named(self, found: OutputFormat, scores: Callable[[], Floats], is_declared: bool) -> OutputFormat:
        """With names for the model's classes. They are not `is_declared` if they only number some columns."""
        own, evident = found.own, evident_class(found.own)
        if self.classes and is_declared and are_among(own, self.classes):
            names = own
            evident = place_of(self.classes[1], own) if len(self.classes) == 2 else None
        elif self.classes:
            if found.kind == "labels" and not _are_numbered(own):
                stranger = next(each for each in own if place_of(each, self.classes) is None)
                raise InputError(
                    f"The model gives the label '{stranger}', which is not in ", Option("classes"), "."
                )
            names, evident = _counted(self.classes, len(own)), 1 if len(own) == 2 else None
        elif _are_numbered(own) and not (is_declared and self._are_recorded(own)):
            names = tuple(self._agreeing(scores()) or own) if self._recorded else own
        else:
            names = own
        # Of text, one class in common shows that the same thing is meant. Of 0 and 1 beside 1 and 2, it does not.
        overlap = not _are_numbered(names) and any(are_among([each], self._recorded) for each in names)
        comparable = overlap or self._are_recorded(names)
        return replace(found, names=names, positive=self._positive(names, evident), comparable=comparable)

    def _agreeing(self, scores: Floats) -> list[Any] | None:
        if self.y is None:
            return None
        return _agreeing_classes(scores, self.y.to_numpy(), clearly=self.pos_label != SECOND_CLASS)

    def _are_recorded(self, names: Sequence[Any]) -> bool:
        recorded = self._recorded
        return bool(recorded) and (are_among(names, recorded) or are_among(recorded, names))

    def _positive(self, names: Sequence[Any], evident: int | None) -> int | None:
        if self.pos_label is None:
            return evident
        if self.pos_label == SECOND_CLASS:
            return 1 if len(names) == 2 else None
        if (place := place_of(self.pos_label, names)) is None:
            hint = Message(" To name the model's classes, use ", Option("classes"), ".")
            raise InputError(unknown("class", self.pos_label, names), hint if _are_numbered(names) else "")
        return place


def _agreeing_classes(scores: Floats, y: np.ndarray, clearly: bool = True) -> list[Any] | None:
    """The recorded class that each column of `scores[row, column]` stands for, or None if that is not clear.

    A column stands for the class whose rows it ranks highest. One may be left over for the last class.
    """
    recorded = distinct(y)
    actual = class_codes(y, as_array(recorded))
    known = (actual >= 0) & ~np.isnan(scores).any(axis=1)
    actual, count = actual[known], scores.shape[1]
    sizes = np.bincount(actual, minlength=len(recorded))
    if len(recorded) != count or count < 2 or not sizes.all():
        return None
    ranks, rows = rankdata(scores[known], axis=0) - (len(actual) + 1) / 2, len(actual)
    # The statistic of Mann and Whitney, less its mean, as `excess[column, class]`.
    excess = np.stack([ranks[actual == code].sum(axis=0) for code in range(count)], axis=1)
    pairs = sizes * (rows - sizes)
    correlation = excess / np.sqrt(pairs) / np.maximum(ranks.std(axis=0), 1e-12)[:, None]
    is_large = (0.5 + excess / pairs >= _LEAST_AUC) | (correlation >= _LEAST_CORRELATION)
    is_clear = is_large & (correlation * np.sqrt(rows - 1) >= _LEAST_Z) if clearly else correlation > 0
    best = correlation.argmax(axis=1)
    found = {
        column: int(code)
        for column, code in enumerate(best)
        if is_clear[column, code] and correlation[:, code].argmax() == column
    }
    left = [code for code in range(count) if code not in found.values()]
    return None if len(left) > 1 else [recorded[found.get(column, *left)] for column in range(count)]


def _are_numbered(names: Sequence[Any]) -> bool:
    return all(isinstance(plain(each), int) for each in names)


def _are_many(seen: list[Any], rows: int) -> bool:
    return len(seen) > min(_MOST_CLASSES, max(_MOST_NUMBERED_CLASSES, rows / 2))


def _indicators(labels: np.ndarray, classes: Sequence[Any]) -> Floats:
    codes = class_codes(labels, as_array(classes))[:, None]
    return np.where(codes < 0, np.nan, codes == np.arange(len(classes)))


def _counted(names: Sequence[Any], wanted: int) -> tuple[Any, ...]:
    if len(names) != wanted or len({*names}) != wanted:
        raise InputError(
            f"The model has {wanted} classes, so ", Option("classes"), f" needs {wanted} different names."
        )
    return tuple(map(plain, names))
