import tomllib

import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier
from lazypath.core.samples import SAMPLES
from sample_data.build import TABLES, build
from tests.paths import REFERENCE

REWORDED = tomllib.loads((REFERENCE / "sample-wording.toml").read_text())
COPIES = {
    "german-credit": "credit-g",
    "heart-disease": "heart-cleveland",
    "container-glass": "glass",
    "cars": "car",
}
SUGGESTIONS = [
    pytest.param(sample, suggestion, id=f"{name}: {suggestion.text}")
    for name, sample in SAMPLES.items()
    if not sample.amount
    for suggestion in sample.suggestions
]


def explain(sample, suggestion, costs):
    table = sample.read()
    options = {"criterion": suggestion.criterion or "hellinger", **suggestion.options}
    model = LazyTreeClassifier(costs=costs, **options).fit(table.X, table.y)
    if suggestion.row is None:
        return model.explain(dict(suggestion.values))
    return model.explain_row(suggestion.row - 1)


def suggested(name, text):
    return next(each for each in SAMPLES[name].suggestions if each.text == text)


def cells(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def test_the_first_sample_opens_on_a_new_day():
    weather = next(iter(SAMPLES.values()))
    trace = explain(weather, weather.suggestions[0], None).to_dict()
    assert weather.name == "weather"
    assert trace["steps"][0]["counts"] == {"no": 5, "yes": 9}
    assert (trace["label"], trace["steps"][0]["events"]) == ("no", [])


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_is_read_whole(sample):
    table, plain = sample.read(), cells(sample.path)
    assert table.target == sample.target == plain.columns[-1]
    assert list(table.frame) == [
        name for name in plain if name not in (sample.id_column, sample.predictions, sample.time)
    ]
    assert table.frame.isna().equals(plain[table.frame.columns].isna())


def test_only_the_made_up_tables_have_ids():
    assert {name: each.read().id_column for name, each in SAMPLES.items() if each.made_up} == {
        "parcels": "parcel_id",
        "scored-loans": "applicant_id",
        "dated-loans": "applicant_id",
        "subscribers": "customer_id",
    }
    assert not any(each.read().id_column for each in SAMPLES.values() if not each.made_up)


def test_reading_options_reach_the_reader():
    assert SAMPLES["weather"].read(target="outlook").target == "outlook"
    assert SAMPLES["weather"].read(target=None).target == "play"


@pytest.mark.slow
@pytest.mark.parametrize(("sample", "suggestion"), SUGGESTIONS)
def test_a_suggestion_keeps_its_promise(sample, suggestion):
    assert (suggestion.row is None) != (suggestion.values is None)
    assert sample.costs_path or not suggestion.use_costs
    steps = explain(sample, suggestion, sample.costs() if suggestion.use_costs else None).to_dict()["steps"]
    assert len(steps) > 1 or suggestion.shows == "cost_override"
    assert suggestion.shows in {None, *(event["kind"] for step in steps for event in step["events"])}


def test_the_made_up_table_shows_every_event_and_both_sides_of_one_backtrack():
    rows = {each.shows: each.row for each in SAMPLES["parcels"].suggestions}
    assert set(rows) == {"empty_subset", "backtrack_avoided", "missing_value", "tie", "cost_override"}
    assert rows["empty_subset"] == rows["backtrack_avoided"]


@pytest.mark.parametrize("name", ["parcels", "german-credit", "heart-disease"])
def test_costs_change_the_label(name):
    sample, suggestion = SAMPLES[name], suggested(name, "Costs change the label")
    table = sample.read()
    by_default = LazyTreeClassifier().fit(table.X, table.y).explain_row(suggestion.row - 1).label
    assert explain(sample, suggestion, None).label == by_default
    assert explain(sample, suggestion, sample.costs()).label != by_default


@pytest.mark.parametrize(
    ("name", "text", "label", "stop"),
    [
        ("iris", "A typical versicolor", "versicolor", "pure"),
        ("german-credit", "A good risk", "good", "pure"),
        ("german-credit", "A bad risk", "bad", "pure"),
        ("heart-disease", "A patient with disease", "disease", "pure"),
        ("container-glass", "A rare container", "container", "pure"),
        ("container-glass", "A container that is missed", "other glass", "pure"),
        ("cars", "A very good car", "very good", "pure"),
        ("cars", "No test helps any more", "acceptable", "zero_score"),
    ],
)
def test_a_suggestion_ends_as_its_text_says(name, text, label, stop):
    trace = explain(SAMPLES[name], suggested(name, text), None).to_dict()
    assert (trace["label"], trace["stop"]) == (label, stop)


def test_the_script_rebuilds_the_public_tables(tmp_path):
    build(tmp_path)
    assert set(TABLES) == set(SAMPLES) - {"weather", "parcels"}
    for name in TABLES:
        files = tmp_path / f"{name}.csv", SAMPLES[name].path
        if scores := SAMPLES[name].predictions:  # These vary a little with the version of scikit-learn.
            built, shipped = (pd.read_csv(each, dtype=str, keep_default_na=False) for each in files)
            assert (built.pop(scores).astype(float) - shipped.pop(scores).astype(float)).abs().mean() < 0.03
            pd.testing.assert_frame_equal(built, shipped)
        else:
            assert files[0].read_text() == files[1].read_text()


def lined_up(name, folder):
    """A sample and an independent copy, with the same rows in the same order."""
    ours, theirs = cells(SAMPLES[name].path), cells(folder / f"{COPIES.get(name, name)}.csv")
    theirs.columns = ours.columns
    if name == "iris":  # UCI's two misprints
        return ours.drop([34, 37]), theirs.drop([34, 37])
    if name == "heart-disease":
        theirs = theirs.dropna()
    if name == "container-glass":
        theirs["source"] = theirs["source"].where(theirs["source"] == "containers", "other")
    if name in ("heart-disease", "container-glass"):
        numbers = list(ours.select_dtypes("number"))
        return ours.sort_values(numbers), theirs.sort_values(numbers)
    return ours, theirs


@pytest.mark.parametrize(
    "name", [name for name, sample in SAMPLES.items() if not (sample.made_up or sample.amount)]
)
def test_every_cell_agrees_with_an_independent_copy(name, shared_data):
    ours, theirs = lined_up(name, shared_data / "uci")
    words = REWORDED.get(name, {})
    for column in ours:
        expected = [
            words.get(f"{column}: {cell}", words.get(cell, cell))
            for cell in theirs[column].astype(object).fillna(-1)
        ]
        assert ours[column].astype(object).fillna(-1).tolist() == expected, column


def test_the_heart_prices_are_turneys(shared_data):
    ours = tomllib.loads(SAMPLES["heart-disease"].costs_path.read_text())["tests"]
    published = pd.read_csv(shared_data / "costs" / "heart-cleveland.costs.csv", keep_default_na=False)
    assert [
        [name, t["price"], t.get("discounted", t["price"]), t.get("group", ""), t.get("wait", 0)]
        for name, t in ours.items()
    ] == published.assign(delay=published["delay"] == "delayed").to_numpy().tolist()
