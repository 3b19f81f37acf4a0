import json
from dataclasses import replace
from pathlib import Path

import pytest

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.errors import InputError
from lazypath.core.workspace import (
    Case,
    from_query,
    load_wording,
    load_workspace,
    save_wording,
    save_workspace,
    to_query,
)

SAMPLE = Path(__file__).with_name("wording-1.json")


def test_version_1_opens_whole():
    wording = load_wording(SAMPLE.read_bytes())
    assert wording.column("income").unit == "€" and wording.column("home").values == {"rent": "rented"}
    assert json.loads(save_wording(wording)) == json.loads(SAMPLE.read_bytes()) | {"format_version": 2}
    assert load_wording(SAMPLE.read_text("utf-8").encode("utf-8-sig")) == wording


def test_workspaces_and_links_keep_the_limits_and_the_wording():
    limits = ChangeLimits(["age"], ["years in job"], ["amount"], {"income": (20_000, None)}, "repaid")
    case = replace(Case.suggested("scored-loans"), limits=limits, wording=load_wording(SAMPLE.read_bytes()))
    assert load_workspace(save_workspace(case)) == case == from_query(to_query(case))
    assert to_query(case)["v"] == "2" and "v" not in to_query(Case.suggested("iris"))


def test_a_goal_applies_only_to_its_own_kind_of_target():
    houses, flowers = (Case.suggested(name) for name in ("house-prices", "iris"))
    for case, fits, other in ((houses, 1e5, "setosa"), (flowers, "setosa", 1e5)):
        table = case.source.read()
        goals = [
            replace(case, limits=ChangeLimits(goal=each)).limits_in(table).goal for each in (fits, other)
        ]
        assert goals == [fits, None]


@pytest.mark.parametrize("limits", ['{"locked": "age"}', '{"open": []}', "[1]", '{"locked": [1]}', "3"])
def test_damaged_limits_in_a_link_are_refused(limits):
    with pytest.raises(InputError, match="link is damaged"):
        from_query({"sample": "iris", "limits": limits})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"sender" "x"}', "at line 2"),
        (b"\xff\xfe\xfd", "UTF-8"),
        (b"[" * 100_000, "cannot be read"),
        (b"[]", "in braces"),
        (b'{"format_version": 3}', "Upgrade Lazypath"),
        (b'{"colums": {}}', "columns"),
        (b'{"columns": {"age": "years"}}', "The column 'age' must"),
        (b'{"columns": {"age": {"unit": 3}}}', "unit must be text"),
        (b'{"columns": {"age": {"personal": "no"}}}', "true or false"),
        (b'{"addressee": 3}', "a name in quotes"),
        (b'{"sender": "%s"}' % (b"x" * 101), "may have 100"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_gets_a_message(data, message):
    with pytest.raises(InputError, match=message):
        load_wording(data)
