"""The examples in the README and the docs run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from lazypath.core.cli import main
from lazypath.core.criteria import CRITERIA
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These keep running until they are stopped.
SERVERS = re.compile(r"lazypath( app\b.*| *(#.*)?)$")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def examples(page):
    """The page's Python blocks as one program, and its commands."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    commands = [line for line in lines if line.startswith("lazypath") and not SERVERS.match(line)]
    return "".join(blocks(page, "python")), commands


def needs_a_shell(command):
    words = shlex.shlex(command, posix=True, punctuation_chars=True)
    return "$" in command or any(word and not word.strip("|&;<>") for word in words)


def run_apart(example):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env, shell = {**os.environ, "PATH": path}, isinstance(example, str)
    done = subprocess.run(example, shell=shell, env=env, capture_output=True, text=True)
    assert done.returncode == 0, f"{example}\n{done.stderr}"


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A new process spends seconds on its imports, so only the README's examples all get one."""
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (code, commands), apart = examples(page), page.name == "README.md"
    if apart:
        run_apart([sys.executable, "-c", code])
    else:
        with patch.dict(CRITERIA):
            exec(compile(code, page, "exec"), {"__name__": "__main__"})
    for command in commands:
        if apart or needs_a_shell(command):
            run_apart(command)
        else:
            done = CliRunner().invoke(main, shlex.split(command, comments=True)[1:], catch_exceptions=False)
            assert done.exit_code == 0, f"{command}\n{done.output}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
