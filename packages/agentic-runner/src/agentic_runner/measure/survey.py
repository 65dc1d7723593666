"""Takes a job's snapshots, which also hold its git-ignored outputs and inputs."""

import codecs
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Survey
from agentic_runner.job.items import output_files
from agentic_runner.job.state import Job
from agentic_runner.measure.hidden import with_hidden
from agentic_runner.measure.links import link_targets
from agentic_runner.plan.matching import files_of
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.tree import ABSENT, Change, Changes, Tree
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import Git, GitFailed, refuse_if_lost
from control_plane_schema.tree.snapshot import snapshot

_BLANK_BYTES = 64
_MOST_PATHSPECS = 50


def survey_job(call: Call, job: Job, named: list[str] | None = None) -> Survey:
    """The job's tree now. `named` are the outputs and inputs of a plan that is about to replace the job's."""
    if named is None:
        named = job.watched
    try:
        return with_hidden(call.store, job, survey(call, job.start, named))
    except GitFailed:
        refuse_if_lost(call.root, job.start.base[""], "job", call.command("cancel --reason stale_premise"))
        raise


def survey(call: Call, like: Tree | None, named: list[str]) -> Survey:
    return cast(Survey, call.store.snapshot(like, take=partial(_take, named)))


def as_at_start(job: Job) -> Survey:
    """The job's first tree, which stands in where the files cannot be measured."""
    return Survey(**dict(job.start), plain=job.start.fingerprint, found={entry: [entry] for entry in job.watched})


def present_entries(root: Path, tree: Tree, paths: list[str]) -> dict[str, str]:
    """Each path's mode and content id, also where it is as at the base."""
    unchanged = read_entries(root, [path for path in paths if path not in tree.files], {})
    entries = {}
    for path in paths:
        if path in tree.files:
            entries[path] = tree.files[path].after
        else:
            entries[path] = unchanged[path]
    return entries


def uncommitted(root: Path, board: Board, action: str) -> list[str]:
    """Of the work that leads up to the action, what HEAD lacks. A tag would leave that out."""
    changed = set()
    for name in board.graph.prerequisites(action):
        changed.update(board.holdings.changed_in[name])
    if not changed:
        return []
    return sorted(changed.intersection(snapshot(root).files))


def blank_outputs(root: Path, board: Board, name: str) -> set[str]:
    """The outputs whose every file is empty, or holds only a little white space."""
    blank = set()
    for output, files in output_files(board.holdings, name).items():
        if files and all(_is_blank(root / path) for path in files):
            blank.add(output)
    return blank


def _take(named: list[str], root: Path, like: Tree) -> Survey:
    plain = snapshot(root, like)
    tree = Survey.model_construct(**dict(plain))
    tree.plain = plain.fingerprint
    tree.found = {entry: files_of(root, entry) for entry in named}
    ignored = _ignored_among_found(root, tree, like)
    if ignored:
        tree.ignored = frozenset(ignored)
        tree.files |= ignored
        tree.fingerprint = digest_of([plain.fingerprint, ignored])
    return tree


def _ignored_among_found(root: Path, tree: Survey, like: Tree) -> Changes:
    """The outputs and inputs that git does not show, as new files. The large ones are noted in the tree."""
    found = set(chain.from_iterable(tree.found.values()))
    unseen, large = found - tree.files.keys(), dict(like.large)
    entries = read_entries(root, unseen - _tracked(root, unseen), large)
    entries |= link_targets(root, found, like.large, tree.large)
    ignored = {}
    for path, entry in sorted(entries.items()):
        if entry:
            ignored[path] = Change(ABSENT, entry)
            if path in large:
                tree.large[path] = large[path]
    return ignored


def _tracked(root: Path, paths: set[str]) -> set[str]:
    tops = {path.partition("/")[0] for path in paths}
    if not tops:
        return set()
    named = tops if len(tops) <= _MOST_PATHSPECS else ()
    return set(Git(root, "ls-files", "-z", "--recurse-submodules", "--", *named).paths())


def _is_blank(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size > _BLANK_BYTES:
        return False
    return not path.read_bytes().removeprefix(codecs.BOM_UTF8).strip()
