"""All that is measured about a job. Gathering it is `Work`'s job."""

from collections.abc import Callable
from dataclasses import dataclass

from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.tree import Changes, Tree

AS_AT_BASE = "="


@dataclass(frozen=True)
class Facts:
    command: Callable[[str], str]
    now: float
    tree: Tree
    baseline: Tree
    changes: Changes
    outputs: dict[str, list[str]]  # Each output → its files on disk.
    ignored: frozenset[str]
    edited_briefs: list[str]
    run_of: Callable[[Check, str], Run | None]  # The run that counts for that branch or, given "", for the job.

    def entry(self, path: str) -> str:
        return entry_in(self.tree, path)

    def entry_at_start(self, path: str) -> str:
        return entry_in(self.baseline, path)


def entry_in(tree: Tree, path: str) -> str:
    """A tree lists only what differs from the job's base commit; that is enough to compare two entries."""
    at_base, entry = tree.files.get(path, ("", ""))
    return AS_AT_BASE if entry == at_base else entry
