"""Moves a baseline past what other people did meanwhile: their commits, and their edits."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.tree.entries import SUBMODULE
from control_plane_schema.tree.git import Git, or_empty_tree


def adopt_edits(baseline: Tree, now: Tree, paths: list[str]) -> Tree:
    theirs = Scope(paths)
    return baseline.shifted({path: pair for path, pair in now.since(baseline).items() if theirs.covers(path)})


def adopt_commits(root: Path, baseline: Tree, now: Tree, in_scope: Callable[[str], bool]) -> tuple[Tree, list[str]]:
    """The baseline at the new HEAD, and the paths kept out of it: those of each commit made here that is in scope."""
    ends = (or_empty_tree(root, baseline.head), or_empty_tree(root, now.head))
    committed = Git(root, "diff-tree", "-r", "--raw", "-z", "--no-renames", *ends).changes()
    ours = [paths for paths in _committed_here(root, baseline.head) if any(map(in_scope, paths))]
    own = sorted(committed.keys() & {path for paths in ours for path in paths})
    changed = now.since(baseline)
    # A submodule's files come with its commit, and so does the merge of an edit that the user had made before.
    whole = [
        path
        for path, (_, after) in committed.items()
        if after.startswith(SUBMODULE) or (path in baseline.files and not in_scope(path) and path not in own)
    ]
    adopted: Changes = {
        path: (changed.get(path, (before,))[0], after)
        for path, (before, after) in committed.items()
        if path not in own and not after.startswith(SUBMODULE)
    }
    rebased = adopt_edits(baseline.shifted(adopted), now, whole)
    return rebased.model_copy(update={"heads": now.heads}), own


def _committed_here(root: Path, since: str) -> list[list[str]]:
    moves = Git(root, "log", "-g", "--no-show-signature", "--format=%H %gs").line(accept=(0, 128)).splitlines()
    recent = (move.split(" ", 1) for move in takewhile(lambda move: not (since and move.startswith(since)), moves))
    listing = ("diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id")
    return [Git(root, *listing, commit).paths() for commit, action in recent if action.startswith("commit")]
