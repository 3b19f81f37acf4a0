"""A guided answer that a sample gave, counted again in all rows. Its label and its probabilities follow the counts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.algorithms.lazy.events import cost_override, without_override
from lazypath.core.base.risk import assess_trace, scores_of, with_path_reasons
from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Floats
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.estimators.base import scoring_of
from lazypath.core.trace import Candidate, Condition, Frozen, Step, Trace, merged
from lazypath.core.trace.rule_writer import Inexpressible

from .population import Population, Rule
from .tally import ALL, Tally

# The guided walk's own note, which would speak of the sample as if it were the table.
_SCORED_ON = "The tests were scored on a random sample"


def counted_trace(trace: Trace, model: Any, population: Population, row: pa.Table | None) -> Trace:
    """`model` gave the `trace`. `row` has the cells of the explained row, if it is one of the table's."""
    notes = tuple(each for each in trace.notes if not each.startswith(_SCORED_ON))
    trace = replace(_completed(trace, population), sample_rows=len(population.cells), notes=notes)
    if trace.criterion != "guided" or trace.fidelity:
        return _of_the_sample(trace, population)
    try:
        counted = _recounted(trace, model, population, population.left_out(row, trace.left_out))
    except Inexpressible as fault:
        return replace(_of_the_sample(trace, population), cautions=(str(fault), *trace.cautions))
    rest = "percentiles, changes" if trace.amount is None else "ranges, histograms, percentiles, changes"
    note = (
        f"The tests were chosen on {population.about}, and the database counted the path in all rows. The other "
        f"tests' scores and counts, and any {rest} and lists of rows, rest on the sample."
    )
    return replace(counted, notes=(note, *notes))


def counted_outcomes(found: Outcomes, model: Any, population: Population) -> Outcomes:
    """As `counted_trace`, for many new rows with their paths. Each different rule is counted once."""
    rules = [merged(path) for path in found.paths]
    tallies = population.count(rules)
    if found.amounts is not None:
        means = np.array([_mean(each, own) for each, own in zip(tallies, found.amounts, strict=True)])
        return replace(
            found, counts=np.array([[each.known] for each in tallies], float), amounts=means, scores=means
        )
    data, interest = scoring_of(model)
    counts = np.array([_counts(each, data.class_names) for each in tallies])
    probabilities = _rates(counts, found.probabilities)
    given = CostModel(model.costs or Costs(), data.class_names, data.names).labels(counts.T, probabilities.T)
    given = interest.labels(data.class_names, probabilities, given)
    scores = scores_of(probabilities, interest.classes(data.class_names, given))
    return replace(found, counts=counts, probabilities=probabilities, given=given, scores=scores)


def _completed(trace: Trace, population: Population) -> Trace:
    """With the spellings that only the whole table has, so that the rule's SQL selects what is counted."""
    columns = population.stored({each.attribute for each in trace.path}, trace.stored_columns)
    members = tuple(replace(each, trace=_completed(each.trace, population)) for each in trace.members)
    return replace(trace, stored_columns=Frozen(columns), members=members)


def _of_the_sample(trace: Trace, population: Population) -> Trace:
    rests = "The rule and its counts rest" if trace.fidelity else "This answer and its counts rest"
    note = f"{rests} on {population.about}."
    if not population.rare_classes:
        return replace(trace, notes=(note, *trace.notes))
    caution = (
        f"{note} It has extra rows of {quoted_list(population.rare_classes)}, so their rate is too high here."
    )
    return replace(trace, cautions=(caution, *trace.cautions))


def _recounted(trace: Trace, model: Any, population: Population, gone: pa.Table) -> Trace:
    """Each step needs its rows, and those among them that lack the value which it tests."""
    path = tuple(step.chosen for step in trace.steps if step.chosen)  # with a last test that was undone
    nodes: list[Rule] = [path[:depth] for depth in range(len(path) + 1)]
    lacking: list[Rule] = [
        (*node, Condition(test.attribute, "is_missing")) for node, test in zip(nodes, path, strict=False)
    ]
    # All but the first of each kind begin with the same test, which lets the engine skip rows.
    for rules in (nodes[:1], lacking[:1], [*nodes[1:], *lacking[1:]]):
        population.count(rules)
    tallies = population.count([*nodes, *lacking], gone)
    costs = (
        None
        if trace.amount is not None
        else CostModel(model.costs or Costs(), trace.classes, tuple(trace.instance))
    )
    steps = [_step(step, tally, costs) for step, tally in zip(trace.steps, tallies, strict=False)]
    for depth, test in enumerate(path):
        parts = (tallies[depth], tallies[depth + 1], tallies[len(nodes) + depth])
        winner = steps[depth].winner
        candidates = tuple(
            _split(each, test, *parts) if each is winner else each for each in steps[depth].candidates
        )
        steps[depth] = replace(steps[depth], candidates=candidates)
    root, last, sampled = tallies[0], steps[-1], trace.steps[-1].size
    independent = trace.independent_rows and max(round(trace.independent_rows * last.size / sampled), 1)
    pure = last.amounts is None and sum(map(bool, last.counts.values())) == 1
    trace = replace(
        trace,
        steps=tuple(steps),
        training_rows=root.known,
        independent_rows=independent,
        stop="pure_sample" if trace.stop == "pure" and not pure else trace.stop,
    )
    return _with_amount(trace, model) if costs is None else _with_label(trace, model, costs)


