"""`lazypath publish`: what a lesson holds, and what it says that it holds."""

import re
from pathlib import Path

import pytest

from lazypath.core.samples import SAMPLES
from tests.documents import assert_self_contained, packed_in, read


def ids(page):
    return set(re.findall(r"L-\d{4}", page + str(packed_in(page))))


def test_a_lesson_holds_each_row_under_each_criterion(lazypath):
    lazypath("publish parcels --rows 14,2-3 --row 3 --criterion info-gain --method c45 --output lesson.html")
    page = Path("lesson.html").read_text(encoding="utf-8")
    explanations = packed_in(page)
    assert len(explanations) == 6
    assert "Row 14 (P-114)" in read(explanations[0]["root"]) and "Dead end" in explanations[0]["0"]
    assert SAMPLES["parcels"].credit in read(page)
    assert "Recorded in the table: " in read(explanations[0]["root"])
    assert "your file" not in (page + str(explanations)).lower()
    assert_self_contained(page)


@pytest.mark.slow
@pytest.mark.parametrize("asked", ["weather --rows all --list-rows", "german-credit --list-rows"])
def test_a_teaching_sample_stays_under_two_megabytes(lazypath, asked):
    assert len(lazypath(f"publish {asked}").stdout_bytes) < 2_000_000


def test_other_rows_are_published_only_on_request_and_the_file_says_so(lazypath):
    private, listed = (lazypath(f"publish loans.csv --row 6 {flag}") for flag in ("", "--list-rows"))
    assert ids(private.stdout) == {"L-1005"} < ids(listed.stdout)
    for told in (private.stderr, read(private.stdout)):
        assert re.search(r"It contains 1 of the \d+ rows in full, each with its values, its ID", told)
        assert "The other rows are not listed" in told
    assert "It also lists the training rows" in read(listed.stdout)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("iris --rows 149-151", "There is no row 151: the rows run from 1 to 150."),
        ("iris --rows 0", "There is no row 0"),
        ("iris --rows first", "'first' does not name rows."),
        ("cars --rows all", "This one would hold at least 1,728"),
        ("cars --rows 1-200", "This one would hold 400"),
        ("iris --criterion helinger", "Did you mean 'hellinger'?"),
        ("loans.csv --output loans.csv", "loans.csv"),
    ],
)
def test_what_cannot_be_published_is_named(lazypath, flags, message):
    assert message in lazypath(f"publish {flags}", status=2).stderr
