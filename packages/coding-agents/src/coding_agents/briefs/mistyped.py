"""Lines that are typed as structure, but that Markdown reads as prose. They are refused, never repaired."""

import re
from collections.abc import Container

from coding_agents.briefs.document import Document
from coding_agents.briefs.roles import EXCLUDING, JUDGED, Role, role_of
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip

BULLET = re.compile(
    r"\s*+(?:[•◦▪●○‣・·①-⑳☐☑☒□]|(?:[\u2013—]|\(?\d{1,3}\)|\(?[a-z][.)]|-?\[[ xX]?\])\s|\d{1,3}[\uff09\u3001\uff0e]"
    r"|(?:-|\d{1,3}\.)(?=[^\W\d]|`)|<li>)\s*"
)
_HEADING = re.compile(r"\s*+(?:#{1,6}+(?=[^\s#])|<h[1-6][^<>]*+>|(?:<details>)?<summary>(?:<\w+>)?)([^<]{1,100})")
_NUMBERED = re.compile(r"\d{1,2}[.)] +([^:]{1,60})$")
_DECIDING = (*JUDGED, *EXCLUDING, Role.SCOPE, Role.CHECKS, Role.DECISIONS)


def refuse_mistyped(document: Document, skipped: Container[int], *, has_criteria: bool) -> None:
    """Refuses if such a line would change the contract. The caller has pointed at the lines in `skipped`."""
    nodes = list(document.root.walk())
    code = {line for node in nodes if node.kind == "code" for line in node.lines}
    # In a list or a paragraph, one line that starts like a bullet may only be wrapped.
    running = {line for node in nodes if node.kind in ("item", "text") for line in node.lines if line != node.line}
    items = {line for node in nodes if node.kind == "item" for line in node.span()}
    roles = {line: section.role for section in document.sections for line in section.span()}
    empty = {node.line for node in nodes if node.kind == "label" and node.role in JUDGED and not node.children}
    for number, line in enumerate(document.authored):
        if number in code or number in skipped:
            continue
        heading = _HEADING.match(line) or (None if has_criteria else _NUMBERED.match(line))
        is_bullet = BULLET.match(line) and number not in items
        is_wrapped = number in running and not BULLET.match(document.authored[number - 1])
        if heading and role_of(heading[1]) in _DECIDING:
            cause, mend = "heading", f"Write it as `## {heading[1].strip()}`"
        elif number in empty and not has_criteria:
            cause, mend = "heading, so the heading after it ends it", "Write it as a heading"
        elif is_bullet and not is_wrapped and roles[number] in _DECIDING:
            cause, mend = "bullet", "Start each item with `- `"
        else:
            continue
        fix = f"{mend}, in the file or in a copy for `intake -`; or point at lines with --criteria-from or --set-aside."
        raise refusal("brief-unreadable", f"Line {number + 1} has no Markdown {cause}: {clip(line, 60)}", fix)
