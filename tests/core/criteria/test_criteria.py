"""Each criterion against published figures and hand calculations."""

from math import log2, sqrt

import pytest

from tests.core.algorithms.lazy.support import NEW_DAY, fitted, path, scores, walk


def at_the_root(criterion):
    return scores(fitted("weather", criterion=criterion).explain(NEW_DAY).to_dict()["steps"][0])


def test_split_h_of_outlook():
    # No is 3, 0, 2 of 5 over sunny, overcast and rainy; yes is 2, 4, 3 of 9.
    w_hv = sqrt(3 / 5) - sqrt(2 / 9)
    d_h = sqrt(w_hv**2 + 4 / 9 + (sqrt(2 / 5) - sqrt(3 / 9)) ** 2)
    outlook = at_the_root("hellinger")["outlook"]
    found = [outlook["d_h"], outlook["w_hv"], outlook["score"]]
    assert found == pytest.approx([d_h, w_hv, sqrt(w_hv * d_h)])
    assert found == pytest.approx([0.7344, 0.3032, 0.4719], abs=5e-5)


def test_the_printed_d_h_has_no_inner_roots():
    outlook = at_the_root("hellinger-printed")["outlook"]
    assert outlook["d_h"] == pytest.approx(sqrt((3 / 5 - 2 / 9) ** 2 + (4 / 9) ** 2 + (2 / 5 - 3 / 9) ** 2))
    assert outlook["w_hv"] == pytest.approx(sqrt(3 / 5) - sqrt(2 / 9))


@pytest.mark.parametrize(
    ("criterion", "expected", "within"),
    [
        ("info-gain", [0.247, 0.029, 0.152, 0.048], 1e-3),
        ("gain-ratio", [0.157, 0.019, 0.152, 0.049], 1e-3),
        ("gini", [0.116, 0.019, 0.092, 0.031], 1e-3),
        ("dispersion", [0.4093, 0.1203, 0.2481, 0.1468], 5e-5),
    ],
)
def test_the_textbook_figures(criterion, expected, within):
    assert [each["score"] for each in at_the_root(criterion).values()] == pytest.approx(expected, abs=within)


def test_lazy_gain_weighs_the_classes_equally():
    q = (3 / 5) / (3 / 5 + 2 / 9)
    expected = 1 + q * log2(q) + (1 - q) * log2(1 - q)
    assert at_the_root("lazy-gain")["outlook"]["score"] == pytest.approx(expected)


def test_the_estimate_is_smoothed_along_the_path():
    trace = fitted("weather").explain(NEW_DAY).to_dict()
    assert path(trace) == [("outlook", "==", "sunny"), ("humidity", "==", "high")]
    no = (3 + (3 + (5 + 1 / 2) / 15) / 6) / 4
    assert trace["probabilities"] == pytest.approx({"no": no, "yes": 1 - no})
    assert (trace["label"], trace["stop"]) == ("no", "pure")


def test_a_perfect_split_reaches_the_top_of_the_range():
    found = scores(walk({"a": list("ppqq")}, "xxyy", {"a": "p"})["steps"][0])["a"]
    assert [found["d_h"], found["w_hv"], found["score"]] == pytest.approx([sqrt(2), 1, 2**0.25])


def test_split_h_ignores_how_rare_a_class_is():
    def root(copies):
        columns = {"a": list("ppq" + "pqqq" * copies)}
        return scores(walk(columns, "xxx" + "yyyy" * copies, {"a": "p"})["steps"][0])["a"]["score"]

    assert root(1) == pytest.approx(root(50))


def test_with_three_classes_the_best_one_against_the_rest_counts():
    found = scores(walk({"a": list("ppppqq")}, "xxyyzz", {"a": "q"})["steps"][0])["a"]
    assert found["score"] == pytest.approx(2**0.25)


def test_dispersion_walks_on_through_a_perfect_predictor_that_scores_zero():
    trace = walk({"a": list("ppqq")}, "xxyy", {"a": "q"}, criterion="dispersion")
    assert scores(trace["steps"][0])["a"]["score"] == 0
    assert (trace["label"], trace["stop"]) == ("y", "pure")
