"""Telling the paths in a scope list from its prose."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from coding_agents.briefs import inline
from coding_agents.briefs.labels import split_label

Exists = Callable[[str], bool]

_EXTENSION = re.compile(
    r".\.(?:py|pyi|[cm]?[jt]sx?|json|ya?ml|toml|mdx?|rst|txt|ini|cfg|lock|go|mod|sum|rs|java|kts?|rb|php|cs|[ch](?:pp)?|cc"
    r"|swift|sh|sql|html|s?css|vue|svelte|xml|proto|tf|dart|exs?|lua|csv|gradle|ipynb)$"
)
_LINK = re.compile(r"\[(`?[^\[\]`]{1,200}`?)\]\([^()]{0,300}\)")
_WORD = re.compile(r"`[^`]+`|(?:[^\s`,;、\uff0c{]|\{[^{}\s]{0,200}\})+")
_FILLER = re.compile(
    r"(?:and|or|the|all|any(?:thing)?|every(?:thing)?|files?|folders?|director(?:y|ies)|under|in(?:side)?|to|do|not"
    r"|don['\u2019]t|never|no|must|may|you|touch|changes?|modify|edits?|update|[&+/])[:.]?",
    re.IGNORECASE,
)
# These put a path in scope, but forbid only a kind of change: "Do not delete `tests/`".
_NARROWING = re.compile(r"(?:only|new|create|add|delete|remove|tests?)[:.]?", re.IGNORECASE)
_BARRED = r"(?:do not|don['\u2019]t|never|must not) (?:touch|modify|edit|change)|read[- ]only|no changes|unchanged"
_BARS = re.compile(
    rf"^(?:you )?(?:must not|do not|don['\u2019]t|never|not?)\b|(?:[(:\u2013—-]) ?(?:{_BARRED})\W{{0,2}}$", re.I
)
_FOR_READING = re.compile(r"\b(?:read|see|refer\w*|context|example|keep|unchanged|untouched|frozen|like)\b", re.I)
_REMARK = re.compile(r"[(\uff08#:\uff1a\u2013—-]")
_EXCEPT = re.compile(r"\b(?:except(?: for)?|but not|excluding|other than)\b", re.IGNORECASE)
_LINES = re.compile(r":L?\d+(?:-L?\d+)?$|::\w+$")


@dataclass(frozen=True)
class Listed:
    paths: list[str]
    excepted: list[str]
    says_more: bool  # There is prose besides the paths.
    is_qualified: bool  # The prose may narrow the paths: "`api.py` signatures".


def listed(text: str, exists: Exists) -> Listed:
    """The paths that a line starts with. One that a sentence only mentions is not listed."""
    head, *tail = _EXCEPT.split(_LINK.sub(r"\1", text), maxsplit=1)
    words = _WORD.findall(head)
    paths, end = _leading(words, exists)
    excepted = _leading(_WORD.findall(tail[0]), exists)[0] if tail and paths else []
    rest = " ".join(words[end:])
    is_remark = not rest or _REMARK.match(rest) or words[end - 1].endswith(":")
    is_narrowed = any(map(_NARROWING.fullmatch, words[:end]))
    return Listed(paths, excepted, bool(rest or tail or not paths), bool(tail or is_narrowed or not is_remark))


def labelled(text: str, exists: Exists) -> Listed:
    """The paths after a short label: "Parser: `src/parse.py`"."""
    name, value = split_label(text) or ("", "")
    is_label = len(name.split()) <= 3 and not _FOR_READING.search(name)
    return listed(value if is_label and value.startswith("`") else "", exists)


def orders_off(text: str) -> bool:
    """Whether a rule outside any scope section starts with "Do not touch" or the like."""
    return bool(re.match(rf"(?:you )?(?:{_BARRED}) ", text, re.IGNORECASE))


def bars(text: str) -> bool:
    """Whether a line of a scope section names what must stay as it is."""
    return bool(_BARS.search(text))


def _leading(words: list[str], exists: Exists) -> tuple[list[str], int]:
    """The leading paths, and how many words they take."""
    paths: list[str] = []
    is_list = all(_path(word, exists) or word in ("and", ".") for word in words)
    for position, word in enumerate(words):
        # In a sentence, "docs" is a word even where such a folder exists.
        is_word = word.rstrip(".:").isalpha() and not is_list
        if not is_word and (path := _path(word, exists)):
            paths += _expanded(path)
            if word.endswith(":"):
                return paths, position + 1
        elif not (_FILLER.fullmatch(word) or _NARROWING.fullmatch(word)) and word.strip(".。)"):
            return paths, position
    return paths, len(words)


def _path(word: str, exists: Exists) -> str:
    is_code = word.startswith("`")
    if word == "`.`":
        return "."
    name = word.strip("`") if is_code else word.rstrip(".:。").strip("\"'")
    name = _LINES.sub("", name.strip()[:300]).replace("\\_", "_").replace("\\*", "*").replace("\\", "/")
    name = name.removeprefix("./") or name
    if not name or name == "/" or re.search(r"://|[<>=|$\0]|\(\)|^[-~]", name):
        return ""
    if name.startswith("../"):
        return name  # For intake to refuse by name.
    if name.startswith("/"):  # Else a route, such as /api/users.
        return name[1:] if not name.startswith("//") and exists(name[1:]) else ""
    if exists(name):
        return name
    if " " in name or name.startswith("@"):
        return ""
    is_glob = "*" in name and ("/" in name or "*." in name or name == "**")
    is_file = _EXTENSION.search(name) and (is_code or "/" in name or not re.fullmatch(r"[A-Z]\w+\.js", name))
    is_new = "/" in name and (is_code or name.endswith("/") or exists(name.partition("/")[0]))
    is_usual = name in ("Makefile", "Dockerfile", "LICENSE") or re.fullmatch(r"\.[a-z][\w.-]+", name)
    return name if is_glob or is_file or is_new or is_usual else ""


def _expanded(path: str) -> list[str]:
    if braces := re.fullmatch(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)", path):
        return [braces[1] + choice.strip() + braces[3] for choice in braces[2].split(",")]
    return [path]


def block_lines(text: str) -> list[str]:
    """The lines of a code block that lists paths."""
    return [f"`{words[0]}`" for line in text.splitlines() if (words := inline.plain(line).split())]
