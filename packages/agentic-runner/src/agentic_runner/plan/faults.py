"""Collects all that is wrong with a plan, each fault with its place in the file."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap, Refusal
from control_plane_schema.documents.text import clip

Place = tuple[str | int, ...]
MOST = 40
_HEADER = re.compile(r"\s*\[\[?([^\[\]=,]+)\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"\s*([\w.\"' -]+)=")


class Faults:
    def __init__(self, file_name: str, text: str) -> None:
        self._file_name, self._text = file_name, text
        self.gaps: list[Gap] = []

    @property
    def is_full(self) -> bool:
        return len(self.gaps) >= MOST

    def add(self, place: Place, message: str, fix: str, code: GapCode = "plan-invalid") -> None:
        if self.is_full:
            return
        keys = tuple(key for key in place if isinstance(key, str))
        subject = f"{self._located(keys)} {'.'.join(keys)}".strip()
        gap = Gap(code=code, subject=clip(subject, 200), message=clip(message, 300), fix=clip(fix, 400))
        if gap not in self.gaps:
            self.gaps.append(gap)

    def refuse_any(self) -> None:
        """A refused plan always has a `plan-invalid` among its gaps."""
        if not self.gaps:
            return
        if self.is_full or all(gap.code != "plan-invalid" for gap in self.gaps):
            message = f"not used; these are its first {MOST} faults" if self.is_full else "not used"
            self.gaps.append(Gap(code="plan-invalid", subject=self._file_name, message=message, fix="Mend it as above"))
        raise Refusal(*self.gaps)

    def _located(self, keys: tuple[str, ...]) -> str:
        """The file, with the line of that key or else of the nearest table around it."""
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


def likely(word: str, known: Iterable[str]) -> str:
    """The known word that was probably meant, if any."""
    spelt = {each.casefold(): each for each in known}
    matches = get_close_matches(word[:80].casefold(), spelt, n=1, cutoff=0.7)
    return spelt[matches[0]] if matches else ""


def _dotted(key: str) -> tuple[str, ...]:
    return tuple(part.strip("\"'") for part in re.findall(r"\"[^\"]*\"|'[^']*'|[^.\s]+", key))
