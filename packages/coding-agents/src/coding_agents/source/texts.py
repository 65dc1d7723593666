"""The texts that a change is read from."""

from collections.abc import Callable, Mapping
from functools import cache, partial

Read = Callable[[str], str | None]  # A file's text by its path, or None if there is none.
ChangedTexts = Mapping[str, tuple[str | None, str | None]]  # Each changed file's old and new text.


class UnreadableError(Exception):
    """The file is not valid in its language."""


def no_file(_path: str) -> None:
    """Reads a project that has no files."""


def both_sides(files: ChangedTexts, read: Read) -> tuple[Read, Read]:
    """Readers of the project before and after a change, which give text with no BOM and no CRLF."""
    read_once = cache(read)
    old = {path: text for path, (text, _) in files.items()}
    new = {path: text for path, (_, text) in files.items()}
    return partial(_text_of, old, read_once), partial(_text_of, new, read_once)


def _text_of(changed: Mapping[str, str | None], read: Read, path: str) -> str | None:
    if path.startswith(("/", "../")) or "\0" in path:
        return None
    text = changed[path] if path in changed else read(path)
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n")
