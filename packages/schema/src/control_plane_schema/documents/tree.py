"""A snapshot, kept as its difference from a commit so that it grows with the change and not with the repository."""

from typing import NamedTuple

from pydantic import Field

from control_plane_schema.documents.base import Document, digest_of, short_digest_of
from control_plane_schema.documents.scope import Scope

STATE_FOLDERS = (".coding-agents", ".agentic-runner")
ABSENT = ""
SUBMODULE = "160000"  # The mode in such an entry.
UNSETTLED = "?"  # The entry of a file that was written while a check ran.


class Change(NamedTuple):
    """A path's entry ("mode content-id", or ABSENT) before and after."""

    before: str
    after: str


Changes = dict[str, Change]


class LastMove(NamedTuple):
    """A place in HEAD's reflog, whose clock counts seconds: after so many moves within that second."""

    at: int
    count_in_second: int = 0
    commit: str = ""


class Mark(NamedTuple):
    """Tells whether a git-ignored file has changed: its size and time, and its digest if it was read."""

    stamp: str
    digest: str


class Settled(NamedTuple):
    """The entry that closed work left a file with, its entry in the commit under that work, and when that closed."""

    entry: str
    at_base: str
    is_done: bool
    at: float


def unseen_digest(*parts: object) -> str:
    """For `Tree.unseen`; "" if every part is empty."""
    present = [part for part in parts if part]
    return short_digest_of(present) if present else ""


def content_id(entry: str) -> str:
    return entry.partition(" ")[2]


class Tree(Document):
    """Snapshots with the same `base` can be compared without git. `base` and `heads` go by submodule prefix.

    `sparse` are the folders and files that a sparse checkout leaves off the disk; format 1 did not note them.
    `unseen` is a digest of what can sway a check though git would commit the same: those, and ignored source files.
    """

    fingerprint: str = ""
    base: dict[str, str] = {}
    heads: dict[str, str] = {}
    files: Changes = {}
    sparse: list[str] | None = None
    unseen: str = ""
    last_move: LastMove | None = None  # Only of a tree that work begins on.
    unmerged: list[str] = Field(default=[], exclude=True)
    overlooked: list[str] = Field(default=[], exclude=True)  # Edited, though git was told to assume otherwise.
    large: dict[str, tuple[str, str]] = Field(default={}, exclude=True)  # Path → (stat, entry): read it once.
    untracked: frozenset[str] = Field(default=frozenset(), exclude=True)
    reports: list[str] = Field(default=[], exclude=True)  # Those of `files` just as a report or check left them.

    @classmethod
    def of(cls, changes: Changes) -> "Tree":
        """Any set of changes, in a form that a journal can keep."""
        return cls(fingerprint=digest_of(changes), files=changes)

    @property
    def head(self) -> str:
        return self.heads.get("", "")

    def has_commits_since(self, earlier: "Tree") -> bool:
        """In the repository or in a submodule."""
        return any(earlier.heads.get(prefix, head) != head for prefix, head in self.heads.items())

    def narrowed_since(self, earlier: "Tree") -> list[str]:
        """What was on disk then, and is now left off it by a sparse checkout."""
        if earlier.sparse is None:
            return []
        return Scope(earlier.sparse).uncovered(self.sparse or [])

    def differs(self, path: str, from_: str) -> bool:
        """Whether the path differs both from the base and from that entry."""
        return path in self.files and self.files[path].after != from_

    def since(self, earlier: "Tree") -> Changes:
        changes = {}
        for path in sorted(earlier.files.keys() | self.files.keys()):
            before = earlier.files[path].after if path in earlier.files else self.files[path].before
            after = self.files[path].after if path in self.files else earlier.files[path].before
            if before != after:
                changes[path] = Change(before, after)
        return changes

    def shifted(self, changes: Changes) -> "Tree":
        """This tree, had those changes been made in it."""
        files = dict(self.files)
        for path, change in changes.items():
            at_base = self.files.get(path, change).before
            files[path] = Change(at_base, change.after)
        return self.model_copy(update={"files": files, "fingerprint": digest_of(files)})
