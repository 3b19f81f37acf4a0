"""A level of the guided walk as the candidates of a trace, with the score's words and its worked formula."""

from dataclasses import replace

import numpy as np

from lazypath.core.algorithms.splitting import ContingencyTable, SplitRecorder
from lazypath.core.algorithms.splitting.value_histograms import value_histograms
from lazypath.core.criteria import Context
from lazypath.core.criteria.notation import line, name
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.trace import Branch, Candidate, Condition, Curve, Frozen, Legend

from .search import BranchScores, GuidedCandidates

LEGEND = Legend(
    "Guided walk",
    "Score",
    "Rewards a test that keeps the rows which the guide rates as it rates this row, and that keeps many of them.",
    "The guide is a forest that estimates the class probabilities of every row. A row's distance h says how "
    "differently the guide rates it and this row. Before and After: the mean distance at the node and on this "
    "row's branch, pulled towards the mean of the whole table, h₀, as if there were m more rows. Score: the fall "
    "from Before to After, as a fraction of h₀.",
    Frozen({"before": "Before", "after": "After"}),
)


def record_candidates(
    recorder: SplitRecorder, candidates: GuidedCandidates, context: Context
) -> tuple[Candidate, ...]:
    """One for each attribute. `candidates` are those of a single instance."""
    data, tests = recorder.binned.data, candidates.sample.tests
    scored = np.flatnonzero(np.isfinite(candidates.scores[0])).tolist()
    counts, found = _class_counts(candidates), {}
    if scored:
        _, scores = next(candidates.scored(np.arange(1)))
        best = {attribute: int(candidates.best[0, attribute]) for attribute in scored}
        conditions = {each: tests.conditions(best[each] // 2, recorder.cells[each]) for each in scored}
        tables = [_table(candidates, best[each], *counts[each]) for each in scored]
        marks: dict[int, tuple[float, ...]] = {
            each: (first.value,) for each, (first, *_) in conditions.items() if first.op == "<="
        }
        histograms = value_histograms(data, candidates.nodes.rows, marks, recorder.cells)
        amounts = None if data.amounts is None else data.amounts.take(candidates.nodes.rows)
        # The Hellinger values compare classes.
        values = (
            recorder.hellinger(tables, context)
            if amounts is None
            else [(Frozen[str, float](), None)] * len(tables)
        )
        for each, table, hellinger in zip(scored, tables, values, strict=True):
            branches = _branches(recorder, conditions[each], table)
            if amounts is not None:
                branches = _with_means(branches, candidates, best[each], amounts)
            score = float(candidates.scores[0, each])
            parts = _parts(scores, int(scores.branch[0].searchsorted(best[each])))
            found[each] = Candidate(
                data.names[each],
                candidates.status(0, each),
                score,
                parts,
                branches,
                None,
                *hellinger,
                _curve(candidates, scores, each) if each in marks else None,
                histograms.get(each),
                _working(parts, score),
            )
    return tuple(
        found.get(each) or Candidate(attribute, "too_few_rows" if len(counts[each][0]) > 1 else "constant")
        for each, attribute in enumerate(data.names)
    )


def _class_counts(candidates: GuidedCandidates) -> dict[int, tuple[Ints, Floats]]:
    """For each attribute, the codes that occur at the node and their `counts[class, code]`, from all its rows."""
    return {
        attribute: (histogram.code[start:end], histogram.cells[:, start:end])
        for histogram in candidates.nodes.histograms
        for attribute, start, end in zip(
            histogram.block.attributes.tolist(), histogram.starts, histogram.starts[1:], strict=False
        )
    }


def _table(candidates: GuidedCandidates, branch: int, codes: Ints, counts: Floats) -> ContingencyTable:
    """The two sides of a test, and the rows that are on neither because their value is missing, if any."""
    first, second = candidates.sample.tests.sides(codes, branch // 2)
    sides = [first, second, *([neither] if (neither := ~first & ~second).any() else [])]
    return ContingencyTable(np.arange(len(sides)), counts @ np.transpose(sides), branch % 2)


def _branches(
    recorder: SplitRecorder, conditions: tuple[Condition, ...], table: ContingencyTable
) -> tuple[Branch, ...]:
    return tuple(
        Branch(conditions[side], recorder.named(counts), side == table.own)
        for side, counts in enumerate(table.counts.T)
    )


def _with_means(
    branches: tuple[Branch, ...], candidates: GuidedCandidates, branch: int, amounts: Floats
) -> tuple[Branch, ...]:
    """`amounts` are those of the node's rows."""
    tests = candidates.sample.tests
    sums = np.bincount(candidates.nodes.codes(tests.attribute[[branch // 2]]), amounts)
    first, second = tests.sides(np.arange(len(sums)), branch // 2)
    return tuple(
        replace(each, mean=float(sums[side].sum() / each.size)) if each.size else each
        for each, side in zip(branches, (first, second, ~first & ~second), strict=False)
    )


def _parts(scores: BranchScores, test: int) -> Frozen[str, float]:
    return Frozen(
        rows=float(scores.rows[0, test]),
        distance=max(float(scores.distance[0, test]), 0.0),
        smoothing=scores.smoothing,
        overall=float(scores.overall[0, 0]),
        before=float(scores.before[0, 0]),
        after=float(scores.after[0, test]),
    )


def _curve(candidates: GuidedCandidates, scores: BranchScores, attribute: int) -> Curve:
    tests = candidates.sample.tests
    edges = tests.binned.encoders[attribute].edges
    assert edges is not None
    start = tests.offsets[attribute]
    first, last = scores.branch[0].searchsorted([2 * start, 2 * (start + len(edges))])
    allowed = first + np.flatnonzero(np.isfinite(scores.score[0, first:last]))
    cuts, values = edges[scores.branch[0, allowed] // 2 - start], scores.score[0, allowed].clip(min=0)
    return Curve(tuple(cuts.tolist()), tuple(values.tolist()), len(cuts), LEGEND.symbol)


def _working(parts: Frozen[str, float], score: float) -> tuple[str, ...]:
    before, after, overall, distance = (
        line(parts[key]) for key in ("before", "after", "overall", "distance")
    )
    m, rows = parts["smoothing"], round(parts["rows"])
    fall = (
        rf"\frac{{{name('Before')} - {name('After')}}}{{h_0}}",
        rf"\frac{{{before} - {after}}}{{{overall}}}",
    )
    return (
        line(
            name("After"),
            r"\frac{\sum h + m \cdot h_0}{n + m}",
            rf"\frac{{{distance} + {m} \cdot {overall}}}{{{rows} + {m}}}",
            after,
        ),
        line(name("Score"), *(fall if score > 0 else (f"{name('max')}(0, {each})" for each in fall)), score),
    )
