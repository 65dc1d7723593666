"""Markdown's own marks for what people type or paste instead: `•`, `##Goal`, wide spaces, simple HTML."""

import re
from collections.abc import Callable

_BULLETS = (
    r"[•◦▪●○‣・·①-⑳]\s*+",
    r"(?:[\u2013—]|\(\d{1,3}\)|[a-z][.)]|\([a-z]\))\s+",
    r"[(\uff08]?\d{1,3}[\uff09\u3001\uff0e]\s*+",
    r"-?(?=\[[ xX]?\]\s|[☐☑☒□])",
    r"(?:-|\d{1,3}\.)(?=[^\x00-\x7f]|[A-Z][A-Za-z]|`)",
    r"<li>",
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("\xa0", " "),
        ("\u3000", "  "),
        (rf"^(\s*+)(?:{'|'.join(_BULLETS)})", r"\1- "),
        (r"^(#{2,6}+|#(?=[^\x00-\x7f]|[A-Z]))(?=[^\s#])", r"\1 "),
        (r"^\s*+(?:<details(?: open)?>\s*+)?<summary>(?:<(?:b|strong)>)?([^<]*+).*", r"**\1**"),
        (r"^\s*+</?(?:details|div|section|[uo]l|p|br|a|img)\b[^<>]*+>(?:</a>)?\s*+$|</li>\s*+$", ""),
        (r"<a (?:id|name)=[^<>]*+></a>", ""),
        (r"^<([a-z]++(?:_[a-z]++)++|goal|scope|task|validation|constraints|requirements|context)>\s*+$", r"## \1"),
        (r"^</[a-z_]++>\s*+$", ""),
    )
]
_HTML_HEADING = re.compile(r"^\s*+<h([1-6])[^<>]*+>([^<]*+)</h\1>\s*+$")
_NUMBERED = re.compile(r"\d{1,2}[.)] +(.{1,60})")


def as_markdown(line: str) -> str:
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    return _HTML_HEADING.sub(lambda found: f"{'#' * int(found[1])} {found[2]}", line)


def with_numbered_headings(lines: list[str], is_name: Callable[[str], bool], fenced: set[int]) -> list[str]:
    """Text from a word processor numbers its sections, "2. Acceptance criteria", and Markdown sees a list."""
    titles = {
        number: found[1]
        for number, (before, line, after) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False))
        if (found := _NUMBERED.fullmatch(line)) and number not in fenced
        if not _NUMBERED.match(before) and not _NUMBERED.match(after) and not after.startswith(("  ", "\t"))
    }
    names = sum(is_name(title) for title in titles.values())
    if names < 2 or names * 2 < len(titles):
        return lines
    return [f"## {line}" if number in titles else line for number, line in enumerate(lines)]


def with_sub_bullets(lines: list[str]) -> list[str]:
    """People indent a bullet below "1." by two spaces, where Markdown asks for three."""
    result = []
    width = padding = 0
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if line and not line[0].isspace():
            marker = re.match(r"\d{1,3}[.)] ", line)
            width, padding = marker.end() if marker else 0, 0
        elif not padding and 1 < indent < width and line[indent : indent + 2] in ("- ", "* ", "+ "):
            padding = width - indent
        result.append(" " * padding + line)
    return result
