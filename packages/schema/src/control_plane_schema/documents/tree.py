"""A snapshot, kept as its difference from a commit so that it grows with the change and not with the repository."""

from typing import NamedTuple

from pydantic import Field

from control_plane_schema.documents.base import Document, digest_of

STATE_FOLDERS = (".coding-agents", ".agentic-runner")
ABSENT = ""


class Change(NamedTuple):
    """A path's entry ("mode content-id", or ABSENT) before and after."""

    before: str
    after: str


Changes = dict[str, Change]


def content_id(entry: str) -> str:
    return entry.partition(" ")[2]


class Tree(Document):
    """Snapshots with the same `base` can be compared without git. `base` and `heads` go by submodule prefix."""

    fingerprint: str = ""
    base: dict[str, str] = {}
    heads: dict[str, str] = {}
    files: Changes = {}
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
