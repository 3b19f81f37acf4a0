from playwright.sync_api import expect

from lazypath.core.costs import read_costs


def type_into(visitor, grid, line, text):
    """Into the last column of a grid, whose heading is 35 pixels high and each line 28."""
    page = visitor.idle(jobs=True).page
    cells = page.locator(".dvn-scroller").nth(grid)
    position = {"x": cells.bounding_box()["width"] - 30, "y": 35 + 28 * line + 14}
    # While another grid has the focus, the first click only takes it from there.
    cells.click(position=position, delay=100)
    page.wait_for_timeout(500)
    cells.dblclick(position=position, delay=100)
    field = page.locator(".gdg-input")
    field.fill(text)
    field.press("Enter")


def test_costs_are_typed_refused_and_downloaded(new_visitor):
    visitor = new_visitor(height=2000).open(sample="weather", tab="costs")
    page = visitor.page
    type_into(visitor, 1, 0, "2.5")
    expect(page.get_by_text("2 tests, for 2.50 in all")).to_be_visible()
    expect(page.get_by_test_id("stPlotlyChart").first).to_contain_text("This path")
    type_into(visitor, 0, 0, "9")
    expect(page.get_by_test_id("stMain").get_by_text("Stop early, so that")).to_be_visible()
    expect(page.get_by_text("play is 'yes'")).to_be_visible()
    type_into(visitor, 0, 1, "3")
    expect(page.get_by_text("predicting 'yes' when it is 'yes' must be 0")).to_be_visible()
    costs = read_costs(visitor.download("All costs"))
    assert (dict(costs.mistakes), dict(costs.tests)) == ({("no", "yes"): 9}, {"outlook": 2.5})
    expect(page.get_by_test_id("stPlotlyChart").last).to_contain_text("Test nothing")
