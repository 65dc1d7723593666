"""What every command answers: what happened, every gap with its way out, and the next step."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from control_plane_schema.documents.base import Document, encode
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.text import clip, indented, printable, some

# How printed commands spell each program; the launcher fills it where a program is not on PATH.
SPELLING: dict[str, str] = {}
# Cut: The ways out that a refusal prints for one gap code. `--json` has all.
_MOST_FIXES = 12
END_TURN = "end your turn"
THREADS_GO_ON = "No thread was stopped or closed, and no edit undone"
# Cut (bytes): The plain reply of `status`. `--json`, `audit` and `handoff` have the rest.
STATUS_BYTES = 1200
_SHORTEST_DETAIL = 12


class Gap(Document):
    code: GapCode
    subject: str = ""
    message: str
    fix: str


class Table(Document):
    """Shown on a terminal, in place of the reply's lines from `replaces` on."""

    columns: list[str]
    rows: list[list[str]]
    replaces: int | None = None


class Reply(Document):
    """A `verbatim` reply is a document: a terminal neither colours nor wraps it."""

    lines: list[str] = []
    gaps: list[Gap] = []
    next: str = ""
    data: dict[str, Any] = {}
    tables: list[Table] = []
    status: int | None = None
    verbatim: bool = False

    @property
    def exit_status(self) -> int:
        return int(bool(self.gaps)) if self.status is None else self.status

    def as_json(self) -> str:
        fields = {"ok": not self.exit_status, "gaps": self.gaps, "next": self.next or self._first_fix()}
        return encode(fields | {"text": "\n".join(self.shown_lines())} | self.data).decode()

    def as_text(self) -> str:
        lines = self.shown_lines() + gap_lines(self.gaps)
        was_just_said = bool(self.gaps) and self.next.endswith(self.gaps[-1].fix)
        if self.next and not was_just_said:
            lines.append(f"Next: {self.next}")
        return printable("\n".join(lines))

    def shown_lines(self) -> list[str]:
        return list(self.lines) if self.verbatim else [indented(line) for line in self.lines]

    def _first_fix(self) -> str:
        return self.gaps[0].fix if self.gaps else ""


class Refusal(Exception):
    """Status 1: refused. 2: usage. 3: cannot work here."""

    def __init__(
        self, *gaps: Gap, status: int = 1, lines: Iterable[str] = (), data: dict[str, Any] | None = None
    ) -> None:
        super().__init__("; ".join(gap.message for gap in gaps))
        self.gaps, self.status, self.lines, self.data = list(gaps), status, list(lines), data or {}


def refusal(code: GapCode, message: str, fix: str, subject: str = "", status: int = 1) -> Refusal:
    return Refusal(Gap(code=code, subject=subject, message=message, fix=fix), status=status)


def program(name: str) -> str:
    return SPELLING.get(name, name)


def gap_lines(gaps: list[Gap]) -> list[str]:
    """Says a shared message or way out once."""
    groups: dict[tuple[str, str], list[Gap]] = {}
    for gap in gaps:
        groups.setdefault((gap.code, gap.fix), []).append(gap)
    lines, fixes = [], Counter[str]()
    for (code, fix), alike in groups.items():
        fixes[code] += 1
        if fixes[code] <= _MOST_FIXES:
            lines += [f"{code}: {indented(_messages(alike))}", f"  Fix: {fix}"]
    untold = []
    for code, number in fixes.items():
        if number > _MOST_FIXES:
            untold.append(f"{code}: {number - _MOST_FIXES} more than below; --json has all")
    return untold + lines


def _messages(gaps: list[Gap]) -> str:
    """Each once, after the subjects that share it."""
    subjects: dict[str, list[str]] = {}
    for gap in gaps:
        subjects.setdefault(gap.message, []).append(clip(gap.subject, 200))
    told = [f"{some(subjects[message])}: {message}".removeprefix(": ") for message in subjects]
    return some(told, 12, "; ")


def within_status_budget(headline: str, details: list[str], step: str) -> list[str]:
    """The headline, and the details cut so that they fit a status beside it and the next step."""
    room = STATUS_BYTES - len(f"{headline}\nNext: {step}\n".encode(errors="backslashreplace"))
    lines = [headline]
    for position, detail in enumerate(details):
        share = room // (len(details) - position) - 1
        if share >= _SHORTEST_DETAIL:
            lines.append(clip(detail, share))
            room -= len(lines[-1].encode()) + 1
    return lines
