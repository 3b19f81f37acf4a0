"""Segments and segments of errors in words. The page, the report and the terminal all show one `Section`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lazypath.core.data.target import Amount
from lazypath.core.evaluation.folds import is_forward
from lazypath.core.inspection.overview import Overview, Segment, Segmentation
from lazypath.core.inspection.overview.segments import LEAST_ROWS
from lazypath.core.predictors import Predictions
from lazypath.core.report.common.colours import ACCENT
from lazypath.core.report.common.numbers import capitalised, counted, listed, percent
from lazypath.core.trace import Condition
from lazypath.core.trace.conditions import WORDS, rule_text

from .marks import Mark, Scale
from .terms import Terms, rate, terms_of


@dataclass(frozen=True)
class Line:
    """A segment, by its `number` from 1; or with the number 0, the rows that are in none."""

    number: int
    tests: list[str]
    note: str
    rows: int
    mark: Mark | None
    share: str

    @property
    def rule(self) -> str:
        return " and ".join(self.tests)


@dataclass(frozen=True)
class Section:
    """`measure` and `share` are headings. `base` is the whole table's value, and `method` says how all was measured."""

    headline: str
    sentences: list[str]
    lines: Sequence[Line] = ()
    measure: str = ""
    share: str = ""
    scale: Scale | None = None
    base: float = 0.0
    colour: str = ACCENT
    method: Sequence[str] = ()
    measured_on: str = "the confirming rows"


def segments_section(overview: Overview) -> Section:
    found, terms = overview.segments, terms_of(overview)
    if isinstance(overview.target, Amount):
        whole = f"The {terms.measure} of all {counted(found.known)} is {terms.write(found.base)}."
    else:
        whole = f"Of all {counted(found.known)}, {found.cases:,} ({rate(found.base)}) {terms.have[found.cases != 1]}."
    whole += _of_a_sample(overview, found)
    if found.too_small:
        return Section(
            "This table is too small to find segments that hold.", [whole, _needed(terms.needed[0])]
        )
    if not found.segments:
        return Section("No segment was found.", [whole, *_why_none(found)])
    section = _section(overview, found, f"rows {terms.cases}", whole, [""] * len(found.segments))
    subject = "model" if overview.own else "table"
    method = [*section.method, f"A rule describes this {subject}. It does not name a cause."]
    return replace(
        section,
        measured_on="all rows" if found.all_rows else section.measured_on,
        measure=capitalised(terms.measure),
        share=terms.share,
        colour=terms.colour,
        method=method,
    )


def errors_section(overview: Overview) -> Section:
    found, predictions, terms = overview.errors, overview.predictions, terms_of(overview)
    assert found is not None and predictions is not None
    source = source_sentence(predictions)
    if not found.known:
        return Section("Errors cannot be counted.", ["No row has both a prediction and a recorded outcome."])
    if isinstance(overview.target, Amount):
        whole = (
            f"Over {counted(found.known)}, the predictions are off by {terms.write(found.base)} on average."
        )
    else:
        whole = f"The prediction is wrong for {found.cases:,} of {counted(found.known)} ({rate(found.base)})."
    whole += _of_a_sample(overview, found)
    for each in found.mistakes[:1]:
        whole += (
            f" The most common mistake is to predict '{each.predicted}' where '{each.recorded}' is recorded "
            f"({counted(each.rows)})."
        )
    if not found.base:
        return Section("No prediction is wrong.", [whole], method=[source])
    if found.too_small:
        headline = "There are too few rows or mistakes to find where the predictions fail."
        return Section(headline, [whole, _needed(terms.needed[1])], method=[source])
    if found.guessing:
        why = "This method does no better than chance here, so its mistakes would show only the noise that it learnt."
        return Section("No segment of errors was found.", [whole, why], method=[source])
    if not found.segments:
        return Section("No segment of errors was found.", [whole, *_why_none(found)], method=[source])
    section = _section(
        overview, found, terms.error_cases, whole, [_direction(each, terms) for each in found.segments]
    )
    return replace(
        section, measure=terms.error_measure, share=terms.error_share, method=[source, *section.method]
    )


def source_sentence(predictions: Predictions) -> str:
    if predictions.folds is None:
        return (
            f"The predictions come from {predictions.source}. "
            "If the model was trained on these rows, it will make more mistakes on new ones."
        )
    if is_forward(predictions.folds):
        return (
            f"The method is {predictions.source}. Each row was predicted by a model that had seen only earlier "
            "rows, so the earliest rows have no prediction."
        )
    return (
        f"The method is {predictions.source}. Each row was predicted by a model that had not seen it, "
        f"in a cross-validation with {predictions.folds.max() + 1} folds."
    )


def _direction(segment: Segment, terms: Terms) -> str:
    if segment.bias is not None:
        high, low = segment.counts["too_high"], segment.counts["too_low"]
        bias = ("+" if segment.bias > 0 else "") + terms.write(segment.bias)
        return (
            f"The prediction is too high in {counted(high)} and too low in {low:,}. The mean error is {bias}."
        )
    first = segment.mistakes[0]
    among = (
        f"All {segment.cases:,}"
        if first.rows == segment.cases
        else f"{first.rows:,} of its {segment.cases:,}"
    )
    return f"{among} mistakes: predicted '{first.predicted}', but recorded '{first.recorded}'."