def _step(step: Step, tally: Tally, costs: CostModel | None) -> Step:
    if costs is None:
        assert step.amounts is not None
        amounts = replace(step.amounts, mean=_mean(tally, step.amounts.mean))
        return replace(step, counts=Frozen({ALL: tally.known}), amounts=amounts)
    counts = _counts(tally, costs.classes)
    rates = _rates(counts, np.array([step.probabilities[name] for name in costs.classes]))
    return replace(
        step,
        counts=_named(tally, costs.classes),
        probabilities=Frozen(zip(costs.classes, rates.tolist(), strict=True)),
        expected_costs=costs.expected_costs(counts),
    )


def _split(winner: Candidate, test: Condition, node: Tally, own: Tally, lacking: Tally) -> Candidate:
    """The chosen test's branches: the row's own, the other side, and the rows that are on neither."""
    of_missing = test.op == "is_missing" or test.value == (None, None)
    other = node - own if of_missing else node - own - lacking
    first, second, *_ = winner.branches
    names = tuple(first.counts)
    branches = [(each, own if each.own else other) for each in (first, second)]
    if lacking.known and not of_missing:
        branches.append(
            (replace(first, condition=Condition(test.attribute, "is_missing"), own=False), lacking)
        )
    counted = (
        replace(each, counts=_named(tally, names), mean=_mean(tally, None) if names == (ALL,) else None)
        for each, tally in branches
    )
    return replace(winner, branches=tuple(counted))


def _with_label(trace: Trace, model: Any, costs: CostModel) -> Trace:
    last = trace.steps[-1]
    counts, rates = (np.array([*each.values()], float) for each in (last.counts, last.probabilities))
    label = int(costs.labels(counts[:, None], rates[:, None])[0])
    events = (*without_override(last).events, *cost_override(costs, counts, label))
    by_name = {str(each): each for each in model.classes_.tolist()}
    classes = np.array([by_name[name] for name in trace.classes], dtype=object)
    trace = replace(
        trace,
        label=classes[label],
        probabilities=last.probabilities,
        steps=(*trace.steps[:-1], replace(last, events=events)),
        receipt=trace.receipt and replace(trace.receipt, expected_costs=last.expected_costs),
    )
    data, interest = scoring_of(model)
    trace = assess_trace(trace, data, classes, interest)
    assert trace.risk is not None
    root = trace.steps[0]
    return replace(
        trace, risk=replace(trace.risk, usual=root.counts.get(trace.risk.label or "", 0) / root.size)
    )


def _with_amount(trace: Trace, model: Any) -> Trace:
    first, last = (each.amounts for each in (trace.steps[0], trace.steps[-1]))
    assert trace.risk and first and last
    risk = replace(trace.risk, score=last.mean, usual=first.mean)
    data, _ = scoring_of(model)
    return with_path_reasons(replace(trace, label=last.mean, risk=risk), data.medians)


def _counts(tally: Tally, classes: Sequence[str]) -> Floats:
    return np.array([tally.counts.get(name, 0) for name in classes], float)


def _named(tally: Tally, classes: Sequence[str]) -> Frozen[str, float]:
    return Frozen({name: tally.counts.get(name, 0) for name in classes})


def _rates(counts: Floats, estimates: Floats) -> Floats:
    """The sample's estimate counts as one more row, which cannot overturn a majority."""
    return (counts + estimates) / (counts.sum(axis=-1, keepdims=True) + 1)


def _mean(tally: Tally, otherwise: Any) -> Any:
    return tally.total / tally.known if tally.known else otherwise
