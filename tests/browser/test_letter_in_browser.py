import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lazypath.core.report.letter.letter import Changes
from lazypath.core.report.letter.reasons import Fact, Reasons
from lazypath.core.workspace import Case, load_workspace
from lazypath.core.workspace.letter_wording import LONGEST
from tests.core.report.test_letter import letter_of


def printed_pages(chromium, html):
    """On A4, and on US Letter."""
    page = chromium.new_page()
    page.set_content(html)
    counts = [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]
    page.close()
    return counts


def test_a_loan_officer_goes_from_a_scored_table_to_a_printed_letter(visitor, chromium):
    page = visitor.open(sample="scored-loans", row=6).press("Export", "tab").page
    page.get_by_text("Write the letter").click()
    letter = visitor.idle().page.frame_locator("iframe").first.locator("main")
    expect(letter).to_contain_text("Reference: L-1006")

    def write(label, text):
        page.get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Enter")
        visitor.idle()

    write("The decision that", "We cannot offer you this loan.")
    page.get_by_text("Names and units").click()
    write("Name of late payments", "payments made late")
    expect(letter).to_contain_text("Payments made late: ")

    html = visitor.download("Letter (HTML)").decode()
    assert "We cannot offer you this loan." in html and printed_pages(chromium, html) == [1, 1]
    assert load_workspace(visitor.download("Workspace")).wording.column("late payments").name

    frame = page.frames[-1]
    frame.evaluate("() => { window.addEventListener('beforeprint', () => window.printed = true) }")
    frame.get_by_role("button", name="Print").click()
    assert frame.evaluate("window.printed")


@pytest.mark.parametrize("part", [0.1, 0.25, 0.4, 0.6, 1])
def test_a_letter_with_long_wording_still_fits_one_page(chromium, part):
    long = {kind: ("several words " * 30)[: int(most * part)] for kind, most in LONGEST.items()}
    name, value, sentence = long["name"], long["value"], "A sentence of the letter's own. " * 5
    change = f"{name} had been {value} instead of {value}"
    letter = replace(
        letter_of(Case.suggested("weather")),
        **{kind: long[kind] for kind in ("sender", "subject", "contact")},
        reference=value,
        addressee=long["sender"],
        decision=long["label"],
        basis=f"This is based on a computer model. Its result for {name} was {value}.",
        reasons=Reasons(sentence, (Fact(name, f"{value}, which is not {value}."),) * 4, (sentence,) * 2),
        changes=Changes(
            "We asked the model again.",
            (f"If {change}, and {change}, the result would have been {value}.",) * 3,
            (name * 6, sentence, sentence),
        ),
    )
    assert printed_pages(chromium, letter.to_html()) == [1, 1]
