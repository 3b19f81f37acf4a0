"""The strategies side by side, over seeded repeats, on rows that no tree has seen."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from lazypath.core.costs import CostModel
from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import Dataset
from lazypath.core.data.groups import assign_groups
from lazypath.core.errors import InputError
from lazypath.core.evaluation.folds import forward_folds, groups_among, training_rows
from lazypath.core.progress import Progress

from .cleaner import Budget, Cleaner, Prices
from .errors import DirtyRows, Errors, rows_of
from .strategies import NO_CLEANING, STRATEGIES, cleaned_tree, plain_tree

BUDGETS = tuple(tenths / 10 for tenths in range(1, 11))
ERROR_RATES = tuple(tenths / 10 for tenths in range(1, 7))
MEASURES = ("total_cost", "accuracy", "classify_ms", "grow_ms")
MOST_ROWS = 4_000
_PARTS = 4  # One part in this many is held out.
_LEVEL = 0.05
_PAIRS = 6  # Among four strategies. Whichever came out best, it was picked from these.


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """`runs` has a line for each tree: sweep, repeat, strategy, budget (a fraction), error_rate and measures.

    The sweep is "chosen" for the budget and errors that were asked for, "budget" or "error_rate" where that
    varies. The error rate is NaN for the table's own errors. `total_cost` is mistakes plus tests per held-out
    row, without the cleaning itself. Times are of the processor.
    """

    runs: pd.DataFrame
    share: float  # the budget, as a fraction of what it costs to clean everything
    error_rate: float | None
    rows: int
    held_out: int
    sampled: bool
    seed: int
    random_prices: bool
    grouped: bool = False  # whether related rows were held out together
    forward: bool = False  # whether the latest rows were held out

    @property
    def repeats(self) -> int:
        return int(self.runs["repeat"].nunique())

    @property
    def has_sweeps(self) -> bool:
        return bool((self.runs["sweep"] != "chosen").any())

    def per_repeat(
        self, sweep: str, measure: str = "total_cost", low: float = 0, high: float = 1
    ) -> pd.DataFrame:
        """Repeat by strategy: means over the sweep from `low` to `high`."""
        runs = self.runs[self.runs["sweep"] == sweep]
        runs = runs if sweep == "chosen" else runs[runs[sweep].between(low, high)]
        return runs.pivot_table(measure, "repeat", "strategy")[[*STRATEGIES, NO_CLEANING]]

    def curves(self, sweep: str, measure: str) -> pd.DataFrame:
        """The mean and its standard error, by strategy and by the budget or the error rate."""
        return (
            self.runs[self.runs["sweep"] == sweep].groupby(["strategy", sweep])[measure].agg(["mean", "sem"])
        )

    @property
    def leaders(self) -> list[str]:
        """At the chosen budget: the cheapest strategy, then those that cannot be told from it."""
        costs = self.per_repeat("chosen")
        ranked = list(costs[list(STRATEGIES)].mean().sort_values(kind="stable").index)
        return [name for name in ranked if not clearly_below(costs[ranked[0]], costs[name])]

    def __repr__(self) -> str:
        return f"<Experiment: {self.repeats} repeats, led by {', '.join(self.leaders)}>"


def clearly_below(these: pd.Series, those: pd.Series) -> bool:
    """A two-sided paired t-test over the repeats at 5%, with Bonferroni's correction for six pairs."""
    from scipy.stats import t

    differences = (those - these).to_numpy()
    margin = (
        t.ppf(1 - _LEVEL / _PAIRS / 2, len(differences) - 1)
        * differences.std(ddof=1)
        / np.sqrt(len(differences))
    )
    return bool(differences.mean() > margin + 1e-9 * those.abs().mean())


