"""A diff in words and marks. The page, the report and the terminal all show these sections."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from lazypath.core.data.target import Amount
from lazypath.core.inspection.diff import Change, ChangedSegment, Diff, Models, Periods, Shift
from lazypath.core.inspection.diff.segments import Contest
from lazypath.core.inspection.overview.segments import LEAST_ROWS
from lazypath.core.report.common.numbers import capitalised, counted, listed, listed_names
from lazypath.core.report.common.privacy import public_counts, public_names
from lazypath.core.report.overview.marks import Mark, Scale
from lazypath.core.report.overview.segments import Section
from lazypath.core.report.overview.terms import Terms, rate, terms_of
from lazypath.core.trace.conditions import WORDS

_MOST_FLIPS = 6


@dataclass(frozen=True)
class ChangeLine:
    """One segment. `change` and `interval` are in words."""

    number: int
    tests: list[str]
    note: str
    rows: int
    before: Mark
    after: Mark
    change: str
    interval: str

    @property
    def rule(self) -> str:
        return " and ".join(self.tests)


@dataclass(frozen=True)
class ChangesSection(Section):
    changes: Sequence[ChangeLine] = ()
    sides: tuple[str, str] = ("Before", "After")


@dataclass(frozen=True)
class TableSection(Section):
    """Its `cells` are text, and the first of each line names it."""

    headings: Sequence[str] = ()
    cells: Sequence[Sequence[str]] = ()


def diff_terms(diff: Diff) -> Terms:
    terms = terms_of(diff)
    if not diff.scored:
        return terms
    terms = replace(terms, measure=f"mean score for '{diff.target.label}'")
    estimates = (
        diff.before,
        diff.after,
        *(end for each in diff.search.segments for end in (each.before, each.after)),
    )
    if all(0 <= each.value <= 1 for each in estimates):
        return replace(terms, write=lambda value: rate(min(max(value, 0), 1)))
    return replace(terms, write=lambda value: f"{value:,.4g}", starts_at_zero=False)


def signed(diff: Diff) -> Callable[[float], str]:
    """Writes a change. That of a rate is in percentage points."""
    terms = diff_terms(diff)
    if terms.starts_at_zero:
        return lambda value: f"{100 * value:+z.1f} points"
    return lambda value: f"{'+' if value > 0 else ''}{terms.write(value)}"


def _interval(diff: Diff, change: Change) -> str:
    write = signed(diff)
    return f"{write(change.low).removesuffix(' points')} to {write(change.high).removesuffix(' points')}"


def overall_section(diff: Diff) -> Section:
    terms = diff_terms(diff)
    before, after = terms.write(diff.before.value), terms.write(diff.after.value)
    if not diff.changed:
        headline = "Nothing changed beyond chance."
    elif not diff.changed_overall:
        headline = f"The overall {terms.measure} did not change beyond chance."
    else:
        moved = "rose" if diff.change.value > 0 else "fell"
        span = f"from {before} to {after}" if before != after else f"a little, and is about {after}"
        headline = f"The {terms.measure} {moved} {span}."
    sampled = ["All figures and counts come from a random sample of the rows."] if diff.sampled else []
    if models := diff.models:
        if not (models.rose or models.fell or label_changes(diff, models)):
            headline = "The two models give the same answers."
        return Section(
            headline, [*_models_sentences(diff, models, terms), *sampled], method=_models_method(diff, models)
        )
    periods = diff.periods
    assert periods is not None
    return Section(
        headline,
        [*_periods_sentences(diff, periods, terms), *sampled],
        method=list(_periods_method(diff, periods)),
    )


def _periods_sentences(diff: Diff, periods: Periods, terms: Terms) -> Iterator[str]:
    old, new = (
        f"{terms.write(each.value)} in the {counted(each.rows)} {side.name}"
        for each, side in ((diff.before, diff.old), (diff.after, diff.new))
    )
    yield f"{'It' if diff.changed else f'The {terms.measure}'} is {old}, and {new}."
    write, measures = signed(diff), "scores" if diff.scored else f"{diff.target.measure}s"
    if diff.changed:
        yield (
            f"Of the change of {write(diff.change.value)}, a different mix of rows accounts for {write(periods.mix)}, "
            f"and different {measures} among rows that are alike for {write(periods.rates.value)} "
            f"({_interval(diff, periods.rates)})."
        )
        if not periods.rates_changed:
            yield f"The overall change of {measures} could be chance."
    elif not diff.search.searched:
        yield "With so few rows, even a large change could be missed."
    for columns, which in ((periods.added, "new"), (periods.removed, "old")):
        if columns:
            yield f"Only the {which} table has {listed_names(columns)}."


def _periods_method(diff: Diff, periods: Periods) -> Iterator[str]:
    if diff.changed and periods.apart:
        yield (
            f"Rows are compared without {listed_names(periods.apart)}, because the periods have almost no values in "
            "common there."
        )


def _models_sentences(diff: Diff, models: Models, terms: Terms) -> Iterator[str]:
    yield (
        f"Over {counted(diff.before.rows)}, the {terms.measure} is {terms.write(diff.before.value)} from "
        f"{diff.old.name} and {terms.write(diff.after.value)} from {diff.new.name}."
    )
    if isinstance(diff.target, Amount):
        yield f"The prediction rose in {counted(models.rose)} and fell in {models.fell:,}."
    elif flips := label_changes(diff, models):
        ways = [f"{rows:,} from '{old}' to '{new}'" for (old, new), rows in flips.items()]
        yield f"The label changes in {counted(sum(flips.values()))}: {listed(ways, _MOST_FLIPS)}."
    else:
        yield "No label changes."
    if models.errors and (models.rose or models.fell):
        yield contest_sentence(diff, models.errors)


def _models_method(diff: Diff, models: Models) -> list[str]:
    if not models.errors or (diff.old.predictor.can_refit and diff.new.predictor.can_refit):
        return []
    return ["A model that was trained on these rows is right more often here than it will be on new ones."]


def label_changes(diff: Diff, models: Models) -> dict[tuple[str, str], int]:
    """The rows of each change from an old to a new label, the most first."""
    sizes = Counter[str]()
    for pair, rows in models.labels.items():
        sizes.update(dict.fromkeys(pair, rows))
    names, flips = public_names(sizes, list_rows=diff.list_rows), Counter[tuple[str, str]]()
    for (old, new), rows in models.labels.items():
        if old != new:
            flips[names[old], names[new]] += rows
    return dict(flips.most_common())


def contest_sentence(diff: Diff, errors: Contest) -> str:
    if isinstance(diff.target, Amount):
        before, after = map(diff_terms(diff).write, (errors.before, errors.after))
        virtue, figures = "closer", f"the old is off by {before} on average, and the new by {after}"
    else:
        before, after = rate(1 - errors.before), rate(1 - errors.after)
        virtue, figures = (
            "right more often",
            f"the old is right in {before} of the rows, and the new in {after}",
        )
    winner = f"The {errors.better} model is" if errors.better else "Neither model is clearly"
    return f"{winner} {virtue}: {figures}."


def segments_section(diff: Diff) -> ChangesSection:
    search, terms = diff.search, diff_terms(diff)
    if not search.searched:
        why = f"That needs at least {LEAST_ROWS} rows on each side, and an attribute in which the sides overlap."
        return ChangesSection("Segments could not be looked for.", [why])
    if not search.segments:
        why = f"No short rule picks out rows whose {terms.measure} changed more than that of the others."
        return ChangesSection("No segment stands out.", [why])
    ends = [end for each in search.segments for end in (each.before, each.after)]
    scale, write = Scale.around(ends, ends[0].value, terms), signed(diff)
    lines = [
        ChangeLine(
            number,
            [test.phrase(WORDS) for test in each.conditions],
            contest_sentence(diff, each.errors) if each.errors else "",
            each.rows,
            scale.mark(each.before),
            scale.mark(each.after),
            write(each.change.value),
            _interval(diff, each.change),
        )
        for number, each in enumerate(search.segments, 1)
    ]
    rose = sum(each.change.value > 0 for each in search.segments)
    ways = [
        f"{way} in {counted(n, 'segment')}" for way, n in (("rose", rose), ("fell", len(lines) - rose)) if n
    ]
    method = [
        f"The rules were found on {counted(search.searched)}. The figures and their 95% intervals were measured on "
        f"the other {search.confirming:,}, which the search never saw. The rows are counted in both parts."
    ]
    if diff.periods:
        method.append("The change compares rows that are alike, so it may differ from After minus Before.")
    return ChangesSection(
        f"The {terms.measure} {listed(ways)}.",
        [],
        measure=capitalised(terms.measure),
        scale=scale,
        colour=terms.colour,
        method=[*method, "A rule says where the change is. It does not name a cause."],
        changes=lines,
        sides=side_headings(diff),
    )


def side_headings(diff: Diff) -> tuple[str, str]:
    return ("Old model", "New model") if diff.models else ("Before", "After")


def counts_sentence(diff: Diff, segment: ChangedSegment) -> str:
    if diff.models:
        return f"{counted(segment.rows)} of the table meet this rule."
    old_rows = segment.rows - segment.new_rows
    return f"This rule is met by {counted(old_rows)} {diff.old.name}, and by {segment.new_rows:,} {diff.new.name}."


def shifts_section(diff: Diff) -> TableSection:
    if not diff.shifts:
        return TableSection("No attribute shifted beyond chance.", [])
    cells = [
        [
            each.attribute,
            each.condition.phrase(WORDS),
            rate(each.before),
            rate(each.after),
            _categories(diff, each),
        ]
        for each in diff.shifts
    ]
    return TableSection(
        f"The values of {counted(len(cells), 'attribute')} shifted.",
        ["Each line gives the share of the rows that moved most."],
        headings=["Attribute", "Rows where", "Before", "After", "Categories"],
        cells=cells,
    )


def _categories(diff: Diff, shift: Shift) -> str:
    sentences = []
    for heading, rows in (("New", shift.new), ("Vanished", shift.vanished)):
        largest = dict(Counter(rows).most_common())
        named = [
            f"'{name}' ({counted(n)})" for name, n in public_counts(largest, list_rows=diff.list_rows).items()
        ]
        if named:
            sentences.append(f"{heading}: {listed(named)}.")
    return " ".join(sentences)
