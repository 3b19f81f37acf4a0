"""From the Overview to a row and back, and the files that an analyst takes away."""

import io

import pandas as pd
from playwright.sync_api import expect


def test_a_segment_leads_to_explain_and_back_and_to_files(visitor):
    page = visitor.open("overview", sample="cars").idle(jobs=True).page
    expect(page.locator(".lp-segments .lp-dot")).to_have_count(3)
    visitor.press("2", role="radio")
    rows = page.locator(".lp-segments .lp-chosen .lp-rows").inner_text()
    assert len(pd.read_csv(io.BytesIO(visitor.download("Download the matching rows")))) == int(rows)
    visitor.press("Explain a typical row").press("In segment 2").press("Open the Overview")
    expect(page.locator(".lp-chosen .lp-index")).to_have_text("2")
    visitor.press("Export", role="tab").idle(jobs=True)
    assert b"2 segments" in visitor.download("Report (HTML)")
    assert "Rows" in pd.read_excel(
        io.BytesIO(visitor.download("Workbook")), sheet_name=None, engine="calamine"
    )


def test_many_rows_download_begins_with_the_tables_own_columns(visitor):
    visitor.open(sample="weather", tab="many-rows").page.get_by_text("All of this table").click()
    frame = pd.read_csv(io.BytesIO(visitor.download("All rows (CSV)")))
    assert list(frame)[:7] == ["outlook", "temperature", "humidity", "windy", "play", "row", "label"]


def test_a_phone_shows_every_figure_of_a_group(new_visitor):
    visitor = new_visitor(width=390, height=844)
    page = visitor.open("overview", sample="heart-disease", tab="groups", group="sex").idle(jobs=True).page
    cells = page.locator(".lp-groups tbody tr").first.locator(".lp-cell")
    expect(cells.last).to_contain_text("rate", use_inner_text=True)
    boxes = [each.bounding_box() for each in cells.all()]
    assert len(boxes) == 4 and all(box["x"] + box["width"] <= 390 for box in boxes)
