"""What lies within one line: code spans, emphasis, boxes, ids, labels and placeholders.

Patterns here and in the other modules are anchored, possessive or bounded, so that time stays linear.
"""

import re
from collections import Counter
from typing import NamedTuple

CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)")
COLONS = (":", "\uff1a")
SCENARIO = re.compile(r"(?:scenario(?: outline)?|场景|場景|シナリオ|시나리오) ?[\w.]{0,6} ?[:\uff1a]", re.IGNORECASE)
REFERENCE = re.compile(r"[_*](?:Requirements?|Leverage|Boundary|需求|要件)[:\uff1a].*[_*]\s*$")  # In Kiro's tasks.
BOX = re.compile(r"\[([xX\W]?|(?i:done|completed?|pending|todo|blocked|wip|in[ _-]progress|skipped))\](?![(\[])")
# Typed as a bullet, but prose to Markdown.
OTHER_BULLET = re.compile(
    r"^\s*+(?:[•◦▪●○‣・·①-⑳☐☑☒□]|(?:[\u2013—]|\(\d{1,3}\)|\(?[a-z][.)]|-?\[[ xX]?\])\s|\d{1,3}[\uff09\u3001\uff0e]"
    r"|(?:-|\d{1,3}\.)(?=[^\W\d]|`)|<li>)\s*"
)
BOLD_LABEL = re.compile(r"\*\*[^*]{1,200}\*\*[:\uff1a]?$|\*\*[^*]{1,60}(?:\*\*[:\uff1a]|[:\uff1a]\*\*)")
GIVEN = re.compile(r"[_*]{0,2}(?:G(?i:iven)\b|前提|假设|给定)")
DATE = re.compile(
    r"[(\[]?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z| ?UTC| ?[+-]\d\d:?\d\d| [A-Z]{2,3}T)?)?[)\]]?[\s:—-]*"
)

_UNKNOWN_MARK = re.compile(r"\[[a-z][a-z _-]{0,18}\](?= )")
_BOLD = r"(?<![A-Za-z0-9/*.])\*\*(?![\s/*.])(?P<bold>(?:[^*]|\*(?!\*)){1,500}?)(?<![\s/])\*\*(?![/*])"
_MARKUP = re.compile(
    rf"(?P<code>(?<!`)(`{{1,3}})(?!`).{{1,2000}}?(?<!`)\2(?!`))|{_BOLD}|</?a(?: (?:id|name)=[^<>]*+)?>"
)
_ID = re.compile(
    r"[\[(`_*]{0,2}"
    r"(?P<id>(?:(?i:AC)[- ]?|[A-Z]{1,6}(?:[-_][A-Z]{1,10}){0,2}[-_]?)\d++(?:[.-]\d++)*+[a-z]?|AC(?:-[A-Z][A-Z0-9]*+)+)"
    r"(?P<close>[\])`_*]{0,2})(?P<mark>\s*+[:\uff1a\u2013—]|[.)](?=\s)|\s++-(?=\s)|(?=\s)|$)[_*]{0,2}\s*"
)
_USUAL_ID = re.compile(r"(?i:AC)|(?:SC|N?FR|REQ|US|TC|DOD)[-_\d]|T\d{3}")
_LABEL = re.compile(
    r"(?P<bold>\*\*|__|[*_【]|)(?P<name>[^\s*_`|#>:\uff1a-][^*_`|:\uff1a】]{0,100}+)"
    r"(?:[:\uff1a](?P=bold)|(?:(?P=bold)|】)(?: ?\([^()]{0,60}\))?(?:\s?[:\uff1a]|$)|】)\s*+(?P<value>.*)"
)
_PLACEHOLDER = re.compile(
    r"[\W_]*|[_*(]*(?:tbd|tbc|todo|n/?a|none(?: yet| so far| at this time)?|nothing|无|暂无|なし|特になし|없음)[\W_]*"
    r"|<[^<>]*>\.?|\[[^\[\]]*\]\.?|\{\{?[^{}]*\}\}?|todo[:\uff1a] ?(?:fill|add|write|describe|define)\b.*"
    r"|tbd - created by archiving .*|(?:(?:given|when|then) \[[^\[\]]*\][,. ]*)+",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    """A criterion or decision, with the id that its author gave it, if any."""

    id: str
    text: str


class Label(NamedTuple):
    name: str
    value: str


def plain(text: str) -> str:
    """One line without bold marks and anchors. Code spans stay as typed."""
    line = " ".join(map(str.strip, text.split("\n")))
    if "**" in line or "<" in line:
        line = _MARKUP.sub(r"\g<code>\g<bold>", line)
    return line.strip()


def spans(text: str) -> list[str]:
    return [found[2].strip() for found in CODE.finditer(text)]


def split_box(text: str) -> tuple[str, str]:
    """A leading box such as "[x]", if any, and the rest. An unknown word in brackets may be a tag, so it stays."""
    known, unknown = BOX.match(text), _UNKNOWN_MARK.match(text)
    if known:
        return known[0], text[known.end() :].removeprefix("*").strip()
    return (unknown[0] if unknown else ""), text


def split_id(text: str) -> Entry:
    """A leading id, and the rest. "UTF-8 input…" and "S3 uploads…" have none: an unusual id needs a mark after it."""
    found = _ID.match(text)
    if not found or not (found["mark"] or found["close"] in ("]", ")") or _USUAL_ID.match(found["id"])):
        return Entry("", text)
    own = found["id"].replace(" ", "")
    return Entry(own[:2].upper() + own[2:], text[found.end() :])


def split_label(line: str) -> Label:
    """The name and value of `Name: value`, `**Name**` and the like. Both are empty for another line."""
    found = _LABEL.fullmatch(line.strip())
    return Label(found["name"].strip(), found["value"]) if found else Label("", "")


def split_short_label(line: str) -> Label:
    """The same for `Short name: value`. Another line is all value."""
    label = split_label(line)
    return label if label.value and len(label.name.split()) <= 3 else Label("", line)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def is_struck(text: str) -> bool:
    return text.startswith("~~") and text.endswith("~~") and text.count("~~") == 2


def joined(head: str, parts: list[str]) -> str:
    """One line: "head: part; part"."""
    line, separator = head, ": "
    for part in filter(None, parts):
        if line.endswith((*COLONS, ".", ";", ",", "。")):
            line += " "
        elif line:
            line += separator
        line += part
        separator = "; "
    return line


def unique_ids(ids: list[str]) -> list[str]:
    """An id that repeats gets a suffix: AC1, AC1-2."""
    written = set(ids)
    uses: Counter[str] = Counter()
    unique = []
    for own in ids:
        uses[own] += 1
        while uses[own] > 1 and f"{own}-{uses[own]}" in written:
            uses[own] += 1
        if own and uses[own] > 1:
            own += f"-{uses[own]}"
        unique.append(own)
    return unique
