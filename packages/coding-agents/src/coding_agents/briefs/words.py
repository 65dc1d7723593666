"""The reader's vocabulary, which is in words.toml. A list is named by its table and key: "checks.labels"."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

WORDS = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))

_WILDCARDS = {"*": ".*", "{": "(?:", ",": "|", "}": ")"}
_NUMBER = re.compile(r"^\W*(?:\d+(?:\.\d+)*[a-z]?(?![a-z])|(?:[ivx]+|[a-z])[.)]|第?[一二三四五六七八九十]+[、.)章节])")
_LONGEST = 400  # Of a longer text only the start is compared, which bounds the time that wildcards take.


@cache
def pattern(name: str) -> re.Pattern[str]:
    table, key = name.split(".")
    entries = "{" + ",".join(WORDS[table][key]) + "}"
    return re.compile("".join(_WILDCARDS.get(char) or re.escape(char) for char in entries), re.DOTALL)


def is_listed(text: str, name: str) -> bool:
    """Whether a list has this text, letter case aside."""
    return bool(pattern(name).fullmatch(text[:_LONGEST].casefold()))


def is_named(text: str, name: str) -> bool:
    """Whether a list has this text, its number and punctuation aside too."""
    return is_listed(normal(text[:_LONGEST]), name)


def key_of(text: str, table: str) -> str:
    """The first list of a table that has this text, or nothing."""
    for key in WORDS[table]:
        if is_listed(text, f"{table}.{key}"):
            return str(key)
    return ""


@lru_cache(maxsize=4096)
def normal(title: str) -> str:
    """A name without its number, markup, punctuation and case."""
    unnumbered = _NUMBER.sub("", unicodedata.normalize("NFKC", title).casefold())
    return " ".join(re.findall(r"[^\W_]+", unnumbered))
