"""Lazypath's app: `streamlit run app.py`."""

from pages.ui.navigation import navigation
from pages.ui.starting import load

page = navigation()
load()
page.run()
