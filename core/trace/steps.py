"""One node of a path: its rows, every test that was scored there, and what happened."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .amounts import Distribution
from .conditions import Condition
from .deferred import Deferred
from .serialization import Frozen

# How many of a node's rows and a test's branches a trace lists, and how many points of a curve.
MOST_ROWS = 1_000
MOST_BRANCHES = 50
MOST_POINTS = 128


@dataclass(frozen=True)
class Branch:
    """One branch of a candidate test, with the training rows that take it.

    Attributes
    ----------
    condition : Condition or None
        What the rows on the branch have in common. It is None if several small branches were merged, or if
        a trace that is handed on may not say.
    counts : mapping of str to float
        The number of rows of each class.
    own : bool
        Whether the explained row takes this branch.
    joined : float
        How many of the rows are here only because their value is missing.
    folds : int
        How many small branches were merged into this one. A test lists at most 50 branches.
    mean : float or None
        The mean amount of the rows, if the target is an amount.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> branch = model.explain({"age": 70}).steps[0].winner.own
    >>> branch.label, dict(branch.counts)
    ('> 45', {'no': 0, 'yes': 1})
    """

    condition: Condition | None
    counts: Mapping[str, float]
    own: bool = False
    joined: float = 0
    folds: int = 0
    mean: float | None = field(default=None, metadata={"optional": True})

    @property
    def size(self) -> float:
        """The number of rows on the branch."""
        return sum(self.counts.values())

    @property
    def label(self) -> str:
        """The branch's caption in a drawing."""
        if self.condition:
            return self.condition.branch
        if self.folds:
            return f"({self.folds:,} other values)"
        return "(not named)" if self.own else "(other)"


@dataclass(frozen=True)
class Curve:
    """The score at the thresholds of a numeric attribute.

    Attributes
    ----------
    cuts, scores : tuple of float
        Up to 128 thresholds, including the best, and the score at each.
    tried : int
        How many thresholds were scored.
    symbol : str
        What the score is called.
    """

    cuts: tuple[float, ...]
    scores: tuple[float, ...]
    tried: int
    symbol: str = ""


@dataclass(frozen=True)
class Histogram:
    """The distribution of each class along a numeric attribute, at one node.

    Attributes
    ----------
    low, high : float
        The range, which is divided into bars of equal width.
    counts : mapping of str to tuple of int
        For each class, the number of rows in each bar.
    marks : tuple of float
        The test's threshold, or the edges of its bins.
    instance : float or None
        The value of the explained row.
    sampled : bool
        Whether only an evenly spaced sample of the rows was counted.
    date : bool
        Whether the values are dates, in seconds since 1970.
    clock : str
        "time" if the values are times of day, "duration" if they are durations, and otherwise "".
    means : tuple of float or None
        If the target is an amount, its mean in each bar that has rows.
    pooled : bool
        Whether the ends are rounded, and the outer bars also hold the rows beyond them.
    """

    low: float
    high: float
    counts: Mapping[str, tuple[int, ...]]
    marks: tuple[float, ...] = ()
    instance: float | None = None
    sampled: bool = False
    date: bool = False
    clock: str = field(default="", metadata={"optional": True})
    means: tuple[float | None, ...] = field(default=(), metadata={"optional": True})
    pooled: bool = field(default=False, metadata={"optional": True})


@dataclass(frozen=True)
class Candidate:
    """An attribute's best test at a node, or the reason why it has none.

    Attributes
    ----------
    attribute : str
        The name of the attribute.
    status : str
        "scored", or why the attribute could not be chosen, such as "missing", "constant" or "used".
    score : float or None
        The criterion's score. Higher is better.
    parts : mapping of str to float
        The intermediate values of the criterion's formula.
    branches : tuple of Branch
        The test's branches.
    focus : str or None
        The class that was scored against all the others, if the criterion works that way.
    hellinger : mapping of str to float
        D_H, W_H-v and Split_H of the same test, whichever criterion was used.
    hellinger_focus : str or None
        The class that those three values were computed for.
    curve : Curve or None
        For a numeric attribute, the score at each threshold.
    histogram : Histogram or None
        For a numeric attribute, the distribution of each class.
    working : tuple of str
        The score's calculation in LaTeX. It is stored only if the trace has a `legend`.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> model.explain({"age": 70}).steps[0].candidate("age")
    Candidate('age', score=1.1892)
    """

    attribute: str
    status: str
    score: float | None = None
    parts: Mapping[str, float] = field(default_factory=Frozen)
    branches: Deferred[tuple[Branch, ...]] = Deferred(())  # noqa: RUF009
    focus: str | None = None
    hellinger: Mapping[str, float] = field(default_factory=Frozen)
    hellinger_focus: str | None = None
    curve: Deferred[Curve | None] = Deferred(None)  # noqa: RUF009
    histogram: Deferred[Histogram | None] = Deferred(None)  # noqa: RUF009
    working: tuple[str, ...] = field(default=(), metadata={"optional": True})

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in vars(self)}

    def __repr__(self) -> str:
        outcome = f"status={self.status!r}" if self.score is None else f"score={self.score:.4f}"
        return f"Candidate({self.attribute!r}, {outcome})"

    @property
    def own(self) -> Branch | None:
        """The branch that the explained row takes."""
        return next((branch for branch in self.branches if branch.own), None)


