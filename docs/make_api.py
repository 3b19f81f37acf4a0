"""Write docs/api.md from the docstrings. Run `python docs/make_api.py` after you change one."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import lazypath
from lazypath.core import criteria, trace
from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.criteria.counts import Counts
from lazypath.core.estimators import METHODS

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """\
<!-- `python docs/make_api.py` writes this page from the docstrings. Change those, and not this file. -->
# API reference

[The library](library.md) introduces these names with longer examples. You can import the functions and classes
from `lazypath`. The other types are those that you receive as part of a result, or from `make_method`.
"""
# Sections that hold "name : type" entries, each with an indented description.
ENTRY_SECTIONS = ("Parameters", "Attributes", "Returns", "Raises", "Warns", "See Also")


def groups() -> dict[str, list[Any]]:
    """Everything that the reference describes, under its headings."""
    exported = [getattr(lazypath, name) for name in sorted(lazypath.__all__)]
    parts = [
        trace.Curve,
        trace.Distribution,
        trace.Histogram,
        trace.Legend,
        trace.Member,
        trace.Neighbor,
        trace.Purchase,
    ]
    estimators = {method.estimator for method in METHODS.values()}
    others = {*parts, *estimators, criteria.Choice, criteria.Context, Counts, Outcomes} - {*exported}
    return {
        "Functions": [each for each in exported if not inspect.isclass(each)],
        "Classes": [each for each in exported if inspect.isclass(each)],
        "Other types": sorted(others, key=lambda each: each.__name__),
    }


def members(cls: type) -> dict[str, Any]:
    """A class's public methods and properties, without those that the reference lists under a base class."""
    listed = [each for group in groups().values() for each in group]
    inherited = {base for parent in cls.__mro__[1:] if parent in listed for base in parent.__mro__}
    return {
        name: getattr(cls, name)
        for base in reversed(cls.__mro__)
        if base not in inherited and base.__module__.startswith("lazypath")
        for name, member in vars(base).items()
        if not name.startswith("_")
        and isinstance(member, property | cached_property | classmethod | staticmethod | type(groups))
        and getattr(getattr(cls, name), "__module__", "").partition(".")[0] != "sklearn"
    }


def sections(thing: Any) -> dict[str, str]:
    """A numpydoc docstring by its headings. The text above the first heading has the key ""."""
    first, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(thing) or "", flags=re.M)
    return {key: text.strip("\n") for key, text in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True)}


def entries(section: str) -> Iterator[tuple[str, str, str]]:
    """The name, type and description of each entry."""
    for head, body in re.findall(r"^(\S.*)((?:\n(?: .*)?$)*)", section, re.M):
        name, _, kind = head.partition(" : ")
        yield name, kind, " ".join(body.split())


def parameters(thing: Any) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(thing).parameters.values() if each.name != "self"]


def _call(name: str, thing: Any) -> str:
    """The signature without its annotations, which the list of parameters gives in words."""
    bare = [each.replace(annotation=each.empty) for each in parameters(thing)]
    # The repr of a function holds its address in memory.
    text = re.sub(r"<function (\w+) at \w+>|<factory>", lambda m: m[1] or "...", str(inspect.Signature(bare)))
    return "```text\n" + textwrap.fill(name + text, 100, subsequent_indent="    ") + "\n```"


def _blocks(thing: Any) -> Iterator[str]:
    for heading, text in sections(thing).items():
        if heading:
            yield f"**{heading}**"
        if heading == "Examples":
            yield f"```pycon\n{text}\n```"
        elif heading in ENTRY_SECTIONS:
            yield "\n".join(
                f"- `{name}`{f' ({kind})' if kind else ''}{f': {about}' if about else ''}"
                for name, kind, about in entries(text)
            )
        else:
            yield text


def _described(thing: Any) -> Iterator[str]:
    yield f"### {thing.__name__}"
    is_class = inspect.isclass(thing)
    if not is_class or "Parameters" in sections(thing):
        yield _call(thing.__name__, thing.__init__ if is_class else thing)
    yield from _blocks(thing)
    if not is_class:
        return
    if bases := [base.__name__ for base in thing.__mro__[1:] if base in groups()["Classes"]]:
        yield f"It also has the methods of [{bases[0]}](#{bases[0].lower()})."
    methods = {name: each for name, each in members(thing).items() if callable(each)}
    if properties := [name for name in members(thing) if name not in methods]:
        yield "**Properties**"
        yield "\n".join(
            f"- `{name}`: {' '.join(sections(getattr(thing, name))[''].split())}" for name in properties
        )
    for name, method in methods.items():
        yield from (f"#### {thing.__name__}.{name}", _call(name, method), *_blocks(method))


def page() -> str:
    """The text of docs/api.md."""
    contents = [
        f"- **{heading}:** " + ", ".join(f"[{each.__name__}](#{each.__name__.lower()})" for each in things)
        for heading, things in groups().items()
    ]
    blocks = [INTRODUCTION.rstrip(), "\n".join(contents)]
    for heading, things in groups().items():
        blocks += [f"## {heading}", *(block for thing in things for block in _described(thing))]
    return "\n\n".join(blocks).replace("```", "\0").replace("``", "`").replace("\0", "```") + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
