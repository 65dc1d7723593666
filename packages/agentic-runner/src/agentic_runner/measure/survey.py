"""Takes a job's snapshots, which also hold its git-ignored outputs."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import cast

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.scope import Scope, anchor, is_glob, overlaps
from control_plane_schema.documents.tree import ABSENT, Change, Tree
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import Git, GitFailed, refuse_if_lost
from control_plane_schema.tree.snapshot import CACHES, snapshot

MOST_FILES = 200_000
_MOST_PATHSPECS = 50


def survey_job(call: Call, job: Job, more_outputs: list[str] | None = None) -> Survey:
    try:
        return survey(call, job.start, job.watched + (more_outputs or []))
    except GitFailed:
        refuse_if_lost(call.root, job.start.base[""], "job", call.command("cancel --reason stale_premise"))
        raise


def survey(call: Call, like: Tree | None, outputs: list[str]) -> Survey:
    return cast(Survey, call.store.snapshot(like, take=partial(_take, outputs)))


def as_at_start(job: Job) -> Survey:
    """Stands in where the files cannot be measured."""
    return Survey(**dict(job.start), plain=job.start.fingerprint, outputs={entry: [entry] for entry in job.watched})


def present_entries(root: Path, tree: Tree, paths: list[str]) -> dict[str, str]:
    """Each path's mode and content id, also where it is as at the base."""
    unchanged = read_entries(root, [path for path in paths if path not in tree.files], {})
    return {path: tree.files[path].after if path in tree.files else unchanged[path] for path in paths}


def _take(outputs: list[str], root: Path, like: Tree) -> Survey:
    plain = snapshot(root, like)
    tree = Survey.model_construct(**dict(plain))
    tree.plain = plain.fingerprint
    tree.outputs = {entry: _files_of(root, entry) for entry in outputs}
    unseen = {path for paths in tree.outputs.values() for path in paths if path not in tree.files}
    large = dict(like.large)
    entries = read_entries(root, unseen - _tracked(root, unseen), large)
    ignored = {path: Change(ABSENT, entry) for path, entry in sorted(entries.items()) if entry}
    if ignored:
        tree.ignored = frozenset(ignored)
        tree.files |= ignored
        tree.large |= {path: large[path] for path in ignored if path in large}
        tree.fingerprint = digest_of([plain.fingerprint, ignored])
    return tree


def _tracked(root: Path, paths: set[str]) -> set[str]:
    tops = {path.partition("/")[0] for path in paths}
    if not tops:
        return set()
    named = tops if len(tops) <= _MOST_PATHSPECS else ()
    return set(Git(root, "ls-files", "-z", "--recurse-submodules", "--", *named).paths())


def _files_of(root: Path, entry: str) -> list[str]:
    start = anchor(entry)
    full = f"{root}/{start}"
    if not os.path.isdir(full) or os.path.islink(full):
        return [start] if start == entry and os.path.exists(full) else []
    wanted, files = Scope([entry]), []
    prefix = "" if start == "." else f"{start}/"
    for count, path in enumerate(_walk(full, prefix, entry)):
        if count > MOST_FILES:
            fix = "Amend the plan to name the files that matter, or one archive of them"
            raise refusal("too-large", f"lies among more than {MOST_FILES:,} files", fix, entry)
        if not is_glob(entry) or wanted.covers(path):
            files.append(path)
    return sorted(files)


def _walk(folder: str, prefix: str, entry: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        found = [each for each in listing if each.name != ".git" and not _is_cache(each.name)]
    for each in found:
        if not each.is_dir(follow_symlinks=False):
            yield prefix + each.name
        elif "**" in entry or overlaps(entry, prefix + each.name):
            yield from _walk(each.path, f"{prefix}{each.name}/", entry)


def _is_cache(name: str) -> bool:
    return name in CACHES or any(fnmatchcase(name, pattern) for pattern in CACHES if "*" in pattern)
