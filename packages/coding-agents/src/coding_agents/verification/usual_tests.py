"""The commands with which a project's tests are usually run, going by its files and by what is installed."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from coding_agents.briefs.suggest import suggest_checks

_PYTHON_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_PYTHON_TESTS = ("test_*.py", "test*/test*.py", "test*/*/test*.py", "test*/*_test.py", "*/test*/test*.py")
_FOR_PYTEST = re.compile(r"pytest|^(async )?def test|^class Test\w*:", re.MULTILINE)
_NODE_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_BY_FILE = {
    "Cargo.toml": "cargo test --workspace",
    "go.mod": "go test ./...",
    "pom.xml": "mvn test",
    "gradlew": "./gradlew test",
    ".rspec": "bundle exec rspec",
}


def usual_test_commands(root: Path) -> list[str]:
    """One for each language that has tests. `make test` often runs those very commands, so it comes last."""
    suggested = suggest_checks(root)
    commands = [*_python(root), *_node(suggested)]
    commands += [command for name, command in _BY_FILE.items() if (root / name).is_file()]
    return commands or [command for command in suggested if command == "make test"]


def _node(suggested: list[str]) -> list[str]:
    for command in suggested:
        runner, *_, script = command.split()
        if runner in _NODE_RUNNERS and script == "test":
            return [command if shutil.which(runner) else "npm test"]
    return []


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
