"""Results that can write themselves as text, JSON and HTML, and so show themselves in a notebook."""

import re
from typing import Any

from markupsafe import Markup

from lazypath.core.inspection.comparison import Comparison
from lazypath.core.inspection.diff import Diff
from lazypath.core.inspection.overview import Overview
from lazypath.core.report.common.notebook import notebook_output
from lazypath.core.report.comparison.picture import comparison_html
from lazypath.core.report.comparison.wording import labels_sentence, parting_sentence
from lazypath.core.report.diff.files import diff_to_dict
from lazypath.core.report.diff.pages import diff_fragment, diff_html, diff_text
from lazypath.core.report.overview.files import overview_to_dict
from lazypath.core.report.overview.html import overview_fragment, overview_html
from lazypath.core.report.overview.text import overview_text

# All of a letter, and a report as far as the end of its summary.
_ANSWER = re.compile(r'<main[^>]*>(.*?)(<section id="values">|</main>)', re.DOTALL)


class Page(str):
    """A whole page of HTML. Save it as UTF-8."""

    def to_html(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles do not reach the notebook.
        frame = Markup('<iframe srcdoc="{}" style="width: 100%; height: 50rem; border: 0"></iframe>')
        answer = _ANSWER.search(self)
        return notebook_output(frame.format(str(self)), Markup(answer[1] if answer else ""))


class OverviewResult(Overview):
    def to_dict(self) -> dict[str, Any]:
        """docs/formats.md describes the keys."""
        return overview_to_dict(self)

    def to_html(self) -> str:
        """One page that opens offline."""
        return overview_html(self)

    def __repr__(self) -> str:
        return overview_text(self)

    def _repr_html_(self) -> str:
        return notebook_output(overview_fragment(self), repr(self))


class DiffResult(Diff):
    def to_dict(self) -> dict[str, Any]:
        """docs/formats.md describes the keys."""
        return diff_to_dict(self)

    def to_html(self) -> str:
        """One page that opens offline."""
        return diff_html(self)

    def __repr__(self) -> str:
        return diff_text(self)

    def _repr_html_(self) -> str:
        return notebook_output(diff_fragment(self), repr(self))


class ComparisonResult(Comparison):
    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "sentence": parting_sentence(self)}

    def to_html(self) -> str:
        """The answer and the paths side by side, with their own styles."""
        return str(Markup("<p>{}</p>").format(repr(self))) + comparison_html(self)

    def __repr__(self) -> str:
        return f"{labels_sentence(self)} {parting_sentence(self)}"

    def _repr_html_(self) -> str:
        paths = zip(self.names, self.traces, strict=True)
        rules = (f"{name}: '{each.label_name}', {each.rule or 'with no single rule'}" for name, each in paths)
        return notebook_output(self.to_html(), "\n".join([repr(self), *rules]))
