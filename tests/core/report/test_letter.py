import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup

from lazypath import Analysis, Costs
from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.data.reading import ReadOptions
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.explainer import NamedModel
from lazypath.core.report.letter.letter import unused_wording, write_letter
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


def findings(case):
    analysis = Analysis(case.source.read(), method=case.setup)
    return analysis.findings(case, changes=ChangeLimits() if analysis.predictor.can_predict else None)


def text(found):
    body = write_letter(found).to_html().partition("</button>")[2].partition("<script")[0]
    return Markup(body).striptags()


def test_a_refusal_in_the_analysts_words():
    case = Case(source(UNSCORED, loan_model()), instance=Instance(5), wording=WORDING)
    found = findings(replace(case, limits=ChangeLimits(["home"])))
    said, row = text(found), UNSCORED.iloc[5]
    assert "We cannot offer you this loan." in said and "result for your application was 'high risk'" in said
    debt = f"{row['debt to income (%)']} percent of your income"
    assert f"Your debt: {debt}, which is over" in said
    assert f"instead of {debt}, the result would have been 'low risk'" in said
    assert "We did not consider changes to home." in said
    assert re.findall(r"L-\d+", said) == ["L-1006"]


@pytest.mark.parametrize("method", [None, *METHODS])
def test_every_method_has_a_letter_without_symbols(method):
    found = findings(Case(LOANS, Setup(method, {"paths": 3} if method == "lazy-forest" else {}), Instance(9)))
    said = text(found)
    assert f"Status: {found.trace.label}" in said and not set(said) & set("=<>≤≥≠→_%")
    assert ("no single list of reasons" in said) == bool(found.trace.members)


def test_stored_predictions_say_that_the_model_was_not_asked():
    said = text(findings(Case(source(SCORED, predictions="predicted risk"), instance=Instance(5))))
    assert "could not be asked" in said and "may rely on related ones" in said
    assert "Debt to income: " in said and "%" not in said


def test_an_unfaithful_rule_is_not_given_as_a_reason():
    noise = pd.DataFrame(
        {"a": RANDOM.random(300), "b": RANDOM.random(300), "said": RANDOM.choice(["x", "y"], 300)}
    )
    found = findings(Case(source(noise, predictions="said", target="said")))
    assert found.trace.fidelity.faithful is False
    assert write_letter(found).reasons.facts == () and "We do not list reasons" in text(found)


def days(*groups):
    return pd.DataFrame(
        [(band, label) for band, label, n in groups for _ in range(n)], columns=["age_band", "class"]
    )


def test_a_rule_that_counts_against_the_label_is_not_called_its_reason():
    table = days(("<30", "ok", 12), ("<30", "bad", 8), (">=30", "ok", 80))
    said = text(findings(Case(source(table), instance=Instance(values={"age_band": "<30"}))))
    assert "Class: ok" in said and "They are not the reason for the result" in said
    assert "Age band: under 30. This spoke against the result." in said


def test_a_label_that_costs_chose_is_not_called_likely():
    table = days(("a", "ok", 14), ("a", "bad", 6), ("b", "ok", 80))
    setup = Setup(costs=Costs(mistakes={("ok", "bad"): 10}))
    said = text(findings(Case(source(table), setup, Instance(values={"age_band": "a"}))))
    assert "Class: bad" in said and "not the most likely result. The model chose it because" in said


def test_an_amount_has_its_unit_and_no_promise():
    size = RANDOM.integers(30, 200, 200)
    table = pd.DataFrame({"size": size, "price": size * 1_000 + RANDOM.integers(0, 5_000, 200)})
    wording = LetterWording().with_column("price", unit="€").with_column("size", unit="square metres")
    case = Case(
        source(table, target="price", amount=True), instance=Instance(values={"size": 190}), wording=wording
    )
    said = text(findings(case))
    assert "Price: about €1" in said and "Size: 190 square metres, which is over" in said
    assert "This raised the estimate" in said and "the real amount may differ" in said
    assert re.search(r"If size had been \d+ square metres instead of 190 .* would have been about €1", said)


def test_one_hot_columns_read_as_one_fact():
    plan = pd.Series(RANDOM.choice(["basic", "plus", "pro"], 90), name="plan")
    table = pd.get_dummies(plan.to_frame(), dtype=int).assign(churn=np.where(plan == "pro", "yes", "no"))
    said = text(findings(Case(source(table), instance=Instance(int((plan == "basic").argmax())))))
    assert "Plan: basic, which is not 'pro'." in said
    assert "If plan had been 'pro' instead of 'basic', the result would have been 'yes'." in said


def test_wording_stays_text_and_a_misspelled_name_is_reported():
    wording = LetterWording(sender="<script>x</script>", labels={"maybe": "?"}).with_column(
        "outlok", name="sky"
    )
    found = findings(replace(Case.suggested("weather"), wording=wording))
    letter = write_letter(found)
    assert letter.to_html().count("<script") == 1
    assert "names 'outlok' and 'maybe', but" in unused_wording(found, letter)
