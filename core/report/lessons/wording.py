"""What each lesson's numbers say, in sentences and tables."""

from collections.abc import Mapping

import pandas as pd

from lazypath.core.criteria import CRITERIA
from lazypath.core.lessons import Walk, by_hand
from lazypath.core.lessons.backtracking import CRITERIA_SHOWN
from lazypath.core.lessons.imbalance import ILL, TESTS, Imbalance
from lazypath.core.lessons.laziness import Laziness
from lazypath.core.lessons.many_values import Contest
from lazypath.core.lessons.neighbours import Neighbours
from lazypath.core.lessons.pure_nodes import RARER, PureNodes
from lazypath.core.lessons.worth import TEST, Worth
from lazypath.core.report.common.numbers import amount, counted, counts_text, listed, percent, score
from lazypath.core.trace import Trace


def laziness_sentence(lesson: Laziness) -> str:
    lazy, eager = lesson.lazy.trace.label_name, lesson.route.label_name
    if lesson.same_path:
        ending = f"Both take the same path, to '{lazy}'."
    elif lazy == eager:
        ending = f"They take different paths, and both say '{lazy}'."
    else:
        ending = f"They take different paths: the tree says '{eager}' and the walk '{lazy}'."
    return (
        f"The whole tree had to choose {counted(lesson.tree_tests, 'test')}. "
        f"The lazy walk chose {lesson.lazy_tests:,}. {ending}"
    )


def by_hand_sentence(walk: Walk) -> str:
    test = walk.at_root(by_hand.ATTRIBUTE)
    branch = test.own.label if test.own else ""
    return (
        f"D_H is {score(test.parts['d_h'])}. On the branch '{branch}' W_H-v is {score(test.parts['w_hv'])}, "
        f"so Split_H is {score(test.score or 0)}."
    )


def imbalance_sentence(lesson: Imbalance) -> str:
    gain, hellinger = (walk.first_test for walk in lesson.walks.values())
    choices = (
        f"both criteria choose the {gain}"
        if gain == hellinger
        else f"information gain has switched to the {gain}, while Hellinger distance keeps the {hellinger}"
    )
    return f"With {counted(lesson.ratio, 'healthy person', 'healthy people')} for each ill one, {choices}."


def imbalance_table(lesson: Imbalance) -> pd.DataFrame:
    lines = [
        {
            "Test": test,
            "Ill, flagged": f"{ill} of {ILL}",
            "Healthy, flagged": f"{healthy * lesson.ratio:,} of {ILL * lesson.ratio:,}",
            **{
                CRITERIA[name].symbol: _starred(walk.at_root(test).score or 0, walk.first_test == test)
                for name, walk in lesson.walks.items()
            },
        }
        for test, (ill, healthy) in TESTS.items()
    ]
    return pd.DataFrame(lines)


def _starred(value: float, wins: bool) -> str:
    return score(value) + (" ★" if wins else "")


def backtracking_sentence(walks: Mapping[str, Walk]) -> str:
    gain, hellinger = (walks[name].trace for name in CRITERIA_SHOWN)
    if gain.stop != "empty_subset":
        return (
            f"This parcel meets no dead end: information gain says '{gain.label_name}', "
            f"and Split_H '{hellinger.label_name}'."
        )
    return (
        f"Information gain runs into an empty branch of {gain.steps[-1].ranked[0].attribute}, goes back and "
        f"says '{gain.label_name}'. Split_H meets no dead end, and says '{hellinger.label_name}'."
    )


def backtracks_sentence(parcels: pd.DataFrame) -> str:
    gain, hellinger = (int(parcels[name].sum()) for name in CRITERIA_SHOWN)
    return (
        f"Of all {len(parcels)} possible parcels, information gain backtracks on {gain} "
        f"and Split_H on {hellinger}."
    )


def many_values_sentence(contests: Mapping[str, Contest], tickets: int) -> str:
    fooled = [CRITERIA[name].title.lower() for name, each in contests.items() if each.fooled]
    who = (
        "all three criteria"
        if len(fooled) == len(contests)
        else listed(fooled) or "none of the three criteria"
    )
    return f"With {tickets} different numbers, the meaningless ticket fools {who}."


def many_values_table(contests: Mapping[str, Contest]) -> pd.DataFrame:
    lines = [
        (
            CRITERIA[name].title,
            _starred(each.ticket, each.fooled),
            each.rival,
            _starred(each.rival_score, not each.fooled),
        )
        for name, each in contests.items()
    ]
    return pd.DataFrame(
        lines, columns=["Criterion", "The ticket's score", "Best real attribute", "Its score"]
    )


def neighbours_sentence(lesson: Neighbours) -> str:
    def took(trace: Trace) -> str:
        return f"{counted(len(trace.path), 'test') if trace.path else 'no test'} to say '{trace.label_name}'"

    local, whole = lesson.local.trace, lesson.whole.trace
    return (
        f"On the {counted(len(local.neighbors), 'nearest flower')} ({counts_text(local.steps[0].counts)}) "
        f"the walk takes {took(local)}. On all {len(lesson.flowers)} it takes {took(whole)}."
    )


def worth_sentence(lesson: Worth) -> str:
    saves, price, benefit = lesson.tests.loc[TEST]
    first = lesson.walk.first_test
    if first is None:
        taken = "No test pays, so the walk buys none."
    elif first == TEST:
        taken = "It has the largest Benefit, so the walk buys it first."
    else:
        taken = f"The walk starts with {first}, whose Benefit is larger."
    return (
        f"The scan saves {amount(saves)} a patient in mistakes and costs {amount(price)}, so it is "
        f"{'worth' if benefit > 0 else 'not worth'} its price. {taken}"
    )


def pure_nodes_sentence(lesson: PureNodes, tests: int) -> str:
    rules = lesson.by_limit.loc[tests]
    return (
        f"With at most {counted(tests, 'test')}, a typical rule for '{RARER}' rests on "
        f"{counted(round(rules['rows']))}. On average {percent(rules['seen'])} of a rule's training rows are "
        f"'{RARER}', and {percent(rules['unseen'])} of the new rows that meet it."
    )


def guided_sentence(lesson: PureNodes) -> str:
    rules = lesson.guided
    return (
        f"The guided walk does not look for a pure node. A typical rule of its own rests on "
        f"{counted(round(rules['rows']))}. It states a probability of {percent(rules['probability'])} on average, "
        f"and new rows give {percent(rules['unseen'])}."
    )
