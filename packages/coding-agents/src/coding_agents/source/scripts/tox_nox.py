"""The commands that tox's environments and nox's sessions run, where they are written out in full."""

import ast
import configparser
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import Any

_POSARGS = re.compile(r"\{posargs(?::(?P<default>[^{}]*))?\}")
_PYTHON = re.compile(r"\{env_?python\}")
_FACTORS = re.compile(r"^[\w!{},.-]+: ")  # As in "lint: ruff check".


def in_tox_ini(text: str) -> Iterator[str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return
    for section in parser.sections():
        if section.startswith("testenv"):
            for line in parser.get(section, "commands", fallback="").replace("\\\n", "").splitlines():
                yield from _without_substitutions(_FACTORS.sub("", line))


def in_tox_toml(text: str) -> Iterator[str]:
    """Of tox.toml, which has tox's settings at its top."""
    yield from _in_tox_table(_toml(text))


def in_pyproject(text: str) -> Iterator[str]:
    tox = _subtable(_subtable(_toml(text), "tool"), "tox")
    yield from in_tox_ini(str(tox.get("legacy_tox_ini", "")))
    yield from _in_tox_table(tox)


def in_noxfile(text: str) -> Iterator[str]:
    """Each `session.run` whose words are all literal, bar `*session.posargs`."""
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(module):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="session" | "s"), attr="run")):
                yield from _literal_command(node.args)


def _literal_command(arguments: list[ast.expr]) -> Iterator[str]:
    words = []
    for argument in arguments:
        match argument:
            case ast.Constant(value=str(word)):
                words.append(word)
            case ast.Starred(value=ast.Attribute(attr="posargs")):
                continue
            case _:
                return
    yield shlex.join(words)


def _in_tox_table(tox: dict[str, Any]) -> Iterator[str]:
    named = _subtable(tox, "env")
    environments = [_subtable(tox, "env_run_base")] + [_subtable(named, name) for name in named]
    for environment in environments:
        match environment.get("commands"):
            case [*commands]:
                for words in commands:
                    yield from _toml_command(words)


def _toml_command(command: object) -> Iterator[str]:
    if not isinstance(command, list):
        return
    words = []
    for word in command:
        match word:
            case str():
                words.append(word if "{" in word else shlex.quote(word))
            case {"replace": "posargs", "default": [*default]}:
                words.append(shlex.join(map(str, default)))
            case {"replace": "posargs"}:
                continue
            case _:
                return
    yield from _without_substitutions(" ".join(words))


def _without_substitutions(line: str) -> Iterator[str]:
    """The command as tox runs it with no arguments; nothing if only tox could fill it in, or tox ignores its result."""
    command = _PYTHON.sub("python", _POSARGS.sub(r"\g<default>", line)).strip()
    if command and "{" not in command and not command.startswith(("-", "!")):
        yield command


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return {}


def _subtable(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key)
    return value if isinstance(value, dict) else {}
