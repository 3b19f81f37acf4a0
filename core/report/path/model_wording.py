"""The verdicts for a user's own model. The answer is the model's, and the rule only describes where it gives it."""

from collections.abc import Iterator

from lazypath.core.data.reading.roles.predictions import score_names
from lazypath.core.report.common.numbers import count, counted, percent
from lazypath.core.trace import Fidelity, amount_text

from .amount_wording import amounts_at, difference
from .facts import Facts
from .method_wording import AmountVerdict, Verdict
from .risk_wording import score_text, standing

_UNFAITHFUL = "No short rule is faithful to the model for this row."
_ONLY_USED = ". It names only columns that the model responds to."


class _OfAModel(Verdict):
    """What a model's label and a model's amount share."""

    answers: str  # what the model gives
    if_called: str  # the end of the sentence about training

    @property
    def fidelity(self) -> Fidelity:
        assert self.trace.fidelity is not None
        return self.trace.fidelity

    @property
    def lead(self) -> str:
        return "Your model gives" if self.facts.risk_leads else "Your model predicts"

    def _synthetic_check(self) -> str:
        if not self.fidelity.synthetic:
            return ""
        return (
            f"Few real rows could check the rule, so {self.fidelity.synthetic:,} synthetic rows did, and the model "
            f"agrees on {percent(self.fidelity.synthetic_agreed / self.fidelity.synthetic)} of them."
        )

    def _around_rule(self) -> tuple[str, str]:
        if self.fidelity.faithful is False:
            return f"{_UNFAITHFUL} The closest one is: ", "."
        return f"The model {self._habit()} when ", "."

    def _habit(self) -> str:
        raise NotImplementedError

    @property
    def origin(self) -> str:
        return (
            "The prediction comes from your model. To describe it, we looked at what the model predicts for "
            f"{counted(self.trace.training_rows)}."
        )

    @property
    def training(self) -> str:
        rows = counted(self.trace.training_rows, "other row" if self.trace.left_out else "row")
        text = f"The rule was found from the model's {self.answers} for {rows}"
        if self.fidelity.real_only:
            return f"{text}. It may name a column that only goes with one that the model uses."
        if self.fidelity.called:
            return text + self.if_called
        return (
            f"{text}. The model could not be called, so the rule may name a column that only goes with one "
            "that it uses."
        )


