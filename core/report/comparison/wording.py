"""A comparison in sentences and tables."""

from collections.abc import Sequence

import pandas as pd

from lazypath.core.criteria import CRITERIA
from lazypath.core.inspection.comparison import Cause, Comparison, backtracks, path_length
from lazypath.core.inspection.whole_tree import RoutedTree, nodes_built
from lazypath.core.report.common.numbers import amount, count, counted, listed, score
from lazypath.core.report.path import receipt_wording, step_wording
from lazypath.core.report.path.measures import measures, runner_up
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import SIGNS, Candidate, Step, Trace

CHOSEN = "✓"

_CAUSES = {
    Cause.forced: "a test is forced",
    Cause.rows: "they work on different training rows",
    Cause.vote: "not all of them follow a single path",
    Cause.stop: "they stop by different rules",
    Cause.cut: "they divide the same attribute in different ways",
    Cause.blank: "they treat a missing value differently",
    Cause.dead_end: "one test leaves no training rows on this row's branch",
    Cause.tie: "the best tests tie under one criterion, which then falls back on its tie rule",
    Cause.scores: "their criteria rank the attributes differently",
    Cause.numbers: "they cut numbers in different ways, which changes the scores",
    Cause.rules: "they differ in which tests they allow",
}
_STOPS = {
    "pure": "the rows all have one class",
    "pure_sample": "the sample's rows are all alike",
    "no_candidates": "no attribute is left",
    "zero_score": "no test is worth taking",
    "max_depth": "no more tests are allowed",
    "early_stop": "too few rows are left",
    "pruned": "the tree was pruned here",
    "no_branch": "the tree has no branch for the value",
}


def parting_sentence(comparison: Comparison) -> str:
    """One sentence: the first step at which the paths diverge, why, and what each does there."""
    at = comparison.parting
    if at is None:
        return _never_part(comparison)
    who = "The paths" if comparison.single is comparison else "The single paths"
    comparison = comparison.single
    groups = comparison.groups(at)
    tested = [step.chosen.attribute for step in _leaders(comparison, at) if step.chosen]
    # Where one attribute sends them different ways, its name alone would not tell them apart.
    in_full = len(set(tested)) < len(tested)
    clauses = [_clause(comparison, group, at, in_full) for group in groups]
    moves = f"{', '.join(clauses[:-1])}, while {clauses[-1]}"
    # Where they go three ways or more, the first cause need not explain every pair.
    because = "partly because" if len(groups) > 2 else "because"
    return f"{who} diverge at step {at + 1}, {because} {_because(comparison, tested)}: {moves}."


def labels_sentence(comparison: Comparison) -> str:
    given: dict[str, list[str]] = {}
    for name, trace in zip(comparison.names, comparison.traces, strict=True):
        given.setdefault(trace.label_name, []).append(name)
    if len(given) == 1:
        who = "Both" if len(comparison.names) == 2 else f"All {len(comparison.names)}"
        return f"{who} predict {comparison.traces[0].target} = {next(iter(given))}."
    parts = [f"{listed(names)} {_verb(names, 'predict')} '{label}'" for label, names in given.items()]
    return f"The labels differ: {'; '.join(parts)}."


def recorded_sentence(trace: Trace) -> str:
    return "" if trace.recorded is None else f"Recorded in your file: {trace.recorded}."


def reason(comparison: Comparison, place: int, at: int) -> str:
    """Why one path does what it does at a step, against the first test that another takes there."""
    trace = comparison.traces[place]
    step, winner = trace.steps[at], trace.steps[at].winner
    if winner is None or winner.score is None:
        return ""
    others = (each.chosen.attribute for each in _leaders(comparison, at) if each.chosen)
    other = next((name for name in others if name != winner.attribute), None)
    rival = step.candidate(other) if other else runner_up(step)
    lead = f"{'Forced. ' if step.forced else ''}{measures(trace).symbol} {score(winner.score)}"
    if rival is None:
        return f"{lead}."
    if rival.score is None or rival.status != "scored":
        return f"{lead}. {rival.attribute}: {step_wording.status_text(rival).rpartition(': ')[2]}."
    if abs(rival.score - winner.score) <= 1e-9:
        return f"{lead}, level with {rival.attribute}."
    return f"{lead}, against {score(rival.score)} for {rival.attribute}{_handicap(step, winner, rival)}."


def nodes_sentence(tree: RoutedTree, walk: Trace) -> str:
    """How many nodes a whole tree had to build, against a lazy path."""
    pruned = f" and kept {tree.kept:,} after pruning" if tree.kept < tree.grown else ""
    lazy = f"The {counted(len(walk.members), 'path')}" if walk.members else "The lazy path"
    return (
        f"The whole tree built {counted(tree.grown, 'node')}{pruned}, ready for any row. "
        f"{lazy} built {nodes_built(walk):,}, for this row alone."
    )


def stop_phrase(trace: Trace) -> str:
    """Why a path ends, in a few words; empty if a test that was not followed says it."""
    return _STOPS.get(trace.stop, "")


def ranks_table(comparison: Comparison, at: int) -> pd.DataFrame:
    """Attributes by paths: each one's rank and score at a step. The tests that were taken come first."""
    columns, order = dict[str, dict[str, str]](), dict[str, int]()
    for name, trace in zip(comparison.names, comparison.traces, strict=True):
        if at >= len(trace.steps) or not trace.steps[at].ranked:
            continue
        step, cells = trace.steps[at], {}
        ranks = _ranks(step)
        for each in step.candidates:
            rank, taken = ranks.get(each.attribute), each is step.winner
            cells[each.attribute] = _cell(each, rank, taken)
            place = len(columns) - len(comparison.names) if taken else rank or len(step.candidates) + 1
            order[each.attribute] = min(place, order.get(each.attribute, place))
        columns[f"{name}: {measures(trace).symbol}"] = cells
    names = sorted(order, key=order.__getitem__)
    table = {heading: [cells.get(name, "") for name in names] for heading, cells in columns.items()}
    return pd.DataFrame({"Attribute": names, **table})


