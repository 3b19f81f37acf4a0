"""The conditions of a path, and the rule that they make."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

# Three ways to say a condition: to paste into a program, to draw, and to read aloud.
ASCII = {
    "==": "{name} = {0}",
    "!=": "{name} != {0}",
    "<=": "{name} <= {0}",
    ">": "{name} > {0}",
    "in": "{0} < {name} <= {1}",
    "is_missing": "{name} is blank",
    "known": "{name} is known",
    "not_in": "not ({0} < {name} <= {1})",
    "blank_branch": "{name} has no branch",
    "not_rare": "{name} is not (a rare value)",
}
SIGNS = {
    **ASCII,
    "is_missing": "{name} is missing",
    "!=": "{name} ≠ {0}",
    "<=": "{name} ≤ {0}",
    "in": "{0} < {name} ≤ {1}",
    "not_in": "not ({0} < {name} ≤ {1})",
}
WORDS = {
    **ASCII,
    "is_missing": "{name} is missing",
    "==": "{name} is {0}",
    "!=": "{name} is not {0}",
    "<=": "{name} is at most {0}",
    ">": "{name} is over {0}",
    "in": "{name} is over {0} and at most {1}",
    "not_in": "{name} is outside {0} to {1}",
}
_DATE_WORDS = {
    **WORDS,
    "<=": "{name} is on or before {0}",
    ">": "{name} is after {0}",
    "in": "{name} is after {0} and on or before {1}",
}
_TIME_WORDS = {
    **_DATE_WORDS,
    "<=": "{name} is {0} or earlier",
    "in": "{name} is after {0} and no later than {1}",
}
_BRANCH = {
    "==": "{0}",
    "!=": "not {0}",
    "<=": "≤ {0}",
    ">": "> {0}",
    "in": "> {0}, ≤ {1}",
    "is_missing": "(missing)",
    "known": "(known)",
    "not_in": "outside {0} to {1}",
    "blank_branch": "(no branch)",
    "not_rare": "not (a rare value)",
}


@dataclass(frozen=True)
class Condition:
    """One branch of a test, such as ``age <= 30``.

    Attributes
    ----------
    attribute : str
        The name of the tested attribute.
    op : str
        "==", "!=", "<=", ">", "is_missing", or "in" for an interval. A trace that is handed on has
        "not_rare" in place of "!=" if few rows have the value. Later releases may add more.
    value : object
        The exact value. For "in", and for "!=" on a bin, it is ``(low, high)``, with None for an open end.
        A date is in seconds since 1970.
    printed : object
        `value` as it is shown, with as many digits as it takes to select the same rows.
    date : bool
        Whether the attribute holds dates.
    only : str or None
        The value, if the table has only one on this side of a cut. The words then say ``x is 0``.
    clock : str
        "time" if the attribute holds times of day, and "duration" for durations. `value` is then in seconds.
    zone : str
        The time zone whose clocks the dates show, if the table had one.

    Examples
    --------
    >>> from lazypath.core.trace import Condition
    >>> print(Condition("age", "in", (30, 40)))
    30 < age <= 40
    """

    attribute: str
    op: str
    value: Any = None
    printed: Any = None
    date: bool = False
    only: str | None = field(default=None, compare=False, metadata={"optional": True})
    clock: str = field(default="", metadata={"optional": True})
    zone: str = field(default="", metadata={"optional": True})

    def __str__(self) -> str:
        return self.phrase()

    def phrase(self, style: Mapping[str, str] = ASCII) -> str:
        """Write the condition as text.

        Parameters
        ----------
        style : mapping
            A template for each `op`: ``ASCII``, ``SIGNS`` or ``WORDS`` from ``lazypath.core.trace.conditions``.

        Returns
        -------
        str
        """
        if style is WORDS:
            style = _DATE_WORDS if self.date else _TIME_WORDS if self.clock == "time" else style
        op, shown = self.op, self.shown
        texts = [shown]
        if self.only is not None and style is not ASCII:
            op, texts = "!=" if op == "!=" else "==", [self.only]
        elif op in ("==", "!=") and isinstance(shown, str) and style is WORDS:
            texts = [f"'{shown}'"]
        elif op == "in":
            low, high = shown
            texts = [end for end in shown if end is not None]
            op = "known" if not texts else "<=" if low is None else ">" if high is None else "in"
        elif op == "!=" and isinstance(shown, tuple):
            low, high = shown
            texts = [end for end in shown if end is not None]
            op = ">" if low is None else "<=" if high is None else "not_in"
        template = style.get(op, "{name} {op} {0}")
        return template.format(*texts, name=self.attribute, op=op)

    @property
    def branch(self) -> str:
        """The condition without its attribute, as a branch is labelled."""
        return self.phrase(_BRANCH)

    @property
    def shown(self) -> Any:
        """`printed` if there is one, and otherwise `value`."""
        return self.value if self.printed is None else self.printed

    @property
    def bounds(self) -> tuple[Any, Any]:
        """The lower and upper end of a condition on numbers, with None for an open end."""
        low, high = self._ends()
        return low[0], high[0]

    def _ends(self) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
        """The (exact, printed) lower and upper end."""
        if self.op == "in":
            return (self.value[0], self.shown[0]), (self.value[1], self.shown[1])
        end = (self.value, self.shown)
        return (end, (None, None)) if self.op == ">" else ((None, None), end)


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """The conditions without repetition. Tests of one numeric attribute become one interval, where the first
    of them stood, and "is" replaces earlier tests of its attribute. An attribute that has no branch keeps every
    row, so it is no part of a rule.
    """
    rule: dict[Any, Condition] = {}
    for condition in conditions:
        if condition.op == "==":
            rule = {key: each for key, each in rule.items() if each.attribute != condition.attribute}
        key = condition.attribute if condition.op in ("<=", ">", "in") else condition
        rule[key] = _overlap(rule[key], condition) if isinstance(key, str) and key in rule else condition
    return tuple(each for each in rule.values() if each.op != "blank_branch")


def _overlap(first: Condition, second: Condition) -> Condition:
    lows, highs = zip(first._ends(), second._ends(), strict=True)
    low = max((end for end in lows if end[0] is not None), default=(None, None))
    high = min((end for end in highs if end[0] is not None), default=(None, None))
    return replace(
        first, op="in", value=(low[0], high[0]), printed=(low[1], high[1]), only=first.only or second.only
    )


def rule_text(conditions: Iterable[Condition], style: Mapping[str, str] = ASCII) -> str:
    """Empty for a path with no test."""
    return " and ".join(condition.phrase(style) for condition in merged(conditions))
