"""The languages that can be read: one query file each, as README.md in this folder describes."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from posixpath import splitext

_SETTING = re.compile(r"^; ([a-z-]+): (.+)$", re.MULTILINE)
_GRAMMAR = re.compile(r"^; grammar: (\S+) (.+)$", re.MULTILINE)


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
    for file in files(__package__).iterdir():
        name, ending = splitext(file.name)
        if ending != ".scm":
            continue
        header, _, queries = _text_of(name).partition("\n\n")
        settings = dict(_SETTING.findall(header))
        if "includes" in settings:
            queries += _text_of(settings["includes"])
        for grammar, extensions in _GRAMMAR.findall(header):
            language = Language(name, grammar, settings["test-files"], settings.get("may-hold-tests", ""), queries)
            languages |= dict.fromkeys(extensions.split(), language)
    return languages


def _text_of(name: str) -> str:
    return (files(__package__) / f"{name}.scm").read_text("utf-8").replace("\r\n", "\n")
