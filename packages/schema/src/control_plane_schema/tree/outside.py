"""Moves a baseline past what other people did meanwhile: their commits, and their edits."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import SUBMODULE, Change, LastMove, Tree
from control_plane_schema.tree.git import Git, diff_commits, entries_at
from control_plane_schema.tree.reflog import moves_since


class Outside(NamedTuple):
    """What an amendment says is not the work's own: the commits from elsewhere, and the user's edits in these paths."""

    commits: bool
    edits: list[str]


class OwnCommits(NamedTuple):
    """Tells the work's commits from others'. One is the work's if it was made here and changes a path that it claims.

    `since` is when the work began. `words` introduce their files in the receipt. `followed` are the files that the
    baseline has already taken from others.
    """

    since: float
    claims: Callable[[str], bool]
    words: str
    followed: Collection[str] = ()


def move_baseline(root: Path, baseline: Tree, now: Tree, outside: Outside, own: OwnCommits) -> tuple[Tree, list[str]]:
    """The new baseline, and what the receipt must say of the move."""
    notes = []
    if outside.commits and now.has_commits_since(baseline):
        moved, kept = _adopt_commits(root, baseline, now, own)
        kept = [path for path in kept if path not in own.followed]
        nothing = "nothing more" if own.followed else "nothing"
        notes.append(f"adopted commits from outside, which changed {some(moved.since(baseline), 20) or nothing}")
        if kept:
            notes.append(f"{own.words}: {some(kept, 20)}")
        baseline = moved
    if outside.edits:
        moved = _adopt_edits(baseline, now, outside.edits)
        notes.append(f"left out as the user's own: {some(moved.since(baseline) or outside.edits, 20)}")
        baseline = _adopt_sparse(moved, Scope(outside.edits).overlap(now.narrowed_since(moved)))
    return baseline, notes


def _adopt_sparse(baseline: Tree, paths: list[str]) -> Tree:
    if baseline.sparse is None:
        return baseline
    return baseline.model_copy(update={"sparse": baseline.sparse + paths})


def _adopt_edits(baseline: Tree, now: Tree, paths: list[str]) -> Tree:
    theirs = Scope(paths)
    return baseline.shifted({path: change for path, change in now.since(baseline).items() if theirs.covers(path)})


def _adopt_commits(root: Path, baseline: Tree, now: Tree, own: OwnCommits) -> tuple[Tree, list[str]]:
    """The baseline at the new HEAD, and the paths kept out of it: all those of the work's own commits."""
    committed = diff_commits(root, baseline.head, now.head)
    kept: set[str] = set()
    for commit in _made_here(root, baseline, own.since):
        paths = Git(root, "diff-tree", "-r", "-c", "-z", "--root", "--name-only", "--no-commit-id", commit).paths()
        if any(map(own.claims, paths)):
            kept |= committed.keys() & paths

    changed = now.since(baseline)
    adopted, as_on_disk = {}, []
    for path, change in committed.items():
        if change.after.startswith(SUBMODULE):  # Its files come with its commit.
            as_on_disk.append(path)
        elif path not in kept:
            adopted[path] = Change(changed.get(path, change).before, change.after)
            if path in baseline.files and not own.claims(path):  # Merged with an edit that the user had made before.
                as_on_disk.append(path)
    rebased = _adopt_edits(baseline.shifted(adopted), now, as_on_disk)
    never_on_disk = [path for path in now.narrowed_since(baseline) if not entries_at(root, baseline.head, path)]
    return _adopt_sparse(rebased, never_on_disk).model_copy(update={"heads": now.heads}), sorted(kept)


def _made_here(root: Path, baseline: Tree, since: float) -> list[str]:
    """The commits made in this work tree since the work began. With no reflog to tell, every new one may be."""
    moves = moves_since(root, baseline.last_move or LastMove(int(since)))
    if moves:
        return [move.commit for move in moves if move.makes_a_commit and move.commit != baseline.base[""]]
    earlier = [f"^{baseline.head}"] if baseline.head else []
    return Git(root, "rev-list", "HEAD", *earlier).line(accept=(0, 128)).split()
