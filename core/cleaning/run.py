"""One table, cleaned on a budget."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.trees import TreeModel
from lazypath.core.costs import CostModel, Costs
from lazypath.core.errors import InputError, Option
from lazypath.core.progress import Progress, unwatched

from .cleaner import Budget, Cleaner, Prices
from .dependencies import Stated
from .errors import Errors, differs
from .experiment import Experiment, run_experiment
from .inputs import read_errors, with_cells
from .ledger import checked_cells, ledger
from .strategies import Strategy, cleaned_tree, plain_tree, strategy_named


def clean(
    table: Any,
    *,
    strategy: str = "T2",
    budget: float | str = "30%",
    costs: Costs | None = None,
    error_rate: float | None = None,
    clean_copy: Any = None,
    dependencies: Iterable[Stated] = (),
    seed: int = 0,
    progress: Progress = unwatched,
) -> "Cleaning":
    """Spend a budget on checking and repairing a copy of a table's values while a cost tree grows.

    Say where the errors are with `error_rate`, `clean_copy` or `dependencies`.

    Parameters
    ----------
    table : Table or (X, y) pair
        It is never changed.
    strategy : {"T1", "T2", "T3", "T4"}, default="T2"
        T1 cleans random values, and T2 each attribute that the tree is about to test. T3 cleans first the
        attributes that save most for their cleaning price. T4 is T2 with a preference for cheap attributes.
    budget : float or str, default="30%"
        An amount, or a percentage of what it costs to clean everything.
    costs : Costs, optional
        The cost matrix and the test prices shape the tree. `checks` and `repairs` price the cleaning; if
        neither is given, each costs 1.
    error_rate : float, optional
        Treat the table as clean, and first inject errors into its values at this rate.
    clean_copy : path, DataFrame or Table, optional
        The same rows without errors.
    dependencies : list of str, optional
        Functional dependencies, such as "postcode -> city". A value is an error if it differs from the most
        common value among the rows with the same key.
    seed : int, default=0
        The seed of the injected errors, of T1 and of the experiment.
    progress : callable, optional
        Called as ``progress(spent, budget)`` while the work goes on. It may raise an exception to stop it.

    Returns
    -------
    Cleaning

    References
    ----------
    Qi Zhixin, Wang Hongzhi, Zhou Xiong, Li Jianzhong and Gao Hong, "Building Cost-Sensitive Decision Trees
    on Dirty Data" (in Chinese; the translation of the title is ours).

    Examples
    --------
    >>> import pandas as pd
    >>> from lazypath import clean
    >>> X = pd.DataFrame({"postcode": ["N1"] * 3 + ["M2"] * 3})
    >>> X["city"] = ["London", "Lodnon", "London"] + ["Salford"] * 3
    >>> y = ["late"] * 3 + ["on time"] * 3
    >>> result = clean((X, y), dependencies=["postcode -> city"], strategy="T3", budget=20)
    >>> result.repaired["city"][1]
    'London'
    """
    chosen, limit, costs = strategy_named(strategy), Budget.read(budget), costs or Costs()
    if not isinstance(costs, Costs):
        raise InputError(f"The costs must be a Costs, not a {type(costs).__name__}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError("Set ", Option("seed"), f" to a whole number, 0 or more, not {seed!r}.")
    notes: list[str] = []
    columns, errors = read_errors(table, error_rate, clean_copy, dependencies, notes)
    data = errors.given
    costs.check_names(data.class_names, data.names)
    cost_model = CostModel(costs, data.class_names, data.names)
    cleaner = Cleaner(
        errors.dirty_rows(np.arange(len(data)), seed), _prices(cost_model, notes), limit, progress
    )
    after = cleaned_tree(chosen, cleaner, cost_model, seed)
    cleaner.progress = unwatched  # the result must not hold the caller's function
    return Cleaning(chosen, after, tuple(notes), seed, limit, columns, errors, cleaner)


def _prices(cost_model: CostModel, notes: list[str]) -> Prices:
    costs = cost_model.costs
    if costs.checks or costs.repairs:
        prices = Prices(cost_model.per_attribute(costs.checks), cost_model.per_attribute(costs.repairs))
        if free := int(prices.free.sum()):
            notes.append(
                f"{free:,} attribute(s) have no cleaning price, so they are cleaned first, for free."
            )
        return prices
    notes.append("No cleaning prices are set, so checking a value costs 1 and repairing one costs 1.")
    return Prices(*np.ones((2, len(cost_model.attributes))))


@dataclass(frozen=True, eq=False, repr=False)
class Cleaning:
    """The result of `clean`: what the budget bought, and the trees before and after.

    Attributes
    ----------
    strategy : Strategy
        The strategy that was used, with its `name` and `title`.
    after : TreeModel
        The tree on the repaired rows.
    notes : tuple of str
        What was assumed, such as default prices.
    seed : int

    References
    ----------
    Qi Zhixin, Wang Hongzhi, Zhou Xiong, Li Jianzhong and Gao Hong, "Building Cost-Sensitive Decision Trees
    on Dirty Data" (in Chinese; the translation of the title is ours).

    Examples
    --------
    >>> import pandas as pd
    >>> from lazypath import clean
    >>> X = pd.DataFrame({"postcode": ["N1"] * 3 + ["M2"] * 3})
    >>> X["city"] = ["London", "Lodnon", "London"] + ["Salford"] * 3
    >>> y = ["late"] * 3 + ["on time"] * 3
    >>> result = clean((X, y), dependencies=["postcode -> city"], strategy="T3", budget=20)
    >>> result
    <Cleaning by T3: 1 of 1 errors repaired, 7 of 20 spent>
    """

    strategy: Strategy
    after: TreeModel
    notes: tuple[str, ...]
    seed: int
    _limit: Budget
    _columns: pd.DataFrame
    _errors: Errors
    _cleaner: Cleaner

    @cached_property
    def before(self) -> TreeModel:
        """The tree on the rows as they were before cleaning."""
        return plain_tree(self._cleaner.dirty.data, self.after.growth.scoring.cost_model)

    @property
    def budget(self) -> float:
        """The budget as an amount."""
        return self._cleaner.budget

    @property
    def spent(self) -> float:
        """The amount that was spent on checks and repairs."""
        return self._cleaner.spent

    @property
    def full_price(self) -> float:
        """What it would cost to check every value and repair every error."""
        return self._cleaner.full_price

    @property
    def errors(self) -> int:
        """How many values were wrong, found or not."""
        return int(self._cleaner.dirty.wrong.sum())

    @property
    def out_of_reach(self) -> dict[str, int]:
        """The known errors that no budget repairs, and that `errors` does not count, by their kind.

        They are in rows "without_class", are "wrong_classes", or were injected and are "undetected" by the
        dependencies.
        """
        errors, dirty = self._errors, self._cleaner.dirty
        missed = differs(dirty.right, errors.given.cells).sum() if self.injected else 0
        return {
            "without_class": errors.without_class,
            "wrong_classes": errors.wrong_classes,
            "undetected": int(missed),
        }

    @property
    def injected(self) -> bool:
        """Whether the errors were injected, and so are not the table's own."""
        return self._errors.rate is not None

    @property
    def ran_out(self) -> bool:
        """Whether the strategy would have cleaned more."""
        return self._cleaner.stopped

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """A line for each attribute that was cleaned, in order."""
        return ledger(self._cleaner)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A line for each value that was checked, in order. Rows count from 1."""
        return checked_cells(self._cleaner)

    @property
    def dirty(self) -> pd.DataFrame:
        """The table before cleaning, with any injected errors."""
        return with_cells(self._columns, self._errors.given, self._cleaner.dirty.data.cells)

    @property
    def repaired(self) -> pd.DataFrame:
        """The table after cleaning, with all its columns and rows."""
        return with_cells(self._columns, self._errors.given, self._cleaner.data.cells)

    def experiment(
        self,
        *,
        repeats: int = 20,
        sweeps: bool = True,
        random_prices: bool = False,
        progress: Progress = unwatched,
    ) -> Experiment:
        """Compare the four strategies and no cleaning on held-out rows, at this budget.

        Parameters
        ----------
        repeats : int, default=20
            How many times a quarter of the rows is held out.
        sweeps : bool, default=True
            Also vary the budget and the rate of injected errors, as the paper does.
        random_prices : bool, default=False
            In each repeat, draw every price to check and to repair from 1 to 10.
        progress : callable, optional
            Called with the number of finished steps and the number of all steps. It may raise to stop the run.

        Returns
        -------
        Experiment
            Its `runs` has a row for each tree, and its `leaders` names the cheapest strategies.

        Examples
        --------
        >>> import pandas as pd
        >>> from lazypath import clean
        >>> X = pd.DataFrame({"postcode": ["N1"] * 3 + ["M2"] * 3})
        >>> X["city"] = ["London", "Lodnon", "London"] + ["Salford"] * 3
        >>> y = ["late"] * 3 + ["on time"] * 3
        >>> result = clean((X, y), dependencies=["postcode -> city"], strategy="T3", budget=20)
        >>> len(result.experiment(repeats=2, sweeps=False).runs)
        10
        """
        share = self._limit.value
        if not self._limit.is_rate:
            share = min(share / self.full_price, 1.0) if self.full_price else float(share > 0)
        return run_experiment(
            self._errors,
            self.after.growth.scoring.cost_model,
            None if random_prices else self._cleaner.prices,
            share,
            sweeps=sweeps,
            repeats=repeats,
            seed=self.seed,
            progress=progress,
        )

    def __repr__(self) -> str:
        return (
            f"<Cleaning by {self.strategy.name}: {self.ledger['repaired'].sum():,} of {self.errors:,} errors "
            f"repaired, {self.spent:g} of {self.budget:g} spent>"
        )
