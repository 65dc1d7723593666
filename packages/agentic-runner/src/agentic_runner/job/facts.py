"""All that is measured about a job, as plain data. `measure/` gathers it."""

from dataclasses import dataclass, field

from pydantic import Field

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree

AS_AT_BASE = "="

Runs = dict[str, Run]  # Command → the run that counts now. A check that has none is absent.


class Survey(Tree):
    """A snapshot that also holds the job's git-ignored outputs and inputs, which git itself would never show.

    `plain` is the fingerprint without them, as other tools take it. `found` maps each output and input to its files.
    """

    plain: str = Field(default="", exclude=True)
    found: dict[str, list[str]] = Field(default={}, exclude=True)
    ignored: frozenset[str] = Field(default=frozenset(), exclude=True)


@dataclass(frozen=True)
class Neighbours:
    """Other work in the same tree. Both maps lead to its id."""

    claims: dict[str, str] = field(default_factory=dict)  # The scopes of open jobs, and any job's own papers.
    finished: dict[str, str] = field(default_factory=dict)  # Files that are just as a done receipt has them.

    def id_of(self, path: str) -> str:
        """Whose the path is, or "" if it is no neighbour's."""
        for entry, other in self.claims.items():
            if Scope([entry]).covers(path):
                return other
        return self.finished.get(path, "")


@dataclass(frozen=True)
class Facts:
    """`runs` are only those that decide whether an action is ready."""

    now: float
    tree: Survey
    edited_briefs: list[str]
    neighbours: Neighbours = field(default_factory=Neighbours)
    runs: Runs = field(default_factory=dict)
    report: str = ""  # The path of a report that is being written.


def entry_in(tree: Tree, path: str) -> str:
    """A tree lists only what differs from the job's base commit; that is enough to compare two entries."""
    change = tree.files.get(path)
    if change is None or change.before == change.after:
        return AS_AT_BASE
    return change.after
