"""What a stored study and a visitor's own evaluation draw alike."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.evaluation import Ranking
from core.report.escape import markdown
from core.report.evaluation import duels_table, holm_table
from core.report.evaluation_figures import rank_figure

_TOOLS = {"displaylogo": False, "modeBarButtons": [["toImage"]]}


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLS)


def figures_table(frame: pd.DataFrame) -> None:
    """Names in the first column, and figures that are text already in the rest."""
    st.table(frame.map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")


def ranks(ranking: Ranking, key: str) -> None:
    chart(rank_figure(ranking), f"{key}-ranks")
    figures_table(holm_table(ranking))
    st.caption(
        "Holm's procedure compares each method with the best-ranked one, and allows for the number of "
        "comparisons. With few tables, even a large gap is not significant."
    )
    figures_table(duels_table(ranking))
    st.caption("On how many tables the row's method beats, equals and trails the column's.")
