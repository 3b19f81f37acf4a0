"""The letter: the decision, the main reasons, and what would have changed it. It shows no other row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from markupsafe import Markup

from lazypath.core.algorithms.counterfactuals import Counterfactual, Counterfactuals
from lazypath.core.data.reading import kind_of
from lazypath.core.report.common.numbers import capitalised, listed, listed_names
from lazypath.core.report.common.privacy import LEAST_NAMED, rare_classes
from lazypath.core.report.common.templates import environment
from lazypath.core.report.path.amount_wording import between
from lazypath.core.report.path.facts import Facts
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.report.player.pages import policy

from .draft import Draft
from .reasons import Reasons, worded_reasons

_NO_PROMISE = (
    "These are examples of how the model works. They are not advice, or a promise about a later decision."
)
_MOST_CHANGES, _MOST_FOLLOWERS = 3, 2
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
    """`heading` says whether `decision` is one, or only an estimate. An approval has no `changes`."""

    sender: str
    subject: str
    reference: str
    addressee: str
    heading: str
    decision: str
    basis: str
    reasons: Reasons
    changes: Changes | None
    contact: str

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


def write_letter(draft: Draft, changes: Counterfactuals | None) -> Letter:
    """`changes` are those that were found within `draft.limits`. Raises `InputError` if there must be no letter."""
    draft.check()
    wording, (decision, basis) = draft.wording, _decision(draft)
    return Letter(
        sender=wording.sender,
        subject=wording.subject or usual_subject(draft),
        reference=draft.recipient.reference,
        addressee=draft.recipient.name,
        heading=f"The {_noun(draft)}",
        decision=decision,
        basis=basis,
        reasons=worded_reasons(Facts(draft.trace), draft.reasons, draft.terms),
        changes=None if draft.is_approval else _changes(draft, changes),
        contact=wording.contact or usual_contact(draft),
    )


def usual_subject(draft: Draft) -> str:
    return f"About the {_noun(draft)} in your case"


def usual_contact(draft: Draft) -> str:
    if draft.reasons:
        return "If any of these facts is wrong, or if you have a question, please contact us."
    return "If you have a question, please contact us."


def stated_decision(draft: Draft) -> str:
    """The analyst's sentence for the row's label, or nothing."""
    return _for_label(draft, draft.wording.labels, draft.trace.label_name)


def unused_wording(draft: Draft) -> str:
    """A sentence about the names in the wording that the table lacks, which may be misspelled."""
    wording, classes = draft.wording, {*draft.trace.classes, *map(str, draft.table.y.unique())}
    names = [name for name in wording.columns if name not in {*draft.terms.known, draft.trace.target}]
    labels = filter(None, [*wording.labels, wording.approval])
    names += [name for name in labels if not any(draft.same_label(name, each) for each in classes)]
    quoted = listed_names(names)
    return f"The wording names {quoted}, but the table has no such column or label." if names else ""


def _noun(draft: Draft) -> str:
    return "estimate" if draft.is_estimate or draft.trace.amount is not None else "decision"


def _for_label(draft: Draft, texts: Mapping[str, str], label: str) -> str:
    return texts.get(label) or next((text for key, text in texts.items() if draft.same_label(key, label)), "")


def _label(draft: Draft, label: str) -> str:
    target = draft.trace.target
    usual = draft.terms.value(target, label)
    return _for_label(draft, draft.wording.column(target).values, label) or usual


def _decision(draft: Draft) -> tuple[str, str]:
    trace, terms = draft.trace, draft.terms
    target = terms.name(trace.target)
    heading = capitalised(target)
    if trace.amount is None:
        label = _label(draft, trace.label_name)
        stated, basis = stated_decision(draft), "This is based on a computer model."
        if draft.is_estimate:
            basis = (
                "This is an estimate, which a computer made by comparing your case with earlier cases. "
                + (
                    "It agrees with our records, but the reasons below belong to the estimate."
                    if draft.recipient.recorded
                    else "It is not a decision."
                )
            )
        if stated:
            return stated, f"{basis} The result for {target} was '{label}'."
        return f"{heading}: {label}", basis
    said = verdict(replace(trace, unit=terms.unit(trace.target)))
    basis = "This is an estimate by a computer model, and the real amount may differ."
    if said.facts.kind == "amount" and said.facts.last.size >= LEAST_NAMED:
        basis += f" Most of the cases that were compared with yours lay {between(said.trace, -1)}."
    return f"{heading}: {said.value}", basis


def _changes(draft: Draft, found: Counterfactuals | None) -> Changes:
    if found is None:
        return Changes(
            "We cannot say this here. This letter was made from the model's saved results, so the model could not "
            "be asked about other facts."
        )
    offered = _offered(draft, found)
    notes = tuple(_search_notes(draft, found))
    if not offered:
        enough = (
            "gave another result" if draft.trace.amount is None else "moved the estimate far enough to matter"
        )
        return Changes(
            f"We tried other facts in place of yours, and found no change that {enough}.", (), notes
        )
    return Changes(
        "We asked the model again, with everything else left as it is:",
        tuple(_change(draft, each) for each in offered),
        (*notes, _NO_PROMISE),
    )


def _offered(draft: Draft, found: Counterfactuals) -> list[Counterfactual]:
    """One for each set of facts, and first those that change only the main reasons.

    A change that is only just enough is offered only if there is no other.
    """
    counts = draft.table.y.astype(str).value_counts()
    rare = rare_classes(counts.to_dict()) if draft.trace.amount is None else []
    usable = [each for each in found if str(each.label) not in rare]
    main = {column for reason in draft.reasons for column in reason.columns}
    usable.sort(key=lambda each: any(main.isdisjoint(map(draft.terms.column, part)) for part in each.parts))
    kinds: dict[frozenset[str], Counterfactual] = {}
    for each in [each for each in usable if not each.narrow] or usable:
        kinds.setdefault(frozenset(map(draft.terms.column, each.changes)), each)
    return list(kinds.values())[:_MOST_CHANGES]


def _change(draft: Draft, change: Counterfactual) -> str:
    terms, old = draft.terms, draft.trace.instance
    new = {**old, **change.changes}

    def said(row: Mapping[str, Any], column: str) -> str:
        is_category = column not in row or kind_of(draft.table.frame[column]) == "nominal"
        is_known = column not in row or row[column] is not None
        return f"'{terms.value_in(row, column)}'" if is_category and is_known else terms.value_in(row, column)

    def part(names: tuple[str, ...]) -> str:
        first, *followers = dict.fromkeys(map(terms.column, names))
        text = f"{terms.name(first)} had been {said(new, first)} instead of {said(old, first)}"
        if len(followers) > _MOST_FOLLOWERS:
            return f"{text} (which also changes {listed([terms.name(each) for each in followers], most=3)})"
        made = listed([f"{terms.name(each)} {said(new, each)}" for each in followers])
        return f"{text} (which makes {made})" if made else text

    trace = replace(draft.trace, unit=terms.unit(draft.trace.target))
    if trace.amount is None:
        answer = f"result would have been '{_label(draft, str(change.label))}'"
    else:
        answer = f"estimate would have been about {trace.format_amount(change.label)}"
    return f"If {', and '.join(map(part, change.parts))}, the {answer}."


def _search_notes(draft: Draft, found: Counterfactuals) -> Iterator[str]:
    def names(attributes: Iterable[str]) -> list[str]:
        columns = (draft.terms.column(each) for each in attributes if each not in draft.personal)
        return [draft.terms.name(column) for column in dict.fromkeys(columns)]

    asked = draft.asked
    if fixed := [*(["personal characteristics"] if draft.personal else []), *names(asked.locked)]:
        yield f"We did not consider changes to {listed(fixed, most=4)}."
    if limited := names([*asked.increase_only, *asked.decrease_only, *asked.within]):
        yield f"We changed {listed(limited, most=3)} only within set limits."
    if found.omitted:
        yield "There were too many possible changes to try them all."
