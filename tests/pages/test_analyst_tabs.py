"""What if, Evidence, Many rows and Export."""

import re

import pytest

from tests.cases import LOANS, SHOPS

pytestmark = [
    pytest.mark.usefixtures("no_held_out_record"),
    pytest.mark.filterwarnings("ignore:.*without a class"),
]


def field(app, name):
    (found,) = [
        each for each in (*app.text_input, *app.selectbox) if each.label.replace("\\", "").startswith(name)
    ]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("method", ["auto", "lazydt-1996", "lazy-forest", "c45", "cost-ensemble"])
def test_every_tab_works_under_every_kind_of_method(open_app, method):
    few = {"paths": 3} if method == "lazy-forest" else {}
    expected = {
        "what-if": "With all else as it is",
        "evidence": "criteria for choosing the tests",
        "many-rows": "Label every row of",
        "export": "This link opens",
    }
    for tab, words in expected.items():
        app = open_app(sample="parcels", row=12, method=method, tab=tab, **few).settle()
        assert not app.error and words in app.words + "".join(each.label for each in app.radio)


def test_a_lock_withdraws_an_offer(open_app):
    app = open_app(tab="what-if").settle()
    assert "if outlook were 'overcast'" in app.words
    app.multiselect("what-if-locked").set_value(["outlook"]).run().settle()
    assert "outlook were" not in app.words and "if humidity were 'normal'" in app.words


def test_a_direction_is_obeyed_and_takes_the_place_of_a_lock(open_app):
    app = open_app(sample="iris", row=51, tab="what-if", limits='{"locked": ["petal width (cm)"]}').settle()
    assert "petal width (cm) were" not in app.words
    app.multiselect("what-if-increase_only").set_value(["petal width (cm)"]).run().settle()
    widths = re.findall(r"petal width \(cm\) were ([\d.]+) instead of 1.4", app.words)
    assert widths and min(map(float, widths)) > 1.4 and not app.case.limits.locked


def test_what_if_says_what_it_left_out(open_app):
    app = open_app(tab="what-if").upload("shops.csv", SHOPS).settle()
    assert "only the 200 most common were tried" in app.words


def test_a_typed_number_is_walked_again_and_text_is_refused(open_app):
    app = open_app(sample="iris", row=51, tab="what-if").settle()
    field(app, "petal length (cm)").set_value("long").run()
    assert "long" in app.error[0].value
    field(app, "petal length (cm)").set_value("1.2").run()
    field(app, "petal width (cm)").set_value("").run()
    assert "The label changes from versicolor to setosa" in app.words
    app.press("Undo all")
    assert "The label changes" not in app.words and field(app, "petal width (cm)").value == "1.4"


def test_changed_values_become_a_new_row_but_do_not_follow_to_another(open_app):
    app = open_app(tab="what-if").settle()
    app.button("what-if-try-0").click().run().press("Explain this as a new row")
    assert (app.trace.instance["outlook"], app.trace.label) == ("overcast", "yes")
    assert "Old path" not in app.words


@pytest.mark.slow
def test_an_uploads_rows_without_a_class_are_labelled(open_app):
    app = open_app(tab="many-rows").upload(LOANS.name, LOANS.data)
    app.radio("many-rows").set_value("unlabelled").run().settle()
    assert app.dataframe[0].value["Loan ID"].tolist() == ["L-1039", "L-1079", "L-1119"]
