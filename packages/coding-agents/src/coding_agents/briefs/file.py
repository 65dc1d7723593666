"""A brief as a file: its text and its digest. Every `status` comes here, so no Markdown parser is loaded."""

import hashlib
import re
from pathlib import Path

from control_plane_schema.reply import Refusal, program, refusal

MAX_BYTES = 1_000_000
LINE_END = re.compile(r"\r\n|\r|\n")

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_LEADING_BOX = re.compile(r"^([\s>]*+(?:(?:[-*+•]|\d+[.)]|#+)\s*+)?(?:\*\*)?)(?:\[[ xX✓✔]?\](?!\()|[☐☑☒])")
_CELL_BOX = re.compile(r"(\|\s*+)\[[xX]\](?=\s*+(?:\||$))")
_HEADING_BOX = re.compile(r"^(#++ .*?\s)\[[xX]\](?!\S)")


def read_text(path: Path) -> str:
    def refuse(cause: str, fix: str) -> Refusal:
        return refusal("brief-unreadable", f"{path} {cause}.", fix, subject=str(path))

    if path.is_dir():
        raise refuse("is a folder", "Name the Markdown file in it.")
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise refuse("does not exist", f"Name an existing brief, or run: {program('coding-agents')} brief") from None
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", "Make it readable, or name another brief.") from None
    if len(data) > MAX_BYTES:
        raise refuse("is over 1 MB, the limit for a brief", "Move logs and data to other files, or split it.")
    if b"\0" in data:
        raise refuse("is UTF-16 or binary, not UTF-8 text", "Save it as UTF-8 Markdown.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refuse(f"is not UTF-8 (line {line})", "Save it as UTF-8.") from None


def frozen_digest(text: str) -> str:
    """A digest that ticking a box, or saving with another editor, does not move."""
    lines = []
    fence = ""
    for line in LINE_END.split(text.removeprefix("\ufeff")):
        if mark := _FENCE.match(line):
            if fence and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
            elif not fence and "`" not in mark[2] and mark[2].strip() not in ("md", "markdown"):
                fence = mark[1]
        elif not fence:
            for box in _LEADING_BOX, _CELL_BOX, _HEADING_BOX:
                line = box.sub(r"\1[ ]", line)
        lines.append(line.rstrip())
    return hashlib.sha256("\n".join(lines).strip("\n").encode(errors="replace")).hexdigest()
