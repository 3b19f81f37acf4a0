"""Why did this row get its label?"""

from pages.ui.explain import tabs, verdict
from pages.ui.explain.row_bar import row_bar
from pages.ui.explain.suggestions import suggestions
from pages.ui.frame import frame

view = frame()
if not view.present:
    suggestions(view)
    row_bar(view)
record = verdict.draw(view)
tabs.draw(view)
verdict.fill_in_record(view, record)
