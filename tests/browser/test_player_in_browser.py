"""The player in Chromium: first where there is no server, and then in the app."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lazypath.core import LazyTreeClassifier
from lazypath.core.estimators import Setup
from lazypath.core.lessons.publishing import Lesson
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.html import report_html
from lazypath.core.report.lessons.published import lesson_html
from lazypath.core.workspace import Case, Instance, Source
from tests.cases import opened
from tests.hostile import ID, MARKUP, TARGET, assert_verbatim, hostile_table

# On the weather's new day: the label, the first score, the first test, and the length of the path.
ANSWERS = re.compile(r"Predicted|0\.4719|outlook = sunny|test outlook|Step [23]|of 3\b")
_SMALLEST_TYPE = """texts => Math.min(...texts.map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def step(page, number):
    return page.get_by_role("heading", name=f"Step {number}:")


def press(page, *names):
    for name in names:
        page.locator(".lp-player").get_by_role("button", name=name, exact=True).click()


def told(page):
    """All that can be seen, or heard with a screen reader."""
    drawn = page.locator(".lp-drawing [data-level]:not([hidden])").all_text_contents()
    return page.locator("body").aria_snapshot() + " ".join(drawn)


def trace_of(sample):
    return replace(opened(Case.suggested(sample))[2], of_sample=True)


@pytest.fixture
def saved(chromium, tmp_path):
    """Opens some HTML as a file. It may raise no error and ask for nothing."""
    contexts, faults = [], []

    def open_file(html, width=1280, **settings):
        (file := tmp_path / f"{len(contexts)}.html").write_text(html, encoding="utf-8")
        contexts.append(chromium.new_context(viewport={"width": width, "height": 720}, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url)
        )
        page.goto(file.as_uri())
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert not faults


def test_buttons_keys_and_nodes_move_along_the_path(saved):
    page = saved(trace_of("weather").to_html())
    press(page, "Next")
    expect(page.get_by_role("status")).to_contain_text("Step 2: test humidity 5 rows are here")
    press(page, "windy = TRUE")
    expect(page.get_by_role("combobox", name="Attribute")).to_contain_text("windy")
    expect(page.locator(".lp-formula")).to_have_count(4)
    page.keyboard.press("ArrowRight")
    expect(step(page, 3)).to_be_visible()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.locator(".lp-live [data-node='0']").click()
    expect(step(page, 1)).to_be_visible()
    page.get_by_role("combobox", name="Attribute").select_option("humidity")
    expect(page.get_by_role("row", name="high this row 4 3 7")).to_be_visible()


def test_play_walks_to_the_end_and_stops(saved):
    page = saved(trace_of("weather").to_html())
    page.clock.install()
    press(page, "Play")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(10_000)
    expect(step(page, 3)).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_rows_fly_unless_less_motion_is_asked_for(saved, motion):
    page = saved(trace_of("parcels").to_html(), reduced_motion=motion)
    moving = page.locator(".lp-live").evaluate("""player => {
        player.querySelector('[data-do=next]').click();
        return player.querySelector("[data-level='1']").getAnimations({subtree: true}).length }""")
    assert moving >= 8 if motion == "no-preference" else moving == 0


def test_a_phone_needs_no_sideways_scrolling(saved):
    page = saved(trace_of("heart-disease").to_html(), width=360)
    for tab in ("Scores", "Working", "Cost table"):
        press(page, tab)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_two_players_in_a_notebook_keep_apart_and_show_every_step_without_scripts(saved):
    cells = "<meta charset=utf-8>" + trace_of("weather")._repr_html_() + trace_of("parcels")._repr_html_()
    page = saved(cells)
    expect(page.locator(".lp-live")).to_have_count(2)
    page.get_by_role("button", name="Step 1").last.press("ArrowRight")
    expect(page.get_by_role("heading", level=3)).to_have_text(
        ["Step 1: test outlook", "Step 2: the path ends"]
    )
    expect(saved(cells, java_script_enabled=False).get_by_role("heading", level=3)).to_have_count(5)


def test_a_report_has_the_player_and_prints_every_step(saved):
    table, _, trace = opened(case := Case.suggested("weather"))
    page = saved(report_html(Findings(case, table, trace)))
    press(page, "Next")
    steps = page.get_by_role("heading", name=re.compile(r"Step \d:"))
    expect(steps).to_have_count(1)
    page.emulate_media(media="print")
    expect(steps).to_have_count(3)


def test_a_vote_leads_to_each_of_its_paths(saved):
    trace = opened(Case(Source("iris"), Setup("lazy-forest", {"paths": 3}), Instance(70)))[2]
    page = saved(trace.to_html())
    press(page, "Path 3")
    expect(step(page, 1)).to_contain_text(trace.members[2].trace.path[0].attribute)


def test_a_lesson_hides_each_answer_until_it_is_revealed(saved):
    case = Case.suggested("weather")
    lesson = Lesson(case.source, (case.instance, Instance(7)), (Setup(), Setup.named("info-gain")))
    page = saved(lesson_html(lesson, case.source.read()))
    page.get_by_role("switch", name="Guess the split").click()
    page.reload()
    press(page, "humidity")
    for key in ("ArrowRight", "p"):
        page.keyboard.press(key)
    assert "high this row 4 3 7" in told(page) and not ANSWERS.search(told(page))
    assert page.locator(".lp-drawing").bounding_box()["height"] < 130
    press(page, "Reveal the scores")
    expect(page.get_by_role("status")).to_contain_text("Not this time. humidity ranks 2 of 4")
    assert "0.4719" in told(page) and not re.search("Predicted|rate of", told(page))
    press(page, "Next", "Reveal the scores", "Next")
    expect(page.get_by_role("heading", name="Predicted")).to_be_visible()
    page.get_by_role("combobox", name="Criterion").select_option("Information gain")
    expect(page.get_by_text("Which one has the best Gain?")).to_be_visible()
    assert "Predicted" not in told(page)
    page = saved(lesson_html(replace(lesson, guess=True), case.source.read()))
    expect(step(page, 1)).to_contain_text("which attribute")


def test_hostile_names_stay_text(saved):
    frame = hostile_table().drop(columns=ID)
    page = saved(
        LazyTreeClassifier()
        .fit(frame.drop(columns=TARGET), frame[TARGET])
        .explain_row(0)
        .to_html(list_rows=True)
    )
    for tab in ("Scores", "Cost table", "Working"):
        press(page, tab)
        assert_verbatim(page.locator(".lp-live .lp-detail").inner_text())
    page.get_by_role("combobox", name="Attribute").select_option(MARKUP[1])
    expect(page.locator("figcaption").first).to_contain_text(MARKUP[1])
    expect(page.locator("img")).to_have_count(0)


def test_steps_need_no_reply_and_late_replies_undo_none(visitor):
    page = visitor.open(sample="heart-disease").idle(jobs=True).delay(2000).page
    for number in (2, 3):
        press(page, "Next")
        expect(page.get_by_role("table", name="Every attribute's scores")).to_be_visible(timeout=500)
        assert step(page, number).is_visible() and not page.locator(".lp-panel[aria-busy=true]").count()
        page.wait_for_timeout(1400)
    assert step(page, 3).is_visible()
    expect(page).to_have_url(re.compile("step=3"))
    visitor.delay(0).idle()
    page.reload()
    expect(step(page, 3)).to_be_visible()


def test_the_app_sends_detail_when_it_is_asked_for(visitor):
    page = visitor.open(sample="parcels", row=14, criterion="info-gain").page
    page.get_by_role("switch", name="D_H, W_H-v and Split_H").click()
    expect(page.get_by_role("columnheader", name="W_H-v")).to_be_visible()
    press(page, "Rows here")
    expect(page.get_by_role("cell", name="P-101")).to_be_visible()
    press(page, "Working", "Ignore this column")
    expect(page).to_have_url(re.compile("ignore.*route"))
    expect(step(page, 1)).not_to_contain_text("route")


def test_no_route_gives_the_answer_away(visitor):
    page = visitor.open(step=3).page
    assert ANSWERS.search(told(page))
    page.get_by_role("switch", name="Guess the split").click()
    routes = [
        lambda: None,
        lambda: page.keyboard.press("ArrowRight"),
        page.reload,
        lambda: visitor.press("Learn", role="link").press("Explain", role="link"),
        lambda: visitor.press("Present"),
        lambda: page.goto(page.url),
    ]
    for take in routes:
        take()
        visitor.idle()
        expect(step(page, 1)).to_contain_text("which attribute would you test?")
        assert not ANSWERS.search(told(page))
    press(page, "outlook", "Reveal the scores")
    expect(page.locator(".lp-outcome")).to_contain_text("The path tests outlook, with Split_H 0.4719.")
    visitor.press("Leave")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_the_drawing_follows_a_change_of_theme(visitor):
    page = visitor.open().page
    leaf = page.locator(".lp-label text").last
    expect(leaf).to_have_css("color", "rgb(28, 35, 51)")
    page.emulate_media(color_scheme="dark")
    expect(leaf).to_have_css("color", "rgb(230, 233, 240)")
    assert leaf.evaluate("text => getComputedStyle(text).fill") in ("currentcolor", "rgb(230, 233, 240)")


@pytest.mark.parametrize("sample", ["weather", "heart-disease", "german-credit"])
def test_the_first_screen_has_the_verdict_the_path_and_the_top_scores(new_visitor, sample):
    page = new_visitor(height=720).open(sample=sample).page
    scores = page.locator(".lp-scores tbody tr")
    for part in (
        page.locator(".lp-verdict h2"),
        page.locator("[data-node='1']"),
        scores.first,
        scores.nth(1),
    ):
        expect(part).to_be_in_viewport(ratio=0.95)


def test_a_long_path_stays_readable_and_keeps_its_step_in_sight(visitor):
    page = visitor.open(sample="german-credit", row=2, criterion="gain-ratio", step=30).page
    assert page.locator(".lp-node text").evaluate_all(_SMALLEST_TYPE) >= 9.5
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-node='30'].lp-here")).to_be_in_viewport(ratio=0.95)


def test_a_presented_step_fits_a_projector(new_visitor):
    page = new_visitor(height=720).open(present=1, sample="parcels", row=14, step=2).page
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for part in (page.locator("[data-node='2']"), page.locator(".lp-scores")):
        expect(part).to_be_in_viewport(ratio=0.95)
    assert page.locator(".lp-story p").first.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") >= 18


def test_a_phone_shows_the_verdict_and_the_start_of_the_path(new_visitor):
    page = new_visitor(width=390, height=844).open(sample="parcels").page
    for part in (page.locator(".lp-verdict h2"), page.locator("[data-node='0']")):
        expect(part).to_be_in_viewport(ratio=0.95)
