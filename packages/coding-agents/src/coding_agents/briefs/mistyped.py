"""Lines that are typed as structure, but that Markdown reads as prose. They are refused, never repaired."""

import re
from collections.abc import Container

from coding_agents.briefs import inline, topics
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic, topic_of
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip

_HEADING = re.compile(r"\s*+(?:#{1,6}+(?=[^\s#])|<h[1-6][^<>]*+>|(?:<details>)?<summary>(?:<\w+>)?)([^<]{1,100})")
# "2. Acceptance criteria" is an item, and the heading after "**Acceptance criteria**" ends it.
_NUMBERED_OR_BOLD = re.compile(r"(?:\d{1,2}[.)] +|\*\*)([^:]{1,60})$")
_COLOURED = re.compile(r"\s*+(?:\x1b\[[\d;]*m)++(?:[-*+]|#+|\d+[.)]) ")
_DECIDING = (*topics.JUDGED, *topics.EXCLUDING, Topic.SCOPE, Topic.CHECKS, Topic.DECISIONS)


def refuse_mistyped(document: BriefDocument, read: Container[int], *, has_criteria: bool) -> None:
    """Refuses if such a line, of those that are `read`, would change the contract."""
    holders: dict[int, Node] = {}
    for node in document.root.walk():
        holders.update(dict.fromkeys(node.span(), node))
    for number, line in enumerate(document.authored):
        holder, certain, possible = holders[number], _HEADING.match(line), _NUMBERED_OR_BOLD.match(line)
        if holder.kind == "code" or number not in read:
            continue
        is_lost = possible and not has_criteria and topic_of(possible[1]) in topics.JUDGED
        is_in_item = holder.kind == "item" or (holder.parent and holder.parent.kind == "item")
        above = holders.get(number - 1, holder)  # A sentence may be wrapped before a dash.
        is_wrapped = (
            line.startswith(("\u2013 ", "— "))
            and above is not holder
            and above.kind == "text"
            and above.text[-1:].isalnum()
        )
        if is_lost or (certain and topic_of(certain[1]) in _DECIDING):
            cause = "heading: write it as `## Name`"
        elif _COLOURED.match(line):
            cause = "mark that can be read: remove the terminal's colour codes"
        elif holder.topic in _DECIDING and inline.OTHER_BULLET.match(line) and not (is_in_item or is_wrapped):
            cause = "bullet: start each item with `- `"
        else:
            continue
        fix = "Mend the file, or a copy for `intake -`; or point at lines with --criteria-from or --set-aside."
        raise refusal("brief-unreadable", f"Line {number + 1} has no Markdown {cause}. It is: {clip(line, 60)}", fix)
