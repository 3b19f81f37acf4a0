"""What a walk saw, as plain immutable values. Every picture, sentence and export is drawn from them."""

from .amounts import Distribution, amount_text
from .conditions import SIGNS, WORDS, Condition, merged, rule_text
from .fidelity import Fidelity
from .neighbors import Neighbor, NeighborSummary
from .receipt import Purchase, Receipt
from .risk import Reason, Risk
from .serialization import Frozen
from .steps import Branch, Candidate, Curve, Event, Histogram, Step
from .trace import Legend, Member, Trace

__all__ = [
    "SIGNS",
    "WORDS",
    "Branch",
    "Candidate",
    "Condition",
    "Curve",
    "Distribution",
    "Event",
    "Fidelity",
    "Frozen",
    "Histogram",
    "Legend",
    "Member",
    "Neighbor",
    "NeighborSummary",
    "Purchase",
    "Reason",
    "Receipt",
    "Risk",
    "Step",
    "Trace",
    "amount_text",
    "merged",
    "rule_text",
]  # fmt: skip
