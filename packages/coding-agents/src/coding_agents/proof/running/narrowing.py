"""Chooses the test files that can be left out of the copy while the tests near a change run."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from posixpath import basename, dirname

from coding_agents.proof.patch import Patch
from coding_agents.source.paths import is_test
from control_plane_schema.tree.texts import text_on_disk

_HOLDS_ONLY_TESTS = re.compile(
    r"(?:^|/)test_?[^/]+\.py$|_test\.(?:py|go)$|[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)tests/(?!main\.)[^/]+\.rs$"
)
_TEST_WORDS = frozenset({"test", "tests", "spec", "index", "init", "main", "mod", "lib"})
_MOST_FILES_READ = 2000


def holds_only_tests(path: str) -> bool:
    """Whether a runner finds the file by its name, so that nothing else is likely to need it."""
    return bool(_HOLDS_ONLY_TESTS.search(path))


def far_tests(patch: Patch, paths: list[str], function_names: Iterable[str]) -> list[str]:
    """The test files among `paths` that are neither changed nor near the change. Empty, if too few would be saved."""
    tests = list(filter(holds_only_tests, paths))
    near = patch.entries.keys() & tests
    if not near:
        near = _named_like(patch.source_paths, tests) or _mentioning(patch, tests, function_names)
    if not near:
        return []
    near |= _needed_by(patch, near, paths)
    near |= _one_of_each_package(near, tests, paths)
    far = [path for path in tests if path not in near]
    if len(far) < len(near):
        return []
    return far


def _named_like(sources: list[str], tests: list[str]) -> set[str]:
    subjects = set(map(_subject, sources)) - {()}
    return {path for path in tests if _subject(path) in subjects}


def _subject(path: str) -> tuple[str, ...]:
    """The words of a file's name that a source file and its tests share."""
    words = re.findall(r"[a-z0-9]+", PurePosixPath(path).stem.lower())
    return tuple(word for word in words if word not in _TEST_WORDS)


def _mentioning(patch: Patch, tests: list[str], function_names: Iterable[str]) -> set[str]:
    names = {name.rpartition(".")[2] for name in function_names}
    return {path for path in tests[:_MOST_FILES_READ] if names & _words_in(patch, path)}


def _needed_by(patch: Patch, near: set[str], paths: list[str]) -> set[str]:
    """The test files that those tests or the helpers import, and in Go those of the same package."""
    helpers = [path for path in paths if is_test(path) and not holds_only_tests(path)]
    words: set[str] = set()
    for path in [*near, *helpers][:_MOST_FILES_READ]:
        words |= _words_in(patch, path)
    go_packages = {dirname(path) for path in near if path.endswith(".go")}
    needed = set()
    for path in filter(holds_only_tests, paths):
        is_imported = path.endswith(".py") and basename(path).removesuffix(".py") in words
        if is_imported or (path.endswith(".go") and dirname(path) in go_packages):
            needed.add(path)
    return needed


def _one_of_each_package(near: set[str], tests: list[str], paths: list[str]) -> set[str]:
    """In a workspace, each package may start a runner of its own, which fails if it finds no test."""
    kept = set()
    for manifest in paths:
        if basename(manifest) == "package.json":
            folder = manifest.removesuffix("package.json")
            own = [path for path in tests if path.startswith(folder)]
            if own and near.isdisjoint(own):
                kept.add(own[0])
    return kept


def _words_in(patch: Patch, path: str) -> set[str]:
    return set(re.findall(r"\w+", text_on_disk(patch.root, path) or ""))
