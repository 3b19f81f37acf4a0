"""A real server, visited as the classroom benchmark visits it."""

import asyncio
import re

import requests

from benchmarks.server import serve
from benchmarks.visitor import visiting


def metric(address, pattern):
    with requests.Session() as http:
        http.trust_env = False
        text = http.get(f"{address}/_stcore/metrics").text
    return sum(int(float(each)) for each in re.findall(rf"^\w+{{[^}}]*{pattern}[^}}]*}} (\S+)", text, re.M))


async def pupil(address, name):
    async with visiting(address) as visitor:
        await visitor.open()
        rows = [f"{size},{name}-{size < 5}" for size in range(10)]
        await visitor.upload("homework.csv", "\n".join(["size,kind", *rows]).encode())
        await visitor.set("row", double_value=7)
        assert not visitor.errors and f"kind = {name}-" in visitor.text
        return bytes(visitor.received)


async def lesson(address):
    ann, bob = await asyncio.gather(pupil(address, "annette"), pupil(address, "bobbie"))
    assert metric(address, "UploadedFileManager") == 0
    assert b"bobbie" not in ann and b"annette" not in bob
    async with asyncio.timeout(60):
        while metric(address, 'type="close"') < 2:
            await asyncio.sleep(0.2)


def test_visitors_are_sent_only_their_own_data_and_are_forgotten():
    with serve(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="5") as server:
        asyncio.run(lesson(server.address))
