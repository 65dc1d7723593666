"""A brief as a file: its text. Every `status` comes here, so no Markdown parser is loaded."""

from pathlib import Path

from control_plane_schema.documents.reply import Refusal, program, refusal

MAX_BYTES = 1_000_000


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