class ModelVerdict(_OfAModel):
    answers, counts_are = "labels", "the model says "
    if_called = ", and for synthetic rows. Only real rows are counted."

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        if facts.risk_leads:
            self.answers, self.if_called = "scores", _ONLY_USED

    @property
    def probability(self) -> str:
        if self.facts.probability is None and self.fidelity.score is not None and not self.facts.has_score:
            return f"score {_score(self.fidelity.score, self.fidelity.threshold)}"
        return super().probability

    def _habit(self) -> str:
        if self.facts.risk_leads:
            return "gives similar scores"
        return f"{'usually says' if self.fidelity.faithful else 'tends to say'} '{self.label}'"

    def _no_rule(self) -> str:
        if self.fidelity.faithful is False:
            return _UNFAITHFUL
        if self.facts.risk_leads:
            return "No short rule sets this row's score apart from the others."
        if self.facts.held == self.facts.last.size:
            return (
                f"The model gives '{self.label}' to every row of the table, so no rule sets this row apart."
            )
        return f"No test was taken. The model gives '{self.label}' to most rows of the table."

    def _evidence(self) -> Iterator[str]:
        trace, fidelity, last = self.trace, self.fidelity, self.facts.last
        if not trace.conditions:
            return
        if self.facts.risk_leads:
            here, usual = (
                score_text(self.facts.risk, each.mean_score or 0) for each in (last, trace.steps[0])
            )
            rows = counted(last.size, "row that meets this rule has", "rows that meet this rule have")
            yield f"The {rows} a mean score of {here}, against {usual} for all rows."
        elif fidelity.synthetic:
            yield self._synthetic_check()
        elif fidelity.checked:
            rows = counted(fidelity.checked, "real row")
            yield f"The model says so for {count(fidelity.agreed)} of the {rows} that checked this rule."

    @property
    def details(self) -> str:
        return self.support.replace(self.evidence, "").strip()

    def _support(self) -> Iterator[str]:
        trace, fidelity, label = self.trace, self.fidelity, self.label
        if self.facts.risk_leads:
            yield from (self.evidence, self._synthetic_check())
            return
        if trace.conditions:
            yield f"{counted(self.facts.last.size, 'real row meets', 'real rows meet')} this rule."
        else:
            yield f"It gives '{label}' to {self.brief_support}."
        if trace.conditions and fidelity.agreement is not None:
            yield (
                f"The model agrees on {count(fidelity.agreed)} of the {count(fidelity.checked)} that played no part "
                f"in choosing it ({percent(fidelity.agreement)}), while it gives '{label}' to "
                f"{percent(trace.base_rate or 0)} of all rows."
            )
        yield self._synthetic_check()
        if fidelity.recorded and fidelity.right is not None:
            where = " for such rows" if trace.conditions else ""
            yield (
                f"Where it said '{label}'{where}, it was right {count(fidelity.right)} of "
                f"{counted(fidelity.recorded, 'time')} ({percent(fidelity.right / fidelity.recorded)})."
            )
        if fidelity.score is not None and fidelity.threshold is not None:
            text = f"This row's score is {_score(fidelity.score, fidelity.threshold)}"
            if fidelity.positive != score_names(fidelity.threshold)[1]:
                text += f", and a score of {fidelity.threshold:g} or more counts as '{fidelity.positive}'"
            yield f"{text}."

    @property
    def estimate(self) -> str:
        if self.facts.probability is None:
            return f"The model gives no probabilities. Its labels for these rows are {self._probabilities()}."
        return f"The model's own probabilities for this row are {self._probabilities()}."


class ModelAmountVerdict(_OfAModel, AmountVerdict):
    answers, mean_is = "predictions", "the mean prediction"
    if_called = _ONLY_USED

    @property
    def value(self) -> str:
        """With three more digits than a rounded estimate, it can be recognised in the user's own output."""
        last = amounts_at(self.trace, -1)
        return amount_text(self.trace.label, self.trace.unit, (last.maximum - last.minimum) / 1_000 or None)

    def _habit(self) -> str:
        return "predicts similar amounts"

    def _no_rule(self) -> str:
        return "No short rule sets this row's prediction apart from the others."

    def risk_sentences(self, is_stated: bool) -> str:
        return "" if self.facts.percentile is None else f"That is {standing(self.facts.percentile)}."

    def _evidence(self) -> Iterator[str]:
        yield self._spread("its predictions for the", "are")

    def _support(self) -> Iterator[str]:
        trace, fidelity = self.trace, self.fidelity
        yield from self._evidence()
        if trace.conditions and fidelity.difference is not None and fidelity.base_difference is not None:
            yield (
                f"For the {count(fidelity.checked)} that played no part in choosing the rule, the prediction differs "
                f"from this one by {difference(trace, fidelity.difference)} on average, against "
                f"{difference(trace, fidelity.base_difference)} for all rows."
            )
        yield self._synthetic_check()
        if fidelity.error is not None:
            yield (
                f"On {counted(fidelity.recorded or 0, 'such row')} with a recorded amount, the model was off by "
                f"{difference(trace, fidelity.error)} on average."
            )

    @property
    def estimate(self) -> str:
        return self._mean(
            "The answer is the model's own number. Its predictions for these rows have a mean of"
        )


def _score(score: float, threshold: float | None) -> str:
    """With enough digits to stay on its side of the threshold."""
    cut = threshold or 0
    texts = (f"{score:.{digits}g}" for digits in range(max(3, len(f"{abs(score):.0f}")), 18))
    return next((text for text in texts if (float(text) >= cut) == (score >= cut)), repr(score))
