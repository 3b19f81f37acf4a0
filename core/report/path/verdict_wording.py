"""The one choice among the kinds of verdict. A new kind of answer needs a `Kind`, a `Verdict` and an entry here."""

from lazypath.core.trace import Trace

from .facts import Facts, Kind
from .method_wording import AmountVerdict, Verdict, VoteVerdict
from .model_wording import ModelAmountVerdict, ModelVerdict

_KINDS: dict[Kind, type[Verdict]] = {
    "path": Verdict,
    "vote": VoteVerdict,
    "amount": AmountVerdict,
    "model": ModelVerdict,
    "model_amount": ModelAmountVerdict,
}


def verdict(trace: Trace) -> Verdict:
    facts = Facts(trace)
    return _KINDS[facts.kind](facts)
