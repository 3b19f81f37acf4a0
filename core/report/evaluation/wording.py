"""An evaluation in sentences and tables. The text is plain: each output escapes it."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lazypath.core.evaluation import METRICS, Evaluation, Ranking, TableResult
from lazypath.core.evaluation.folds import SCHEMES
from lazypath.core.evaluation.ranks import ALPHA, p_number, p_text
from lazypath.core.evaluation.trivial import TrivialAnswer
from lazypath.core.report.common.numbers import amount, counted, listed, percent

_SCORE_SOURCES = {"decision_function": "decision function", "labels": "labels"}


def protocol(evaluation: Evaluation) -> str:
    settings = evaluation.settings
    priced = f" Costs apply on {listed(list(settings['costs']))}." if settings["costs"] else ""
    grouped = [name for name, table in evaluation.tables.items() if table.groups and not table.time]
    together = f" On {listed(grouped)}, rows with the same ID and exact copies were kept in one fold."
    folds = f"Cross-validation in {SCHEMES[settings['folds']].title}, with seed {settings['seed']}."
    timed = [f"{name} (by '{table.time}')" for name, table in evaluation.tables.items() if table.time]
    if timed:
        forward = (
            f"Tested forward in time on {listed(timed)}: each period is predicted from the rows before it."
        )
        folds = forward if len(timed) == len(evaluation.tables) else f"{folds} {forward}"
    return folds + priced + (together if grouped else "")


def headline(evaluation: Evaluation, metric: str) -> str:
    if evaluation.can_rank(metric):
        return f"By {METRICS[metric].noun}, {ranking_sentence(evaluation.ranking(metric))}"
    measure, means = METRICS[metric], evaluation.means(metric).dropna(how="all").dropna(axis=1)
    if means.empty:
        return f"{measure.title} does not apply to any of these methods."
    if len(means) == 1:
        return _table_sentence(evaluation.tables[means.index[0]], metric)
    mean = measure.text(means.iloc[:, 0].mean())
    return f"Over {len(means)} tables, the mean {measure.noun} of {means.columns[0]} is {mean}."


def _table_sentence(table: TableResult, metric: str) -> str:
    measure = METRICS[metric]
    means = table.means[metric].dropna().sort_values(ascending=not measure.larger_is_better, kind="stable")
    best = measure.text(means.iloc[0])
    if len(means) == 1:
        return f"On {table.name}, the {measure.noun} of {means.index[0]} is {best}."
    leaders = [name for name, value in means.items() if measure.text(value) == best]
    if len(leaders) > 1:
        return f"On {table.name}, {listed(leaders)} share the best {measure.noun}, {best}."
    first, second = means.index[:2]
    close = abs(means[first] - means[second]) < table.spreads.loc[[first, second], metric].max()
    return (
        f"On {table.name}, {first} has the best {measure.noun}: {best}, against "
        f"{measure.text(means[second])} for {second}."
    ) + (" The difference is smaller than the standard deviation over the folds." if close else "")


def ranking_sentence(ranking: Ranking) -> str:
    leaders, tables = ranking.leaders, counted(len(ranking.ranks), "table")
    has, subject = ("has", "It is") if len(leaders) == 1 else ("share", "They are")
    best = f"{listed(leaders)} {has} the best average rank over {tables}"
    friedman = f"(Friedman's test: {p_text(ranking.p_value)})"
    if not ranking.beaten:
        return f"{best}, but no method is significantly behind {friedman}."
    close = [name for name in ranking.holm.index if name not in (*leaders, *ranking.beaten)]
    rest = f", but not of {listed(close)}" if close else ""
    doubt = ", though the ranks as a whole could be chance" if ranking.p_value >= ALPHA else ""
    return f"{best}. {subject} significantly ahead of {listed(ranking.beaten)}{rest}{doubt} {friedman}."


def trivial_sentence(names: Sequence[str], trivial: TrivialAnswer) -> str:
    """That these methods do no better than the trivial answer."""
    subject = f"{listed(names)} {'does' if len(names) == 1 else 'do'} no better than"
    if trivial.by_cost:
        return (
            f"{subject} testing nothing and always predicting '{trivial.label}', which has a total cost of "
            f"{amount(trivial.total_cost)}."
        )
    return (
        f"In accuracy, {subject} always predicting the most common class, '{trivial.label}', which is right "
        f"for {trivial.accuracy:.1%} of the rows."
    )


def trivial_caution(trivial: TrivialAnswer, total_cost: float) -> str:
    """That a method with this held-out total does no better than the trivial answer; empty if it does better."""
    if trivial.beaten_by(total_cost):
        return ""
    opening = f"With a total cost of {amount(total_cost)}, " if trivial.by_cost else ""
    return opening + trivial_sentence(["this method"], trivial)


def trivial_warnings(evaluation: Evaluation) -> list[str]:
    """A sentence for each table on which some method does no better than the trivial answer."""
    several = len(evaluation.tables) > 1
    return [
        (f"{name}: " if several else "") + trivial_sentence(table.no_better_than_trivial, table.trivial)
        for name, table in evaluation.tables.items()
        if table.no_better_than_trivial
    ]


def input_notes(evaluation: Evaluation) -> list[str]:
    """What the user's own classifiers were given, and what stands in for their probabilities."""
    tables, notes = evaluation.tables.values(), []
    for method in evaluation.methods:
        if as_given := [each.name for each in tables if each.encoded.get(method) is False]:
            notes.append(f"{method} was given the columns of {listed(as_given)} unchanged.")
        if encoded := [each.name for each in tables if each.encoded.get(method)]:
            notes.append(
                f"{method} could not take {listed(encoded)} unchanged, so in each fold text was one-hot "
                "encoded, dates became numbers, and missing numbers were filled with the training median."
            )
        for kind, source in _SCORE_SOURCES.items():
            if any(each.score_kinds[method] == kind for each in tables):
                notes.append(
                    f"{method} gives no probabilities, so its AUC and curves use its {source}, it has no "
                    "calibration error, and a cost matrix does not change its labels."
                )
    return notes


