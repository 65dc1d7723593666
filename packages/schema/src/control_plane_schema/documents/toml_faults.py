"""Reads TOML as people type it, and collects all that is wrong with a file, each fault with its line."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap, Refusal, refusal
from control_plane_schema.documents.text import clip

Place = tuple[str | int, ...]
# Cut: Faults listed for a plan or a project file. The rest appear once those are mended.
MOST_FAULTS = 40
# By the type of pydantic's error.
HOW_TO_WRITE = {
    "string_type": 'Write one text in quotes, as in "text"',
    "list_type": 'Write a list, as in ["one", "two"]',
    "bool_type": "Write true or false, without quotes",
    "int_type": "Write a whole number, without quotes",
    "model_type": 'Write a command in quotes, or { command = "…" }',
}
_HEADER = re.compile(r"\s*\[\[?([^\[\]=,]+)\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"\s*([\w.\"' -]+)=")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _tidy(text: str) -> str:
    return text.strip().replace("\r\n", "\n")


Text = Annotated[str, StringConstraints(max_length=20_000), AfterValidator(_tidy)]
Texts = Annotated[list[Text], Field(max_length=5000), BeforeValidator(_listed, json_schema_input_type=str | list[str])]


class TomlTable(Document):
    model_config = ConfigDict(extra="forbid", strict=True)


class Faults:
    """Those of one file. `code` is the gap that says that the file is invalid."""

    def __init__(self, file_name: str, text: str, code: GapCode) -> None:
        self._file_name, self._text, self._code = file_name, text, code
        self.gaps: list[Gap] = []

    @property
    def is_full(self) -> bool:
        return len(self.gaps) >= MOST_FAULTS

    def add(self, place: Place, message: str, fix: str, code: GapCode | None = None) -> None:
        if self.is_full:
            return
        keys = tuple(key for key in place if isinstance(key, str))
        subject = f"{self._located(keys)} {'.'.join(keys)}".strip()
        gap = Gap(code=code or self._code, subject=clip(subject, 200), message=clip(message, 300), fix=clip(fix, 400))
        if gap not in self.gaps:
            self.gaps.append(gap)

    def refuse_any(self) -> None:
        if not self.gaps:
            return
        if self.is_full or all(gap.code != self._code for gap in self.gaps):
            message = f"not used; these are its first {MOST_FAULTS} faults" if self.is_full else "not used"
            self.gaps.append(Gap(code=self._code, subject=self._file_name, message=message, fix="Mend it as above"))
        raise Refusal(*self.gaps)

    def _located(self, keys: tuple[str, ...]) -> str:
        """The file's name, with the line of that key or else of the nearest table around it."""
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return f"{self._file_name}:{self._lines[keys]}" if keys else self._file_name

    @cached_property
    def _lines(self) -> dict[tuple[str, ...], int]:
        """Where each key first stands; the parser keeps no positions."""
        found: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        for number, line in enumerate(self._text.split("\n"), 1):
            header, key = _HEADER.fullmatch(line[:500]), _KEY.match(line[:500])
            if header:
                table = _dotted(header[1])
                found.setdefault(table, number)
                found.setdefault(table[:1], number)
            elif key:
                found.setdefault(table + _dotted(key[1]), number)
        return found


def read_toml(name: str, data: bytes, code: GapCode) -> tuple[dict[str, Any], Faults]:
    """The file's table, and a place for what its reader finds wrong with that. Refuses what is not TOML."""
    import tomlkit  # Slow to import, and most commands read no TOML.
    from tomlkit.exceptions import ParseError, TOMLKitError

    text = _decoded(name, data, code)
    try:
        return tomlkit.parse(text).unwrap(), Faults(name, text, code)
    except ParseError as error:
        line = "".join(text.split("\n")[error.line - 1 : error.line])
        raise refusal(code, clip(f"is not TOML: {error}", 300), _syntax_fix(line), f"{name}:{error.line}") from None
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise refusal(code, clip(f"is not TOML: {error}", 300), "Give each table and each key once", name) from None


def likely(word: str, known: Iterable[str]) -> str:
    """The known word that this one misspells, if any."""
    spelt = {each.casefold(): each for each in known}
    matches = get_close_matches(word[:80].casefold(), spelt, 1, 0.7)
    return spelt[matches[0]] if matches else ""


def _decoded(name: str, data: bytes, code: GapCode) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal(code, "is not UTF-8", "Save it as UTF-8", f"{name}:{line}") from None
    if "\0" in text:
        raise refusal(code, "is UTF-16 or binary, not UTF-8 text", "Save it as UTF-8", name)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _syntax_fix(line: str) -> str:
    if any(mark in line for mark in "\u201c\u201d\u2018\u2019"):
        return "Use straight quotes in place of the curly ones"
    if line.startswith("```"):
        return "Remove the Markdown fence around it"
    if "\u00a0" in line:
        return "Use a plain space in place of the no-break space"
    if "\\" in line:
        return "Write paths with /, and put a text that has a backslash in single quotes"
    return 'Write key = "text" or key = ["one", "two"], and give each table and each key once'


def _dotted(key: str) -> tuple[str, ...]:
    return tuple(part.strip("\"'") for part in re.findall(r"\"[^\"]*\"|'[^']*'|[^.\s]+", key))
