"""Moves a task's baseline past the commits that a rebase, a merge or a pull brought from others.

What others changed is merged into the baseline file by file, so that the task's diff keeps only its own hunks.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

from coding_agents.measure.contents import Contents
from coding_agents.measure.history.branches import commits_made_on
from coding_agents.measure.history.copies import copies_among, entries_written_by
from coding_agents.task.records import Followed
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.tree import ABSENT, SUBMODULE, Change, Changes, Tree, content_id
from control_plane_schema.tree.git import Git, GitFailed, diff_commits, entries_at, resolve


def follow_upstream(call: Call, task: Task) -> Followed | None:
    """The record of the move; None if there is nothing to follow, or it takes the user's word."""
    is_mid_rebase = task.binding.branch and not call.branch
    if not task.is_open or not task.terms.commits or is_mid_rebase or not task.start.head:
        return None
    if resolve(call.root, "HEAD") == task.start.head and not task.upstream:
        return None
    return past_others_commits(call, task)


def past_others_commits(call: Call, task: Task) -> Followed | None:
    """Whatever the commit policy."""
    with suppress(GitFailed):  # A lost baseline is for the snapshot to report.
        own = commits_made_on(call.root, task)
        if own is not None:
            return _follow(call, task, own)
    return None


def _follow(call: Call, task: Task, own: set[str]) -> Followed | None:
    root = call.root
    since = _commits_since(root, task, "HEAD")
    own = own | copies_among(root, since - own, own)
    foreign = _newest(root, sorted(since - own))
    if foreign == task.upstream:
        return None
    baseline, kept = task.start, []
    for tip in task.upstream:
        shared = _merge_base(root, tip, "HEAD")
        if shared != tip:  # The rebase or merge was undone, or upstream rewrote its history.
            baseline = _merge(call, baseline, diff_commits(root, tip, shared))
        kept.append(shared)
    known = [task.start.head, *filter(None, kept)]
    written = entries_written_by(root, own)
    for tip in foreign:
        # Others may have built on the task's own commits, which stay the task's.
        fork = _merge_base(root, tip, *known, *(own & _commits_since(root, task, tip)))
        brought = diff_commits(root, fork, tip)
        # What the task wrote stays its own when it comes back in a squashed commit.
        theirs = {path: change for path, change in brought.items() if (path, change.after) not in written}
        baseline = _merge(call, baseline, theirs)
        known.append(tip)
    return Followed(baseline=baseline, upstream=foreign)


def _commits_since(root: Path, task: Task, tip: str) -> set[str]:
    return set(Git(root, "rev-list", tip, f"^{task.start.head}").line().split())


def _newest(root: Path, commits: list[str]) -> list[str]:
    """Those that are no ancestor of another."""
    if not commits:
        return []
    listed = "".join(f"{commit}\n" for commit in commits).encode()
    parents = Git(root, "log", "--no-walk", "--no-show-signature", "--format=%P", "--stdin").output(listed).decode()
    childless = set(commits) - set(parents.split())
    return sorted(Git(root, "merge-base", "--independent", *childless).line().split())


def _merge_base(root: Path, commit: str, *others: str) -> str:
    return Git(root, "merge-base", commit, *others).line(accept=(0, 1))


def _merge(call: Call, baseline: Tree, theirs: Changes) -> Tree:
    """Where the two cannot be merged the baseline stays, so the file is the task's to answer for."""
    at_base = entries_at(call.root, baseline.base[""]) if theirs else {}
    moved = {}
    for path, change in theirs.items():
        original = at_base.get(path, ABSENT)
        ours = baseline.files[path].after if path in baseline.files else original
        if SUBMODULE in (change.before[:6], change.after[:6]):
            continue
        if ours in change:
            moved[path] = Change(original, change.after)
        elif ours and change.before and change.after:
            moved[path] = Change(original, _merge_file(call, path, ours, change) or ours)
    return baseline.shifted(moved)


def _merge_file(call: Call, path: str, ours: str, theirs: Change) -> str:
    """The entry of the merged text, which is kept for later diffs; "" for a file that cannot be merged."""
    contents = Contents(call.store, Tree(heads={"": ""}))
    sides = [contents.read({path: entry}).get(path) for entry in (ours, theirs.before, theirs.after)]
    with suppress(OSError, GitFailed), tempfile.TemporaryDirectory() as scratch:
        for name, data in zip("abc", sides, strict=True):
            if data is None:
                return ""
            Path(scratch, name).write_bytes(data)
        merged = Git(Path(scratch), "merge-file", "--stdout", "--ours", "a", "b", "c").output()
        merged_id = Git(call.root, "hash-object", "--stdin").output(merged).decode().strip()
        entry = theirs.after.replace(content_id(theirs.after), merged_id)
        contents.keep_bytes(entry, merged)
        return entry
    return ""
