import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup

from lazypath import Analysis, Costs, InputError
from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.analysis.letters import finished_letter
from lazypath.core.data.reading import ReadOptions
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.explainer import NamedModel
from lazypath.core.report.letter.letter import unused_wording
from lazypath.core.report.letter.personal import looks_personal
from lazypath.core.workspace import Case, Instance, LetterWording, Source, load_wording
from tests.cases import LOANS
from tests.core.workspace.test_letter_wording import SAMPLE
from tests.scored import SCORED, UNSCORED, loan_model

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")
WORDING = load_wording(SAMPLE.read_bytes())
RANDOM = np.random.default_rng(0)


def source(frame, model=None, **options):
    named = model and NamedModel("model", model)
    return Source("t.csv", frame.to_csv(index=False).encode(), options=ReadOptions(**options), model=named)


def letter_of(case):
    analysis = Analysis(case.source.read(), method=case.setup)
    return finished_letter(analysis.predictor, analysis.draft(case))


def words(html):
    return Markup(html.partition("</button>")[2].partition("<script")[0]).striptags()


def text(case):
    return words(letter_of(case).to_html())


def test_a_refusal_in_the_analysts_words():
    case = Case(source(UNSCORED, loan_model()), instance=Instance(5), wording=WORDING)
    said, row = text(replace(case, limits=ChangeLimits(["home"]))), UNSCORED.iloc[5]
    assert "We cannot offer you this loan." in said and "result for your application was 'high risk'" in said
    debt = f"{row['debt to income (%)']} percent of your income"
    assert f"Your debt: {debt}, which is higher than in most cases" in said
    assert f"instead of {debt}, the result would have been 'low risk'" in said
    assert "We did not consider changes to home." in said
    assert re.findall(r"L-\d+", said) == ["L-1006"]


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, *METHODS])
def test_the_letter_of_each_method_says_that_it_is_an_estimate(method):
    setup = Setup(method, {"paths": 3} if method == "lazy-forest" else {})
    said = text(Case(LOANS, setup, Instance(values={"Income": 1_200, "Term": 60, "Owner": "no"})))
    assert "Status: late This is an estimate" in said and "It is not a decision" in said
    assert "counted most towards this result" in said and "The decision" not in said


def test_stored_predictions_say_that_the_model_was_not_asked():
    said = text(Case(source(SCORED, predictions="predicted risk"), instance=Instance(5)))
    assert "could not be asked" in said and "may rely on related ones" in said
    assert re.search(r"Debt to income: \d+%", said)


def test_an_unfaithful_rule_is_not_given_as_a_reason():
    noise = pd.DataFrame(
        {"a": RANDOM.random(300), "b": RANDOM.random(300), "said": RANDOM.choice(["x", "y"], 300)}
    )
    said = text(Case(source(noise, predictions="said", target="said")))
    assert "We do not list reasons" in said and "these facts" not in said


def days(*groups):
    return pd.DataFrame(
        [(band, label) for band, label, n in groups for _ in range(n)], columns=["band", "class"]
    )


def test_a_rule_that_counts_against_the_label_is_not_called_its_reason():
    table = days(("<30", "ok", 12), ("<30", "bad", 8), (">=30", "ok", 80))
    said = text(Case(source(table), instance=Instance(values={"band": "<30"})))
    assert "Class: ok" in said and "No single fact about you" in said and "Band" not in said


def test_a_label_that_costs_chose_is_not_called_likely():
    table = days(("a", "ok", 14), ("a", "bad", 6), ("b", "ok", 80))
    setup = Setup(costs=Costs(mistakes={("ok", "bad"): 10}))
    said = text(Case(source(table), setup, Instance(values={"band": "a"})))
    assert "Class: bad" in said and "not the most likely result. The model chose it because" in said


def test_an_amount_has_its_unit_and_no_promise():
    size = RANDOM.integers(30, 200, 200)
    table = pd.DataFrame({"size": size, "price": size * 1_000 + RANDOM.integers(0, 5_000, 200)})
    wording = LetterWording().with_column("price", unit="€").with_column("size", unit="square metres")
    case = Case(
        source(table, target="price", amount=True), instance=Instance(values={"size": 190}), wording=wording
    )
    said = text(case)
    assert "Price: about €1" in said and "Size: 190 square metres, which is higher" in said
    assert "This raised the estimate" in said and "the real amount may differ" in said
    assert re.search(r"If size had been \d+ square metres instead of 190 .* would have been about €1", said)


def test_one_hot_columns_read_as_one_fact():
    plan = pd.Series(RANDOM.choice(["basic", "plus", "pro"], 90), name="plan")
    table = pd.get_dummies(plan.to_frame(), dtype=int).assign(churn=np.where(plan == "pro", "yes", "no"))
    said = text(Case(source(table), instance=Instance(int((plan == "pro").argmax()))))
    assert "Plan: pro." in said
    assert re.search(
        "If plan had been '(basic|plus)' instead of 'pro', the result would have been 'no'", said
    )


