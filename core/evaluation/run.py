"""Cross-validate methods on tables."""

import warnings
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from lazypath.core.costs import Costs, costs_to_dict
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.arrays import Ints
from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError, Option, unknown
from lazypath.core.progress import Progress, unwatched

from .baselines import BASELINES
from .classifiers import Classifier
from .finished import Finished, FoldFolder, task_key
from .fold import Answers, FoldTask
from .folds import copies_in, count_groups, find_scheme
from .problem import Problem, make_problem
from .results import Evaluation
from .table_result import TableResult
from .trivial import trivial_answer
from .workers import Workers, with_dask, with_joblib

DEFAULT_METHODS = ("auto", "hlazydt", "c45", "random-forest")
_LONGEST_LABEL = 50
# X, y, the groups of rows that must stay in one fold, and the times that order the rows.
_Rows = tuple[pd.DataFrame, pd.Series, Ints | None, pd.Series | None]


def evaluate(
    tables: Any,
    methods: Any,
    *,
    folds: str | int = "10",
    seed: int = 0,
    costs: Costs | Mapping[str, Costs | None] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    resume: str | Path | None = None,
    progress: Progress = unwatched,
) -> Evaluation:
    """Cross-validate every method on every table. Everything is fitted inside the fold.

    Parameters
    ----------
    tables : Table, (X, y) pair, list or dict
        One table, a list of tables, or a dict of tables by name. Rows that share an ID, and exact copies beyond
        what chance would give, stay in one fold. A classifier whose `fit` takes `groups` is given them.
        In a table that was read with ``time``, the folds are periods, and each is predicted from earlier rows.
    methods : str, classifier, list or dict
        Names of methods, criteria and baselines, and any scikit-learn classifiers or pipelines, which are
        cloned for each fold. A dict gives each the name that the results show. If a classifier refuses a
        table's text or missing values, these are encoded for it, and `TableResult.encoded` says so.
    folds : {"10", "5x2"}, default="10"
        Stratified 10-fold cross-validation, or 2 folds repeated 5 times.
    seed : int, default=0
        The seed of the folds, of the baselines, and of any classifier whose `random_state` is None.
    costs : Costs or dict, optional
        One `Costs` for all tables, or a dict by table name. Every method is given them and charged them.
    jobs : int, default=1
        The number of processes, or -1 for one on each core.
    scheduler : str, optional
        The address of a Dask cluster, which then runs the folds.
    resume : str or Path, optional
        A folder that keeps each finished fold. A later call reuses the folds that it finds there.
    progress : callable, optional
        Called with the number of finished folds and the number of all folds. It may raise to stop the run.

    Returns
    -------
    Evaluation

    References
    ----------
    Janez Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets", Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from lazypath import evaluate
    >>> from lazypath.core.samples import SAMPLES
    >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
    >>> print(result.means("accuracy").round(2).to_dict("index"))
    {'iris': {'naive-bayes': 0.95}}
    """
    planned = plan(tables, methods, folds=folds, seed=seed, costs=costs)
    for caution in planned.cautions:
        warnings.warn(caution, stacklevel=2)
    return planned.run(
        choose_workers(jobs, scheduler), None if resume is None else FoldFolder(resume), progress
    )


def choose_workers(jobs: int = 1, scheduler: str | None = None) -> Workers:
    if scheduler is not None:
        return partial(with_dask, address=scheduler)
    if not isinstance(jobs, Integral) or jobs == 0:
        raise InputError(
            "Set ", Option("jobs"), f" to a whole number from 1, or to -1 for all cores, not {jobs!r}."
        )
    return partial(with_joblib, jobs=jobs)


@dataclass(frozen=True, eq=False)
class Plan:
    """A run that has been checked and cut into folds."""

    problems: list[Problem]
    methods: dict[str, Any]  # label -> a Setup, a Classifier, or a baseline's name
    folds: str
    seed: int

    @property
    def cautions(self) -> list[str]:
        return [f"{problem.name}: {caution}" for problem in self.problems for caution in problem.cautions]

    @property
    def settings(self) -> dict[str, Any]:
        methods = {
            label: {"baseline": method} if isinstance(method, str) else method.to_dict()
            for label, method in self.methods.items()
        }
        costs = {each.name: costs_to_dict(each.costs) for each in self.problems if each.costs}
        return {"folds": self.folds, "seed": self.seed, "methods": methods, "costs": costs}

    @cached_property
    def _suited(self) -> dict[str, dict[str, Any]]:
        """For each table, the methods as they are run on it."""
        return {
            problem.name: {
                label: method.suited_to(problem) if isinstance(method, Classifier) else method
                for label, method in self.methods.items()
            }
            for problem in self.problems
        }

    @property
    def tasks(self) -> list[FoldTask]:
        return [
            FoldTask(problem, label, method, fold, self.seed)
            for problem in self.problems
            for label, method in self._suited[problem.name].items()
            for fold in range(len(problem.folds))
        ]

    def reusable(self, finished: Mapping[str, Answers]) -> dict[str, Answers]:
        """Those of another run's folds that this one needs too."""
        return {key: finished[key] for key in map(task_key, self.tasks) if key in finished}

    def run(
        self, workers: Workers, finished: Finished | None = None, progress: Progress = unwatched
    ) -> Evaluation:
        answers = iter(_finish(self.tasks, workers, {} if finished is None else finished, progress))
        tables = {}
        for each in self.problems:
            found = {label: [next(answers) for _ in each.folds] for label in self.methods}
            tables[each.name] = TableResult(
                each.name,
                each.class_names,
                each.y,
                each.cost_model.mistakes,
                each.folds,
                found,
                each.cautions,
                each.leave_one_out,
                count_groups(each.groups),
                trivial_answer(each.y[each.tested], each.cost_model),
                {
                    label: bool(method.refusal)
                    for label, method in self._suited[each.name].items()
                    if isinstance(method, Classifier) and not method.is_ours
                },
                each.time,
            )
        return Evaluation(tables, self.settings)