def caveats(comparison: Comparison) -> list[str]:
    """What a reader must know of the criteria in use, such as that one is a reconstruction."""
    used = dict.fromkeys(CRITERIA[each.criterion] for each in comparison.traces if each.criterion in CRITERIA)
    return [f"{each.title}: {each.caveat}" for each in used if each.caveat]


def outcomes_table(comparison: Comparison) -> pd.DataFrame:
    """A line for each path: its label, support, length, backtracks and cost."""
    priced = any(map(receipt_wording.has_costs, comparison.traces))
    read_all = any(each.receipt and each.receipt.all_tests for each in comparison.traces)
    lines = []
    for name, trace in zip(comparison.names, comparison.traces, strict=True):
        line = {
            "Method": name,
            "Label": trace.label_name,
            "Support": verdict(trace).brief_support,
            "Path length": count(path_length(trace)) + (" (mean)" if trace.members else ""),
            "Backtracks": count(backtracks(trace)),
        }
        if priced and (receipt := trace.receipt):
            mistakes = receipt.expected_costs.get(trace.label_name, 0.0)
            line |= {"Tests bought": amount(receipt.total), "Expected mistakes": amount(mistakes)}
            line["Cost"] = amount(receipt.total + mistakes)
            if read_all:
                line["All tests read"] = amount(receipt.all_tests or receipt.total)
        lines.append(line)
    return pd.DataFrame(lines)


def _never_part(comparison: Comparison) -> str:
    traces = comparison.traces
    tests = len(traces[0].path)
    same = f"take the same {'test' if tests == 1 else counted(tests, 'test')}" if tests else "take no test"
    same = f"combine the same {counted(len(traces[0].members), 'path')}" if traces[0].members else same
    if comparison.agree:
        return f"The paths never diverge: they {same}."
    if not comparison.same_rows(comparison.length - 1):
        return f"The paths {same}, but on different training rows, so their labels differ."
    return f"The paths {same} and end in the same rows, but turn those rows into a label in different ways."


def _because(comparison: Comparison, tested: Sequence[str]) -> str:
    assert comparison.cause is not None
    if comparison.cause is not Cause.values:
        return _CAUSES[comparison.cause]
    if direct := [name for name in comparison.changed if name in tested]:
        return f"{listed(direct)} {_verb(direct, 'differ')}"
    return f"the change in {listed(comparison.changed, 3)} changes the scores"


def _leaders(comparison: Comparison, at: int) -> list[Step]:
    return [comparison.traces[group[0]].steps[at] for group in comparison.groups(at)]


def _clause(comparison: Comparison, group: Sequence[int], at: int, in_full: bool) -> str:
    names, trace = [comparison.names[place] for place in group], comparison.traces[group[0]]
    chosen, last = trace.steps[at].chosen, at == len(trace.steps) - 1
    if trace.members and last:
        return f"{listed(names)} {_verb(names, 'combine')} {counted(len(trace.members), 'path')}"
    if chosen is None:
        why = {stop_phrase(comparison.traces[place]) for place in group}
        return f"{listed(names)} {_verb(names, 'stop')}" + (f" ({why.pop()})" if len(why) == 1 else "")
    if last and trace.stop == "min_node":
        return f"{listed(names)} {_verb(names, 'stop')} ({chosen.phrase(SIGNS)} would leave too few rows)"
    if last and trace.stop == "not_significant":
        return (
            f"{listed(names)} {_verb(names, 'stop')} (the effect of {chosen.phrase(SIGNS)} could be chance)"
        )
    if last:
        return f"{listed(names)} {_verb(names, 'meet')} a dead end at {chosen.phrase(SIGNS)}"
    if in_full:
        return f"{listed(names)} {_verb(names, 'follow')} {chosen.phrase(SIGNS)}"
    return f"{listed(names)} {_verb(names, 'test')} {chosen.attribute}"


def _verb(subjects: Sequence[str], verb: str) -> str:
    return f"{verb}s" if len(subjects) == 1 else verb


def _handicap(step: Step, winner: Candidate, rival: Candidate) -> str:
    if rival.own and not rival.own.size:
        return ", whose branch for this row is empty"
    if "w_hv" in rival.parts and rival.parts.get("d_h", 0) > winner.parts.get("d_h", 0) + 1e-9:
        return ", which leads on D_H but not on this row's own branch"
    tried = any(each.kind == "branch_abandoned" and each.attribute == rival.attribute for each in step.events)
    return ", which was tried and given up" if tried else ""


def _ranks(step: Step) -> dict[str, int]:
    """Equal scores share a rank."""
    scores = pd.Series({each.attribute: round(each.score or 0, 9) for each in step.ranked})
    return scores.rank(method="min", ascending=False).astype(int).to_dict()


def _cell(candidate: Candidate, rank: int | None, taken: bool) -> str:
    if candidate.score is None:
        return {"missing": "missing", "used": "tested above", "constant": "one branch"}.get(
            candidate.status, candidate.status.replace("_", " ")
        )
    aside = "" if candidate.status == "scored" else f" ({candidate.status.replace('_', ' ')})"
    return f"#{rank} · {score(candidate.score)}{aside}{f' {CHOSEN}' if taken else ''}"