@dataclass(frozen=True)
class Event:
    """Something that happened at a step, such as a tie or a backtrack.

    Attributes
    ----------
    kind : str
        For example "tie", "empty_subset", "missing_value" or "pruned". Later releases may add more.
    attribute : str or None
        The attribute that it concerns.
    text : str
        What happened, as a sentence.
    condition : Condition or None
        The branch that it concerns.
    steps : tuple of Step
        The nodes of a branch that was tried and given up.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> model.explain({"age": None}).events
    (Event('missing_value', attribute='age'),)
    """

    kind: str
    attribute: str | None = None
    text: str = ""
    condition: Condition | None = None
    steps: tuple["Step", ...] = field(default=(), metadata={"optional": True})

    def __repr__(self) -> str:
        return f"Event({self.kind!r}, attribute={self.attribute!r})"


@dataclass(frozen=True)
class Step:
    """One node on a path: its training rows, the candidate tests, and the test that was chosen.

    Attributes
    ----------
    counts : mapping of str to float
        The number of training rows of each class. An amount has no classes, so the one key "rows" counts them all.
    candidates : tuple of Candidate
        One for each attribute, in column order. It is empty if no test was scored here.
    chosen : Condition or None
        The branch that the row took. In the last step it is None, unless that branch had too few rows.
    events : tuple of Event
        What else happened here.
    probabilities : mapping of str to float
        The estimated probability of each class at this node.
    expected_costs : mapping of str to float
        The misclassification cost per row of giving each label.
    rows : tuple of int
        The positions of the first 1,000 rows in the table that was given to ``fit``. A trace that is handed on
        has none.
    joined : float
        How many of the rows are here only because a tested value is missing.
    forced : bool
        Whether the caller chose the test.
    amounts : Distribution or None
        The amounts of the rows, if the target is an amount.
    mean_score : float or None
        The mean of the scores that a user's model gives the rows, if it gives any.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> model.explain({"age": 70}).steps[-1]
    Step(counts={'no': 0, 'yes': 1}, chosen=None)
    """

    counts: Mapping[str, float]
    candidates: tuple[Candidate, ...] = ()
    chosen: Condition | None = None
    events: tuple[Event, ...] = ()
    probabilities: Mapping[str, float] = field(default_factory=Frozen)
    expected_costs: Mapping[str, float] = field(default_factory=Frozen)
    rows: tuple[int, ...] = ()
    joined: float = 0
    forced: bool = False
    amounts: Distribution | None = field(default=None, metadata={"optional": True})
    mean_score: float | None = field(default=None, metadata={"optional": True})

    def __repr__(self) -> str:
        chosen = str(self.chosen) if self.chosen else None
        return f"Step(counts={dict(self.counts)}, chosen={chosen!r})"

    @property
    def size(self) -> float:
        """The number of training rows at the node."""
        return sum(self.counts.values())

    def candidate(self, attribute: str) -> Candidate | None:
        """Find an attribute's candidate test.

        Parameters
        ----------
        attribute : str
            The name of the attribute.

        Returns
        -------
        Candidate or None
        """
        return next((each for each in self.candidates if each.attribute == attribute), None)

    @property
    def winner(self) -> Candidate | None:
        """The candidate that was chosen."""
        return self.candidate(self.chosen.attribute) if self.chosen else None

    @property
    def ranked(self) -> tuple[Candidate, ...]:
        """The candidates that have a score, best first; among equals the winner, then the leftmost."""
        winner = self.winner
        scored = [each for each in self.candidates if each.score is not None]
        return tuple(sorted(scored, key=lambda each: (-round(each.score or 0, 9), each is not winner)))
