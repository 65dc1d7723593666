"""The git branch that a task lives on."""

from control_plane_schema.documents.base import Document


class Binding(Document):
    """A task with no `branch` lives on every one: it opened on a detached HEAD, or in format 1.

    `former` are those that it was bound to before, whose commits stay its own. `older` already stood at the same
    commit, and so were not made from it.
    """

    branch: str = ""
    former: list[str] = []
    older: list[str] = []
