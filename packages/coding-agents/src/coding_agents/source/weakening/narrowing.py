"""Judge a narrower selection. Unchanged test files cannot be listed, so it is reported by its cause."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from posixpath import basename

from coding_agents.source.weakening.cases import Case
from coding_agents.source.weakening.findings import Changes, Inspection, Read
from coding_agents.source.weakening.selection import Selection, lost_targets

_HOLDS_NO_TESTS = re.compile(
    r"node_modules|dist|build|out|target|coverage|docs?|examples?|vendor|tmp|temp|venv|env|git|tox|nox|next|cache|eggs?"
    r"|_*(?:fixtures?|mocks?|pycache)_*|helpers?|utils|support|setup|conftest|data|testdata|scripts|lib|bench\w*|CVS"
    r"|_build|_darcs|arch|info|htmlcov|hypothesis|\w+_cache|site|static|assets|migrations|notebooks|third_party|github"
)
_FILLER = frozenset({"not", "and", "or", "rootDir", "py", "js", "ts", "test", "tests", "src", "spec"})


@dataclass(frozen=True)
class Narrowing:
    found: Inspection
    read: Read
    novel: frozenset[str]  # Words of the new tests' paths, names and marks that no old test is known to have.
    deleted: frozenset[str]

    @classmethod
    def of(cls, files: Changes, old: list[Case], new: list[Case], read: Read, found: Inspection) -> "Narrowing":
        before, now = ({word for case in cases for word in _labels(case)} for cases in (old, new))
        deleted = frozenset(path for path, (_, text) in files.items() if text is None)
        return cls(found, read, frozenset(now - before), deleted)

    def judge(self, subject: str, old: Selection, new: Selection) -> None:
        for option, value in sorted(new.filters - old.filters):
            known = {word for same, earlier in old.filters if same == option for word in _words(earlier)}
            cause = f"{option} {value}".strip()
            if value and (self.spares_old_tests(_words(value) - known) or _widens(option, value, old)):
                self.found.flag(subject, f"now has {cause}")
            else:
                self.found.weaken(f"{subject}::{cause}", "leaves out tests that ran before")
        if [name for name in lost_targets(old, new) if not self._was_deleted(name)]:
            self.found.weaken(f"{subject}::targets", f"now runs only {', '.join(sorted(new.targets))}"[:200])

    def spares_old_tests(self, words: set[str]) -> bool:
        return all(word in self.novel or _HOLDS_NO_TESTS.fullmatch(word) for word in words)

    def _was_deleted(self, name: str) -> bool:
        return any(path == name or path.startswith(f"{name}/") for path in self.deleted) and name != "."


def _widens(option: str, value: str, old: Selection) -> bool:
    """`-k "a or b"` after `-k a`, or a pattern for unittest that takes in the usual names."""
    if option in ("-p", "--pattern") and fnmatch("test_any.py", value):
        return True
    return any(same == option and re.match(rf"{re.escape(earlier)}(?: or |\|)", value) for same, earlier in old.filters)


def _words(text: str) -> set[str]:
    words = set(re.findall(r"\w+", text))
    return words - _FILLER or words


def _labels(case: Case) -> set[str]:
    return _words(f"{case.path} {basename(case.path)} {case.name}") | case.marks
