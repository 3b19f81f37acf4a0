"""What would change a label, and what it rests on, in sentences and tables."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactual, Counterfactuals, Sweep
from lazypath.core.data.profile import cell_text
from lazypath.core.data.target import Amount
from lazypath.core.evaluation.folds import EARLIEST
from lazypath.core.evaluation.held_out import HeldOutAmounts, HeldOutLabels
from lazypath.core.inspection.evidence import is_exact, paths_of, tested
from lazypath.core.inspection.many_rows import Labelled
from lazypath.core.inspection.stability import AmountStability, Checks, LabelStability, Stability
from lazypath.core.inspection.what_if import NO_LIMITS
from lazypath.core.report.common.numbers import capitalised, count, counted, listed, percent
from lazypath.core.report.evaluation.wording import held_out_sentence, record_sentence, trivial_caution
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import SIGNS, Trace, rule_text

from . import amounts

NOT_ADVICE = (
    "This describes the model, and is not advice: it does not say that such a change is possible, "
    "or that it would change the real outcome."
)
# A label that fewer than this fraction of the resamples keep is called unsteady.
_STEADY = 0.8


def value_text(value: Any) -> str:
    """A cell as the user would write it."""
    return "missing" if pd.isna(value) else cell_text(value)


def change_phrase(trace: Trace, changes: Mapping[str, Any]) -> str:
    def said(value: Any) -> str:
        return f"'{value}'" if isinstance(value, str) else value_text(value)

    return " and ".join(
        f"{name} were {said(value)} instead of {said(trace.instance.get(name))}"
        for name, value in changes.items()
    )


def limits_phrase(limits: ChangeLimits) -> str:
    """The limits on attributes. It is empty if there are none."""
    said = {
        "locked": limits.locked,
        "allowed only to rise": limits.increase_only,
        "allowed only to fall": limits.decrease_only,
    }
    phrases = [f"{listed([*names])} {how}" for how, names in said.items() if names]
    for name, (low, high) in limits.within.items():
        if low is None or high is None:
            kept = f"at most {value_text(high)}" if low is None else f"at least {value_text(low)}"
        else:
            kept = f"between {value_text(low)} and {value_text(high)}"
        phrases.append(f"{name} allowed to be {kept}")
    return ", and ".join(phrases)


def answer_word(trace: Trace) -> str:
    return "label" if trace.amount is None else "estimate"


def new_answer(trace: Trace, change: Counterfactual) -> str:
    return str(change.label) if trace.amount is None else trace.format_amount(change.label)


def changes_sentence(trace: Trace, found: Counterfactuals, limits: ChangeLimits = NO_LIMITS) -> str:
    """The smallest change, or that there is none."""
    if found.at_goal:
        return f"The label is '{trace.label}' already, which is the class to aim for."
    held, bounds = limits_phrase(limits), found.bounds
    if not found:
        aim = (
            f"moves the label from '{trace.label}'"
            if limits.goal is None
            else f"gives the label '{limits.goal}'"
        )
        text = f"no change that was tried {amounts.goal_phrase(trace, bounds) if bounds else aim}."
        if found.guided:
            text += " A change that only makes the walk pick another rule does not count."
    else:
        alone = "no single change that was tried is enough, but " if len(found[0].parts) > 1 else ""
        answer = (
            f"estimate would be {new_answer(trace, found[0])}"
            if bounds
            else f"label would be '{found[0].label}'"
        )
        text = f"{alone}the {answer} if {change_phrase(trace, found[0].changes)}."
    return f"With {held}, {text}" if held else capitalised(text)


def omitted_sentences(found: Counterfactuals) -> str:
    """What the search left out. It is empty if that is nothing."""
    bound = f"To stay quick, the search was limited, and tried {counted(found.tried, 'changed row')}."
    return " ".join([bound, *found.omitted]) if found.omitted else ""


def changes_table(trace: Trace, found: Sequence[Counterfactual]) -> pd.DataFrame:
    lines = [
        (
            change_phrase(trace, each.changes),
            new_answer(trace, each) + (" (only just)" if each.narrow else ""),
        )
        for each in found
    ]
    return pd.DataFrame(lines, columns=["If", f"The {answer_word(trace)} would be"])


def sweep_sentences(sweep: Sweep) -> tuple[str, str]:
    """The label along an attribute; and a warning, if it turns back."""

    def span(first: Any, last: Any) -> str:
        return (
            f"at {value_text(first)}" if first == last else f"from {value_text(first)} to {value_text(last)}"
        )

    stretches, back = sweep.stretches, sweep.reversals
    if not stretches:
        return f"No training row has a value of {sweep.attribute}.", ""
    parts = [f"'{label}' {span(first, last)}" for label, first, last in stretches]
    told = "; ".join(parts[:6]) + (
        f"; and {counted(len(parts) - 6, 'more change')}" if len(parts) > 6 else ""
    )
    whole = f"With all else as it is, {sweep.attribute} gives {told}."
    if not back:
        return whole, ""
    often = "once" if len(back) == 1 else counted(len(back), "time")
    return whole, (
        f"The label turns back {often} as {sweep.attribute} rises: '{back[0][0]}' "
        f"returns {span(*back[0][1:])}. So more of it does not always push the same way."
    )


def matching_sentence(trace: Trace, positions: Collection[int]) -> str:
    """How the rows of the table that meet the rule differ from the rows that gave the label."""
    text = f"{counted(len(positions), 'row of the table meets', 'rows of the table meet')} this rule."
    answer, target = ("label", "class") if trace.amount is None else ("estimate", "amount")
    if trace.sample_rows:
        rows = counted(len(positions), "row of the sample meets", "rows of the sample meet")
        exact = trace.training_rows > trace.sample_rows
        return f"{rows} this rule." + (
            f" The {answer} comes from all {count(trace.steps[-1].size)} in the table." if exact else ""
        )
    if trace.fidelity:
        where = "that label" if trace.amount is None else "similar ones"
        return f"{text} The {answer} comes from your model, and these rows show where it gives {where}."
    if trace.neighbors:
        return (
            f"{text} The {answer} did not come from all of them, but only from those among the nearest rows."
        )
    if not is_exact(trace):
        return (
            f"{text} The method also counted rows that lack a tested value, which the rule does not select."
        )
    left_out = sum(row in positions for row in trace.left_out)
    unlabelled = len(positions) - trace.steps[-1].size - left_out
    others = {
        ("was left out of training", "were left out of training"): left_out,
        (f"has no {target}", f"have no {target}"): unlabelled,
    }
    if reasons := [counted(rows, *words) for words, rows in others.items() if rows]:
        return f"{text} The {answer} comes from {count(trace.steps[-1].size)} of them, because {listed(reasons)}."
    return f"{text} The {answer} comes from exactly these rows."


def rows_sentence(trace: Trace, shown: int) -> str:
    """What the `shown` deciding rows are."""
    if trace.members:
        return (
            f"The {counted(len(paths_of(trace)), 'path')} end in these training rows. "
            "Those in which most of them end come first."
        )
    size = trace.steps[-1].size
    some = f" The first {shown:,} are listed." if shown < size else ""
    return f"The path ends in {counted(size, 'training row')}.{some}"


def record_sentences(trace: Trace, held: HeldOutLabels | HeldOutAmounts) -> tuple[str, str, bool]:
    """How the method did on held-out rows: in brief, in detail, and whether it failed to beat a blind answer."""
    if isinstance(held, HeldOutAmounts):
        errors = held.errors
        return (
            amounts.error_sentence(errors, trace.unit, f"On held-out rows of {_rows_of(trace)}"),
            amounts.coverage_sentence(errors),
            not errors.beats_trivial,
        )
    label, caution = trace.label_name, trivial_caution(held.trivial, held.total_cost)
    detail = record_sentence(label, *held.record(label), held.base_rate(label), held.description)
    if trace.risk and trace.risk.threshold is not None and trace.risk.label in held.class_names:
        # A threshold gives up accuracy on purpose.
        caught, flagged = held.record(trace.risk.label)
        cases = round(held.base_rate(trace.risk.label) * len(held))
        where = " of the sample" if trace.sample_rows else ""
        brief = (
            f"On held-out rows{where}, this threshold catches {caught:,} of the {cases:,} that were "
            f"'{trace.risk.label}', and raises {counted(flagged - caught, 'false alarm')}."
        )
        return brief, detail, False
    return caution or held_out_sentence(held.accuracy, held.trivial, _rows_of(trace)), detail, bool(caution)


def _rows_of(trace: Trace) -> str:
    return "the sample" if trace.sample_rows else "this table"


def checks_sentences(trace: Trace, checks: Checks) -> list[str]:
    brief, detail, _ = record_sentences(trace, checks.held)
    sentences = [f"{brief} {detail}", stability_sentence(trace, checks.stability)]
    return [*sentences, votes_sentence(trace, checks.votes)] if checks.votes else sentences


def steady(trace: Trace, stability: LabelStability | AmountStability) -> bool:
    if isinstance(stability, AmountStability):
        low, high = trace.interval or (0, 0)
        return low <= stability.lowest and stability.highest <= high
    return stability.labels.get(trace.label_name, 0) >= _STEADY * stability.times


def stability_sentence(trace: Trace, stability: LabelStability | AmountStability) -> str:
    if isinstance(stability, AmountStability):
        return amounts.stability_sentence(trace, stability)
    label = trace.label_name
    others = [f"'{name}' {counted(n, 'time')}" for name, n in stability.labels.items() if name != label]
    rest = f", and {listed(others)}" if others else ""
    text = (
        f"Asked again on {stability.times} random redraws of the training rows, the method gave '{label}' "
        f"{counted(stability.labels.get(label, 0), 'time')}{rest}."
    )
    return (
        text
        if steady(trace, stability)
        else f"{text} The label depends on which rows happen to be in the table."
    )


def survival(trace: Trace, stability: Stability, most_others: int = 5) -> dict[str, int]:
    """How many resamples tested each attribute of this answer, then the commonest of the others."""
    own = tested(trace)
    others = [name for name in stability.attributes if name not in own][:most_others]
    return {name: stability.attributes.get(name, 0) for name in (*own, *others)}


def survival_table(trace: Trace, stability: Stability) -> pd.DataFrame:
    own = tested(trace)
    lines = [(name, "yes" if name in own else "no", n) for name, n in survival(trace, stability).items()]
    return pd.DataFrame(
        lines, columns=["Attribute", "Tested in this answer", f"Redraws, of {stability.times}"]
    )


def votes_sentence(trace: Trace, votes: Mapping[str, Trace]) -> str:
    given, label = Counter(each.label_name for each in votes.values()), trace.label_name
    if given[label] == len(votes):
        return f"All {len(votes)} criteria for choosing the tests give '{label}'."
    others = [
        f"{n} {'gives' if n == 1 else 'give'} '{name}'" for name, n in given.most_common() if name != label
    ]
    agree = f"{given[label]} {'gives' if given[label] == 1 else 'give'} '{label}'"
    return f"Of the {len(votes)} criteria for choosing the tests, {listed([agree, *others])}."


def votes_table(votes: Mapping[str, Trace]) -> pd.DataFrame:
    lines = [
        (title, each.label_name, verdict(each).brief_support, rule_text(each.path, SIGNS) or "(no test)")
        for title, each in votes.items()
    ]
    return pd.DataFrame(lines, columns=["Criterion", "Label", "Support", "Rule"])


def labelled_sentences(labelled: Labelled) -> list[str]:
    rows, target = len(labelled.answered), labelled.target
    if isinstance(target, Amount):
        sentences = amounts.estimated_sentences(labelled, target.unit)
    else:
        sentences = list(_label_sentences(labelled))
    if empty := len(labelled.frame) - rows:
        sentences.append(f"The model has no prediction for {counted(empty)}, where the answer is left empty.")
    if labelled.held and (earliest := int((labelled.held.folds == EARLIEST).sum())):
        sentences.append(
            f"Each row was answered from earlier rows only, so the earliest {counted(earliest)} have no answer."
        )
    if faithful := labelled.faithful:
        sentences.append(_faithful_sentence(faithful))
    if labelled.among_neighbors:
        sentences.append(
            "The attributes are not ranked by use, because this method first chooses the nearest rows, "
            "and its paths do not show which attributes that took."
        )
    elif used := [f"{name} ({percent(n / rows)})" for name, n in labelled.usage.items()][:3]:
        sentences.append(f"Tested for the most rows: {listed(used)}.")
    return sentences


def _faithful_sentence(marks: Mapping[str, int]) -> str:
    text = f"The rule was checked and is faithful to the model for {counted(marks.get('yes', 0))}."
    words = {"no": "is not faithful for {}", "unchecked": "could not be checked for {}"}
    if others := [each.format(counted(marks[mark])) for mark, each in words.items() if mark in marks]:
        text += f" It {listed(others)}; the column 'faithful' marks those."
    return text


def _label_sentences(labelled: Labelled) -> Iterator[str]:
    (right, known), held = labelled.checked, labelled.held
    given = [f"{count(n)} '{label}'" for label, n in labelled.labels.items()]
    yield f"Labelled {counted(len(labelled.answered))}: {listed(given)}."
    if known:
        yield (
            f"The label is the recorded class in {count(right)} of the {counted(known)} that "
            f"{'has' if known == 1 else 'have'} one ({percent(right / known)})."
        )
    if isinstance(held, HeldOutLabels) and not (held.beats_trivial or labelled.by_threshold):
        yield trivial_caution(held.trivial, held.total_cost)
