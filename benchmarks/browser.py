"""How soon Chromium has painted a start and a click, beside an empty Streamlit app with the same settings."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from .figures import Figure, within
from .server import QUIET, serve
from .tables import NoData, uci

_EMPTY, _PEER = "benchmarks/empty_app.py", "an empty Streamlit app"
_PATH, _COUNTER = "body:has(.lp-verdict) .st-key-path svg .node", "[data-testid=stText]"
_STARTS, _CLICKS = 5, 21
_PATIENCE = 120_000

# Notes when the visitor last acted, and when the frame after the page's last change was painted.
_WATCH = """() => {
    for (const kind of ['click', 'keydown'])
        addEventListener(kind, event => { window.acted = event.timeStamp }, true);
    const note = () => requestAnimationFrame(() => setTimeout(() => { window.painted = performance.now() }));
    new MutationObserver(note).observe(
        document.querySelector('[data-testid=stMain]'),
        {subtree: true, childList: true, characterData: true, attributes: true},
    );
    note();
}"""
_AT_REST = """() => document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [class*=st-key-working-]')
    && performance.now() - window.painted > 500"""
_CHANGED = "([selector, before]) => document.querySelector(selector)?.textContent !== before"


def measure() -> Iterator[Figure]:
    if not (program := shutil.which("chromium")):
        raise NoData("Chromium is not on the PATH")
    adult = uci("adult")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        starts = [
            (_start(browser, "app.py", _PATH), _start(browser, _EMPTY, _COUNTER)) for _ in range(_STARTS)
        ]
        ours, peer = map(median, zip(*starts, strict=True))
        yield within("Cold start to the first painted path and verdict", ours, _PEER, peer, 3)
        with serve(LAZYPATH_OPEN=str(adult)) as app, serve(_EMPTY) as empty:
            yield from _clicks(_open(browser, app.address, _PATH), _open(browser, empty.address, _COUNTER))


def _open(browser: Browser, address: str, awaited: str) -> Page:
    """A page with nothing cached, once `awaited` is painted."""
    page = browser.new_page(viewport=ViewportSize(width=1280, height=800))
    page.set_default_timeout(_PATIENCE)
    page.goto(address, wait_until="commit")
    page.wait_for_function("selector => document.querySelector(selector)", arg=awaited)
    return page


def _start(browser: Browser, script: str, awaited: str) -> float:
    start = perf_counter()
    with serve(script) as server, _open(browser, server.address, awaited):
        return perf_counter() - start


def _clicks(app: Page, empty: Page) -> Iterator[Figure]:
    """The three kinds of click take turns, so that a busy moment slows them alike. No row is seen twice."""
    for page in (app, empty):
        page.evaluate(_WATCH)
        page.wait_for_function(_AT_REST, polling=100)
    number = app.locator(".st-key-row input")
    step = app.locator(".st-key-stepper").get_by_role("button", name="Next")
    repaint = empty.get_by_role("button", name="Next")
    rows: list[float] = []
    steps: list[float] = []
    repaints: list[float] = []
    while len(steps) < _CLICKS:
        number.fill(str(len(rows) + 2))
        rows.append(_painted(app, partial(number.press, "Enter"), ".lp-who"))
        repaints.append(_painted(empty, repaint.click, _COUNTER))
        if step.is_enabled():
            steps.append(_painted(app, step.click, ".lp-step h3"))
    yield within("Next step on Adult", median(steps), _PEER, median(repaints), 2)
    yield within("Next row on Adult", median(rows), _PEER, median(repaints), 2)


def _painted(page: Page, act: Callable[[], object], changing: str) -> float:
    """Seconds from the click to the last paint that it causes, charts included."""
    before = page.text_content(changing)
    act()
    page.wait_for_function(_CHANGED, arg=[changing, before], polling=100)
    page.wait_for_function(_AT_REST, polling=100)
    return page.evaluate("window.painted - window.acted") / 1000
