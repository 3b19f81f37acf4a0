"""What each option of a method is called on screen, in the order that the sidebar shows them."""

from typing import NamedTuple

from lazypath.core.criteria import CRITERIA
from lazypath.core.errors import InputError, worded
from lazypath.core.estimators import Setup
from lazypath.core.inspection.comparison_setups import choice_of

from .data.labels import LABELS


class Control(NamedTuple):
    label: str
    help: str
    placeholder: str = ""  # What an empty field means.


OPTIONS = {
    "criterion": Control("Criterion", "The score by which tests are compared."),
    "numeric": Control("Numbers", "Cut a number at the best threshold at each step, or once into bins."),
    "bins": Control("Bins", "How many bins each numeric attribute gets."),
    "neighbors": Control(
        "Nearest rows", "Train on only this many rows: those that are most similar to this one.", "All rows"
    ),
    "distance": Control("Distance", "How the nearest rows are found."),
    "contrast": Control(
        "Rows of other classes",
        "Add neighbours until this many of them are not in the most common class.",
        "0",
    ),
    "min_node": Control(
        "Smallest node",
        "Stop before a branch with fewer rows than this. `sqrt` is the square root of the training rows.",
        "No limit",
    ),
    "min_support": Control(
        "Smallest branch",
        "Refuse a test that leaves this row's branch fewer rows, and take the next best.",
        "No limit",
    ),
    "max_depth": Control("Maximum depth", "Stop after this many tests.", "No limit"),
    "on_empty": Control("At a dead end", "What to do when a test leaves no training rows."),
    "missing": Control("Missing values", "Where a training row goes when the tested value is missing."),
    "shrinkage": Control(
        "Shrinkage",
        "Above 0, a step on n rows moves the probability by only n / (n + shrinkage) of its change. "
        "With nearest rows, `auto` chooses it on the training rows.",
    ),
    "near_tie": Control(
        "Near-tie", "Follow every test that scores at least this fraction of the best score.", "Best only"
    ),
    "paths": Control("Paths", "How many paths vote."),
    "random_cuts": Control("Random thresholds", "Cut a number at random, and not at its best threshold."),
    "trees": Control("Trees", "How many trees vote.", "Automatic"),
    "confidence": Control(
        "Pruning confidence", "It runs from 0.001 to 0.5, and a lower value prunes more.", "No pruning"
    ),
    "min_rows": Control("Fewest rows", "A node with fewer rows than this is not split.", "Automatic"),
    "guards": Control("Guard against overfitting", "Stop early on few rows, and prune afterwards."),
    "beta": Control("Penalty on branches (β)", "A test's gain is divided by its branches to this power."),
    "min_share": Control(
        "Smallest fraction",
        "Stop where the most common class holds less than this fraction of all the training rows.",
    ),
    "alpha": Control(
        "Bound on mistakes (α)",
        "Stop at the smallest fraction only if the best test's Rmc is under this.",
        "No bound",
    ),
    "gamma": Control(
        "Bound on test cost (γ)",
        "Stop at the smallest fraction only if the best test's ZTC is under this.",
        "No bound",
    ),
    "max_cuts": Control(
        "Thresholds to try",
        "How many are tried for each attribute. `auto` tries all of them on "
        "up to 5,000 rows, and 255 quantiles on more.",
        "All",
    ),
    "random_state": Control("Seed", "The same seed gives the same random choices.", "0"),
}
VALUES = {
    **{name: each.title for name, each in CRITERIA.items()},
    "threshold": "Best threshold",
    "width": "Bins of equal width",
    "frequency": "Bins with equal rows",
    "kmeans": "Bins by k-means",
    "mdl": "Bins by class (MDL)",
    "euclidean": "Euclidean",
    "hamming": "Hamming",
    "weighted": "Weighted by information",
    "stop": "Go back and stop",
    "retry": "Try the next best test",
    "join": "Join this row's branch",
    "category": "Form their own branch",
    "sqrt": "√rows",
}


def changed_options(setup: Setup) -> list[str]:
    """The options that differ from the method's usual ones, as in "smallest node = √rows"."""
    usual = Setup.named(choice_of(setup)).settings
    return [
        f"{OPTIONS[name].label.lower()} = {VALUES.get(value, value)}"
        for name, value in setup.settings.items()
        if value != usual[name]
    ]


def in_app_words(message: str | InputError) -> str:
    """The message with each option called by the label of its control."""
    labels = LABELS | {name: option.label for name, option in OPTIONS.items()}
    return worded(message, lambda name: f"“{labels.get(name) or name.replace('_', ' ').capitalize()}”")
