"""Spells a project's command so that it runs on this machine, if it can."""

import os
import shlex
import shutil
from pathlib import Path

from coding_agents.measure.runners import invocations_in
from coding_agents.source.scripts.programs import PACKAGE_MANAGERS
from control_plane_schema.run.shell import Words, every_command, program, unwrap

_CARGO_PLUGINS = {"clippy": "cargo-clippy", "fmt": "cargo-fmt", "nextest": "cargo-nextest"}


def as_installed(root: Path, command: str) -> str:
    """The command with no wrapper that it does not need, or "" if a program of it is missing."""
    commands = list(every_command(command))
    invocations = invocations_in(root, command)
    if not all(_spelling(root, each.words) for each in invocations):
        return ""
    if len(commands) == 1:
        return _respelt(root, commands[0], is_script=any(each.trail for each in invocations))
    are_all_there = all(shutil.which(words[0]) for words in commands)
    return command if are_all_there else ""


def _respelt(root: Path, typed: Words, is_script: bool) -> str:
    words = unwrap(typed)
    wrappers = typed[: -len(words)]
    if words[0] in PACKAGE_MANAGERS and not shutil.which(words[0]):
        words = _through_npm(words, is_script)
    spelt = _spelling(root, words)
    if not spelt:
        return ""
    if "-m" in wrappers:  # `python -m` also puts the root on the import path.
        python = _spelling(root, ("python",)) or _spelling(root, ("python3",))
        if python:
            spelt = (*python, "-m", *words)
    variables = [word for word in wrappers if word[0].isupper() and "=" in word]
    return shlex.join([*variables, *spelt])


def _through_npm(words: Words, is_script: bool) -> Words:
    arguments = words[2:] if words[1:2] == ("run",) else words[1:]
    return ("npm", "run", *arguments) if is_script else arguments


def _spelling(root: Path, words: Words) -> Words:
    """The project's own copy of a program comes before the one on PATH."""
    if not words:
        return ()
    name = words[0]
    if program(words) == "cargo" and not shutil.which(_CARGO_PLUGINS.get("".join(words[1:2]), "cargo")):
        return ()
    if "/" in name:
        return words if os.access(root / name, os.X_OK) else ()
    on_path = shutil.which(name)
    if os.access(root / "node_modules/.bin" / name, os.X_OK):
        return ("npx", *words)
    own = root / ".venv/bin" / name
    if os.access(own, os.X_OK) and (on_path is None or not os.path.samefile(Path(on_path).parent, own.parent)):
        return (f".venv/bin/{name}", *words[1:])
    return words if on_path else ()
