"""Planted segments are found, noise gives none, and the figures are honest."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from lazypath.core.data.target import Classes
from lazypath.core.estimators import Setup
from lazypath.core.evaluation.ranks import holm_adjusted
from lazypath.core.inspection.overview import (
    error_segments,
    make_overview,
)
from lazypath.core.inspection.overview.covering import table_tests
from lazypath.core.inspection.overview.segments import find_segments
from lazypath.core.inspection.overview.statistics import Measure
from lazypath.core.predictors import MethodPredictor, Predictions
from lazypath.core.samples import SAMPLES
from tests.planted import as_table, churn, customers, jaccard, region


def search(X, values, groups=None, **how):
    return find_segments(table_tests(X), Measure(np.asarray(values, float), groups), **how)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "planted",
    [
        region,
        lambda X: (X["usage"] > 0.63) & (X["score"] <= 0.2),
        lambda X: (X["region"] != "east") & (X["age"] <= 30),
    ],
)
def test_a_planted_segment_is_found_once(planted, seed):
    random = np.random.default_rng(seed)
    X = customers(random, 3_000)
    inside = np.asarray(planted(X))
    found, *slivers = search(X, random.random(len(X)) < np.where(inside, 0.8, 0.1)).segments
    assert all(each.rows < found.rows / 5 for each in slivers)
    assert jaccard(found.matches(X), inside) >= 0.85 and inside[found.typical_row]


def test_two_planted_segments_are_both_found_and_a_copied_column_adds_none():
    random = np.random.default_rng(0)
    X = customers(random, 4_000).assign(born=lambda X: 2024 - X["age"])
    planted = [region(X), ((X["usage"] > 0.8) & (X["score"] > 0)).to_numpy()]
    found = search(X, random.random(len(X)) < np.where(np.any(planted, axis=0), 0.8, 0.05))
    # A round cut may leave a sliver of a planted segment, which is then a small segment of its own.
    assert sum(each.rows > 50 for each in found.segments) == 2 and found.overlap < found.covered / 10
    first, second = (max(found.segments, key=lambda each: jaccard(each.matches(X), rows)) for rows in planted)
    assert jaccard(first.matches(X), planted[0]) >= 0.85 and jaccard(second.matches(X), planted[1]) >= 0.85
    assert {each.attribute for each in (*first.conditions, *first.same_rows_as)} == {"age", "born", "plan"}


@pytest.mark.slow
def test_at_most_one_noise_table_in_twenty_gives_a_segment_of_any_kind():
    tables = (as_table(churn(seed, 400, 0.3, 0.3)) for seed in range(20))
    found = [make_overview(MethodPredictor(table, Setup(options={"max_depth": 3}))) for table in tables]
    assert sum(bool(each.segments.segments or each.errors.segments) for each in found) <= 1
    assert sum(each.errors.guessing for each in found) >= 15
    assert sum(each.segments.tried for each in found) >= 5  # so it is the confirmation that refuses them


@pytest.mark.slow
def test_an_ids_rows_stay_on_one_side_so_that_repeated_noise_is_still_noise():
    told, untold = 0, 0
    for seed in range(20):
        frame = churn(seed, 80, 0.4, 0.4)
        ids = np.random.default_rng(seed).permutation(np.arange(80).repeat(12))
        X, y = frame.iloc[ids, :-1], frame["left"].iloc[ids] == "yes"
        found = search(X, y, ids)
        assert not set(ids[found.confirming]) & set(ids[~found.confirming])
        told, untold = told + bool(found.segments), untold + (seed < 3 and bool(search(X, y).segments))
    assert told <= 1 and untold == 3


def test_repeated_rows_narrow_no_interval():
    values = np.arange(60) % 3 == 0
    once = Measure(values.astype(float)).estimate(np.arange(60))
    often = Measure(values.repeat(5).astype(float), np.arange(60).repeat(5)).estimate(np.arange(300))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_the_rate_is_that_of_the_confirming_rows_and_the_search_never_reads_them(monkeypatch):
    frame = churn()
    X, y = frame.iloc[:, :-1], (frame["left"] == "yes").to_numpy()
    found = search(X, y)
    (segment,), unseen = found.segments, found.confirming
    assert segment.estimate.value == y[segment.matches(X) & unseen].mean() != y[segment.matches(X)].mean()
    halves = np.flatnonzero(~unseen), np.flatnonzero(unseen)
    monkeypatch.setattr("lazypath.core.inspection.overview.segments._halves", lambda *_: halves)
    other = search(X, np.where(unseen, (X["usage"] > 0.7) & ~region(X), y))
    assert other.tried == found.tried and not other.segments


def test_the_p_value_is_fishers_and_allows_for_the_rules_tried():
    values, inside = np.r_[[1] * 12, [0] * 8, [1] * 15, [0] * 65], np.arange(100) < 20
    exact = fisher_exact([[12, 8], [15, 65]], alternative="greater").pvalue
    assert Measure(values.astype(float)).p_value(np.arange(100), inside) == pytest.approx(exact)
    assert holm_adjusted(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.filterwarnings("ignore:.*without a class")
def test_every_count_equals_that_of_its_sql():
    random = np.random.default_rng(0)
    X = customers(random, 4_000).rename(columns={"score": 'the "score"'})
    X["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1_400, size=len(X)), "D")
    X["region"] = X["region"].replace("west", "o'west")
    X = X.mask(random.random(X.shape) < 0.1)
    late = (X["joined"] > "2023-01-01") & (X['the "score"'] > 0)
    likely = late | (X["income"].isna() & (X["age"] > 30)) | ((X["region"] == "o'west") & (X["usage"] < 0.3))
    y = pd.Series(np.where(random.random(len(X)) < np.where(likely, 0.6, 0.05), "yes", "no"))
    table = as_table(X.assign(left=y.mask(random.random(len(X)) < 0.05)))
    found = make_overview(MethodPredictor(table, Setup(options={"max_depth": 3})))
    database = sqlite3.connect(":memory:")
    table.frame.to_sql("t", database)

    def count(*conditions):
        return database.execute(f"SELECT COUNT(*) FROM t WHERE ({') AND ('.join(conditions)})").fetchone()[0]

    written = " ".join(each.to_sql() for each in found.segments.segments)
    assert all(part in written for part in ("IS NULL", "o''west", '"joined" >')) and found.errors.segments
    for each in (*found.segments.segments, *found.errors.segments):
        assert each.rows == count(each.to_sql())
        assert each.counts == {name: count(each.to_sql(), f"\"left\" = '{name}'") for name in ("no", "yes")}
    in_any = " OR ".join(each.to_sql() for each in found.segments.segments)
    assert (found.segments.covered, found.segments.covered_cases) == (
        count(in_any),
        count(in_any, "\"left\" = 'yes'"),
    )
    database.close()


def test_a_planted_region_of_errors_is_found_with_its_direction():
    frame = churn(rows=3_000)
    table, broken = as_table(frame), ((frame["usage"] > 0.6) & (frame["region"] == "east")).to_numpy()
    slips = np.random.default_rng(1).random(len(frame)) < 0.05
    predicted = frame["left"].mask(slips, "no").mask(broken, "yes")
    (found,) = error_segments(MethodPredictor(table, Setup()), Predictions(predicted, "a model")).segments
    met = found.matches(frame)
    assert jaccard(met, broken) >= 0.85
    first = found.mistakes[0]
    assert (first.predicted, first.recorded) == ("yes", "no")
    assert first.rows == (met & (predicted == "yes") & (frame["left"] == "no")).sum()
    assert (predicted[found.typical_row], frame["left"][found.typical_row]) == ("yes", "no")


def test_held_out_predictions_are_wrong_where_the_classes_are_random():
    table = as_table(churn(rows=2_000, inside=0.5, outside=0.01))
    found = make_overview(MethodPredictor(table, Setup()))
    assert jaccard(found.errors.segments[0].matches(table.X), region(table.X)) >= 0.85


@pytest.mark.parametrize("low", [False, True])
def test_high_and_low_amounts_are_found_despite_an_outlier(low):
    random = np.random.default_rng(0)
    X = customers(random, 2_000)
    amounts = random.normal(100, 10, len(X)) + np.where(region(X), -30 if low else 30, 0)
    amounts[np.flatnonzero(~region(X))[:4]] = -5_000 if low else 5_000
    found = search(X, amounts, low=low).segments[0]
    assert jaccard(found.matches(X), region(X)) >= 0.85
    assert found.estimate.low - 1 < (70 if low else 130) < found.estimate.high + 1


def test_a_small_table_and_a_class_of_few_rows_are_too_small():
    assert make_overview(MethodPredictor(SAMPLES["weather"].read(), Setup())).segments.too_small
    X = customers(np.random.default_rng(0), 500)
    assert search(X, np.arange(500) < 9).too_small and not search(X, np.arange(500) < 10).too_small


def test_the_class_of_interest_is_the_rarest_that_has_enough_rows():
    assert Classes.of("y", pd.Series(["a"] * 50 + ["b"] * 20 + ["c"] * 3)).label == "b"
    assert Classes.of("y", pd.Series([0] * 50 + [1] * 3)).label == "1"


def test_progress_rises_and_can_stop_the_work():
    table, seen = as_table(churn(rows=400)), []
    make_overview(MethodPredictor(table, Setup()), progress=lambda done, total: seen.append(done / total))
    assert seen == sorted(seen) and len(seen) > 10 and seen[-1] <= 1

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_overview(MethodPredictor(table, Setup()), progress=stop)
