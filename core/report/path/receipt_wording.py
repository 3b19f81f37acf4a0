"""What a trace's tests and label cost, in plain sentences."""

from lazypath.core.inspection.evidence import tested
from lazypath.core.report.common.numbers import amount, count, counted
from lazypath.core.trace import Trace

from .facts import Facts


def has_costs(trace: Trace) -> bool:
    """Whether any test or mistake was given a cost of its own."""
    receipt = trace.receipt
    return bool(receipt and (receipt.total or receipt.all_tests or receipt.mistakes))


def receipt_sentences(trace: Trace) -> tuple[str, ...]:
    """What the tests cost, and what the label is expected to."""
    receipt, label = trace.receipt, trace.label_name
    if receipt is None:
        return ()
    bought = counted(len(receipt.purchases), "test")
    price = f"for {amount(receipt.total)} in all" if receipt.total else "at no cost"
    sentences = [f"The answer took {bought}, {price}." if receipt.purchases else "The answer took no test."]
    undone = trace.steps[-1].chosen
    if undone and undone.attribute in {each.attribute for each in receipt.purchases} - {*tested(trace)}:
        sentences.append(
            f"The rule does not use {undone.attribute}, but the path had to pay for that test to find that "
            "it led to too few rows."
        )
    if receipt.all_tests:
        sentences.append(
            "This method reads the row's values in order to choose its tests, so it has in truth used every "
            f"test. Together they cost {amount(receipt.all_tests)}."
        )
    if label in receipt.expected_costs:
        basis = "At the estimated probabilities" if Facts(trace).shrunk else "On the rows that decided"
        sentences.append(
            f"{basis}, the mistakes of answering '{label}' cost "
            f"{amount(receipt.expected_costs[label])} per row."
        )
    if receipt.mistakes and trace.stop == "pure" and not Facts(trace).shrunk:
        sentences.append("Those rows all share one class, so no cost of a mistake could change the label.")
    return tuple(sentences)


def weighing_sentence(facts: Facts) -> str:
    """The costs that set the label above a commoner class. Empty if they did not."""
    receipt, label, top = facts.trace.receipt, facts.trace.label_name, facts.commoner
    if receipt is None or top is None or receipt.mistake(top, label) <= receipt.mistake(label, top):
        return ""
    return (
        f"Wrongly saying '{top}' of a row that is '{label}' costs {count(receipt.mistake(top, label))}, "
        f"and the reverse mistake costs {count(receipt.mistake(label, top))}."
    )
