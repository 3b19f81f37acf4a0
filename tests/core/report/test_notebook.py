"""What shows itself in a notebook is left alone by MathJax, and can be read if the notebook is not trusted."""

import html
import re

import pytest

from lazypath import Analysis
from tests.private_people import people

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RESULTS = {
    "trace": lambda analysis: analysis.explain_row(0),
    "overview": lambda analysis: analysis.overview(),
    "comparison": lambda analysis: analysis.compare(0),
    "report": lambda analysis: analysis.report(0),
    "letter": lambda analysis: analysis.letter(0),
    "diff": lambda analysis: analysis.diff(Analysis(banded().assign(band="$20k to <b>$45k"), "outcome")),
}


def banded():
    frame = people().replace("repossessed", "late")
    bands = (frame.pop("income") < 45_000).map({True: "$20k to <b>$45k", False: "more"})
    return frame.assign(band=bands)


@pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
def test_the_answer_stands_apart_from_all_that_an_untrusted_notebook_removes(result):
    output = result(Analysis(banded(), "outcome", criterion="hellinger", max_depth=1))._repr_html_()
    assert output.startswith('<div class="tex2jax_ignore mathjax_ignore">') and output.endswith("</div>")
    plain, _ = output.split("</style>", 1)[1].split('<div style="display: none">', 1)
    assert not re.search("<(style|script|svg|iframe)", plain) and "<b>$45k" not in plain
    assert "late" in plain and "band" in html.unescape(plain).lower()
