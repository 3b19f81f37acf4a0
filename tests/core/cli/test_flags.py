"""Options in the command line's own terms: in its errors, and in the command that the app exports."""

import json
from pathlib import Path

import pytest

from lazypath.core.workspace import Case, Instance, Source, command_line, save_workspace
from tests.cases import ON_FILES, ON_SAMPLES


def test_an_error_calls_an_option_by_its_flag(lazypath):
    assert " --bins " in lazypath("explain iris --row 1 --bins 1", status=2).stderr
    assert " --option min_node " in lazypath("explain iris --row 1 --option min_node=x", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("case", [*ON_SAMPLES, *ON_FILES])
def test_the_exported_command_gives_the_same_trace_as_the_workspace(lazypath, case):
    Path("my case.lazypath").write_bytes(save_workspace(case))
    command = command_line(case, case.source.read(), "my case.lazypath").removeprefix("lazypath ")
    expected = lazypath("explain 'my case.lazypath' --format json").stdout
    assert json.loads(lazypath(f"{command} --format json").stdout) == json.loads(expected)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("sunny", "mine.csv --set sky=sunny"),
        ("it's <wet> & cold, (very)", """mine.csv --set "sky=it's <wet> & cold, (very)\""""),
        *((value, '"my case.lazypath"') for value in ("$5", "5%", 'a "b"', "`x`", "x\\", "wet!", "“x”")),
    ],
)
def test_the_exported_command_is_quoted_for_every_shell(value, words):
    case = Case(Source("mine.csv", b"sky,ok\nsunny,a\nwet,b\n"), instance=Instance(values={"sky": value}))
    command = command_line(case, case.source.read(), "my case.lazypath")
    assert command.removesuffix(" --criterion hellinger") == f"lazypath explain {words}"
