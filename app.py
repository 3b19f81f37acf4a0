"""Lazypath's app: `streamlit run app.py`."""

from pages.ui.navigation import navigation
from pages.ui.starting import load
from pages.ui.turns import turn

page = navigation()
load()
with turn():
    page.run()
