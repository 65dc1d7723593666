"""What the checks can see in a work tree, though a commit would not hold it."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, Self

from pydantic import Field, SkipValidation

from control_plane_schema.documents.tree import SUBMODULE, Changes, Tree, unseen_digest


class Lack(Enum):
    """Why a clone would lack a path that the work needs, and how to mend that."""

    IGNORED = (
        "is ignored by git, so a clone would lack it",
        "Move it, or mend the rule that `git check-ignore -v` shows",
    )
    LINK = (
        "links to what a clone would lack",
        "Link by a relative path to a file that git would commit",
    )
    EMPTY_FOLDER = (
        "is an empty folder that the change names, and a clone would lack it",
        "Put a .gitkeep in it, or remove it",
    )
    OVERLOOKED = (
        "is marked as unchanged in git, so a commit would lack its edit",
        "`git update-index --no-assume-unchanged PATH`, and the same with --no-skip-worktree",
    )
    NESTED_REPOSITORY = (
        "is a repository of its own, so a commit would lack its files",
        "Remove its .git if you made it, or add it as a submodule",
    )

    def __init__(self, message: str, fix: str) -> None:
        self.message, self.fix = message, fix


class Hidden(NamedTuple):
    """What has changed since the work began, out of a snapshot's sight."""

    needed: dict[str, Lack] = {}  # Ignored files and empty folders.
    links: list[str] = []  # To what a clone would lack.
    forbidden: list[str] = []
    stamps: dict[str, float] = {}  # When each file changed that could sway a check.
    stirred: dict[str, float] = {}  # The folders in which ignored files changed during a run, and when they last did.


class Snapshot(Tree):
    """A tree, and what is hidden beside it."""

    hidden: SkipValidation[Hidden] = Field(default=Hidden(), exclude=True)

    @classmethod
    def including(cls, tree: Tree, hidden: Hidden) -> Self:
        snapshot = cls.model_construct(**dict(tree))
        snapshot.hidden = hidden
        snapshot.unseen = unseen_digest(tree.sparse, dict(sorted(hidden.stamps.items())), sorted(hidden.stirred))
        return snapshot

    def lost_in_a_commit(self, changes: Changes) -> Iterator[tuple[str, Lack]]:
        """Those of the changes that a clone would not get as they are here."""
        for path, change in changes.items():
            is_new_repository = change.after.startswith(SUBMODULE) and not change.before
            if path in self.overlooked:
                yield path, Lack.OVERLOOKED
            elif path in self.hidden.links:
                yield path, Lack.LINK
            elif is_new_repository and ".gitmodules" not in self.files:
                yield path, Lack.NESTED_REPOSITORY
