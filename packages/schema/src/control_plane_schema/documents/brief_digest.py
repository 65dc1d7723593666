"""The digest by which a brief is frozen."""

import hashlib
import re

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_LEADING_BOX = re.compile(r"^([\s>]*+(?:(?:[-*+•]|\d+[.)]|#+)\s*+)?(?:\*\*)?)(?:\[[ xX✓✔]?\](?!\()|[☐☑☒])")
_CELL_BOX = re.compile(r"(\|\s*+)\[[xX]\](?=\s*+(?:\||$))")
_HEADING_BOX = re.compile(r"^(#++ .*?\s)\[[xX]\](?!\S)")


def source_lines(text: str) -> list[str]:
    """A text's lines as Markdown counts them."""
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def frozen_digest(text: str) -> str:
    """A digest that ticking a box, or saving with another editor, does not move.

    Journals and orders store it, so it must stay the same in every release.
    """
    lines = []
    fence = ""
    for line in source_lines(text):
        mark = _FENCE.match(line)
        if mark:
            if fence and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
            elif not fence and "`" not in mark[2] and mark[2].strip() not in ("md", "markdown"):
                fence = mark[1]
        elif not fence:
            for box in _LEADING_BOX, _CELL_BOX, _HEADING_BOX:
                line = box.sub(r"\1[ ]", line)
        lines.append(line.rstrip())
    return hashlib.sha256("\n".join(lines).strip("\n").encode(errors="replace")).hexdigest()
