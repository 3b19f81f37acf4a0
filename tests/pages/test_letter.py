"""The letter and the limits on changes, as the app offers them."""

import re
from dataclasses import replace

import pytest

from lazypath.core.workspace import Instance, Source, from_query

pytestmark = pytest.mark.usefixtures("no_held_out_record")
HEADER = "id,age,income,result\n"
OLD = HEADER + "".join(
    f"O-{age}-{income},{age},{income},{'refused' if age < 26 or income < 30_000 else 'accepted'}\n"
    for age in range(20, 70, 2)
    for income in range(20_000, 70_000, 5_000)
)
NEW = "id,name,age,income\nN-1,First applicant,50,20000\nN-2,Second applicant,20,60000\n"


def letter(app):
    return "".join(each.proto.srcdoc for each in app.get("iframe"))


@pytest.fixture
def writing(open_app):
    app = open_app(tab="export").upload("old.csv", OLD.encode())
    app.session_state["visit"].case = with_new_rows(app.case)
    return app.run().toggle("letter-open").set_value(True).run().settle()


def with_new_rows(case):
    return replace(case, second=Source("new.csv", NEW.encode()))


@pytest.mark.slow
def test_a_new_applicant_is_found_and_addressed_and_a_personal_reason_takes_one_click(writing):
    app = writing.text_input("row-id").set_value("N-2").run().settle()
    assert app.case.instance == Instance(1, second=True)
    assert "'age' is a personal attribute" in app.words and not letter(app)
    app.selectbox("letter-addressee-column").set_value("name").run()
    app.press("Write it, and name age").settle()
    assert "Reference: N-2" in letter(app) and "To: Second applicant" in letter(app)
    assert "<b>Age:</b> 20" in letter(app) and "If age" not in letter(app)
    app.multiselect("letter-personal").set_value([]).run().settle()
    assert "If age had been" in letter(app) and app.case.wording.column("age").personal is False


def test_a_range_and_a_class_to_aim_for_are_obeyed_and_kept_in_the_link(open_app):
    app = open_app(sample="iris", row=1, tab="what-if").settle()
    app.selectbox("what-if-class").set_value("virginica").run().settle()
    assert "**virginica**, if" in app.words and "**versicolor**, if" not in app.words
    app.multiselect("what-if-within").set_value(["petal length (cm)"]).run()
    app.text_input("what-if-lowest-petal length (cm)").set_value("6").run().settle()
    lengths = re.findall(r"petal length \(cm\) were ([\d.]+)", app.words)
    assert lengths and min(map(float, lengths)) >= 6
    assert from_query(app.query_params).limits == app.case.limits


def test_values_edited_from_a_row_keep_it_out_of_training(open_app):
    app = open_app(sample="iris", row=51)
    app.session_state["row-panel"] = "values"
    assert app.run().press("Explain these values").trace.left_out == (50,)
