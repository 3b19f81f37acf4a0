import io
import json
import zipfile
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazypath.core.errors import InputError
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import (
    Case,
    Instance,
    Source,
    from_query,
    load_workspace,
    python_lines,
    save_workspace,
    to_query,
)
from lazypath.core.workspace.script import file_name
from tests.cases import LOANS, NEW_LOANS, ON_FILES, ON_SAMPLES, opened

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


def through_a_url(case):
    return from_query(dict(parse_qsl(urlencode(to_query(case)))))


@pytest.mark.parametrize("case", ON_SAMPLES)
def test_a_link_comes_back_whole(case):
    assert through_a_url(case) == case


@given(st.text(min_size=1) | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans())
def test_a_typed_value_keeps_its_type_in_a_link(value):
    back = through_a_url(Case(Source("weather"), instance=Instance(values={"outlook": value})))
    assert repr(back.instance.values["outlook"]) == repr(value)


def test_a_link_can_be_written_by_hand():
    case = from_query({"sample": "iris", "row": "51", "method": "hlazydt", "bins": "3", "tab": "evidence"})
    assert (case.instance, case.setup.title) == (Instance(50), "HLazyDT (bins=3)")
    assert from_query({"sample": "parcels"}) == Case.suggested("parcels")
    assert from_query({"present": "1"}) is None


def test_an_upload_has_no_link():
    assert to_query(ON_FILES[0]) == {}
    assert to_query(Case(Source("iris"), instance=Instance(0, second=True), second=NEW_LOANS)) == {}


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"sample": "titanic"}, "Unknown sample 'titanic'"),
        ({"sample": str(SAMPLES["iris"].path)}, "Unknown sample"),
        ({"row": "151"}, "no row 151"),
        ({"row": "0"}, "whole number from 1"),
        ({"row": "1", "leave_out": "2-999"}, "no row 999"),
        ({"step": "last"}, "whole number from 1"),
        ({"method": "c50"}, "Unknown method"),
        ({"method": "c45", "neighbors": "3"}, "no option 'neighbors'"),
        ({"bins": "many"}, "bins must be"),
        ({"is.colour": "red"}, "Unknown attribute 'colour'"),
        ({"costs": "sample"}, "no costs"),
        ({"costs": str(SAMPLES["parcels"].costs_path)}, "damaged"),
        ({"read": '{"target":'}, "damaged"),
        ({"read": '{"names":"iris.names"}'}, "Unknown reading option"),
        ({"rivals": "[1]"}, "damaged"),
        ({"v": "3"}, "newer Lazypath"),
    ],
)
def test_a_stale_link_names_the_cause(params, cause):
    with pytest.raises(InputError, match=f"This link is.*{cause}"):
        from_query({"sample": "iris", **params})


@pytest.mark.parametrize("case", [*ON_SAMPLES, *ON_FILES, Case(Source("a.data", b"1,x\n", b"x.\na: 1."))])
def test_a_workspace_comes_back_whole(case):
    assert load_workspace(save_workspace(case)) == case


def rewritten(change, drop=None):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(save_workspace(ON_FILES[0]))) as old, zipfile.ZipFile(file, "w") as new:
        for name in set(old.namelist()) - {drop}:
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | change) if name.endswith(".json") else data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LOANS.data, "not a Lazypath workspace"),
        (save_workspace(ON_FILES[0])[:-40], "cut short"),
        (rewritten({}, drop="table.data"), "holds no 'table.data'"),
        (rewritten({"format_version": 3}), "Upgrade"),
        (rewritten({"instance": None}), "damaged"),
        (rewritten({"setup": {"method": "c50"}}), "Unknown method"),
        (rewritten({"table": {"name": str(SAMPLES["iris"].path), "options": {}}}), "Unknown sample"),
    ],
    ids=range(7),
)
def test_a_damaged_workspace_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        load_workspace(data)


@pytest.mark.parametrize(
    ("method", "option"),
    [("lazy-forest", "paths"), ("cost-ensemble", "trees"), ("hlazydt", "bins"), ("auto", "neighbors")],
)
def test_no_link_or_workspace_raises_the_limit_on_an_option(monkeypatch, method, option):
    monkeypatch.setenv(variable := f"LAZYPATH_MAX_{option.upper()}", "3")
    link, setup = {"sample": "iris", "method": method}, {"method": method, "options": {option: 4}}
    assert from_query(link).setup.method == method
    assert from_query(link | {option: "3"}).setup.options == {option: 3}
    for query in (link | {option: "4"}, link | {"rivals": json.dumps([setup])}):
        with pytest.raises(InputError, match=f"{option} is over the limit of 3.*{variable}"):
            from_query(query)
    with pytest.raises(InputError, match=variable):
        load_workspace(rewritten({"setup": setup}))


def test_paths_and_trees_have_a_limit_until_it_is_raised(monkeypatch):
    link = {"sample": "iris", "method": "cost-ensemble", "trees": "2000"}
    for query in (link, {"sample": "iris", "method": "lazy-forest", "paths": str(10**9)}):
        with pytest.raises(InputError, match="over the limit"):
            from_query(query)
    monkeypatch.setenv("LAZYPATH_MAX_TREES", "2000")
    assert from_query(link).setup.options == {"trees": 2000}


def test_a_changed_byte_is_refused_or_changes_nothing():
    case = Case(Source("a.csv", b"a,b\n1,x\n2,y\n"))
    data, refused = save_workspace(case), 0
    for place in range(len(data)):
        try:
            assert load_workspace(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]) == case
        except InputError:
            refused += 1
    assert refused > len(data) / 2


def test_a_workspace_does_not_unpack_past_the_limit(monkeypatch):
    case = Case(Source("long.csv", b"a,b\n" + b"1,x\n2,y\n" * 200_000))
    packed = save_workspace(case)
    monkeypatch.setenv("LAZYPATH_MAX_MEGABYTES", "1")
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        load_workspace(packed)
    monkeypatch.setattr("lazypath.core.workspace.file._MOST_PACKED", 5_000)
    assert load_workspace(save_workspace(case)) == case


def edited_loans():
    table = LOANS.read()
    return replace(ON_FILES[0], source=LOANS.edited(table, table.all_columns.iloc[:60]))


@pytest.mark.slow
@pytest.mark.parametrize("case", [*ON_SAMPLES, *ON_FILES, edited_loans()])
def test_the_python_lines_give_the_same_trace(case, tmp_path, monkeypatch):
    for source in (case.source, case.second):
        if source and source.data:
            (tmp_path / file_name(source)).write_bytes(source.data)
    monkeypatch.chdir(tmp_path)
    table, _, trace = opened(case)
    exec(python_lines(case, table), ran := {})
    assert ran["trace"].to_dict() == trace.to_dict()
