"""A job's graph in Mermaid, coloured by standing."""

import re

from agentic_runner.receipt.evidence import BranchEvidence
from control_plane_schema.documents.markup import fenced
from control_plane_schema.documents.text import clip

# Cut: Branches of a job whose report draws the graph.
# Cut: Needs of a job whose report draws the graph.
MOST_DRAWN, MOST_EDGES = 150, 450  # Mermaid draws no more than 500 edges or 50,000 characters.
_FILLS = {
    "delivered": "#1a7f37",
    "running": "#0969da",
    "ready": "#0b7285",
    "waiting": "#59636e",
    "paused": "#8250df",
    "stale": "#9a6700",
    "overdue": "#bc4c00",
    "rejected": "#bf3989",
    "blocked": "#cf222e",
    "cancelled": "#24292f",
}


def draw(branches: list[BranchEvidence]) -> list[str]:
    """The graph as blocks of Markdown."""
    ids = _node_ids(branches)
    nodes, edges, used = [], [], set()
    for branch in branches:
        if branch.name in ids:
            label = "<br>".join(map(_label, (branch.name, branch.owner, branch.standing)))
            nodes.append(f'  {ids[branch.name]}["{label}"]:::{branch.standing}')
            edges += [f"  {ids[need]} --> {ids[branch.name]}" for need in branch.needs if need in ids]
            used.add(branch.standing)
    styles = [f"  classDef {standing} fill:{fill},color:#fff" for standing, fill in _FILLS.items() if standing in used]
    blocks = [fenced("\n".join(["flowchart LR", *nodes, *edges[:MOST_EDGES], *styles]), "mermaid")]
    if len(nodes) < len(branches) or len(edges) > MOST_EDGES:
        blocks.append("The graph is too large to draw whole; the table is complete.")
    return blocks


def _node_ids(branches: list[BranchEvidence]) -> dict[str, str]:
    """An id for each branch that is drawn. Of too many, those that are not delivered come first."""
    numbers = {branch.name: number for number, branch in enumerate(branches)}
    drawn = sorted(branches, key=_is_delivered)[:MOST_DRAWN]
    return {branch.name: f"b{numbers[branch.name]}" for branch in drawn}


def _is_delivered(branch: BranchEvidence) -> bool:
    return branch.standing == "delivered"


def _label(text: str) -> str:
    """The text as a label. Mermaid reads #N; as that character, and never as syntax or HTML.

    Even in quotes, `direction TB` is a statement; and $$ begins a formula unless a zero-width space parts it.
    """
    parted = re.sub(r"(?<=\$)(?=\$)", "\u200b", clip(text, 40))
    return re.sub(r"[^\w .-]|_|(?<=direction) ", _as_entity, parted)


def _as_entity(character: re.Match[str]) -> str:
    return f"#{ord(character[0])};"
