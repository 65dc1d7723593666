"""All that is measured about a job, as plain data. `measure/` gathers it."""

from dataclasses import dataclass, field

from pydantic import Field

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.tree import Tree

AS_AT_BASE = "="

Runs = dict[str, Run]  # Command → the run that counts now. A check that has none is absent.


class Survey(Snapshot):
    """A snapshot that also holds the job's git-ignored outputs and inputs, which git itself would never show.

    `plain` is the fingerprint without them, as other tools take it. `found` maps each output and input to its files.
    """

    plain: str = Field(default="", exclude=True)
    found: dict[str, list[str]] = Field(default={}, exclude=True)
    ignored: frozenset[str] = Field(default=frozenset(), exclude=True)


@dataclass(frozen=True)
class Neighbours:
    """Other work in the same tree."""

    claims: dict[str, str] = field(default_factory=dict)  # What another open job writes, reads or follows → its id.
    finished: set[str] = field(default_factory=set)  # The files that are just as done work left them.
    predating: set[str] = field(default_factory=set)  # Claimed, but changed before the job that claims them opened.


@dataclass(frozen=True)
class Facts:
    """What was measured at one moment. `runs` are only those that decide whether an action is ready."""

    now: float
    tree: Survey
    edited_briefs: list[str]
    neighbours: Neighbours = field(default_factory=Neighbours)
    runs: Runs = field(default_factory=dict)
    report: str = ""  # The path of a report that is being written.


def entry_in(tree: Tree, path: str) -> str:
    """The path's entry, or AS_AT_BASE: a tree lists only what differs from the job's base commit."""
    change = tree.files.get(path)
    if change is None or change.before == change.after:
        return AS_AT_BASE
    return change.after


def spelt_out(tree: Tree, path: str, entry: str) -> str:
    """An entry that `entry_in` gave for a path that has changed since, as a mode and a content id."""
    if entry == AS_AT_BASE:
        return tree.files[path].before
    return entry
