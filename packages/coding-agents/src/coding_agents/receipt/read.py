"""Reads tasks' receipts, and sets them against a clone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coding_agents import NAME
from coding_agents.measure.history import commits
from coding_agents.receipt.contradictions import contradictions
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.task.facts import EVERYTHING
from control_plane_schema.console.comparison import Comparison, compare, in_repository
from control_plane_schema.console.receipt_file import read_receipt_file
from control_plane_schema.documents.accounting import oldest_first
from control_plane_schema.documents.tree import Tree

_COMMIT = re.compile(r"(?:[0-9a-f]{40}|[0-9a-f]{64})?")


@dataclass
class Differences:
    files: Comparison
    others: list[str] | None  # Those that are not judged. None if they cannot be listed without the task's base.


def read_receipt(path: Path) -> TaskEvidence:
    return read_receipt_file(path, TaskEvidence, NAME, _defects)


def read_receipts(paths: list[Path]) -> list[TaskEvidence]:
    """Oldest first."""
    return oldest_first([read_receipt(path) for path in dict.fromkeys(paths)])


def _defects(evidence: TaskEvidence) -> Iterator[str]:
    if not evidence.contract.checks and evidence.contract.needs_a_check:
        yield "holds no check"
    if not _COMMIT.fullmatch(evidence.base):
        yield "has a base that is no commit id"
    yield from contradictions(evidence)


def differences(root: Path, now: Tree, receipts: list[TaskEvidence], base: str, paths: list[Path]) -> Differences:
    """`paths` are where the receipts lie."""
    files = compare(root, now, receipts, base, paths)
    first = receipts[0]
    if now.fingerprint == first.tree and not files.lacks_base:
        return Differences(files, others=[])
    told = files.expected.keys() | in_repository(root, paths)
    in_commits = commits.differences(root, first.base, first.outline, first.files)
    if in_commits is None:
        if files.lacks_base:
            files.unaccounted = [EVERYTHING]
        return Differences(files, others=None)
    if files.lacks_base:
        files.unaccounted = sorted(set(in_commits) - told) or files.unaccounted
    return Differences(files, others=sorted({*in_commits, *now.files} - told - set(files.unaccounted)))
