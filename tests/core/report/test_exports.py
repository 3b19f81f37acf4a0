import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from lazypath.core import Trace
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.what_if import label_changes
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import EXPORTS, export_name
from lazypath.core.report.export.html import report_html
from lazypath.core.report.path.svg import path_svg
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Instance, Source
from tests.cases import COSTS, LOANS, ON_FILES, opened
from tests.documents import Page, assert_self_contained

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


def findings(case, **more):
    table, _, trace = opened(case)
    return Findings(case, table, trace, **more)


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, *METHODS])
def test_every_method_has_every_export(method):
    setup = Setup(method, {"paths": 4} if method == "lazy-forest" else {}, COSTS)
    found = findings(Case(LOANS, setup, Instance(9)), list_rows=True)  # C4.5 divides it by its blank income
    made, trace = {ending: each.make(found) for ending, each in EXPORTS.items()}, found.trace
    assert Trace.from_dict(json.loads(made["json"])) == trace
    drawn = " ".join(ElementTree.fromstring(made["svg"]).itertext())
    assert f"Status = {trace.label}" in drawn and f"{counted(trace.steps[-1].size)}:" in drawn
    page = Page(made["html"])
    assert f"The predicted Status is '{trace.label}'." in page.text["summary"]
    assert not set(page.text["summary"]) & set("=<>≤≥≠→_★")
    assert found.table.fingerprint in page.text["settings"]
    if trace.members:
        votes = next(each for each in page.tables["path"] if each[0][0] == "Path")
        assert [line[1] for line in votes[1:]] == [each.trace.label for each in trace.members]
    assert_self_contained(made["html"])
    assert_self_contained(trace._repr_html_())
    assert "<svg" in trace._repr_html_()


def test_a_reports_numbers_equal_its_traces():
    found = findings(Case.suggested("heart-disease", SAMPLES["heart-disease"].suggestions[2]), list_rows=True)
    page, trace = Page(report_html(found)), found.trace
    scored = [step for step in trace.steps if step.ranked]
    assert len(scored) > 1
    for step, (headings, *lines) in zip(scored, page.tables["path"], strict=True):
        assert headings == ["Test", "Split_H", "", "D_H", "W_H-v"]
        for line, each in zip(lines, step.ranked, strict=False):
            numbers = [each.score, each.parts["d_h"], each.parts["w_hv"]]
            assert line[0].startswith(each.attribute)
            assert [float(cell) for cell in line[1:] if cell] == pytest.approx(numbers, abs=5e-5)
    for step in trace.steps[1:]:
        assert f"That leaves {step.size} rows, of which {step.counts[trace.label]} " in page.text["summary"]
    receipt, _, expected = page.tables["costs"]
    assert [float(line[3]) for line in receipt[1:]] == pytest.approx(
        [p.total for p in trace.receipt.purchases]
    )
    shown = {line[0]: float(line[1]) for line in expected[1:]}
    assert shown == pytest.approx(trace.receipt.expected_costs, abs=0.005)
    listed = [int(line[0]) - 1 for line in page.tables["rows"][0][1:]]
    assert listed == list(trace.steps[-1].rows[:30])


def test_the_scores_csv_is_not_rounded():
    found = findings(ON_FILES[1])
    scores = pd.read_csv(io.BytesIO(EXPORTS["csv"].make(found)))
    scores = scores.dropna(subset="Split_H").set_index(["Step", "Attribute"])["Split_H"].to_dict()
    steps = enumerate(found.trace.steps, 1)
    exact = {(i, each.attribute): each.score for i, step in steps for each in step.ranked}
    assert scores == pytest.approx(exact, rel=1e-12)


def test_a_report_can_leave_other_peoples_rows_out():
    ids = [
        set(re.findall(r"L-\d{4}", report_html(findings(ON_FILES[0], list_rows=on)))) for on in (True, False)
    ]
    assert ids[0] > ids[1] == {"L-1005"}


def test_the_summary_warns_of_thin_support_and_strange_values():
    case = Case(LOANS, instance=Instance(values={"Income": 50, "Term": 12, "Région": "Ouest"}))
    summary = Page(report_html(findings(case))).text["summary"]
    assert "Only 4 rows match this rule" in summary and "outside the training range" in summary
    assert "No training row has the value 'Ouest' for Région" in summary


def test_a_backtrack_is_drawn():
    drawn = " ".join(ElementTree.fromstring(path_svg(opened(Case.suggested("parcels"))[2])).itertext())
    assert "Dead end" in drawn and "back to step" in drawn


def test_hostile_names_stay_text():
    name, value, label = "<script>x</script>\x0b&", '"><img src=x onerror=y>', "=1+1</svg><b>"
    frame = pd.DataFrame(
        {"=cmd": [1, 2, 3, 1, 2, 3, 4, 4], name: [value, "{{ 7*7 }}"] * 4, "</title>": [label, "b"] * 4}
    )
    case = Case(Source("<i>.parquet", frame.to_parquet()), instance=Instance(values={"=cmd": 1}))
    table, model, _ = opened(Case(case.source))
    found = Findings(Case(case.source), table, model.explain_row(0, force={0: table.X.columns[1]}))
    html = report_html(replace(found, changes=label_changes(model, found.trace)))
    assert_self_contained(html)
    assert_self_contained(found.trace._repr_html_())
    assert label in Page(html).text["summary"] and value in Page(html).text["values"]
    assert {each.tag.partition("}")[2] for each in ElementTree.fromstring(path_svg(found.trace)).iter()} <= {
        *("svg", "title", "g", "rect", "text", "tspan", "path", "circle")
    }
    assert b",'=cmd," in EXPORTS["csv"].make(found)
    assert export_name(case, "html") == "i-new-row.html"
