"""The Explain page: choosing a row, the verdict, and stepping along the path."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from lazypath.core.estimators import METHODS, Setup
from lazypath.core.samples import SAMPLES
from lazypath.pages.ui.option_labels import OPTIONS
from tests.documents import read


def said(app):
    return read(app.words)


def picture(app):
    return read(app.players[0].partition("</svg>")[0])


def field(app, label):
    (found,) = [each for each in (*app.main.selectbox, *app.main.text_input) if each.label == label]
    return found


def test_it_opens_on_the_textbook_numbers(open_app):
    text = said(open_app().settle())
    assert "play is 'no'" in text
    assert (
        "Because outlook is 'sunny' and humidity is 'high'. All 3 rows at the end of this path were 'no'"
        in text
    )
    assert "No row was left out of training: all 14 were used." in text
    # By hand: sunny holds 3 of the 5 noes and 2 of the 9 yeses, rainy 2 and 3, overcast 0 and 4.
    d_h = sum(((no / 5) ** 0.5 - (yes / 9) ** 0.5) ** 2 for no, yes in [(3, 2), (2, 3), (0, 4)]) ** 0.5
    w_hv = (3 / 5) ** 0.5 - (2 / 9) ** 0.5
    assert f"outlook = sunny ★ Chosen|{(d_h * w_hv) ** 0.5:.4f}||{d_h:.4f}|{w_hv:.4f}|" in text
    assert "raised the rate of 'no' from 5 of 14 rows (36%) to 3 of 5 (60%)" in text
    assert "On held-out rows (leave-one-out" in text


def test_another_criterion_leads_with_its_own_score(open_app):
    app = open_app()
    app.radio(key="method").set_value("info-gain").run()
    assert "outlook = sunny ★ Chosen|0.2467|" in said(app)


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_suggestion_opens_at_the_step_that_it_promises(open_app, sample, no_held_out_record):
    app = open_app(sample=sample.name)
    for suggestion in reversed(sample.suggestions):
        app.button_group(key="suggestion").set_value(suggestion.text).run()
        assert app.case.instance.row == (suggestion.row and suggestion.row - 1)
        if suggestion.shows:
            assert suggestion.shows in [event.kind for event in app.trace.steps[app.case.step].events]


def test_the_opening_screen_leads_to_a_backtrack_that_hellinger_avoids(open_app):
    app = open_app()
    app.button_group(key="suggestion").set_value("See a backtrack").run()
    assert "Backtrack. The test on carrier is a dead end" in said(app)
    assert "Dead end" in picture(app) and "back to step 2" in picture(app)
    app.radio(key="method").set_value("hellinger").run()
    assert "Dead end avoided" in picture(app) and "back to step" not in picture(app)


def test_a_button_finds_the_next_backtrack_and_stays_put_if_there_is_none(open_app):
    app = open_app(sample="parcels", row=13, criterion="info-gain").press("Next backtrack").settle()
    assert app.case.instance.row == 13
    assert "Backtrack." in said(app)
    app = open_app(sample="iris", row=1).press("Next backtrack")
    assert app.settle().case.instance.row == 0


def test_a_row_is_found_by_its_number_or_its_id(open_app):
    app = open_app(sample="parcels")
    app.number_input(key="row").set_value(3).run()
    assert "Row 3 was left out of training, which used 23 other rows." in said(app)
    app.text_input(key="row-id").set_value("P-107").run()
    assert "Row 7 (P-107)" in said(app)
    app.number_input(key="row").set_value(25).run()
    assert "There is no row 25: the rows run from 1 to 24." in said(app)
    assert app.number_input(key="row").value == 7


def test_the_rows_listed_as_wrong_are_those_that_the_record_counts(open_app):
    app = open_app(sample="iris", row=71)
    app.button_group(key="row-panel").set_value("browse").run()
    field(app, "Rows to list").set_value("wrong").run().settle()
    wrong = app.dataframe[0].value
    assert (wrong["species"] != wrong["Predicted"]).all()
    given, right = re.search(r"'virginica' (\d+) times, .* agreed (\d+) times", said(app)).groups()
    assert (wrong["Predicted"] == "virginica").sum() == int(given) - int(right) > 0


def test_rows_of_a_second_file_are_explained_from_the_whole_table(open_app):
    app = open_app()
    app.button_group(key="row-panel").set_value("browse").run()
    days = b"windy,humidity,outlook,temperature\nTRUE,high,overcast,hot\nTRUE,high,sunny,cool\n"
    app.main.file_uploader[0].set_value([("days.csv", days, "text/csv")]).run()
    assert "Row 1 of days.csv" in said(app) and "play is 'yes'" in said(app)
    app.number_input(key="row").set_value(2).run()
    assert "play is 'no'" in said(app) and "all 14 were used" in said(app)


def test_entered_values_may_be_blank_but_a_number_must_be_one(open_app):
    app = open_app(sample="iris", row=1)
    app.button_group(key="row-panel").set_value("values").run()
    field(app, "petal length (cm)").set_value("")
    app.press("Explain these values")
    assert "No candidate: this row's value is missing (petal length (cm))" in said(app)
    before = app.case
    for text in ("wide", "inf"):
        field(app, "petal width (cm)").set_value(text)
        app.press("Explain these values")
        assert "petal width (cm)" in app.error[0].value
        assert app.case == before


def test_a_bad_option_is_named_and_changes_nothing(open_app):
    app = open_app()
    before = app.case
    app.session_state["options"] = True
    app.run().text_input(key="option-max_depth").set_value("many")
    app.session_state["options"] = True
    assert "many" in app.run().error[0].value
    assert app.case == before


def test_an_option_over_the_servers_limit_changes_nothing(open_app, monkeypatch):
    monkeypatch.setenv("LAZYPATH_MAX_NEIGHBORS", "10")
    app = open_app()
    before = app.case
    app.session_state["options"] = True
    app.run().text_input(key="option-neighbors").set_value("11")
    app.session_state["options"] = True
    assert "over the limit of 10" in app.run().error[0].value
    assert app.case == before


def test_the_sidebar_has_a_label_for_every_option_and_no_other():
    assert set(OPTIONS) == {option for method in (None, *METHODS) for option in Setup(method).settings}


def test_neighbours_are_listed_nearest_first_beside_the_walk_on_all_rows(open_app, no_held_out_record):
    app = open_app(sample="iris", row=71, method="local-ldtree", tab="neighbours")
    rows = app.dataframe[0].value
    assert len(rows) == 30 and rows["Distance"].is_monotonic_increasing
    assert rows["Matches the rule"].sum() == app.trace.steps[-1].size
    near, everyone = app.players
    assert "30 rows" in near and "149 rows" in everyone
    assert "Neighbours" not in [tab.label for tab in open_app().tabs]


def test_a_near_tie_that_was_given_up_can_be_opened(open_app, no_held_out_record):
    app = open_app(sample="heart-disease", row=8, method="lazydt-1996")
    assert "Tried and given up" in picture(app)
    assert "near enough to the best to be followed to its end" in said(app)
    assert "thal ≠ normal leaves " in said(app)


def test_a_forest_shows_its_vote(open_app, no_held_out_record):
    app = open_app(sample="iris", row=71, method="lazy-forest")
    paths = [member.trace for member in app.trace.members]
    agreeing = sum(path.label == app.trace.label for path in paths)
    assert f"{agreeing} of 25 paths ended in '{app.trace.label}'" in said(app)
    assert f"Path 25|{paths[24].label}|4%|" in said(app)


def test_presenting_drops_all_but_the_answer_and_the_step(open_app):
    app = open_app(present=1)
    assert not app.sidebar.children and not app.tabs
    assert "Step 1: test outlook" in said(app)


def test_the_held_out_record_stands_beside_chance(open_app):
    # 5 of the 14 days are 'no'.
    assert "3 times (75%, against 36% by chance)" in open_app().settle().words


def noise_file(rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=["a", "b", "c"])
    return frame.assign(kind=random.choice(["x", "y"], rows)).to_csv(index=False).encode()


def test_an_upload_opens_with_the_method_that_suits_its_size(open_app, no_held_out_record):
    app = open_app().upload("small.csv", noise_file(99))
    assert app.case.setup.method is None
    app.upload("large.csv", noise_file(100))
    assert app.case.setup.method == "guided" and "Too few cases to tell" in said(app)
    assert app.radio("method").set_value("hellinger").run().case.setup.method is None


def test_a_rule_can_be_taken_away_as_sql_and_pandas_with_its_rows(open_app, no_held_out_record):
    app = open_app(sample="weather", tab="evidence")
    sql, pandas = (each.value for each in app.code)
    assert sql == """"outlook" = 'sunny' AND "humidity" = 'high'"""
    assert pandas == "df[(df['outlook'] == 'sunny') & (df['humidity'] == 'high')]"
    assert app.dataframe[0].value["Row"].tolist() == [1, 2, 8]


def test_the_player_follows_a_change_of_costs(open_app, no_held_out_record):
    prices = [json.dumps({"format_version": 1, "tests": {"outlook": price}}) for price in (0, 9)]
    stages = [open_app(sample="weather", criterion="benefit", costs=each, row=3).players for each in prices]
    assert ["test outlook" in each[0] for each in stages] == [True, False]