def run_experiment(
    errors: Errors,
    cost_model: CostModel,
    prices: Prices | None,
    share: float,
    *,
    sweeps: bool,
    repeats: int,
    seed: int,
    progress: Progress,
) -> Experiment:
    """Without `prices`, each repeat draws its own. Within a repeat all trees share their rows and errors."""
    if not isinstance(repeats, Integral) or repeats < 2:
        raise InputError(f"It takes 2 or more repeats to tell a difference from chance, not {repeats!r}.")
    points: list[tuple[str, float, float | None]] = [("chosen", share, errors.rate)]
    if sweeps:
        points += [("budget", each, errors.rate) for each in BUDGETS]
        points += [("error_rate", share, each) for each in ERROR_RATES]
    lines = []
    for repeat in range(repeats):
        random = np.random.default_rng([seed, repeat])
        training, held = _split(errors.given, errors.times, random)
        own_seed, drawn = int(random.integers(2**32)), random.integers(1, 11, (2, len(errors.given.names)))
        trial = _Trial(
            errors,
            training,
            rows_of(errors.truth, held),
            cost_model,
            prices or Prices(*drawn * 1.0),
            own_seed,
        )
        for place, (sweep, budget, rate) in enumerate(points):
            progress(repeat * len(points) + place, repeats * len(points))
            for name in (*STRATEGIES, NO_CLEANING):
                lines.append((sweep, repeat + 1, name, budget, rate, *trial.measures(name, budget, rate)))
    runs = pd.DataFrame(lines, columns=["sweep", "repeat", "strategy", "budget", "error_rate", *MEASURES])
    rows = len(training) + len(held)
    sampled, runs = rows < len(errors.given), runs.astype({"error_rate": float})
    forward = errors.times is not None
    grouped = errors.given.groups is not None and not forward
    return Experiment(
        runs, share, errors.rate, rows, len(held), sampled, seed, prices is None, grouped, forward
    )


def _split(data: Dataset, times: pd.Series | None, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The training rows and the held-out rows, stratified, of at most MOST_ROWS. Each group is on one side.

    With `times`, the latest rows are held out.
    """
    rows = random.permutation(len(data))[:MOST_ROWS]
    if times is not None:
        periods = forward_folds(times.iloc[rows], _PARTS - 1)
        return np.sort(rows[training_rows(periods, periods.max())]), np.sort(rows[periods == periods.max()])
    rows = rows[np.argsort(data.y[rows], kind="stable")]
    held = np.arange(len(rows)) % _PARTS == 0
    if (groups := groups_among(data.groups, rows)) is not None:
        parts = assign_groups(data.y[rows], groups, _PARTS, random)
        # The first part gets the largest groups, so the part is drawn.
        held = parts == random.choice(np.unique(parts))
    return np.sort(rows[~held]), np.sort(rows[held])


class _Trial:
    """One repeat. A tree that several points share is grown once."""

    def __init__(
        self, errors: Errors, training: Ints, held: Dataset, cost_model: CostModel, prices: Prices, seed: int
    ) -> None:
        self.errors, self.training, self.held = errors, training, held
        self.cost_model, self.prices, self.seed = cost_model, prices, seed
        self._dirty: dict[float | None, DirtyRows] = {}
        self._measures: dict[tuple[str, float, float | None], Sequence[float]] = {}

    def measures(self, name: str, share: float, rate: float | None) -> Sequence[float]:
        if rate not in self._dirty:
            self._dirty[rate] = self.errors.dirty_rows(self.training, self.seed, rate)
        key = (name, 0 if name == NO_CLEANING else share, rate)
        if key not in self._measures:
            self._measures[key] = self._measured(name, share, self._dirty[rate])
        return self._measures[key]

    def _measured(self, name: str, share: float, dirty: DirtyRows) -> Sequence[float]:
        began = time.thread_time()
        if name == NO_CLEANING:
            model = plain_tree(dirty.data, self.cost_model)
        else:
            cleaner = Cleaner(dirty, self.prices, Budget(share, is_rate=True))
            model = cleaned_tree(STRATEGIES[name], cleaner, self.cost_model, self.seed)
        grown = time.thread_time()
        answers = model.outcomes(self.held)
        ended = time.thread_time()
        costs = self.cost_model.mistakes[answers.given, self.held.y] + answers.spent
        right = answers.given == self.held.y
        return float(costs.mean()), float(right.mean()), 1000 * (ended - grown), 1000 * (grown - began)
