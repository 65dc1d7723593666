"""The languages that can be read: one query file each, as README.md in this folder describes."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from posixpath import splitext

_FOLDER = Path(__file__).parent
_SETTING = re.compile(r"^; ([a-z-]+): (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Language:
    name: str
    grammar: str  # The function that gives it, such as `tree_sitter_go.language`.
    test_files: str  # A pattern for the paths of tests, besides those in a folder of tests.
    may_hold_tests: str  # A pattern for further paths in which to look for tests.
    queries: str


def language_of(path: str) -> Language | None:
    return _by_extension().get(splitext(path)[1])


@cache
def _by_extension() -> dict[str, Language]:
    languages: dict[str, Language] = {}
    for file in sorted(_FOLDER.glob("*.scm")):
        text = _with_included(file)
        header = _SETTING.findall(text.partition("\n\n")[0])
        settings = dict(header)
        for key, value in header:
            if key != "grammar":
                continue
            grammar, *extensions = value.split()
            language = Language(file.stem, grammar, settings["test-files"], settings.get("may-hold-tests", ""), text)
            languages |= dict.fromkeys(extensions, language)
    return languages


def _with_included(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    for name in re.findall(r"^; includes: (\w+)$", text, re.MULTILINE):
        text += "\n" + (_FOLDER / f"{name}.scm").read_text(encoding="utf-8")
    return text
