"""What lies within one line: code spans, emphasis, boxes, ids and placeholders.

Patterns here and in the other modules are anchored, possessive or bounded, so that time stays linear.
"""

import re

from control_plane_schema.documents.text import clip, some

CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)")
COLONS = (":", "\uff1a")
BOX = re.compile(
    r"\[(?P<mark>[ xX✓✔~!/>-]?|(?i:done|completed?|pending|todo|blocked|wip|in[ _-]progress|skipped))\](?![(\[])\*?"
    r"|(?P<sign>[☐☑☒□✅⬜])\ufe0f?"
)

_MARKUP = re.compile(
    rf"{CODE.pattern}|<!--[^<]*?-->"
    r"|(?<![A-Za-z0-9/*.])\*\*(?![\s/*.])(?P<bold>(?:[^*]|\*(?!\*)){1,500}?)(?<![\s/])\*\*(?![/*])"
)
_ID = re.compile(
    r"[\[(`_*]{0,2}"
    r"(?P<id>(?:(?i:AC)[- ]?|[A-Z]{1,6}(?:[-_][A-Z]{1,10}){0,2}[-_]?)\d++(?:[.-]\d++)*+[a-z]?|AC(?:-[A-Z][A-Z0-9]*+)+)"
    r"(?P<close>[\])`_*]{0,2})(?P<mark>\s*+[:\uff1a\u2013—]|[.)](?=\s)|\s++-(?=\s)|(?=\s)|$)[_*]{0,2}\s*"
)
_USUAL_ID = re.compile(r"(?i:AC)|(?:SC|N?FR|REQ|US|TC|DOD)[-_\d]|T\d{3}")
_PLACEHOLDER = re.compile(
    r"[\W_]*|[_*(]*(?:tbd|tbc|todo|n/?a|none(?: yet| so far| at this time)?|nothing|无|暂无|なし|特になし|없음)[\W_]*"
    r"|<[^<>]*>\.?|\[[^\[\]]*\]\.?|\{\{?[^{}]*\}\}?|todo[:\uff1a] ?(?:fill|add|write|describe|define)\b.*",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """One line without bold marks and comments. Code spans stay as typed."""
    line = " ".join(part.strip() for part in text.split("\n"))
    return _MARKUP.sub(lambda found: found[0] if found[1] else found["bold"] or "", line).strip()


def spans(text: str) -> list[str]:
    return [found[2].strip() for found in CODE.finditer(text)]


def split_box(text: str) -> tuple[str | None, str]:
    """The mark in a leading box (None without a box), and the rest."""
    if found := BOX.match(text):
        return (found["sign"] or found["mark"]).strip().casefold(), text[found.end() :].strip()
    return None, text


def split_id(text: str) -> tuple[str | None, str]:
    """A leading id, and the rest. "UTF-8 input…" and "S3 uploads…" have none: an unusual id needs a mark after it."""
    found = _ID.match(text)
    if not found or not (found["mark"] or found["close"] in ("]", ")") or _USUAL_ID.match(found["id"])):
        return None, text
    own = found["id"].replace(" ", "")
    return own[:2].upper() + own[2:], text[found.end() :]


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def is_struck(text: str) -> bool:
    return text.startswith("~~") and text.endswith("~~") and text.count("~~") == 2


def names(titles: list[str], most: int = 8) -> str:
    """A bounded list for a reply."""
    return some([clip(title, 70) for title in dict.fromkeys(titles)], most)
