import json
from pathlib import Path

import joblib
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

PEOPLE = pd.DataFrame(
    [(age, income) for age in range(20, 70, 2) for income in range(20_000, 70_000, 5_000)],
    columns=["age", "income"],
)
REFUSED = ((PEOPLE["age"] < 26) | (PEOPLE["income"] < 30_000)).map({True: "refused", False: "accepted"})
NEW = "id,name,age,income\nN/1,First applicant,50,21000\nN-2,Second,21,60000\nN-3,Third,50,60000\n"
MODEL = "old.csv --model model.joblib"


@pytest.fixture(autouse=True)
def files(lazypath):
    joblib.dump(DecisionTreeClassifier(random_state=0).fit(PEOPLE, REFUSED), "model.joblib")
    PEOPLE.assign(id=[f"O-{n}" for n in PEOPLE.index], result=REFUSED).to_csv("old.csv", index=False)
    Path("new.csv").write_text(NEW)
    Path("words.json").write_text('{"addressee": "name"}')


def test_a_batch_writes_to_the_flagged_rows_and_lists_those_that_it_cannot(lazypath):
    line = "predict old.csv new.csv --model model.joblib --pos-label refused --wording words.json --letters"
    said = lazypath(f"{line} out").stderr
    assert [each.name for each in Path("out").iterdir()] == ["N-1.html"]
    assert "Row 2 (N-2): The letter was not written, because 'age'" in said and "--allow" in said
    letter = Path("out/N-1.html").read_text()
    assert "Reference: N/1" in letter and "To: First applicant" in letter and "If income had been" in letter
    assert "holds HTML files already" in lazypath(f"{line} out", 2).stderr
    lazypath(f"{line} all --allow age")
    assert "<b>Age:</b> 21" in Path("all/N-2.html").read_text()


def test_a_new_applicant_is_found_by_their_id(lazypath):
    line = f"explain {MODEL} --new new.csv --format letter --wording words.json"
    assert "To: First applicant" in lazypath(f"{line} --id N/1").stdout
    assert "name 'age' in --allow" in " ".join(lazypath(f"{line} --id N-2", 2).stderr.split())
    assert "Reference: N-2" in lazypath(f"{line} --id n-2 --allow age").stdout


def test_a_range_and_a_goal_limit_the_changes(lazypath):
    line = f"explain {MODEL} --set age=50 --set income=21000"
    found = json.loads(lazypath(f"{line} --within income=50000: --goal accepted --format json").stdout)
    assert [each["changes"] for each in found["counterfactuals"]] == [{"income": 50_000}]
    assert (
        "income allowed to be at most 25000, no change" in lazypath(f"{line} --within income=:25000").stdout
    )
    assert "'refused' already" in lazypath(f"{line} --goal refused").stdout
    assert "NAME=LOW:HIGH" in lazypath(f"{line} --within income=5", 2).stderr


@pytest.mark.slow
def test_a_suggested_change_works_when_it_is_typed_in(lazypath):
    line = "explain german-credit --method guided --row 19 --format json"
    found = json.loads(lazypath(f"{line} --what-if").stdout)["counterfactuals"]
    assert found
    for each in found[:4]:
        typed = " ".join(f'--set "{name}={value}"' for name, value in each["changes"].items())
        trace = json.loads(lazypath(f"{line} {typed}").stdout)
        assert (trace["label"], trace["left_out"]) == (each["label"], [18])
