"""The sidebar that every page shares."""

TABLE = b"size,colour,kind\n1,red,a\n2,red,a\n3,blue,b\n4,blue,b\n5,red,a\n"


def test_an_upload_is_explained_and_can_be_come_back_to(open_app):
    app = open_app().upload("mine.csv", TABLE)
    assert "kind = a" in app.words
    app.selectbox(key="table").set_value("iris").run()
    assert "species" in app.words
    app.selectbox(key="table").set_value("").run()
    assert app.case.source.name == "mine.csv"


def test_a_refused_upload_changes_nothing(open_app):
    app = open_app()
    app.radio(key="method").set_value("info-gain").run()
    before = app.case
    app.upload("one.csv", b"kind\nx\ny\n")
    assert "one.csv could not be opened" in app.words
    assert app.case == before
