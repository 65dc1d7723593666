"""The project's own bar, which holds for every task."""

from control_plane_schema.documents.base import Document

PROJECT_FILE = "coding-agents.toml"


class Project(Document):
    """What the project file says. `proof` is in seconds, and 0 for none.

    `remark` tells people where the file that was read is not the one that they would expect.
    """

    checks: list[str] = []
    format: list[str] = []
    scope: list[str] = []
    generated: list[str] = []
    forbid: list[str] = []
    decisions: list[str] = []
    commits: bool | None = None
    proof: int | None = None
    remark: str = ""