def counts_sentences(segment: Segment, overview: Overview, *, errors: bool) -> list[str]:
    """About one segment, once it is opened."""
    terms = terms_of(overview)
    cases = terms.error_have if errors else terms.have[segment.cases != 1]
    sentences = [
        f"{counted(segment.rows)} of the table meet this rule, and {segment.cases:,} of them {cases}."
    ]
    if overview.table.population and (errors or not overview.segments.all_rows):
        sentences = [
            f"{counted(segment.rows)} meet this rule. Of those in the sample, {segment.cases:,} {cases}."
        ]
    if segment.same_rows_as:
        sentences.append(f"Nearly the same rows meet another rule: {rule_words(segment.same_rows_as)}.")
    return sentences


def membership(overview: Overview, places: Sequence[int]) -> tuple[str, str]:
    """Which segments one row is in: in a few words, and in full. `places` come from `Segmentation.containing`."""
    found, terms = overview.segments, terms_of(overview)
    kind, measure, write = terms.kind, terms.measure, terms.write
    if not places:
        return f"In no segment of {kind}", f"None of the Overview's segments of {kind} has this row."
    sentences = [
        f"Segment {place + 1} is where {rule_words(each.conditions)}. Its {measure} is {write(each.estimate.value)}."
        for place, each in enumerate(found.segments)
        if place in places
    ]
    numbers = f"{'s' if len(places) > 1 else ''} {listed([str(place + 1) for place in places])}"
    return f"In segment{numbers} of {kind}", " ".join(
        [*sentences, f"In the whole table it is {write(found.base)}."]
    )


def rule_words(conditions: Sequence[Condition]) -> str:
    return rule_text(conditions, WORDS)


def _section(overview: Overview, found: Segmentation, cases: str, whole: str, notes: list[str]) -> Section:
    scale = Scale.around(
        [found.rest, *(each.estimate for each in found.segments)], found.base, terms_of(overview)
    )
    lines = [
        Line(
            number,
            [test.phrase(WORDS) for test in each.conditions],
            note,
            each.rows,
            scale.mark(each.estimate),
            percent(each.new_cases / found.cases),
        )
        for number, (each, note) in enumerate(zip(found.segments, notes, strict=True), 1)
    ]
    rows, left = found.table_rows or len(found.confirming), found.cases - found.covered_cases
    rest = scale.mark(found.rest) if found.rest else None
    lines.append(Line(0, ["In no segment"], "", rows - found.covered, rest, percent(left / found.cases)))
    many = len(found.segments) > 1
    headline = (
        f"{counted(len(found.segments), 'segment')}, with {percent(found.covered / rows)} of the rows, "
        f"{'cover' if many else 'covers'} {percent(found.covered_cases / found.cases)} of the {cases}."
    )
    among = (
        f"the {found.cases:,} {cases}" if isinstance(overview.target, Amount) or found.mistakes else "them"
    )
    uncovered = f"No segment covers {left:,} of {among} ({percent(left / found.cases)})."
    held = (
        "the one rule held" if found.tried == 1 else f"{len(found.segments)} of the {found.tried} rules held"
    )
    method = [
        f"The rules were found on {counted(found.searched)}. The {overview.target.measure}s and their 95% "
        f"intervals were measured on the other {found.confirming.sum():,}, the confirming rows, which the search never "
        f"saw. There, {held}. The rows and the shares are "
        "counted in the whole table."
    ]
    if found.table_rows:
        counts = "rows, figures and shares" if found.all_rows else "rows"
        others = (
            "" if found.all_rows else f" The {overview.target.measure}s and the shares rest on the sample."
        )
        method = [
            f"The rules were found on {counted(found.searched)} of a sample, and {held} on its other "
            f"{found.confirming.sum():,}. The database counted the {counts} in all {counted(rows)}.{others}"
        ]
    if found.overlap:
        method.append(
            f"The segments have {counted(found.overlap)} in common, which count in the share of the first."
        )
    return Section(
        headline, [whole, uncovered] if left else [whole], lines, scale=scale, base=found.base, method=method
    )


def _of_a_sample(overview: Overview, found: Segmentation) -> str:
    population = overview.table.population
    return f" This rests on {population.about}." if population and not found.all_rows else ""


def _needed(sides: str) -> str:
    return (
        "A rule is found on one half of the rows and confirmed on the other. "
        f"That needs at least {LEAST_ROWS} independent rows, including {sides}."
    )


def _why_none(found: Segmentation) -> list[str]:
    searched = counted(found.searched)
    outcome = f"No short rule stood out on the {searched} that were searched."
    if found.tried:
        outcome = (
            f"{counted(found.tried, 'rule')} looked good on the {searched} that were searched, but did not hold "
            f"on the other {found.confirming.sum():,}."
        )
    return [outcome, "There may be no pattern, or it may be too weak to show in this many rows."]
