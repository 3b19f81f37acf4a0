"""From a file of one's own to an answer that can be handed on, and back to it another day."""

import io
import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from lazypath.core import Trace
from lazypath.core.workspace import load_workspace
from tests.cases import LOANS, NEW_LOANS, opened


@pytest.mark.filterwarnings("ignore:.*without a class")
def test_an_answer_is_questioned_handed_on_and_reopened(visitor, new_visitor, tmp_path):
    page = visitor.open().upload({LOANS.name: LOANS.data}).press("Looks right").page

    visitor.press("What if", role="tab").idle(jobs=True).press("Try it")
    expect(page.get_by_text("The label changes from")).to_be_visible()
    visitor.press("Undo all").choose("Force a test on", "Région")
    expect(page.get_by_text("The paths diverge at step 1")).to_be_visible()
    expect(page.get_by_text("With all else as it is")).to_be_visible()

    visitor.press("Evidence", role="tab").idle(jobs=True)
    assert "random redraws" in visitor.text and "criteria for choosing the tests" in visitor.text
    evidence = pd.read_csv(io.BytesIO(visitor.download("Download the matching rows (CSV)")))

    visitor.press("Export", role="tab").idle(jobs=True)
    assert not any(step["rows"] for step in json.loads(visitor.download("Trace (JSON)"))["steps"])
    page.get_by_text("List other rows").click()
    visitor.idle(jobs=True)
    trace = Trace.from_dict(json.loads(visitor.download("Trace (JSON)")))
    # The explained row and the rows without a class meet the rule too, but are not counted.
    labelled_ids = sorted(f"L-{1000 + row}" for row in (*trace.steps[-1].rows, *trace.left_out))
    assert sorted(evidence.dropna(subset="Status")["Loan ID"]) == labelled_ids
    (tmp_path / "report.html").write_bytes(visitor.download("Report (HTML)"))
    workspace = visitor.download("Workspace")
    assert opened(load_workspace(workspace))[2] == trace

    visitor.press("Many rows", role="tab")
    file = {"name": NEW_LOANS.name, "mimeType": "text/csv", "buffer": NEW_LOANS.data}
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files([file])
    expect(page.get_by_text("Labelled 12 rows")).to_be_visible()
    labelled = pd.read_excel(io.BytesIO(visitor.download("(Excel)")), engine="calamine")
    assert labelled["Loan ID"].tolist() == [f"L-{2000 + row}" for row in range(12)]

    reader = new_visitor()
    reader.page.goto((tmp_path / "report.html").as_uri())
    expect(reader.page.locator("#summary")).to_contain_text(f"The predicted Status is '{trace.label}'.")
    expect(reader.page.locator("#path").get_by_role("img", name="The path")).to_be_visible()
    assert reader.requests == [(tmp_path / "report.html").as_uri()]

    later = new_visitor().open(tab="export").upload({"cut.lazypath": workspace[:-40]})
    assert "damaged or cut short" in later.text
    later.upload({"loans.lazypath": workspace}).idle(jobs=True)
    later.page.get_by_text("List other rows").click()
    assert Trace.from_dict(json.loads(later.download("Trace (JSON)"))) == trace


def test_the_offered_link_opens_the_same_answer(visitor, new_visitor):
    visitor.open(sample="iris", row=71, criterion="gini", numeric="width", bins=3, step=2, tab="export")
    link = visitor.idle(jobs=True).page.get_by_test_id("stCode").first.inner_text().strip()
    other = new_visitor()
    other.page.goto(link)
    saved = other.idle().press("Export", role="tab").download("Workspace")
    assert saved == visitor.download("Workspace")
    assert (load_workspace(saved).instance.row, load_workspace(saved).step) == (70, 1)
    assert "There is no row 999" in other.open(sample="iris", row=999).text
