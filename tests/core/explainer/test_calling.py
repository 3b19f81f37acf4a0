"""What a model gets, and what happens if it misbehaves."""

import datetime
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from lazypath import Analysis, Explainer, InputError, read_table
from lazypath.core.errors import TableWarning

random = np.random.default_rng(0)
X = pd.DataFrame({"debt": random.integers(0, 100, 300), "zip": random.choice(["02134", "10001"], 300)})
Y = pd.Series(np.where(X["debt"] > 70, "bad", "good"), name="outcome")
TEXT = X.assign(outcome=Y).to_csv(index=False)


def decide(rows):
    return (rows["debt"] > 70).map({True: "bad", False: "good"})


def encoded(rows):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["zip"]), ("passthrough", ["debt"])
    )
    return make_pipeline(columns, LogisticRegression()).fit(rows, np.where(X["zip"] == "02134", "bad", Y))


@pytest.mark.parametrize(
    "model",
    [
        decide,
        lambda rows: decide(rows).sort_values(),
        lambda rows: pd.Series(decide(rows).to_numpy()),
    ],
)
def test_a_series_is_aligned_whether_it_kept_the_index_or_made_its_own(model):
    shuffled = X.sample(frac=1, random_state=0)
    assert Explainer(model, shuffled).labels_.tolist() == Y[shuffled.index].tolist()


def test_a_frame_reaches_the_model_with_its_dtypes_and_without_its_index():
    frame = X.astype({"debt": "int16", "zip": "category"}).assign(rate="5%", half=np.float32(X["debt"] / 3))
    frame["rate"] = frame["rate"].mask(X["debt"] % 2 == 0, "7%")
    seen = []

    def model(rows):
        seen.append(rows)
        return decide(rows)

    indexed = frame.assign(outcome=Y).set_axis(
        pd.Index(random.choice(["north", "south"], 300), name="region")
    )
    for data in (indexed, read_table(indexed)):
        Analysis(data, "outcome", model=model).counterfactuals(0)
    assert all(rows.dtypes.equals(frame.dtypes) for rows in seen)
    pd.testing.assert_frame_equal(seen[0], frame)


@pytest.mark.parametrize(
    ("texts", "typed", "written"),
    [
        (["5%", "12%", "40%"], 17.5, "17.5%"),
        (["$1,000.50", "$20.00", "$999.10"], 1250, "$1,250.00"),
        (["1.000,5 €", "20,25 €", "3.999,1 €"], 1250.5, "1.250,5 €"),
        (["13/02/2024", "01/03/2024", "05/03/2024"], "2024-04-02", "02/04/2024"),
        (["2/13/24", "3/1/24", "3/5/24"], "2024-04-02", "04/02/24"),
        (["2024-02-13T10:00:00", "2024-03-01T11:30:00"], "2024-04-02 09:15", "2024-04-02T09:15:00"),
        (["5:30 PM", "9:00 AM", "11:15 AM"], "18:45", "06:45 PM"),
        ([" own", " rent"], "boat", " boat"),
        (["02134", "10001"], "00501", 501),
        (["30", "-999", "41", "52"], None, -999),
    ],
)
def test_a_typed_value_is_written_as_the_file_writes_it(texts, typed, written):
    seen = []

    def model(rows):
        seen.append(rows)
        return decide(rows)

    text = X[:60].assign(zip=np.resize(texts, 60)).to_csv(index=False, sep="\t")
    explainer = Analysis(text, "", model=model).predictor.model
    explainer.predict([{"debt": 3, "zip": typed}])
    assert seen[-1]["zip"][0] == written


def test_an_encoder_that_does_not_know_a_column_stops_the_work_until_its_type_is_set():
    model = encoded(X)
    with pytest.raises(InputError, match=r"most of the values in 'zip'.* 2134.* '02134'.*types"):
        Analysis(TEXT, model=model).explain_row(0)
    analysis = Analysis(TEXT, model=model, types={"zip": "nominal"})
    assert (analysis.predictor.model.labels_ == model.predict(X)).all()
    assert analysis.explain_rows(X[:9].to_csv(index=False))["label"].tolist() == model.predict(X[:9]).tolist()


def test_a_model_that_was_fitted_on_converted_columns_is_told_about_types():
    text, model = X.assign(zip=X["debt"].astype(str) + "%").to_csv(index=False), LinearRegression()
    model.fit(X.assign(zip=X["debt"]), X["debt"])
    with pytest.raises(InputError, match=r"got 'zip' as text.*types"):
        Analysis(text, model=model)
    assert Analysis(text, model=model, types={"zip": "numeric"}).explain_row(0).amount == pytest.approx(
        X["debt"][0]
    )


def test_a_column_that_the_model_needs_cannot_be_ignored():
    frame = X.assign(note=np.arange(300) % 7)
    model = encoded(frame)
    with pytest.raises(InputError, match="needs 'zip'"):
        Analysis(frame, model=model, ignore=["zip"])
    assert list(Analysis(frame, model=model, ignore=["note"]).table.X) == ["debt", "zip"]


