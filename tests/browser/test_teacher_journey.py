"""A class: a lesson, the same case step by step, a guess, and a worksheet to take home."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from lazypath.core.lessons.worksheet import worksheet
from lazypath.core.report.lessons.worksheet import worksheet_html
from lazypath.core.workspace import Case, Instance, Source
from tests.documents import Page


def test_a_lesson_is_moved_and_opened_in_explain(visitor):
    page = visitor.open("learn").press("2 Hellinger", role="tab").page
    assert "Split_H is 0.4719" in visitor.text
    page.get_by_label("sunny: no", exact=True).fill("6")
    page.keyboard.press("Enter")
    # W_H-v = √(6/8) − √(2/9)
    expect(page.get_by_text("W_H-v is 0.3946")).to_be_visible()
    visitor.idle().press("Open this case in Explain")
    expect(page.get_by_test_id("stMain")).to_contain_text("Predicted from similar rows")
    expect(page.locator(".lp-scores")).to_contain_text("0.3946")

    visitor.press("Learn", role="link")
    expect(page.get_by_text("W_H-v is 0.3946")).to_be_visible()
    visitor.press("3 Rare classes", role="tab")
    page.get_by_role("slider").press("End")
    expect(page.get_by_text("information gain has switched")).to_be_visible()
    expect(page.locator(".js-plotly-plot .contourlayer")).to_have_count(2)


def test_a_class_guesses_the_split_and_takes_a_worksheet_home(visitor):
    page = visitor.open().page
    visitor.press("Guess the split", role="switch").press("Reveal the scores")
    expect(page.locator(".lp-scores")).to_contain_text("0.4719")

    visitor.press("Learn", role="link").press("Worksheet", role="tab").choose("Score by", "Information gain")
    expect(page.frame_locator("iframe").get_by_text("How to score a test: Information gain")).to_be_visible()
    sheet, key = (Page(visitor.download(name).decode()) for name in ("the worksheet", "the answer key"))
    assert [each.tables["step-1"][0][1][-1] for each in (sheet, key)] == ["", "0.2467"]


@pytest.mark.parametrize("case", [Case.suggested("weather"), Case(Source("parcels"), instance=Instance(13))])
def test_the_answer_is_never_printed_alone(visitor, case):
    sheet = worksheet(case.source.read(), case.instance, case.setup)
    for key in (False, True):
        visitor.page.set_content(worksheet_html(sheet, "Week 3", key=key))
        for paper in ("A4", "Letter"):
            pages = pypdfium2.PdfDocument(visitor.page.pdf(format=paper))
            last = pages[len(pages) - 1].get_textpage().get_text_range()
            assert last.index("The answer") > 100


def test_a_lesson_can_be_projected(visitor):
    page = visitor.open("learn", tab="backtracking", present=1).page
    expect(page.get_by_text("runs into an empty branch")).to_be_visible()
    visitor.press("Open in Explain: Information gain")
    expect(page).to_have_url(re.compile("sample=parcels.*present=1"))
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()


def test_another_row_is_chosen_without_leaving_the_presentation(visitor):
    for path in ("", "compare"):
        page = visitor.open(path, sample="weather", row=1, present=1).page
        page.get_by_role("spinbutton", name="Row").fill("7")
        page.keyboard.press("Enter")
        expect(page.locator(".lp-who")).to_have_text("Row 7")
        expect(page).to_have_url(re.compile("row=7.*present=1"))
