"""The detail under a step's story. Each panel is made only when it is asked for, and has a bounded size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lazypath.core.criteria import CRITERIA
from lazypath.core.report.common.colours import AMOUNT
from lazypath.core.report.common.numbers import amount, count, largest, score
from lazypath.core.report.costs.prices import node_cost_sentence
from lazypath.core.report.path import amount_wording, step_wording
from lazypath.core.report.path.marks import Symbol, class_symbols, grouped
from lazypath.core.report.path.measures import Measures, measures
from lazypath.core.report.path.tables import score_results
from lazypath.core.trace import SIGNS, Branch, Candidate, Receipt, Step, Trace

from .charts import curve_svg, distribution_svg, histogram_svg, means_svg
from .formulas import mathml

PAGE = 30  # attributes or rows
_MOST_CLASSES = 8
_MOST_GUESSES = 12

# The positions of some training rows, and the attributes to put first -> those rows' columns, as text.
Listing = Callable[[tuple[int, ...], list[str]], dict[str, list[str]]]


class ScoreLine(NamedTuple):
    item: int  # of its working
    test: str
    score: str
    bar: float  # from 0 to 1
    parts: list[str]
    result: str
    chosen: bool


@dataclass(frozen=True, eq=False)
class Panels:
    """The panels of step `i`. Each method gives the values for the macro of its name in `panels.html.jinja`.

    With `hellinger`, the scores are D_H, W_H-v and Split_H, whichever criterion led the walk. A method's
    `item` says which page or attribute is wanted. `most` is how many attributes are on offer.
    """

    trace: Trace
    i: int
    hellinger: bool = False
    listing: Listing | None = None
    most: int | None = None

    @property
    def step(self) -> Step:
        return self.trace.steps[self.i]

    @cached_property
    def shown(self) -> Measures:
        return measures(
            self.trace, self.hellinger and any(each.hellinger for each in self.step.candidates), self.i
        )

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        return class_symbols(self.trace.classes)

    @cached_property
    def attributes(self) -> list[Candidate]:
        """In the order of the workings: the chosen test, and then the others from the best down."""
        winner = self.step.winner
        return sorted(measures(self.trace, i=self.i).ordered(self.step), key=lambda each: each is not winner)

    def items(self, kind: str) -> range:
        """The pages or attributes that a panel of this kind has."""
        attributes = len(self.step.candidates[: self.most])
        sizes = {
            "scores": -(-attributes // PAGE) if self.most is None else min(attributes, 1),
            "working": attributes,
            "distribution": int(self.step.amounts is not None),
            "costs": int(self.step.amounts is None),
            "rows": -(-len(self.step.rows) // PAGE) if self.listing else 0,
            "guess": int(self.step.winner is not None and self.step.winner.score is not None),
        }
        return range(sizes[kind])

    def scores(self, page: int) -> dict[str, Any]:
        step, shown = self.step, self.shown
        ordered, winner, results = shown.ordered(step), step.winner, score_results(self.trace, self.i, shown)
        listed = ordered[page * PAGE : (page + 1) * PAGE]
        if page == 0 and winner and not any(each is winner for each in listed):
            listed.append(winner)
        top = max((shown.score(each) or 0 for each in ordered), default=0)
        # A cost that the node has before any test is the same on every line, so a sentence gives it once.
        at_node = bool(step.ranked) and "node_cost" in step.ranked[0].parts and not shown.aside
        parts = [name for key, name in shown.parts.items() if not (at_node and key in _NODE_COSTS)]
        items = {each.attribute: item for item, each in enumerate(self.attributes[: self.most])}
        number, many = count if at_node else score, sum(map(bool, step.counts.values())) > 2
        lines, refused = [], dict[str, list[str]]()
        for each in listed:
            values = shown.values(each)
            if (value := values[shown.symbol]) is None:
                refused.setdefault(step_wording.status_text(each), []).append(each.attribute)
                continue
            remarks = [
                results.get(each.attribute)
                or ("" if each.status == "scored" else step_wording.status_text(each)),
                f"'{focus}' against the rest" if many and (focus := shown.focus(each)) else "",
            ]
            cells = ["" if (part := values[name]) is None else number(part) for name in parts]
            if step.amounts:
                cells = [count(each.own.size), self._mean(each.own)] if each.own else ["", ""]
            lines.append(
                ScoreLine(
                    items.get(each.attribute, -1),
                    _test(each),
                    number(value),
                    max(value, 0) / top if top > 0 else 0,
                    cells,
                    " · ".join(filter(None, remarks)),
                    each is winner,
                )
            )
        return {
            "symbol": shown.symbol,
            "parts": ["Rows kept", "Their mean"] if step.amounts else parts,
            "lines": lines,
            "refused": refused,
            "lead": node_cost_sentence(step) if at_node else "",
            "glossary": amount_wording.SCORES if step.amounts else shown.glossary,
            **self._pages("scores", page, len(ordered)),
        }

    def working(self, item: int) -> dict[str, Any]:
        candidate, shown, first = self.attributes[item], self.shown, item - item % PAGE
        lines = shown.working(candidate, self.trace.receipt or Receipt())
        criterion, curve, histogram = CRITERIA.get(shown.criterion), candidate.curve, candidate.histogram
        symbol = (curve and curve.symbol) or measures(self.trace).symbol
        return {
            "item": item,
            "choices": list(enumerate(self.attributes[: self.most]))[first : first + PAGE],
            "candidate": candidate,
            "status": "" if candidate.status == "scored" else step_wording.status_text(candidate),
            "branches": self.branches(candidate),
            "uncounted": step_wording.uncounted_sentence(self.step, candidate),
            "focus": shown.focus(candidate) if lines else None,
            "formulas": [mathml(line) for line in lines],
            "caveat": criterion.caveat if criterion else shown.glossary if self.step.amounts else "",
            "means": means_svg(self.trace, candidate),
            "histogram": "" if self.step.amounts else histogram_svg(candidate, self.symbols),
            "curve": curve_svg(curve, histogram, symbol) if curve and curve.cuts else "",
        }

    def branches(self, candidate: Candidate) -> dict[str, Any]:
        """A test's rows by branch and class."""
        if self.step.amounts:
            return {"classes": [], "means": [(each, self._mean(each)) for each in candidate.branches]}
        classes = grouped(self.step.counts)

        def cells(counts: Any) -> list[float]:
            named = [counts.get(name, 0) for name in classes if name is not None]
            return [*named, sum(counts.values()) - sum(named)] if None in classes else named

        return {
            "classes": [(name, self.symbols.get(name or "")) for name in classes],
            "lines": [(each, cells(each.counts)) for each in candidate.branches],
            "largest": max((each.size for each in candidate.branches), default=0) or 1,
        }

    def _mean(self, branch: Branch) -> str:
        return "" if branch.mean is None else self.trace.format_amount(branch.mean)

    def distribution(self, _: int) -> dict[str, Any]:
        """The amounts before and after this step's test. The last step is set against the whole table."""
        trace, last = self.trace, len(self.trace.steps) - 1
        shown = dict.fromkeys((self.i, self.i + 1) if self.i < last else (0, last))
        lines = []
        for i in shown:
            amounts, chosen = amount_wording.amounts_at(trace, i), trace.steps[i - 1].chosen
            figures = (amounts.mean, amounts.median, amounts.low, amounts.high)
            heading = f"Step {i + 1}: {chosen.phrase(SIGNS) if i and chosen else 'all rows'}"
            lines.append((heading, trace.steps[i].size, *map(trace.format_amount, figures)))
        return {"chart": distribution_svg(trace, min(shown), max(shown)), "lines": lines, "colour": AMOUNT}

    def costs(self, _: int) -> dict[str, Any]:
        """The cost matrix beside what each label would cost here, and the tests bought so far."""
        step, receipt = self.step, self.trace.receipt or Receipt()
        expected, classes = step.expected_costs, list(self.trace.classes)
        if len(classes) > _MOST_CLASSES:
            classes = list(largest(step.counts, _MOST_CLASSES))
        least = min(expected.values(), default=0)
        lines = [
            (
                label,
                [count(receipt.mistake(label, actual)) for actual in classes],
                amount(expected[label]) if label in expected else "",
                label in expected and expected[label] <= least + 1e-9,
            )
            for label in classes
        ]
        return {
            "classes": [(name, self.symbols[name], count(step.counts.get(name, 0))) for name in classes],
            "lines": lines,
            "all_classes": len(self.trace.classes),
            "uneven": bool(receipt.mistakes),
            "purchases": [each for each in receipt.purchases if each.step <= self.i] if receipt.total else [],
        }

    def rows(self, page: int) -> dict[str, Any]:
        assert self.listing is not None
        step = self.step
        tested = [each.chosen.attribute for each in self.trace.steps[: self.i + 1] if each.chosen]
        columns = self.listing(step.rows[page * PAGE : (page + 1) * PAGE], tested)
        return {
            "headings": list(columns),
            "lines": list(zip(*columns.values(), strict=True)),
            "size": step.size,
            **self._pages("rows", page, len(step.rows)),
        }

    def guess(self, _: int) -> dict[str, Any]:
        """The options stand in the table's order, which says nothing about their scores."""
        offered = {each.attribute for each in self.attributes[:_MOST_GUESSES] if each.score is not None}
        options = [
            (
                each.attribute,
                self.branches(each),
                *step_wording.guess_sentence(self.trace, self.i, each.attribute),
            )
            for each in self.step.candidates
            if each.attribute in offered
        ]
        return {
            "number": self.i + 1,
            "question": step_wording.guess_question(self.trace, self.i),
            "options": options,
        }

    def _pages(self, kind: str, page: int, total: int) -> dict[str, int]:
        span = {"first": page * PAGE + 1, "last": min((page + 1) * PAGE, total), "total": total}
        return {"page": page, "pages": len(self.items(kind)), **span}


_NODE_COSTS = ("node_cost", "class_cost", "arr_cost")


def _test(candidate: Candidate) -> str:
    own = candidate.own
    return own.condition.phrase(SIGNS) if own and own.condition else candidate.attribute
