"""Telling the paths in a scope list from its prose."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from coding_agents.briefs import inline

Exists = Callable[[str], bool]

_EXTENSION = re.compile(
    r".\.(?:py|pyi|[cm]?[jt]sx?|json|ya?ml|toml|mdx?|rst|txt|ini|cfg|lock|go|mod|sum|rs|java|kts?|rb|php|cs|[ch](?:pp)?|cc"
    r"|swift|sh|sql|html|s?css|vue|svelte|xml|proto|tf|dart|exs?|lua|csv|gradle|ipynb)$"
)
_LINK = re.compile(r"\[(`?[^\[\]`]{1,200}`?)\]\([^()]{0,300}\)")
_WORD = re.compile(r"`[^`]+`|(?:[^\s`,;、\uff0c{]|\{[^{}\s]{0,200}\})+")
_FILLER = re.compile(
    r"(?:and|or|only|the|all|any(?:thing)?|every(?:thing)?|files?|folders?|director(?:y|ies)|under|in(?:side)?|to|new"
    r"|do|not|don't|never|no|must|may|you|touch|changes?|modify|edits?|create|add|update|delete|tests?|leave|[&+/])[:.]?",
    re.IGNORECASE,
)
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
    paths, rest = _leading(head, exists)
    excepted = _leading(tail[0], exists)[0] if tail and paths else []
    return Listed(paths, excepted, bool(rest or tail or not paths), bool(tail or (rest and not _REMARK.match(rest))))


def _leading(text: str, exists: Exists) -> tuple[list[str], str]:
    paths: list[str] = []
    words = _WORD.findall(text)
    is_list = all(_path(word, exists) or word in ("and", ".") for word in words)
    for position, word in enumerate(words):
        # In a sentence, "docs" is a word even where such a folder exists.
        is_word = word.rstrip(".:").isalpha() and not is_list
        if not is_word and (path := _path(word, exists)):
            paths += _expanded(path)
            if word.endswith(":"):
                return paths, ":"
        elif not _FILLER.fullmatch(word) and word.strip(".。)"):
            return paths, " ".join(words[position:])
    return paths, ""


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