def table_caption(table: TableResult) -> str:
    scored = (
        "Precision, recall, F1 and AUC are means over the classes, each against the rest."
        if table.positive is None
        else f"Precision, recall and F1 are for the rarer class, '{table.positive}'."
    )
    spread = "" if table.leave_one_out else " After each ± stands the standard deviation over the folds."
    groups = f" in {counted(table.groups, 'group')}" if table.groups else ""
    return f"{counted(len(table.y))}{groups}, {len(table.classes)} classes.{spread} {scored}"


def metrics_table(table: TableResult) -> pd.DataFrame:
    """A row for each metric, and a column for each method."""
    means, spreads = table.means, table.spreads

    def cell(method: str, name: str) -> str:
        mean, spread = (METRICS[name].text(each.loc[method, name]) for each in (means, spreads))
        return mean if np.isnan(spreads.loc[method, name]) else f"{mean} ± {spread}"

    cells = {method: [cell(method, name) for name in METRICS] for method in means.index}
    return _titled(pd.DataFrame(cells), "Measure", (each.title for each in METRICS.values()))


def means_table(evaluation: Evaluation, metric: str) -> pd.DataFrame:
    means = evaluation.means(metric)
    return _titled(means.map(METRICS[metric].text), "Table", means.index)


def confusion_caption(table: TableResult) -> str:
    return "every row, held out once" if table.repeats == 1 else f"every row, held out {table.repeats} times"


def confusion_table(table: TableResult, method: str) -> pd.DataFrame:
    counts = table.confusion(method)
    return _titled(counts.map("{:,}".format), "Recorded \\ predicted", counts.index)


def holm_table(ranking: Ranking) -> pd.DataFrame:
    """Each method against the best-ranked one."""
    rows = [(ranking.control, f"{ranking.holm['rank'].iloc[0]:.2f}", *["–"] * 4)]
    for name, each in ranking.holm.iloc[1:].iterrows():
        p_values = (p_number(each[column]) for column in ("p", "adjusted_p"))
        behind = "yes" if each["significant"] else "no"
        rows.append((name, f"{each['rank']:.2f}", f"{each['z']:.2f}", *p_values, behind))
    return pd.DataFrame(rows, columns=["Method", "Average rank", "z", "p", "Holm's p", f"Behind at {ALPHA}"])


def wins_table(ranking: Ranking) -> pd.DataFrame:
    """Wins / ties / losses of the row's method against the column's."""
    names = list(ranking.holm.index)
    cells = {
        other: ["–" if one == other else "{} / {} / {}".format(*ranking.duel(one, other)) for one in names]
        for other in names
    }
    return _titled(pd.DataFrame(cells), "Wins / ties / losses", names)


def _titled(frame: pd.DataFrame, title: str, names: Iterable[str]) -> pd.DataFrame:
    frame = frame.reset_index(drop=True).rename_axis(columns=None)
    frame.insert(0, title, list(names), allow_duplicates=True)
    return frame


def held_out_sentence(accuracy: float, trivial: TrivialAnswer, rows_of: str = "this table") -> str:
    """How a method does on held-out rows, beside the answer that needs no model."""
    return (
        f"On held-out rows of {rows_of}, this method is right {percent(accuracy)} of the time. "
        f"Always answering '{trivial.label}' is right {percent(trivial.accuracy)} of the time."
    )


def record_sentence(label: object, right: int, given: int, base_rate: float, description: str = "") -> str:
    """A method's held-out record for one label: it was `given` so often, and `right` so often."""
    where = f"On held-out rows{f' ({description})' if description else ''}"
    if not given:
        return f"{where}, this method never predicted '{label}', so it has no record for that label."
    return (
        f"{where}, this method predicted '{label}' {counted(given, 'time')}, "
        f"and the file agreed {counted(right, 'time')} ({percent(right / given)}, "
        f"against {percent(base_rate)} by chance)."
    )
