"""Finds the files that a job's work rests on and git ignores, so that a clone would lack them."""

import re
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import content_id, unseen_digest
from control_plane_schema.secrets.names import is_secret_file
from control_plane_schema.tree.git import read_blobs
from control_plane_schema.tree.ignored import changed_at, list_ignored
from control_plane_schema.tree.ignored_sources import Watch, is_handiwork, watched_files

_TEXT_BYTES = 1 << 20

Mentions = dict[str, list[str]]  # A word → the changed files that have it, and did not in the commit.


def with_hidden(root: Path, job: Job, tree: Survey, unrecorded: Sequence[Run] = ()) -> Survey:
    """Those are new source files, and files that the work has begun to name."""
    if not job.is_open:
        return tree
    candidates = _candidates(root, job, tree)
    mentions = _new_mentions(root, job, tree) if candidates else {}
    runs = [*job.ledger.runs, *unrecorded]
    hidden = {}
    for path in candidates:
        moment = changed_at(root / path)
        if not _is_needed(path, moment >= job.opened, mentions) or _task_answers_for(job, path, moment):
            continue
        if is_handiwork(root / path, runs):
            hidden[path] = moment
    tree.hidden = list(hidden)
    tree.unseen = unseen_digest(tree.sparse, hidden)
    return tree


def _candidates(root: Path, job: Job, tree: Survey) -> list[str]:
    """The ignored source and data in a scope or behind a new rule. Outputs and inputs are measured anyway."""
    entries = [entry for entry in list_ignored(root) if entry.endswith("/") or _is_source_or_data(entry)]
    watch = Watch(job.plan.writes, job.plan.forbidden + job.theirs, job.opened, job.start.head)
    found = []
    for path, _ in watched_files(root, entries, watch):
        if _is_source_or_data(path) and path not in tree.ignored:
            found.append(path)
    return sorted(found)


def _is_source_or_data(path: str) -> bool:
    """Other files at the root, and those named like a log, a secret or local settings, are the machine's own."""
    if has_source_extension(path):
        return True
    if "/" not in path or "." not in basename(path) or ".local" in path:
        return False
    return not is_named_like_output(path) and not is_secret_file(path)


def _is_needed(path: str, is_new: bool, mentions: Mentions) -> bool:
    """An older file counts only if a program names it: a manual may well speak of a file that each user makes."""
    named_in = mentions.get(basename(path), [])
    if is_new:
        return has_source_extension(path) or bool(named_in)
    return any(map(has_source_extension, named_in))


def _task_answers_for(job: Job, path: str, written: float) -> bool:
    """A coding task answers for its scope until its branch is delivered."""
    for name, branch in job.plan.branch.items():
        if branch.owner == CODING and Scope(branch.writes).covers(path):
            progress = job.progress[name]
            if not progress.is_handed_in or written < progress.deliveries[-1].at:
                return True
    return False


def _new_mentions(root: Path, job: Job, tree: Survey) -> Mentions:
    blob_before = {}
    for path in filter(Scope(job.plan.writes).covers, tree.files):
        file = root / path
        is_small = file.is_file() and file.stat().st_size <= _TEXT_BYTES
        if is_small and path not in tree.ignored and file.name != ".gitignore":
            blob_before[path] = content_id(tree.files[path].before)
    texts_before = dict(read_blobs(root, filter(None, blob_before.values()), _TEXT_BYTES))
    mentions: Mentions = {}
    for path, blob in blob_before.items():
        for word in _words((root / path).read_bytes()) - _words(texts_before.get(blob, b"")):
            mentions.setdefault(word, []).append(path)
    return mentions


def _words(content: bytes) -> set[str]:
    return set(re.findall(r"[\w-]+(?:\.[\w-]+)*", content.decode(errors="replace")))
