"""How well a rule describes a user's model."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fidelity:
    """What a trace of an `Explainer` knows about the model, and how well the rule describes it.

    Attributes
    ----------
    checked : int
        How many of the rows that meet the rule played no part in choosing it.
    agreed : int
        How many of those the model gives the explained label.
    faithful : bool or None
        Whether that is at least 90% of them. With fewer than 10 checked rows it is False if the model agrees on
        under 90% of all the rows that meet the rule. Otherwise `synthetic` rows decide, and without those it
        is None.
    called : bool
        Whether the model could be called. If not, only its stored predictions were used.
    real_only : bool
        Whether the model failed on synthetic rows, so that the rule was found on real rows alone.
    recorded : int or None
        How many rows meet the rule, get the label from the model, and have a recorded class. None without ``y``.
    right : int or None
        How many of those have the label as their recorded class.
    probability : float or None
        The model's probability for the label. If the model gives none, ``Trace.probabilities`` holds the rates
        of the model's labels among the rows that meet the rule.
    score, threshold : float or None
        The model's score for the row and the threshold, if the label comes from comparing them.
    positive : str or None
        The class that a score at or over the threshold stands for.
    difference, base_difference : float or None
        For an amount, the mean absolute difference between the model's number for the explained row and its
        numbers for the checked rows, and for all rows. A row agrees if it differs by at most half of
        `base_difference`, and the rule is faithful if `difference` is at most that.
    error : float or None
        For an amount, the model's mean absolute error on the `recorded` rows that meet the rule.
    synthetic, synthetic_agreed : int
        How many synthetic rows checked the rule because too few real rows could, and how many of those agreed.
    of_score : bool
        Whether the rule describes the row's score, because its label says little. It is then judged as for an
        amount, with `difference` on the log-odds if the score is a probability.

    Examples
    --------
    >>> from lazypath import Explainer
    >>> X = [{"age": age} for age in range(20, 80)]
    >>> Explainer(lambda rows: rows["age"] > 50, X).explain({"age": 72}).fidelity.agreement
    1.0
    """

    checked: int
    agreed: int
    faithful: bool | None
    called: bool = True
    recorded: int | None = None
    right: int | None = None
    probability: float | None = None
    score: float | None = None
    threshold: float | None = None
    positive: str | None = None
    difference: float | None = None
    base_difference: float | None = None
    error: float | None = None
    synthetic: int = field(default=0, metadata={"optional": True})
    synthetic_agreed: int = field(default=0, metadata={"optional": True})
    real_only: bool = field(default=False, metadata={"optional": True})
    of_score: bool = field(default=False, metadata={"optional": True})

    @property
    def agreement(self) -> float | None:
        """How often the model gives the label to the checked rows. None if there are none."""
        return self.agreed / self.checked if self.checked else None
