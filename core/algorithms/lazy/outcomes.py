"""What a method says about many instances at once, without the detail of a trace."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lazypath.core.algorithms.splitting import Nodes, instance_condition
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Condition
from lazypath.core.trace.risk import rate_effects

from .smoothing import Smoothing
from .walk import Level, Stop, WalkOptions, chosen_splits


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The predictions for many rows, without the detail of a trace. Each array has an entry for each row.

    Attributes
    ----------
    given : ndarray of int
        The predicted class, as an index into ``classes_``. For an amount it is -1.
    probabilities : ndarray of shape (n_rows, n_classes)
        The probability of each class. For an amount it has no columns.
    counts : ndarray of shape (n_rows, n_classes)
        The training rows of each class at the last node. For an amount, one column counts all those rows.
    depth : ndarray
        The number of tests on the path. For a vote, it is the mean.
    backtracked : ndarray of bool
        Whether the path met an empty branch.
    tested : ndarray of bool, shape (n_rows, n_attributes)
        The attributes that were tested.
    spent : ndarray
        The price of those tests.
    voters : ndarray of int
        How many paths gave the answer.
    paths : sequence of list of Condition
        The conditions of each path, if they were asked for.
    amounts : ndarray or None
        From a regressor, the estimated amounts.
    intervals : ndarray of shape (n_rows, 2) or None
        From a regressor, the low and the high end of each 80% range.
    scores : ndarray or None
        Each row's ``Trace.score``. It is NaN if a model gives only labels.
    reasons : ndarray of tuple or None
        Each row's ``Trace.reasons``, if the paths were asked for.
    faithful : ndarray of object or None
        For a user's model, each rule's ``Fidelity.faithful``, if the paths were asked for.
    effects : ndarray of shape (n_rows, n_attributes, n_classes) or None
        How far the tests on each attribute moved each class. An estimator turns these into `reasons`.
    too_few_cases : bool
        Whether the rules are only guesses. See `Trace`.
    """

    given: Ints
    probabilities: Floats
    counts: Floats
    depth: Floats
    backtracked: Flags
    tested: Flags
    spent: Floats
    voters: Ints
    paths: Sequence[list[Condition]] = ()
    amounts: Floats | None = None
    intervals: Floats | None = None
    scores: Floats | None = None
    reasons: np.ndarray | None = None
    faithful: np.ndarray | None = None
    effects: Floats | None = None
    too_few_cases: bool = False

    @property
    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}

    def __repr__(self) -> str:
        return f"Outcomes(rows={len(self.given)}, mean_depth={self.depth.mean():.2f})"

    def with_amounts(self, amounts: Floats, intervals: Floats | None = None) -> "Outcomes":
        """Give the same paths amounts as their answers, in place of classes.

        Parameters
        ----------
        amounts : ndarray
            The amount of each row.
        intervals : ndarray of shape (n_rows, 2), optional
            The range of each row.

        Returns
        -------
        Outcomes
        """
        given, probabilities = np.full(len(amounts), -1), np.empty((len(amounts), 0))
        return replace(self, given=given, probabilities=probabilities, amounts=amounts, intervals=intervals)

    def continue_with(self, members: Ints, later: "Outcomes") -> None:
        """Extend some of the paths, in place.

        Parameters
        ----------
        members : ndarray of int
            The rows whose paths go on.
        later : Outcomes
            Where those paths go.
        """
        for name, array in self._arrays.items():
            if name == "effects":
                array[members] += later.effects
            else:
                array[members] = getattr(later, name)
        for instance, path in zip(members, later.paths, strict=False):
            self.paths[instance].extend(path)

    def pick(self, which: Ints) -> "Outcomes":
        """Select some of the rows, without their paths.

        Parameters
        ----------
        which : ndarray of int
            The positions of the rows.

        Returns
        -------
        Outcomes
        """
        arrays: dict[str, Any] = {name: array.take(which, axis=0) for name, array in self._arrays.items()}
        return Outcomes(**arrays, too_few_cases=self.too_few_cases)

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        """Put several batches of rows end to end.

        Parameters
        ----------
        parts : sequence of Outcomes
            The batches.

        Returns
        -------
        Outcomes
        """
        shared = set.intersection(*({*part._arrays} for part in parts))
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in shared}
        paths = [path for part in parts for path in part.paths]
        return cls(**arrays, paths=paths, too_few_cases=any(part.too_few_cases for part in parts))


def outcomes_of(
    levels: Iterable[Level],
    roots: Nodes,
    instances: Rows,
    options: WalkOptions,
    smoothing: Smoothing,
    with_paths: bool,
    with_effects: bool = False,
) -> Outcomes:
    """The predictions that the levels of a walk lead to."""
    size = len(instances)
    probabilities, counts = np.zeros((2, len(roots.counts), size))
    depth, spent, backtracked = np.zeros(size), np.zeros(size), np.zeros(size, dtype=bool)
    tested = np.zeros((size, len(instances.attributes)), dtype=bool)
    paths: list[list[Condition]] = [[] for _ in range(size)] if with_paths else []
    effects = np.zeros((*tested.shape, len(counts))) if with_paths or with_effects else None
    last_test = np.zeros(size, dtype=np.intp)
    for level in levels:
        members, here = level.instances, level.counts
        if level.depth and effects is not None:
            effects[members, last_test[members]] += rate_effects(counts.take(members, axis=1), here).T
        if level.depth:
            probabilities[:, members] = smoothing.after(
                probabilities.take(members, axis=1), counts.take(members, axis=1), here
            )
        else:
            probabilities[:, members] = smoothing.start(here)
        counts[:, members] = here
        for attempt in level.attempts[:1]:
            backtracked[members[attempt.members[attempt.tests.own.sum(axis=0) == 0]]] = True
        ended = np.flatnonzero(level.stop)
        depth[members[ended]], spent[members[ended]], tested[members[ended]] = (
            level.depth,
            level.spent[ended],
            level.paid[ended],
        )
        if effects is None or not len(going := np.flatnonzero(level.stop == Stop.going)):
            continue
        tests = chosen_splits(level, going)
        last_test[members[going]] = tests.attribute
        if with_paths:
            cells = instances.cells[tests.attribute, members[going]].tolist()
            for instance, attribute, cell, cuts in zip(
                members[going], tests.attribute, cells, map(tuple, tests.cuts.T.tolist()), strict=True
            ):
                paths[instance].append(
                    instance_condition(
                        roots.binned.encoders[attribute], instances.attributes[attribute], cell, cuts
                    )
                )
    given = options.scoring.cost_model.labels(smoothing.deciding(counts, probabilities), probabilities)
    voters = np.ones(size, np.intp)
    return Outcomes(
        given, probabilities.T, counts.T, depth, backtracked, tested, spent, voters, paths, effects=effects
    )
