"""Uploads and the Data page."""

import pytest

from lazypath.core.data.editing import with_classes
from lazypath.core.data.reading import read_table
from lazypath.core.samples import SAMPLES
from tests.core.data.reading.support import AWKWARD, as_csv, loans, workbook

LOANS = as_csv(loans())
STRAY = AWKWARD / "stray_cell.ods"


@pytest.fixture
def app(open_app):
    return open_app("data").upload("loans.csv", LOANS)


def table(app):
    return app.case.source.read()


def control(app, kind, label):
    return next(each for each in app.main.get(kind) if each.label == label)


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_samples_columns_are_listed(open_app, sample):
    words = open_app("data", sample=sample).words
    assert all(f"<b>{name}</b>" in words for name in SAMPLES[sample].read().all_columns)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(set(AWKWARD.glob("[a-z]*")) - {STRAY}), ids=lambda path: path.name)
def test_an_awkward_file_opens_however_small(open_app, path):
    app = open_app("data").upload(path.name, path.read_bytes())
    assert app.case.source.name == path.name
    assert not app.error


def test_an_upload_is_met_with_three_questions(open_app):
    app = open_app().upload("loans.csv", LOANS)
    assert app.selectbox(key="data-target").value == "outcome"
    assert app.selectbox(key="data-id").value == "Loan ID"
    assert app.multiselect(key="data-ignore").value == ["country", "comment"]
    assert "Is this right?" not in app.press("Looks right").words


def test_columns_are_ignored_and_taken_back(app):
    assert "it is free text" in app.words and "it is a leak" in app.words
    app.press("Ignore this column")
    assert list(table(app).X) == ["amount", "region"]
    app.multiselect(key="data-ignore").set_value(["country", "region"]).run()
    assert list(table(app).X) == ["amount", "comment", "collections"]
    app.toggle(key="use-column-region").set_value(True).run()
    app.toggle(key="use-column-comment").set_value(False).run()
    assert list(table(app).X) == ["amount", "region", "collections"]


def test_another_column_can_identify_the_rows(app):
    app.selectbox(key="data-id").set_value("amount").run()
    assert table(app).id_column == "amount"
    assert "amount" not in table(app).X


def test_a_numeric_target_is_cut_merged_and_dropped(app):
    app.selectbox(key="data-target").set_value("amount").run()
    assert table(app).y.value_counts().tolist() == [20, 20, 20]
    app.text_input(key="cut-target").set_value("1000, 2000, 3000").run()
    control(app, "multiselect", "Classes to merge or drop").set_value(
        ["up to 1000", "over 1000 to 2000"]
    ).run()
    control(app, "text_input", "Their new name").set_value("small")
    app.press("Merge")
    control(app, "multiselect", "Classes to merge or drop").set_value(["over 3000"]).run()
    app.press("Drop")
    assert set(table(app).y.dropna()) == {"small", "over 2000 to 3000"}
    assert table(app.press("Undo merges and drops")).y.nunique() == 4


def test_a_type_is_overruled_or_refused(app):
    app.selectbox(key="type-amount").set_value("nominal").run()
    assert table(app).all_columns["amount"][0] == "500"
    before = app.case
    app.selectbox(key="type-region").set_value("numeric").run()
    assert "'north' in row 1" in app.words
    assert (app.case, app.selectbox(key="type-region").value) == (before, "nominal")


def test_another_header_row_drops_what_was_said_of_the_old_columns(app):
    app.press("Ignore this column")
    control(app, "number_input", "Header row").set_value(0)
    app.button(key="read-again-open").click().run()
    assert table(app).all_columns.shape == (61, 7)


def test_gap_markers(app):
    app.upload("codes.csv", b"land,label\nNA,a\nDE,b\nFR,a\nDE,b\n")
    assert table(app).X["land"].count() == 4
    control(app, "multiselect", "Missing value markers").set_value(["NA"])
    app.button(key="read-again-open").click().run()
    assert table(app).X["land"].count() == 3


def test_a_workbook_that_needs_too_much_memory_leaves_the_open_table(app):
    app.upload(STRAY.name, STRAY.read_bytes())
    assert "stray cells" in app.words and app.case.source.name == "loans.csv"


def test_a_price_is_predicted_and_the_class_is_one_click_away(open_app):
    rows = "".join(f"{row % 7},{'yes' if row % 3 else 'no'},{900 + row * 31}\n" for row in range(40))
    app = open_app("data").upload("flats.csv", f"rooms,garden,rent\n{rows}".encode())
    assert table(app).target == "rent"
    assert set(table(control(app, "button", "Predict 'garden'").click().run()).y) == {"yes", "no"}


