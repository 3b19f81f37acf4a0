"""Whatever a file's columns hold, every answer is the one that `model.predict` gives for `pd.read_csv` of it."""

import io
import json
import sys

import pandas as pd
import pytest

from lazypath import Analysis
from lazypath.core.data.reading import read_instances
from lazypath.core.inspection.what_if import label_along, label_changes, walk_again
from lazypath.core.workspace import Instance
from tests.awkward_model import awkward

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::lazypath.core.errors.TableWarning")]
MODEL = "--model model.joblib"


@pytest.fixture(params=range(4))
def made(request, lazypath, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    return awkward(request.param, tmp_path)


def test_the_commands(lazypath, made):
    made.texts.head(12).to_csv("few.csv", index=False, sep=made.separator)
    for files, texts in (("few.csv", made.texts.head(12)), ("rows.csv new.csv", made.new)):
        found = pd.read_csv(io.StringIO(lazypath(f"predict {files} {MODEL} --format csv").stdout))
        assert found["label"].tolist() == made.labels(texts)
    labels = made.labels(made.texts)
    overview = json.loads(lazypath(f"overview rows.csv {MODEL} --label bad --format json").stdout)
    assert overview["segments_summary"]["cases"] == labels.count("bad")
    for row in range(2):
        result = lazypath(f"explain rows.csv {MODEL} --row {row + 1} --what-if --format json")
        trace = json.loads(result.stdout)
        assert trace["label"] == labels[row] and trace["counterfactuals"] and not trace["cautions"]
        changed = pd.concat(
            made.changed(made.texts, row, each["changes"]) for each in trace["counterfactuals"]
        )
        assert made.labels(changed) == [each["label"] for each in trace["counterfactuals"]]


def test_frames_typed_rows_and_changes_to_a_second_file(made):
    analysis = Analysis("rows.csv", model=made.model)
    frame = pd.read_csv("rows.csv", sep=made.separator)
    assert Analysis(frame, model=made.model).predictor.model.labels_.tolist() == made.labels(made.texts)
    model, second = analysis.predictor.model, read_instances("new.csv", analysis.table)
    rows = made.read(made.new)
    for row in range(6):
        (probabilities,) = made.model.predict_proba(rows.iloc[[row]])
        trace = analysis.trace(Instance(row, second=True), second)
        again = map(analysis.explain, (rows.iloc[row], second.iloc[[row]]))
        for each in (trace, *again, walk_again(model, trace, {})):
            assert list(each.probabilities.values()) == pytest.approx(probabilities)
    found = label_changes(model, trace)
    changed = pd.concat(made.changed(made.new, row, each.changes) for each in found)
    assert made.labels(changed) == [each.label for each in found]
    for name in analysis.table.X:
        assert label_along(model, trace, name).stretches