def test_wording_stays_text_and_a_misspelled_name_is_reported():
    wording = LetterWording(sender="<script>x</script>", labels={"maybe": "?"})
    case = replace(Case.suggested("weather"), wording=wording.with_column("outlok", name="sky"))
    assert letter_of(case).to_html().count("<script") == 1
    assert "names 'outlok' and 'maybe', but" in unused_wording(Analysis("weather").draft(case))


PEOPLE = pd.DataFrame(
    {
        "id": [f"P-{n}" for n in range(300)],
        "sex": RANDOM.choice(["F", "M"], 300),
        "income": RANDOM.integers(20_000, 60_000, 300),
        "employer": ["Rare & Co"] * 2 + [*RANDOM.choice(["AT&T", "C#", "0<=X<200"], 298)],
    }
)
APPLICANT = {"id": "N-1", "sex": "F", "income": 25_123, "employer": "AT&T"}


def by_model(refuses, labels=("accepted", "refused")):
    def model(rows):
        return np.array(labels)[refuses(rows).astype(int)]

    return Analysis(PEOPLE.assign(result=model(PEOPLE)), "result", model=model, id_column="id")


def test_a_personal_reason_stops_the_letter_until_it_is_allowed():
    analysis = by_model(lambda rows: (rows["sex"] == "F") & (rows["income"] < 45_000))
    with pytest.raises(InputError, match="'sex' is a personal attribute, and is among the main reasons"):
        analysis.letter(APPLICANT)
    said = words(analysis.letter(APPLICANT, allow=["sex"], addressee="The applicant"))
    assert "Sex: F." in said and "If sex" not in said and "If income had been" in said
    assert "Reference: N-1" in said and "To: The applicant" in said
    assert {"sex": "M"} in [each.changes for each in analysis.counterfactuals(APPLICANT)]
    assert "If sex had been 'M'" in analysis.letter(
        APPLICANT, wording={"columns": {"sex": {"personal": False}}}
    ).replace("&#39;", "'")
    with pytest.raises(InputError, match="Unknown attribute 'sx'"):
        analysis.letter(APPLICANT, allow=["sx"])


@pytest.mark.parametrize(
    ("name", "values", "personal"),
    [
        ("Age (years)", [30], True),
        ("MaritalStatus", ["s"], True),
        ("native-country", ["x"], True),
        ("sex_F", [1], True),
        ("relationship", ["Husband", "Own-child"], True),
        ("house age", [30], False),
        ("mortgage", [1], False),
        ("average", [1], False),
        ("region", ["Essex", "Mansfield"], False),
    ],
)
def test_personal_attributes_are_recognised(name, values, personal):
    assert looks_personal(pd.Series(values, name=name)) == personal


def test_values_are_quoted_as_they_are_and_none_is_another_persons():
    analysis = by_model(lambda rows: rows["employer"].isin(["AT&T", "C#"]) & (rows["income"] < 50_500))
    said = words(analysis.letter(APPLICANT))
    assert (
        "Employer: AT&T." in said and "had been '0<=X<200' instead of 'AT&T'" in said and "Rare" not in said
    )
    offered = int(re.search(r"income had been ([\d,]+)", said)[1].replace(",", ""))
    assert offered >= 50_500 and offered not in set(PEOPLE["income"])


@pytest.mark.parametrize("cut", [30_000, 55_000])
def test_an_approval_lists_no_way_to_be_refused_however_rare_it_is(cut):
    analysis = by_model(lambda rows: rows["income"] < cut)
    assert "would have" not in words(analysis.letter(APPLICANT | {"income": 58_000}))
    assert "the result would have been 'accepted'" in words(analysis.letter(APPLICANT))


def test_the_analyst_can_say_which_label_is_the_approval():
    analysis = by_model(lambda rows: rows["income"] < 30_000, labels=("x", "y"))
    assert "would have" in words(analysis.letter(APPLICANT))
    assert "would have" not in words(analysis.letter(APPLICANT, wording={"approval": "y"}))


def test_a_method_writes_no_letter_against_the_recorded_class():
    table = days(("a", "ok", 20), ("a", "bad", 1), ("b", "bad", 20))
    analysis = Analysis(table, "class")
    for row in (20, {"band": "a", "class": "bad"}):
        with pytest.raises(InputError, match="recorded as 'bad', but the method predicts 'ok'"):
            analysis.letter(row)
    assert "It agrees with our records" in analysis.letter(0)


def test_wording_survives_a_change_of_threshold():
    scores = SCORED.drop(columns=["outcome", "age"])
    wording = {"labels": {"0.5 or more": "We cannot offer the loan.", "under 0.5": "We can offer it."}}
    analysis = Analysis(scores, predictions="predicted risk", threshold=0.3)
    assert "We cannot offer the loan." in analysis.letter(0, wording=wording)
    assert "We can offer it." in analysis.letter(1, wording=wording)