def test_another_sheet(open_app):
    rows = [[1, "a"], [2, "b"], [3, "a"], [4, "b"]]
    app = open_app("data").upload("book.xlsx", workbook(one=[["x", "y"], *rows], two=[["u", "v"], *rows]))
    app.selectbox(key="type-x").set_value("nominal").run()
    app.selectbox(key="data-sheet").set_value("two").run()
    assert list(table(app).frame) == ["u", "v"]


def test_a_refused_file_opens_with_a_limit_raised(app):
    before = app.case
    app.upload("many.csv", "".join(["x,label\n", *(f"{n},c{n % 201}\n" for n in range(603))]).encode())
    assert "limit of 200 classes" in app.words and "“Most classes”" in app.words
    assert app.case == before
    control(app, "number_input", "Most classes").set_value(201)
    app.button(key="read-again-refused").click().run()
    assert table(app).y.nunique() == 201


def test_an_upload_says_why_its_last_column_is_not_predicted(open_app):
    app = open_app("explain").upload("one.csv", b"x,kind,play\n1,a,yes\n2,b,yes\n3,a,yes\n4,b,yes\n")
    assert any("has only one class" in each.value for each in app.warning)
    assert table(app).target == "kind"


def test_a_refused_file_opens_with_another_target(app):
    app.upload("one.csv", b"kind,x,label\na,1,same\nb,2,same\na,3,same\nb,4,same\n")
    control(app, "selectbox", "Column to predict").set_value("kind")
    app.button(key="read-again-refused").click().run()
    assert (app.case.source.name, table(app).target) == ("one.csv", "kind")


def test_pasted_cells(open_app):
    app = open_app("data")
    app.text_area(key="pasted").set_value("x\tlabel\n1,5\ta\n2,5\tb\n3\ta\n4\tb")
    assert table(app.press("Open these cells")).X["x"].tolist() == [1.5, 2.5, 3, 4]


def test_a_c45_pair(open_app):
    files = [("r.names", b"yes, no.\nsize: continuous.\n"), ("r.data", b"1,yes\n2,yes\n3,no\n4,no\n")]
    app = open_app("data")
    app.sidebar.file_uploader[0].set_value([(*file, "text/plain") for file in files]).run()
    assert list(table(app).frame) == ["size", "class"]


def test_a_link_names_no_file(open_app):
    app = open_app("data", sample=AWKWARD / "bom.csv")
    assert "Unknown sample" in app.words
    assert app.case.source.name == "weather"


def test_a_remedy_is_one_click_and_the_form_keeps_it(app):
    app.upload("sentinel.csv", (AWKWARD / "sentinel.csv").read_bytes())
    app.press("Keep it as a value")
    assert table(app).X["temp"].min() == -999
    app.button(key="read-again-open").click().run()
    assert table(app).X["temp"].min() == -999


def test_a_warning_is_offered_over_the_first_explanation(open_app):
    app = open_app().upload("counts.csv", (AWKWARD / "counts.csv").read_bytes().replace(b"Freq", b"size"))
    app.press("Read it as counts")
    assert (len(table(app).frame), table(app).target) == (585, "outcome")


def test_an_encoding_is_chosen_by_its_preview(app):
    app.upload("miasta.csv", "miasto,label\nŁódź,a\nYork,b\nYork,b\nŁódź,a\n".encode("cp1250"))
    (box,) = [each for each in app.selectbox if each.label.startswith("Do these words look right")]
    assert "Łódź  ·  Central European" in box.options
    box.set_value("cp1250").run()
    assert table(app).X["miasto"][0] == "Łódź"


def test_the_download_has_the_classes_as_they_were_shaped():
    text = "size,ok\n1,yes\n2,Y\n3,no\n4,maybe\n"
    merged = read_table(text, merge_classes={"Y": "yes"}, drop_classes=["maybe"])
    assert with_classes(merged).to_csv(index=False).split() == ["size,ok", "1,yes", "2,yes", "3,no", "4,"]
    assert merged.all_columns["ok"].tolist() == ["yes", "Y", "no", "maybe"]
    cut = with_classes(read_table(text, target="size", cut_target=[2]))
    assert cut["size"].tolist() == [1, 2, 3, 4]
    assert cut["size class"].tolist() == ["up to 2", "up to 2", "over 2", "over 2"]
