"""Judges a narrower selection. Unchanged test files cannot be listed, so it is reported by its cause."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch

from coding_agents.source.cases.case import Case
from coding_agents.source.paths import is_under
from coding_agents.source.scripts.selection import Filter, Selection, lost_targets
from coding_agents.source.texts import ChangedTexts
from coding_agents.source.weakening.findings import Inspection

_HOLDS_NO_TESTS = re.compile(
    r"node_modules|dist|build|out|target|coverage|docs?|examples?|vendor|tmp|temp|venv|env|git|tox|nox|next|cache|eggs?"
    r"|_*(?:fixtures?|mocks?|pycache)_*|helpers?|utils|support|setup|conftest|data|testdata|scripts|lib|bench\w*|CVS"
    r"|_build|_darcs|arch|info|htmlcov|hypothesis|\w+_cache|site|static|assets|migrations|notebooks|third_party|github"
)
_FILLER = frozenset({"not", "and", "or", "rootDir", "py", "js", "ts", "test", "tests", "src", "spec"})


@dataclass(frozen=True)
class Narrowing:
    found: Inspection
    novel: frozenset[str]  # Words of the new tests' paths, names and marks that no old test is known to have.
    deleted: frozenset[str]

    @classmethod
    def of(cls, files: ChangedTexts, old: list[Case], new: list[Case], found: Inspection) -> "Narrowing":
        deleted = frozenset(path for path, (_, text) in files.items() if text is None)
        return cls(found, _labels(new) - _labels(old), deleted)

    def judge(self, subject: str, old: Selection, new: Selection) -> None:
        for added in sorted(new.filters - old.filters):
            cause = f"{added.option} {added.value}".strip()
            earlier = [each.value for each in old.filters if each.option == added.option]
            if not added.value or not (self._spares_old_tests(added, earlier) or _widens(added, earlier)):
                self.found.weaken(f"{subject}::{cause}", "leaves out tests that ran before")
            elif _words(added.value) & self.novel and not _widens(added, earlier):
                self.found.remark("new-tests-left-out", subject, f"leaves out new tests with `{cause}`")
        if not all(self._was_deleted(name) for name in lost_targets(old, new)):
            self.found.weaken(f"{subject}::targets", f"now runs only {', '.join(sorted(new.targets))}"[:200])

    def _spares_old_tests(self, added: Filter, earlier: list[str]) -> bool:
        words = _words(added.value)
        for value in earlier:
            words -= _words(value)
        return all(word in self.novel or _HOLDS_NO_TESTS.fullmatch(word) for word in words)

    def _was_deleted(self, name: str) -> bool:
        return name != "." and any(is_under(path, name) for path in self.deleted)


def _widens(added: Filter, earlier: list[str]) -> bool:
    """`-k "a or b"` after `-k a`, or a pattern for unittest that takes in the usual names."""
    if added.option in ("-p", "--pattern") and fnmatch("test_any.py", added.value):
        return True
    return any(added.value.startswith((f"{value} or ", f"{value}|")) for value in earlier)


def _words(text: str) -> set[str]:
    words = set(re.findall(r"\w+", text))
    return words - _FILLER or words


def _labels(cases: list[Case]) -> frozenset[str]:
    labels: set[str] = set()
    for case in cases:
        labels |= _words(f"{case.path} {case.name}") | case.marks
    return frozenset(labels)
