"""Drafts a project file from the project's CI workflows, pre-commit hooks, scripts and settings."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coding_agents.briefs.commands import why_no_check
from coding_agents.measure.installed import as_installed
from coding_agents.measure.runners import invocations_in
from coding_agents.measure.usual_commands import usual_checks
from coding_agents.source.scripts import ci_steps, tox_nox
from coding_agents.source.scripts.invocations import Invocation
from control_plane_schema.run.idle import cannot_fail
from control_plane_schema.tree.texts import text_on_disk

_HOOKS = ".pre-commit-config.yaml"
_SETTINGS = "the project's settings"
_NOT_FOR_CHANGES = re.compile(r"release|publish|deploy|nightly|bench|fuzz|autofix")
_NEEDS_CI = re.compile(r"[$`]| --cov|cargo \+|--target\b|--fix|--write")
_MYPY_TARGETS = re.compile(r"(?m)^\[(?:tool\.)?mypy\].*\n(?:[^\[\n].*\n|\n)*?(?:files|packages|modules) *=")
_CHECK_OF_HOOK = {"ruff": "ruff check", "ruff-check": "ruff check", "flake8": "flake8", "mypy": "mypy ."}
# By a hook's id, or by the tool as `_tool_of` names it.
_FORMATTERS = {
    "ruff-format": "ruff format --force-exclude",
    "isort": "isort --filter-files",
    "black": "black",
    "prettier": "prettier --write",
    "cargo-fmt": "cargo fmt",
    "gofmt": "gofmt -w",
}
_FORMATTER_SETTINGS = {"[tool.ruff.format]": "ruff-format", "[tool.isort]": "isort", "[tool.black]": "black"}
# tox and nox would build environments, which needs the network. So their commands are proposed, and not they.
_SESSION_FILES = {
    "tox.ini": tox_nox.in_tox_ini,
    "tox.toml": tox_nox.in_tox_toml,
    "pyproject.toml": tox_nox.in_pyproject,
    "noxfile.py": tox_nox.in_noxfile,
}
_LOCK_FILES = (
    "uv.lock poetry.lock pdm.lock Pipfile.lock package-lock.json pnpm-lock.yaml yarn.lock bun.lock Cargo.lock go.sum "
    "Gemfile.lock composer.lock"
)
_OTHER_KEYS = """\
# scope = ["src", "tests"]               # For a task that names none.
# forbid = ["migrations"]                # No task may change these.
# decisions = ["Standard library only"]  # These bind every task.
# commits = true                         # Allow commits while a task is open.
# proof = "2m"                           # How long the proof may take, or false.
"""


class Proposal(NamedTuple):
    command: str
    source: str


class ProjectDraft(NamedTuple):
    """`missing` are the commands that the project uses, and that cannot run here."""

    checks: list[Proposal]
    formatters: list[str]
    generated: list[str]
    missing: list[str]

    def as_toml(self) -> str:
        checks = "".join(f"    {_quoted(each.command)},  # From {_quoted(each.source)[1:-1]}\n" for each in self.checks)
        return (
            "# The bar for every Coding Agents task in this project. Every key is optional.\n"
            f"checks = [\n{checks}]\n"
            f"format = {_quoted(self.formatters)}\n"
            f"generated = {_quoted(self.generated)}\n{_OTHER_KEYS}"
        )


def draft_project(root: Path) -> ProjectDraft:
    checks, missing = [], {}
    covered: set[str] = set()
    used: set[str] = set()
    for candidate in _candidates(root):
        tools = _tools_judging(root, candidate.command)
        used |= tools
        if tools <= covered:
            continue
        command = as_installed(root, _with_own_targets(root, candidate.command))
        if command:
            checks.append(Proposal(command, candidate.source))
            covered |= tools
        else:
            missing[frozenset(tools)] = candidate.command
    lock_files = [name for name in _LOCK_FILES.split() if (root / name).is_file()]
    never_found = [command for tools, command in missing.items() if not tools <= covered]
    return ProjectDraft(checks, _formatters(root, used), lock_files, never_found)


def _candidates(root: Path) -> Iterator[Proposal]:
    """What CI runs comes first, since that is the bar that a change meets in the end."""
    for file in sorted(root.glob(".github/workflows/*.y*ml")):
        path = str(file.relative_to(root))
        if not _NOT_FOR_CHANGES.search(file.name.lower()):
            for command in ci_steps.workflow_commands(_text(root, path)):
                yield Proposal(command, path)
    for path, commands_in in _SESSION_FILES.items():
        for command in commands_in(_text(root, path)):
            yield Proposal(command, path)
    hooks = _text(root, _HOOKS)
    for id in ci_steps.hook_ids(hooks):
        if id in _CHECK_OF_HOOK:
            yield Proposal(_CHECK_OF_HOOK[id], _HOOKS)
    for command in usual_checks(root):
        yield Proposal(command, _SETTINGS)
    for command in ci_steps.hook_entries(hooks):
        yield Proposal(command, _HOOKS)


def _tools_judging(root: Path, command: str) -> set[str]:
    """The test runners, linters and builds behind a command; none if it cannot serve as a check."""
    if not command or _NEEDS_CI.search(command) or why_no_check(command) or cannot_fail(command):
        return set()
    invocations = invocations_in(root, command)
    if any(_NEEDS_CI.search(" ".join(each.words).replace(" --cov", "")) for each in invocations):
        return set()
    if re.fullmatch(r"(?:npm|pnpm|yarn|bun)(?: run)? build", command):
        return {"build"}
    return {_tool_of(each) for each in invocations if each.verifies or "--check" in each.words}


def _tool_of(invocation: Invocation) -> str:
    verb = "".join(invocation.words[1:2])
    return f"{invocation.tool}-{verb}" if invocation.tool in ("ruff", "cargo", "go") else invocation.tool


def _with_own_targets(root: Path, command: str) -> str:
    """`mypy .` would override the files that the project's settings name."""
    settings = "\n".join(_text(root, name) for name in ("pyproject.toml", "mypy.ini", "setup.cfg"))
    return command.removesuffix(" .") if command.endswith("mypy .") and _MYPY_TARGETS.search(settings) else command


def _formatters(root: Path, used: set[str]) -> list[str]:
    """Only those that the project is seen to use: any other would rewrite lines that a change never touched."""
    settings = _text(root, "pyproject.toml")
    wanted = used | set(ci_steps.hook_ids(_text(root, _HOOKS)))
    wanted |= {tool for table, tool in _FORMATTER_SETTINGS.items() if table in settings}
    if any(root.glob(".prettierrc*")) or any(root.glob("prettier.config.*")):
        wanted.add("prettier")
    if (root / "go.mod").is_file():
        wanted.add("gofmt")
    installed = [as_installed(root, command) for tool, command in _FORMATTERS.items() if tool in wanted]
    return [command if command == "cargo fmt" else f"{command} {{files}}" for command in installed if command]


def _text(root: Path, path: str) -> str:
    return (text_on_disk(root, path) or "").replace("\r\n", "\n")


def _quoted(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)  # TOML reads JSON's strings and lists.
