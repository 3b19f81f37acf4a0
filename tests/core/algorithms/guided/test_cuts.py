import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lazypath.core.algorithms.guided.cuts import cut_text, round_cuts, roundness
from lazypath.core.data.attributes import Attribute, learn_attribute

NUMBER = Attribute("x", "number")


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (3, 4, "3"),
        (1.9, 3, "2"),
        (12, 90, "50"),
        (0.27, 0.34, "0.3"),
        (-7, 2, "0"),
        (48_120, 51_003, "50000"),
    ],
)
def test_a_cut_is_the_roundest_number_between_two_values(low, high, text):
    (cut,) = round_cuts(NUMBER, np.array([low, high], dtype=float))
    assert cut_text(NUMBER, float(cut)) == text


def test_rounder_cuts_rank_higher():
    assert (np.diff(roundness(NUMBER, np.array([0, 1000, 500, 700, 750, 751, 0.5]))) < 0).all()


def test_a_value_that_many_rows_have_is_cut_off_on_both_sides():
    hours = np.r_[np.linspace(1, 39.9, 300), np.full(500, 40), np.linspace(40.1, 99, 300)]
    cuts = round_cuts(NUMBER, hours)
    assert 40 in cuts and ((cuts >= 37) & (cuts < 40)).any()


@pytest.mark.parametrize(
    ("dates", "text"),
    [
        (["2023-11-20", "2024-02-03"], "2023-12-31"),
        (["2024-02-03", "2024-03-09"], "2024-02-29"),
        (["2024-02-03 08:30", "2024-02-04 17:00"], "2024-02-03 23:59:59"),
    ],
)
def test_a_date_is_cut_at_the_end_of_a_period(dates, text):
    attribute, cells = learn_attribute("day", pd.Series(pd.to_datetime(dates)))
    assert [cut_text(attribute, cut) for cut in round_cuts(attribute, cells).tolist()] == [text]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=20))
def test_the_printed_cuts_part_all_the_values_of_a_small_column(values):
    distinct = np.unique(values)
    cuts = [float(cut_text(NUMBER, cut)) for cut in round_cuts(NUMBER, np.array(values)).tolist()]
    assert (distinct[:-1] <= cuts).all() and (cuts < distinct[1:]).all()
