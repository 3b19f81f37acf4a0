"""The page never loses or changes what the user entered, also when replies come late."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import serve
from lazypath.core.costs import read_costs

FIRST = b"colour,label\n" + b"red,a\nblue,b\n" * 12
SECOND = b"_index,size,kind\n" + b"p,1,small\nq,9,large\n" * 12
LATE = 1500  # milliseconds: three of a job's polls


@pytest.fixture(scope="module")
def endless_jobs(chromium):
    with serve("tests/browser/endless_jobs.py") as started:
        yield started.address


@pytest.fixture
def polling(new_visitor, endless_jobs):
    visitor = new_visitor(height=2000)
    visitor.address = endless_jobs
    return visitor


def start_typing(visitor, grid, line, text, from_right=30):
    """Into a cell of a grid, whose heading is 35 pixels high and each line 28. Enter is not pressed."""
    cells = visitor.page.locator(".dvn-scroller").nth(grid)
    position = {"x": cells.bounding_box()["width"] - from_right, "y": 35 + 28 * line + 14}
    cells.dblclick(position=position, delay=100)  # A grid misses a click that takes no time.
    field = visitor.page.locator(".gdg-input")
    field.fill(text)
    return field


def box(visitor, label):
    return visitor.page.get_by_role("combobox", name=label).first


def test_a_jobs_polls_do_not_bring_the_last_rows_values(polling):
    visitor = polling
    page = visitor.open(sample="weather", row=1, tab="what-if").page
    stop = page.get_by_role("tabpanel").get_by_role("button", name="Stop").first
    expect(stop).to_be_visible()
    visitor.delay(LATE)
    page.get_by_role("spinbutton", name="Row").fill("6")
    page.keyboard.press("Enter")
    expect(page.locator(".lp-who")).to_have_text("Row 6")
    visitor.delay(0).idle()
    assert "(was " not in visitor.text and "Old path" not in visitor.text and "row=6" in page.url
    stop.click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()


def test_a_cost_file_is_taken_once_while_a_job_runs(polling):
    visitor = polling
    page = visitor.open(sample="german-credit", row=2, costs="sample", tab="costs").page
    expect(page.get_by_text("Refitting at each price")).to_be_visible()
    visitor.delay(LATE)
    file = {"name": "prices.csv", "mimeType": "text/csv", "buffer": b"test,price\nsavings,7\n"}
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files([file])
    expect(page.get_by_text("These costs are your own.")).to_be_visible()
    visitor.delay(0).idle()
    assert read_costs(visitor.download("All costs", jobs=False)).tests["savings"] == 7


def test_uploads_outlast_one_another_and_back_and_a_reload_is_explained(visitor):
    page = visitor.open().upload({"first.csv": FIRST}).upload({"second.csv": SECOND}).page
    visitor.press("Looks right")
    assert "Unknown sample" not in visitor.text
    visitor.choose("Table", "first.csv").press("Export", role="tab")
    page.go_back()
    expect(page.get_by_role("tab", name="Steps")).to_have_attribute("aria-selected", "true")
    expect(box(visitor.idle(), "Table")).to_have_value("first.csv")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    expect(page.get_by_text("Your own table is no longer open")).to_be_visible()
    assert asked == ["beforeunload"]


def test_a_download_has_the_cell_that_is_still_being_typed(new_visitor):
    visitor = new_visitor(height=1400).open("data").upload({"second.csv": SECOND})
    visitor.page.get_by_text("Edit cells").click()
    start_typing(visitor.idle().delay(LATE), 0, 1, "huge")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Download as CSV").click()
    assert pd.read_csv(download.value.path()).iloc[1].tolist() == ["q", 9, "huge"]


def test_a_typed_value_needs_no_enter_and_the_list_opens_only_a_clicked_row(visitor):
    page = visitor.open(sample="weather", criterion="info-gain").press("Enter values", role="radio").page
    box(visitor, "outlook").fill("foggy")
    page.keyboard.press("Tab")
    box(visitor, "humidity").fill("damp")
    page.get_by_text("Explain these values").click()  # an open list hides the button's role
    visitor.idle()
    assert "is.outlook=foggy" in page.url and "is.humidity=damp" in page.url

    cells = visitor.press("Browse rows", role="radio").page.locator(".dvn-scroller").first
    page.locator("[data-testid=stDataFrame] canvas").first.focus()
    cells.click(position={"x": 20, "y": 15})
    assert "row=new" in visitor.idle().page.url
    cells.click(position={"x": 90, "y": 35 + 28 * 2.5}, delay=100)
    expect(page.locator(".lp-who")).to_have_text("Row 3")


def test_a_price_that_is_still_being_typed_outlasts_a_suggestion(new_visitor):
    visitor = new_visitor(height=2400).open(sample="heart-disease", row=11, costs="sample", tab="costs")
    start_typing(visitor, 0, 0, "2,5")
    visitor.page.get_by_role("radio", name="A patient with disease").click()
    expect(visitor.page.locator(".lp-who")).to_have_text("Row 8")
    assert 2.5 in read_costs(visitor.download("All costs", jobs=False)).mistakes.values()


def test_a_price_and_a_cost_are_both_kept_when_replies_are_late(new_visitor):
    visitor = new_visitor(height=2000).open(sample="weather", tab="costs").idle(jobs=True).delay(6 * LATE)
    start_typing(visitor, 1, 0, "3").press("Enter")
    visitor.page.wait_for_timeout(800)  # for the first cell to close
    start_typing(visitor, 0, 0, "7").press("Enter")
    assert "No costs are set" in visitor.text  # so the first reply has not come
    expect(visitor.page.get_by_text("These costs are your own.")).to_be_visible()
    visitor.delay(0).idle()
    costs = read_costs(visitor.download("All costs", jobs=False))
    assert costs.tests == {"outlook": 3} and costs.mistakes["no", "yes"] == 7


def test_back_after_an_edit_returns_to_the_last_page_with_the_edit(new_visitor):
    visitor = new_visitor(height=1600).open().press("Data", role="link")
    visitor.page.get_by_text("Edit cells").click()
    start_typing(visitor.idle(), 0, 0, "yes", from_right=60).press("Enter")
    expect(visitor.page.get_by_role("heading", name="weather (edited)")).to_be_visible()
    with visitor.idle().page.expect_download() as download:
        visitor.page.get_by_role("button", name="Download as CSV").click()
    assert download.value.suggested_filename == "weather-edited.csv"
    visitor.page.go_back()
    expect(visitor.page.get_by_role("tab", name="Steps")).to_be_visible()
    expect(box(visitor.idle(), "Table")).to_have_value("weather (edited)")
    visitor.page.go_forward()
    expect(visitor.page.get_by_text("Edit cells")).to_be_visible()
    expect(box(visitor.idle(), "Table")).to_have_value("weather (edited)")


def test_each_click_on_the_overview_is_one_entry_in_the_history(visitor):
    page = visitor.page
    start = page.evaluate("history.length") + 1
    visitor.open("overview", sample="cars").idle(jobs=True)
    assert page.evaluate("history.length") == start
    visitor.delay(LATE).press("Errors", role="tab").idle(jobs=True).delay(0)
    visitor.press("Explain a typical").press("Overview", role="link").idle(jobs=True)
    assert page.evaluate("history.length") == start + 3
    for tab in ("Steps", "Errors", "Segments"):
        page.go_back()
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
        visitor.idle()
    assert page.evaluate("history.length") == start + 3


def test_a_double_click_opens_pasted_cells_once(visitor):
    page = visitor.open("data").press("Paste").delay(LATE).page
    page.get_by_role("textbox", name="Cells copied").fill(FIRST.decode())
    page.get_by_role("button", name="Open these cells").dblclick(delay=150)
    expect(box(visitor, "Table")).to_have_value("Pasted cells")
    visitor.idle().page.keyboard.press("Escape")
    box(visitor, "Table").click()
    expect(page.get_by_role("option", name="Pasted cells")).to_have_count(1)


def test_back_returns_to_the_last_lesson_and_then_to_the_last_page(visitor):
    page = visitor.open().press("Learn", role="link").press("Hellinger", role="tab").page
    page.go_back()
    expect(page.get_by_role("tab", name="Lazy or eager")).to_have_attribute("aria-selected", "true")
    visitor.idle().page.go_back()
    expect(page.get_by_role("tab", name="Steps")).to_be_visible()


def test_an_upload_that_is_too_large_shows_the_limit(visitor):
    field = visitor.open().page.get_by_test_id("stSidebar").locator("input[type=file]")
    field.evaluate("""field => {
        const file = new File(["a,b"], "large.csv"), chosen = new DataTransfer();
        chosen.items.add(Object.defineProperty(file, "size", {value: 600e6}));
        field.files = chosen.files;
        field.dispatchEvent(new Event("change", {bubbles: true}));
    }""")
    reason = visitor.page.get_by_role("alert").get_by_text("or smaller")
    assert reason.bounding_box()["width"] > 100


def test_a_paste_that_is_too_large_is_refused_with_the_limit(visitor):
    field = visitor.open().press("Paste").page.get_by_label("Cells copied")
    refusal = field.evaluate("""field => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "a,b".repeat(9e6));
        const paste = new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true});
        return field.dispatchEvent(paste) ? "" : field.validationMessage;
    }""")
    assert "up to 25 MB" in refusal
