"""A real server, visited as the classroom benchmark visits it."""

import asyncio

import psutil
import pytest
import requests

from benchmarks.server import serve
from benchmarks.visitor import visiting


def holds_files(address):
    with requests.Session() as http:
        http.trust_env = False
        return "UploadedFileManager" in http.get(f"{address}/_stcore/metrics").text


async def until(condition):
    """Streamlit's metrics lag by some seconds."""
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.2)


async def work_on_own_file(visitor, name):
    await visitor.open()
    rows = [f"{size},{name}-{size < 5}" for size in range(10)]
    await visitor.upload("homework.csv", "\n".join(["size,kind", *rows]).encode())
    await visitor.set("row", double_value=7)
    assert not visitor.errors and f"{name}-" in visitor.text


async def lesson(server):
    address, process = server.address, psutil.Process(server.pid)
    async with visiting(address) as ann, visiting(address) as bob:
        await asyncio.gather(work_on_own_file(ann, "annette"), work_on_own_file(bob, "bobbie"))
        assert b"bobbie" not in ann.received and b"annette" not in bob.received
        assert not holds_files(address)
        await ann.send_file("abandoned.csv", b"a,b")
        await until(lambda: holds_files(address))
        threads = process.num_threads()
    # Streamlit alone would keep it until some later visitor had left.
    await until(lambda: not holds_files(address))
    # Each left a job behind, which never ends by itself.
    await until(lambda: process.num_threads() <= threads - 2)


@pytest.mark.slow
def test_visitors_are_sent_only_their_own_data_and_are_forgotten():
    with serve("tests/browser/endless_jobs.py", STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="4") as server:
        asyncio.run(lesson(server))
