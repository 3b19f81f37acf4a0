"""The words and the number format of an overview, which differ between a class and an amount."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from lazypath.core.data.target import LEAST_CASES, Amount
from lazypath.core.inspection.diff import Diff
from lazypath.core.inspection.overview import Overview
from lazypath.core.report.common.colours import ACCENT, class_colours
from lazypath.core.trace import amount_text


@dataclass(frozen=True)
class Terms:
    write: Callable[[float], str]
    starts_at_zero: bool  # a chart's scale
    colour: str
    kind: str  # follows "a segment of"
    cases: str  # follows "the rows"
    have: tuple[str, str]  # follows one row, and several
    measure: str
    share: str
    needed: tuple[str, str]  # what a search needs, for the outcome and for the errors
    error_cases: str
    error_have: str
    error_measure: str
    error_share: str
    predicted: str  # the subject of a sentence about groups
    figures: Mapping[str, tuple[str, str]]  # each figure's heading and its meaning


def terms_of(overview: Overview | Diff) -> Terms:
    return _amount_terms(overview) if isinstance(overview.target, Amount) else _class_terms(overview)


def rate(value: float) -> str:
    """Near 0% and 100% it has a decimal, since a rare class lives there."""
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "under 0.1%" if value < 0.5 else "over 99.9%"
    return f"{value:.1%}" if 0 < value < 0.0995 or 0.99 < value < 1 else f"{value:.0%}"


def _class_terms(overview: Overview | Diff) -> Terms:
    label, own = f"'{overview.target.label}'", overview.own
    recorded = sorted(
        overview.table.y.dropna().unique().tolist(), key=lambda each: (isinstance(each, str), each)
    )
    state = f"labelled {label} by the model" if own else f"recorded as {label}"
    return Terms(
        write=rate,
        starts_at_zero=True,
        colour=class_colours(list(map(str, recorded))).get(overview.target.label, ACCENT),
        kind=label,
        cases=f"that the model labels {label}" if own else f"where {overview.target.name} is {label}",
        have=(f"is {state}", f"are {state}"),
        measure=f"rate of predicted {label}" if own else f"rate of {label}",
        share=f"Share of all {label}",
        needed=(
            f"{LEAST_CASES} with the class and {LEAST_CASES} without",
            f"{LEAST_CASES} with a mistake and {LEAST_CASES} without",
        ),
        error_cases="mistakes",
        error_have="are predicted wrongly",
        error_measure="Error rate",
        error_share="Share of all mistakes",
        predicted=f"The rate of predicted {label}",
        figures={
            "recorded_rate": (f"Recorded {label}", "of the group's rows"),
            "predicted_rate": (f"Predicted {label}", "of the group's rows"),
            "false_positive_rate": ("False positive rate", f"other rows that are predicted {label}"),
            "false_negative_rate": ("False negative rate", f"{label} rows that are missed"),
        },
    )


def _amount_terms(overview: Overview | Diff) -> Terms:
    table, name, label = overview.table, overview.target.name, overview.target.label
    amount = f"predicted {name}" if overview.own else name
    half, sides = (
        "upper half" if label == "high" else "lower half",
        f"{LEAST_CASES} on each side of the median",
    )
    return Terms(
        # A mean needs more digits than one row's amount.
        write=partial(amount_text, unit=table.unit, spread=float(table.y.std()) / 3),
        starts_at_zero=False,
        colour=ACCENT,
        kind=f"{label} {name}",
        cases=f"whose {amount} is in the {half}",
        have=(f"has a {amount} in the {half}", f"have a {amount} in the {half}"),
        measure=f"mean {amount}",
        share=f"Share of the {half}",
        needed=(sides, sides),
        error_cases="rows with a larger error than the median",
        error_have="have a larger error than the median",
        error_measure="Mean absolute error",
        error_share="Share of the larger errors",
        predicted=f"The mean predicted {name}",
        figures={
            "recorded_mean": ("Recorded mean", f"{name} in your file"),
            "predicted_mean": ("Predicted mean", f"{name} as predicted"),
            "mean_error": ("Mean error", "above 0, the predictions are too high"),
            "mean_absolute_error": ("Mean absolute error", "how far off, in either direction"),
        },
    )
