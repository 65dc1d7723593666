"""The reader's vocabulary, which is in words.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

_WILDCARDS = {"*": ".*", "{": "(?:", ",": "|", "}": ")"}
_NUMBER = re.compile(r"^\W*(?:\d+(?:\.\d+)*[a-z]?(?![a-z])|(?:[ivx]+|[a-z])[.)]|第?[一二三四五六七八九十]+[、.)章节])")
_LONGEST = 400  # Of a longer text only the start is compared, which bounds the time that wildcards take.


def pattern(group: str, name: str) -> str:
    """A list of the vocabulary as a regular expression."""
    entries = ["".join(_WILDCARDS.get(char) or re.escape(char) for char in entry) for entry in WORDS[group][name]]
    return f"(?:{'|'.join(entries)})"


@cache
def _compiled(group: str, name: str, ending: str) -> re.Pattern[str]:
    return re.compile(pattern(group, name) + ending, re.DOTALL)


def is_listed(text: str, group: str, name: str) -> bool:
    """Whether a list has this text, letter case aside."""
    return bool(_compiled(group, name, r"\Z").match(text[:_LONGEST].casefold()))


def starts_as_listed(text: str, group: str, name: str) -> bool:
    """Whether a list has the first words of this text."""
    return bool(_compiled(group, name, r"(?: |\Z)").match(text[:_LONGEST].casefold()))


@lru_cache(maxsize=4096)
def is_named(text: str, group: str, name: str) -> bool:
    """Whether a list has this text, its number and punctuation aside."""
    return is_listed(normal(text[:_LONGEST]), group, name)


def normal(title: str) -> str:
    """A name without its number, markup, punctuation and case."""
    unnumbered = _NUMBER.sub("", unicodedata.normalize("NFKC", title).casefold())
    return " ".join(re.findall(r"[^\W_]+", unnumbered))
