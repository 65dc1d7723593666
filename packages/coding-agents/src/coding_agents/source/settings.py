"""The settings in a tool's configuration file, in one form for TOML, INI, JSON, JavaScript and YAML."""

import configparser
import re
import tomllib
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from tree_sitter import Node

from coding_agents.source.syntax import Syntax, parsed

_FLAG = re.compile(r"(?<![\w-])(--[a-zA-Z][\w-]*)(?:[= ](?!-)([\w.,/*]+))?")
_YAML_LINE = re.compile(r"(?P<indent>[ -]*)(?:(?P<key>[\w./@\"'-]+):(?: +|$))?(?P<value>[^#]*)")


class Setting(NamedTuple):
    """One value. A list gives a setting for each of its items."""

    key: str  # With the keys around it, as in `tool.ruff.lint.ignore`; or a command's flag, as in `--exit-zero`.
    value: str


def settings_in(path: str, text: str) -> list[Setting]:
    """What can be read of the file's settings, and the flags of any command in it."""
    flags = [Setting(flag, value or "true") for flag, value in _FLAG.findall(text)]
    try:
        return [*_by_format(basename(path), text), *flags]
    except (ValueError, configparser.Error, RecursionError):
        return flags


def _by_format(name: str, text: str) -> Iterator[Setting]:
    if name.endswith(".toml"):
        yield from _of_toml("", tomllib.loads(text))
    elif name.endswith((".yml", ".yaml")):
        yield from _of_yaml(text)
    elif name.endswith(("js", "ts", "json", "jsonc")) or text.lstrip().startswith("{"):
        syntax = parsed("settings.ts", text if name.endswith(("js", "ts")) else f"({text})")
        if syntax:
            yield from _of_javascript("", syntax.root, syntax)
    elif re.search(r"^\[", text, re.MULTILINE):
        yield from _of_ini(text)


def _of_toml(key: str, value: object) -> Iterator[Setting]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _of_toml(f"{key}.{name}".lstrip("."), inner)
    elif isinstance(value, list):
        for item in value:
            yield from _of_toml(key, item)
    else:
        yield Setting(key, str(value).lower() if isinstance(value, bool) else str(value))


def _of_ini(text: str) -> Iterator[Setting]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    parser.read_string(text)
    for section in parser.sections():
        for name, items in parser[section].items():
            for item in re.findall(r"[^,\s][^,\n]*", items):
                value = item.lower() if item.lower() in ("true", "false") else item.strip()
                yield Setting(f"{section}.{name}", value)


def _of_javascript(key: str, node: Node, syntax: Syntax) -> Iterator[Setting]:
    name, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if node.type == "pair" and name and value:
        yield from _of_javascript(f"{key}.{_unquoted(syntax.text(name))}".lstrip("."), value, syntax)
    elif syntax.is_any(node, "literal"):
        yield Setting(key, _unquoted(syntax.text(node)))
    else:
        for child in node.named_children:
            yield from _of_javascript(key, child, syntax)


def _of_yaml(text: str) -> Iterator[Setting]:
    """Keys by their indentation, which is enough for the plain style of configuration files."""
    keys: dict[int, str] = {}
    for line in text.splitlines():
        parts = _YAML_LINE.match(line)
        if parts is None:
            continue
        if parts["key"]:
            depth = len(parts["indent"])
            keys = {outer: key for outer, key in keys.items() if outer < depth}
            keys[depth] = _unquoted(parts["key"])
        value = parts["value"].strip()
        items = value.strip("[]").split(",") if value.startswith("[") else [value]
        for item in filter(None, items):
            yield Setting(".".join(keys.values()), _unquoted(item.strip()))


def _unquoted(text: str) -> str:
    return text.strip("'\"`")
