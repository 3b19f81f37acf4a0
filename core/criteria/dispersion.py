"""The dispersion ratio of Wang Lei, Liu Yu, Liu Zhizhong and Qi Junyan's D-decision tree.

The formula is recovered from the prose of their paper, "Decision Tree Construction Algorithm Based on Attribute
Dispersion and Feature Measurement" (in Chinese), and checked against its worked example.
"""

import numpy as np

from lazypath.core.data.arrays import Floats, ratio
from lazypath.core.trace import Candidate, Frozen, Receipt

from .base import Context, Criterion, Scores
from .counts import Counts
from .notation import branch_counts, frac, line, num, root, square, total


class Dispersion(Criterion):
    name = "dispersion"
    title = "Dispersion ratio"
    symbol = "DR"
    about = "How the classes differ in their hold on their commonest value, against the spread of all counts."
    mark = "recovered"
    part_names = Frozen({"m": "m", "between": "Between classes", "overall": "Over all cells"})
    formulas = (
        "t = a class's largest count on any branch; m = Σ t / rows",
        "Between classes = Σ (rows of the class) · (t / rows of the class − m)²",
        "Over all cells = Σ (count / rows − m)², over the counts above 0",
        "DR = √( Between classes / Over all cells ), or 0 if the divisor is 0",
    )
    caveat = (
        "A perfect predictor scores 0 under this formula, so a score of 0 does not stop the walk. On the weather "
        "table the paper prints 0.3885 for temperature, which no such table gives; the formula gives 0.1203."
    )
    numeric = "kmeans"
    stops_at_zero = False

    def score(self, counts: Counts, context: Context) -> Scores:
        node, tops = counts.node, counts.largest()
        m = ratio(tops.sum(axis=0), node.sum(axis=0))
        between = (node * (ratio(tops, node) - m) ** 2).sum(axis=0)
        # Σ (q − m)² over the filled cells, whose fractions q sum to 1.
        squares, filled = counts.sum(_squares_and_filled)
        overall = np.maximum(squares - 2 * m + filled * m**2, 0)
        value = np.sqrt(np.divide(between, overall, out=np.zeros_like(m), where=overall > 0))
        return Scores(value, {"m": m, "between": between, "overall": overall})

    def working(self, candidate: Candidate, receipt: Receipt) -> list[str]:
        counts, parts = branch_counts(candidate), candidate.parts
        counts = counts[counts.any(axis=1)]
        tops = (counts[:, :-1] if candidate.branches[-1].folds else counts).max(axis=1, initial=0)
        node, n = counts.sum(axis=1), counts.sum()
        between = (num(n_c) + square(f"{frac(top, n_c)} - m") for n_c, top in zip(node, tops, strict=True))
        overall = (square(f"{frac(cell, n)} - m") for cell in counts.ravel() if cell)
        return [
            line("m", rf"\frac{{{total(map(num, tops))}}}{{{num(n)}}}", parts["m"]),
            line("B", total(between), parts["between"]),
            line("T", total(overall, candidate), parts["overall"]),
            line("DR", root("B / T"), root(frac(parts["between"], parts["overall"])), candidate.score),
        ]


def _squares_and_filled(branch: Floats, node: Floats) -> Floats:
    return np.stack([(ratio(branch, node.sum(axis=0)) ** 2).sum(axis=0), (branch > 0).sum(axis=0)])
