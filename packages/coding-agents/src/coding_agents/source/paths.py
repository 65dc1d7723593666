"""What a file is, going by its path alone. No parser is imported."""

import re
from posixpath import basename

from coding_agents.source.languages import language_of
from control_plane_schema.documents.file_kinds import TEST_FOLDER, has_source_extension, is_in_test_folder

# In the order in which pytest looks for them.
PYTEST_CONFIGS = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")

# Every command imports this and few need them all, so they are compiled when first used.
_OTHER_TEST = (
    r"(?:(?:^|/)(?:test[_-]|Test[A-Z])[^/]*|[_.-](?:tests?|spec|unittest)|[a-z0-9](?:Tests?|Spec|IT))\.\w+$"
    r"|\.(?:bats|t)$"
)
_NOT_COLLECTED = r"(?:^|/)(?:node_modules|vendor|third_party|testdata|fixtures?|__fixtures__|__mocks__)/"
_RUNNER_CONFIG = r"\.rspec|phpunit\.xml(?:\.dist)?|\.?[Jj]ustfile|noxfile\.py|tox\.toml|Rakefile|Taskfile\.ya?ml"
_PROSE = r"\.(?:md|markdown|rst|adoc)$|(?:^|/)(?:LICEN[CS]E|AUTHORS|CHANGE(?:S|LOG)|NOTICE|README)(?:\.txt)?$"
_SCRIPT = (
    r"(?:^|/)(?:GNUmakefile|[Mm]akefile|package\.json)$|\.(?:mk|sh|bash)$|(?:^|/)(?:scripts?|bin|tools|\.?ci)/[^./]+$"
)
_BESIDE_THE_PRODUCT = r"""(?x)
    ^\. | ^tools/ | ^play\.\w+$
    | (^|/) _? ( docs? | examples? | samples? | demos? | bench\w* | perf(ormance)? | fuzz | scripts? | \.\w+
        | vendor | third_party | node_modules | dist | migrations
        | fixtures? | mocks? | test(ing|data|utils?) | tests?[_-]\w+ | [\w-]+[_-](tests|examples) ) /
    | (^|/) ( setup | noxfile ) \.py$
    | (^|/) ( testing | test_?(util|helper)s? | bench(marks?)?(_\w+)? ) \.\w+$
    | \. ( config | min | d | pb | bench | stories ) \.\w+$
    """
_DEPENDENCIES = (
    r"(?:^|/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|pyproject\.toml|requirements[^/]*\.(?:txt|in)|Pipfile|Cargo\.toml"
    r"|go\.(?:mod|sum)|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|[^/]+\.(?:lockb?|csproj))$"
)


def is_source(path: str) -> bool:
    """Whether this is a program's source file in any usual language. Tests are source files too."""
    return language_of(path) is not None or has_source_extension(path)


def is_test(path: str) -> bool:
    """Whether this is a source file of tests or of their helpers."""
    if not is_source(path):
        return False
    language = language_of(path)
    is_named_so = re.search(language.test_files if language else _OTHER_TEST, path)
    return bool(is_named_so or re.search(TEST_FOLDER, path))


def belongs_to_tests(path: str) -> bool:
    """Whether this is a test, or any file that serves the tests: a helper, a mock, data or a snapshot."""
    return is_test(path) or is_in_test_folder(path)


def is_product(path: str) -> bool:
    """As against tests, and code that nobody expects them to run: examples, benchmarks, scripts and others' code."""
    return not belongs_to_tests(path) and not re.search(_BESIDE_THE_PRODUCT, path)


def is_prose(path: str) -> bool:
    return bool(re.search(_PROSE, path)) and not belongs_to_tests(path)


def may_hold_tests(path: str) -> bool:
    """Whether a runner could find tests in the file."""
    if not is_source(path) or re.search(_NOT_COLLECTED, path) or configures_tests(path):
        return False
    language = language_of(path)
    if language is None:
        return bool(re.search(_OTHER_TEST, path)) and not basename(path).startswith("run")
    if language.may_hold_tests and re.search(language.may_hold_tests, path):
        return True
    return is_test(path) or "/testing/" in path


def configures_pytest(path: str) -> bool:
    return basename(path) in (*PYTEST_CONFIGS, "conftest.py") and not re.search(_NOT_COLLECTED, path)


def configures_tests(path: str) -> bool:
    """Whether the file tells a test runner or a task runner what to run."""
    if re.fullmatch(_RUNNER_CONFIG, basename(path)):
        return not re.search(_NOT_COLLECTED, path)
    return configures_pytest(path)


def is_script(path: str) -> bool:
    """Whether a check could run this as a shell script, or take a recipe from it."""
    return bool(re.search(_SCRIPT, path))


def is_under(path: str, folder: str) -> bool:
    return folder in ("", ".") or path == folder or path.startswith((f"{folder}/", f"{folder}::"))


def names_dependencies(path: str) -> bool:
    """Whether it is a manifest or a lock file, which changes when a dependency is added."""
    return bool(re.search(_DEPENDENCIES, path))
