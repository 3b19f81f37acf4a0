"""How soon Chromium has painted a start and a click, beside an empty Streamlit app with the same settings."""

import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser, Page, ViewportSize, expect, sync_playwright

from .figures import Figure, within
from .server import QUIET, serve
from .tables import NoData, uci

_EMPTY, _PEER = "benchmarks/empty_app.py", "an empty Streamlit app"
_PATH, _COUNTER = ".lp-player svg", "[data-testid=stText]"
_NEXT, _TITLE = ".lp-player [data-do=next]", ".lp-story:not([hidden]) h3"
_STARTS, _CLICKS, _ROWS = 5, 15, 30_000
_PATIENCE = 120_000

# Notes when the visitor last acted, and when the frame after the page's last change was painted.
_WATCH = """() => {
    for (const kind of ['click', 'keydown'])
        addEventListener(kind, event => { window.acted = event.timeStamp }, true);
    const note = () => requestAnimationFrame(() => setTimeout(() => { window.painted = performance.now() }));
    const main = document.querySelector('[data-testid=stMain]'), watched = new WeakSet();
    const watch = root => watched.has(root) || watched.add(root) && new MutationObserver(note).observe(
        root, {subtree: true, childList: true, characterData: true, attributes: true},
    );
    // The player lies in a shadow root, which an observer of the page does not see.
    const shadows = () => [...main.querySelectorAll('*')].flatMap(each => each.shadowRoot ?? []);
    window.watch = () => [main, ...shadows()].forEach(watch);
    window.watch();
    note();
}"""
_AT_REST = """() => document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [class*=st-key-working-]')
    && performance.now() - window.painted > 500"""
# A step is over with the first frame after its click. The report that updates the link comes later, unseen.
_STEP = """() => addEventListener('click', event => requestAnimationFrame(() => setTimeout(() => {
    window.stepped = performance.now() - event.timeStamp;
})), {capture: true, once: true})"""


# Time enough for the report of a step to be sent and answered.
_REPORT_MS = 2_000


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
            yield _without_server(browser, app.address)


def _open(browser: Browser, address: str, awaited: str) -> Page:
    """A page with nothing cached, once `awaited` is painted."""
    page = browser.new_page(viewport=ViewportSize(width=1280, height=800))
    page.set_default_timeout(_PATIENCE)
    page.goto(address, wait_until="commit")
    page.wait_for_selector(awaited, state="attached")
    return page


def _start(browser: Browser, script: str, awaited: str) -> float:
    start = perf_counter()
    with serve(script) as server, _open(browser, server.address, awaited):
        return perf_counter() - start


def _clicks(app: Page, empty: Page) -> Iterator[Figure]:
    """The kinds of click take turns, so that a busy moment slows them alike. No row is seen twice."""
    for page in (app, empty):
        page.evaluate(_WATCH)
        page.wait_for_function(_AT_REST, polling=100)
    number, repaint = app.get_by_role("spinbutton", name="Row"), empty.get_by_role("button", name="Next")
    times: dict[str, list[float]] = {"step": [], "next": [], "other": [], "empty": []}
    for row in random.Random(0).sample(range(10, _ROWS, 10), _CLICKS):
        for kind, wanted in (("other", row), ("next", row + 1)):
            number.fill(str(wanted))
            times[kind].append(_painted(app, partial(number.press, "Enter"), ".lp-who"))
            times["empty"].append(_painted(empty, repaint.click, _COUNTER))
            if app.locator(_NEXT).is_enabled():
                times["step"].append(_stepped(app))
    step, following, other, peer = map(median, times.values())
    yield within("Next step on Adult", step, _PEER, peer, 1).listed()
    yield within("Next row on Adult", following, _PEER, peer, 5).listed()
    yield within("Any other row on Adult", other, _PEER, peer, 5).listed()


def _painted(page: Page, act: Callable[[], object], changing: str) -> float:
    """Seconds from the click to the last paint that it causes."""
    page.evaluate("window.watch()")
    before = page.text_content(changing) or ""
    act()
    expect(page.locator(changing)).not_to_have_text(before, timeout=_PATIENCE)
    page.wait_for_function(_AT_REST, polling=100)
    return page.evaluate("window.painted - window.acted") / 1000


def _stepped(page: Page) -> float:
    before = page.text_content(_TITLE)
    page.evaluate(_STEP)
    page.click(_NEXT)
    if page.text_content(_TITLE) == before:
        raise RuntimeError("Next did not show the next step at once.")
    page.wait_for_function(_AT_REST, polling=100)
    return page.evaluate("window.stepped") / 1000


def _without_server(browser: Browser, address: str) -> Figure:
    """Go through a whole path while only the report of its first step reaches the server."""
    page = _open(browser, address, _PATH)
    titles = [page.text_content(_TITLE)]
    waits = 0
    while page.locator(_NEXT).is_enabled():
        page.click(_NEXT)
        titles.append(page.text_content(_TITLE))
        waits += titles[-1] == titles[-2] or bool(page.locator(".lp-player [aria-busy=true]:visible").count())
        if len(titles) == 2:
            page.wait_for_timeout(_REPORT_MS)
            page.wait_for_selector("[data-test-script-state=notRunning]")
            page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    return Figure(
        f"Of {len(titles) - 1} steps, those that wait for the server, which hears only of the first",
        str(waits),
        "",
        "",
        "none",
        not waits,
    )
