"""Many visitors on one server: what they share, and what they never see of each other."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from lazypath.core.workspace import Source
from lazypath.pages.ui.cache import HANDOUT, SHARED, Cache


def table(owner):
    lines = [f"{size},{owner}-{'low' if size < 5 else 'high'}" for size in range(10)]
    return "\n".join(["size,kind", *lines]).encode()


def shared_keys():
    return {key for cache in vars(SHARED).values() for key in cache._values}


@pytest.mark.slow
def test_uploads_of_one_name_stay_apart(open_app):
    ann, bob = open_app().settle(), open_app().settle()
    before = shared_keys()
    ann.upload("homework.csv", table("ann")).settle()
    bob.upload("homework.csv", table("bob")).settle()
    assert "ann-" in ann.run().words and "bob-" not in ann.words
    assert "bob-" in bob.words and "ann-" not in bob.words
    assert shared_keys() == before


def test_the_address_of_an_upload_opens_nothing_of_it(open_app):
    ann = open_app().upload("homework.csv", table("ann"))
    other = open_app(**ann.query_params)
    assert "ann-" not in other.words
    assert not any("homework" in option for option in other.selectbox(key="table").options)


def test_the_servers_file_is_read_once_for_all(open_app, tmp_path, monkeypatch):
    path, reads, read = tmp_path / "handout.csv", [], Source.read
    path.write_bytes(table("teacher"))
    monkeypatch.setenv("LAZYPATH_OPEN", str(path))
    monkeypatch.setattr(Source, "read", lambda source: reads.append(source.name) or read(source))
    ann, bob = open_app(), open_app()
    assert reads.count("handout.csv") == 1
    assert ann.case.source.data is bob.case.source.data

    ann.upload("handout.csv", table("ann"))
    assert HANDOUT.peek(ann.case.source.fingerprint) is None
    assert "teacher-" in bob.run().words


def test_a_replaced_upload_is_let_go(open_app):
    app = open_app().upload("first.csv", table("first")).settle()
    first = weakref.ref(app.session_state["visit"].store.tables.peek(app.case.source.fingerprint))
    for number in range(6):
        app.upload("later.csv", table(f"later{number}")).settle()
    gc.collect()
    assert first() is None


@pytest.mark.parametrize(("page", "tab"), [("explain", "what-if"), ("lab", "dirty-data")])
def test_a_large_table_starts_no_work_unasked(open_app, tmp_path, monkeypatch, page, tab):
    x, z = np.random.default_rng(0).integers(100, size=(2, 60_000))
    path = tmp_path / "large.csv"
    pd.DataFrame({"x": x, "z": z, "kind": np.where(x < 50, "a", "b")}).to_csv(path, index=False)
    monkeypatch.setenv("LAZYPATH_OPEN", str(path))
    app = open_app(page, tab=tab)
    offered = {button.label for button in app.button}
    assert offered & {"Find the smallest changes", "Clean this table"}
    assert not [key for key in app.session_state if key.startswith("job-") and not key.endswith("-start")]


def test_visitors_who_ask_at_once_compute_once():
    cache, calls, all_here = Cache(2), [], threading.Barrier(8)

    def ask(_):
        all_here.wait()
        return cache.get("key", lambda: calls.append(1) or np.sort(np.arange(10**6)[::-1]))

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(ask, range(8)))
    assert len(calls) == 1 and all(each is answers[0] for each in answers)
