"""What putting the old values back does not restore of a file: order, comments, blank lines and spelling.

Only the lines that would differ are kept, since the rest of the file may hold secrets.
"""

from difflib import SequenceMatcher

from control_plane_schema.documents.base import Document, digest


class Splice(Document):
    start: int
    end: int
    lines: list[str]


class Layout(Document):
    """`splices` lead from the file that has the digest `of` to the original."""

    of: str
    splices: list[Splice]

    def fits(self, data: bytes) -> bool:
        return digest(data) == self.of

    def restore(self, data: bytes) -> bytes:
        lines = _lines(data)
        for splice in reversed(self.splices):
            lines[splice.start : splice.end] = splice.lines
        return "".join(lines).encode()


def layout_of(original: bytes, reverted: bytes) -> Layout:
    wanted = _lines(original)
    splices = []
    for tag, start, end, first, last in SequenceMatcher(None, _lines(reverted), wanted).get_opcodes():
        if tag != "equal":
            splices.append(Splice(start=start, end=end, lines=wanted[first:last]))
    return Layout(of=digest(reverted), splices=splices)


def _lines(data: bytes) -> list[str]:
    return data.decode().splitlines(keepends=True)
