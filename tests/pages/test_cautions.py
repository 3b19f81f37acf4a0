"""Every page that shows results from a table says why they may mislead."""

import pytest

LEAKY = b"size,shop_id,refund,late\n" + b"".join(
    b"%d,%d,%s\n" % (row % 7, 100 + row % 17, b"paid,yes" if row % 3 else b"none,no") for row in range(90)
)


def assert_warned(app):
    table = app.case.source.read()
    (doubt,) = [each.evidence for each in table.warnings]
    warned = " ".join(each.value for each in app.warning).replace("\\", "")
    assert "may be an ID" in doubt and doubt in warned and table.leaks["refund"] in warned


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "tab"), [("compare", "row"), ("learn", "worksheet"), ("learn", "publish"), ("lab", "dirty-data")]
)
def test_a_leak_and_a_likely_id_are_named_and_can_be_ignored(open_app, page, tab):
    app = open_app(page, tab=tab).upload("mine.csv", LEAKY)
    assert_warned(app)
    next(each for each in app.button if each.key == "leak-refund").click().run()
    assert "refund" not in app.case.source.read().X


def test_an_evaluation_carries_its_tables_warnings(open_app):
    app = open_app("lab").upload("mine.csv", LEAKY).button_group("study").set_value("own").run()
    app.multiselect("trial-methods").set_value(["id3"])
    assert_warned(app.press("Cross-validate"))
    app.press("Stop")
