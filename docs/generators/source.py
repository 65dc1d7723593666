"""Reads the product's source. Things are found by their names, so code can move without a change here."""

import ast
import re
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, get_args

from generators.markdown import table

PACKAGES = Path(__file__).resolve().parents[2] / "packages"
sys.path.append(str(PACKAGES))  # The launcher and the hook are never installed.
_COMMENT = re.compile(r"\s*# (.*)")
_LITERAL_VALUE = re.compile(r'\s*"([^"]+)",(?:  # (.*))?')


class OutOfStep(Exception):
    """The source no longer has what the manual is generated from."""


class Value(NamedTuple):
    """One value of a `Literal`. `heading` is set where it begins a group."""

    name: str
    meaning: str
    heading: str


@cache
def modules() -> dict[str, str]:
    """The text of each module, by its dotted name."""
    texts = {}
    for file in sorted(PACKAGES.rglob("*.py")):
        parts = file.relative_to(PACKAGES).with_suffix("").parts
        if "src" in parts:
            parts = parts[parts.index("src") + 1 :]
        texts[".".join(parts).removesuffix(".__init__")] = file.read_text("utf-8")
    return texts


def defining_module(package: str, name: str) -> ModuleType:
    definition = re.compile(rf"^(?:class {name}\b|def {name}\b|{name}(?:: .*)? =)", re.MULTILINE)
    found = []
    for module, text in modules().items():
        if module.startswith(package) and definition.search(text):
            found.append(module)
    if len(found) != 1:
        raise OutOfStep(
            f"The manual needs one definition of {name} in {package}, and found {len(found)}: {found}. "
            f"If it was renamed or left that package, search docs/generators for {name} and mend that line."
        )
    return import_module(found[0])


def find(package: str, name: str) -> Any:
    """What that name means in the one module of the package that defines it."""
    return getattr(defining_module(package, name), name)


def values_of(package: str, name: str) -> list[Value]:
    """A comment beside or above a value is its meaning. If there are both, the one above heads a group."""
    text = modules()[defining_module(package, name).__name__]
    body = text.partition(f"\n{name} = Literal[\n")[2].partition("\n]")[0]
    values, above = [], []
    for line in body.splitlines():
        comment, value = _COMMENT.fullmatch(line), _LITERAL_VALUE.fullmatch(line)
        if comment:
            above.append(comment[1])
        elif value and value[2]:
            values.append(Value(value[1], meaning=value[2], heading=" ".join(above)))
            above = []
        elif value and above:
            values.append(Value(value[1], meaning=" ".join(above), heading=""))
            above = []
    unexplained = set(get_args(find(package, name))) - {value.name for value in values}
    if unexplained:
        raise OutOfStep(f"In {name}, give each of {sorted(unexplained)} its own line and a comment for the manual.")
    return values


def table_of_values(column: str, package: str, name: str) -> str:
    rows = [(f"`{value.name}`", value.meaning) for value in values_of(package, name)]
    return table([column, "Meaning"], rows)


def field_comments(model: type) -> dict[str, str]:
    """The comment beside or above each field of a class that has one."""
    text = modules()[model.__module__]
    lines = text.splitlines()
    (definition,) = [node for node in ast.parse(text).body if getattr(node, "name", "") == model.__name__]
    comments = {}
    for field in definition.body:
        if not isinstance(field, ast.AnnAssign):
            continue
        beside = lines[field.lineno - 1].partition("  # ")[2]
        above = _COMMENT.fullmatch(lines[field.lineno - 2])
        if beside:
            comments[field.target.id] = beside
        elif above:
            comments[field.target.id] = above[1]
    return comments
