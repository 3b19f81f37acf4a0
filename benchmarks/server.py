"""A Streamlit server of our own, on this machine only. The browser tests use it too."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parents[1]
# Chromium's flags for asking nothing of the network by itself.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_HOST = "127.0.0.1"
_PATIENCE = 120


@dataclass(frozen=True)
class Server:
    address: str
    pid: int


@contextmanager
def serve(script: str = "app.py", **environment: str) -> Iterator[Server]:
    """Start a script on a free port, and wait until it listens."""
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.address", _HOST]
    command += ["--server.port", str(port), "--server.headless", "true"]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + _PATIENCE
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read()}")
                time.sleep(0.02)
            yield Server(f"http://{_HOST}:{port}", process.pid)
        finally:
            process.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
