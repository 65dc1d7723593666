"""Markdown's own marks for what people type or paste instead: `•`, `##Goal`, wide spaces, simple HTML."""

import re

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


def as_markdown(line: str) -> str:
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    return _HTML_HEADING.sub(lambda found: f"{'#' * int(found[1])} {found[2]}", line)
