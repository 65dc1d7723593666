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
        line = next((self._lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in self._lines), 0)
        subject = f"{self._file_name}{f':{line}' if line else ''} {'.'.join(keys)}".strip()
        gap = Gap(code=code, subject=clip(subject, 200), message=clip(message, 300), fix=clip(fix, 400))
        if gap not in self.gaps:
            self.gaps.append(gap)

    def refuse_any(self) -> None:
        if self.is_full or (self.gaps and all(gap.code != "plan-invalid" for gap in self.gaps)):
            message = "not used" + (f"; these are its first {MOST} faults" if self.is_full else "")
            self.gaps.append(Gap(code="plan-invalid", subject=self._file_name, message=message, fix="Mend it as above"))
        if self.gaps:
            raise Refusal(*self.gaps)

    @cached_property
    def _lines(self) -> dict[tuple[str, ...], int]:
        """Where each key first stands; the parser keeps no positions."""
        found: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        for number, line in enumerate(self._text.split("\n"), 1):
            if header := _HEADER.fullmatch(line[:500]):
                table = _dotted(header[1])
                found.setdefault(table, number)
                found.setdefault(table[:1], number)
            elif key := _KEY.match(line[:500]):
                found.setdefault(table + _dotted(key[1]), number)
        return found


def likely(word: str, known: Iterable[str]) -> str:
    spelt = {each.casefold(): each for each in known}
    return next((spelt[each] for each in get_close_matches(word[:80].casefold(), spelt, 1, 0.7)), "")


def _dotted(key: str) -> tuple[str, ...]:
    return tuple(part.strip("\"'") for part in re.findall(r"\"[^\"]*\"|'[^']*'|[^.\s]+", key))
