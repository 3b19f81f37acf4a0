"""What is handed on is searched for values that only a few other rows have."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lazypath import Analysis, InputError, Trace
from lazypath.core.report.common.privacy import common_in
from lazypath.core.report.path.public import public_trace
from lazypath.core.report.path.rounding import pooled_histogram
from lazypath.core.trace import Frozen, Histogram
from tests.private_people import found_in, people, spending, unpacked

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = ("guided", "hellinger", "lazydt", "c45")
OTHERS = (
    *("auto", "hlazydt", "local-ldtree", "lazydt-1996", "lazy-forest", "id3", "hddt", "d-decision"),
    *("cost-tree", "multi-cost-tree", "cost-ensemble", "info-gain", "gain-ratio"),
)


def as_json(trace):
    return json.dumps(trace.to_dict(), allow_nan=False)


def assert_no_other_income(trace, frame):
    others = [str(each) for each in frame["income"][1:] if each % 1]
    assert not found_in(as_json(public_trace(trace)), others)


@pytest.mark.parametrize("method", [*QUICK, *(pytest.param(each, marks=pytest.mark.slow) for each in OTHERS)])
def test_a_page_and_a_report_hold_no_rare_value_of_another_row(method):
    analysis = Analysis(people(), "outcome", method=method)
    trace = analysis.explain_row(0)
    assert found_in(trace.to_html(list_rows=True))
    for text in (trace.to_html(), analysis.report(0), as_json(public_trace(trace))):
        assert not found_in(text)
    assert_no_other_income(trace, people())
    public = Trace.from_dict(public_trace(trace).to_dict())
    assert (public.label, public.score) == (trace.label, trace.score)
    assert [each.size for each in public.steps] == [each.size for each in trace.steps]
    assert not any(step.rows for step in public.steps)
    assert all(each.row == -1 for each in public.neighbors)


def test_small_branches_are_counted_under_other():
    trace = Analysis(people(), "outcome", method="hellinger").explain_row(0)
    whole, public = (each.steps[0].candidate("job") for each in (trace, public_trace(trace)))
    assert [each.label for each in public.branches] == ["clerk", "driver", "nurse", "(2 other values)"]
    assert public.branches[-1].size == 6 and public.score == whole.score
    assert public_trace(trace).rule == trace.rule


def test_common_values_of_every_type_stay_named():
    frame = people().assign(flag=lambda rows: rows.index % 2 == 0, code=lambda rows: rows.index % 3)
    analysis = Analysis(frame, "outcome", method="hellinger", types={"code": "nominal"})
    trace = analysis.explain_row(0)
    public = public_trace(trace, common_in(analysis.table.X))
    for name in ("flag", "code"):
        labels = [[each.label for each in path.steps[0].candidate(name).branches] for path in (trace, public)]
        assert labels[0] == labels[1]


def test_the_explained_rows_own_rare_values_are_named():
    analysis = Analysis(people(), "outcome", method="hellinger")
    assert found_in(analysis.report(11)) == {"astronaut"}
    assert found_in(analysis.report(21)) == {"repossessed"}


def test_list_rows_lifts_the_rule_and_a_sample_has_nobody_to_protect():
    listed = Analysis(people(), "outcome", method="hellinger").report(0, list_rows=True)
    assert {"astronaut", "Atlantis", "7654321"} <= found_in(listed) and "The rows behind the answer" in listed
    weather = Analysis("weather")
    for page in (weather.report(0), weather.explain_row(0).to_html()):
        assert "overcast" in unpacked(page) and "fewer than five" not in page


def test_an_extreme_amount_is_not_quoted():
    analysis = Analysis(spending(), "spent", amount=True)
    trace = analysis.explain_row(0)
    extreme = unpacked(trace.format_amount(9_876_543))
    assert "9876543" in as_json(trace) and extreme in unpacked(trace.cautions[0])
    public = public_trace(trace)
    assert public.cautions[0].startswith("One extreme value pulls the mean")
    assert (public.amount, public.interval) == (trace.amount, trace.interval)
    for text in (analysis.report(0), trace.to_html(), as_json(public)):
        assert not found_in(text) and extreme not in unpacked(text)


def test_a_caution_does_not_quote_the_ends_of_the_training_rows():
    analysis = Analysis(people(), "outcome", method="hellinger")
    row = {"job": "nurse", "income": 9e6, "opened": "2030-01-01"}
    assert {"7654321", "1234.56", "1931-07-19"} <= found_in(" ".join(analysis.explain(row).cautions))
    report = analysis.report(row)
    assert not found_in(report) and "outside the training range." in report


def test_a_suggested_change_offers_no_rare_value():
    def model(rows):
        return np.where((rows["job"] == "astronaut") | (rows["income"] > 60_000), "repaid", "late")

    frame = people().replace("repossessed", "late")
    analysis = Analysis(frame, "outcome", model=model)
    assert "job were 'astronaut'" in unpacked(analysis.report(0, what_if=True, list_rows=True))
    report = analysis.report(0, what_if=True)
    assert not found_in(report) and "income were" in report


def test_a_rule_that_shuts_out_a_rare_value_does_not_name_it_and_cannot_be_applied():
    jobs = ["nurse"] * 6 + ["clerk"] * 6 + ["astronaut"] * 2
    frame = pd.DataFrame({"job": jobs, "outcome": ["late"] * 12 + ["repaid"] * 2})
    trace = Analysis(frame, "outcome", method="lazydt-1996").explain_row(0)
    public = public_trace(trace)
    assert (trace.rule, public.rule) == ("job != astronaut", "job is not (a rare value)")
    assert not found_in(as_json(public) + trace.to_html())
    for use in (public.to_sql, lambda: public.matches(frame)):
        with pytest.raises(InputError, match="--list-rows"):
            use()


def test_every_bar_of_a_histogram_has_five_rows_or_none():
    bars = (1, 0, 6, 7, 2, 8, 0, 0, 9, 0, 0, 1)
    whole = Histogram(3.21, 123.21, Frozen(a=bars), means=tuple(2.0 if each else None for each in bars))
    expected = {"low": 20.0, "high": 100.0, "counts": {"a": (14, 10, 0, 10)}, "means": (2.0, 2.0, None, 2.0)}
    assert pooled_histogram(whole) == replace(whole, **expected, pooled=True)
    assert pooled_histogram(replace(whole, counts=Frozen(a=(4, 0, 0, 5)), means=())) is None
