"""The Lab page's Studies tab."""

import pytest

from lazypath.core import evaluate
from lazypath.core.evaluation.studies import STUDIES
from lazypath.core.samples import SAMPLES
from lazypath.pages.ui.cache import SHARED


def choose(app, study):
    app.session_state["study"] = study
    return app.run()


def cross_validate(app, tables, methods):
    app.multiselect("trial-tables").set_value(tables)
    app.multiselect("trial-methods").set_value(methods)
    return app if app.press("Cross-validate").error else app.settle()


@pytest.fixture
def own(open_app):
    return choose(open_app("lab", sample="hepatitis"), "own")


def test_every_claim_stands_beside_its_verdict(open_app):
    app = open_app("lab")
    for name, study in STUDIES.items():
        shown = choose(app, name).table[0].value
        for claim, row in zip(study.stored.claims, shown.to_dict("records"), strict=True):
            assert claim.ours == row["Lazypath"].replace("\\", "")
            assert ("Does not hold" in row["Verdict"]) != claim.holds


def test_the_open_table_is_evaluated_and_its_result_outlasts_a_change_of_table(own):
    means = evaluate(SAMPLES["hepatitis"].read(), ["c45"]).summary.iloc[0]
    cross_validate(own, ["open table"], ["c45"])
    assert f"the ROC AUC of C4.5 is {means['auc']:.3f}" in own.words
    own.sidebar.selectbox("table").set_value("iris").run()
    own.selectbox("trial-metric").set_value("accuracy").run()
    assert f"the accuracy of C4.5 is {means['accuracy']:.3f}" in own.words


def test_an_upload_is_ranked_with_samples_and_stays_with_its_visitor(own):
    rows = "".join(f"{size},{'**big**' if size > 24 else 'small'}\n" for size in [*range(30)] * 2)
    own.main.file_uploader[0].set_value([("mine.csv", f"size,class\n{rows}".encode(), "text/csv")]).run()
    cross_validate(own, ["weather", "added:mine.csv"], ["sidebar method", "naive-bayes"])
    assert "best average rank over 2 tables" in own.words and "mine.csv: predicting 'class'" in own.words
    assert "Weather: No class has 10 rows" in own.warning[1].value
    assert "mine.csv: 'size' alone gives the class" in own.warning[0].value
    assert SHARED.jobs.peek(("evaluation", own.session_state["trial"].key)) is None


def test_bad_choices_get_a_message(own):
    assert "at least one table" in cross_validate(own, [], ["c45"]).error[0].value
    assert "at least one method" in cross_validate(own, ["iris"], []).error[0].value
    own.main.file_uploader[0].set_value([("empty.csv", b"", "text/csv")]).run()
    assert "empty.csv could not be opened" in cross_validate(own, ["added:empty.csv"], ["c45"]).error[0].value
