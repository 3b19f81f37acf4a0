"""Why did this row get its label?"""

import streamlit as st

from core.report.escape import markdown
from core.report.wording import verdict
from pages.ui.frame import frame

view = frame()
st.header(markdown(verdict(view.trace).headline))