def _finish(tasks: list[FoldTask], workers: Workers, finished: Finished, progress: Progress) -> list[Answers]:
    keys = [task_key(task) for task in tasks]
    answers = {place: found for place, key in enumerate(keys) if (found := finished.get(key)) is not None}
    waiting = [place for place in range(len(tasks)) if place not in answers]
    progress(len(answers), len(tasks))
    if waiting:
        with closing(workers([tasks[place] for place in waiting])) as finishing:
            for number, found in finishing:
                answers[waiting[number]] = finished[keys[waiting[number]]] = found
                progress(len(answers), len(tasks))
    return [answers[place] for place in range(len(tasks))]


def plan(
    tables: Any,
    methods: Any,
    *,
    folds: str | int = "10",
    seed: int = 0,
    costs: Costs | Mapping[str, Costs | None] | None = None,
    grouped: bool = True,
) -> Plan:
    """Check `evaluate`'s arguments, and cut the folds. Unless `grouped`, every row counts as independent."""
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**32:
        raise InputError("Set ", Option("seed"), f" to a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    scheme, chosen, named = find_scheme(folds), _methods(methods, int(seed)), _tables(tables)
    if costs is None:
        costs = next(filter(None, map(_own_costs, chosen.values())), None)
    by_table = dict(costs) if isinstance(costs, Mapping) else dict.fromkeys(named, costs)
    if not all(each is None or isinstance(each, Costs) for each in by_table.values()):
        raise InputError("Set ", Option("costs"), " to one Costs, or to a dict of them by table name.")
    for name in sorted(by_table.keys() - named.keys()):
        raise unknown("table in the costs:", name, named)
    problems = [
        make_problem(name, X, y, groups if grouped else None, by_table.get(name), scheme, seed, times)
        for name, (X, y, groups, times) in named.items()
    ]
    return Plan(problems, chosen, scheme.name, int(seed))


def _tables(given: Any) -> dict[str, _Rows]:
    if not isinstance(given, Mapping):
        single = not isinstance(given, list | tuple) or (len(given) == 2 and hasattr(given[0], "shape"))
        listed = [given] if single else given
        given = dict(
            zip(distinct_names(getattr(each, "name", "table") for each in listed), listed, strict=True)
        )
    if not given:
        raise InputError("Choose at least one table to evaluate on.")
    return {str(name): _rows(table) for name, table in given.items()}


def _rows(table: Any) -> _Rows:
    if isinstance(table, Table):
        table.require_classes("Comparing methods")
        return table.X, table.y, table.groups, table.times
    if not isinstance(table, list | tuple) or len(table) != 2:
        raise InputError(
            f"A table is what read_table gives, or an (X, y) pair, not a {type(table).__name__}."
        )
    X, y = pd.DataFrame(table[0]), pd.Series(table[1])
    return X, y, copies_in(X, y), None


def _methods(given: Any, seed: int) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        listed = given if isinstance(given, list | tuple) else [given]
        listed = [each for place, each in enumerate(listed) if each not in listed[:place]]
        given = dict(zip(distinct_names(_label(each) for each in listed), listed, strict=True))
    if not given:
        raise InputError("Choose at least one method to evaluate.")
    return {str(label): _method(method, seed) for label, method in given.items()}


def _method(given: Any, seed: int) -> Any:
    from sklearn.base import BaseEstimator, is_classifier

    from lazypath.core.estimators import METHODS, Setup

    if isinstance(given, str):
        if given not in (known := [*METHODS, *BASELINES, *CRITERIA]):
            raise unknown("method", given, known)
        return given if given in BASELINES else Setup.named(given)
    if isinstance(given, Setup):
        # Only a criterion's name can be stored with the results and with finished folds.
        named = isinstance(given.options.get("criterion", ""), str)
        return given if named else Classifier.of(given.build(), seed)
    if isinstance(given, type):
        raise InputError(f"Give an instance, as in {given.__name__}(), and not the class itself.")
    if not isinstance(given, BaseEstimator) or not is_classifier(given):
        raise InputError(
            f"A method is a name or a scikit-learn classifier; {type(given).__name__} is neither."
        )
    return Classifier.of(given, seed)


def _own_costs(method: Any) -> Costs | None:
    costs = getattr(method.estimator if isinstance(method, Classifier) else method, "costs", None)
    return costs if isinstance(costs, Costs) else None


def _label(given: Any) -> str:
    """The name as it was given, a Setup's with any options that were set, or a classifier's own."""
    from lazypath.core.estimators import Setup

    if isinstance(given, Setup):
        changed = dict(given.options)
        name = given.method or changed.pop("criterion", given.settings["criterion"])
        options = ", ".join(f"{key}={value}" for key, value in changed.items())
        name = getattr(name, "name", name)
        return f"{name} ({options})" if options else name
    if isinstance(given, str):
        return given
    if steps := getattr(given, "steps", None):
        return " + ".join(type(step).__name__ for _, step in steps if hasattr(step, "fit"))
    text = repr(given).removesuffix("()")
    return text if len(text) <= _LONGEST_LABEL else type(given).__name__
