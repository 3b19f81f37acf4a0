"""The whole answer for one instance, and its JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lazypath.core.data.arrays import wilson_interval
from lazypath.core.data.stored import StoredColumn
from lazypath.core.errors import InputError

from . import pandas_code, selection, sql
from .amounts import amount_text
from .conditions import Condition, merged, rule_text
from .fidelity import Fidelity
from .neighbors import Neighbor, NeighborSummary
from .receipt import Receipt
from .risk import Reason, Risk
from .serialization import Frozen, from_plain, to_plain
from .steps import Event, Step

# A trace has the lowest version that reads it rightly. A reader of version 1 would take an amount for a class,
# and one of version 2 would write SQL without the corrections of the columns, or take a sample's rows for the table's.
FORMAT_VERSION, AMOUNT_VERSION, CORRECTED_VERSION = 1, 2, 3
# The views import the trace, so `core.display` fills this in from above.
RENDERERS: dict[str, Callable[..., str]] = {}


@dataclass(frozen=True)
class Member:
    """One of the paths that voted on an answer.

    Attributes
    ----------
    weight : float
        Its weight in the vote.
    trace : Trace
        The path.
    """

    weight: float
    trace: "Trace"


@dataclass(frozen=True)
class Legend:
    """What a criterion calls its scores, so that a trace can be drawn without the criterion's code.

    Attributes
    ----------
    title, symbol, about, glossary, part_names
        The values that the `Criterion` has for these attributes.
    """

    title: str
    symbol: str
    about: str = ""
    glossary: str = ""
    part_names: Mapping[str, str] = field(default_factory=Frozen)


@dataclass(frozen=True, repr=False)
class Trace:
    """Why one row got its label: a step for each node on its path, including the last.

    ``print(trace)`` writes the path as text, and a notebook draws it. A trace cannot be changed.

    Attributes
    ----------
    label : object
        The predicted class, with the type of the training labels. Everywhere else a class is ``str(label)``.
        If the target is an amount, this is the `amount`, and there are no classes or probabilities.
    probabilities : mapping of str to float
        The estimated probability of each class.
    stop : str
        Why the path ended, such as "pure", "zero_score", "empty_subset" or "vote".
    steps : tuple of Step
        The nodes, from the root down.
    members : tuple of Member
        The paths that voted, if the answer is a vote.
    method : str
        The title of the method.
    criterion : str
        The name of the criterion that scored the tests.
    settings : mapping
        The estimator's parameters, without the costs.
    target : str
        The name of the class column.
    instance : mapping
        The explained row. A missing value is None.
    training_rows : int
        How many rows the model learned from.
    left_out : tuple of int
        The positions of the rows that were kept out of training.
    recorded : str or None
        The class that the explained row has in the table, if it came from there.
    neighbors : tuple of Neighbor
        The nearest rows, if the path was built on those only.
    receipt : Receipt or None
        What the tests cost.
    notes : tuple of str
        Remarks on how the answer was made.
    cautions : tuple of str
        Reasons to doubt the answer.
    legend : Legend or None
        What the scores are called, if the criterion was given as an object and not by its name.
    independent_rows : int or None
        How many groups the rows of the last node belong to, if some of them are not independent.
    neighborhood : NeighborSummary or None
        What sets the `neighbors` apart from the whole table.
    fidelity : Fidelity or None
        How well the rule describes the model, if an `Explainer` made the trace. The counts are then those of
        the model's labels.
    unit : str
        The currency sign, percent sign or other unit of an amount.
    stored_columns : mapping of str to StoredColumn
        How each tested column stands in the user's own table, if the reader corrected it. `to_sql` goes by this.
    sample_rows : int
        The size of the sample that chose the tests, if the table stayed in its database, and otherwise 0.
        Positions of rows are then those in the sample.
    risk : Risk or None
        The class of interest, and how the `score` compares with the table's. The paths of a vote have none.
    reasons : tuple of Reason
        What raises and what lowers the `score`, with the largest effect first. They come from a user's model if
        it can be called, and are otherwise the path's own steps.
    too_few_cases : bool
        Whether the guided walk had too few cases to tell a real pattern from chance. A rule is then only a
        guess, and the stop "no_signal" does not show that there is no pattern.
    of_sample : bool
        Whether an `Analysis` of one of our samples made it, so that `to_html` has nobody to protect. It is not stored.

    Examples
    --------
    >>> from lazypath import LazyTreeClassifier
    >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
    >>> trace = model.explain({"age": 70})
    >>> trace
    Trace(label='yes', rule='age > 45', stop='pure')
    >>> trace.steps[0]
    Step(counts={'no': 2, 'yes': 1}, chosen='age > 45')
    """

    label: Any
    probabilities: Mapping[str, float]
    stop: str
    steps: tuple[Step, ...]
    members: tuple[Member, ...] = field(default=(), metadata={"optional": True})
    method: str = ""
    criterion: str = ""
    settings: Mapping[str, Any] = field(default_factory=Frozen)
    target: str = "class"
    instance: Mapping[str, Any] = field(default_factory=Frozen)
    training_rows: int = 0
    left_out: tuple[int, ...] = ()
    recorded: str | None = None
    neighbors: tuple[Neighbor, ...] = ()
    receipt: Receipt | None = None
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    legend: Legend | None = field(default=None, metadata={"optional": True})
    independent_rows: int | None = field(default=None, metadata={"optional": True})
    neighborhood: NeighborSummary | None = field(default=None, metadata={"optional": True})
    fidelity: Fidelity | None = field(default=None, metadata={"optional": True})
    unit: str = field(default="", metadata={"optional": True})
    stored_columns: Mapping[str, StoredColumn] = field(default=Frozen(), metadata={"optional": True})
    sample_rows: int = field(default=0, metadata={"optional": True})
    too_few_cases: bool = field(default=False, metadata={"optional": True})
    risk: Risk | None = field(default=None, metadata={"optional": True})
    reasons: tuple[Reason, ...] = field(default=(), metadata={"optional": True})
    of_sample: bool = field(default=False, compare=False, metadata={"optional": True})

    @property
    def score(self) -> float | None:
        """The probability of the class of interest, or the amount. It is None if a model gives only labels."""
        return self.risk.score if self.risk else None

    @property
    def percentile(self) -> float | None:
        """The percentage of the table's rows with a lower `score`. See `Risk` for when it is known."""
        return self.risk.percentile if self.risk else None

    @property
    def amount(self) -> float | None:
        """The estimated amount, or None if the target is a class."""
        return self.label if self.steps and self.steps[-1].amounts else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The range in which 80% of the amounts of such rows lie, or None if the target is a class."""
        last = self.steps[-1].amounts if self.steps else None
        return (last.low, last.high) if last else None

    def format_amount(self, value: float, *, exact: bool = False) -> str:
        """Write an amount with the target's unit, and with as many digits as this answer warrants.

        Parameters
        ----------
        value : float
            Any amount of the target.
        exact : bool, default=False
            Whether to keep all the digits.

        Returns
        -------
        str
        """
        nodes = [step.amounts for step in reversed(self.steps) if step.amounts]
        spreads = [
            *(each.high - each.low for each in nodes),
            *(each.maximum - each.minimum for each in nodes),
        ]
        return amount_text(value, self.unit, None if exact else next(filter(None, spreads), None))

    @property
    def label_name(self) -> str:
        """The label as text, which is its key in `probabilities` and in all counts."""
        return str(self.label)

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes."""
        return tuple(self.probabilities)

    @property
    def path(self) -> tuple[Condition, ...]:
        """The conditions that led to the last node, in order. A test that ended in a backtrack is not one."""
        return tuple(step.chosen for step in self.steps[:-1] if step.chosen)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """The path, with repeated tests of one attribute merged into an interval."""
        return merged(self.path)

    @property
    def rule(self) -> str:
        """The `conditions` as one line of text. It is empty if the path has no test."""
        return rule_text(self.path)

    @property
    def events(self) -> tuple[Event, ...]:
        """The events of all the steps, in order."""
        return tuple(event for step in self.steps for event in step.events)

    @property
    def base_rate(self) -> float | None:
        """The rate of the label among all training rows, or None if the trace does not hold it."""
        if self.members or self.amount is not None or (self.neighbors and not self.neighborhood):
            return None
        counts = self.neighborhood.table_counts if self.neighborhood else self.steps[0].counts
        return counts.get(self.label_name, 0) / sum(counts.values())

    @property
    def probability_interval(self) -> tuple[float, float] | None:
        """A 95% Wilson interval for the label's probability, from the rows of the last node.

        It is None for a vote, for an amount, and for a user's model, whose probability does not come from those rows.
        """
        if self.members or self.fidelity or self.amount is not None:
            return None
        rows = self.independent_rows or self.steps[-1].size
        return wilson_interval(self.probabilities[self.label_name], rows)

    def matches(self, frame: Any) -> Any:
        """Find the rows that meet the rule.

        A row with a missing value meets no condition on that attribute, except "is missing". Under ``guided``
        these are exactly the rows that gave the label. Other methods may also have counted rows with a missing
        value (see `Step.joined`), or only the nearest rows (see `neighbors`).

        Parameters
        ----------
        frame : DataFrame or 2-D array
            Any rows that have the rule's columns.

        Returns
        -------
        ndarray of bool

        Raises
        ------
        InputError
            If a column is absent, or if the answer is a vote and so has no single rule.

        Examples
        --------
        >>> import pandas as pd
        >>> from lazypath import LazyTreeClassifier
        >>> X = pd.DataFrame({"age": [20, 30, 60]})
        >>> trace = LazyTreeClassifier().fit(X, ["no", "no", "yes"]).explain({"age": 70})
        >>> trace.matches(X).tolist()
        [False, False, True]
        """
        return selection.matches(self._single_rule(), frame, self.stored_columns)

    def to_sql(self, dialect: str | None = None) -> str:
        """Write the rule as a SQL condition, without WHERE.

        It selects the rule's rows in your own table. So it has that table's headers, and it allows for the
        spellings, signs and codes for missing values that `read_table` corrected.

        Parameters
        ----------
        dialect : str, optional
            Any dialect of sqlglot, such as "mysql", "postgres", "sqlite", "tsql", "bigquery" or "spark".
            By default it is standard SQL, which MySQL, BigQuery and Spark would misread.

        Returns
        -------
        str
            A path with no test gives ``1 = 1``.

        Raises
        ------
        InputError
            If a correction cannot be written in SQL. The message names the column.

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> print(model.explain({"age": 70}).to_sql())
        "age" > 45
        >>> print(model.explain({"age": 70}).to_sql(dialect="mysql"))
        `age` > 45
        """
        return sql.to_sql(self._single_rule(), self.stored_columns, dialect)

    def to_pandas(self) -> str:
        """Write the rule as code that selects its rows from `df`, which is your table as pandas reads it.

        Returns
        -------
        str
            One expression, which may use ``pd``.

        Raises
        ------
        InputError
            As for `to_sql`.

        Examples
        --------
        >>> from lazypath import LazyTreeClassifier
        >>> model = LazyTreeClassifier().fit([{"age": 20}, {"age": 30}, {"age": 60}], ["no", "no", "yes"])
        >>> print(model.explain({"age": 70}).to_pandas())
        df[(df['age'] > 45)]
        """
        return pandas_code.to_pandas(self._single_rule(), self.stored_columns)

    def _single_rule(self) -> tuple[Condition, ...]:
        if self.members:
            raise InputError(
                f"This answer is a vote of {len(self.members)} paths, so it has no single rule. "
                "Each of its members has a trace with a rule of its own."
            )
        return self.conditions

    def to_dict(self) -> dict[str, Any]:
        """Convert the trace to plain values that ``json.dumps`` accepts.

        Returns
        -------
        dict
        """
        plain = to_plain(replace(self, members=(), of_sample=False))
        if self.members:
            plain["members"] = [
                {"weight": each.weight, "trace": each.trace.to_dict()} for each in self.members
            ]
        if isinstance(self.label, int | float):
            plain["label_value"] = self.label
        if self.risk:
            plain |= {"score": self.score, "percentile": self.percentile, "reasons": to_plain(self.reasons)}
        if self.interval:
            plain |= {"amount": self.amount, "interval": list(self.interval)}
        version = FORMAT_VERSION if self.amount is None else AMOUNT_VERSION
        if self.stored_columns or self.sample_rows:
            version = CORRECTED_VERSION
        return {"format_version": version, **plain, "label": self.label_name, "rule": self.rule}

    def to_html(self, *, list_rows: bool = False) -> str:
        """Write one self-contained web page with the answer and a player that steps through the path.

        The page holds this row's values and the counts at each step, but no other row of the table. It names no
        category or group of fewer than five rows, unless that is this row's own.

        Parameters
        ----------
        list_rows : bool, default=False
            Whether to name those too, and to give the exact ends of each chart.

        Returns
        -------
        str
            Save it as UTF-8. It needs no server and no network.
        """
        return RENDERERS["page"](self, list_rows or self.of_sample)

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Trace":
        """Rebuild a trace from the result of `to_dict`.

        Parameters
        ----------
        plain : mapping
            The stored trace. Unknown keys are skipped.

        Returns
        -------
        Trace

        Raises
        ------
        InputError
            If it is not a trace, is damaged, or has a format that is too new.
        """
        if not isinstance(plain, Mapping) or "format_version" not in plain:
            raise InputError("This is not a Lazypath trace: it has no format_version.")
        if plain["format_version"] not in (FORMAT_VERSION, AMOUNT_VERSION, CORRECTED_VERSION):
            raise InputError(
                f"This trace has format_version {plain['format_version']!r}, and this Lazypath reads "
                f"{FORMAT_VERSION} to {CORRECTED_VERSION}. Upgrade Lazypath to open it."
            )
        try:
            return _restore_labels(from_plain(cls, dict(plain)), plain)
        except TypeError as fault:
            raise InputError(f"This trace is damaged: {fault}.") from fault

    def __repr__(self) -> str:
        if self.amount is not None:
            return f"Trace(amount={self.amount:g}, rule={self.rule!r}, stop={self.stop!r})"
        return f"Trace(label={self.label!r}, rule={self.rule!r}, stop={self.stop!r})"

    def __str__(self) -> str:
        return RENDERERS["text"](self)

    def _repr_html_(self) -> str:
        return RENDERERS["notebook"](self)


def _restore_labels(trace: Trace, plain: Mapping[str, Any]) -> Trace:
    members = zip(trace.members, plain.get("members", ()), strict=True)
    return replace(
        trace,
        label=plain.get("label_value", trace.label),
        members=tuple(
            Member(each.weight, _restore_labels(each.trace, raw["trace"])) for each, raw in members
        ),
    )
