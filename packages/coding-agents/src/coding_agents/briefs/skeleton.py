"""The brief that `coding-agents brief` starts. Its prompts are comments, so an unfilled one says nothing."""

from importlib.resources import files

from control_plane_schema.documents.text import one_line

DEFAULT_PATH = "docs/implementation-brief.md"
SKELETON = (files(__package__) / "skeleton.md").read_text("utf-8")


def skeleton(decisions: list[tuple[str, str]]) -> str:
    """`decisions` are pairs of id and text. Each takes one line, since a later one could read as Markdown."""
    items = "".join(f"\n- {own}: {one_line(text)}" for own, text in decisions)
    return SKELETON.replace("confirmed. -->", f"confirmed. -->\n{items}".rstrip())
