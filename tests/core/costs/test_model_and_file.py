import copy
import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazypath.core.costs import CostModel, Costs, costs_to_toml, read_costs
from lazypath.core.errors import InputError
from tests.paths import RELEASE_1, ROOT

EVERYTHING = Costs(
    mistakes={("good", "bad"): 5, ("bad", "good"): 1.5},
    tests={"age": 1, "blood sugar": 5.2, "scan": 100},
    groups={"blood sugar": ("blood", 3.1)},
    waits={"blood sugar": 1},
    blocking=["scan"],
    resources=2.5,
    checks={"scan": 2},
    repairs={"scan": 20},
)
names, amounts = st.text(min_size=1, max_size=6), st.floats(0, 1e12)


def test_a_version_1_file_is_read():
    assert read_costs(RELEASE_1 / "costs-version-1.toml") == EVERYTHING


@pytest.mark.slow
@given(
    st.dictionaries(st.tuples(names, names).filter(lambda pair: pair[0] != pair[1]), amounts, max_size=4),
    st.dictionaries(names, amounts, max_size=4),
    st.dictionaries(names, st.tuples(names, amounts), max_size=3),
    st.sets(names, max_size=2),
)
def test_any_costs_survive_their_file(mistakes, tests, groups, blocking):
    costs = Costs(mistakes=mistakes, tests=tests, groups=groups, blocking=blocking, waits=tests)
    assert read_costs(costs_to_toml(costs).encode()) == costs


def test_costs_can_be_pickled_copied_and_hashed():
    for twin in (pickle.loads(pickle.dumps(EVERYTHING)), copy.deepcopy(EVERYTHING)):
        assert twin == EVERYTHING and hash(twin) == hash(EVERYTHING)


def test_a_file_saved_by_notepad_is_read():
    assert read_costs(b"\xef\xbb\xbfformat_version = 1\r\n[tests]\r\nage = 2\r\n") == Costs(tests={"age": 2})


MISTAKE = '[[mistakes]]\npredicted = "a"\nactual = "b"\n'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("[tests]\nage = -1", "The price of 'age' is -1"),
        ("[tests]\nage = 'cheap'", "The price of 'age' must be a number, not 'cheap'"),
        ("[tests]\nage = nan", "The price of 'age' is missing"),
        ("[tests]\nage = inf", "cannot be negative or infinite"),
        ("[tests]\nage = true", "must be a number"),
        ("[tests]\nage = { prise = 1 }", "Did you mean 'price'?"),
        ("[tests]\nage = { group = 'A' }", "no 'discounted' in the test 'age'"),
        ("[tests]\nage = { blocking = 'yes' }", "blocking for 'age' must be true or false"),
        ("[tests]\nage = ", "not valid UTF-8 TOML"),
        ("tests = 3", "prices stand under [tests]"),
        ("mistakes = 3", "each mistake is a [[mistakes]] entry"),
        ("resources = 0", "Resources must be above 0"),
        ("[test]\nage = 1", "Did you mean 'tests'?"),
        (MISTAKE, "no 'cost' in mistake 1"),
        (f"{MISTAKE}cost = -2", "predicting 'a' when it is 'b' is -2"),
        (f"{MISTAKE}cost = 1\n{MISTAKE}cost = 2", "predicting 'a' when it is 'b' twice"),
        ('[[mistakes]]\npredicted = "a"\nactual = "a"\ncost = 1', "must be 0: that is no mistake"),
    ],
)
def test_a_malformed_file_names_its_fault(body, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_costs(f"format_version = 1\n{body}\n".encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"[tests]\nage = 1", "no 'format_version'"),
        (b"format_version = 2", "format_version 2, and this Lazypath reads 1"),
        (b"format_version = 2\nnew_part = 1", "format_version 2, and this Lazypath reads 1"),
        (b"format_version = 1\n# \xff", "not valid UTF-8"),
    ],
)
def test_a_file_of_another_kind_or_version_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_costs(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.toml' cannot be opened"):
        read_costs(tmp_path / "none.toml")


def test_names_that_do_not_fit_the_table_are_refused():
    with pytest.raises(InputError, match="Unknown class in the cost matrix: 'bad'"):
        EVERYTHING.check_names(["good", "poor"], EVERYTHING.attributes)
    with pytest.raises(InputError, match=r"'blood sugar'\. Did you mean 'blood_sugar'"):
        EVERYTHING.check_names(["good", "bad"], ["age", "blood_sugar", "scan"])


def test_later_costs_are_laid_over_earlier_ones():
    joined = EVERYTHING.overlaid(Costs(mistakes={("good", "bad"): 9}, tests={"age": 3}))
    assert dict(joined.mistakes) == {("good", "bad"): 9, ("bad", "good"): 1.5}
    assert (joined.tests["age"], joined.tests["scan"], joined.resources) == (3, 100, 2.5)


def test_an_omitted_mistake_costs_1_and_the_matrix_is_predicted_by_actual():
    cost_model = CostModel(Costs(mistakes={("a", "c"): 7}), "abc", ())
    assert cost_model.mistakes.tolist() == [[0, 1, 7], [1, 0, 1], [1, 1, 0]]
    assert dict(cost_model.expected_costs(np.array([6.0, 3, 1]))) == {"a": 1.0, "b": 0.7, "c": 0.9}


def test_a_test_is_paid_once_and_a_group_gives_its_discount_after_the_first():
    costs = Costs(tests={"p": 10, "q": 8, "r": 5}, groups={"p": ("G", 3), "q": ("G", 1)})
    bought = CostModel(costs, "ab", "pqr").purchases(
        [(1, 0, False), (2, 1, False), (1, 2, False), (0, 3, True)]
    )
    assert [(each.attribute, each.price, each.total, each.group) for each in bought] == [
        ("q", 8, 8, None),
        ("r", 5, 13, None),
        ("p", 3, 16, "G"),
    ]


def test_the_manuals_files_are_read_as_it_says():
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(?:toml|csv)\n(.*?)^```", manual, re.S | re.M)
    whole, prices, matrix, listed = (read_costs(block.encode()) for block in blocks)
    assert (whole.tests["age"], whole.blocking, whole.groups["chol"]) == (1, ("ca",), ("A", 5.17))
    assert (prices.groups["chol"], prices.waits["chol"], prices.repairs["chol"]) == (("A", 5.17), 1, 20)
    assert matrix == listed == Costs(mistakes={("good", "bad"): 5, ("bad", "good"): 1})
