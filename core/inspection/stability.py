"""Whether an answer would stand on other rows, or under other criteria."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.criteria import CRITERIA
from lazypath.core.data.arrays import Ints
from lazypath.core.data.target import Amount
from lazypath.core.estimators import LazyTreeClassifier, Setup
from lazypath.core.estimators.base import with_interest
from lazypath.core.evaluation.cross_validation import fit_fold
from lazypath.core.evaluation.held_out import HeldOutAmounts, HeldOutLabels
from lazypath.core.predictors import MethodPredictor
from lazypath.core.progress import Progress, portion, unwatched
from lazypath.core.trace import Trace

# Each resample is a fit, so a large table and an amount get fewer.
_RESAMPLES, _FEWER_RESAMPLES, _LARGE = 50, 20, 20_000
# The share of the rows that a resample keeps for an amount.
KEPT = 0.8


@dataclass(frozen=True)
class Stability:
    """Out of `times` resamples, how many tested each attribute."""

    times: int
    attributes: Mapping[str, int]


@dataclass(frozen=True)
class LabelStability(Stability):
    labels: Mapping[str, int]  # how many gave each


@dataclass(frozen=True)
class AmountStability(Stability):
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class Checks:
    """The criteria need classes, so an amount has no `votes`."""

    held: HeldOutLabels | HeldOutAmounts
    stability: LabelStability | AmountStability
    votes: Mapping[str, Trace]

    def to_dict(self, trace: Trace) -> dict[str, Any]:
        plain = {**self.held.to_dict(trace.label), "resampling": vars(self.stability)}
        if self.votes:
            plain["criteria"] = {each.criterion: each.label_name for each in self.votes.values()}
        return plain


def check(predictor: MethodPredictor, trace: Trace, progress: Progress = unwatched) -> Checks:
    first, second, third = (portion(progress, stage, stage + 1, 3) for stage in range(3))
    held, stability = predictor.held_out(first), resample(predictor, trace, second)
    votes = {} if isinstance(predictor.target, Amount) else criteria_votes(predictor, trace, third)
    return Checks(held, stability, votes)


def resample(predictor: MethodPredictor, trace: Trace, progress: Progress = unwatched) -> Any:
    """Ask again on resamples of the trace's training rows."""
    table, random = predictor.table, np.random.default_rng(0)
    rows = np.setdiff1d(np.flatnonzero(table.y.notna()), np.array(trace.left_out, dtype=int))
    attributes = Counter[str]()

    def answers(draws: list[Ints], classes: np.ndarray | None, repeats: bool) -> Iterator[Any]:
        X, instance = table.X, pd.DataFrame([dict(trace.instance)])
        for done, drawn in enumerate(draws):
            progress(done, len(draws))
            # A row that is drawn twice is one group, or a guide or a tuner would take its copies for a pattern.
            groups = table.groups[drawn] if table.groups is not None else drawn if repeats else None
            found = fit_fold(predictor.estimator, X.iloc[drawn], table.y.iloc[drawn], groups, classes, True)(
                instance
            )
            on_path = dict.fromkeys(each.attribute for each in found.paths[0])
            attributes.update(list(X.columns[found.tested[0]] if found.voters[0] > 1 else on_path))
            yield found

    if isinstance(predictor.target, Amount):
        size = max(round(KEPT * len(rows)), 1)
        draws = [np.sort(random.choice(rows, size, replace=False)) for _ in range(_FEWER_RESAMPLES)]
        amounts = [float(each.amounts[0]) for each in answers(draws, None, repeats=False)]
        return AmountStability(len(draws), dict(attributes.most_common()), min(amounts), max(amounts))
    # These are bootstrap samples in which each class keeps its size.
    codes, classes = pd.factorize(table.y.iloc[rows], sort=True)[0], predictor.model.classes_
    by_class = [rows[codes == each] for each in range(codes.max() + 1)]
    times = _RESAMPLES if len(rows) < _LARGE else _FEWER_RESAMPLES
    draws = [
        np.sort(np.concatenate([random.choice(each, len(each)) for each in by_class])) for _ in range(times)
    ]
    labels = Counter(str(classes.tolist()[each.given[0]]) for each in answers(draws, classes, repeats=True))
    return LabelStability(times, dict(attributes.most_common()), dict(labels.most_common()))


def criteria_votes(
    predictor: MethodPredictor, trace: Trace, progress: Progress = unwatched
) -> dict[str, Trace]:
    """The row's trace under every criterion, by its title. A lazy walk keeps all its other options."""
    setup = predictor.setup
    votes, walks = {}, isinstance(predictor.estimator, LazyTreeClassifier)
    for done, (name, criterion) in enumerate(CRITERIA.items()):
        progress(done, len(CRITERIA))
        swapped = {**setup.options, "criterion": name}
        other = Setup(setup.method, swapped, setup.costs) if walks else Setup.named(name, setup.costs)
        model = with_interest(other.fit(predictor.table), predictor.interest).without(trace.left_out)
        votes[criterion.title] = model.explain(dict(trace.instance))
    return votes
