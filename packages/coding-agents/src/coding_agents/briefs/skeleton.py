"""The brief that `coding-agents brief` starts. Its prompts are comments, so an unfilled one says nothing."""

from control_plane_schema.documents.text import one_line

DEFAULT_PATH = "docs/implementation-brief.md"

TO_ASK = (
    "behaviour",
    "users",
    "constraints",
    "interfaces",
    "edge cases",
    "acceptance criteria",
    "validation commands",
    "forbidden changes",
)

_DECISIONS = "Accepted decisions"
_SECTIONS = {
    "Goal": "What changes, and for which users.",
    "Non-goals": "What this task leaves undone on purpose.",
    _DECISIONS: "Only what the user confirmed.",
    "Open questions": "They stay visible up to the receipt.",
    "In scope": "Files, folders or globs that may change, one to a bullet.",
    "Out of scope": "Forbidden paths and changes.",
    "Functional requirements": "Behaviour, interfaces and edge cases.",
    "Nonfunctional requirements": "Constraints: speed, compatibility, dependencies.",
    "Acceptance criteria": "One observable result to a bullet.",
    "Required tests": "Tests that must be written.",
    "Validation": "Commands that must pass, in backticks, one to a bullet.",
    "Permissions": "What workers may do besides editing, such as installing packages.",
    "Stop conditions": "When to stop and ask.",
    "Commit policy": 'No commits, unless this says "Commits are allowed".',
}
PROMPTS = frozenset(f"<!-- {prompt} -->" for prompt in _SECTIONS.values())


def skeleton(decisions: list[tuple[str, str]]) -> str:
    """`decisions` are pairs of id and text. Each takes one line, since a later one could read as Markdown."""
    lines = ["# Implementation brief"]
    for heading, prompt in _SECTIONS.items():
        lines += ["", f"## {heading}", "", f"<!-- {prompt} -->"]
        if heading == _DECISIONS and decisions:
            lines += ["", *(f"- {own}: {one_line(text)}" for own, text in decisions)]
    return "\n".join(lines) + "\n"
