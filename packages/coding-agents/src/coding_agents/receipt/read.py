"""Reads a receipt that anyone may have written, and sets it against a working tree."""

import json
import re
from pathlib import Path

from pydantic import ValidationError

from coding_agents import NAME
from coding_agents.receipt.evidence import TaskEvidence
from control_plane_schema.documents.receipt import Receipt, subjects
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import clip
from control_plane_schema.documents.tree import ABSENT, Tree
from control_plane_schema.tree.git import entries_at

SIZE_LIMIT = 64 << 20
_COMMIT = re.compile(r"(?:[0-9a-f]{40}|[0-9a-f]{64})?")
_UNRUNNABLE = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


def read_receipt(path: Path) -> TaskEvidence:
    if not path.is_file():
        raise refusal("receipt-missing", "no such file", "Name the receipt that `finalize` wrote", path.name)
    if not 0 < (size := path.stat().st_size) <= SIZE_LIMIT:
        raise _invalid(path, f"is over {SIZE_LIMIT >> 20} MB" if size else "is empty")
    try:
        fields = json.loads(path.read_bytes())
        receipt = Receipt.model_validate(fields)
        if not receipt.predicate.producer.startswith(NAME):
            raise _invalid(path, f"is from {clip(receipt.predicate.producer, 60)}, and not a task's")
        evidence = TaskEvidence.model_validate(fields["predicate"])
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        raise _invalid(path, f"is not a receipt: {clip(place, 100)}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise _invalid(path, f"is not JSON: {error}") from None
    if defect := _defect(receipt, evidence):
        raise _invalid(path, defect)
    return evidence


def differing_files(root: Path, now: Tree, evidence: TaskEvidence) -> dict[str, str]:
    """The task's files that are not as it left them, with what is there now. No path of the receipt is opened."""
    entries = {
        prefix + path: entry
        for prefix, head in now.base.items()
        for path, entry in entries_at(root / prefix, head).items()
    }
    entries |= {path: entry for path, (_, entry) in now.files.items()}
    found = ((path, entries.get(path, ABSENT), after) for path, (_, after) in evidence.pinned.items())
    return {path: entry for path, entry, expected in found if entry != expected}


def _defect(receipt: Receipt, evidence: TaskEvidence) -> str:
    for path in evidence.pinned:
        if {"", ".", "..", ".git"}.intersection(path.split("/")) or _UNRUNNABLE.search(path):
            return f"names a path outside the repository: {clip(path, 100)}"
    if any(not check.command.strip() or _UNRUNNABLE.search(check.command) for check in evidence.contract.checks):
        return "holds a check that is no command"
    if not evidence.contract.checks and evidence.contract.kind != "audit":
        return "holds no check"
    if not _COMMIT.fullmatch(evidence.base):
        return "has a base that is no commit id"
    stated, due = ({each.name: each.digest for each in listed} for listed in (receipt.subject, subjects(evidence)))
    return "" if stated == due else "has subjects that are not its files"


def _invalid(path: Path, message: str) -> Refusal:
    return refusal("receipt-invalid", message, "Use the receipt as `finalize` wrote it", path.name)