def test_polars():
    frame = polars.from_pandas(X).with_columns(
        polars.col("debt").cast(polars.Int16).replace(5, None),
        polars.col("zip").cast(polars.Enum(["10001", "02134"])),
        day=polars.lit(datetime.date(2024, 1, 1)) + polars.duration(days=polars.col("debt") % 9),
    )

    def model(rows):
        assert rows.select(frame.columns).schema == frame.schema
        return rows.select((polars.col("debt") > 70).fill_null(False)).to_series()

    for asked in (Explainer(model, frame), Analysis(frame, "", model=model)):
        trace = asked.explain(frame[int(X["debt"].idxmax())])
        assert trace.rule == "debt > 70" and not trace.cautions
        assert trace.matches(frame).tolist() == (Y == "bad").tolist()


def test_a_function_gets_the_kind_of_frame_that_it_is_written_for():
    assert (Explainer(decide, polars.from_pandas(X)).labels_ == Y).all()
    analysis = Analysis(TEXT, model=lambda rows: rows.select(polars.col("debt") > 70))
    assert (analysis.predictor.model.labels_ == Y).all()


@pytest.mark.parametrize(
    "model", [lambda rows: random.random(len(rows)), lambda rows: rows["debt"].rank(pct=True) * 0.99]
)
def test_a_model_that_answers_the_same_row_differently_is_reported(model):
    with pytest.warns(TableWarning, match="different answer to the same row"):
        assert "different answer" in " ".join(Explainer(model, X).explain_row(0).cautions)


def test_an_exit_becomes_a_message():
    with pytest.raises(InputError, match=r"tried to end the program.*no licence"):
        Explainer(lambda rows: sys.exit("no licence"), X)


def test_a_model_that_fails_only_on_synthetic_rows_is_explained_with_real_ones():
    frame = X.assign(code=random.permutation(300))
    real = set(zip(frame["debt"], frame["code"], strict=True))

    def model(rows):
        assert set(zip(rows["debt"], rows["code"], strict=True)) <= real, "no such customer"
        return decide(rows)

    explainer, row = Explainer(model, frame), int(X["debt"].idxmax())
    trace = explainer.explain_row(row)
    assert trace.rule == "debt > 70" and "only real rows were used" in " ".join(trace.cautions)
    with pytest.warns(TableWarning, match="no such customer"):
        assert (explainer.classes_[explainer.outcomes(frame).given] == Y).all()
    assert "could not answer changed rows" in explainer.counterfactuals(frame.iloc[row]).omitted[0]


@pytest.mark.parametrize("scale", [np.log, np.log10, lambda price: price / 1000, lambda price: price * 100])
def test_estimates_on_another_scale_get_no_errors(scale):
    frame = X[["debt"]].assign(price=np.exp(11 + X["debt"] / 50 + random.normal(0, 0.1, 300)))
    model = LinearRegression().fit(frame[["debt"]], scale(frame["price"]))
    with pytest.warns(TableWarning, match="no errors are reported"):
        analysis = Analysis(frame, "price", model=model)
        trace = analysis.explain_row(0)
    assert trace.fidelity.error is None and "no errors are reported" in " ".join(str(trace).split())
    assert analysis.predictor.recorded.isna().all() and not analysis.overview().errors.segments


@pytest.mark.filterwarnings("error")
def test_a_weak_model_of_skewed_amounts_is_on_the_same_scale():
    claims = np.where(random.random(300) < 0.9, 0, random.lognormal(7, 1, 300))
    model = LinearRegression().fit(X[["debt"]], claims)
    assert Explainer(model, X[["debt"]], claims).can_judge


@pytest.mark.slow
def test_what_a_model_prints_stays_out_of_the_result(tmp_path):
    (tmp_path / "rows.csv").write_text(TEXT)
    (tmp_path / "noisy.py").write_text(
        "import ctypes, os\nprint('loading')\n"
        "def decide(rows):\n"
        "    print('python'); os.write(1, b'system')\n"
        "    if os.name == 'posix': ctypes.CDLL(None).puts(b'compiled')\n"
        "    return rows['debt'] > 70\n"
    )
    line = ["explain", "rows.csv", "--model", "noisy:decide", "--row", "1", "--format", "json"]
    command = [sys.executable, "-m", "lazypath.core.cli", *line]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["label"] == Y[0]
    assert all(word in result.stderr for word in ("loading", "python", "system"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (X[["zip"]].assign(debt=X["debt"] % 2), "taken as the outcome.*target"),
        (X.assign(debt=71, outcome=Y), "set aside.*keep"),
    ],
)
def test_a_function_that_lacks_a_column_is_told_why(frame, cause):
    with pytest.raises(InputError, match=f"did not get 'debt', which was {cause}"):
        Analysis(frame, model=decide)


def test_a_file_without_an_outcome_has_no_notes_on_the_column_that_was_guessed():
    frame = pd.DataFrame({"debt": X["debt"], "ratio": random.random(300)})
    model = LogisticRegression().fit(frame, Y)
    assert Analysis(frame, model=model).table.notes == []
    with pytest.raises(InputError, match="takes 'debt', so that is not its outcome"):
        Analysis(frame, "debt", model=model)
