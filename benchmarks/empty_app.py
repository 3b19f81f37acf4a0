"""The least that Streamlit can repaint: a button, and a number that it changes."""

import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Next")
st.text(st.session_state["clicks"])
