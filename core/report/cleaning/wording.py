"""A cleaning and its experiment, as sentences, tables and JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType

from lazypath.core.algorithms.trees import TreeModel
from lazypath.core.cleaning import NO_CLEANING, STRATEGIES, Cleaning, Experiment, findings
from lazypath.core.cleaning.experiment import clearly_below
from lazypath.core.report.common.numbers import amount, counted, listed, percent
from lazypath.core.report.common.terminal import grid, line
from lazypath.core.report.comparison.tree import tree_rules

FORMAT_VERSION = 1
MARK = "The four strategies are published. How errors are injected, found and repaired is ours."
MEASURES = {
    "total_cost": "Total cost per row",
    "accuracy": "Accuracy",
    "classify_ms": "Time to classify (ms)",
    "grow_ms": "Time to clean and grow (ms)",
}
_LEDGER = ["Attribute", "Why", "Checked", "Found wrong", "Repaired", "Spent", "Running total"]
_HOLDS = {True: "Holds", False: "Does not hold", None: "Unclear"}
_MOST_RULES = 6
_OUT_OF_REACH = {
    "without_class": ("known error", " in rows without a class, which are not cleaned"),
    "wrong_classes": ("known error", " in the class column, which is not cleaned"),
    "undetected": ("wrong value", " that the dependencies cannot put right"),
}


def strategy_title(name: str) -> str:
    return str(STRATEGIES.get(name, name))


def per_row(cost: float, like: float | None = None) -> str:
    """Where mistakes cost 1, strategies differ in the third decimal. `like` lends its number of decimals."""
    return f"{cost:.3f}" if 0.01 <= (like or cost) < 10 else amount(cost)


def spending_sentence(cleaning: Cleaning) -> str:
    checked, repaired = cleaning.ledger[["checked", "repaired"]].sum()
    wrong = counted(cleaning.errors, "injected error" if cleaning.injected else "error")
    return (
        f"{cleaning.strategy.name} checked {counted(checked, 'value')} and repaired {repaired:,} of the "
        f"{wrong}, for {amount(cleaning.spent)} of a budget of {amount(cleaning.budget)}."
    )


def ending_sentence(cleaning: Cleaning) -> str:
    """Why the cleaning ended, and which known errors it could not reach."""
    left = [
        f"{counted(count, _OUT_OF_REACH[kind][0])} {'remains' if count == 1 else 'remain'}{_OUT_OF_REACH[kind][1]}."
        for kind, count in cleaning.out_of_reach.items()
        if count
    ]
    if not cleaning.ran_out and cleaning.ledger["repaired"].sum() == cleaning.errors:
        return " ".join(left) or "No known error is left in the attributes."
    return " ".join([_why_it_ended(cleaning), *left])


def _why_it_ended(cleaning: Cleaning) -> str:
    everything = f"Cleaning everything would cost {amount(cleaning.full_price)}."
    if cleaning.ran_out:
        why = (
            "The budget could not pay for the next step"
            if cleaning.budget
            else "A zero budget cleans nothing"
        )
        return f"{why}. {everything}"
    return (
        f"The tree needed no other attribute, so the rest was not spent; T1 and T3 would go on. {everything}"
    )


def tree_sentence(model: TreeModel) -> str:
    tree = model.tree
    if len(tree) == 1:
        return "No single test saves more than it costs, so the tree gives every row one label."
    tested = dict.fromkeys(tree.binned.data.names[place] for place in tree.attribute[tree.leaf == 0])
    return f"{counted(int((tree.leaf != 0).sum()), 'leaf', 'leaves')}; it tests {listed(list(tested), 5)}."


def ledger_table(cleaning: Cleaning) -> pd.DataFrame:
    return cleaning.ledger.set_axis(_LEDGER, axis=1)


def best_sentence(experiment: Experiment) -> str:
    """Which strategy did best at the chosen budget, and whether it beat no cleaning."""
    costs, leaders = experiment.per_repeat("chosen"), experiment.leaders
    best, none = costs[leaders[0]], costs[NO_CLEANING]
    if len(leaders) == len(STRATEGIES):
        lead, subject = "the four strategies do not differ beyond chance", "the cheapest"
    else:
        close = f", though not clearly better than {listed(sorted(leaders[1:]))}" if leaders[1:] else ""
        lead, subject = f"{strategy_title(leaders[0])} did best{close}", "it"
    if clearly_below(best, none):
        against = "beat"
    else:
        against = "did worse than" if clearly_below(none, best) else "did not clearly beat"
    return (
        f"On this table at a {percent(experiment.share)} budget, {lead}; {subject} {against} no cleaning "
        f"({per_row(best.mean())} against {per_row(none.mean())} in total cost per row)."
    )


def setting_sentence(experiment: Experiment) -> str:
    rows, costs = (
        f"{'a sample of ' if experiment.sampled else ''}{experiment.rows:,} rows",
        experiment.per_repeat("chosen"),
    )
    prices = " Each repeat draws its cleaning prices from 1 to 10." if experiment.random_prices else ""
    twins = " T2 and T4 differ only where cleaning prices do." if costs["T2"].equals(costs["T4"]) else ""
    about, together = "", ""
    if experiment.grouped:
        about, together = "about ", " Rows with the same ID, and exact copies, are held out together."
    if experiment.forward:
        about = "the latest "
    return (
        f"Means ± standard errors of {experiment.repeats} repeats with seed {experiment.seed}. Each holds out "
        f"{about}{experiment.held_out:,} of {rows}, free of known errors, and grows the trees on the rest."
        f"{together} Total cost is mistakes plus tests, without the cleaning.{prices}{twins}"
    )


def strategies_table(experiment: Experiment) -> pd.DataFrame:
    """At the chosen budget, cheapest first."""
    costs, accuracy = experiment.per_repeat("chosen"), experiment.per_repeat("chosen", "accuracy").mean()
    lines = [
        (
            strategy_title(name),
            f"{per_row(mean)} ± {per_row(costs[name].sem(), like=mean)}",
            f"{accuracy[name]:.1%}",
            STRATEGIES[name].about if name in STRATEGIES else "Grows the tree on the dirty rows.",
        )
        for name, mean in costs.mean().sort_values(kind="stable").items()
    ]
    return pd.DataFrame(lines, columns=["Strategy", MEASURES["total_cost"], "Accuracy", "What it does"])


def curves_table(experiment: Experiment, sweep: str) -> pd.DataFrame:
    means = experiment.curves(sweep, "total_cost")["mean"].unstack("strategy")[[*STRATEGIES, NO_CLEANING]]
    return means.rename(index=percent).rename_axis(sweep.replace("_", " ").capitalize()).reset_index()


def findings_sentence(experiment: Experiment) -> str:
    verdicts = [each.holds for each in findings(experiment)]
    holding, failing, unclear = map(verdicts.count, (True, False, None))
    return (
        f"Of the paper's {len(verdicts)} findings, this table supports {holding}, contradicts {failing} "
        f"and leaves {unclear} unclear."
    )


def findings_table(experiment: Experiment) -> pd.DataFrame:
    shown = {"total_cost": per_row, "accuracy": "{:.1%}".format, "classify_ms": "{:.2f} ms".format}
    lines = [
        (
            each.claim,
            _HOLDS[each.holds],
            ", ".join(f"{name}: {shown[each.measure](mean)}" for name, mean in each.means.items()),
        )
        for each in findings(experiment)
    ]
    return pd.DataFrame(lines, columns=["The paper's finding", "On this table", "Means"])


def cleaning_text(cleaning: Cleaning, experiment: Experiment | None) -> Group:
    return Group(*_experiment_lines(experiment) if experiment else (), *_cleaning_lines(cleaning))


def _experiment_lines(experiment: Experiment) -> Iterator[RenderableType]:
    yield from (line(best_sentence(experiment), "bold"), "", grid(strategies_table(experiment)), "")
    yield from (line(setting_sentence(experiment), "dim"), "")
    if experiment.has_sweeps:
        for sweep in ("budget", "error_rate"):
            yield from (line(MEASURES["total_cost"], "bold"), grid(curves_table(experiment, sweep)), "")
        yield from (line(findings_sentence(experiment), "bold"), grid(findings_table(experiment)), "")


def _cleaning_lines(cleaning: Cleaning) -> Iterator[RenderableType]:
    yield from (line(spending_sentence(cleaning), "bold"), line(ending_sentence(cleaning)), "")
    if len(cleaning.ledger):
        yield from (grid(ledger_table(cleaning)), "")
    for title, model in (("Before", cleaning.before), ("After", cleaning.after)):
        yield line(f"{title} cleaning: {tree_sentence(model)}", "bold")
        rules = tree_rules(model).splitlines()
        yield from (line(f"  {rule}") for rule in rules[:_MOST_RULES])
        if len(rules) > _MOST_RULES:
            yield line(f"  … and {len(rules) - _MOST_RULES:,} more; --format json has them all.", "dim")
    yield line(MARK, "dim")


def cleaning_dict(cleaning: Cleaning, experiment: Experiment | None) -> dict[str, Any]:
    def records(frame: pd.DataFrame) -> Any:
        return json.loads(frame.to_json(orient="records", double_precision=15))

    plain = {
        "format_version": FORMAT_VERSION,
        "strategy": cleaning.strategy.name,
        **{name: getattr(cleaning, name) for name in ("seed", "budget", "spent", "full_price", "errors")},
        "out_of_reach": cleaning.out_of_reach,
        "ledger": records(cleaning.ledger),
        "before": tree_rules(cleaning.before).splitlines(),
        "after": tree_rules(cleaning.after).splitlines(),
    }
    if experiment:
        plain |= {"leaders": experiment.leaders, "runs": records(experiment.runs)}
        if experiment.has_sweeps:
            plain["findings"] = [asdict(each) for each in findings(experiment)]
    return plain
