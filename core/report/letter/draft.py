"""What is settled before a letter is written: whether there may be one, and which changes it may offer."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError, Option, unknown
from lazypath.core.report.common.numbers import listed_names
from lazypath.core.trace import Trace
from lazypath.core.workspace import LetterWording

from .personal import personal_attributes, words
from .reasons import MainReason, main_reasons
from .terms import Terms

_WELCOME = re.compile(
    r"(loan )?(approv\w*|accept(ed)?|grant(ed)?|admit(ted)?|hired?|eligible|pass(ed)?|good|repaid|(fully )?paid"
    r"|creditworthy|healthy|low risk)"
)
_UNWELCOME = re.compile(
    r"(loan )?(refus\w*|reject\w*|denied|declined?|default(ed)?|bad|fail(ed)?|ineligible|high risk"
    r"|not (approved|accepted|eligible))"
)
_YES, _NO = ("1", "1.0", "true", "yes", "y"), ("0", "0.0", "false", "no", "n")


class NoLetter(InputError):
    """This row must get no letter. If that is because of personal attributes, they are the `attributes`."""

    def __init__(self, cause: str, attributes: tuple[str, ...] = ()) -> None:
        way_out = (
            " To write it with all its reasons, name ",
            listed_names(attributes),
            " in ",
            Option("allow"),
            ".",
        )
        super().__init__(cause, *(way_out if attributes else ()))
        self.cause, self.attributes = cause, attributes


@dataclass(frozen=True)
class Recipient:
    """`recorded` is the class that their row has in its file."""

    reference: str = ""
    name: str = ""
    recorded: str | None = None


@dataclass(frozen=True, eq=False)
class Draft:
    """`asked` are the analyst's own limits. `allow` names the personal attributes that may be given as reasons."""

    table: Table
    trace: Trace
    wording: LetterWording
    asked: ChangeLimits
    recipient: Recipient = Recipient()
    allow: Collection[str] = ()

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.wording, self.table)

    @cached_property
    def personal(self) -> list[str]:
        return personal_attributes(self.table, self.wording, self.terms)

    @cached_property
    def reasons(self) -> list[MainReason]:
        return main_reasons(self.trace, self.terms)

    @property
    def is_estimate(self) -> bool:
        """Whether the answer comes from one of our methods, which decide nothing."""
        return self.trace.fidelity is None

    @cached_property
    def approval(self) -> str | None:
        """The label that the person hopes for, if the analyst has said so or the names show it."""
        classes = self.trace.classes
        for stated in (self.wording.approval, self.asked.goal):
            if found := [each for each in classes if self.same_label(str(stated), each)]:
                return found[0]
        welcome = [each for each in classes if self._is_welcome(each) is True]
        if len(welcome) != 1 and len(classes) == 2:
            flagged = (self.trace.risk and self.trace.risk.label) or ""
            unwelcome = [each for each in classes if self._is_welcome(each) is False] or [flagged]
            welcome = [each for each in classes if each not in unwelcome]
        return welcome[0] if len(welcome) == 1 else None

    @property
    def is_approval(self) -> bool:
        return self.trace.amount is None and self.trace.label_name == self.approval

    @property
    def limits(self) -> ChangeLimits | None:
        """Those of the search for changes. None if the letter lists no changes, or the model cannot be asked."""
        if self.is_approval or (self.trace.fidelity and not self.trace.fidelity.called):
            return None
        limits = self.asked | ChangeLimits(self.personal)
        return limits if limits.goal is not None else replace(limits, goal=self.approval)

    def same_label(self, one: str, other: str) -> bool:
        """The classes of a model's score have its threshold in their names, and stay the same when that moves."""
        return one == other or (not self.is_estimate and _side(one) == _side(other) != "")

    def check(self) -> None:
        """Raise `NoLetter` if there must be no letter."""
        asked = self.asked
        for name in (*self.allow, *asked.locked, *asked.increase_only, *asked.decrease_only, *asked.within):
            if name not in self.terms.known:
                raise unknown("attribute", name, self.table.X.columns)
        recorded, label = self.recipient.recorded, self.trace.label_name
        if self.is_estimate and self.trace.amount is None and recorded not in (None, label):
            raise NoLetter(
                f"There is no letter for this row. It is recorded as '{recorded}', but the method predicts '{label}', "
                "so a letter would state a decision that was not made."
            )
        personal = {self.terms.column(name) for name in self.personal}.difference(
            map(self.terms.column, self.allow)
        )
        if named := [name for reason in self.reasons for name in reason.columns if name in personal]:
            what = (
                "is a personal attribute, and is" if len(named) == 1 else "are personal attributes, and are"
            )
            raise NoLetter(
                f"The letter was not written, because {listed_names(named)} {what} among the main reasons. "
                "Check that the result may rest on that.",
                tuple(named),
            )

    def _is_welcome(self, label: str) -> bool | None:
        """A yes or a no takes its meaning from the name of the target, as in "approved: yes"."""
        answer = label.lower()
        text = words(self.trace.target if answer in _YES + _NO else label).removeprefix("is ")
        if not (_WELCOME.fullmatch(text) or _UNWELCOME.fullmatch(text)):
            return None
        return bool(_WELCOME.fullmatch(text)) != (answer in _NO)


def _side(label: str) -> str:
    """Which of the two `score_names` a label is, whatever the threshold."""
    if re.fullmatch(r"under [-+.\de]+", label):
        return "low"
    return "high" if re.fullmatch(r"[-+.\de]+ or more", label) else ""
