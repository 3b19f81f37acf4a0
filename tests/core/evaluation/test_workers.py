"""Wherever folds run, and however often a run is stopped, the results are the same."""

import json
import os
import socket
from contextlib import suppress

import psutil
import pytest
from click.testing import CliRunner
from pandas.testing import assert_frame_equal

from lazypath.core import Costs, evaluate, read_table
from lazypath.core.cli.main import main
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.evaluation import workers
from lazypath.core.evaluation.background import held_out_in_background, run_in_background
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.evaluation.run import plan
from lazypath.core.samples import SAMPLES
from tests.core.data.reading.support import AWKWARD

METHODS = ["hlazydt", "sklearn-tree"]
FOLDS = 2 * 2 * 10


class Stopped(Exception):
    pass


@pytest.fixture(scope="module")
def tables():
    return {name: SAMPLES[name].read() for name in ("hepatitis", "iris")}


@pytest.fixture(scope="module")
def assert_as_usual(tables):
    usual = evaluate(tables, METHODS).scores.drop(columns="seconds")
    return lambda result: assert_frame_equal(result.scores.drop(columns="seconds"), usual, check_exact=True)


def stop_at(folds):
    def progress(done, total):
        if done >= folds:
            raise Stopped

    return progress


def folds_found(*args, **how):
    """How many folds a run starts with."""

    def progress(done, total):
        raise Stopped(done)

    with pytest.raises(Stopped) as stopped:
        evaluate(*args, **how, progress=progress)
    return stopped.value.args[0]


def test_two_processes_report_every_fold(tables, assert_as_usual):
    reports = []
    assert_as_usual(evaluate(tables, METHODS, jobs=2, progress=lambda *each: reports.append(each)))
    assert reports == [(done, FOLDS) for done in range(FOLDS + 1)]


def test_a_stopped_run_does_only_the_folds_that_are_left(tables, assert_as_usual, tmp_path, monkeypatch):
    with pytest.raises(Stopped):
        evaluate(tables, METHODS, resume=tmp_path, progress=stop_at(15))
    next(tmp_path.iterdir()).write_bytes(b"PK half a file")
    ran, run_task = [], workers.run_task
    monkeypatch.setattr(workers, "run_task", lambda task: ran.append(task) or run_task(task))
    assert_as_usual(evaluate(tables, METHODS, resume=tmp_path))
    assert len(ran) == FOLDS - 14


def test_finished_folds_serve_only_the_same_question(tables, tmp_path):
    X, y = tables["iris"].X, tables["iris"].y
    evaluate((X, y), "lazydt", resume=tmp_path)
    edited = X.copy()
    edited.iloc[7, 0] += 0.1
    assert folds_found((X, y), ["c45", "lazydt"], resume=tmp_path) == 10
    assert folds_found((edited, y), "lazydt", resume=tmp_path) == 0
    assert folds_found((X, y), Setup("lazydt", {"bins": 3}), resume=tmp_path) == 0
    assert folds_found((X, y), "lazydt", resume=tmp_path, seed=1) == 0
    assert folds_found((X, y), "lazydt", resume=tmp_path, costs=Costs(tests={X.columns[0]: 1})) == 0


def pool_processes():
    found = set()
    for each in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):  # one that has just been killed
            if "LokyProcess" in " ".join(each.cmdline()):
                found.add(each)
    return found


@pytest.mark.slow
def test_a_background_run_gives_way_stops_and_goes_on(tables, assert_as_usual):
    planned, finished, others, seen = plan(tables, METHODS), {}, pool_processes(), {}

    def progress(done, total):
        if done >= 5:
            seen.update({each: each.nice() for each in pool_processes() - others})
            raise Stopped

    with pytest.raises(Stopped):
        run_in_background(planned, finished, progress)
    assert seen and min(seen.values()) >= min(os.nice(0) + 10, 19)
    assert not any(each.is_running() for each in seen)
    assert len(finished) == 5
    assert_as_usual(run_in_background(planned, finished, lambda done, total: None))


@pytest.mark.slow
def test_a_background_worker_that_is_killed_gives_a_message(tables):
    others = pool_processes()

    def progress(done, total):
        if done == 1:
            for each in pool_processes() - others:
                with suppress(psutil.NoSuchProcess):
                    each.kill()

    with pytest.raises(InputError, match="A worker ended"):
        run_in_background(plan(tables, METHODS), {}, progress)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_results_also_when_a_worker_dies(tables, assert_as_usual, cluster):
    address, nannies = cluster.scheduler_address, list(cluster.workers.values())
    victim = psutil.Process(nannies[0].pid)

    def progress(done, total):
        if done == 3:
            victim.kill()

    assert_as_usual(evaluate(tables, METHODS, scheduler=address, progress=progress))
    assert not victim.is_running()


def test_the_command_sends_its_folds_to_the_cluster(tables, cluster, tmp_path, monkeypatch):
    usual = evaluate(tables["iris"], "hlazydt").means().iloc[0, 0]
    monkeypatch.setattr(workers, "run_task", lambda task: pytest.fail("A fold ran outside the cluster"))
    where = ["--scheduler", cluster.scheduler_address, "--resume", str(tmp_path), "--jobs", "1"]
    result = CliRunner().invoke(main, ["evaluate", "iris", "--method", "hlazydt", "--format", "json", *where])
    assert json.loads(result.stdout)["tables"]["iris"]["means"]["hlazydt"]["auc"] == usual


def test_a_scheduler_that_does_not_answer_gives_a_message(tables, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(InputError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        evaluate(tables, METHODS, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.slow
def test_labels_from_a_background_process_are_the_usual_ones_and_keep_related_rows_together():
    table = read_table(AWKWARD / "repeated_ids.csv")
    apart = held_out_in_background(Setup("auto").build(), table, lambda done, total: None)
    usual = held_out(Setup("auto").build(), table.X, table.y, groups=table.groups)
    assert "kept in one fold" in apart.description
    assert (apart.outcomes.probabilities == usual.outcomes.probabilities).all()
