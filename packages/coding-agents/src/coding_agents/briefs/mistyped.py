"""Lines that are typed as structure, but that Markdown reads as prose. They are refused, never repaired."""

import re
from collections.abc import Container

from coding_agents.briefs import roles
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip

BULLET = re.compile(
    r"^\s*+(?:[•◦▪●○‣・·①-⑳☐☑☒□]|(?:[\u2013—]|\(\d{1,3}\)|\(?[a-z][.)]|-?\[[ xX]?\])\s|\d{1,3}[\uff09\u3001\uff0e]"
    r"|(?:-|\d{1,3}\.)(?=[^\W\d]|`)|<li>)\s*"
)
_HEADING = re.compile(r"\s*+(?:#{1,6}+(?=[^\s#])|<h[1-6][^<>]*+>|(?:<details>)?<summary>(?:<\w+>)?)([^<]{1,100})")
# "2. Acceptance criteria" is an item, and the heading after "**Acceptance criteria**" ends it.
_NUMBERED_OR_BOLD = re.compile(r"(?:\d{1,2}[.)] +|\*\*)([^:]{1,60})$")
_COLOURED = re.compile(r"\s*+(?:\x1b\[[\d;]*m)++(?:[-*+]|#+|\d+[.)]) ")
_DECIDING = (*roles.JUDGED, *roles.EXCLUDING, Role.SCOPE, Role.CHECKS, Role.DECISIONS)


def refuse_mistyped(document: BriefDocument, skipped: Container[int], *, has_criteria: bool) -> None:
    """Refuses if such a line would change the contract. The caller has pointed at the lines in `skipped`."""
    holders: dict[int, Node] = {}
    for node in document.root.walk():
        holders.update(dict.fromkeys(node.span(), node))
    for number, line in enumerate(document.authored):
        holder = holders[number]
        if holder.kind == "code" or number in skipped:
            continue
        is_wrapped = holder.kind == "item" or (holder.kind == "text" and number > holder.line)
        if _is_heading(line, has_criteria):
            cause = "heading: write it as `## Name`"
        elif _COLOURED.match(line):
            cause = "mark that can be read: remove the terminal's colour codes"
        elif BULLET.match(line) and holder.role in _DECIDING and not is_wrapped:
            cause = "bullet: start each item with `- `"
        else:
            continue
        fix = "Mend the file, or a copy for `intake -`; or point at lines with --criteria-from or --set-aside."
        raise refusal("brief-unreadable", f"Line {number + 1} has no Markdown {cause}. It is: {clip(line, 60)}", fix)


def _is_heading(line: str, has_criteria: bool) -> bool:
    certain, possible = _HEADING.match(line), _NUMBERED_OR_BOLD.match(line)
    if certain:
        return roles.role_of(certain[1]) in _DECIDING
    return possible is not None and not has_criteria and roles.role_of(possible[1]) in roles.JUDGED
