"""Moves a baseline past what other people did meanwhile: their commits, and their edits."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Change, Tree
from control_plane_schema.tree.entries import SUBMODULE
from control_plane_schema.tree.git import Git, or_empty_tree


class Outside(NamedTuple):
    """What an amendment says is not the work's own: the commits from elsewhere, and the user's edits in these paths."""

    commits: bool
    edits: list[str]


def move_baseline(
    root: Path, baseline: Tree, now: Tree, outside: Outside, in_scope: Callable[[str], bool], own_commits: str
) -> tuple[Tree, list[str]]:
    """The new baseline, and what the receipt must say of the move. `own_commits` introduces those made here."""
    notes = []
    if outside.commits and now.has_commits_since(baseline):
        moved, own = _adopt_commits(root, baseline, now, in_scope)
        notes.append(f"adopted commits from outside, which changed {some(moved.since(baseline), 20) or 'nothing'}")
        if own:
            notes.append(f"{own_commits}: {some(own, 20)}")
        baseline = moved
    if outside.edits:
        moved = _adopt_edits(baseline, now, outside.edits)
        notes.append(f"left out as the user's own: {some(moved.since(baseline) or outside.edits, 20)}")
        baseline = moved
    return baseline, notes


def _adopt_edits(baseline: Tree, now: Tree, paths: list[str]) -> Tree:
    theirs = Scope(paths)
    return baseline.shifted({path: change for path, change in now.since(baseline).items() if theirs.covers(path)})


def _adopt_commits(root: Path, baseline: Tree, now: Tree, in_scope: Callable[[str], bool]) -> tuple[Tree, list[str]]:
    """The baseline at the new HEAD, and the paths kept out of it: those of each commit made here that is in scope."""
    ends = (or_empty_tree(root, baseline.head), or_empty_tree(root, now.head))
    committed = Git(root, "diff-tree", "-r", "--raw", "-z", "--no-renames", *ends).changes()
    own: set[str] = set()
    for paths in _committed_here(root, baseline.head):
        if any(map(in_scope, paths)):
            own |= committed.keys() & paths

    changed = now.since(baseline)
    adopted, as_on_disk = {}, []
    for path, change in committed.items():
        if change.after.startswith(SUBMODULE):  # Its files come with its commit.
            as_on_disk.append(path)
        elif path not in own:
            adopted[path] = Change(changed.get(path, change).before, change.after)
            if path in baseline.files and not in_scope(path):  # Merged with an edit that the user had made before.
                as_on_disk.append(path)
    rebased = _adopt_edits(baseline.shifted(adopted), now, as_on_disk)
    return rebased.model_copy(update={"heads": now.heads}), sorted(own)


def _committed_here(root: Path, since: str) -> list[list[str]]:
    """The paths of each commit that the reflog shows as made here, after HEAD was at `since`."""
    commits = []
    for move in Git(root, "log", "-g", "--no-show-signature", "--format=%H %gs").line(accept=(0, 128)).splitlines():
        commit, _, action = move.partition(" ")
        if commit == since:
            break
        if action.startswith("commit"):
            commits.append(
                Git(root, "diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", commit).paths()
            )
    return commits
