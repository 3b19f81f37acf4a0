"""The tabs under the verdict. Only the open one is imported and drawn."""

from importlib import import_module

from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import open_tab, showing_errors

# Its name in links -> its title, and the module whose `draw(view)` fills it.
_TABS = {
    "steps": ("Steps", "explain.steps"),
    "neighbours": ("Neighbours", "explain.neighbours"),
    "costs": ("Costs", "explain.costs"),
    "what-if": ("What if", "analyst.what_if"),
    "evidence": ("Evidence", "analyst.evidence"),
    "flagged": ("Ranking", "analyst.flagged"),
    "many-rows": ("Many rows", "analyst.many_rows"),
    "export": ("Export", "analyst.export"),
}


def draw(view: View) -> None:
    if view.present or view.guessing:
        _draw("steps", view)
        return
    absent = {"neighbours": not view.trace.neighbors, "costs": not view.predictor.can_refit}
    titles = {name: title for name, (title, _) in _TABS.items() if not absent.get(name)}
    name, tab = open_tab(titles, key=state.TAB)
    with tab:
        _draw(name, view)


def _draw(name: str, view: View) -> None:
    with showing_errors():
        import_module(f"..{_TABS[name][1]}", __package__).draw(view)
