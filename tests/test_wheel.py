"""The wheel holds all that the product reads, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.paths import ROOT

CLUTTER = shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.egg-info", "build", "tests")
OPEN_THE_APP = """
import lazypath.core, pathlib
from streamlit.testing.v1 import AppTest
home = pathlib.Path(lazypath.core.__file__).parent.parent
app = AppTest.from_file(str(home / "app.py"), default_timeout=120).run()
assert not app.exception, app.exception
print(home, *(each.value for each in app.markdown), *(each.proto.body for each in app.get("html")))
"""


@pytest.mark.slow
def test_the_wheel_is_whole_and_runs_from_another_folder(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=CLUTTER)
    wanted = {
        f"lazypath/{path.relative_to(source).as_posix()}"
        for folder in ("core", "pages", "sample_data", ".streamlit")
        for path in (source / folder).rglob("*.*")
    }
    build = ["-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run([sys.executable, *build], check=True, capture_output=True)
    shutil.rmtree(source)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted - set(wheel.namelist()) == {"lazypath/sample_data/build.py"}
        assert {name.split("/")[0] for name in wheel.namelist() if ".dist-info" not in name} == {"lazypath"}
        wheel.extractall(site := tmp_path / "site")

    def run(*arguments):
        env = {**os.environ, "PYTHONPATH": str(site)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        return done.stdout if done.returncode == 0 else pytest.fail(done.stderr)

    command = "from lazypath.core.cli import main; main()"
    assert "outlook" in run("-c", command, "explain", "weather", "--row", "1")
    screen = run("-c", OPEN_THE_APP)
    assert screen.startswith(str(site))
    assert "outlook" in screen
