"""What a file is, going by its path alone."""

import re
from posixpath import basename

_IN_TEST_FOLDER = r"(?:^|/)(?:tests?|testing|specs?|__tests__|e2e)/.*"
_JAVASCRIPT = r"\.[cm]?[jt]sx?$"
_LANGUAGES = {
    "python": re.compile(rf"(?:{_IN_TEST_FOLDER}|(?:^|/)(?:test|check_|spec_)[^/]*|_(?:tests?|spec))\.py$"),
    "javascript": re.compile(rf"(?:{_IN_TEST_FOLDER}|(?:^|[/._-])(?:tests?|spec|cy)|(?:^|/)test-[^/]*){_JAVASCRIPT}"),
    "go": re.compile(r"_test\.go$"),
    "rust": re.compile(r"\.rs$"),
    "other": re.compile(
        r"(?:(?:^|/)(?:test[_-]|Test[A-Z])[^/]*|[_.-](?:tests?|spec|unittest)|[a-z0-9](?:Tests?|Spec|IT))"
        r"\.(?:java|kt|scala|groovy|cs|fs|rb|php|swift|c|cc|cpp|exs|erl|dart|lua|hs|clj|sh|R|jl|zig)$|\.(?:bats|t)$"
    ),
}
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|testdata|fixtures?|__fixtures__|__mocks__)/")
_JAVASCRIPT_CONFIG = re.compile(r"(?:jest|vitest|vite|playwright|ava)\.(?:[\w.-]+\.)?config\.\w+|\.mocharc\.\w+")
_SCRIPT = re.compile(
    r"(?:^|/)(?:GNUmakefile|[Mm]akefile|[Jj]ustfile|noxfile\.py|package\.json|Cargo\.toml)$|\.(?:mk|sh|bash)$"
    r"|(?:^|/)(?:scripts?|bin|tools|\.?ci)/[^./]+$"
)

# In the order in which pytest looks for them.
PYTEST_CONFIGS = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def language(path: str) -> str | None:
    """The language of a file that may hold tests."""
    if _NOT_OURS.search(path) or is_runner_config(path):
        return None
    return next((name for name, pattern in _LANGUAGES.items() if pattern.search(path)), None)


def is_javascript_config(path: str) -> bool:
    return basename(path) == "package.json" or bool(_JAVASCRIPT_CONFIG.fullmatch(basename(path)))


def is_runner_config(path: str) -> bool:
    named = basename(path) in (*PYTEST_CONFIGS, "conftest.py", "Cargo.toml") or is_javascript_config(path)
    return named and not _NOT_OURS.search(path)


def is_script(path: str) -> bool:
    return bool(_SCRIPT.search(path))


def is_under(path: str, folder: str) -> bool:
    return folder in ("", ".") or path == folder or path.startswith((f"{folder}/", f"{folder}::"))
