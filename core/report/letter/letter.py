"""The letter: the decision, the main reasons, and what would have changed it. It shows no other row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
from markupsafe import Markup

from lazypath.core.algorithms.counterfactuals import Counterfactual
from lazypath.core.data.reading import kind_of
from lazypath.core.report.common.numbers import capitalised, listed, shortened
from lazypath.core.report.common.templates import environment
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.path.amount_wording import between
from lazypath.core.report.path.facts import Facts
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.report.player.pages import policy
from lazypath.core.workspace.letter_wording import LONGEST

from .reasons import Reasons, reasons
from .terms import Terms

SUBJECT = "About the decision in your case"
CONTACT = "If any of these facts is wrong, or if you have a question, please contact us."
_NO_PROMISE = (
    "These are examples of how the model works. They are not advice, or a promise about a later decision."
)
_MOST_CHANGES = 3
# A letter with more characters than these is set in smaller type, to stay on one page.
_LONG, _LONGEST = 1_700, 2_600
_PRINT = Markup("document.querySelector('button').onclick = () => print();")


@dataclass(frozen=True)
class Changes:
    lead: str
    lines: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Letter:
    """`terms` knows which columns and categories the letter names."""

    sender: str
    subject: str
    reference: str
    decision: str
    basis: str
    reasons: Reasons
    changes: Changes
    contact: str
    terms: Terms

    def to_html(self) -> str:
        """One page that opens offline. Its only script is that of the Print button."""
        today = date.today()
        render = partial(
            environment().get_template("letter.html.jinja").render,
            letter=self,
            day=f"{today.day} {today:%B %Y}",
            script=_PRINT,
            policy=policy(_PRINT),
        )
        length = len(Markup(render(size="").partition("<main")[2]).striptags())
        return render(size="longest" if length > _LONGEST else "long" if length > _LONG else "")


def has_changes(found: Findings) -> bool:
    """Whether a letter can say what would have changed the result, and so needs `Findings.with_changes`."""
    return found.trace.fidelity is None or found.trace.fidelity.called


def write_letter(found: Findings) -> Letter:
    wording = found.case.wording
    terms = Terms(wording, found.table)
    decision, basis = _decision(found, terms)
    return Letter(
        sender=wording.sender,
        subject=wording.subject or SUBJECT,
        reference=_reference(found),
        decision=decision,
        basis=basis,
        reasons=reasons(Facts(found.trace), terms),
        changes=_changes(found, terms),
        contact=wording.contact or CONTACT,
        terms=terms,
    )


def unused_wording(found: Findings, letter: Letter) -> str:
    """A sentence about the names in the wording that the table lacks, which may be misspelled."""
    wording, classes = found.case.wording, {*found.trace.classes, *map(str, found.table.y.unique())}
    names = [name for name in wording.columns if name not in {*letter.terms.known, found.trace.target}]
    names += [name for name in wording.labels if name not in classes]
    quoted = listed([f"'{name}'" for name in names])
    return f"The wording names {quoted}, but the table has no such column or label." if names else ""


def _reference(found: Findings) -> str:
    row, ids = found.case.instance.row, found.table.ids
    if row is None or not found.case.instance.in_table or ids is None or pd.isna(ids.iloc[row]):
        return ""
    return shortened(str(ids.iloc[row]), LONGEST["value"])


def _decision(found: Findings, terms: Terms) -> tuple[str, str]:
    trace = found.trace
    target = terms.name(trace.target)
    heading = capitalised(target)
    if trace.amount is None:
        label = terms.value(trace.target, trace.label_name)
        decision = found.case.wording.labels.get(trace.label_name) or f"{heading}: {label}"
        return decision, f"This is based on a computer model. Its result for {target} was '{label}'."
    said = verdict(replace(trace, unit=terms.unit(trace.target)))
    basis = "This is an estimate by a computer model, and the real amount may differ."
    if said.facts.kind == "amount":
        basis += f" Most of the cases that were compared with yours lay {between(said.trace, -1)}."
    return f"{heading}: {said.value}", basis


def _changes(found: Findings, terms: Terms) -> Changes:
    if not has_changes(found):
        return Changes(
            "We cannot say this here. This letter was made from the model's saved results, so the model could not "
            "be asked about other facts."
        )
    assert found.changes is not None
    notes = tuple(_search_notes(found, terms))
    if not found.changes:
        enough = (
            "gave another result" if found.trace.amount is None else "moved the estimate far enough to matter"
        )
        return Changes(
            f"We tried changing one or two facts at a time, and found no change that {enough}.", (), notes
        )
    kinds: dict[tuple[str, ...], Counterfactual] = {}
    for each in found.changes:
        kinds.setdefault(tuple(dict.fromkeys(map(terms.column, each.changes))), each)
    return Changes(
        "We asked the model again, with everything else left as it is:",
        tuple(_change(found, terms, *each) for each in list(kinds.items())[:_MOST_CHANGES]),
        (*notes, _NO_PROMISE),
    )


def _change(found: Findings, terms: Terms, columns: tuple[str, ...], change: Counterfactual) -> str:
    old = found.trace.instance
    new = {**old, **change.changes}

    def said(row: Mapping[str, Any], column: str) -> str:
        is_category = column not in row or kind_of(found.table.frame[column]) == "nominal"
        return f"'{terms.value_in(row, column)}'" if is_category else terms.value_in(row, column)

    parts = [
        f"{terms.name(each)} had been {said(new, each)} instead of {said(old, each)}" for each in columns
    ]
    trace = replace(found.trace, unit=terms.unit(found.trace.target))
    if trace.amount is None:
        answer = f"result would have been '{terms.value(trace.target, str(change.label))}'"
    else:
        answer = f"estimate would have been about {trace.format_amount(change.label)}"
    return f"If {', and '.join(parts)}, the {answer}."


def _search_notes(found: Findings, terms: Terms) -> Iterator[str]:
    def names(attributes: tuple[str, ...]) -> str:
        return listed([terms.name(column) for column in dict.fromkeys(map(terms.column, attributes))], most=3)

    limits = found.limits
    if limits.locked:
        yield f"We did not consider changes to {names(limits.locked)}."
    if one_way := limits.increase_only + limits.decrease_only:
        yield f"We changed {names(one_way)} in one direction only."
    if found.changes is not None and found.changes.omitted:
        yield "There were too many possible changes to try them all."
