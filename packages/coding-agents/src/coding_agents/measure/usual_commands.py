"""The commands with which a project is usually tested and linted, going by its files and by what is installed."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from control_plane_schema.tree.texts import text_on_disk

_LINT_TARGETS = ("check", "lint", "typecheck")
_PYTHON_LINTERS = {"ruff": "ruff check", "mypy": "mypy ."}
_PYTHON_WRAPPERS = {"uv.lock": "uv run", "poetry.lock": "poetry run"}
_PYTHON_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_PYTHON_TESTS = ("test_*.py", "test*/test*.py", "test*/*/test*.py", "test*/*_test.py", "*/test*/test*.py")
_FOR_PYTEST = re.compile(r"pytest|^(async )?def test|^class Test\w*:", re.MULTILINE)
_NODE_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_BY_FILE = {
    "Cargo.toml": "cargo test --workspace",
    "go.mod": "go test ./...",
    "pom.xml": "mvn test",
    "gradlew": "./gradlew test",
    ".rspec": "bundle exec rspec",
}


def usual_test_commands(root: Path) -> list[str]:
    """One for each language that has tests. `make test` often runs those very commands, so it comes last."""
    commands = _python(root) + _scripts(root, "test")
    commands += [command for name, command in _BY_FILE.items() if (root / name).is_file()]
    return commands or _targets(root, "test")


def usual_checks(root: Path) -> list[str]:
    """The test commands and the linters, to suggest where nothing names a check."""
    commands = usual_test_commands(root)
    settings = re.sub(r"(?m)^\s*#.*", "", _text(root, "pyproject.toml"))
    for tool, command in _PYTHON_LINTERS.items():
        if re.search(rf"[.'\"]{tool}\b|^{tool} *=", settings, re.MULTILINE):  # Configured, or a dependency.
            commands.append(command)
    wrapper = _by_lock_file(root, _PYTHON_WRAPPERS)
    if wrapper:
        commands = [re.sub(r"^(?=python|pytest|ruff|mypy)", f"{wrapper} ", command) for command in commands]
    commands += _scripts(root, *_LINT_TARGETS) + _targets(root, "test", *_LINT_TARGETS)
    return list(dict.fromkeys(commands))


def _scripts(root: Path, *names: str) -> list[str]:
    """The commands that run these scripts of package.json, for those that it has."""
    try:
        scripts = dict(json.loads(_text(root, "package.json"))["scripts"])
    except (ValueError, LookupError, TypeError):
        return []
    runner = _by_lock_file(root, _NODE_RUNNERS)
    if not shutil.which(runner):
        runner = "npm"
    commands = []
    for name in names:
        if name in scripts and "no test specified" not in str(scripts[name]):
            commands.append(f"{runner} test" if name == "test" and runner != "bun" else f"{runner} run {name}")
    return commands


def _targets(root: Path, *names: str) -> list[str]:
    """The same for the targets of a Makefile."""
    makefile = _text(root, "Makefile")
    return [f"make {name}" for name in names if re.search(rf"^{name} *:(?!=)", makefile, re.MULTILINE)]


def _by_lock_file(root: Path, tools: dict[str, str]) -> str:
    for name, tool in tools.items():
        if (root / name).exists():
            return tool
    return ""


def _text(root: Path, name: str) -> str:
    return text_on_disk(root, name) or ""


def _python(root: Path) -> list[str]:
    tests = [path for pattern in _PYTHON_TESTS for path in root.glob(pattern)]
    texts, settings = _texts(tests[:50]), "".join(_texts([root / name for name in _PYTHON_SETTINGS]))
    python = _interpreter(root)
    if (root / "manage.py").is_file() and "pytest" not in settings:
        return [f"{python} manage.py test"]
    if not texts and "pytest" not in settings:
        return []
    if _has_pytest(root, python):
        return [f"{python} -m pytest"]
    if not texts or not all(map(_needs_only_unittest, texts)):
        is_bare = python in ("python", "python3") and "VIRTUAL_ENV" not in os.environ
        # Another environment's pytest would not find the project. A missing one is for its run to report.
        return ["pytest" if is_bare and shutil.which("pytest") else f"{python} -m pytest"]
    folder = tests[0].relative_to(root).parent
    if folder == Path() or (root / folder / "__init__.py").is_file():
        return [f"{python} -m unittest"]
    return [f"{python} -m unittest discover -s {shlex.quote(str(folder))}"]


def _needs_only_unittest(text: str) -> bool:
    return "TestCase" in text and not _FOR_PYTEST.search(text)


def _texts(paths: list[Path]) -> list[str]:
    return [path.read_text(errors="replace") for path in paths if path.is_file()]


def _interpreter(root: Path) -> str:
    """An environment that is active comes before the project's own."""
    own = [] if "VIRTUAL_ENV" in os.environ else [".venv/bin/python", "venv/bin/python"]
    for path in own:
        if os.access(root / path, os.X_OK):
            return path
    return "python" if shutil.which("python") else "python3"


def _has_pytest(root: Path, python: str) -> bool:
    asked = "import importlib.util as util; raise SystemExit(not util.find_spec('pytest'))"
    return subprocess.run(f'{python} -c "{asked}"', shell=True, cwd=root, capture_output=True).returncode == 0
