"""`lazypath overview`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.documents import assert_self_contained, read
from tests.hostile import CLASSES, MARKUP, TARGET, assert_verbatim, hostile_table
from tests.planted import churn, region
from tests.scored import FEATURES, SCORED, loan_model, save_files

STORED = Path(__file__).parent / "stored" / "overview-version-1.json"
LINE = "overview churn.csv --group region --list-rows"


@pytest.fixture(autouse=True)
def frame(lazypath):
    frame = churn(rows=800, inside=0.6, outside=0.03)
    frame.to_csv("churn.csv", index=False)
    return frame


def shape(plain):
    """Every key by its path, with the type of its value."""
    if isinstance(plain, dict):
        return {(key, *rest) for key, value in plain.items() for rest in shape(value)}
    if isinstance(plain, list):
        return {("[]", *rest) for each in plain for rest in shape(each)}
    return {(type(plain),)} if plain is not None else set()


@pytest.mark.slow
def test_the_json_keeps_every_key_of_version_1(lazypath, frame):
    plain, stored = json.loads(lazypath(f"{LINE} --format json").stdout), json.loads(STORED.read_text())
    assert plain["format_version"] == stored["format_version"] and shape(stored) <= shape(plain)
    (segment,) = plain["segments"]
    rows = frame.query(segment["rule"].replace("= basic", "== 'basic'"))
    assert (segment["rows"], segment["counts"]) == (len(rows), rows["left"].value_counts().to_dict())
    assert region(frame)[segment["typical_row"] - 1] and plain["errors"]
    assert {each["group"]: each["rows"] for each in plain["groups"]} == frame[
        "region"
    ].value_counts().to_dict()
    assert "groups" not in json.loads(lazypath("overview weather --format json").stdout)


@pytest.mark.slow
def test_every_format_tells_the_same(lazypath, frame):
    plain = json.loads(lazypath(f"{LINE} --format json").stdout)
    segment, html = plain["segments"][0], lazypath(f"{LINE} --format html").stdout
    assert_self_contained(html)
    for text in (lazypath(LINE).stdout, read(html)):
        assert (
            segment["sql"] in text
            and f"{segment['rate']:.0%}" in text
            and "which the search never saw" in text
        )
        assert f"No segment covers {plain['segments_summary']['uncovered_cases']} of them" in text
        assert "do not show that a model is fair" in text
    lazypath(f"{LINE} --output out.xlsx")
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    assert list(sheets) == ["Summary", "Segments", "Errors", "Groups", "Rows"]
    assert sheets["Segments"]["SQL"].tolist() == [segment["sql"]]
    rows = sheets["Rows"]
    pd.testing.assert_frame_equal(rows.iloc[:, : frame.shape[1]], frame, check_dtype=False)
    confirming = rows[(rows["Segment"] == 1) & rows["Segment: confirming row"]]
    assert (confirming["left"] == "yes").mean() == pytest.approx(segment["rate"])
    for group in plain["groups"]:
        own = rows[(rows["region"] == group["group"]) & (rows["left"] == "yes")]
        assert (own["Predicted"] == "no").mean() == pytest.approx(group["false_negative_rate"])


@pytest.mark.slow
def test_noise_and_a_tiny_table_say_so(lazypath):
    churn(rows=400, inside=0.3, outside=0.3).to_csv("noise.csv", index=False)
    assert "No segment was found." in lazypath("overview noise.csv").stdout
    for form in ("text", "html"):
        text = lazypath(f"overview weather --group windy --format {form}").stdout
        assert "This table is too small" in text and "too small to judge" in text.lower()
    lazypath("overview weather --group windy --output tiny.xlsx")


@pytest.mark.slow
def test_another_class_can_be_chosen_and_an_unknown_one_is_refused(lazypath):
    assert "where left is 'no'" in lazypath("overview churn.csv --label no").stdout
    assert "The choices are: no, yes." in lazypath("overview churn.csv --label maybe", 2).stderr
    assert "--group must name another" in lazypath("overview churn.csv --group left", 2).stderr


@pytest.mark.slow
def test_hostile_names_stay_text(lazypath):
    hostile_table(240).to_csv("odd.csv", index=False)
    line = ["overview", "odd.csv", "--target", TARGET, "--label", CLASSES[0], "--group", MARKUP[4]]
    html = lazypath([*line, "--format", "html"]).stdout
    assert_self_contained(html)
    assert "lp-segments" in html.partition("<body>")[2]
    for text in (read(html), lazypath(line).stdout):
        assert_verbatim(text.replace('""', '"'))


def test_a_column_of_predictions_is_segmented_and_checked_against_the_outcome(lazypath, frame):
    predicted = (frame["usage"] > 0.7) & (frame["region"] != "east")
    frame.assign(guess=predicted.map({True: "YES", False: "NO"})).to_csv("scored.csv", index=False)
    line = "overview scored.csv --target left --predictions guess --group plan --format json"
    plain = json.loads(lazypath(line).stdout)
    (segment,) = plain["segments"]
    assert (plain["segments_of"], segment["counts"]) == ("predicted", {"no": 0, "yes": predicted.sum()})
    assert plain["errors_summary"]["cases"] == (predicted != (frame["left"] == "yes")).sum()
    rates = {each["group"]: each["predicted_rate"] for each in plain["groups"]}
    assert rates == pytest.approx(predicted.groupby(frame["plan"]).mean().to_dict())


def test_a_model_is_described_with_and_without_recorded_outcomes(lazypath):
    save_files(Path())
    labels = loan_model().predict(SCORED[FEATURES])
    known, unknown = (
        json.loads(lazypath(f"overview {name} --model model.joblib --group home --format json").stdout)
        for name in ("known.csv", "open.csv --target ''")
    )
    assert known["segments_summary"]["cases"] == (labels == known["label"]).sum() and known["segments"]
    assert known["errors_summary"]["cases"] == (labels != SCORED["outcome"]).sum()
    assert unknown["segments"] and unknown["groups"][0]["false_positive_rate"] is None
    assert (
        "Errors cannot be counted"
        in lazypath("overview open.csv --target '' --model model.joblib --group home").stdout
    )
    lazypath("overview open.csv --target '' --model model.joblib --group home --output open.xlsx")


@pytest.mark.slow
def test_an_amount_has_segments_of_means_and_errors_with_a_sign(lazypath, frame):
    random, X = np.random.default_rng(0), frame.drop(columns="left")
    price = (random.normal(200, 10, len(X)) - 60 * region(X)).round()
    guess = (price + random.normal(0, 3, len(X)) + 25 * (X["usage"] > 0.8)).round(1)
    X.assign(price=[f"${each:.0f}" for each in price]).to_csv("prices.csv", index=False)
    text = lazypath("overview prices.csv --amount --label low --option max_depth=2 --method guided").stdout
    assert "plan is 'basic'" in text and "Mean price: $1" in text and "lower half" in text
    X.assign(guess=guess, price=price).to_csv("scored.csv", index=False)
    line = "overview scored.csv --target price --amount --predictions guess --group plan"
    plain = json.loads(lazypath(f"{line} --format json").stdout)
    error = plain["errors"][0]
    assert error["rule"] == "usage > 0.8" and error["counts"]["too_high"] == error["rows"]
    assert error["mean_error"] == pytest.approx((guess - price)[X["usage"] > 0.8].mean())
    direct = (guess - price).abs().groupby(X["plan"]).mean().to_dict()
    assert {each["group"]: each["mean_absolute_error"] for each in plain["groups"]} == pytest.approx(direct)
    assert "The prediction is too high in" in lazypath(f"{line} --format html").stdout
    lazypath(f"{line} --output prices.xlsx")


@pytest.mark.slow
def test_the_rows_sheet_has_the_merged_classes(lazypath, frame):
    spelled = frame["left"].mask((frame["left"] == "yes") & (frame.index % 2 == 0), "gone")
    frame.assign(left=spelled).to_csv("spelled.csv", index=False)
    lazypath("overview spelled.csv --merge-classes gone=yes --output out.xlsx")
    rows = pd.read_excel("out.xlsx", sheet_name="Rows", engine="calamine")
    assert rows["left"].tolist() == frame["left"].tolist()
