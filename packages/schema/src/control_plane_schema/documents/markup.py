"""The pieces of a Markdown report, in which other people's text stays text."""

import re
from collections.abc import Callable, Iterable

from control_plane_schema.documents.base import digest
from control_plane_schema.documents.text import markdown, printable


def code(text: str) -> str:
    """A code span outside a table."""
    shown = printable(text).replace("\n", "\\n") or " "
    fence = "`" * (_longest_backticks(shown) + 1)
    pad = " " if shown.strip() and {shown[0], shown[-1]} & {"`", " "} else ""
    return f"{fence}{pad}{shown}{pad}{fence}"


def paragraph(text: str, escape: Callable[[str], str] = markdown) -> str:
    """Someone's text with its line breaks and its indentation. It is one line of Markdown, so that it fits a table."""
    lines = []
    for line in text.strip().expandtabs(4).split("\n"):
        indentation = len(line) - len(line.lstrip(" "))
        lines.append("&nbsp;" * indentation + escape(line))
    return "<br>".join(lines)


def section(title: str, items: Iterable[str], level: int = 3) -> list[str]:
    """A heading over a list of items that are already escaped; nothing if there are none."""
    bullets = "\n".join(f"- {item}" for item in items)
    return [f"{'#' * level} {title}", bullets] if bullets else []


def table(columns: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, ["---"] * len(columns), *rows))


def cell_code(text: str) -> str:
    return code(text).replace("|", "\\|")


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def fenced(text: str, language: str = "text") -> str:
    shown = printable(text).rstrip()
    fence = "`" * max(3, _longest_backticks(shown) + 1)
    return f"{fence}{language}\n{shown}\n{fence}"


def sealed(text: str, program: str) -> str:
    """The last line lets a later report tell this one, unedited, from a file of the user's."""
    body = f"{text}\n"
    return f"{body}\n{_seal(body.encode(), program)}"


def is_sealed(data: bytes, program: str) -> bool:
    body, _, last = data.replace(b"\r\n", b"\n").removesuffix(b"\n").rpartition(b"\n")
    return last == _seal(body, program).encode()


def _seal(body: bytes, program: str) -> str:
    return f"<!-- {program} report {digest(body)[:16]} -->"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
