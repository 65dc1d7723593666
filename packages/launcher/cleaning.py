"""Finds a `git clean` that would delete a state folder, by reading a shell line. Nothing is run."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

_SEPARATORS = "();&|`\n"
_HERE_DOCUMENT = re.compile(r"<<-?\s*(['\"]?)(\w+)\1(.*\n)(?s:.*?)^\s*\2$", re.MULTILINE)
_REDIRECTION = re.compile(r"(?<!\S)\d*[<>]+&?\s*[\w./-]+")
_COMMENT = re.compile(r"(?m)(?<!\S)#[^'\"\n]*$|^\s*#.*")
# What may stand before the program: a keyword, a wrapper, or a variable.
_LEADS_IN = re.compile(r"[!{]|if|then|else|elif|do|while|time|command|exec|env|sudo|nice|nohup|timeout|xargs|\w+=.*")
_SHELLS = ("sh", "bash", "dash", "zsh", "eval")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_EXCLUDING = (":!", ":^", ":(exclude)")  # How a pathspec that excludes begins.
_MOST_NESTING = 4


@dataclass
class Clean:
    """One `git clean`, and the folder that it runs in."""

    folder: str
    letters: str = ""
    excludes: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)


def sparing_flags(line: str, folder: str, root: str, state_folders: list[str]) -> str:
    """What the first `git clean` in the line that would delete state must add; "" if there is none."""
    if "clean" not in line:
        return ""
    for clean in _cleans(line, folder):
        doomed = [name for name in state_folders if _deletes(clean, root, name)]
        if doomed and "X" in clean.letters:
            # -X deletes what is ignored, so the folder and all in it must cease to be.
            return " ".join(f"-e '!{name}' -e '!{name}/**'" for name in doomed)
        if doomed:
            return " ".join(f"-e {name}" for name in doomed)
    return ""


def _deletes(clean: Clean, root: str, name: str) -> bool:
    letters = set(clean.letters)
    if letters & set("nh") or not letters & set("xX"):
        return False
    return _reaches(clean, root, name) and not _spares(clean, name)


def _reaches(clean: Clean, root: str, name: str) -> bool:
    folder, state = os.path.realpath(clean.folder), os.path.join(root, name)
    if not _lies_in(folder, root):
        return False
    included = [path for path in clean.paths if not path.startswith(_EXCLUDING)]
    for path in included or ["."]:
        if path.startswith(":") or "$" in path:
            return True
        start, wildcard, _ = re.sub(r"[?\[]", "*", path).partition("*")
        place = os.path.realpath(os.path.join(folder, start))
        if _lies_in(state, place) or _lies_in(place, state) or (wildcard and state.startswith(place)):
            return True
    return False


def _spares(clean: Clean, name: str) -> bool:
    patterns = [pattern.removeprefix("**/").rstrip("/") for pattern in clean.excludes]
    if "X" in clean.letters:
        kept = [pattern[1:].removeprefix("/") for pattern in patterns if pattern.startswith("!")]
        return name in kept and f"{name}/**" in kept
    if any(f"{mark}{name}" in clean.paths for mark in _EXCLUDING):
        return True
    return any(fnmatchcase(name, re.sub(r"^/|/\*\*?$", "", pattern)) for pattern in patterns)


def _lies_in(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def _cleans(line: str, folder: str, nesting: int = 0) -> Iterator[Clean]:
    outer_folders = []
    for words, separator in _commands(line):
        program, arguments = _program_and_arguments(words)
        if program in ("cd", "pushd") and arguments:
            folder = _entered(folder, arguments[-1])
        elif program in _SHELLS and nesting < _MOST_NESTING:
            script = " ".join(word for word in arguments if not word.startswith("-") or program == "eval")
            yield from _cleans(script, folder, nesting + 1)
        elif program == "git":
            yield from _as_clean(arguments, folder)
        for mark in separator:
            if mark == "(":
                outer_folders.append(folder)
            elif mark == ")" and outer_folders:
                folder = outer_folders.pop()


def _commands(line: str) -> Iterator[tuple[list[str], str]]:
    """Each command's words, and the marks that end it. A line whose quotes do not close is read up to there."""
    script = _HERE_DOCUMENT.sub(r"\3", line.replace("\\\n", ""))
    lexer = shlex.shlex(_REDIRECTION.sub("", _COMMENT.sub("", script)), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip(_SEPARATORS):
                yield words, word
                words = []
            else:
                words.append(word)
    except ValueError:
        return
    yield words, ""


def _program_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    for position, word in enumerate(words):
        is_wrappers_argument = position > 0 and re.fullmatch(r"-.*|\d+[smh]?", word)
        if not _LEADS_IN.fullmatch(word) and not is_wrappers_argument:
            return os.path.basename(word), words[position + 1 :]
    return "", []


def _entered(folder: str, name: str) -> str:
    """Where the shell would expand the name, it is taken to stay in the repository."""
    return folder if "$" in name else os.path.join(folder, os.path.expanduser(name))


def _as_clean(arguments: list[str], folder: str) -> Iterator[Clean]:
    rest = iter(arguments)
    for word in rest:
        if word in _GIT_OPTIONS_WITH_VALUE:
            value = next(rest, "")
            if word == "-C":
                folder = _entered(folder, value)
        elif not word.startswith("-"):
            if word == "clean":
                yield _with_options(Clean(folder), rest)
            return


def _with_options(clean: Clean, words: Iterator[str]) -> Clean:
    for word in words:
        option, _, value = word.partition("=")
        if word == "--":
            clean.paths += words
        elif not word.startswith("-"):
            clean.paths.append(word)
        elif not word.startswith("--"):
            letters, excludes, pattern = word[1:].partition("e")
            clean.letters += letters
            if excludes:
                clean.excludes.append(pattern or next(words, ""))
        elif "--exclude".startswith(option):  # git takes any start of a long option.
            clean.excludes.append(value or next(words, ""))
        elif "--dry-run".startswith(option) or option == "--help":
            clean.letters += "n"
    return clean
