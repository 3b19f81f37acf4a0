"""A trace as the named pieces of HTML that the player's script shows.

A path's `stage` holds its drawing and every step's story. A panel is named by its `Place`. The app sends the
pieces that are in view, and a saved page holds them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from markupsafe import Markup

from lazypath.core.report.common.numbers import amount, count, counted, listed, percent, shortened
from lazypath.core.report.common.templates import ASSETS, environment
from lazypath.core.report.path import method_wording
from lazypath.core.report.path.marks import OTHER_CLASSES, class_symbols
from lazypath.core.report.path.measures import measures
from lazypath.core.report.path.svg import inline_svg
from lazypath.core.report.path.tables import shared_conditions
from lazypath.core.trace import SIGNS, Trace, rule_text

from .panels import Listing, Panels
from .story import story

TABS = {
    "scores": "Scores",
    "distribution": "Distribution",
    "working": "Working",
    "costs": "Cost table",
    "rows": "Rows here",
}
_SCORED = ("scores", "working")
# What a saved page holds. The trace's JSON has the rest.
_SAVED_WORKINGS, _SAVED_PATHS = 240, 10
_MOST_SHARED = 6
# How many steps on either side get their panel. Most rows are left before their later steps are opened.
_NEAR, _NEAR_AT_FIRST = 15, 2


@cache
def asset(name: str) -> Markup:
    return Markup((ASSETS / "player" / name).read_text(encoding="utf-8"))


@cache
def macros(name: str) -> Any:
    helpers = {each.__name__: each for each in (amount, count, counted, listed, percent, shortened)}
    template = environment().get_template(f"player/{name}.html.jinja")
    return template.make_module({**helpers, "other_classes": OTHER_CLASSES})


@dataclass(frozen=True)
class Place:
    """Where the player stands. `path` is 0 for the trace itself, and from 1 for the paths of a vote."""

    path: int = 0
    step: int = 0
    tab: str = "scores"
    hellinger: bool = False
    item: int = 0

    @property
    def name(self) -> str:
        """The script builds the same name."""
        return f"{self.path}/{self.step}/{self.tab}/{int(self.hellinger and self.tab in _SCORED)}/{self.item}"


@dataclass(frozen=True, eq=False)
class Player:
    """With a `listing`, each step can list its rows. `in_app` adds the buttons that need the app."""

    trace: Trace
    listing: Listing | None = None
    in_app: bool = False

    @property
    def paths(self) -> list[Trace]:
        members = self.trace.members if self.in_app else self.trace.members[:_SAVED_PATHS]
        return [self.trace, *(each.trace for each in members)]

    def shell(self, *, whole: bool = False) -> Markup:
        """The controls. With `whole` also the path and its scores, for print and for a page that runs no script."""
        titles = [
            f"Path {number} gives '{path.label_name}': {shortened(rule_text(path.path, SIGNS) or 'no test', 80)}"
            for number, path in enumerate(self.paths[1:], 1)
        ]
        return macros("player").shell(titles, self.in_app, self.stage(0, whole=True) if whole else "")

    def stage(self, path: int, *, whole: bool = False) -> Markup:
        trace, steps = self.paths[path], []
        for i, step in enumerate(trace.steps):
            panels = self._panels(Place(path, i))
            scores = self.panel(Place(path, i)) if whole and step.candidates else ""
            steps.append((story(trace, i), self._tabs(panels), bool(panels.items("guess")), scores))
        aside = measures(trace, hellinger=True).aside and any(
            each.hellinger for step in trace.steps for each in step.candidates
        )
        notes = " ".join(trace.notes) if path else ""
        return macros("player").stage(Markup(inline_svg(trace)), steps, TABS, aside, notes, self._vote(trace))

    def _vote(self, trace: Trace) -> Markup:
        if not trace.members:
            return Markup()
        symbols, total = class_symbols(trace.classes), sum(each.weight for each in trace.members)
        shares = [
            (name, symbols[name], part) for name, part in method_wording.vote_shares(trace).items() if part
        ]
        members = [
            (each.trace, each.weight / total, rule_text(each.trace.path, SIGNS) or "no test")
            for each in trace.members
        ]
        shared = shared_conditions(trace)[:_MOST_SHARED]
        return macros("player").vote(trace.label_name, shares, shared, members, len(self.paths) - 1)

    def _panels(self, place: Place) -> Panels:
        trace = self.paths[place.path]
        steps = sum(len(each.steps) for each in self.paths)
        most = None if self.in_app else max(_SAVED_WORKINGS // steps, 3)
        return Panels(trace, place.step, place.hellinger, self.listing, most)

    def _tabs(self, panels: Panels) -> list[str]:
        """A step with no scores opens on its rows, if they can be listed."""
        tabs = [tab for tab in TABS if panels.items(tab)]
        return sorted(tabs, key=lambda tab: tab == "costs")

    def attribute(self, place: Place) -> str:
        """The one whose working is at `place`."""
        return self._panels(place).attributes[place.item].attribute

    def panel(self, place: Place) -> Markup:
        return self._drawn(self._panels(place), place)

    def _drawn(self, panels: Panels, place: Place) -> Markup:
        values = getattr(panels, place.tab)(place.item)
        return getattr(macros("panels"), place.tab)(in_app=self.in_app, **values)

    def in_view(self, place: Place, *, guessing: bool = False, at_first: bool = False) -> Iterator[Place]:
        """The panel at `place`, and the one that each step near it opens on, so that stepping need not wait.

        `at_first`, before the visitor has done anything with this trace, fewer steps count as near.
        """
        near = _NEAR_AT_FIRST if at_first else _NEAR
        for i in range(len(self.paths[place.path].steps))[max(place.step - near, 0) : place.step + near + 1]:
            panels = self._panels(first := replace(place, step=i, item=0))
            if guessing and panels.items("guess"):
                yield replace(first, tab="guess")
            if tab := place.tab if panels.items(place.tab) else next(iter(self._tabs(panels)), ""):
                yield replace(first, tab=tab)
            if i == place.step and place.item and place.item in panels.items(place.tab):
                yield place

    def pieces(self) -> dict[str, str]:
        """All that a saved page can show."""
        found: dict[str, str] = {}
        for path, trace in enumerate(self.paths):
            found[str(path)] = self.stage(path)
            aside = (False, True) if measures(trace, hellinger=True).aside else (False,)
            for first in (Place(path, i, hellinger=each) for i in range(len(trace.steps)) for each in aside):
                panels = self._panels(first)
                for tab in _SCORED if first.hellinger else (*TABS, "guess"):
                    places = (replace(first, tab=tab, item=item) for item in panels.items(tab))
                    found |= {place.name: self._drawn(panels, place) for place in places}
        return found
