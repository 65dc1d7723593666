"""Keeps other people's text short and inert."""

import re
import shlex
from collections.abc import Collection, Iterable
from itertools import islice

from control_plane_schema.documents.scope import entry_for

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=//|[\w+-]+:)|(?<=www)\."
_LINE_END = re.compile(r"\r\n|\r|\n")
MASK = "***"


def printable(text: str) -> str:
    """Spells out what a terminal would obey or could not show."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def tidy(text: str) -> str:
    """A text as it is stored. One of several lines keeps its breaks and its indentation."""
    lines = _LINE_END.split(text.strip())
    if len(lines) == 1:
        return one_line(text)
    return "\n".join(line.rstrip() for line in lines)


def indented(text: str) -> str:
    """With every line but the first set in, so that none can pass for a line of ours."""
    return _LINE_END.sub("\n    ", text)


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` bytes."""
    return shortened(one_line(text), limit)


def shortened(text: str, limit: int) -> str:
    """At most `limit` bytes, with its line breaks."""
    shown = printable(text)
    data = shown.encode()
    return shown if len(data) <= limit else data[: limit - 3].decode(errors="ignore") + "…"


def markdown(text: str) -> str:
    """One line that GitHub shows as it was typed, in a table too, and that mentions nobody."""
    escaped = re.sub(_MARKDOWN, r"\\\g<0>", printable(one_line(text)))
    not_a_list = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
    return re.sub(r"\B@(?=\w)", "@&#8203;", not_a_list)


def some(items: Collection[str], most: int = 8, separator: str = ", ") -> str:
    more = f" +{len(items) - most} more" if len(items) > most else ""
    return separator.join(islice(items, most)) + more


def some_lines(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"{lines[most - 1]} +{len(lines) - most} more"]


def counted(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def flags(flag: str, values: Iterable[str]) -> str:
    return " ".join(f"{flag} {shlex.quote(value)}" for value in values)


def theirs_flags(paths: list[str]) -> str:
    """The flags that leave these paths out as the user's own."""
    return path_flags("--theirs", paths)


def path_flags(flag: str, paths: list[str]) -> str:
    """The flag for each path, or its form where that would be long."""
    if len(paths) <= 3 and len("".join(paths)) < 150:
        return flags(flag, map(entry_for, paths))
    return f"{flag} PATH"


def portable(text: str, root: str, home: str) -> str:
    """Without this machine's folders. A command stays runnable from the repository's root."""
    home = home.rstrip("/")
    anywhere = r"(?:(?<![\w.-])|(?<=\W-[A-Za-z])|(?<=^-[A-Za-z]))"  # Also straight after a flag, as in -I/home/x.
    word_start = r"(?<![^\s(`])"  # A shell expands a tilde nowhere else.
    for start, folder, short in (anywhere, root, "."), (word_start, home, "~"), (anywhere, home, "$HOME"):
        if len(folder) > 1 and folder in text:
            text = re.sub(rf"{start}{re.escape(folder)}(?![\w-]|\.\w)", short, text)
    return text


def seconds_in(duration: str) -> int:
    """Reads 90s, 30m, 1h30m or 2 days. ValueError for anything else."""
    units = {"s": 1, "m": 60, "h": 3600, "d": 86400}
    part = r"(\d{1,6}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?) ?"
    spelt = duration.strip().lower()
    if not re.fullmatch(f"(?:{part})+", spelt):
        raise ValueError(f"{duration!r} is not a duration such as 90s, 30m or 2h")
    return round(sum(float(number) * units[unit[0]] for number, unit in re.findall(part, spelt)))
