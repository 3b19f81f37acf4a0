"""What a screen reader says."""

from playwright.sync_api import expect

NAMES = ["loan_size", "a*b [$]", r"c\_d"]
TABLE = ",".join([*NAMES, "is_late\n"]).encode() + b"1,x,p,no\n9,y,q,yes\n2,x,q,no\n" * 4


def test_a_field_is_called_by_the_users_name_for_it(visitor):
    page = visitor.open().upload({"mine.csv": TABLE}).press("Enter values", role="radio").page
    for name in NAMES:
        expect(page.get_by_label(name, exact=True)).to_have_count(1)
    visitor.press("Export", role="tab")
    labels = page.locator("[aria-label]").evaluate_all("all => all.map(each => each.ariaLabel)")
    assert not [label for label in labels if "\\" in label.replace(NAMES[2], "")]
