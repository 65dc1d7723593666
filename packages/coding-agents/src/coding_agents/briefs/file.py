"""A brief as a file: its text. Every `status` comes here, so no Markdown parser is loaded."""

from pathlib import Path
from typing import BinaryIO

from control_plane_schema.documents.reply import Refusal, program, refusal

# Limit (bytes): A brief, or a plan of milestones.
MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    if path.is_dir():
        raise _unreadable(str(path), "is a folder", "Name the Markdown file in it.")
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except (FileNotFoundError, NotADirectoryError):
        fix = f"Name an existing brief, or run: {program('coding-agents')} brief"
        raise _unreadable(str(path), "does not exist", fix) from None
    except OSError as error:
        fix = "Make it readable, or name another brief."
        raise _unreadable(str(path), f"cannot be read: {error.strerror}", fix) from None


def read_stream(stream: BinaryIO, name: str) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        fix = "Move logs and data to other files, or split it."
        raise _unreadable(name, "is over 1 MB, the limit for a brief", fix)
    if b"\0" in data:
        raise _unreadable(name, "is UTF-16 or binary, not UTF-8 text", "Save it as UTF-8 Markdown.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _unreadable(name, f"is not UTF-8 (line {line})", "Save it as UTF-8.") from None


def _unreadable(name: str, cause: str, fix: str) -> Refusal:
    return refusal("brief-unreadable", f"{name} {cause}.", fix, subject=name)
