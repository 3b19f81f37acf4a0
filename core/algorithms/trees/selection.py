"""Criteria as two of the trees apply them: each finds a cut by the gain, and chooses by a rule of its own."""

import numpy as np

from lazypath.core.criteria import Choice, Context, Scores
from lazypath.core.criteria.base import TOLERANCE, Parts
from lazypath.core.criteria.benefit import Benefit
from lazypath.core.criteria.counts import Counts
from lazypath.core.criteria.impurity import GainRatio, InfoGain
from lazypath.core.data.arrays import Floats, ratio
from lazypath.core.data.binning import entropy


class AboveAverageGain(GainRatio):
    """C4.5: the best gain ratio among the tests with at least average gain."""

    cut_symbol = "Gain"

    def score(self, counts: Counts, context: Context) -> Scores:
        scores = super().score(counts, context)
        return Scores(scores.parts["gain"], {**scores.parts, "known_rows": counts.node.sum(axis=0)})

    def choose(self, scores: Floats, parts: Parts, context: Context) -> Choice:
        # Rows with a missing value tell nothing, and count as one more branch.
        is_candidate, rows = np.isfinite(scores), context.rows[:, None]
        known = np.minimum(parts("known_rows") / rows, 1)
        gain = np.where(is_candidate, parts("gain") * known, 0)
        split_info = known * parts("split_info") + np.abs(entropy(np.stack([known, 1 - known])))
        gain_ratio = np.where(is_candidate, ratio(gain * (split_info > 0), split_info), -np.inf)
        average = ratio(gain.sum(axis=1), is_candidate.sum(axis=1))[:, None] + 0 * gain
        winner = self._leftmost(
            self._best(np.where(gain >= average - TOLERANCE, gain_ratio, -np.inf), context)
        )
        missing_rows = (rows * (1 - known)).round(9)
        return Choice(
            winner,
            gain_ratio,
            {"gain": gain, "split_info": split_info, "average": average, "blank_rows": missing_rows},
        )


class BenefitByGain(Benefit):
    """Where no Benefit is positive, a guarded cost tree takes the test with the most gain."""

    cut_symbol = "Gain"

    def score(self, counts: Counts, context: Context) -> Scores:
        gain = InfoGain().score(counts, context).value
        return Scores(gain, {**super().score(counts, context).parts, "gain": gain})

    def tolerance(self, context: Context) -> float:
        return TOLERANCE

    def choose(self, scores: Floats, parts: Parts, context: Context) -> Choice:
        saved = np.where(np.isfinite(scores), parts("class_cost") - parts("class_cost_after"), -np.inf)
        priced = super().choose(saved, parts, context)
        return Choice(self._leftmost(self._best(scores, context)), priced.scores, priced.parts)
