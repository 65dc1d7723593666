"""All that is measured about a job, as plain data. `measure/` gathers it."""

from dataclasses import dataclass

from pydantic import Field

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.tree import Tree

AS_AT_BASE = "="

Runs = dict[str, Run]  # Command → the run that counts now. A check that has none is absent.


class Survey(Tree):
    """A snapshot that also holds the job's git-ignored outputs, which git itself would never show.

    `plain` is the fingerprint without them, as other tools take it. `outputs` maps each output to its files on disk.
    """

    plain: str = Field(default="", exclude=True)
    outputs: dict[str, list[str]] = Field(default={}, exclude=True)
    ignored: frozenset[str] = Field(default=frozenset(), exclude=True)


@dataclass(frozen=True)
class Facts:
    now: float
    tree: Survey
    edited_briefs: list[str]
    report: str = ""  # The path of a report that is being written.


def entry_in(tree: Tree, path: str) -> str:
    """A tree lists only what differs from the job's base commit; that is enough to compare two entries."""
    change = tree.files.get(path)
    if change is None or change.before == change.after:
        return AS_AT_BASE
    return change.after
