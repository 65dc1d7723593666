"""Gathers the secrets that a command can know: those of its environment, of .env files, and of earlier commands."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote, unquote

from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.secrets.masking import Secrets
from control_plane_schema.secrets.names import is_env_file, is_secret_file, is_secret_name
from control_plane_schema.secrets.shapes import by_shape, in_addresses
from control_plane_schema.secrets.traces import Trace
from control_plane_schema.secrets.values import is_stand_in, looks_generated
from control_plane_schema.tree.git import Git

# Cut: Files and folders, from the root down, among which `.env` files are sought.
ENTRIES_SEARCHED = 3000
TRACES_FILE = "_secrets"
_LARGEST_ENV_FILE = 1 << 20
_NOT_SEARCHED = ("node_modules", "venv", "vendor", "target", "dist", "build", "__pycache__")
_ASSIGNMENT = r"""(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.)*+)"|'([^']*+)'|(.*))"""
# A word, a number, a name with hyphens or dots, a phrase, a list, a path or an address.
_PLAIN_SETTING = r"(?s)[A-Za-z]{1,15}|[\d.]+|[a-z\d]{1,12}([-.][a-z\d]{1,12})+|.*[\s/,@:].*"


@cache
def known_secrets(root: Path | None) -> Secrets:
    """`root` is None outside a repository."""
    found: list[tuple[str, str]] = []
    for name, value in os.environ.items():
        found += _secrets_of(name, value, is_secret_name(name))
    if root is None:
        return Secrets(_spellings(found, Path()))
    for file in _env_files(root):
        for name, value in _assignments(file):
            found += _secrets_of(name, value, is_secret_name(name) or _is_opaque(value))
    traces = []
    for folder in STATE_FOLDERS:
        traces += read_traces(root / folder)
    return Secrets(_spellings(found, root), cache(partial(_is_in_repository, root)), traces)


def read_traces(state_folder: Path) -> list[Trace]:
    try:
        return [Trace(*fields) for fields in json.loads((state_folder / TRACES_FILE).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _secrets_of(name: str, value: str, is_secret: bool) -> Iterator[tuple[str, str]]:
    """Each secret in a variable, with the variable that holds it or could."""
    parts = by_shape(value) if is_secret else in_addresses(value)
    if is_secret:
        for line in value.splitlines():  # A diff or a log breaks up a value of several lines.
            if not is_stand_in(line.strip(), name):
                yield line.strip(), name
    for part in parts:
        yield value[part.start : part.end], f"{name}_{part.variable}"


def _spellings(found: list[tuple[str, str]], root: Path) -> dict[str, str]:
    """Each value also as a URL and JSON spell it. A value that names a file or folder is no secret."""
    values: dict[str, str] = {}
    for value, variable in found:
        if value in str(root) or os.path.lexists(root / value):
            continue
        in_url = quote(value, safe="", errors="surrogateescape")
        for spelling in value, in_url, unquote(value), json.dumps(value)[1:-1]:
            values.setdefault(spelling, variable)
    return values


def _is_opaque(value: str) -> bool:
    """Whether a value in a .env file may be a secret, whatever its name."""
    is_token = looks_generated(value) and re.fullmatch(r"[\w+/=-]+", value)
    return bool(is_token) or not re.fullmatch(_PLAIN_SETTING, value)


def _env_files(root: Path) -> Iterator[Path]:
    """The nearest first. The search is bounded, since every command pays for it."""
    folders, room = deque([str(root)]), ENTRIES_SEARCHED
    while folders and room > 0:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                room -= 1
                if entry.is_dir(follow_symlinks=False):
                    if not entry.name.startswith(".") and entry.name not in _NOT_SEARCHED:
                        folders.append(entry.path)
                elif is_env_file(entry.name) and os.path.isfile(entry.path):
                    yield Path(entry.path)


def _assignments(file: Path) -> Iterator[tuple[str, str]]:
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as opened:
            text = opened.read(_LARGEST_ENV_FILE)
    except OSError:
        return
    for name, double_quoted, single_quoted, bare in re.findall(_ASSIGNMENT, text):
        without_comment = re.split(r"\s#", bare)[0].strip()
        yield name, double_quoted.replace("\\n", "\n") or single_quoted or without_comment


def _is_in_repository(root: Path, value: str) -> bool:
    """Whether a tracked file's name has the value, or a committed file has it as a word."""
    wanted = os.fsencode(value)
    with suppress(Refusal):
        if wanted in Git(root, "ls-files", "-z").output():
            return True
        search = ("grep", "--files-with-matches", "-z", "-I", "--fixed-strings", "--word-regexp", "-f", "-", "HEAD")
        holders = Git(root, *search).output(wanted, accept=(0, 1, 128)).split(b"\0")[:-1]
        return not all(is_secret_file(os.fsdecode(holder).removeprefix("HEAD:")) for holder in holders)
    return False
