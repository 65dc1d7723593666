"""A project's own test and lint commands, to offer where a brief names none."""

import json
import re
import shutil
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

_TARGETS = ("test", "check", "lint", "typecheck")
_PYTHON_TOOLS = {"pytest": "python -m pytest", "ruff": "ruff check", "mypy": "mypy ."}
_PYTHON_RUNNERS = {"uv.lock": "uv run ", "poetry.lock": "poetry run "}
_NODE_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def suggest_checks(root: Path) -> list[str]:
    commands: list[str] = []
    for name, read in _READERS.items():
        try:
            commands += read(root, (root / name).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError):  # A missing or broken file suggests nothing.
            continue
    return commands


def _python(root: Path, text: str) -> Iterator[str]:
    project = str(tomllib.loads(text))  # Without comments. A tool may be configured, or only a dependency.
    runner = next((runner for lock, runner in _PYTHON_RUNNERS.items() if (root / lock).exists()), "")
    tools = [tool for tool in _PYTHON_TOOLS if re.search(rf"'{tool}\b", project)]
    if "pytest" not in tools and (root / "tests").is_dir():
        tools.insert(0, "pytest")
    for tool in tools:
        command = runner + _PYTHON_TOOLS[tool]
        if command.startswith("python ") and not shutil.which("python"):
            command = command.replace("python", "python3", 1)
        yield command


def _node(root: Path, text: str) -> Iterator[str]:
    package = json.loads(text)
    scripts = package.get("scripts") if isinstance(package, dict) else None
    runner = next((runner for lock, runner in _NODE_RUNNERS.items() if (root / lock).exists()), "npm")
    for name in _TARGETS:
        if isinstance(scripts, dict) and name in scripts and "no test specified" not in str(scripts[name]):
            yield f"{runner} test" if name == "test" and runner != "bun" else f"{runner} run {name}"


def _make(_root: Path, text: str) -> Iterator[str]:
    yield from (f"make {name}" for name in _TARGETS if re.search(rf"^{name} *:(?!=)", text, re.MULTILINE))


_READERS: dict[str, Callable[[Path, str], Iterator[str]]] = {
    "pyproject.toml": _python,
    "package.json": _node,
    "Makefile": _make,
    "Cargo.toml": lambda _root, _text: iter(["cargo test"]),
    "go.mod": lambda _root, _text: iter(["go test ./..."]),
}
