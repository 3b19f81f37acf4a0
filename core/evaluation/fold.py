"""The unit of work: fit one method without one fold's rows, and label them."""

import time
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import learn_dataset
from lazypath.core.errors import InputError, refitting

from .baselines import BASELINES, Baseline
from .classifiers import Classifier
from .cross_validation import fit_fold, only_class
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Answers:
    """A method's answers for one fold's rows. A measure that it lacks is NaN."""

    given: Ints
    probabilities: Floats  # [row, class]; other scores, if `score_kind` says so
    spent: float  # on tests, for all the rows
    path_length: float
    backtrack_rate: float
    seconds: float = 0.0
    score_kind: str = "probabilities"  # or "decision_function", or "labels"


@dataclass(frozen=True, eq=False)
class FoldTask:
    problem: Problem
    label: str
    method: Any  # a Setup, a Classifier, or a baseline's name
    fold: int
    seed: int


def run_task(task: FoldTask) -> Answers:
    # One thread, so that sums and ties, and with them the answers, are the same wherever a fold runs.
    with _thread_pools().limit(limits=1), refitting():
        start = time.thread_time()
        try:
            answers = _answers(task)
        except InputError as error:
            raise InputError(f"{task.label} on {task.problem.name}: ", error) from error.__cause__
        return replace(answers, seconds=time.thread_time() - start)


@cache
def _thread_pools() -> Any:
    """Also imports what the methods need, so that no fold's time includes it."""
    from sklearn import cluster, compose, ensemble, naive_bayes  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _answers(task: FoldTask) -> Answers:
    from sklearn.base import clone

    problem, method = task.problem, task.method
    train, test = problem.training(task.fold), problem.folds[task.fold]
    if not isinstance(method, str | Classifier):
        return _by_our_model(method.build(), problem, train, test)
    if isinstance(method, Classifier) and method.is_ours:
        return _by_our_model(clone(method.estimator), problem, train, test)
    if len(np.unique(problem.y[train])) == 1:
        found = only_class(problem.y[train], problem.X.iloc[test], problem.classes)
        return Answers(found.given, found.probabilities, 0.0, np.nan, np.nan)
    if isinstance(method, str):
        return _by_baseline(BASELINES[method], problem, train, test, task.seed)
    return _by_classifier(method, problem, task.fold)


def _by_our_model(model: Any, problem: Problem, train: Ints, test: Ints) -> Answers:
    groups = None if problem.groups is None else problem.groups[train]
    model.set_params(costs=model.costs or problem.costs)
    answer = fit_fold(model, problem.X.iloc[train], problem.labels(train), groups, problem.classes)
    found = answer(problem.X.iloc[test])
    return Answers(
        found.given,
        found.probabilities,
        float(found.spent.sum()),
        float(found.depth.mean()),
        float(found.backtracked.mean()),
    )


def _by_baseline(baseline: Baseline, problem: Problem, train: Ints, test: Ints, seed: int) -> Answers:
    present, X, cost_model = np.unique(problem.y[train]), problem.X.iloc[test], problem.cost_model
    training = learn_dataset(problem.X.iloc[train], problem.labels(train))[0]
    estimates = baseline.estimate(training, training.instances(X).cells, seed)
    probabilities = np.zeros((len(test), len(problem.classes)))
    probabilities[:, present] = estimates.probabilities
    tested = np.ones(X.shape, dtype=bool) if estimates.tested is None else estimates.tested
    return Answers(
        given=cost_model.labels(probabilities.T, probabilities.T),
        probabilities=probabilities,
        spent=float(cost_model.total(tested).sum()),
        path_length=np.nan if estimates.depth is None else float(estimates.depth.mean()),
        backtrack_rate=np.nan,
    )


def _by_classifier(classifier: Classifier, problem: Problem, fold: int) -> Answers:
    """It reads every attribute, and so pays for every test."""
    given, scores, kind = classifier.predict(problem, fold)
    cost_model = problem.cost_model
    if cost_model.uneven and kind == "probabilities":
        given = cost_model.labels(scores.T, scores.T)
    spent = cost_model.total(np.ones((len(given), problem.X.shape[1]), dtype=bool)).sum()
    return Answers(given, scores, float(spent), np.nan, np.nan, score_kind=kind)
